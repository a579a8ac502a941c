"""What goes to a model and what comes back, whichever provider serves it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from coplay.match.view import PromptTurns, ThoughtFault

Schema = dict[str, Any]
"""A JSON schema whose root is an object."""

MAX_ANSWER_BYTES = 64 * 1024


class ChatMessage(NamedTuple):
    """One turn of a conversation with a model."""

    role: Literal["system", "user", "assistant"]
    content: str


class Prompt(NamedTuple):
    """All that one call asks."""

    messages: tuple[ChatMessage, ...]
    schema: Schema | None = None


class Reply(NamedTuple):
    """How a call to a model ended. An answer that was cut off has both `text` and `error`."""

    text: str = ""
    seconds: float = 0.0
    """What the attempt that gave it took. Warming up and waiting out a rate limit are not in it."""
    tokens_in: int | None = None
    tokens_out: int | None = None
    """Reasoning included."""
    cost_usd: float | None = None
    error: str | None = None
    fault: ThoughtFault | None = None
    """Whose the error is."""
    overlapped: bool = False
    """Another call to the same server was under way, so `seconds` may be inflated."""
    warnings: tuple[str, ...] = ()
    """What the user should know of the call, such as a setting that the model did not take."""


def prompt_text(messages: Sequence[ChatMessage]) -> str:
    """The messages as the one text that a recording keeps, with a blank line between them."""
    return "\n\n".join(message.content for message in messages)


def turns_of(messages: Sequence[ChatMessage]) -> PromptTurns:
    """What it takes to split `prompt_text` again. A lone message of the user's needs nothing."""
    turns = tuple((message.role, len(message.content)) for message in messages)
    return () if [role for role, _ in turns] == ["user"] else turns


def messages_in(text: str, turns: PromptTurns) -> list[ChatMessage]:
    """The messages of a recorded prompt. One with no `turns` is a lone message of the user's."""
    messages, start = [], 0
    for role, length in turns:
        messages.append(ChatMessage(role, text[start : start + length]))
        start += length + len("\n\n")
    return messages or [ChatMessage("user", text)]
