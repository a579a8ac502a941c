"""Each thought beside the truth that was hidden from its seat, with a verdict and what came of it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from coplay.match.recording import Recording
from coplay.match.tables import thought_table
from coplay.match.view import Frame, Thought
from coplay.measures.facts import Fact, HiddenFacts, accuracy_of, guesses_of

if TYPE_CHECKING:
    from pandas import DataFrame

HORIZON_S = 30
"""How long after a thought arrives its points are counted."""
_ENDS = ("served", "expired", "cancelled")


class ThoughtVerdict(NamedTuple):
    word: Literal["right", "partly right", "wrong", "missed"]
    """`wrong` names other facts than those that hold, and `missed` names none."""
    accuracy: float


class JudgedThought(NamedTuple):
    seat: int
    thought: Thought
    """As it was last recorded."""
    facts: tuple[Fact, ...]
    """What was hidden from the seat when it was asked."""
    verdict: ThoughtVerdict | None
    """None if nothing was hidden, or it was never answered."""
    ends: tuple[str, ...]
    """For each fact that is an order: its dish, and then served, expired, cancelled or left open."""
    points_after: int | None
    """The team's points in the `HORIZON_S` after it arrived. None if the game ended sooner."""


def verdict_of(plan: Mapping[str, Any] | None, facts: tuple[Fact, ...]) -> ThoughtVerdict | None:
    """Judge a plan, as JSON data, by the facts that were hidden when it was asked for. None if none were."""
    if not facts:
        return None
    accuracy, kinds = accuracy_of(plan or {}, facts), {fact.kind for fact in facts}
    if accuracy:
        return ThoughtVerdict("right" if accuracy == 1 else "partly right", accuracy)
    return ThoughtVerdict(
        "wrong" if any(kind in kinds for kind, _ in guesses_of(plan or {})) else "missed", 0.0
    )


def truth_in_words(facts: Iterable[Fact]) -> str:
    """As in `order: salad; favourite: soup`."""
    return "; ".join(f"{fact.kind}: {fact.dish}" for fact in facts)


def judged_thoughts(recording: Recording, frames: Iterable[Frame] | None = None) -> list[JudgedThought]:
    """Every thought of a game, in the order of asking, from one pass.

    Args:
        recording: The game.
        frames: Its frames, where the caller has them already.

    Raises:
        BadInput: The recording is damaged.
    """
    world = recording.world
    hidden = [HiddenFacts(world, seat) for seat in range(len(recording.header.seats))]
    thoughts: dict[tuple[int, int], tuple[Thought, tuple[Fact, ...]]] = {}
    scores, ends = [0], dict[int, str]()
    for frame in recording.frames() if frames is None else frames:
        for seat, thought in frame.thoughts:
            known = thoughts.get((seat, thought.id))
            thoughts[seat, thought.id] = thought, known[1] if known else hidden[seat].at(frame.before)
        for seat, note in frame.notes:
            for each in hidden:
                each.note(frame.tick, seat, note)
        ends |= {event.order.id: event.kind for event in frame.events if event.order and event.kind in _ENDS}
        scores.append(frame.state.score)

    def judged(seat: int, thought: Thought, facts: tuple[Fact, ...]) -> JudgedThought:
        verdict = None if thought.status == "asked" else verdict_of(thought.plan, facts)
        came = tuple(f"{each.dish} {ends.get(each.key, 'left open')}" for each in facts if each.order)
        points = None
        if (first := thought.arrived) is not None and first >= 0:
            last = first + HORIZON_S * 1000 // world.tick_ms
            points = scores[last] - scores[first] if last < len(scores) else None
        return JudgedThought(seat, thought, facts, verdict, came, points)

    return [judged(seat, *each) for (seat, _), each in thoughts.items()]


def judged_table(recording: Recording) -> "DataFrame":
    """What `Recording.thoughts` returns."""
    rows = (
        (
            each.seat,
            each.thought,
            {
                "truth": truth_in_words(each.facts) or None,
                "verdict": each.verdict and each.verdict.word,
                "fact_accuracy": each.verdict and each.verdict.accuracy,
                "outcome": "; ".join(each.ends) or None,
                "points_after": each.points_after,
            },
        )
        for each in judged_thoughts(recording)
    )
    return thought_table(rows, recording.world.tick_ms)
