"""coplay's own agent: a fast mind that never waits, steered by a slow mind whose plans arrive late."""

import coplay


class Dual(coplay.Agent):
    """With `think_on` empty it is `fast`, and with other settings `commanded`, `coach` and the ablations."""

    teammate = True  # It keeps rules, takes requests and replies.

    async def run(self) -> None:
        self.steer()  # The fast mind cooks from the first tick,
        while True:
            await self.cue()  # and a period, a message, a surprise or a failure
            self.spawn(self.reconsider())  # sets off a thought, of which several may be under way.

    async def reconsider(self) -> None:
        self.steer(await self.think())
