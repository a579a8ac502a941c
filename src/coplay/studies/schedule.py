"""Counterbalancing: the steps that each participant goes through, with their conditions, hats and seeds."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from coplay.studies.study import PARTNER_HATS, Study

PRACTICE_HAT = PARTNER_HATS[-1]
_HATS_BETWEEN = 3


class Step(NamedTuple):
    kind: Literal["instructions", "lobby", "game", "form", "done"]
    condition: int | None = None
    """Of a game, or of the games that a form asks about. None for the practice and for any other form."""
    position: int = 0
    """Which of the participant's conditions that is, from 1."""
    round: int = 0
    hat: str = ""
    seed: int = 0
    form: str = ""
    skipped: bool = False
    """It is passed over, since its game cannot be played."""


def latin_square(size: int) -> list[list[int]]:
    """Williams's orders: each condition is in each position, and straight after each other, equally often.

    An odd size takes twice as many orders.
    """
    first = [(place + 1) // 2 if place % 2 else -place // 2 % size for place in range(size)]
    orders = [[(condition + shift) % size for condition in first] for shift in range(size)]
    return orders + [order[::-1] for order in orders] if size % 2 and size > 1 else orders


def orders_of(study: Study) -> list[list[int]]:
    """One block of participants, or of groups, takes each of these once."""
    count = len(study.conditions)
    return latin_square(count) if study.protocol.assignment == "within" else [[each] for each in range(count)]


def hats_of(study: Study) -> list[str]:
    """The hats that partners wear."""
    met = len(orders_of(study)[0])
    return PARTNER_HATS[: met if met > 1 else _HATS_BETWEEN]


def steps_for(study: Study, slot: int) -> list[Step]:
    """The steps of the participant, or of each member of the group, with this place in the design, from 0.

    Within a block, hats and seeds go by position, so every condition meets each equally often. From block to
    block they rotate, the seeds a little faster, which parts them from position and from each other.
    """
    protocol, orders, hats = study.protocol, orders_of(study), hats_of(study)
    block, row = divmod(slot, len(orders))
    seeds, shift = protocol.seeds, block + block // len(protocol.seeds)
    steps = [*(Step("form", form=name) for name in protocol.at_start), Step("instructions")]
    if study.practice:
        steps.append(Step("game", hat=PRACTICE_HAT, seed=max(seeds) + 1))
    if study.group_size > 1:
        steps.append(Step("lobby"))
    for place, condition in enumerate(orders[row]):
        met = Step("game", condition, place + 1, hat=hats[(place + block) % len(hats)])
        for number in range(protocol.rounds):
            seed = seeds[(place * protocol.rounds + number + shift) % len(seeds)]
            steps.append(met._replace(round=number + 1, seed=seed))
        steps += [met._replace(kind="form", form=name) for name in protocol.after_each]
    return [*steps, *(Step("form", form=name) for name in protocol.at_end), Step("done")]


def partners_of(steps: Sequence[Step]) -> list[Step]:
    """The first game with each partner, in the order met."""
    return [step for step in steps if step.kind == "game" and step.round == 1 and not step.skipped]


def without_game(steps: Sequence[Step], index: int) -> list[Step]:
    """The steps with this game skipped, and its later rounds. If none was played, so are its questions."""
    lost = steps[index]
    kinds = ("game", "form") if lost.round == 1 else ("game",)
    return [
        step._replace(skipped=True)
        if at >= index and step.condition == lost.condition and step.kind in kinds
        else step
        for at, step in enumerate(steps)
    ]
