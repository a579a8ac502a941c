"""The things that a picker offers."""

from typing import NamedTuple

from coplay.worlds.world import World


class Choice(NamedTuple):
    """A partner or a speed. A partner that is a `robot` is drawn as one."""

    label: str
    about: str
    robot: bool = False


class Level(NamedTuple):
    """A kitchen, under the heading of its `group`. One that is `guided` is cooked alone, with lessons."""

    label: str
    about: str
    group: str
    world: World
    guided: bool = False

    @property
    def name(self) -> str:
        """What its stars are kept under."""
        return "guided practice" if self.guided else self.world.name

    @property
    def summary(self) -> str:
        minutes, seconds = divmod(self.world.ticks * self.world.tick_ms // 1000, 60)
        return f"{self.about}." + f" {self.world.chefs} chefs, {minutes}:{seconds:02}." * (not self.guided)


class Chosen(NamedTuple):
    """Indexes into the levels, the partners and the speeds."""

    level: int
    partner: int
    speed: int
