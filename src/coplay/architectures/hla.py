"""After the Hierarchical Language Agent (Liu et al. 2024): a slow mind, a quick one and an executor."""

from collections import deque
from contextlib import suppress

from pydantic import BaseModel, Field

import coplay

MOST_ASSESSMENTS = 15


class Assessment(BaseModel):
    """What the slow mind makes of the work so far."""

    say: str = Field(max_length=200, description="One short sentence to your partner, or nothing.")
    fulfilled: bool = Field(description="Whether all that your partner wanted has been done.")


class HierarchicalLanguageAgent(coplay.Agent, planner="model"):
    """The slow mind follows the partner's intent and chats. The quick mind picks each task.

    Args:
        quick_model: The quick mind's model. By default it is the seat's, as the slow mind's is.
        quick_latency: The quick mind's latency. By default it is the seat's too.
        assess_every: The pause between two checks of whether an intent is fulfilled.
    """

    teammate = True

    def __init__(
        self, quick_model: str | None = None, quick_latency: str | None = None, assess_every: str = "5s"
    ) -> None:
        self.quick_model, self.quick_latency, self.assess_every = quick_model, quick_latency, assess_every

    async def run(self) -> None:
        self.intent, self.assessed = "", 0
        self.done: deque[str] = deque(maxlen=6)
        self.working = self.spawn(self.quick_mind())
        self.spawn(self.slow_mind())
        reading = None
        while True:  # A new command takes the place of the one before it.
            message = await self.hear()
            if message.kind in ("chat", "brief", "request", "inform") and (
                said := message.text or message.task
            ):
                if reading:
                    reading.cancel()
                reading = self.spawn(self.read_intent(said))

    def turn_to(self, intent: str) -> None:
        """The task under way is dropped, and the next is chosen for this intent."""
        self.intent, self.assessed = intent, 0
        self.working.cancel()
        self.working = self.spawn(self.quick_mind())

    async def read_intent(self, said: str) -> None:
        before = self.intent
        self.done.clear()
        self.turn_to(said)  # The quick mind goes by the bare words until they are read.
        with suppress(coplay.Failure):
            self.turn_to(
                await self.ask(
                    f"{self.describe()}\n\nYour partner wanted: {before or 'nothing in particular'}\n"
                    f"Your partner now says: {said!r}\nIn a sentence, what does your partner want you to do?"
                )
            )

    async def slow_mind(self) -> None:
        while True:
            await self.sleep(self.assess_every)
            intent = self.intent
            with suppress(coplay.Failure):
                assessment = await self.ask(
                    f"{self.describe()}\n\nYour partner wants: {intent or 'nothing in particular'}\n"
                    f"Since then you have done: {', '.join(self.done) or 'nothing'}.",
                    schema=Assessment,
                )
                if intent == self.intent:
                    self.say(assessment.say)
                    self.assessed += 1
                    self.intent = "" if assessment.fulfilled or self.assessed > MOST_ASSESSMENTS else intent

    async def quick_mind(self) -> None:
        """It chooses among the tasks that are possible now, and the executor carries one out."""
        while True:
            task, *others = self.tasks()
            if others:
                with suppress(coplay.Failure):
                    task = await self.ask(
                        f"{self.describe()}\n\nYour partner wants: {self.intent or 'the orders filled'}\n"
                        f"You have just done: {', '.join(self.done) or 'nothing'}. Which task is next?",
                        choices=sorted([task, *others]),
                        model=self.quick_model,
                        latency=self.quick_latency,
                    )
            if (await self.do(task)).done and task != "wait":
                self.done.append(task)
