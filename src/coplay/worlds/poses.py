"""How a chef stands, as anyone in the kitchen can see."""

from typing import Literal, get_args

from coplay.worlds.state import Action, Chef
from coplay.worlds.world import World

Pose = Literal["working", "north", "south", "east", "west"]
POSES: tuple[Pose, ...] = get_args(Pose)
_FACING: dict[Action, Pose] = {
    Action.NORTH: "north",
    Action.SOUTH: "south",
    Action.EAST: "east",
    Action.WEST: "west",
}


def poses_of(chef: Chef, world: World) -> tuple[Pose, ...]:
    """The way that a chef faces, and `working` if a board or a cooker is in front of it."""
    station = world.stations.get(chef.faced)
    working = station is not None and station.kind in ("board", "cooker")
    return (_FACING[chef.facing], "working") if working else (_FACING[chef.facing],)
