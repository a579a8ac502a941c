"""Python literals, as Overcooked-AI writes them. They are parsed and never evaluated."""

import ast
import math
import warnings
from typing import Any

_WORDS = {"true": True, "false": False, "null": None, "none": None}


def parse_literal(text: str) -> Any:
    """Read a Python literal without running it.

    Args:
        text: Dicts, lists, strings, numbers and `float('inf')`.

    Returns:
        The value.

    Raises:
        ValueError: The text holds anything else. The message gives the line.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            return _value(ast.parse(text.lstrip(" \t").rstrip(), mode="eval").body)
    except SyntaxError as error:
        raise ValueError(
            f"line {error.lineno or 1}: {error.msg}. Check the quotes, commas and brackets there"
        ) from None
    except (MemoryError, RecursionError):
        raise ValueError("line 1: the brackets are nested too deeply. Write plain values") from None


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(str() | int() | float() | None as value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
        case ast.Name(word) if word.lower() in _WORDS:
            return _WORDS[word.lower()]
        case ast.Call(ast.Name("float"), [ast.Constant("inf")], []):
            return math.inf
        case ast.List(values) | ast.Tuple(values):
            return [_value(value) for value in values]
        case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
            return {_value(key): _value(value) for key, value in zip(keys, values, strict=True) if key}
    raise ValueError(
        f"line {node.lineno}: {ast.unparse(node):.60} is code, which is never run. Write its value instead"
    )
