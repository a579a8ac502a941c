"""A JSON schema in the form that OpenAI's strict mode demands."""

from typing import Any

from coplay.agents.models.reply import Schema

_UNTAKEN = ("default", "title", "minLength", "maxLength", "uniqueItems")
_IMPOSSIBLE = ("allOf", "oneOf", "not", "prefixItems", "patternProperties")
_NULL = {"type": "null"}


def strict_schema(schema: Schema) -> Schema | None:
    """Make every field required and every object closed. An optional field may then be null.

    Args:
        schema: A schema such as pydantic writes.

    Returns:
        The strict schema, or None if it has a part that strict mode cannot say, such as a free-form table.
    """
    try:
        return _strict(schema)
    except ValueError:
        return None


def _strict(schema: Schema) -> Schema:
    if "$ref" in schema:
        return {"$ref": schema["$ref"]} | ({"$defs": _each(schema["$defs"])} if "$defs" in schema else {})
    untyped = not schema.keys() & {"type", "anyOf", "enum"}
    if untyped or schema.get("additionalProperties") or schema.keys() & set(_IMPOSSIBLE):
        raise ValueError("not possible in strict mode")
    result: dict[str, Any] = {word: value for word, value in schema.items() if word not in _UNTAKEN}
    if "$defs" in schema:
        result["$defs"] = _each(schema["$defs"])
    if "anyOf" in schema:
        result["anyOf"] = [_strict(each) for each in schema["anyOf"]]
    if "items" in schema:
        result["items"] = _strict(schema["items"])
    if schema.get("type") == "object":
        fields = _each(schema.get("properties", {}))
        for name in fields.keys() - set(schema.get("required", ())):
            choices = fields[name].get("anyOf", [fields[name]])
            if _NULL not in choices:
                fields[name] = {"anyOf": [*choices, _NULL]}
        result |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    return result


def _each(schemas: dict[str, Schema]) -> dict[str, Schema]:
    return {name: _strict(schema) for name, schema in schemas.items()}
