"""A game on the virtual clock that stands still until its prompts are answered."""

import itertools
import threading
import weakref
from collections.abc import Collection, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coplay.agents.models.reply import Reply
from coplay.agents.runtime.calls import Call
from coplay.agents.runtime.seat import AgentSeat
from coplay.errors import BadInput
from coplay.games.setup import Setup
from coplay.harness.prompts import Waiting, keep_prompts
from coplay.match.clocks import run_until_waiting
from coplay.match.view import Frame
from coplay.measures.facts import Fact, HiddenFacts
from coplay.measures.verdicts import verdict_of
from coplay.worlds.world import World

_playing = threading.RLock()
"""Games share their worlds, whose paths are cached on them, and so they take turns."""
_worlds: "weakref.WeakValueDictionary[str, World]" = weakref.WeakValueDictionary()


class Posed(NamedTuple):
    """A prompt, with its place in the game."""

    waiting: Waiting
    seat: int
    call: Call
    facts: tuple[Fact, ...]
    """What was hidden from the seat. It must not reach whoever answers."""


class AnsweredGame:
    """It begins at once, and plays up to its first prompts. One that is dropped ends as quit.

    Args:
        setup: What to play.
        seed: The game's.
        path: Where to record it.
        seats: The indices of the agents whose prompts are handed out.

    Raises:
        Failure: A seat failed, here or in `answer`. The game is then over.
    """

    def __init__(self, setup: Setup, seed: int, path: Path, seats: Collection[int]) -> None:
        self.asked: dict[int, Posed] = {}
        """The prompts that wait, by numbers that count up from 1."""
        self._answered: dict[int, Posed] = {}
        self._new: list[Waiting] = []
        self._numbers = itertools.count(1)
        self._open = ExitStack()
        self.close = weakref.finalize(self, self._open.close)
        with _playing:
            world = _worlds.setdefault(setup.world.kitchen.model_dump_json(), setup.world)
            self._game = game = replace(setup, world=world).game(seed, "virtual", path)
            agents = ((index, game.seats[index]) for index in seats)
            self._seats = {
                keep_prompts(each, self._new): i for i, each in agents if isinstance(each, AgentSeat)
            }
            self._hidden = {index: HiddenFacts(world, index) for index in seats}
            game.watchers.append(partial(_take_notes, self._hidden.values()))  # It must not hold `self`.
            self._open.enter_context(game)
        self._play_on()

    @property
    def over(self) -> bool:
        return self._game.over

    @property
    def finished(self) -> bool:
        """Whether it was played to its last tick."""
        return self._game.status == "finished"

    @property
    def tick(self) -> int:
        return self._game.match.state.tick

    @property
    def score(self) -> int:
        return self._game.match.state.score

    @property
    def path(self) -> Path:
        return self._game.path

    def answer(self, number: int, reply: Reply) -> None:
        """Give a prompt its reply, and once none waits, play on. Raises BadInput unless that one waits."""
        if number not in self.asked or self.over:
            raise BadInput(f"Prompt {number} is not waiting for an answer.")
        self._answered[number] = asked = self.asked.pop(number)
        asked.waiting.reply.set_result(reply)
        if not self.asked:
            self._play_on()

    def accuracy(self, number: int) -> float | None:
        """How far an answer named what was hidden, from 0 to 1, or None if nothing was.

        An answer that is no plan is judged by what its agent makes of it, and is None until it has arrived.
        """
        *_, call, facts = self._answered[number]
        if call.arrival.over:
            plan = call.thought.plan
        elif call.plan_in is None:
            return None
        else:
            plan = None
            with suppress(Exception):  # As in the game, where such a thought fails.
                plan = call.plan_in(call.reply.result()).compact()
        verdict = verdict_of(plan, facts)
        return verdict.accuracy if verdict else None

    def _play_on(self) -> None:
        with self._ending_on_error():
            while True:
                with _playing:
                    awaited = run_until_waiting(self._game)
                    self._hand_out()
                if self.asked or not awaited:
                    break
                wait(awaited)  # A partner's model.
        if self.over:
            self.asked.clear()
            self.close()

    def _hand_out(self) -> None:
        for waiting in [] if self.over else self._new:
            seat = self._seats[waiting.seat]
            facts = self._hidden[seat].at(self._game.match.state)
            self.asked[next(self._numbers)] = Posed(waiting, seat, waiting.seat.call_of(waiting.reply), facts)
        self._new.clear()

    @contextmanager
    def _ending_on_error(self) -> Iterator[None]:
        with ExitStack() as ending:
            ending.push(self._open)
            yield
            ending.pop_all()


def _take_notes(hidden: Collection[HiddenFacts], frame: Frame) -> None:
    for seat, note in frame.notes:
        for each in hidden:
            each.note(frame.tick, seat, note)
