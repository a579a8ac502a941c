"""The built-in planner's answer for a dispatcher, a lead or a coach: the next task of each other chef."""

from coplay.agents.planning.plan import Assignment, heard_in
from coplay.agents.planning.question import Question
from coplay.skills.fast_mind import FastMind
from coplay.skills.steering import Steering
from coplay.worlds.tasks import parse_task
from coplay.worlds.world import World


def assignments(world: World, question: Question) -> tuple[Assignment, ...]:
    """Each chef's part of one schedule for the whole team."""
    heard = (*question.told, *(question.last.heard if question.last else ()))
    steering = Steering(
        first=tuple(task for text in question.requested if (task := parse_task(text, world)).thing),
        dishes=question.last.priorities if question.last else (),
        heard=heard_in(heard, question.tick, world),
    )
    if question.chef is not None:
        steering = steering._replace(first=())  # A lead who cooks sees to its own requests.
    state = question.state()
    others = (chef for chef in range(len(state.chefs)) if chef != question.chef)
    jobs = ((chef, FastMind(world, chef, seed=0).choose(state, steering)) for chef in others)
    return tuple(Assignment(chef=chef, task=str(job.task)) for chef, job in jobs if job and job.need)
