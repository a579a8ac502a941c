"""JSON with a checksum, so that a stored number which was edited or damaged is not believed.

Anyone can work the checksum out again, so it is no proof against a forger. `coplay check` is.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

_DIGITS = 16


def sealed(data: Mapping[str, Any], context: str) -> bytes:
    """A JSON object with a `seal`, which holds for these contents in this context alone."""
    body = json.dumps(data).encode()[1:]
    return _head(body, context) + body


def unsealed(stored: bytes, context: str) -> dict[str, Any] | None:
    """What was sealed, or None if it or its context has changed."""
    body = stored[len(_head(b"", "")) :]
    try:
        return dict(json.loads(b"{" + body)) if stored.startswith(_head(body, context)) else None
    except (ValueError, RecursionError):
        return None


def _head(body: bytes, context: str) -> bytes:
    seal = hashlib.sha256(context.encode() + body.rstrip()).hexdigest()[:_DIGITS]
    return f'{{"seal": "{seal}", '.encode()
