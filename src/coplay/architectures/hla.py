"""After the Hierarchical Language Agent (Liu et al. 2024): a slow mind, a quick one and an executor."""

from collections import deque
from contextlib import suppress

from pydantic import BaseModel, Field

import coplay


class Assessment(BaseModel):
    """What the slow mind makes of the work so far."""

    say: str = Field(max_length=200, description="One short sentence to your partner.")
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
        self, quick_model: str | None = None, quick_latency: str | None = None, assess_every: str = "8s"
    ) -> None:
        self.quick_model, self.quick_latency, self.assess_every = quick_model, quick_latency, assess_every

    async def run(self) -> None:
        self.intent = ""
        self.done: deque[str] = deque(maxlen=6)
        self.spawn(self.listen())
        await self.spawn(self.quick_mind())

    async def listen(self) -> None:
        """A new command takes the place of the one before it."""
        following = None
        while True:
            message = await self.hear()
            if message.kind in ("chat", "brief", "request", "inform") and (
                said := message.text or message.task
            ):
                if following:
                    following.cancel()
                following = self.spawn(self.slow_mind(said))

    async def slow_mind(self, said: str) -> None:
        before, self.intent = self.intent, said  # The quick mind goes by the bare words until they are read.
        self.done.clear()
        with suppress(coplay.Failure):
            self.intent = await self.ask(
                f"{self.describe()}\n\nYour partner wanted: {before or 'nothing in particular'}\n"
                f"Your partner now says: {said!r}\nIn one sentence, what does your partner want you to do?"
            )
        while self.intent:
            with suppress(coplay.Failure):
                assessment = await self.ask(
                    f"{self.describe()}\n\nYour partner wants: {self.intent}\n"
                    f"Since then you have done: {', '.join(self.done) or 'nothing'}.",
                    schema=Assessment,
                )
                self.say(assessment.say)
                self.intent = "" if assessment.fulfilled else self.intent
            await self.sleep(self.assess_every)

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
