"""The question's and the plan's fields: in words for the prompt, and as a JSON schema for the provider."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from coplay.agents.planners.plan import Plan
from coplay.agents.planners.question import Question
from coplay.worlds.tasks import tasks_of
from coplay.worlds.world import World

Schema = dict[str, Any]

_STEERING = ("roles", "priorities", "rules")
_ALWAYS = ("reason", "say")


def describe(model: type[BaseModel], known: Sequence[type[BaseModel]] = ()) -> str:
    """An indented list of the fields, much shorter than a JSON schema. `known` models are only named."""
    schema = model.model_json_schema()
    definitions = schema.get("$defs", {})
    told = {each.__name__ for each in known}

    def lines(table: Schema, indent: str) -> list[str]:
        found = []
        for name, field in table["properties"].items():
            inner = _plain(field)
            many = inner.get("type") == "array" and "items" in inner
            inner = _plain(inner["items"]) if many else inner
            title = inner.get("$ref", "").rpartition("/")[2]
            inner = definitions.get(title, inner)
            kind = "|".join(inner.get("enum", ())) or title or inner.get("type", "")
            limit = f", at most {field['maxItems']}" if many and "maxItems" in field else ""
            limit += f", up to {inner['maxLength']} characters" if inner.get("maxLength", 0) > 100 else ""
            meaning = field.get("description", "")
            found.append(f"{indent}{name} ({'list of ' * many}{kind}{limit}) {meaning}".rstrip())
            if "properties" in inner and title not in told:
                told.add(title)
                found += lines(inner, indent + "  ")
        return found

    return "\n".join(lines(schema, ""))


def plan_schema(world: World, question: Question) -> Schema:
    """The schema of a plan that answers this question, with the world's own names as the only choices."""
    schema = Plan.model_json_schema()
    tasks = tasks_of(world)
    task = {"type": "string", "enum": list(dict.fromkeys([*map(str, tasks), *(each.verb for each in tasks)]))}
    dish = {"type": "string", "enum": list(world.kitchen.dishes)}
    chef = {"type": "integer", "minimum": 0, "maximum": world.chefs - 1}
    closed: dict[str, Schema] = {
        **dict.fromkeys(("task", "next", "options", "prefers"), task),
        **dict.fromkeys(("dish", "priorities", "knows"), dish),
        "chef": chef,
    }

    # References and nulls are written out, since not every provider takes them.
    def tight(field: Schema, key: str) -> Schema:
        field = _plain(field)
        field = schema["$defs"][field["$ref"].rpartition("/")[2]] if "$ref" in field else field
        field = {
            word: value for word, value in field.items() if word not in ("title", "description", "default")
        }
        if "properties" in field:
            inner = {name: tight(each, name) for name, each in field["properties"].items()}
            return {**field, "properties": inner, "additionalProperties": False}
        return {**field, "items": tight(field["items"], key)} if "items" in field else closed.get(key, field)

    used = {*_ALWAYS, *question.wants, *(_STEERING if "steering" in question.wants else ())}
    # A small model fills any list that it is offered, so one that can only be empty is left out.
    if question.messages:
        used.add("understood")
    if any(source.shown_to is not None for source in world.kitchen.orders.values()):
        used.add("heard")
    fields = {name: field for name, field in schema["properties"].items() if name in used}
    required = [name for name in ("reason", "next") if name in used]
    return tight({"type": "object", "properties": fields, "required": required}, "")


def _plain(field: Schema) -> Schema:
    """The field without its choice of null."""
    return next((each for each in field.get("anyOf", ()) if each.get("type") != "null"), field)
