"""Keeps keys out of settings, since every setting is recorded."""

import os
import re
from collections.abc import Mapping

from coplay.errors import BadInput

SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SECRET_NAME = re.compile(
    r"(api|secret|access|private|subscription).?key|^(key|token|auth)$|authorization|secret|password|credentials"
    r"|headers|(?<!bos)(?<!eos)(?<!pad)(?<!stop)(?<!max)[_-]token$|(access|auth|api)token",
    re.IGNORECASE,
)
_OWN_SECRET_NAME = re.compile(r"(api|secret|access|auth).?(key|token)|password", re.IGNORECASE)
_SECRET_TEXT = re.compile(r"(Bearer |sk-)[\w-]{16,}")


def check_no_secret(value: object, path: str = "", own: bool = False) -> None:
    """Raise ValueError if a table, at any depth, has a name or a value that looks like a key.

    Args:
        value: JSON data.
        path: Where it stands, for the message.
        own: Whether the names are those of a user's constructor, where `key` or `secret` may mean anything.
    """
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, each in inner:
        place = f"{path}.{name}" if path else str(name)
        named = (_OWN_SECRET_NAME if own else _SECRET_NAME).search(str(name))
        if (named and not (own and str(name).endswith(("_env", "_file")))) or _is_secret(each):
            raise ValueError(f"options are recorded, so {place} may not be one. Put keys in the environment")
        check_no_secret(each, place, own)


def check_no_secret_among(arguments: Mapping[str, object], where: str) -> None:
    """Raise BadInput if an argument for a user's constructor looks like a key."""
    try:
        check_no_secret(dict(arguments), own=True)
    except ValueError as error:
        raise BadInput(f"{where.partition(',')[0]}: {error}.") from None


def _is_secret(value: object) -> bool:
    if not isinstance(value, str) or len(value) < 16:
        return False
    keys = (key for name, key in os.environ.items() if SECRET_VARIABLE.search(name) and os.sep not in key)
    return bool(_SECRET_TEXT.search(value)) or value in keys
