"""The usual way of asking: the game as text, and a plan of only those fields that will be used."""

import json
from collections.abc import Mapping
from string import Template

from coplay.agents.models.reply import ChatMessage, Prompt
from coplay.agents.planning.answer_form import AnswerForm
from coplay.agents.planning.describe import describe_question, in_seconds, quoted
from coplay.agents.planning.plan import Plan
from coplay.agents.planning.question import Question
from coplay.worlds.world import World


class TextPrompter:
    """What never changes is the system message. How to read messages is told only while one waits."""

    most_messages: int | None = None

    def __init__(self, world: World, template: Template, filled: Mapping[str, str]) -> None:
        self._world, self._template, self._filled = world, template, filled

    def prompt(self, question: Question) -> Prompt:
        world, form = self._world, AnswerForm(self._world, question)
        system = self._template.safe_substitute(self._filled, answer=form.guide())
        parts = [form.message_guide()] if question.messages else []
        now = [describe_question(world, question)]
        if question.last and (last := form.as_answer(question.last)):
            now.append(f"Your last plan: {json.dumps(last, separators=(',', ':'), ensure_ascii=False)}")
        if question.delay * world.tick_ms >= 1000:
            now.append(f"Your last plan took {in_seconds(world, question.delay)} to arrive.")
        if question.messages:
            now += [
                "New messages:",
                *(f"#{each.id} {quoted(world, question, each)}" for each in question.messages),
            ]
        user = "\n\n".join([*parts, "# Now\n" + "\n".join(now)])
        return Prompt((ChatMessage("system", system), ChatMessage("user", user)), form.schema())

    def plan(self, answer: str, question: Question) -> Plan:
        return AnswerForm(self._world, question).read(answer)
