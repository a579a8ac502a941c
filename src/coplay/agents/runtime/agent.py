"""The class that a user's architecture derives from."""

from collections.abc import Callable, Coroutine, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeGuard, TypeVar, overload

from pydantic import BaseModel

from coplay.agents.planning.plan import Plan
from coplay.match.view import View
from coplay.teamwork.messages import Message
from coplay.worlds.world import World

if TYPE_CHECKING:  # They import asyncio, and a game with no such agent starts sooner without it.
    from coplay.agents.runtime.body import TaskOutcome
    from coplay.agents.runtime.coroutines import Spawned
    from coplay.agents.runtime.runtime import Runtime

Schema = TypeVar("Schema", bound=BaseModel)
Value = TypeVar("Value")


class Agent:
    """An agent of any architecture. Derive from it, write `run`, and seat your class as `module:Class`.

    Its coroutines run in game time. Each `await` resumes in a definite tick, on either clock, and the code
    between two awaits takes no game time. Coroutines that are due in one tick resume in the order in which
    they began to wait.

    The seat takes `model`, `latency` and the other model settings. Its remaining options go to your
    constructor, converted by its annotations. You need not call `super().__init__()`.
    """

    world: World
    """The kitchen's rules. It is set before `run` begins."""
    view: View
    """The seat's newest view."""
    seed: int
    """The seat's own, below 2**32. Draw all random choices from it. An attribute of yours is left alone."""
    _coplay: "Runtime | None" = None

    async def run(self) -> None:
        """Play one game, from the view of tick 0. If this returns, the chef goes on as last steered."""
        raise NotImplementedError

    def describe(self) -> str:
        """The kitchen and the newest view as short text for a model, with recent work and talk."""
        return _runtime(self).describe()

    def tasks(self) -> list[str]:
        """The tasks that the chef could usefully begin now, best first, which may be `wait`.

        After them comes `make DISH` for each dish whose orders the seat is not shown, as one may be open.
        """
        return _runtime(self).body.tasks()

    async def do(self, task: str) -> "TaskOutcome":
        """Have the fast mind carry out this task and no other. A newer `do` ends this one.

        Args:
            task: Such as `cook fried_beef`, `make onion_soup` or `pass plate`.

        Returns:
            An outcome with `done` and `reason`, a tick later at the soonest. Text that names no task is an
            outcome too, so that a model can be told of its mistake.
        """
        return await _runtime(self).body.do(task)

    def steer(self, plan: Plan | Mapping[str, Any] | None = None) -> None:
        """Let the fast mind cook by itself whenever no `do` is under way. Until then the chef stands.

        Args:
            plan: What it is to go by, as a `Plan` or a dict with a plan's fields. None leaves it to itself.

        Raises:
            ValueError: The plan is invalid, or names something that the kitchen lacks.
        """
        _runtime(self).steer(plan)

    @overload
    async def ask(
        self, prompt: str, *, schema: type[Schema], model: str | None = None, latency: str | None = None
    ) -> Schema: ...

    @overload
    async def ask(
        self,
        prompt: str,
        *,
        choices: Iterable[str] | None = None,
        model: str | None = None,
        latency: str | None = None,
    ) -> str: ...

    async def ask(
        self,
        prompt: str,
        *,
        choices: Iterable[str] | None = None,
        schema: type[BaseModel] | None = None,
        model: str | None = None,
        latency: str | None = None,
    ) -> Any:
        """Call a language model. The call is recorded as a thought, under the name of its coroutine.

        Args:
            prompt: The text. The choices or the schema are added to it.
            choices: The answers to choose from.
            schema: A pydantic model that the answer must fit. It may be `coplay.Plan`.
            model: In place of the seat's.
            latency: In place of the seat's: any delay, such as `300ms`.

        Returns:
            The text, one of `choices`, or an instance of `schema`. A call made in tick t with latency d
            resumes in tick t + max(1, ceil(d / tick)).

        Raises:
            Failure: The call failed or its answer did not fit. It is raised in the tick in which it was due.
        """
        return await _runtime(self).calls.ask(prompt, choices, schema, model, latency)

    async def compute(self, function: Callable[..., Value], *args: Any, latency: str | None = None) -> Value:
        """Call any function, such as a search or a local network. It is charged and recorded as `ask` is.

        It gets copies of its arguments, and on the wall clock runs in another process. So it must return
        its result, and anything large or not to be pickled belongs in a variable of its module.

        Args:
            function: It may be a lambda or a method.
            args: Its arguments.
            latency: In place of the seat's.

        Raises:
            Failure: It raised, or ran for longer than the seat's `timeout`.
        """
        result: Value = await _runtime(self).calls.compute(function, args, latency)
        return result

    async def sleep(self, time: str | float) -> None:
        """Let game time pass, and at least one tick. `time` is text such as `2s`, or a number of seconds."""
        await _runtime(self).sleep(time)

    async def hear(self) -> Message:
        """The next message that has reached the seat. Each coroutine hears each once, however busy it was."""
        return await _runtime(self).hear()

    def say(self, message: str | Message) -> None:
        """Send a message in this tick. Text is chat, and is cut at 500 characters."""
        _runtime(self).say(message)

    def spawn(self, coroutine: Coroutine[Any, Any, Value]) -> "Spawned[Value]":
        """Run a coroutine alongside, from this tick. The result can be awaited or cancelled."""
        return _runtime(self).coroutines.spawn(coroutine)


def is_architecture(made: object) -> TypeGuard[type[Agent]]:
    """Whether this is a class that derives from `Agent`."""
    return isinstance(made, type) and issubclass(made, Agent)


def _runtime(agent: Agent) -> "Runtime":
    if agent._coplay is None:
        raise RuntimeError("an agent's methods work only from `run`, and not in __init__ or under compute")
    return agent._coplay
