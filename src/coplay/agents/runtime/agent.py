"""The class that a user's architecture derives from."""

import pkgutil
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeGuard, TypeVar, overload

from pydantic import BaseModel

from coplay.agents.planning.plan import Plan
from coplay.agents.planning.question import Question
from coplay.agents.runtime import forms
from coplay.agents.runtime.asking import Asker
from coplay.agents.runtime.body import Body
from coplay.agents.runtime.coroutines import Coroutines, Spawned
from coplay.agents.runtime.forms import Conversation, ToolReply, Tools
from coplay.agents.runtime.slow_mind import SlowMind
from coplay.agents.runtime.talk import SeatTalk
from coplay.match.view import View
from coplay.skills.following import TaskOutcome
from coplay.teamwork.messages import Message
from coplay.worlds.world import World

if TYPE_CHECKING:
    from PIL.Image import Image

Schema = TypeVar("Schema", bound=BaseModel)
Value = TypeVar("Value")


class Runtime(NamedTuple):
    """The parts that stand behind an agent's methods in one game."""

    coroutines: Coroutines
    asker: Asker
    slow_mind: SlowMind
    body: Body
    talk: SeatTalk

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()  # In a copy of its agent, as `compute` makes, it is None.


class Agent:
    """An agent of any architecture. Derive from it, write `run`, and seat your class as `module:Class`.

    Its coroutines run in game time. Each `await` resumes in a definite tick, on either clock, and the code
    between two awaits takes no game time. Coroutines that are due in one tick resume in the order in which
    they began to wait.

    The seat takes every agent setting, such as `model` and `latency`. Give defaults for them after the base
    class, as in `class Mine(coplay.Agent, period="2s")`. The seat's other options go to your constructor,
    converted by its annotations. You need not call `super().__init__()`.
    """

    teammate: bool = False
    """Whether it keeps standing rules, carries out requests and answers. It is a seat option too."""
    world: World
    """The kitchen's rules. It is set before `run` begins."""
    view: View
    """The seat's newest view."""
    seed: int
    """The seat's own, below 2**32. Draw all random choices from it. An attribute of yours is left alone."""
    _coplay: Runtime | None = None
    _coplay_settings: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls, **settings: Any) -> None:
        super().__init_subclass__()
        cls._coplay_settings = cls._coplay_settings | settings

    async def run(self) -> None:
        """Play one game, from the view of tick 0. If this returns, the chef goes on as last steered."""
        raise NotImplementedError

    def describe(self) -> str:
        """The kitchen and the newest view as short text for a model, with recent work and talk."""
        from coplay.agents.planning.describe import describe_kitchen, describe_question

        question = _runtime(self).slow_mind.question()
        said = {each.id: each for each in (*question.talk, *question.messages) if each.text}
        question = question.model_copy(update={"talk": tuple(said.values()), "messages": ()})
        return f"{describe_kitchen(self.world)}\n{describe_question(self.world, question)}"

    def image(self) -> "Image":
        """A Pillow image of the seat's newest view: the kitchen, and the orders that this seat is shown."""
        # The painter lies above the agents, so it is found by name when needed.
        image: Image = pkgutil.resolve_name("coplay.ui.window.pictures:picture_of")(self.world, self.view)
        return image

    def question(self) -> Question:
        """What a planner would be asked now: the state and the history, in structured form."""
        return _runtime(self).slow_mind.question()

    async def think(self) -> Plan:
        """Put `question()` to the seat's planner, built-in or a model, at the seat's latency.

        Returns:
            The plan, less what `late_plans` takes from it. If the thought fails or is dropped, the plan in
            force, and steering by that changes nothing.
        """
        return await _runtime(self).slow_mind.think()

    async def cue(self) -> None:
        """Wait for cause to think, by `think_on`, and for room to, by `thoughts_in_flight`."""
        await _runtime(self).slow_mind.cue()

    def tasks(self) -> list[str]:
        """The tasks that the chef could usefully begin now, best first, which may be `wait`.

        After them comes `make DISH` for each dish whose orders the seat is not shown, as one may be open.
        """
        return _runtime(self).body.tasks()

    async def do(self, task: str) -> TaskOutcome:
        """Have the fast mind carry out this task and no other. A newer `do` ends this one.

        Args:
            task: Such as `cook fried_beef`, `make onion_soup` or `pass plate`.

        Returns:
            An outcome with `done` and `reason`, a tick later at the soonest. Text that names no task is an
            outcome too, so that a model can be told of its mistake.
        """
        return await _runtime(self).body.do(str(task))

    def steer(self, plan: Plan | Mapping[str, Any] | None = None) -> None:
        """Let the fast mind cook by itself whenever no `do` is under way. Until then the chef stands.

        Args:
            plan: What it is to go by, as a `Plan` or a dict with a plan's fields. Every field is acted on.
                None leaves the fast mind to itself.

        Raises:
            ValueError: The plan is invalid, or names something that the kitchen lacks.
        """
        _runtime(self).slow_mind.steer(plan)

    @overload
    async def ask(self, prompt: Conversation, *, schema: type[Schema], **more: Any) -> Schema: ...

    @overload
    async def ask(self, prompt: Conversation, *, tools: Tools, **more: Any) -> ToolReply: ...

    @overload
    async def ask(self, prompt: Conversation, **more: Any) -> str: ...

    async def ask(  # type: ignore[misc]
        self,
        prompt: Conversation,
        *,
        system: str | None = None,
        choices: Iterable[str] | None = None,
        schema: type[BaseModel] | None = None,
        tools: Tools | None = None,
        model: str | None = None,
        latency: str | None = None,
    ) -> Any:
        """Call a language model. The call is recorded as a thought, under the name of its coroutine.

        Args:
            prompt: Text, or chat messages in OpenAI's form, whose parts may be Pillow images. The choices or
                the schema are added to it.
            system: A system message to put first.
            choices: The answers to choose from.
            schema: A pydantic model that the answer must fit. `coplay.Plan` is asked for in the terms of
                `describe()`, with the messages that are still to be read.
            tools: Functions that the model may call, in OpenAI's form.
            model: In place of the seat's.
            latency: In place of the seat's: any delay, such as `300ms`.

        Returns:
            The text, one of `choices`, an instance of `schema`, or with `tools` a reply that has `text` and
            `tool_calls`. A call made in tick t with latency d resumes in tick t + max(1, ceil(d / tick)).

        Raises:
            Failure: The call failed or its answer did not fit. It is raised in the tick in which it was due.
        """
        runtime = _runtime(self)
        if sum(each is not None for each in (choices, schema, tools)) > 1:
            raise TypeError("ask takes choices, a schema or tools, and only one of them")

        async def answer(form: forms.Form) -> Any:
            asked = forms.prompt_of(prompt, system, form, tools)._replace(model=model)
            return await runtime.asker.ask(asked, form, latency)

        if schema is Plan:
            return await runtime.slow_mind.ask_for_plan(answer)
        if schema is not None:
            return await answer(forms.model_form(schema))
        if choices is not None:
            return await answer(forms.choice_form(choices))
        return await answer(forms.TEXT if tools is None else forms.TOOL_CALLS)

    def stream(
        self,
        prompt: Conversation,
        *,
        system: str | None = None,
        model: str | None = None,
        latency: str | None = None,
    ) -> AsyncIterator[str]:
        """Call a language model, and take its answer in pieces: `async for text in self.stream(prompt)`.

        Each piece comes in the tick in which its tokens arrive, by the latency. Reasoning comes first,
        between `<think>` and `</think>`. Leaving the loop cancels the rest, which is not charged in time. The
        arguments and errors are those of `ask`.
        """
        return _runtime(self).asker.stream(forms.prompt_of(prompt, system)._replace(model=model), latency)

    async def compute(self, function: Callable[..., Value], *args: Any, latency: str | None = None) -> Value:
        """Call any function, such as a search or a local network. It is charged and recorded as `ask` is.

        It gets copies of its arguments, and on the wall clock runs in another process. So it must return
        its result, and anything large or not to be pickled belongs in a variable of its module.

        Args:
            function: It may be a lambda, a method or async. If it calls a model, see `coplay.report_call`.
            args: Its arguments.
            latency: In place of the seat's.

        Raises:
            Failure: It raised, or ran for longer than the seat's `timeout`.
        """
        result: Value = await _runtime(self).asker.compute(function, args, latency)
        return result

    async def sleep(self, time: str | float) -> None:
        """Let game time pass, and at least one tick. `time` is text such as `2s`, or a number of seconds."""
        await _runtime(self).coroutines.sleep(time)

    async def hear(self) -> Message:
        """The next message that has reached the seat. Each coroutine hears each once, however busy it was."""
        return await _runtime(self).coroutines.hear()

    def say(self, message: str | Message) -> None:
        """Send a message in this tick. Text is chat, and is cut at 500 characters."""
        _runtime(self).talk.say(message)

    def spawn(self, coroutine: Coroutine[Any, Any, Value]) -> Spawned[Value]:
        """Run a coroutine alongside, from this tick. The result can be awaited or cancelled."""
        return _runtime(self).coroutines.spawn(coroutine)


def is_architecture(made: object) -> TypeGuard[type[Agent]]:
    """Whether this is a class that derives from `Agent`."""
    return isinstance(made, type) and issubclass(made, Agent)


def _runtime(agent: Agent) -> Runtime:
    if agent._coplay is None:
        raise RuntimeError("an agent's methods work only from `run`, and not in __init__ or under compute")
    return agent._coplay
