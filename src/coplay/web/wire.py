"""All that a page may send over its WebSocket, and the limits."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from coplay.teamwork import messages

MAX_BYTES = 64 << 10
MAX_A_SECOND = 200

Text = Annotated[str, Field(max_length=messages.MAX_TEXT)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]
Index = Annotated[int, Field(ge=0)]


class FromPage(BaseModel):
    """Anything that a page sends. It is checked strictly, since anybody can send anything."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class PageHello(FromPage):
    """The first message. `token` is the secret by which the server knows the person."""

    token: Annotated[str, Field(max_length=64)]
    step: int = 0
    """In a study, the step that the page shows."""
    briefing: Text = ""
    rejoins: bool = False
    """The page lost its connection. It wants what it had, and no new game."""
    yields: bool = False
    """The game moved from this page to another tab. It wants it back only if that tab has gone."""


class Key(FromPage):
    type: Literal["down", "up"]
    code: Annotated[str, Field(max_length=32)]


class Walk(FromPage):
    """One step, which the page has already shown. It counts its steps in `number`."""

    type: Literal["walk"]
    way: Literal["N", "S", "E", "W"]
    number: Index


class Beat(FromPage):
    """The answer to the server's, by which it knows that the page can still be reached."""

    type: Literal["beat"]


class Chat(FromPage):
    type: Literal["chat"]
    text: Text
    seconds: Seconds = 0


class Focus(FromPage):
    type: Literal["focus"]
    on: bool


class Pong(FromPage):
    type: Literal["pong"]
    ping: int


class Rating(FromPage):
    """What a person gave on the card after a game."""

    stars: Annotated[int, Field(ge=1, le=5)] | None = None
    preference: Literal[1, -1] | None = None
    comment: Text = ""
    seconds: Seconds = 0

    def messages(self) -> list[messages.Message]:
        """The same as feedback to the other seats, with the time shared out among its parts."""
        said = [messages.Message("rating", value=self.stars)] if self.stars else []
        said += [messages.Message("preference", value=self.preference)] if self.preference else []
        said += [messages.Message("comment", self.comment.strip())] if self.comment.strip() else []
        return [each._replace(seconds=round(self.seconds / len(said), 2)) for each in said]


class Click(FromPage):
    """A button on a card, with what was filled in on that card."""

    type: Literal["go", "again", "next", "choose", "quit"]
    briefing: Text = ""
    rating: Rating | None = None
    choice: tuple[Index, Index, Index] | None = None
    """In the picker: the level, the partner and the speed."""


PageMessage = Key | Walk | Beat | Chat | Focus | Pong | Click
PAGE_MESSAGE: TypeAdapter[PageMessage] = TypeAdapter(Annotated[PageMessage, Field(discriminator="type")])
