"""An agent's calls to models and functions. Each is a thought, held for its latency and recorded."""

import json
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import BaseModel

from coplay.agents.models.client import ModelClient
from coplay.agents.models.reading import choice_schema, read_choice, read_model
from coplay.agents.models.reply import ChatMessage, Prompt, prompt_text
from coplay.agents.models.settings import EXAMPLE_MODEL
from coplay.agents.planning.model_planner import answer_of
from coplay.agents.planning.plan import Answer, Plan, check_plan
from coplay.agents.profile import Profile
from coplay.agents.runtime.computing import Computer
from coplay.agents.runtime.coroutines import Coroutines, Wait
from coplay.agents.runtime.thoughts import Arrival, ThoughtQueue, answered, recorded_answer
from coplay.errors import Failure
from coplay.files.settings import milliseconds
from coplay.match.delay import Delay, parse_delay
from coplay.match.view import Thought, ThoughtFault, View
from coplay.teamwork.messages import MAX_TEXT
from coplay.worlds.world import World

_SHOWN = 160
"""The characters of an answer that the mind panel shows."""


@dataclass(eq=False)
class _Call:
    coroutine: str
    answerer: str
    """The model's name or the function's."""
    latency: Delay | None
    prompt: str | None
    submit: Callable[[], "Future[Answer]"]
    read: Callable[[Answer], Any]
    """Gives what the agent is handed, or raises ValueError."""
    result: Wait[Any] = field(default_factory=Wait)
    wanted: bool = True


class Calls:
    """Calls are made while the agent runs. `begin` then starts them, and `settle` ends those that arrive."""

    def __init__(
        self, profile: Profile, world: World, seat: int, seed: int, wall: bool, coroutines: Coroutines
    ) -> None:
        self._profile, self._world, self._coroutines = profile, world, coroutines
        self.queue = ThoughtQueue(profile.latency or Delay(), world.tick_ms, seed, wall)
        self.computer = Computer(world, wall, milliseconds(profile.timeout) / 1000)
        self.client = ModelClient(profile, seed, seat, wall)
        self._made: list[_Call] = []
        self._under_way: dict[int, _Call] = {}

    async def ask(
        self,
        prompt: str,
        choices: Iterable[str] | None,
        schema: type[BaseModel] | None,
        model: str | None,
        latency: str | None,
    ) -> Any:
        if not (model := model or self._profile.model):
            raise ValueError(f"ask needs a language model. Name one, as in --model {EXAMPLE_MODEL}")
        form, instruction, read = self._form(choices, schema)
        messages = (ChatMessage("user", f"{prompt}{instruction}"),)

        def submit() -> "Future[Answer]":
            return _mapped(
                self.client.submit(messages, form, model), partial(answer_of, prompt=Prompt(messages, form))
            )

        return await self._call(
            model, latency, prompt_text(messages), submit, lambda answer: read(answer.raw or "")
        )

    async def compute(self, function: Callable[..., Any], args: tuple[Any, ...], latency: str | None) -> Any:
        if not callable(function):
            raise TypeError("compute takes a function and then its arguments, as in compute(search, state)")
        packed, results = self.computer.packed((function, args)), []

        def keep(computed: tuple[Answer, bytes]) -> Answer:
            results.append(computed[1])
            return computed[0]

        return await self._call(
            getattr(function, "__name__", type(function).__name__),
            latency,
            None,
            lambda: _mapped(self.computer.submit(packed), keep),
            lambda answer: self.computer.unpacked(results[0]),
        )

    def begin(self, view: View) -> list[Thought]:
        """Start the calls that were made in this tick. In a fork, a model is not asked the same again."""
        thoughts, calls, self._made = [], self._made, []
        for call in calls:
            past = self.queue.recorded
            repeats = past is not None and (past.planner, past.prompt) == (call.answerer, call.prompt)
            answer = answered(recorded_answer(past)) if past and repeats and call.prompt else call.submit()
            thoughts.append(
                self.queue.ask(answer, view, call.coroutine, call.answerer, call.latency, repeats)
            )
            self._under_way[thoughts[-1].id] = call
        return thoughts

    def settle(self, arrival: Arrival) -> Thought:
        """Hand an answer to the coroutine that waits for it, and give the thought with its fate."""
        thought, answer = arrival
        call = self._under_way.pop(thought.id)
        try:
            if answer.error:
                raise ValueError(answer.error)
            value = call.read(answer)
        except ValueError as error:
            fault: ThoughtFault | None = "model" if call.prompt else None
            their_traceback = f"\n{answer.raw}" if answer.raw and call.prompt is None else ""
            call.result.fail(Failure(f"The call to {call.answerer} failed: {error}{their_traceback}"))
            return thought._replace(status="failed", error=str(error), fault=thought.fault or fault)
        if not call.wanted:
            return thought._replace(status="dropped", error="its coroutine was cancelled")
        call.result.finish(value)
        gist = " ".join((value if isinstance(value, str) else answer.raw or "").split())
        plan = value if isinstance(value, Plan) else Plan(reason=f"{call.coroutine}: {gist}"[:_SHOWN])
        return thought._replace(status="applied", plan=plan.compact())

    async def _call(
        self,
        answerer: str,
        latency: str | None,
        prompt: str | None,
        submit: Callable[[], "Future[Answer]"],
        read: Callable[[Answer], Any],
    ) -> Any:
        name = self._coroutines.caller()
        delay = None if latency in (None, "") else parse_delay(latency)
        self._made.append(call := _Call(name[:MAX_TEXT], answerer[:MAX_TEXT], delay, prompt, submit, read))
        try:
            return await call.result
        finally:
            call.wanted = False

    def _form(
        self, choices: Iterable[str] | None, schema: type[BaseModel] | None
    ) -> tuple[dict[str, Any] | None, str, Callable[[str], Any]]:
        """The JSON schema for the provider, the words that ask for it, and how to read the answer."""
        if choices is not None and schema is not None:
            raise TypeError("ask takes choices or a schema, and not both")
        if choices is not None:
            options = [] if isinstance(choices, str) else list(choices)
            if not options or not all(isinstance(each, str) for each in options):
                raise TypeError(f"choices is a list of one or more strings, not {choices!r:.60}")
            instruction = f"\n\nAnswer with one of these: {json.dumps(options, ensure_ascii=False)}"
            return choice_schema(options), instruction, lambda text: read_choice(text, options)
        if schema is None:
            return None, "", lambda text: text.rpartition("</think>")[2].strip()
        if not (isinstance(schema, type) and issubclass(schema, BaseModel)):
            raise TypeError(f"schema is a class that derives from pydantic.BaseModel, not {schema!r:.60}")
        form = schema.model_json_schema()
        instruction = f"\n\nAnswer in JSON with this schema: {json.dumps(form, separators=(',', ':'))}"
        if schema is Plan:
            return form, instruction, lambda text: check_plan(read_model(text, Plan), self._world)
        return form, instruction, lambda text: read_model(text, schema)


def _mapped(future: "Future[Any]", function: Callable[[Any], Answer]) -> "Future[Answer]":
    mapped: Future[Answer] = Future()
    future.add_done_callback(lambda done: mapped.set_result(function(done.result())))
    return mapped
