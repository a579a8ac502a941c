"""Finds the data in a model's answer. Nothing in it is ever evaluated."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from coplay.agents.models.reply import Schema
from coplay.files.settings import suggest

_MOST_TRIES = 500
_OPENS_REASONING = re.compile(r"<(?:think|thinking|reasoning)>|\[THINK\]")
_ENDS_REASONING = re.compile(r"</(?:think|thinking|reasoning)>|\[/THINK\]")

M = TypeVar("M", bound=BaseModel)


def json_objects(answer: str) -> list[dict[str, Any]]:
    """The outermost JSON objects in an answer, in order, passing over code fences, prose and reasoning."""
    text, decoder, objects, start = after_reasoning(answer), json.JSONDecoder(), [], 0
    for _ in range(_MOST_TRIES):
        if (start := text.find("{", start)) < 0:
            break
        try:
            found, start = decoder.raw_decode(text, start)
            objects.append(found)
        except (ValueError, RecursionError):
            start += 1
    return objects


def read_model(answer: str, model: type[M]) -> M:
    """Read an answer as a pydantic model.

    Args:
        answer: The model's text. The last JSON object in it that has one of the fields is taken.
        model: The class to make.

    Returns:
        The instance, as `fitted` makes it.

    Raises:
        ValueError: The answer holds no such object, or it does not fit. The message names the field.
    """
    names = {field.alias or name for name, field in model.model_fields.items()}
    objects = [each for each in json_objects(answer) if not each or each.keys() & names]
    if not objects:
        raise ValueError(f"the answer holds no JSON object with the keys {', '.join(sorted(names))}")
    return fitted(next(filter(None, reversed(objects)), {}), model)


def fitted(data: dict[str, Any], model: type[M]) -> M:
    """Validate data, forgiving two faults: what is too long is trimmed, and a null is left out.

    Args:
        data: JSON data, which is mended in place.
        model: The class to make.

    Returns:
        The instance.

    Raises:
        ValueError: Something else is wrong. The message names the field.
    """
    while True:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            faults = error.errors()
            if not any(_mend(data, fault) for fault in faults):
                place = ".".join(map(str, faults[0]["loc"])) or "the answer"
                raise ValueError(f"{place}: {faults[0]['msg']}") from None


def one_of(choices: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(dict.fromkeys(choices))}


def table_of(fields: dict[str, Schema]) -> Schema:
    """The schema of an object with all of these fields and no other."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def choice_schema(choices: Sequence[str]) -> Schema:
    """The schema of an answer that is one of `choices`, for `read_choice` to read."""
    return table_of({"choice": one_of(choices)})


def read_choice(answer: str, choices: Sequence[str]) -> str:
    """Read an answer as one of some choices.

    Args:
        answer: `{"choice": ...}`, or text that names exactly one choice, in any letter case.
        choices: What was offered.

    Returns:
        The choice, as it is written in `choices`.

    Raises:
        ValueError: The answer names none of them, or several.
    """
    given = [each["choice"] for each in json_objects(answer) if "choice" in each]
    text = str(given[-1]) if given else after_reasoning(answer)
    if text in choices:
        return text
    words = _words(text)
    named = [choice for choice in dict.fromkeys(choices) if _words(choice) in words]
    # "cook fried_beef" names "cook" too.
    named = [
        one for one in named if not any(one != other and _words(one) in _words(other) for other in named)
    ]
    if len(named) == 1:
        return named[0]
    raise ValueError(f"{text.strip()!r:.80} is not one of the choices. {suggest(text, choices):.300}")


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^_\W]+", text.lower()), ""])


def after_reasoning(answer: str) -> str:
    """What follows a model's reasoning. If that never ended, there is nothing: a draft is no answer."""
    return _OPENS_REASONING.split(_ENDS_REASONING.split(answer)[-1])[0]


def came_whole(answer: str) -> bool:
    """Whether an answer that was cut off begins with a whole JSON object, and so lost only what follows."""
    text = after_reasoning(answer).strip().removeprefix("```json").lstrip()
    try:
        found, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return False
    return isinstance(found, dict) and not text[end:].strip("` \t\r\n")


class _EveryField(GenerateJsonSchema):
    """OpenAI enforces only a schema whose objects are closed and have no optional field."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def default_schema(self, schema: Any) -> Schema:
        return self.generate_inner(schema["schema"])

    def model_fields_schema(self, schema: Any) -> Schema:
        return super().model_fields_schema(schema) | {"additionalProperties": False}


def model_schema(model: type[BaseModel]) -> Schema:
    """The schema of an answer that `read_model` is to read."""
    return model.model_json_schema(schema_generator=_EveryField)


def _mend(data: Any, fault: Any) -> bool:
    """Mend one of pydantic's errors in the data, if it is of a kind that we forgive."""
    try:
        *path, last = fault["loc"]
        for key in path:
            data = data[key]
        value = data[last]
    except (LookupError, TypeError, ValueError):
        return False
    if value is None:
        del data[last]
        return True
    if fault["type"] in ("string_too_long", "too_long") and len(value) > (most := fault["ctx"]["max_length"]):
        data[last] = value[:most]
        return True
    return False
