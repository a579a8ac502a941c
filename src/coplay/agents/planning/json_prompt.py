"""Asking in JSON: the model gets all that a planner in Python gets, and answers in the same terms."""

import json
from collections.abc import Sequence

from pydantic import BaseModel

from coplay.agents.models.reply import ChatMessage, Prompt, Schema
from coplay.agents.planning.plan import Plan
from coplay.agents.planning.plan_reading import checked_plan, plan_data
from coplay.agents.planning.question import Question
from coplay.worlds.tasks import errands_of, tasks_of
from coplay.worlds.world import World

_STEERING = ("roles", "priorities", "rules")
_ALWAYS = ("reason", "say")


class JsonPrompter:
    """The system message never changes. As JSON, a partner's words cannot leave their quotes."""

    most_messages: int | None = None

    def __init__(self, world: World, system: str) -> None:
        self._world, self._system = world, system

    def prompt(self, question: Question) -> Prompt:
        messages = ChatMessage("system", self._system), ChatMessage("user", _json(question.compact()))
        return Prompt(messages, _plan_schema(self._world, question))

    def plan(self, answer: str, question: Question) -> Plan:
        return checked_plan(plan_data(answer), question, self._world)


def json_blanks(world: World) -> dict[str, str]:
    """What `$kitchen`, `$question` and `$plan` are filled with."""
    kitchen = world.kitchen.model_dump(mode="json", exclude_defaults=True, exclude={"about", "looks"})
    kitchen |= {"tick": world.kitchen.tick, "ticks": world.ticks, "movement": world.kitchen.movement}
    return {"kitchen": _json(kitchen), "question": _fields(Question, known=(Plan,)), "plan": _fields(Plan)}


def _json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def _fields(model: type[BaseModel], known: Sequence[type[BaseModel]] = ()) -> str:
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


def _plan_schema(world: World, question: Question) -> Schema:
    """The schema of a plan that answers this question, with the world's own names as the only choices."""
    schema = Plan.model_json_schema()
    tasks = (*tasks_of(world), *(errands_of(world) if question.messages else ()))
    task = {"type": "string", "enum": list(dict.fromkeys([*map(str, tasks), *(each.verb for each in tasks)]))}
    dish = {"type": "string", "enum": list(world.kitchen.dishes)}
    chef = {"type": "integer", "minimum": 0, "maximum": world.chefs - 1}
    closed: dict[str, Schema] = {
        **dict.fromkeys(("task", "next", "options", "prefers"), task),
        **dict.fromkeys(("dish", "priorities", "knows", "goal", "tell"), dish),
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
    if "beliefs" in question.wants and world.book.sources:
        used.add("tell")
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
