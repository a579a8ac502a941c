"""The game as a text environment, in Gymnasium's calling convention."""

import copy
import operator
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from coplay.agents.models.reply import Chat
from coplay.errors import BadInput
from coplay.files.settings import fold, suggest
from coplay.games.seats import SeatLike
from coplay.games.setup import Setup, prepare
from coplay.harness.answered_game import AnsweredGame
from coplay.harness.prompts import DEFAULT_LATENCY, Answer
from coplay.suite.scenarios import DEFAULT_SUITE, load_suite, resolve_candidate
from coplay.worlds.numbering import seat_number
from coplay.worlds.world import World

Info = dict[str, Any]
CALLER = "text_env"


def text_env(
    world: str | Path | World,
    seats: Sequence[SeatLike] | None = None,
    *,
    suite: str | Path | None = None,
    latency: str = DEFAULT_LATENCY,
    ticks: int | None = None,
    tick: str | None = None,
    settings: Mapping[str, Any] | None = None,
    model: str = CALLER,
    out: str | Path | None = None,
) -> "TextEnv":
    """An environment in which you answer the prompts that a seat would have sent to a model.

    Args:
        world: A kitchen, as for `run`. With a `suite`, or with no `seats`, the name of a scenario.
        seats: As for `run`. You answer for each agent that takes a model and names none. In a scenario, the
            candidate alone, by default `dual`.
        suite: A shipped suite or a suite's file. By default, the bench's.
        latency: What an answer is charged in game time, for each seat that does not say.
        ticks: The game's length, in place of the kitchen's.
        tick: The length of one tick, in place of the kitchen's.
        settings: Settings of the kitchen and the team, as `--set` takes them.
        model: What recordings call the answerer.
        out: The folder for the recordings. By default, `recordings`.

    Returns:
        The environment. No game begins until `reset`.

    Raises:
        BadInput: An argument is wrong, or no seat would send a prompt.
    """
    slow_mind, changes = (
        {"model": model, "latency": latency},
        {"ticks": ticks, "tick": tick, **(settings or {})},
    )
    if seats is None or suite is not None:
        scenario = _scenario(str(world), suite or DEFAULT_SUITE, slow_mind, seats or ["dual"])
        world, seats = scenario.world, scenario.seats
    return TextEnv(prepare(world, seats, changes, slow_mind), model, out)


def _scenario(name: str, suite: str | Path, slow_mind: Mapping[str, Any], seats: Sequence[SeatLike]) -> Setup:
    loaded = load_suite(suite)
    named = {fold(each.name): each for each in loaded.scenarios}
    if fold(name) not in named:
        raise BadInput(
            f"The suite {loaded.name} has no scenario {name!r}. {suggest(name, named)} A kitchen needs seats."
        )
    if isinstance(seats, str) or len(seats) != 1:
        raise BadInput("A scenario brings its own partners. Give the candidate alone, as in seats=['dual'].")
    scenario = named[fold(name)]
    scenario = scenario.model_copy(update={"folder": loaded.folder / scenario.folder})
    return scenario.with_seat(resolve_candidate(seats[0], slow_mind))


class TextEnv:
    """One game at a time. Each prompt is a list of chat messages, and `info` says more of it:

    `schema` and `tools` are what a provider would be given, `tick` is when it was asked, and `seat` by whom.
    """

    def __init__(self, setup: Setup, model: str, out: str | Path | None) -> None:
        self._setup, self._out = setup, out
        self._seats = [
            i for i, spec in enumerate(setup.seats) if spec.profile and spec.profile.model == model
        ]
        if not self._seats:
            raise BadInput("No seat would send a prompt. Seat an agent that takes a model, such as dual.")
        self._game: AnsweredGame | None = None
        self._seed: int | None = None
        self._rewarded = self._steps = 0

    def reset(self, *, seed: int | None = None, options: None = None) -> tuple[list[Chat], Info]:
        """End any game, begin another and play it up to its first prompt.

        Args:
            seed: By default the one after the last game's, and at first a random one.
            options: None are taken.

        Returns:
            The prompt and its `info`. The prompt is empty if the whole game had none.
        """
        if seed is None:
            seed = secrets.randbelow(2**31) if self._seed is None else self._seed + 1
        try:
            self._seed = operator.index(seed)
        except TypeError:
            raise BadInput(f"The seed is a whole number, not {seed!r}.") from None
        self.close()
        self._rewarded = self._steps = 0
        path = self._setup.new_path(self._seed, self._out)
        self._game = AnsweredGame(self._setup, self._seed, path, self._seats)
        return self._next(self._game)

    def step(self, answer: Answer, tokens: int | None = None) -> tuple[list[Chat], float, bool, bool, Info]:
        """Answer the prompt, and play up to the next.

        Args:
            answer: The model's text, or its message in OpenAI's form. An unreadable one is a failed thought.
            tokens: Its output tokens, reasoning included. By default they are counted from the text.

        Returns:
            The next prompt, the points since the last step, whether the game was played out, whether it was
            cut short, and `info`. Its `correct` is the answer's fact accuracy, or None if nothing was hidden.
            At the end it has the `recording`, and in `all_correct` that accuracy for each step.

        Raises:
            BadInput: No game is under way, or this is no answer. The prompt still waits.
            Failure: A seat raised an error, which ends the game.
        """
        if (game := self._game) is None or (game.over and not game.finished and not game.asked):
            raise BadInput("No game is under way. Call reset() first.")
        correct = None
        for number, asked in list(game.asked.items())[:1]:
            game.answer(number, asked.waiting.reply_of(answer, tokens))
            self._steps, correct = number, game.accuracy(number)
        reward, self._rewarded = game.score - self._rewarded, game.score
        messages, info = self._next(game)
        if game.over:
            info["all_correct"] = [game.accuracy(each + 1) for each in range(self._steps)]
            self._game = None
        return (
            messages,
            float(reward),
            game.finished,
            game.over and not game.finished,
            info | {"correct": correct},
        )

    def close(self) -> None:
        """End any game under way. Its recording is kept, as one that was quit."""
        if game := self._game:
            game.close()
        self._game = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.close()

    def _next(self, game: AnsweredGame) -> tuple[list[Chat], Info]:
        info: Info = {"tick": game.tick, "score": game.score, "seed": self._seed, "schema": None}
        if (asked := next(iter(game.asked.values()), None)) is None:
            return [], info | {"recording": game.path}
        prompt = copy.deepcopy(asked.waiting.prompt)
        more = {"schema": prompt.schema, "tools": list(prompt.tools), "seat": seat_number(asked.seat)}
        return list(prompt.messages), info | more | {"model": prompt.model}
