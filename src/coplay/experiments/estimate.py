"""What a run's games will ask of their models, and the time and the dollars that this comes to."""

import json
import math
import tempfile
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coplay.agents.models.probing import REAL_CALLS, Probe, characters
from coplay.agents.models.reply import Prompt, Reply
from coplay.agents.planning.builtin import planner as builtin
from coplay.agents.planning.question import Question
from coplay.agents.runtime.seat import AgentSeat
from coplay.experiments.jobs import unpacked
from coplay.games.seats import resolve_seat
from coplay.match.clocks import run_virtual
from coplay.match.delay import CHARACTERS_A_TOKEN
from coplay.worlds.world import World

ASSUMED = Probe(seconds=3.0, tokens_out=150)
"""Of a model that has not been called with a game's prompt."""
_SAMPLED = Reply("{}", seconds=1.0, tokens_out=100)
_FEW_CALLS_A_SECOND = 0.25
"""The guess for an agent that gives up at the first empty answer."""


class Asked(NamedTuple):
    """What one seat asks of one model in a game."""

    seat: int
    model: str
    calls: float
    characters: float
    """The mean length of its prompts."""
    prompts: tuple[Prompt, ...]
    """A few from all through the game, and then one for each other schema."""


class SampleGame(NamedTuple):
    """A game in which the built-in planner, or else an empty answer, stood in for a model."""

    asked: tuple[Asked, ...]
    length_s: float
    cpu_s: float


def sample(pickled: bytes) -> SampleGame:
    """Play a setup's game, with no call to a model or to a function of its agents'."""
    setup, began, played = unpacked(pickled), time.thread_time(), 0
    seats = [index for index, spec in enumerate(setup.seats) if spec.profile and spec.profile.model]
    # Any other code of the user's may spend money by itself.
    others = (
        resolve_seat("fast", {}) if each.source and each.setup.cooks and index not in seats else each
        for index, each in enumerate(setup.seats)
    )
    setup = replace(setup, seats=tuple(others))
    prompts: dict[int, list[Prompt]] = {index: [] for index in seats}
    # Whatever else is wrong with the game is told when it is really played.
    with tempfile.TemporaryDirectory(prefix="coplay-") as folder, suppress(Exception, SystemExit):
        game = setup.game(0, "virtual", Path(folder) / "sample.jsonl")
        for index, seat in enumerate(game.seats):
            if isinstance(seat, AgentSeat):
                questions: dict[int, Question] = {}
                seat.model = partial(_answer, setup.world, prompts.get(index, []), questions)
                seat.on_question, seat.computes = questions.__setitem__, False
        try:
            with game:
                run_virtual(game)
        finally:
            played = game.match.state.tick
    length_s, asked = setup.world.ticks * setup.world.tick_ms / 1000, []
    share = max(played, 1) / setup.world.ticks
    for index in seats:
        profile = setup.seats[index].profile
        assert profile and profile.model
        for model in dict.fromkeys(
            [profile.model, *(each.model or profile.model for each in prompts[index])]
        ):
            own = [each for each in prompts[index] if (each.model or profile.model) == model]
            calls = len(own) / share if share > 0.25 else length_s * _FEW_CALLS_A_SECOND
            size = sum(map(characters, own)) / len(own) if own else 1000.0 * CHARACTERS_A_TOKEN
            asked.append(Asked(index, model, min(calls, profile.max_calls or math.inf), size, _few(own)))
    return SampleGame(tuple(asked), length_s, (time.thread_time() - began) / max(share, 0.25))


def _answer(
    world: World, asked: list[Prompt], questions: dict[int, Question], prompt: Prompt
) -> "Future[Reply]":
    """What a plan believes sets off further thoughts, so empty plans would count too few."""
    asked.append(prompt)
    if questions:
        return _SAMPLED._replace(plan=builtin.plan(world, questions.popitem()[1]).compact()).given()
    choices = (prompt.schema or {}).get("properties", {}).get("choice", {}).get("enum")
    return (_SAMPLED._replace(answer=json.dumps({"choice": choices[0]})) if choices else _SAMPLED).given()


