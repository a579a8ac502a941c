"""What stands behind an agent's methods in one game."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from coplay.agents.planning.active_plan import ActivePlan
from coplay.agents.planning.describe import Describer, describe_kitchen
from coplay.agents.planning.plan import Plan, check_plan
from coplay.agents.profile import Profile
from coplay.agents.runtime.body import Body
from coplay.agents.runtime.calls import Calls
from coplay.agents.runtime.coroutines import Coroutines, Wait
from coplay.files.settings import milliseconds
from coplay.language.wording import name_words
from coplay.match.delay import in_ticks
from coplay.match.turns import checked_turn
from coplay.match.view import Thought, Turn, View
from coplay.teamwork.messages import MAX_TEXT, Message
from coplay.teamwork.reported_orders import report_of
from coplay.worlds.world import World

MOST_UNHEARD = 256


class Runtime:
    """`see` ends the waits that a view ends. The agent's coroutines then call the rest."""

    def __init__(self, profile: Profile, world: World, seat: int, seed: int, wall: bool) -> None:
        self._world = world
        self.coroutines = Coroutines()
        self.body = Body(world, seat, seed, profile.cooks)
        self.calls = Calls(profile, world, seat, seed, wall, self.coroutines)
        self.said: list[Message] = []
        self._describer = Describer(world)
        self._sleepers: list[tuple[int, Wait[None]]] = []
        self._messages: deque[Message] = deque(maxlen=MOST_UNHEARD)
        self._received = 0
        self._told: set[int] = set()
        """The open orders that it has told of for a plan's `tell`."""
        self._next_message: Wait[None] = Wait()

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()  # In a copy of its agent, as `compute` makes, it is None.

    def see(self, view: View) -> None:
        self._view = view
        self._describer.watch(view)
        self.body.see(view)
        for due, wait in self._sleepers:
            if due <= view.now:
                wait.finish(None)
        self._sleepers = [(due, wait) for due, wait in self._sleepers if due > view.now]
        if messages := [each for each in view.messages if each.kind != "status"]:
            self._messages += messages
            self._received += len(messages)
            self._next_message.finish(None)
            self._next_message = Wait()

    def describe(self) -> str:
        return f"{describe_kitchen(self._world)}\n{self._describer.describe()}"

    def steer(self, given: Plan | Mapping[str, Any] | None) -> None:
        plan = check_plan(given or {}, self._world)
        self.body.plan = ActivePlan(self._world, plan, self._view.tick, self._view)
        self.say(plan.say)
        orders = self._view.state.orders
        self._told &= {order.id for order in orders}
        for dish in plan.tell:
            if order := next(
                (each for each in orders if each.dish == dish and each.id not in self._told), None
            ):
                self._told.add(order.id)
                self.say(report_of(dish, order.due, f"There is an order for {name_words(dish)}."))

    def with_steering(self, thought: Thought) -> Thought:
        """A thought that has just been applied, with what the agent now takes to be hidden, for measures."""
        if thought.plan is None or (active := self.body.plan) is None:
            return thought
        held = Plan(heard=active.standing().heard, priorities=active.plan.priorities, tell=active.plan.tell)
        return thought._replace(plan=held.compact() | dict(thought.plan))

    async def sleep(self, time: str | float) -> None:
        ms = milliseconds(time if isinstance(time, str) else f"{time:.3f}s")
        wait: Wait[None] = Wait()
        self._sleepers.append((self._view.now + in_ticks(ms, self._world.tick_ms, at_least=1), wait))
        await wait

    async def hear(self) -> Message:
        listener = self.coroutines.current
        assert listener
        if listener.heard == self._received:
            await self._next_message
        unheard = min(self._received - listener.heard, len(self._messages))
        listener.heard = self._received - unheard + 1
        self.coroutines.heard = max(self.coroutines.heard, listener.heard)
        return self._messages[-unheard]

    def say(self, message: str | Message) -> None:
        said = message.strip()[:MAX_TEXT] if isinstance(message, str) else message
        self.said += checked_turn(Turn(message=said), self._world).messages
