"""The part of an agent's profile that is about its language model."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from coplay.files.settings import Folded, Settings, Time, milliseconds


def _url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("write a URL, such as http://127.0.0.1:8080/v1")
    if parts.password or parts.username or parts.query:
        raise ValueError(
            "the URL is recorded, so it may hold no password or query. Put the key in the environment"
        )
    return text


def _not_zero(text: str) -> str:
    if not milliseconds(text):
        raise ValueError("the time-out must be longer than 0")
    return text


class ModelSettings(Settings):
    """With no `model`, none of this applies. Keys come from the environment, and are never a setting."""

    model: Annotated[str, Field(min_length=1)] | None = None
    api_base: Annotated[str, AfterValidator(_url)] | None = None
    prompt: str = "dual"
    """The name of a shipped prompt, or the path of one."""
    prompt_text: str | None = None
    """The prompt file's text. Loading a profile fills it in, so that the profile needs no file after that."""
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(ge=1)] = 2000
    timeout: Annotated[Time, AfterValidator(_not_zero)] = "60s"
    json_schema: Annotated[Literal["auto", "on", "off"], Folded] = "auto"
    """Whether the provider is asked to hold answers to the plan's schema. `auto` asks unless it refuses."""
    cache: str | None = None
    """A folder for answers."""
    max_calls: Annotated[int, Field(ge=0)] | None = None
    max_cost: Annotated[float, Field(ge=0)] | None = None
    """US dollars. Both caps count one seat in one game, and answers from the cache are free."""
