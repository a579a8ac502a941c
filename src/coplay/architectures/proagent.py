"""After ProAgent (Zhang et al. 2024): plan a skill, verify it, and correct the belief about the partner."""

from collections import deque
from typing import Literal

from pydantic import BaseModel, Field, create_model

import coplay


class ProAgent(coplay.Agent, planner="model"):
    """It stands while it plans, as the paper's agent would in a game that did not wait for it.

    Args:
        remembers: How many of its last decisions are in the prompt.
        corrects_beliefs: Whether what the partner really did is set beside each prediction.
    """

    teammate = True

    def __init__(self, remembers: int = 3, corrects_beliefs: bool = True) -> None:
        self.remembers, self.corrects_beliefs = remembers, corrects_beliefs

    async def run(self) -> None:
        memory: deque[str] = deque(maxlen=self.remembers)
        skills: dict[str, None] = {"wait": None}
        self.observed: list[str] = []
        self.spawn(self.watch_partner())
        while True:
            skills |= dict.fromkeys(self.tasks())
            try:
                decision = await self.ask(
                    f"{self.describe()}\n\nYour last decisions:\n{chr(10).join(memory) or 'None.'}\n"
                    "Analyse the kitchen in a sentence, predict your partner's next task, and choose a task "
                    "for yourself that goes well with it.",
                    schema=self.decision_schema(sorted(skills)),
                )
            except coplay.Failure:
                continue
            _, predicted, task = decision.model_dump().values()
            self.observed.clear()
            # The verifier: a task whose conditions fail ends at once, with why.
            outcome = await self.do(task)
            entry = f"- You expected your partner to {predicted}, and chose to {task}: {outcome.reason}."
            if self.corrects_beliefs and self.observed:
                entry += f" In fact your partner {', '.join(self.observed[:3])}."
            memory.append(entry)

    async def watch_partner(self) -> None:
        while True:
            for event in self.view.events:
                if event.chef not in (None, self.view.chef) and event.item and event.kind != "worked":
                    self.observed.append(f"{event.kind} {event.item.name}")
            await self.sleep(0)

    def decision_schema(self, skills: list[str]) -> type[BaseModel]:
        """The skills are all that it has met in this game, whether or not they are possible now."""
        skill = Literal[*skills]  # type: ignore[valid-type]
        analysis = (str, Field(max_length=200))
        return create_model("Decision", analysis=analysis, partner_next=(skill, ...), task=(skill, ...))
