"""All that a page may send, and its limits."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from coplay.teamwork import messages

MAX_BYTES = 64 << 10
MAX_A_SECOND = 200

Token = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
"""The participant's secret. Their browser draws it, so that a consent that is posted twice enrols once."""
Text = Annotated[str, Field(max_length=messages.MAX_TEXT)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]


class _Sent(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class Consent(_Sent):
    token: Token
    recruit: Annotated[str, Field(max_length=200)] | None = None


class Submission(_Sent):
    step: int
    answers: dict[str, Any] = Field(default_factory=dict)


class PageHello(_Sent):
    """The first message on a WebSocket."""

    token: Token
    step: int
    briefing: Text = ""


class Key(_Sent):
    type: Literal["down", "up"]
    code: Annotated[str, Field(max_length=32)]


class Chat(_Sent):
    type: Literal["chat"]
    text: Text
    seconds: Seconds = 0


class Focus(_Sent):
    type: Literal["focus"]
    on: bool


class Pong(_Sent):
    type: Literal["pong"]
    ping: int


class Go(_Sent):
    """The participant is still there, after waiting in line."""

    type: Literal["go"]


class Rating(_Sent):
    type: Literal["rating"]
    stars: Annotated[int, Field(ge=1, le=5)] | None = None
    preference: Literal[1, -1] | None = None
    comment: Text = ""
    seconds: Seconds = 0

    def messages(self) -> list[messages.Message]:
        said = [messages.Message("rating", value=self.stars)] if self.stars else []
        said += [messages.Message("preference", value=self.preference)] if self.preference else []
        said += [messages.Message("comment", self.comment.strip())] if self.comment.strip() else []
        return [each._replace(seconds=round(self.seconds / len(said), 2)) for each in said]


Message = Key | Chat | Focus | Pong | Go | Rating
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])
