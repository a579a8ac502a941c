"""What a provider's error means. Each words the same few troubles in its own way."""

import os
import re
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Literal

from coplay.agents.models.secrets import SECRET_VARIABLE
from coplay.agents.models.settings import EXAMPLE_MODEL

Trouble = Literal[
    "busy",  # a rate limit or an overload: worth waiting out
    "key",
    "credit",
    "no_provider",
    "no_model",
    "too_long",  # the prompt does not fit the model's context
    "rejected",  # the request itself is refused, and would be again
    "unreachable",
    "timeout",
    "other",  # a 408, a 409, a server's error or a garbled answer, which may pass
]

LASTING: tuple[Trouble, ...] = ("key", "credit", "no_model")
"""No other game of a run would fare better."""

_named_secrets: set[str] = set()

_SPENT = "insufficient.quota|credit.balance|(spend|usage)_limit_(exceeded|reached)|specified .{0,10}API usage"
"""OpenAI and Anthropic may send these with a 429, but no wait will end them."""
_ADVICE: dict[Trouble, str] = {
    "busy": "stays busy: {} Try later, lower --calls-at-once or raise max_wait.",
    "key": "refuses the key: {} Set the provider's key in the environment. Over plain HTTP, a server on "
    "another machine is sent only the key that the seat names, as in api_key_env=MY_SERVER_KEY.",
    "credit": "is not paid for: {} Add credit, raise the account's spend limit, or wait for its daily quota.",
    "no_provider": f"is not known: it names no provider. Write PROVIDER/NAME, as in {EXAMPLE_MODEL}, or "
    "openai/NAME for a server of your own.",
    "no_model": f"is not known: {{}} Write PROVIDER/NAME, as in {EXAMPLE_MODEL}.",
    "too_long": "has no room for the prompt: {} Give it a longer context, lower max_tokens or use "
    "prompt=small.",
    "rejected": "refuses the request: {} Check the seat's options, temperature and max_tokens.",
    "unreachable": "cannot be reached: {} Check --api-base, and that the server is running.",
    "timeout": "gives no answer: {} Check --api-base and the server, or raise timeout.",
    "other": "keeps failing: {} Try later, or look at the server's log.",
}


class PromptTooLong(Exception):
    """The prompt does not fit, on a server that would cut it without saying so."""


def trouble_of(error: Exception) -> Trouble:
    """Classify an error from litellm by its status and its words."""
    status = getattr(error, "status_code", None)
    text = " ".join(f"{each} {getattr(each, 'body', None)}" for each in _chain(error))

    def says(pattern: str) -> bool:
        return bool(re.search(pattern, text, re.IGNORECASE))

    if isinstance(error, TimeoutError):
        return "timeout"
    if status == 402 or says(_SPENT):
        return "credit"
    if status == 429:
        # Gemini says "current quota" of every limit, and OpenAI only of an empty account.
        spent = says(r"per.?day|limit: 0\b") or (says("current quota") and not says("RESOURCE_EXHAUSTED"))
        return "credit" if spent else "busy"
    if status in (408, 409) or (
        status and status > 500 and status not in (503, 529) and not says("overloaded")
    ):
        return "other"
    if status in (503, 529) or says("overloaded"):
        return "busy"
    if status in (401, 403) or says("api[ _-]?key|credentials"):
        return "key"
    if says("LLM Provider NOT provided"):
        return "no_provider"
    if status == 404 or says(r"model .{1,100} not found|not a valid model"):
        return "no_model"
    if isinstance(error, PromptTooLong) or says("context.?(window|length|size)|prompt is too long"):
        return "too_long"
    if status in (400, 413, 422):
        return "rejected"
    return "unreachable" if any(map(_never_connected, _chain(error))) else "other"


def advice(error: Exception) -> str:
    """The error's cause and a likely fix, as the end of a sentence that begins with the model's name."""
    return _ADVICE[trouble_of(error)].format(cause(error).rstrip(".") + ".")


def retry_after(error: Exception) -> float | None:
    """The seconds for which the provider asks to be left alone, in a header or (Gemini) in the body."""
    for each in _chain(error):
        for headers in (
            getattr(each, "litellm_response_headers", None),
            getattr(getattr(each, "response", None), "headers", None),
        ):
            if headers and (given := headers.get("retry-after", "").strip()):
                if re.fullmatch(r"\d+(\.\d+)?", given):
                    return float(given)
                with suppress(ValueError):
                    return max(0.0, parsedate_to_datetime(given).timestamp() - time.time())
        if found := re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", str(each)):
            return float(found[1])
    return None


def cause(error: Exception) -> str:
    """An error as one short line that is safe to record."""
    text = re.sub(r"litellm\.\w+: ", "", " ".join(str(error).split()))
    return without_secrets(text or type(error).__name__)[:400]


def keep_secret(value: str) -> str:
    """Have `without_secrets` cut this key too, whatever its variable is called."""
    _named_secrets.add(value)
    return value


def without_secrets(text: str) -> str:
    """Providers quote a bad key in their errors, and errors are recorded."""
    for name, value in os.environ.items():
        if len(value) >= 8 and (value in _named_secrets or SECRET_VARIABLE.search(name)):
            text = text.replace(value, f"[{name}]")
    return text


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """The error and what led to it, since litellm's own errors leave out details."""
    for _ in range(20):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _never_connected(error: BaseException) -> bool:
    named = type(error).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError")
    return named or isinstance(error, ConnectionRefusedError | socket.gaierror)
