"""Calls to a model through litellm. Its import stalls a process for seconds, so only the worker runs this."""

import asyncio
import functools
import os
import re
import socket
import time
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from coplay.agents.planners.llm.schema import Schema
from coplay.agents.planners.llm.settings import ModelSettings
from coplay.files.settings import milliseconds

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_CHECK_SECONDS = 10
_no_schema: set[tuple[str | None, str | None]] = set()


class Reply(NamedTuple):
    text: str
    seconds: float
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost_usd: float | None = None


@functools.cache
def _litellm() -> Any:
    # Without these it fetches a price list from the web and loads any .env file that it finds.
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True  # It would fetch one to count tokens for some models.
    return litellm


async def warm_up(environment: dict[str, str]) -> None:
    """Import litellm, and take on the keys that the parent has been given since the worker started."""
    os.environ.update(environment)
    _litellm()


def without_secrets(text: str) -> str:
    """Providers quote a bad key in their errors, and errors are recorded."""
    for name, value in os.environ.items():
        if len(value) >= 8 and _SECRET_NAME.search(name.upper()):
            text = text.replace(value, f"[{name}]")
    return text


def cause(error: Exception) -> str:
    return without_secrets(" ".join(str(error).split()) or type(error).__name__)[:400]


async def complete(
    settings: ModelSettings, system: str, user: str, schema: Schema | None, seed: int
) -> Reply:
    """One answer. Raises TimeoutError, or whatever litellm does."""
    litellm = _litellm()
    where = settings.model, settings.api_base
    if settings.json_schema == "off" or (settings.json_schema == "auto" and where in _no_schema):
        schema = None
    try:
        return await _call(settings, system, user, schema, seed)
    except (litellm.BadRequestError, litellm.UnprocessableEntityError):
        if schema is None or settings.json_schema == "on":
            raise
    reply = await _call(settings, system, user, None, seed)
    _no_schema.add(where)
    return reply


async def _call(settings: ModelSettings, system: str, user: str, schema: Schema | None, seed: int) -> Reply:
    litellm = _litellm()
    seconds = milliseconds(settings.timeout) / 1000
    options: dict[str, Any] = {}
    if schema:
        options["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "plan", "schema": schema},
        }
    if (
        settings.api_base
        and str(settings.model).startswith("openai/")
        and not os.environ.get("OPENAI_API_KEY")
    ):
        options["api_key"] = "none"  # A local server needs no key, but the client insists on one.
    if "claude" in str(settings.model):  # Other providers cache a stable prefix unasked.
        options["cache_control_injection_points"] = [{"location": "message", "role": "system"}]
    began = time.perf_counter()
    try:
        async with asyncio.timeout(seconds):
            response = await litellm.acompletion(
                model=settings.model,
                api_base=settings.api_base,
                messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
                temperature=settings.temperature,
                max_tokens=settings.max_tokens,
                seed=seed % (1 << 31),
                drop_params=True,
                max_retries=0,
                timeout=seconds + 1,
                **options,
            )
    except TimeoutError:
        raise TimeoutError(f"no answer within {settings.timeout}") from None
    took = time.perf_counter() - began
    usage = getattr(response, "usage", None)
    tokens = getattr(usage, "prompt_tokens", None), getattr(usage, "completion_tokens", None)
    cost = response._hidden_params.get("response_cost") if _priced(settings.model) else None
    text = (response.choices[0].message.content or "").encode(errors="replace").decode()
    return Reply(without_secrets(text), took, *tokens, cost)


@functools.cache
def _priced(model: str) -> bool:
    with suppress(Exception):  # litellm raises a plain Exception for a model that it does not know.
        return bool(_litellm().get_model_info(model)["input_cost_per_token"])
    return False


async def why_unusable(settings: ModelSettings, schema: Schema) -> str | None:
    """Why the model is out of reach, by one short call. One that is there but faulty can still be played."""
    if settings.max_cost is not None and not _priced(settings.model):
        return "has no known price, so max_cost cannot stop it. Use max_calls."
    seconds = min(_CHECK_SECONDS * 1000, milliseconds(settings.timeout))
    brief = settings.model_copy(update={"max_tokens": 16, "timeout": f"{seconds}ms"})
    try:
        await complete(brief, "This is a test of the connection.", "Answer {}", schema, seed=0)
    except Exception as error:
        status = getattr(error, "status_code", None)
        if status in (401, 403) or re.search(r"api[ _-]?key|credentials", str(error), re.IGNORECASE):
            return f"refuses the key: {cause(error)} Set the provider's key in the environment."
        if status == 402 or re.search(r"insufficient.quota|current quota|credit balance", str(error)):
            return f"is not paid for: {cause(error)} Add credit to the provider's account."
        if "LLM Provider NOT provided" in str(error):
            example = f"openai/{settings.model}" if settings.api_base else "openai/gpt-4o-mini"
            return f"is not known: it names no provider. Write PROVIDER/NAME, as in {example}."
        if status == 404:
            return f"is not known: {cause(error)} Write PROVIDER/NAME, as in openai/gpt-4o-mini."
        if _never_connected(error) or (
            isinstance(error, TimeoutError) and not await _listens(settings.api_base)
        ):
            return f"cannot be reached: {cause(error)} Check --api-base, and that the server is running."
    return None


def _never_connected(error: BaseException | None) -> bool:
    """litellm has one class for a refused connection and a server's own error, so look at what led to it."""
    for _ in range(20):
        if error is None:
            break
        named = type(error).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError")
        if named or isinstance(error, ConnectionRefusedError | socket.gaierror):
            return True
        error = error.__cause__ or error.__context__
    return False


async def _listens(api_base: str | None) -> bool:
    """Whether a server that gave no answer is there at all. Only its own address is tried."""
    if api_base is None:
        return False
    url = urlsplit(api_base)
    try:
        async with asyncio.timeout(_CHECK_SECONDS):
            _, writer = await asyncio.open_connection(
                url.hostname, url.port or (443 if url.scheme == "https" else 80)
            )
    except OSError:
        return False
    writer.close()
    return True