def _few(prompts: Sequence[Prompt]) -> tuple[Prompt, ...]:
    spread = [prompts[len(prompts) * (n + 1) // (REAL_CALLS + 1)] for n in range(REAL_CALLS * bool(prompts))]
    return (*spread, *{json.dumps(each.schema): each for each in prompts}.values())


class Load(NamedTuple):
    """All that a run asks of one model."""

    model: str
    probe: Probe
    calls: float
    characters: float
    chain: float
    """The most calls that one game makes, one after another."""
    own_server: bool

    @property
    def seconds(self) -> float:
        """Of one call."""
        return self.probe.seconds or ASSUMED.seconds or 0

    @property
    def tokens(self) -> tuple[float, float]:
        return self.characters / CHARACTERS_A_TOKEN, self.calls * (
            self.probe.tokens_out or ASSUMED.tokens_out or 0
        )

    @property
    def dollars(self) -> float | None:
        if self.probe.dollars_a_character:
            return self.probe.dollars_a_character * self.characters
        price = self.probe.price
        return price[0] * self.tokens[0] + price[1] * self.tokens[1] if price else None

    @property
    def allowed_in(self) -> float:
        """The seconds that the provider's rate limits make of it."""
        requests, tokens = self.probe.limits
        return 60 * max(self.calls / (requests or math.inf), sum(self.tokens) / (tokens or math.inf))


class RunEstimate(NamedTuple):
    """Of the games that are still to be played with a model."""

    loads: tuple[Load, ...] = ()
    at_once: int = 1
    cpu_s: float = 0.0
    """On each worker."""

    @property
    def calls(self) -> int:
        return round(sum(each.calls for each in self.loads))

    @property
    def dollars(self) -> float | None:
        """For the models whose price is known, if any is."""
        return _sum(each.dollars for each in self.loads) if self.loads else 0.0

    @property
    def seconds(self) -> float:
        return max([self._unlimited_s, *(each.allowed_in for each in self.loads)])

    @property
    def _unlimited_s(self) -> float:
        waits = (max(each.chain, each.calls / self.at_once) * each.seconds for each in self.loads)
        return max([self.cpu_s, *waits])

    def __str__(self) -> str:
        if not self.loads:
            return "0 model calls."
        price = "" if self.dollars is None else f" and {in_dollars(self.dollars)}"
        lines = [
            f"About {self.calls} model calls, up to {self.at_once} at once: {in_words(self.seconds)}{price}."
        ]
        for each in self.loads:
            requests, tokens = each.probe.limits
            if each.probe.seconds is None:
                lines.append(
                    f"That takes a call to {each.model} for {ASSUMED.seconds:g} s and {ASSUMED.tokens_out:g} "
                    "tokens of answer. A model that reasons can take ten times as much."
                )
            if each.allowed_in > self._unlimited_s:
                limits = [f"{n:,} {unit}" for n, unit in ((requests, "calls"), (tokens, "tokens")) if n]
                lines.append(f"Its provider's rate limit of {' and '.join(limits)} a minute sets that time.")
            elif not (requests or tokens) and self.at_once > 1:
                alone = f"At one call at a time it is {in_words(each.calls * each.seconds)}."
                lines.append(alone if each.own_server else "A rate limit would make it longer.")
            if each.dollars is None:
                lines.append(f"No price is known for {each.model}.")
        return "\n".join(dict.fromkeys(lines))


def _sum(amounts: Iterable[float | None]) -> float | None:
    known = [each for each in amounts if each is not None]
    return sum(known) if known else None


def in_words(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def in_dollars(dollars: float) -> str:
    return f"${dollars:,.2f}" if dollars >= 0.1 or not dollars else f"${dollars:.2g}"
