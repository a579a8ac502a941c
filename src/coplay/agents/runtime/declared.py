"""What an agent declares in each turn, for the recording: its intent, and its beliefs about its partners."""

from functools import lru_cache

from coplay.agents.planning.active_plan import ActivePlan
from coplay.match.view import Belief, Intent
from coplay.skills.fast_mind import FastMind, Guess
from coplay.skills.jobs import Job
from coplay.worlds.state import Pos
from coplay.worlds.tasks import Task


def intent_of(job: Job | None, active: ActivePlan | None, waiting: bool) -> Intent:
    """The chef's job and its plan's role. `waiting` is whether it would stand idle for want of a thought."""
    roles = active.plan.roles if active else ()
    role = roles[0] if len(roles) == 1 else None
    return _working(job.task, job.station, role) if job else Intent(None, None, role, waiting)


def beliefs_of(fast: FastMind | None, active: ActivePlan | None) -> tuple[Belief, ...]:
    """The fast mind's guess at each partner's next station, with the plan's at its role."""
    guesses = fast.guesses if fast else ()
    if active is None or not active.beliefs:
        return tuple(map(_guessed, guesses))
    roles = {chef: belief.role for chef, belief in active.beliefs.items()}
    beliefs = {chef: _belief(chef, None, None, None, role) for chef, role in roles.items()}
    for guess in guesses:
        beliefs[guess.chef] = _guessed(guess, roles.get(guess.chef))
    return tuple(beliefs.values())


@lru_cache(maxsize=16)
def _guessed(guess: Guess, role: str | None = None, /) -> Belief:
    """All of a chef's partners make the same guess at it, one after another."""
    chef, task, station, probability = guess
    return _belief(chef, task, station, round(100 * probability), role)


@lru_cache(maxsize=1024)
def _working(task: Task, station: Pos, role: str | None, /) -> Intent:
    return Intent(str(task), station, role)


@lru_cache(maxsize=4096)
def _belief(
    chef: int, task: Task | None, station: Pos | None, percent: int | None, role: str | None, /
) -> Belief:
    return Belief(chef, task and str(task), station, None if percent is None else percent / 100, role)
