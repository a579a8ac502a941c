"""One call through litellm. Its import stalls a process for seconds, so only the worker runs this."""

import asyncio
import functools
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from coplay.agents.models.reply import MAX_ANSWER_BYTES, Prompt, Reply, Schema, prompt_text
from coplay.agents.models.settings import ModelSettings
from coplay.agents.models.strict import strict_schema
from coplay.agents.models.trouble import PromptTooLong, without_secrets
from coplay.files.settings import milliseconds
from coplay.match.delay import CHARACTERS_A_TOKEN

OLLAMA_CONTEXT = 8192
"""The `num_ctx` that Ollama is given unless an option sets it. Its own default may be as low as 2,048."""
_MOST_CHARACTERS_A_TOKEN = 7
"""No tokenizer packs more of our text into a token, so a server that counts fewer has cut the prompt."""

_under_way: dict[object, list[asyncio.Event]] = defaultdict(list)


@functools.cache
def library() -> Any:
    """litellm, imported so that it neither fetches a price list nor loads a .env file."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True  # It would fetch one to count tokens for some models.
    return litellm


async def call(settings: ModelSettings, prompt: Prompt, seed: int) -> Reply:
    """Make one attempt. Raises TimeoutError, PromptTooLong or whatever litellm does."""
    seconds = milliseconds(settings.timeout) / 1000
    arguments, warnings = _arguments(settings, prompt.schema)
    characters, context = len(prompt_text(prompt.messages)), arguments.get("num_ctx")
    _check_room(characters // CHARACTERS_A_TOKEN, context)
    with _watching_for_overlap(settings.api_base or settings.model) as overlapped:
        began = time.perf_counter()
        try:
            async with asyncio.timeout(seconds):
                response = await library().acompletion(
                    messages=[message._asdict() for message in prompt.messages],
                    **{"seed": seed % (1 << 31), **arguments},
                    drop_params=True,
                    max_retries=0,
                    timeout=seconds + 1,
                )
        except TimeoutError:
            raise TimeoutError(f"no answer within timeout={settings.timeout}") from None
        took = time.perf_counter() - began
    reply = _reply(response, settings)
    _check_room((reply.tokens_in or 0) + (reply.tokens_out or 0), context)
    if 0 < (reply.tokens_in or 0) < characters // _MOST_CHARACTERS_A_TOKEN:
        warnings.append(
            "counts far fewer tokens than its prompt has, so it may have cut it. Raise its context."
        )
    return reply._replace(seconds=took, overlapped=overlapped.is_set(), warnings=tuple(warnings))


def _arguments(settings: ModelSettings, schema: Schema | None) -> tuple[dict[str, Any], list[str]]:
    """What litellm is told beside the messages, and what the user should know of that."""
    # litellm's ollama/ flattens the messages into one text, without the model's chat template.
    provider, slash, name = str(settings.model).partition("/")
    model = ("ollama_chat" if provider == "ollama" else provider) + slash + name
    name, provider = library().get_llm_provider(model, api_base=settings.api_base)[:2]
    arguments = {"model": model, "api_base": settings.api_base, "max_tokens": settings.max_tokens}
    warnings = []
    if settings.temperature is not None:
        if _takes(name, provider, {**settings.options, "temperature": settings.temperature}, "temperature"):
            arguments["temperature"] = settings.temperature  # type: ignore[assignment]
        else:
            warnings.append(f"does not take temperature={settings.temperature:g}, so it uses its own.")
    extra: dict[str, Any] = {}
    if schema:
        strict = _enforces_only_strict(name, provider, settings) and strict_schema(schema)
        form = {"schema": strict, "strict": True} if strict else {"schema": schema}
        extra["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", **form}}
    if settings.api_base and provider == "openai" and not os.environ.get("OPENAI_API_KEY"):
        extra["api_key"] = "none"  # A local server needs no key, but the client insists on one.
    if "claude" in name:  # Other providers cache a stable prefix unasked.
        extra["cache_control_injection_points"] = [{"location": "message", "role": "system"}]
    if provider == "ollama_chat":
        extra["num_ctx"] = OLLAMA_CONTEXT
    # An option that litellm does not know this model to take is sent all the same: the provider decides.
    known = library().get_supported_openai_params(name, provider) or ()
    extra["allowed_openai_params"] = [
        key for key in settings.options if key in library().OPENAI_CHAT_COMPLETION_PARAMS and key not in known
    ]
    return arguments | extra | settings.options, warnings


def _takes(name: str, provider: str, given: dict[str, Any], key: str) -> bool:
    """Whether litellm would pass this parameter on, beside the others."""
    return key in library().get_optional_params(name, custom_llm_provider=provider, drop_params=True, **given)


def _enforces_only_strict(name: str, provider: str, settings: ModelSettings) -> bool:
    """OpenAI's models do. Others are spared strict mode, in which an answer must spell out every field."""
    if provider == "openai":
        return not settings.api_base or _is_priced(str(settings.model))
    return provider == "azure" or (provider == "openrouter" and name.startswith("openai/"))


def _check_room(tokens: int, context: object) -> None:
    if isinstance(context, int) and tokens >= context:
        raise PromptTooLong(f"the prompt and its answer need over {tokens} tokens, and num_ctx is {context}")


@contextmanager
def _watching_for_overlap(server: object) -> Iterator[asyncio.Event]:
    """Yields an event that is set if another call to this server is under way at any time in the block."""
    calls = _under_way[server]
    calls.append(own := asyncio.Event())
    if len(calls) > 1:
        for each in calls:
            each.set()
    try:
        yield own
    finally:
        calls.remove(own)


def _reply(response: Any, settings: ModelSettings) -> Reply:
    usage = getattr(response, "usage", None)
    cost = getattr(usage, "cost", None)  # OpenRouter reports what it charged.
    if not isinstance(cost, int | float):
        cost = response._hidden_params.get("response_cost") if _is_priced(settings.model) else None
    reply = Reply(
        "", 0, getattr(usage, "prompt_tokens", None), getattr(usage, "completion_tokens", None), cost
    )
    if not response.choices:
        return reply._replace(error="the provider sent no answer: its choices are empty", fault="provider")
    choice = response.choices[0]
    data = (choice.message.content or "").encode(errors="replace")
    text = without_secrets(data[:MAX_ANSWER_BYTES].decode(errors="ignore"))
    refusal = getattr(choice.message, "refusal", None) or _extras(choice.message).get("refusal")
    if _extras(choice).get("native_finish_reason") == "error" or _extras(choice).get("error"):
        return reply._replace(
            text=text, error="the provider failed in the middle of the answer", fault="provider"
        )
    error = None
    if refusal or choice.finish_reason == "content_filter":
        error = f"the model refused: {without_secrets(str(refusal or 'a content filter stopped it')):.300}"
    elif len(data) > MAX_ANSWER_BYTES:
        error = f"the answer is over the limit of {MAX_ANSWER_BYTES // 1024} KB"
    elif choice.finish_reason == "length" or (reply.tokens_out or 0) >= settings.max_tokens:
        error = f"the answer was cut off at max_tokens={settings.max_tokens}"
    elif not text.strip():
        error = "the answer is empty"
    return reply._replace(text=text, error=error, fault="model" if error else None)


def _extras(part: Any) -> dict[str, Any]:
    return getattr(part, "provider_specific_fields", None) or {}


@functools.cache
def _is_priced(model: str) -> bool:
    if model.startswith("ollama"):  # litellm would ask a server on this machine about it.
        return False
    with suppress(Exception):  # litellm raises a plain Exception for a model that it does not know.
        return bool(library().get_model_info(model)["input_cost_per_token"])
    return False
