"""The present, as a seat with a late view or late actions must imagine it."""

from coplay.match.view import View
from coplay.worlds.state import Action, State
from coplay.worlds.world import World


def present(world: World, view: View) -> State:
    """Predict the present for a seat whose view or actions are late.

    Args:
        world: The kitchen.
        view: The seat's newest view.

    Returns:
        The view's state after the seat's pending actions, with its partners standing still.
    """
    state = view.state
    if not view.pending or view.chef is None:
        return state
    actions = [Action.STAY] * len(state.chefs)
    for action in view.pending:
        actions[view.chef] = action
        state, _ = world.step(state, actions)
    return state
