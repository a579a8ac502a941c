"""A prompt that waits for an outside program, and what that program's answer becomes."""

import json
import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from coplay.agents.models.reply import Prompt, Reply
from coplay.agents.runtime.seat import AgentSeat
from coplay.errors import BadInput
from coplay.match.delay import CHARACTERS_A_TOKEN

Answer = str | Mapping[str, Any]
"""A model's text, or its whole message in OpenAI's form, with `content` and `tool_calls`."""
DEFAULT_LATENCY = "1s"


@dataclass(eq=False)
class Waiting:
    """One call of one seat."""

    prompt: Prompt
    seat: AgentSeat
    reply: "Future[Reply]" = field(default_factory=Future)
    since: float = field(default_factory=time.perf_counter)

    def reply_of(self, answer: Answer, tokens: int | None = None) -> Reply:
        """What a provider would have given with this answer now. Raises BadInput if it is no answer."""
        message = {"content": answer} if isinstance(answer, str) else answer
        try:
            text, calls = (
                message.get("content") or "",
                json.loads(json.dumps(message.get("tool_calls") or [])),
            )
            named = all(
                isinstance(each["function"][key], str) for each in calls for key in ("name", "arguments")
            )
        except (AttributeError, KeyError, TypeError):
            named = False
        if not named or not isinstance(text, str) or not message.keys() & {"content", "tool_calls"}:
            raise BadInput(
                "An answer is a model's text, or its message in OpenAI's form, with `content` or "
                f"`tool_calls`. This is {answer!r:.80}."
            )
        if tokens is not None and not (isinstance(tokens, Integral) and 0 <= tokens < 10**7):
            raise BadInput(f"tokens is the whole number of the answer's tokens, not {tokens!r}.")
        written = len(text) + sum(len(str(each)) for each in calls)
        measured = str(self.seat.profile.latency) == "measured"
        return Reply.written(text, tuple(calls))._replace(
            tokens_out=int(tokens or -(-written // CHARACTERS_A_TOKEN)),
            seconds=round(time.perf_counter() - self.since, 6) if measured else None,
        )


def keep_prompts(seat: AgentSeat, waiting: list[Waiting]) -> AgentSeat:
    """Have this seat put its prompts in a list, in place of sending them."""

    def keep(prompt: Prompt) -> "Future[Reply]":
        waiting.append(kept := Waiting(prompt, seat))
        return kept.reply

    seat.model = keep
    return seat
