"""Before a run: tests its model once for all its games, and times a few calls alone."""

import json
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from pydantic import TypeAdapter

from coplay.agents.models import provider
from coplay.agents.models.attempts import TEST_PROMPT
from coplay.agents.models.client import ModelClient
from coplay.agents.models.reading import came_whole
from coplay.agents.models.reply import Chat, Prompt, Reply, chat, prompt_text
from coplay.agents.models.settings import ModelSettings
from coplay.agents.runtime.worker import shared_worker
from coplay.errors import Failure
from coplay.files.saving import save
from coplay.measures.token_fit import TimedCall, fit_tokens

REAL_CALLS = 3
_MOST_SCHEMAS = 64
_TESTS_AT_ONCE = 16
_TEST = chat("user", "This is a test of the connection. Answer as briefly as you can.")
_SHORT_AND_LONG = ("This is a test of speed. Say only: ok", "This is a test of speed. Count from 1 to 80.")
"""A game's answers are much alike in length, which would leave the rate of tokens to chance."""


class Probe(NamedTuple):
    """What is known of a model before its games. What was not found out is None."""

    price: tuple[float, float] | None = None
    """The listed dollars for a token in and for a token out."""
    latency: str | None = None
    """The delay that fits its calls."""
    seconds: float | None = None
    """What a call with a game's prompt takes alone."""
    tokens_out: float | None = None
    dollars_a_character: float | None = None
    """What such a call costs, over the length of its prompt."""
    limits: tuple[int | None, int | None] = (None, None)
    """The requests and the tokens that its provider allows in a minute."""
    priced: bool = True
    """Whether its answers come with a cost."""
    charges: tuple[float, ...] = ()
    """What each call of the probe cost."""


_PROBE = TypeAdapter(Probe)


def listed(settings: ModelSettings) -> Probe:
    """What is known with no call."""
    return Probe(shared_worker("model").submit(provider.price, str(settings.model)).result())


def probe(settings: ModelSettings, prompts: Sequence[Prompt], timed: bool, at_once: int) -> Probe:
    """Test a model with each schema of these prompts.

    Args:
        settings: The seat's. The probe is kept in its cache, so that a run can repeat with no call.
        prompts: Like those of the run. The first few are of one game.
        timed: Whether to fit a latency.
        at_once: The most calls that may overlap.

    Raises:
        Failure: The model cannot be used.
    """
    digest = sha256(settings.server.encode()).hexdigest()[:32]
    path = Path(settings.cache, f"probe-{digest}.json") if settings.cache else None
    with suppress(OSError, ValueError):
        if path and ((kept := _PROBE.validate_json(path.read_bytes())).latency or not timed):
            return kept._replace(charges=())
    free = {"cache": None, "max_calls": None}
    client, found = ModelClient(settings.model_copy(update=free), 0, 0, wall=False), listed(settings)
    asked = [each._replace(model=None, streams=False) for each in prompts] or [TEST_PROMPT]
    # Only a game's prompt shows how long a model reasons, which is most of its price.
    first, real_first = asked[0], bool(found.price and prompts and not timed)
    brief = first._replace(messages=(*_system(first), _TEST))
    tests = client.test([first if real_first or not prompts else brief])
    schemas = {
        json.dumps(each.schema): each.schema for each in asked if each.schema not in (None, first.schema)
    }
    waiting, at_once = list(schemas.values())[:_MOST_SCHEMAS], min(at_once, _TESTS_AT_ONCE)
    for start in range(0, len(waiting), at_once):
        tests += client.test([Prompt((_TEST,), each) for each in waiting[start : start + at_once]])
    replies = [each.reply for each in tests]
    real = [(first, replies[0])] if real_first else []
    if timed or (prompts and not real and replies[0].cost_usd):  # A provider may state its own prices.
        count = REAL_CALLS if timed else 1
        real = [(each, client.submit(each).result()) for each in (asked * count)[:count]]
        replies += (reply for _, reply in real)
    if timed:
        if all(is_lost(reply) for _, reply in real):
            raise Failure(f"The model {settings.model} fails each prompt of a game: {why_lost(real[0][1])}")
        replies += (client.submit(each).result() for each in speed_tests(first))
        found = found._replace(latency=fitted(str(settings.model), replies[len(tests) :]))
    if real := [(prompt, reply) for prompt, reply in real if reply.fault != "provider"]:
        dollars = sum(reply.cost_usd or 0 for _, reply in real)
        found = found._replace(
            seconds=fmean(reply.seconds or 0 for _, reply in real),
            tokens_out=fmean(reply.tokens_out or 0 for _, reply in real),
            dollars_a_character=dollars / sum(characters(prompt) for prompt, _ in real) or None,
        )
    found = found._replace(
        limits=tests[0].limits,
        priced=replies[0].cost_usd is not None,
        charges=tuple(each.cost_usd or 0 for each in replies),
    )
    if path:
        save(path, _PROBE.dump_json(found))
    return found


def characters(prompt: Prompt) -> int:
    """The length of all that a prompt sends as text."""
    return len(prompt_text(prompt.messages)) + len(
        json.dumps([prompt.schema, prompt.tools], separators=(",", ":"))
    )


def is_lost(reply: Reply) -> bool:
    """Whether a call says nothing of its model's skill: the provider failed, or the answer had no room."""
    cut_off = (reply.error or "").startswith(provider.CUT_OFF) and not came_whole(reply.answer or "")
    return cut_off or reply.fault == "provider"


def why_lost(reply: Reply) -> str:
    advice = " Raise max_tokens, or have it reason less." * (reply.fault != "provider")
    return f"{(reply.error or '').rstrip('.')}.{advice}"


def speed_tests(like: Prompt) -> list[Prompt]:
    """To be timed beside a game's prompt: one with a short answer, and one with a long."""
    return [Prompt((*_system(like), chat("user", each))) for each in _SHORT_AND_LONG]


def _system(prompt: Prompt) -> list[Chat]:
    return [each for each in prompt.messages if each["role"] == "system"]


def fitted(model: str, replies: Sequence[Reply]) -> str:
    """The latency that fits these calls. Raises Failure if too few were answered."""
    timed = (each for each in replies if each.fault != "provider")
    if fit := fit_tokens(TimedCall(each.tokens_out or 0, each.seconds or 0, False) for each in timed):
        return str(fit)
    raise Failure(f"The model {model} answered too few calls to be timed. Try again, or give --latency.")
