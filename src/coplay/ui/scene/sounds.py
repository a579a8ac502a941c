"""Which sounds a tick makes."""

from collections.abc import Collection, Sequence
from typing import Literal, get_args

from coplay.match.view import View
from coplay.ui.scene.items import PlacedSprite
from coplay.worlds.state import Event

Sound = Literal[
    "take", "put", "chop", "fry", "ready", "warning", "order", "served", "lost", "words", "hurry", "star"
]
SOUNDS: tuple[Sound, ...] = get_args(Sound)
HURRY_SECONDS = 10

_OF_OWN_HANDS: dict[str, Sound] = {
    **dict.fromkeys(("fetched", "took", "plated"), "take"),
    **dict.fromkeys(("put", "loaded", "binned"), "put"),
}
_OF_ANYBODY: dict[str, Sound] = {
    **{"worked": "chop", "made": "chop", "started": "fry", "doused": "fry", "ready": "ready"},
    **{"fire": "warning", "ordered": "order", "booked": "order"},
    **{"served": "served", "wrong": "lost", "expired": "lost"},
}


class Sounds:
    """Follows one screen's views. It hears only what they show, so a hidden order makes no sound."""

    def __init__(self) -> None:
        self._warnings: set[PlacedSprite] = set()
        self._seconds: int | None = None

    def of(
        self, view: View, yours: Collection[int | None], things: Sequence[PlacedSprite], seconds: int
    ) -> list[Sound]:
        """`yours` are the chefs of the people at the screen, which shows `things` and `seconds` left."""
        sounds = [sound for event in view.events if (sound := _of_event(event, yours))]
        warnings = {thing for thing in things if thing.sprite == "sign/warning"}
        if warnings - self._warnings:
            sounds.append("warning")
        if any(message.kind != "status" for message in view.messages):
            sounds.append("words")
        if self._seconds not in (None, seconds) and 0 < seconds <= HURRY_SECONDS:
            sounds.append("hurry")
        self._warnings, self._seconds = warnings, seconds
        return list(dict.fromkeys(sounds))


def _of_event(event: Event, yours: Collection[int | None]) -> Sound | None:
    return _OF_ANYBODY.get(event.kind) or (_OF_OWN_HANDS.get(event.kind) if event.chef in yours else None)
