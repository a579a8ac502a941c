"""What an agent's own call asks of a model, and how the answer is read."""

import base64
import io
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from coplay.agents.models.reading import after_reasoning, choice_schema, model_schema, read_choice, read_model
from coplay.agents.models.reply import Chat, Prompt, Reply, Schema, chat

Conversation = str | Sequence[Mapping[str, Any]]
Tools = Sequence[Mapping[str, Any]]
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
    is_plan: bool = False


def _text_in(reply: Reply) -> str:
    return after_reasoning(reply.answer or "").strip()


def _tool_calls_in(reply: Reply) -> ToolReply:
    calls = [ToolCall(each) for each in reply.tool_calls]
    for call in calls:
        if not isinstance(call.arguments, dict):
            raise ValueError(f"the arguments of {call.name} are not a JSON object")
    return ToolReply(_text_in(reply), calls)


TEXT = Form("", None, _text_in)
TOOL_CALLS = Form("", None, _tool_calls_in)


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
    given: Conversation, system: str | None = None, form: Form = TEXT, tools: Tools | None = None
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
