"""An agent's own calls to a model: their prompts, how their answers are read, and answers in pieces."""

import base64
import io
import json
import math
import weakref
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from coplay.agents.models.reading import after_reasoning, choice_schema, model_schema, read_choice, read_model
from coplay.agents.models.reply import Chat, Prompt, Reply, Schema, chat
from coplay.agents.planning.plan import Plan
from coplay.agents.runtime.calls import Call, Calls, applied, failed
from coplay.errors import Failure
from coplay.match.delay import CHARACTERS_A_TOKEN, Delay

Conversation = str | Sequence[Mapping[str, Any]]
_ROLES = ("system", "developer", "user", "assistant", "tool")


class ToolCall(dict[str, Any]):
    """A call of a tool, in OpenAI's form: `id`, `type`, and a `function` with `name` and `arguments`."""

    @property
    def id(self) -> str:
        return str(self["id"])

    @property
    def name(self) -> str:
        return str(self["function"]["name"])

    @property
    def arguments(self) -> Any:
        """As data, where `self["function"]["arguments"]` is JSON text."""
        return json.loads(self["function"]["arguments"] or "{}")


class ToolReply(NamedTuple):
    """What `ask` returns when it is given tools."""

    text: str
    tool_calls: list[ToolCall]

    @property
    def message(self) -> Chat:
        """The reply as the conversation's next message."""
        return chat("assistant", self.text) | ({"tool_calls": self.tool_calls} if self.tool_calls else {})


class Form(NamedTuple):
    """How an answer is to be given."""

    instruction: str
    """It is added to the prompt."""
    schema: Schema | None
    read: Callable[[Reply], Any]
    """Raises ValueError if the answer does not fit."""
    plan_in: Callable[[Reply], Plan] | None = None


def text_form() -> Form:
    return Form("", None, lambda reply: after_reasoning(reply.answer or "").strip())


def tool_form() -> Form:
    def read(reply: Reply) -> ToolReply:
        calls = [ToolCall(each) for each in reply.tool_calls]
        for call in calls:
            if not isinstance(call.arguments, dict):
                raise ValueError(f"the arguments of {call.name} are not a JSON object")
        return ToolReply(text_form().read(reply), calls)

    return Form("", None, read)


def choice_form(choices: Iterable[str]) -> Form:
    options = [] if isinstance(choices, str) else list(choices)
    if not options or not all(isinstance(each, str) for each in options):
        raise TypeError(f"choices is a list of one or more strings, not {choices!r:.60}")
    instruction = f"Answer with one of these: {json.dumps(options, ensure_ascii=False)}"
    return Form(instruction, choice_schema(options), lambda reply: read_choice(reply.answer or "", options))


def model_form(model: type[BaseModel]) -> Form:
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        raise TypeError(f"schema is a class that derives from pydantic.BaseModel, not {model!r:.60}")
    schema = model_schema(model)
    instruction = f"Answer in JSON with this schema: {json.dumps(schema, separators=(',', ':'))}"
    return Form(instruction, schema, lambda reply: read_model(reply.answer or "", model))


def prompt_of(
    given: Conversation, system: str | None, form: Form, tools: Sequence[Mapping[str, Any]] | None = None
) -> Prompt:
    """A copy of what an agent asks, as JSON data. Raises TypeError if it is no conversation."""
    listed = [chat("user", given)] if isinstance(given, str) else given
    if not isinstance(listed, list | tuple) or not listed or not all(map(_is_message, listed)):
        raise TypeError(
            'a prompt is text, or a list of messages such as {"role": "user", "content": "..."}, '
            f"not {given!r:.80}"
        )
    messages = [*([chat("system", system)] if system else []), *map(_with_images_encoded, listed)]
    if form.instruction:
        last = messages[-1]
        if last["role"] == "user" and isinstance(last["content"], str):
            messages[-1] = last | {"content": f"{last['content']}\n\n{form.instruction}"}
        else:
            messages.append(chat("user", form.instruction))
    functions = [each if "type" in each else {"type": "function", "function": each} for each in tools or ()]
    messages, functions = json.loads(json.dumps([messages, functions], allow_nan=False))
    return Prompt(tuple(messages), form.schema, tuple(functions))


def _is_message(each: object) -> bool:
    if not isinstance(each, Mapping) or each.get("role") not in _ROLES:
        return False
    return isinstance(each.get("content"), str | list | tuple) or bool(each.get("tool_calls"))


