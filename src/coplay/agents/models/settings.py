"""The part of an agent's profile that is about its language model."""

import copy
import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, JsonValue, model_validator

from coplay.agents.models.secrets import check_no_secret
from coplay.files.settings import Folded, Settings, Time, is_option
from coplay.match.guard import TimeLimitText

EXAMPLE_MODEL = "openai/gpt-5.4-mini"
"""The model that messages and the docs give as an example. A test holds the docs to it."""

_OWN_SERVERS = ("ollama", "ollama_chat", "hosted_vllm", "lm_studio", "llamafile")
_OURS = {
    **{key: f"write {key}=VALUE on the seat" for key in ("model", "api_base", "max_tokens", "timeout")},
    "base_url": "write api_base=VALUE on the seat",
    **dict.fromkeys(("messages", "stream", "drop_params", "max_retries"), "coplay sets it"),
}


def _url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("write a URL, such as http://127.0.0.1:8080/v1")
    if parts.password or parts.username or parts.query:
        raise ValueError(
            "the URL is recorded, so it may hold no password or query. Put the key in the environment"
        )
    return text


def _sendable(options: dict[str, JsonValue]) -> dict[str, JsonValue]:
    for key in options:
        if key in _OURS:
            raise ValueError(f"{key} is not an option: {_OURS[key]}")
    check_no_secret(options)
    return options


def _value(written: Any) -> Any:
    """A value from the command line: a number, true, false or other JSON if it is that, and else text."""
    try:
        return json.loads(written) if isinstance(written, str) else written
    except (ValueError, RecursionError):
        return written


class ModelSettings(Settings):
    """With no `model`, none of this applies. Keys come from the environment, and are never a setting."""

    model: Annotated[str, Field(min_length=1)] | None = Field(
        default=None, description="The language model, written PROVIDER/NAME as litellm knows it."
    )
    api_base: Annotated[str, AfterValidator(_url)] | None = Field(
        default=None,
        description="The address of the model's server. It is recorded, so it holds no password.",
    )
    api_key_env: Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")] | None = Field(
        default=None,
        description="The name of the environment variable that holds the key for this server. Without it, no "
        "key is sent over plain HTTP to another machine.",
    )
    prompt: str = Field(default="dual", description="`dual`, `react`, `reflexion`, `small` or a file.")
    prompt_text: str | None = Field(
        default=None, description="The prompt file's text. Loading a profile fills it in."
    )
    temperature: Annotated[float, Field(ge=0, le=2)] | None = Field(
        default=None,
        description="The sampling temperature. By default, the provider's. If the model does not take it, "
        "you are told, and it is left out.",
    )
    max_tokens: Annotated[int, Field(ge=1)] | None = Field(
        default=None,
        description="The longest answer, reasoning included. By default 16,000 for a model with a listed "
        "price, and otherwise the server's own limit.",
    )
    timeout: TimeLimitText = Field(
        default="60s",
        description="How long one attempt at a call may take. The test call may take five times as long, "
        "since a local server loads its model then.",
    )
    max_wait: Time = Field(
        default="300s",
        description="How long one call may wait for a provider that is rate-limited or overloaded.",
    )
    json_schema: Annotated[Literal["auto", "on", "off"], Folded] = Field(
        default="auto",
        description="`on` makes the provider hold answers to the schema, and `off` does not. `auto` tries. "
        "It gives up, and tells you, once an error names the schema, or twice running a call passes only "
        "without it.",
    )
    options: Annotated[dict[str, JsonValue], AfterValidator(_sendable)] = Field(
        default_factory=dict,
        description="Each `options.KEY`, such as `options.num_ctx`, goes to the provider as it is. "
        "It is recorded, so it may hold no key or header.",
    )
    cache: str | None = Field(default=None, description="A folder in which answers are kept and reused.")
    max_calls: Annotated[int, Field(ge=0)] | None = Field(
        default=None, description="The most calls of one seat in one game. Answers from the cache are free."
    )
    max_cost: Annotated[float, Field(ge=0)] | None = Field(
        default=None,
        description="The most US dollars that one seat may spend in one game. It needs a price that litellm "
        "knows or the provider reports.",
    )

    @property
    def server(self) -> str:
        """The model, with its address if it has one."""
        return f"{self.model} at {self.api_base}" if self.api_base else str(self.model)

    @property
    def is_self_hosted(self) -> bool:
        """Whether a server of the user's own runs the model, as far as its name and its address show."""
        provider = str(self.model).partition("/")[0]
        return provider in _OWN_SERVERS or (provider == "openai" and self.api_base is not None)

    def with_model(self, model: str | None = None) -> "ModelSettings":
        """These settings alone, as a worker is sent them, and perhaps for another model."""
        own = {name: getattr(self, name) for name in ModelSettings.model_fields}
        own.update(prompt_text=None, model=model or self.model)
        return ModelSettings.model_construct(**own)

    @model_validator(mode="before")
    @classmethod
    def _nested_options(cls, data: Any) -> Any:
        """Lay each `options.KEY=VALUE`, as a seat's text has them, over the `options` table."""
        if not isinstance(data, Mapping) or not (dotted := [key for key in data if is_option(key)]):
            return data
        result = {key: value for key, value in data.items() if key not in dotted}
        result["options"] = copy.deepcopy(data.get("options", {}))
        for key in dotted:
            *path, last = key.split(".")[1:]
            table = result["options"]
            for part in path:
                table = table.setdefault(part, {}) if isinstance(table, dict) else None
            if not isinstance(table, dict) or not all((*path, last)):
                raise ValueError(f"{key} cannot be set. Write options.KEY=VALUE, or options.TABLE.KEY=VALUE")
            table[last] = _value(data[key])
        return result
