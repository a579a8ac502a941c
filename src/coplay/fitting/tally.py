"""Counts how a chef is played. One code counts people and proxies, so that they can be compared."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from coplay.human_input.proxy.limits import Gap, Habit
from coplay.human_input.proxy.rhythm import Rhythm
from coplay.match.view import Frame
from coplay.skills.fast_mind import FastMind, Job
from coplay.skills.navigation.floor import floor_of
from coplay.worlds.state import PLATE, Action, Event, State
from coplay.worlds.stations import use
from coplay.worlds.world import World


class Interval(NamedTuple):
    """The time from one key to the next."""

    kind: Gap
    crowded: bool
    purposeful: bool
    """The chef carried something that it could use, and so had nothing to wait for."""
    tick_ms: int
    ticks: int


@dataclass
class PlayTally:
    """Of one chef in one game, or the sum of several."""

    ticks: int = 0
    score: int = 0
    """The team's."""
    keys: int = 0
    uses: int = 0
    blocked: int = 0
    choices: int = 0
    """Times that its hands came free with several tasks open,"""
    odd_choices: int = 0
    """and those in which it then went for another than the fast mind would."""
    handovers: int = 0
    """Items that it left on a counter and a partner took,"""
    free_handovers: int = 0
    """and those of them that it could have walked round with."""
    dishes: int = 0
    """Served by the team."""
    pauses: Counter[int] = field(default_factory=Counter)
    """Runs of stay actions, by their milliseconds."""
    intervals: Counter[Interval] = field(default_factory=Counter)
    tempted: Counter[Habit] = field(default_factory=Counter)
    gave_in: Counter[Habit] = field(default_factory=Counter)
    reactions: Counter[tuple[int, int]] = field(default_factory=Counter)
    """From food being ready to a waiting plate taking it, by the tick's milliseconds and the ticks."""

    @property
    def stay_share(self) -> float:
        return 1 - self.keys / self.ticks

    def per_400_ticks(self, count: float) -> float:
        return 400 * count / self.ticks


def total(tallies: Iterable[PlayTally]) -> PlayTally:
    result = PlayTally()
    for tally in tallies:
        for each in fields(PlayTally):
            setattr(result, each.name, getattr(result, each.name) + getattr(tally, each.name))
    return result


def tally_game(world: World, frames: Iterable[Frame], chefs: Sequence[int]) -> list[PlayTally]:
    """A tally for each of these chefs."""
    counters = [_Counter(world, chef) for chef in chefs]
    for frame in frames:
        for counter in counters:
            counter.watch(frame)
    return [counter.tally for counter in counters]


class _Counter:
    def __init__(self, world: World, chef: int) -> None:
        self.tally = PlayTally()
        self._world, self._chef, self._floor = world, chef, floor_of(world, ())
        self._rhythm = Rhythm(world)
        self._after: State | None = None
        """The state that followed the last key."""
        self._best: Job | None = None
        """What the fast mind would do, while the chef has a choice open."""
        self._left: set[int] = set()
        """The ids of the items that it has put on counters."""

    def watch(self, frame: Frame) -> None:
        tally, key = self.tally, frame.actions[self._chef]
        tally.ticks += 1
        tally.score = frame.state.score
        for event in frame.events:
            self._count(event, frame.before)
        if key != Action.STAY:
            tally.keys += 1
            if self._after:
                self._count_key(key, self._after, frame)
            self._rhythm.pressed(key, frame.before, self._chef)
            self._after = frame.state
            self._count_choice(frame)

    def _count(self, event: Event, before: State) -> None:
        tally, item = self.tally, event.item
        tally.dishes += event.kind == "served"
        if event.chef == self._chef:
            tally.blocked += event.kind == "blocked"
            tally.uses += event.kind != "blocked"
        if item is None or event.chef is None:
            return
        if event.kind == "put" and event.chef == self._chef:
            self._left.add(item.id)
        elif event.kind in ("took", "plated") and item.id in self._left:
            self._left.remove(item.id)
            if event.chef != self._chef:
                mine, theirs = (self._floor.room[before.chefs[c].pos] for c in (self._chef, event.chef))
                tally.handovers += 1
                tally.free_handovers += mine == theirs

    def _count_key(self, key: Action, after: State, frame: Frame) -> None:
        tally, chef, tick_ms = self.tally, self._chef, self._world.tick_ms
        ticks = frame.state.tick - after.tick
        if ticks > 1:
            tally.pauses[(ticks - 1) * tick_ms] += 1
        used = any(event.chef == chef and event.kind != "blocked" for event in frame.events)
        for habit, stray in self._rhythm.temptations(after, chef):
            tally.tempted[habit] += 1
            if key == stray and not used:
                tally.gave_in[habit] += 1
                break
        body = after.chefs[chef]
        food = after.items.get(body.faced)
        if used and food and food.due and food.due > after.tick and body.holds and body.holds.name == PLATE:
            tally.reactions[tick_ms, frame.state.tick - food.due] += 1
        else:
            kind = self._rhythm.gap_before(key, after, chef)
            tally.intervals[
                Interval(kind, self._rhythm.crowded(after, chef), self._purposeful(after), tick_ms, ticks)
            ] += 1

    def _count_choice(self, frame: Frame) -> None:
        was, now = frame.before.chefs[self._chef], frame.state.chefs[self._chef]
        if was.holds and not now.holds:
            jobs = [job for job in FastMind(self._world, self._chef, 0).options(frame.state) if job.need]
            has_choice = len({job.task for job in jobs}) > 1 and jobs[0].station != now.faced
            self._best = jobs[0] if has_choice else None
        elif self._best and now.holds:
            there = frame.before.items.get(self._best.station)
            self.tally.choices += 1
            self.tally.odd_choices += now.holds.name != (
                there.name if there else self._world.stations[self._best.station].item
            )
            self._best = None

    def _purposeful(self, state: State) -> bool:
        body, floor = state.chefs[self._chef], self._floor
        return body.holds is not None and any(
            floor.room[body.pos] in floor.rooms_at[pos]
            and use(self._world.stations[pos], body.holds, state.items.get(pos), state.tick, 0)
            for kind in ("cooker", "board", "window")
            for pos in floor.of_kind.get(kind, ())
        )
