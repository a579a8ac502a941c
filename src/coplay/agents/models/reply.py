"""What goes to a model and what comes back, whichever provider serves it."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from coplay.match.view import Thought, ThoughtFault

Schema = dict[str, Any]
"""A JSON schema whose root is an object."""
Chat = dict[str, Any]
"""One message of a conversation, in OpenAI's form."""

MAX_ANSWER_BYTES = 64 * 1024
_PLAIN_ROLES = ("system", "user", "assistant")


class Prompt(NamedTuple):
    """All that one call asks."""

    messages: tuple[Chat, ...]
    schema: Schema | None = None
    tools: tuple[dict[str, Any], ...] = ()
    model: str | None = None
    """In place of the seat's."""
    streams: bool = False
    """The answer is wanted piece by piece, and begins with the model's reasoning."""


class Reply(NamedTuple):
    """The fields of a `Thought` that its answerer fills in, be that a model, a planner or a function."""

    answer: str | None = None
    seconds: float | None = 0.0
    """What the attempt that gave it took. Warming up and waiting out a rate limit are not in it."""
    tokens_in: int | None = None
    tokens_out: int | None = None
    """Reasoning included."""
    cost_usd: float | None = None
    error: str | None = None
    """An answer that was cut off has both `answer` and `error`."""
    fault: ThoughtFault | None = None
    overlapped: bool = False
    tool_calls: tuple[Mapping[str, Any], ...] = ()
    plan: Mapping[str, Any] | None = None
    """From a planner in Python, which has no text to be read."""

    @classmethod
    def of(cls, thought: Thought) -> "Reply":
        """The reply that a recorded thought had."""
        reply = cls(*(getattr(thought, name) for name in cls._fields))
        return reply if thought.status == "failed" else reply._replace(error=None)

    @classmethod
    def written(cls, text: str, tool_calls: tuple[Mapping[str, Any], ...] = ()) -> "Reply":
        """The reply of a model that wrote this. It has failed if that is nothing, or too much to record."""
        data, error = text.encode(errors="replace"), None
        if len(data) > MAX_ANSWER_BYTES:
            error = f"the answer is over the limit of {MAX_ANSWER_BYTES // 1024} KB"
        elif not (text.strip() or tool_calls):
            error = "the answer is empty"
        kept = data[:MAX_ANSWER_BYTES].decode(errors="ignore")
        return cls(kept or None, error=error, fault="model" if error else None, tool_calls=tool_calls)

    def given(self) -> "Future[Reply]":
        """A future that already has this reply."""
        future: Future[Reply] = Future()
        future.set_result(self)
        return future


class Attempted(NamedTuple):
    """A reply, with what the seat should know of how it came."""

    reply: Reply
    notices: tuple[str, ...] = ()
    """Each ends a sentence that begins with the model's name."""
    busy_seconds: float = 0.0
    """How much longer the provider is to be left alone."""
    limits: tuple[int | None, int | None] = (None, None)
    """The requests and the tokens that the provider says it allows in a minute."""
    at_once: int = 1
    """How many of a run's calls are now sent at once."""


def chat(role: str, content: str) -> Chat:
    return {"role": role, "content": content}


def prompt_text(messages: Sequence[Chat]) -> str:
    """The messages as the one text that a recording keeps, with a blank line between them."""
    return "\n\n".join(map(_text_of, messages))


def with_prompt(thought: Thought, prompt: Prompt) -> Thought:
    """The thought with this prompt, of which `recorded_prompt` gives back the messages and the tools."""
    messages, text = prompt.messages, prompt_text(prompt.messages)
    if prompt.tools or not all(map(_is_plain, messages)):
        return thought._replace(
            prompt=text, request={"messages": list(messages), "tools": list(prompt.tools)}
        )
    turns = tuple((message["role"], len(message["content"])) for message in messages)
    return thought._replace(prompt=text, turns=() if [role for role, _ in turns] == ["user"] else turns)


def recorded_prompt(thought: Thought) -> Prompt:
    """The messages and tools of a recorded call. One with no `turns` is a lone message of the user's."""
    if request := thought.request:
        return Prompt(tuple(request.get("messages", ())), tools=tuple(request.get("tools", ())))
    text, messages, start = thought.prompt or "", [], 0
    for role, length in thought.turns:
        messages.append(chat(role, text[start : start + length]))
        start += length + len("\n\n")
    return Prompt(tuple(messages or [chat("user", text)]))


def _is_plain(message: Chat) -> bool:
    return len(message) == 2 and message["role"] in _PLAIN_ROLES and isinstance(message.get("content"), str)


def _text_of(message: Chat) -> str:
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = "\n".join(part.get("text", f"[{part.get('type')}]") for part in content)
    return content + (json.dumps(calls) if (calls := message.get("tool_calls")) else "")
