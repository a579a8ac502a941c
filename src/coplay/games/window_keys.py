"""Gives each `keyboard` seat of a game its keys."""

from coplay.errors import BadInput
from coplay.files.settings import milliseconds
from coplay.games.setup import Setup
from coplay.human_input.keyboard.keymap import SCREEN_COMMANDS, Command, load_keymap
from coplay.human_input.keyboard.seat import Keyboard
from coplay.worlds.numbering import seat_number

_USUAL_LATENCY_MS = 1000
_GIVE_WAY: tuple[Command, ...] = ("errands", "way", "routine", "cancel", "lift", "needs", "mute")
"""These lose their keys to a partner's own key map, which may be older than they are."""


def keyboards_for(setup: Setup) -> dict[int, Keyboard]:
    """A fresh keyboard for each person's seat. Two people get the two halves, unless they name key maps."""
    setups = [spec.setup for spec in setup.seats]
    people = [
        seat for seat, spec in enumerate(setup.seats) if spec.setup.kind == "person" and spec.make is None
    ]
    defaults = dict(zip(people, ("solo",) if len(people) == 1 else ("left", "right"), strict=False))
    if any(spec.make is None and spec.setup.kind != "person" for spec in setup.seats):
        raise BadInput("A remote seat needs `coplay host`.")
    keyboards: dict[int, Keyboard] = {}
    owners: dict[str, int] = {}
    named = [load_keymap(keys) for seat in people if (keys := setups[seat].traits.keys)]
    for seat in people:
        source = setups[seat].traits.keys or defaults.get(seat)
        if source is None:
            raise BadInput(
                f"Seat {seat_number(seat)}: a keyboard has two halves. "
                "Give a third person keyboard,keys=FILE."
            )
        keymap = load_keymap(source)
        others = {key for each in named if each != keymap for key in each.commands()}
        keymap = keymap.without(
            *(each for each in _GIVE_WAY if others.intersection(keymap.keys.get(each, ())))
        )
        for key, command in keymap.commands().items():
            if command not in SCREEN_COMMANDS and owners.setdefault(key, seat) != seat:
                raise BadInput(
                    f"Seats {seat_number(owners[key])} and {seat_number(seat)} both use the key {key!r}. "
                    "Give them key maps that share no key, such as keys=left and keys=right."
                )
        keyboards[seat] = Keyboard(keymap, seats=len(setups), latency_ms=starting_latency_ms(setup))
    return keyboards


def starting_latency_ms(setup: Setup) -> int | None:
    """The latency of this setup's slow minds, which the latency keys start from. None if it has none."""
    for spec in setup.seats:
        if spec.setup.traits.thinks:
            try:
                return milliseconds(spec.setup.traits.latency)
            except ValueError:
                return _USUAL_LATENCY_MS
    return None
