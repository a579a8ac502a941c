"""One call through litellm. Its import stalls a process for seconds, so only the worker runs this."""

import asyncio
import functools
import ipaddress
import logging
import math
import os
import time
import warnings
from collections import Counter
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from coplay.agents.models.reply import Attempted, Prompt, Reply, prompt_text
from coplay.agents.models.settings import ModelSettings
from coplay.agents.models.trouble import PromptTooLong, keep_secret, without_secrets
from coplay.agents.runtime.worker_main import news_sender
from coplay.files.settings import milliseconds
from coplay.match.delay import CHARACTERS_A_TOKEN

OLLAMA_CONTEXT = 8192
"""The `num_ctx` that Ollama is given unless an option sets it. Its own default may be as low as 2,048."""
ROOM_TO_REASON = 16_000
"""The `max_tokens` of a model that is paid for, unless the seat sets it. Others may fill their context."""
CUT_OFF = "the answer was cut off"
_MOST_CHARACTERS_A_TOKEN = 7
"""No tokenizer packs more of our text into a token, so a server that counts fewer has left some out."""

_begun: Counter[object] = Counter()
_ended: Counter[object] = Counter()


@functools.cache
def library() -> Any:
    """litellm, imported so that it fetches no price list, loads no .env file and prints nothing."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    os.environ.update(AIOHTTP_CONNECTOR_LIMIT="0", AIOHTTP_CONNECTOR_LIMIT_PER_HOST="0")  # `Pace` sets it.
    logging.disable(logging.CRITICAL)  # What matters comes back as an error or a notice, in our own words.
    warnings.simplefilter("ignore")
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True  # It would fetch one to count tokens for some models.
    return litellm


async def call(settings: ModelSettings, prompt: Prompt, seed: int) -> Attempted:
    """Make one attempt. Raises TimeoutError, PromptTooLong or whatever litellm raises."""
    seconds = milliseconds(settings.timeout) / 1000
    arguments, notices = _arguments(settings, prompt)
    arguments = {"seed": seed % (1 << 31), **arguments, "messages": list(prompt.messages)}
    characters, context = len(prompt_text(prompt.messages)), arguments.get("num_ctx")
    _check_room(characters // CHARACTERS_A_TOKEN, context)
    server = settings.api_base or settings.model
    ended_before, began = _ended[server], time.perf_counter()
    _begun[server] += 1
    try:
        async with asyncio.timeout(seconds):
            response = await _completion(
                prompt.streams, **arguments, drop_params=True, max_retries=0, timeout=seconds + 1
            )
    except TimeoutError:
        raise TimeoutError(f"no answer within timeout={settings.timeout}") from None
    finally:
        _ended[server] += 1
    took, overlapped = time.perf_counter() - began, _begun[server] - ended_before > 1
    reply = _counted(_reply(response, prompt, arguments.get("max_tokens")), response, settings, notices)
    _check_room((reply.tokens_in or 0) + (reply.tokens_out or 0), context)
    if 0 < (reply.tokens_in or 0) < characters // _MOST_CHARACTERS_A_TOKEN:
        notices.append(
            "counts far fewer tokens than its prompt has, so it may have cut it. Raise its context."
        )
    reply = reply._replace(seconds=round(took, 6), overlapped=overlapped)
    return Attempted(reply, tuple(notices), limits=_limits(response))


async def price(model: str) -> tuple[float, float] | None:
    """The dollars for a token in and for a token out, if litellm's list has them."""
    info = _listed(model)
    return (info["input_cost_per_token"], info["output_cost_per_token"] or 0.0) if info else None


async def _completion(streams: bool, **arguments: Any) -> Any:
    if not streams or (send := news_sender()) is None:
        return await library().acompletion(**arguments)
    chunks, reasons = [], False
    async for chunk in await library().acompletion(
        **arguments, stream=True, stream_options={"include_usage": True}
    ):
        chunks.append(chunk)
        delta = chunk.choices[0].delta if chunk.choices else None
        if reasoning := getattr(delta, "reasoning_content", None):
            send("<think>" * (not reasons) + reasoning)
            reasons = True
        if content := getattr(delta, "content", None):
            send("</think>" * reasons + content)
            reasons = False
    return library().stream_chunk_builder(chunks, arguments["messages"])


def _arguments(settings: ModelSettings, prompt: Prompt) -> tuple[dict[str, Any], list[str]]:
    """What litellm is told beside the messages, and what the user should know of that."""
    # litellm's ollama/ flattens the messages into one text, without the model's chat template.
    provider, slash, name = str(settings.model).partition("/")
    model = ("ollama_chat" if provider == "ollama" else provider) + slash + name
    name, provider = library().get_llm_provider(model, api_base=settings.api_base)[:2]
    arguments: dict[str, Any] = {"model": model, "api_base": settings.api_base, **_key(settings, provider)}
    notices, listed = [], _listed(str(settings.model))
    if settings.max_tokens or listed:
        usual = min(ROOM_TO_REASON, listed.get("max_output_tokens") or ROOM_TO_REASON) if listed else None
        arguments["max_tokens"] = settings.max_tokens or usual
    if settings.temperature is not None:
        given = {**settings.options, "temperature": settings.temperature, "custom_llm_provider": provider}
        if "temperature" in library().get_optional_params(name, drop_params=True, **given):
            arguments["temperature"] = settings.temperature
        else:
            notices.append(f"does not take temperature={settings.temperature:g}, so it uses its own.")
    if prompt.schema:
        form = {"name": "answer", "schema": prompt.schema, "strict": True}
        arguments["response_format"] = {"type": "json_schema", "json_schema": form}
    if prompt.tools:
        arguments["tools"] = list(prompt.tools)
    if "claude" in name:  # Other providers cache a stable prefix unasked.
        arguments["cache_control_injection_points"] = [{"location": "message", "role": "system"}]
    if provider == "ollama_chat":
        arguments["num_ctx"] = OLLAMA_CONTEXT
    # An option that litellm does not know this model to take is sent all the same: the provider decides.
    if wanted := [*settings.options, *(["tools"] if prompt.tools else [])]:
        known = library().get_supported_openai_params(name, provider) or ()
        usual_names = library().OPENAI_CHAT_COMPLETION_PARAMS
        arguments["allowed_openai_params"] = [
            key for key in wanted if key in usual_names and key not in known
        ]
    return arguments | settings.options, notices