def _with_images_encoded(message: Mapping[str, Any]) -> Chat:
    """A part of a message may also be text, or a Pillow image, by itself or where its URL would stand."""
    if not isinstance(parts := message.get("content"), list | tuple):
        return dict(message)
    return {**message, "content": [_part(each) for each in parts]}


def _part(part: Any) -> Any:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    image: Any = part.get("image_url", part.get("image")) if isinstance(part, Mapping) else part
    image = image.get("url") if isinstance(image, Mapping) else image
    if hasattr(image, "save"):
        image.save(file := io.BytesIO(), "PNG")
        url = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
        return {"type": "image_url", "image_url": {"url": url}}
    if not isinstance(part, Mapping):
        raise TypeError(f"a part of a message is text, an image or a dict in OpenAI's form, not {part!r:.60}")
    return part


def result_of(call: Call, read: Callable[[Reply], Any]) -> Any:
    """What the agent is handed for a call that has arrived. Raises Failure if it failed or does not fit."""
    thought = call.thought
    try:
        if thought.status == "failed":
            raise ValueError(thought.error)
        value = read(Reply.of(thought))
    except ValueError as error:
        failed(call, error)
        their_traceback = f"\n{thought.answer}" if thought.answer and thought.prompt is None else ""
        raise Failure(f"The call to {thought.planner} failed: {error}{their_traceback}") from None
    applied(call)
    return value


class Pieces:
    """An answer as its tokens arrive in game time. It is cancelled once nothing holds it."""

    def __init__(
        self, call: Call, calls: Calls, next_tick: Callable[[], Awaitable[int]], tick_ms: int
    ) -> None:
        self._call, self._calls, self._next_tick, self._tick_ms = call, calls, next_tick, tick_ms
        self.received: list[str] = []
        """On the wall clock, what the provider has sent so far."""
        self._given = 0

    async def __anext__(self) -> str:
        call = self._call
        while not call.arrival.over:
            now = await self._next_tick()
            if not call.arrival.over and (piece := self._take(self._arrived_by(now))):
                return piece
        if call.thought.answer and (piece := self._take(call.thought.answer)):
            return piece
        result_of(call, lambda reply: None)
        raise StopAsyncIteration

    def __aiter__(self) -> "Pieces":
        return self

    def _take(self, text: str) -> str:
        piece, self._given = text[self._given :], max(self._given, len(text))
        return piece

    def _arrived_by(self, now: int) -> str:
        """Tokens come evenly, from the first token's time if the latency has one."""
        call, elapsed = self._call, (now - self._call.thought.asked) * self._tick_ms
        by_tokens = (
            call.latency if isinstance(call.latency, Delay) and call.latency.kind == "tokens" else None
        )
        first = by_tokens.ms[0] if by_tokens else 0
        if self._calls.due(call) is None:  # On the wall clock, its length is not known yet.
            per_ms = by_tokens.rate * CHARACTERS_A_TOKEN / 1000 if by_tokens else None
            return "".join(self.received)[
                : None if per_ms is None else max(0, int((elapsed - first) * per_ms))
            ]
        text, whole = call.reply.result().answer or "", self._calls.latency_ms(call)
        return text[: max(0, math.floor(len(text) * (elapsed - first) / max(1, whole - first)))]


class Streams:
    """The answers that an agent is taking in pieces."""

    def __init__(self, calls: Calls) -> None:
        self._calls = calls
        self.open: list[tuple[Call, weakref.ref[Pieces], list[str]]] = []

    def add(self, call: Call, pieces: Pieces) -> None:
        self.open.append((call, weakref.ref(pieces), pieces.received))

    def wait(self) -> None:
        """On the virtual clock: have the whole answers here, so that no agent is timed for the wait."""
        for call, _, _ in self.open:
            if call.thought.id in self._calls.under_way:
                call.reply.result()

    def end_those_left(self, now: int) -> list[Call]:
        """End the calls whose loops were left, so that the rest of their time is not charged."""
        ended, streams, self.open = [], self.open, []
        for stream in streams:
            call, pieces, received = stream
            if call.arrival.over:
                continue
            if pieces() or call.thought.id not in self._calls.under_way:
                self.open.append(stream)
                continue
            whole = self._calls.due(call) is not None
            ended.append(
                self._calls.end(call, now, call.reply.result() if whole else Reply("".join(received)))
            )
            if call.thought.fault in (None, "model"):
                applied(call)
        return ended
