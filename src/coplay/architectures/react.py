"""After ReAct (Yao et al. 2023) and Reflexion (Shinn et al. 2023): a model reasons, and then picks a task."""

from .slow import Slow


class ReAct(Slow, planner="model", prompt="react", tom="fast", reflects=False):
    """It is told how its last task ended, and carries nothing else from one thought to the next."""


class Reflexion(ReAct, prompt="reflexion", reflects=True, think_on=["idle", "failure"]):
    """It also thinks after each failure, and keeps the lessons in its guidelines."""
