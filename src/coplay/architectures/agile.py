"""After AgileThinker (RealtimeGym, Wen et al. 2025): a quick loop reads a slow one's unfinished reasoning."""

from contextlib import suppress

import coplay


class AgileThinker(coplay.Agent, planner="model"):
    """The slow loop reasons at length, over and over. The quick loop never waits for it to finish.

    Args:
        quick_model: The quick loop's model. By default it is the seat's, as the slow loop's is.
        quick_latency: The quick loop's latency. By default it is that model's.
        reads: The most characters of the reasoning, from its end, that the quick loop is shown.
    """

    teammate = True

    def __init__(
        self, quick_model: str | None = None, quick_latency: str | None = None, reads: int = 4000
    ) -> None:
        self.quick_model, self.quick_latency, self.reads = quick_model, quick_latency, reads

    async def run(self) -> None:
        self.reasoning, self.reasoned_from = "", 0
        self.steer()
        self.spawn(self.slow_loop())
        await self.spawn(self.quick_loop())

    async def slow_loop(self) -> None:
        while True:
            began, so_far = self.view.now, ""
            with suppress(coplay.Failure):
                async for text in self.stream(
                    f"{self.describe()}\n\nThink ahead, step by step. Which orders may be open that you "
                    "cannot see, what will your partner do, and what should you do over the next half minute?"
                ):
                    so_far += text
                    self.reasoning, self.reasoned_from = so_far, began

    async def quick_loop(self) -> None:
        """Where the paper's model picks each move, this one gives the fast mind a plan."""
        while True:
            age = (self.view.now - self.reasoned_from) * self.world.tick_ms / 1000
            notes = f"A slower mind began on this {age:g} s ago, and may not be done:\n"
            notes += self.reasoning[-self.reads :]
            with suppress(coplay.Failure):
                plan = await self.ask(
                    f"{self.describe()}\n\n{notes if self.reasoning else ''}\n\nDecide at once.",
                    schema=coplay.Plan,
                    model=self.quick_model,
                    latency=self.quick_latency,
                )
                self.steer(plan)
