"""What a message can mean."""

from typing import Literal

MAX_OPTIONS = 8

Meaning = Literal[
    "request",
    "forbid",
    "allow",
    "claim",
    "inform",
    "stop",
    "go",
    "why",
    "abilities",
    "social",
    "ambiguous",
    "not_understood",
]
