"""After DPT-Agent (Zhang et al. 2025): a policy that never waits, and slow loops that rewrite its orders."""

from collections import deque
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, create_model

import coplay

Work = Literal["any", "prep", "cook", "serve"]


class DPTAgent(coplay.Agent, planner="model"):
    """System 1 cooks from the first tick. System 2 is three loops, none of which waits for another.

    Args:
        direct_every: The pause between two changes to the policy's orders. A message cuts it short.
        infer_every: The pause between two looks at the partner.
        reflect_every: The pause between two looks at the results.
    """

    teammate = True

    def __init__(
        self, direct_every: str = "6s", infer_every: str = "19s", reflect_every: str = "19s"
    ) -> None:
        self.direct_every, self.infer_every, self.reflect_every = direct_every, infer_every, reflect_every

    async def run(self) -> None:
        self.belief, self.guideline = "Nothing is known of my partner yet.", "None yet."
        self.results: deque[str] = deque(maxlen=10)
        self.spoken_to = False
        self.steer()
        self.spawn(self.keep_results())
        self.spawn(self.theory_of_mind())
        self.spawn(self.reflection())
        await self.spawn(self.direct())

    async def keep_results(self) -> None:
        while True:
            self.spoken_to |= any(message.kind != "status" for message in self.view.messages)
            for event in self.view.events:
                if event.kind in ("served", "wrong", "expired", "fire"):
                    dish = event.order.dish if event.order else ""
                    self.results.append(f"{event.kind} {dish} ({event.points:+})")
            await self.sleep(0)

    async def theory_of_mind(self) -> None:
        while True:
            await self.sleep(self.infer_every)
            with suppress(coplay.Failure):
                self.belief = await self.ask(
                    f"{self.describe()}\n\nYou believed this of your partner: {self.belief}\n"
                    "In one sentence, what work does your partner tend to do, and what do they leave undone?"
                )

    async def reflection(self) -> None:
        while True:
            await self.sleep(self.reflect_every)
            with suppress(coplay.Failure):
                self.guideline = await self.ask(
                    f"You cook with a partner. Recent results: {'; '.join(self.results) or 'none'}.\n"
                    f"Your partner: {self.belief}\nYour guideline so far: {self.guideline}\n"
                    "In one sentence, write a better guideline for your own work."
                )

    async def direct(self) -> None:
        """Where the paper's model writes code for its state machine, this one fills in a plan."""
        schema = self.orders_schema()
        while True:
            self.spoken_to = False
            with suppress(coplay.Failure):
                answer = await self.ask(
                    f"{self.describe()}\n\nYour partner: {self.belief}\nYour guideline: {self.guideline}\n"
                    "Choose the kind of work that you should prefer, and the dish to put first. "
                    "In `unseen`, list the orders that you take to be open though you cannot see them.",
                    schema=schema,
                )
                work, dish, unseen = answer.model_dump().values()
                heard = [{"dish": each} for each in unseen[:4] if each != "any"]
                roles, first = [work] * (work != "any"), [dish] * (dish != "any")
                self.steer({"roles": roles, "priorities": first, "heard": heard})
            pause = self.spawn(self.sleep(self.direct_every))
            while not (pause.done() or self.spoken_to):
                await self.sleep(0)

    def orders_schema(self) -> type[BaseModel]:
        dish = Literal["any", *self.world.kitchen.dishes]  # type: ignore[valid-type]
        return create_model("Orders", work=(Work, ...), dish=(dish, ...), unseen=(list[dish], ...))
