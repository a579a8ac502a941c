"""An agent's own calls: `ask`, `stream` and `compute`."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property
from typing import TYPE_CHECKING, Any

from coplay.agents.models.reply import Prompt, Reply
from coplay.agents.models.settings import EXAMPLE_MODEL
from coplay.agents.planning.plan import Plan
from coplay.agents.profile import Profile
from coplay.agents.runtime.calls import Call, Calls
from coplay.agents.runtime.coroutines import Coroutines
from coplay.agents.runtime.forms import Form
from coplay.files.settings import milliseconds
from coplay.match.delay import Delay, parse_delay
from coplay.worlds.world import World

if TYPE_CHECKING:  # A game with no model and no `compute` starts sooner without them.
    from coplay.agents.models.client import ModelClient, SharedRun
    from coplay.agents.runtime.computing import Computer

Model = Callable[[Prompt], "Future[Reply]"]
"""Answers a seat's prompts in place of a provider."""


class Asker:
    """One seat's way to its models and functions. `model`, `run` and `computes` are as on `AgentSeat`."""

    def __init__(self, profile: Profile, world: World, seat: int, seed: int, calls: Calls) -> None:
        self._profile, self._world, self._seat, self._seed = profile, world, seat, seed
        self.calls, self.coroutines = calls, Coroutines(world.tick_ms)
        self.model: Model | None = None
        self.run: SharedRun | None = None
        self.computes = True

    @cached_property
    def client(self) -> "ModelClient":
        from coplay.agents.models.client import ModelClient

        return ModelClient(self._profile, self._seed, self._seat, self.calls.wall, self.run)

    @cached_property
    def computer(self) -> "Computer":
        from coplay.agents.runtime.computing import Computer

        timeout_s = milliseconds(self._profile.timeout) / 1000
        return Computer(self._world, self.calls, self.client, timeout_s, self.computes)

    @property
    def busy(self) -> bool:
        """Whether, on the wall clock, the provider has asked to be left alone for now."""
        return "client" in vars(self) and self.client.busy

    def submit(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> "Future[Reply]":
        return self.model(prompt) if self.model else self.client.submit(prompt, on_text)

    async def ask(self, prompt: Prompt, form: Form, latency: str | None) -> Any:
        call = self._call_model(prompt, latency)
        call.plan_in = form.read if form.is_plan else None
        await call.arrival
        if isinstance(value := call.result(form.read), Plan):
            call.accept(value)
        return value

    def stream(self, prompt: Prompt, latency: str | None) -> "Pieces":
        call = self._call_model(prompt._replace(streams=True), latency)
        self.calls.end_with(call, pieces := Pieces(call, self.calls, self.coroutines))
        return pieces

    async def compute(self, function: Callable[..., Any], args: tuple[Any, ...], latency: str | None) -> Any:
        if not callable(function):
            raise TypeError("compute takes a function and then its arguments, as in compute(search, state)")
        why, delay = self.coroutines.caller(), self._delay(latency, None)
        return await self.computer.compute(function, args, why, delay)

    def _call_model(self, prompt: Prompt, latency: str | None) -> Call:
        if not (model := prompt.model or self._profile.model):
            raise ValueError(f"ask needs a language model. Name one, as in --model {EXAMPLE_MODEL}")

        def submit() -> "Future[Reply]":
            return self.submit(prompt, call.received.append if prompt.streams else None)

        call = self.calls.make(self.coroutines.caller(), model, submit, prompt, self._delay(latency, model))
        return call

    def _delay(self, latency: str | None, model: str | None) -> Delay | None:
        """A call's own latency, if it has one. The fit of the seat's model holds for that model alone."""
        fits = self._profile.fitted
        if latency in (None, "") and fits and model != self._profile.model:
            latency = fits.get(str(model), "measured")
        return parse_delay(latency) if latency not in (None, "") else None


class Pieces:
    """An answer as its tokens arrive in game time."""

    def __init__(self, call: Call, calls: Calls, coroutines: Coroutines) -> None:
        self._call, self._calls, self._coroutines = call, calls, coroutines
        self._given = 0

    def __aiter__(self) -> "Pieces":
        return self

    async def __anext__(self) -> str:
        call, piece = self._call, ""
        while not piece:
            if not call.arrival.over:
                await self._coroutines.sleep(0)
            text = (call.thought.answer or "") if call.arrival.over else self._calls.text_so_far(call)
            if not (piece := text[self._given :]) and call.arrival.over:
                call.result(lambda reply: None)
                raise StopAsyncIteration
        self._given += len(piece)
        return piece
