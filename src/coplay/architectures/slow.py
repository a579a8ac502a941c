"""The control for `dual`: one mind, which stands still while it thinks."""

import coplay


class Slow(coplay.Agent, think_on=["idle"]):
    """Thinking on `idle` asks the planner for `next`, and keeps the chef to that one task."""

    teammate = True

    async def run(self) -> None:
        while True:
            await self.cue()
            self.steer(await self.think())
