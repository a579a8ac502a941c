"""Reads the trajectory JSON of either generation of Overcooked-AI. Each episode is a trial."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from coplay.errors import BadInput
from coplay.files.settings import Folded, validate
from coplay.importing.trial import Trial, TrialStep, terrain
from coplay.worlds.kitchen import MAX_PARTS, Grid, Points, Ticks
from coplay.worlds.layouts.soups import DEFAULT, POT_SIZE, Soups, mixes_up_to
from coplay.worlds.layouts.states import Orders, Snapshot, joint_action


def _joined(rows: Any) -> Any:
    return (
        ["".join(map(str, row)) if isinstance(row, list) else row for row in rows]
        if isinstance(rows, list)
        else rows
    )


class _Parameters(BaseModel):
    """An episode's `mdp_params`."""

    model_config = ConfigDict(defer_build=True)

    layout_name: Annotated[str | None, Folded] = None
    terrain: Annotated[Grid | None, BeforeValidator(_joined)] = None
    start_all_orders: Orders | None = None
    cook_time: Ticks | None = None
    delivery_reward: Points | None = None
    num_items_for_soup: int = Field(default=POT_SIZE, ge=1, le=MAX_PARTS)


class _Trajectories(BaseModel):
    """Each key has one entry for each episode."""

    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)

    ep_states: list[list[Any]] = Field(
        validation_alias=AliasChoices("ep_states", "ep_observations"), min_length=1
    )
    ep_actions: list[list[Any]]
    ep_rewards: list[list[float]] = []
    mdp_params: list[_Parameters] = []


def is_trajectory(data: object) -> bool:
    """Whether this JSON is meant as Overcooked-AI's trajectories."""
    return isinstance(data, Mapping) and any(
        key in data for key in ("ep_states", "ep_observations", "ep_actions")
    )


def read_trajectories(data: object, path: Path) -> Iterator[Trial]:
    """The episodes of a file's JSON. It does not say who played, so the seats count as agents."""
    file = validate(_Trajectories, data, path)
    for key in ("ep_actions", "ep_rewards", "mdp_params"):
        if key in file.model_fields_set and len(getattr(file, key)) != len(file.ep_states):
            raise BadInput(f"{path}: {key}: give one entry for each of the {len(file.ep_states)} episodes.")
    for index, (states, actions) in enumerate(zip(file.ep_states, file.ep_actions, strict=True)):
        rewards = file.ep_rewards[index] if file.ep_rewards else None
        steps = _steps(path, f"episode {index + 1}", states, actions, rewards)
        yield _trial(path, steps, file.mdp_params[index] if file.mdp_params else _Parameters())


def _steps(
    path: Path, episode: str, states: list[Any], actions: list[Any], rewards: list[float] | None
) -> list[TrialStep]:
    if actions and isinstance(last := actions[-1], list) and not any(last):
        actions = actions[:-1]  # With include_final_state, the last state has no action.
    if not actions or not 0 <= len(states) - len(actions) <= 1 or len(rewards or actions) < len(actions):
        raise BadInput(
            f"{path}: {episode}: give a state and a reward for each action, and one action or more."
        )
    steps = []
    for tick, joint in enumerate(actions):
        place = f"{episode}, step {tick + 1}"
        state = validate(Snapshot, states[tick], f"{path}: {place}: state")
        try:
            played = joint_action(joint, len(state.players))
        except ValueError:
            raise BadInput(
                f"{path}: {place}: {joint!r:.50} is not a list of {len(state.players)} actions. "
                "Give the joint trajectory, and not one player's."
            ) from None
        steps.append(TrialStep(place, played, rewards[tick] if rewards else None, state))
    return steps


def _trial(path: Path, steps: list[TrialStep], given: _Parameters) -> Trial:
    start = steps[0].before
    if start and start.all_orders is None:
        start = start.model_copy(update={"all_orders": given.start_all_orders})
    of_2019 = start is not None and start.all_orders is None
    return Trial(
        path,
        given.layout_name or "",
        terrain(given.terrain) if given.terrain else None,
        start,
        steps,
        tuple("agent" for _ in steps[0].actions),
        rules="one_food" if of_2019 else None,
        soups=_soups_of_2019(steps, given) if of_2019 else None,
    )


def _soups_of_2019(steps: list[TrialStep], given: _Parameters) -> Soups:
    """Every soup took as long, and paid as much. Tomato soup is on order if a tomato is ever held."""
    paid = (round(step.reward) for step in steps if step.reward and step.reward > 0)
    pay, size = given.delivery_reward or min(paid, default=DEFAULT), given.num_items_for_soup
    held = {
        one.held_object.name
        for step in steps
        if step.before
        for one in step.before.players
        if one.held_object
    }
    foods = (
        ("onion", "tomato") if "tomato" in held or "O" not in "".join(given.terrain or "O") else ("onion",)
    )
    return Soups(
        dict.fromkeys(mixes_up_to(size), given.cook_time or DEFAULT), {(food,) * size: pay for food in foods}
    )
