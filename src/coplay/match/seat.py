"""The one protocol by which people, proxies, agents, plug-ins and remote players take part."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol

from pydantic import BaseModel, ConfigDict

from coplay.match.delay import Delay
from coplay.match.view import Turn, View
from coplay.worlds.state import Action
from coplay.worlds.world import World

_PLANNING = tuple(f"coplay.architectures.{name}" for name in ("dual", "slow", "react"))
SeatKind = Literal["person", "proxy", "agent", "script", "plugin", "remote"]


def only_plans(architecture: str | None) -> bool:
    """Whether the class of this name does nothing but steer by its planner, as `dual` and `slow` do."""
    return architecture is None or architecture.partition(":")[0] in _PLANNING


class SeatTraits(BaseModel):
    """The settings of a seat that screens, reports and studies need, whatever kind of seat it is."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    about: str = ""
    keys: str | None = None
    """A person's key map."""
    think_on: tuple[str, ...] = ()
    """What sets off an agent's thoughts."""
    planner: str | None = None
    architecture: str | None = None
    """An agent's class. Older recordings have none for `dual` and its variants."""
    teammate: bool | None = None
    model: str | None = None
    api_base: str | None = None
    latency: str | None = None
    memory: str | None = None
    """The path of an agent's memory file."""

    @property
    def thinks(self) -> bool:
        """Whether the seat has a slow mind."""
        return bool(self.think_on)

    @property
    def own_design(self) -> str | None:
        """An agent's class, unless it does nothing but steer by its planner."""
        return None if only_plans(self.architecture) else self.architecture

    @property
    def is_teammate(self) -> bool:
        """Of an agent: whether it keeps rules, carries out requests and answers."""
        return self.architecture is None if self.teammate is None else self.teammate


@dataclass(frozen=True)
class SeatSetup:
    """What a match and its recording know of a seat. Those with a chef come first: seat i has chef i."""

    name: str
    kind: SeatKind
    cooks: bool = True
    see: Delay = field(default_factory=Delay)
    act: Delay = field(default_factory=Delay)
    say: Delay = field(default_factory=Delay)
    settings: dict[str, Any] = field(default_factory=dict)
    """The resolved profile or persona as it is recorded, for building the seat again. Read `traits`."""

    @cached_property
    def traits(self) -> SeatTraits:
        """The typed part of `settings`. Raises ValueError if a recording's are damaged."""
        return SeatTraits.model_validate(self.settings)


class Abandoned(Exception):
    """Raised by a seat to end the game unscored, as when a cap on spending is hit."""


class Seat:
    """A seat is shown a view straight after each step, and its turn is collected at the next deadline.

    No method may block on the wall clock, but for `start`, `end` and `close`. This class itself stands still.
    """

    def start(self, world: World, seat: int, seed: int) -> None:
        """Get ready for a game.

        Args:
            world: The kitchen.
            seat: This seat's index.
            seed: The seat's own seed, which does not reveal the game's.
        """

    def see(self, view: View) -> None:
        """A view for the coming tick."""

    def collect(self) -> Turn | None:
        """The turn for the coming tick. None is stay."""
        return None

    def ready(self) -> bool:
        """False holds the wall clock, for a game that is set to wait for thoughts or for a dropped player."""
        return True

    def awaited(self) -> "Sequence[Future[Any]]":
        """The answers that the virtual clock may have to wait for in the coming tick."""
        return ()

    def end(self, view: View) -> None:
        """The last view of a game. It comes again with any feedback that is given afterwards."""

    def close(self) -> None:
        """After each game, however it ended."""


class PromptSeat(Seat):
    """A seat that decides at once, as it sees."""

    _turn: Turn | None = None

    def act(self, view: View) -> Turn:
        raise NotImplementedError

    def see(self, view: View) -> None:
        self._turn = self.act(view)

    def collect(self) -> Turn | None:
        turn, self._turn = self._turn, None
        return turn


class Player(Protocol):
    """What a user writes to take a seat. It may also have `start(world, seat, seed)`."""

    def act(self, view: View) -> Action | Turn:
        """Choose what to do in one tick.

        Args:
            view: All that the seat knows.

        Returns:
            An action, or a `Turn` that also says something.
        """
