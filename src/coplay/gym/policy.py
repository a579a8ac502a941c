"""The way back from a trained policy to a seat. This needs numpy alone."""

from coplay.errors import BadInput
from coplay.files.settings import suggest
from coplay.gym.lossless import LosslessObserver, LosslessObserver2019
from coplay.gym.observer import Observation, Observer
from coplay.match.view import View
from coplay.worlds.state import Action
from coplay.worlds.world import World

ACTIONS = tuple(Action)
"""What each action number means: north, south, east, west, stay, interact."""

_OBSERVERS: dict[str, type[Observer | LosslessObserver]] = {
    "planes": Observer,
    "lossless": LosslessObserver,
    "lossless_2019": LosslessObserver2019,
}


def observer_for(world: World, observation: str) -> Observer | LosslessObserver:
    """Make what turns a view into an array.

    Args:
        world: The kitchen.
        observation: `planes`, or Overcooked-AI's `lossless` or `lossless_2019`.

    Raises:
        BadInput: The name is unknown, or that encoding cannot describe the kitchen.
    """
    if observation not in _OBSERVERS:
        raise BadInput(f"There is no observation {observation!r}. {suggest(str(observation), _OBSERVERS)}")
    return _OBSERVERS[observation](world)


class Policy:
    """A subclass with `choose` takes a seat as `module:Class`, and is shown what it saw in training."""

    observation = "planes"
    """The environment's argument of the same name."""

    def choose(self, observation: Observation) -> int:
        """The number of an action, from 0 to 5."""
        raise NotImplementedError("a Policy needs a method choose(observation)")

    def start(self, world: World, seat: int, seed: int) -> None:
        self.observer = observer_for(world, self.observation)

    def act(self, view: View) -> Action:
        return action_of(self.choose(self.observer(view)))


def action_of(number: object) -> Action:
    """The action of a Python or numpy integer, or of an array or tensor that holds one."""
    value = number.item() if hasattr(number, "item") else number
    if not isinstance(value, int) or not 0 <= value < len(ACTIONS):
        raise ValueError(f"an action is a whole number from 0 to {len(ACTIONS) - 1}, not {number!r:.60}")
    return ACTIONS[value]