def _key(settings: ModelSettings, provider: str) -> dict[str, str]:
    """Left alone, litellm sends the provider's key from the environment to whatever address it is given."""
    if settings.api_key_env:
        return {"api_key": keep_secret(os.environ.get(settings.api_key_env) or "none")}
    if settings.api_base is None:
        return {}
    keyless = provider == "openai" and not os.environ.get("OPENAI_API_KEY")  # Its client insists on one.
    return {"api_key": "none"} if keyless or is_in_the_clear(settings.api_base) else {}


def is_in_the_clear(url: str) -> bool:
    """Whether what is sent to this address can be read on its way: plain HTTP, beyond this machine."""
    parts = urlsplit(url)
    with suppress(ValueError):
        if ipaddress.ip_address(parts.hostname or "").is_loopback:
            return False
    return parts.scheme != "https" and parts.hostname != "localhost"


def _check_room(tokens: int, context: object) -> None:
    if isinstance(context, int) and tokens >= context:
        raise PromptTooLong(f"the prompt and its answer need over {tokens} tokens, and num_ctx is {context}")


def _reply(response: Any, prompt: Prompt, max_tokens: int | None) -> Reply:
    if not response.choices:
        return Reply(error="the provider sent no answer: its choices are empty", fault="provider")
    choice = response.choices[0]
    message, thinking = choice.message, getattr(choice.message, "reasoning_content", None)
    calls = tuple(each.model_dump(include={"id", "type", "function"}) for each in message.tool_calls or ())
    reply = Reply.written(without_secrets(message.content or ""), calls)
    if prompt.streams and thinking:
        reply = reply._replace(answer=f"<think>{without_secrets(thinking)}</think>{reply.answer or ''}")
    if _extras(choice).get("native_finish_reason") == "error" or _extras(choice).get("error"):
        return reply._replace(error="the provider failed in the middle of the answer", fault="provider")
    refusal, error = getattr(message, "refusal", None) or _extras(message).get("refusal"), reply.error
    counted = getattr(getattr(response, "usage", None), "completion_tokens", None) or 0
    if refusal or choice.finish_reason == "content_filter":
        error = f"the model refused: {without_secrets(str(refusal or 'a content filter stopped it')):.300}"
    elif choice.finish_reason == "length" or (max_tokens and counted >= max_tokens):
        error = f"{CUT_OFF} at " + (f"max_tokens={max_tokens}" if max_tokens else "the server's limit")
    return reply._replace(error=error, fault="model" if error else None)


def _counted(reply: Reply, response: Any, settings: ModelSettings, notices: list[str]) -> Reply:
    """With its tokens and its cost. Servers differ in where they count reasoning, and some count nothing."""
    usage = getattr(response, "usage", None)
    tokens_in, said, total = (
        getattr(usage, f"{name}_tokens", None) or 0 for name in ("prompt", "completion", "total")
    )
    reasoning = getattr(getattr(usage, "completion_tokens_details", None), "reasoning_tokens", None) or 0
    tokens_out = max(said + reasoning * (reasoning > said), total - tokens_in if tokens_in else 0)
    message = response.choices[0].message if response.choices else None
    parts = (getattr(message, name, None) for name in ("content", "reasoning_content"))
    written = sum(len(part or "") for part in parts) + sum(len(str(each)) for each in reply.tool_calls)
    unsaid = len(getattr(message, "reasoning_content", None) or "") > tokens_out * _MOST_CHARACTERS_A_TOKEN
    if written and (unsaid or not tokens_out):
        tokens_out = math.ceil(written / CHARACTERS_A_TOKEN)
        notices.append(
            f"does not count all its tokens, so they are counted from its text, reasoning included, at "
            f"{CHARACTERS_A_TOKEN} characters each."
        )
    cost = getattr(usage, "cost", None)  # OpenRouter reports what it charged.
    if not isinstance(cost, int | float) and (listed := _listed(str(settings.model))):
        uncounted = (tokens_out - said) * (listed["output_cost_per_token"] or 0)
        cost = (response._hidden_params.get("response_cost") or 0.0) + uncounted
    return reply._replace(tokens_in=tokens_in or None, tokens_out=tokens_out, cost_usd=cost)


def _limits(response: Any) -> tuple[int | None, int | None]:
    headers = response._hidden_params.get("additional_headers") or {}
    requests, tokens = (str(headers.get(f"x-ratelimit-limit-{each}")) for each in ("requests", "tokens"))
    return int(requests) if requests.isdigit() else None, int(tokens) if tokens.isdigit() else None


def _extras(part: Any) -> dict[str, Any]:
    return getattr(part, "provider_specific_fields", None) or {}


@functools.cache
def _listed(model: str) -> dict[str, Any] | None:
    """The model's entry in litellm's list, if that has a price for it."""
    if model.startswith("ollama"):  # litellm would ask a server on this machine about it.
        return None
    with suppress(Exception):  # litellm raises a plain Exception for a model that it does not know.
        info = dict(library().get_model_info(model))
        return info if info["input_cost_per_token"] else None
    return None
