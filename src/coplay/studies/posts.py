"""All that a participant's page may post."""

from typing import Annotated, Any, Literal

from pydantic import Field

from coplay.web.wire import FromPage, Rating

MOST_PARAMETERS = 20
MOST_CHARACTERS = 200

Token = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
"""The participant's secret. Their browser draws it, so that a consent that is posted twice enrols once."""
LinkText = Annotated[str, Field(max_length=MOST_CHARACTERS)]


class Consent(FromPage):
    token: Token
    recruit: LinkText | None = None
    parameters: Annotated[dict[LinkText, LinkText], Field(max_length=MOST_PARAMETERS)] = {}  # noqa: RUF012


class Departure(FromPage):
    """Somebody leaves before consent."""

    outcome: Literal["declined", "screened_out"]


class Submission(FromPage):
    step: int
    answers: dict[str, Any] = Field(default_factory=dict)


class RatingPost(FromPage):
    """The card after the game of this step."""

    step: int
    rating: Rating


class Withdrawal(FromPage):
    erase: bool
