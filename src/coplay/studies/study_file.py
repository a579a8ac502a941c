"""The keys of a study file."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from coplay.experiments.conditions import Design
from coplay.files.settings import Folded, Settings, milliseconds
from coplay.measures.selectors import check_pick


def seconds(time: str) -> float:
    """A time in a study file, such as `90s`, in seconds."""
    return milliseconds(time) / 1000


def _time(text: str) -> str:
    milliseconds(text)
    return text


def _address(text: str) -> str:
    parts = urlsplit(text := text.strip())
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise ValueError("give a whole address, which begins with https://")
    return text


Prose = Annotated[str, Field(min_length=1, max_length=50_000)]
Forms = Annotated[tuple[str, ...], Field(max_length=20)]
Time = Annotated[str, AfterValidator(_time)]
CompletionCode = Annotated[str, Field(min_length=1, max_length=100)] | None


class Exclusion(Settings):
    """A rule that leaves a participant, and their group, out of every mean. One of their games meets it."""

    why: str = Field(min_length=1, max_length=200, description="The rule in words, for the report.")
    column: Annotated[str, Folded] = Field(
        description="A column of results.csv, or a seat's measure, which is taken of their own seat."
    )
    above: float | None = Field(default=None, description="It is met by a number above this.")
    below: float | None = Field(default=None, description="It is met by a number below this.")
    unless: tuple[float | str, ...] = Field(default=(), description="It is met by any value but these.")

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.above is None and self.below is None and not self.unless:
            raise ValueError("say when the rule is met, with above, below or unless")
        return self

    def is_met(self, value: object) -> bool:
        """An empty cell meets no rule."""
        if value is None or value == "":
            return False
        if self.unless and value not in self.unless:
            return True
        return isinstance(value, int | float) and (
            (self.above is not None and value > self.above) or (self.below is not None and value < self.below)
        )


class Protocol(Settings):
    """What participants go through, beside the conditions. None of it may change while a study runs."""

    assignment: Annotated[Literal["within", "between"], Folded] = Field(
        default="within", description="With `within` everybody meets every condition, and with `between` one."
    )
    rounds: int = Field(default=1, ge=1, le=20, description="Games in a row under each condition.")
    seeds: tuple[Annotated[int, Field(ge=0, lt=1 << 63)], ...] = Field(
        default=(),
        max_length=1000,
        description="With none, there are as many as one participant plays games.",
    )
    at_start: Forms = Field(default=(), description="Questionnaires after consent, by shipped name or file.")
    after_each: Forms = Field(default=(), description="Questionnaires after each condition.")
    at_end: Forms = Field(default=(), description="Questionnaires after the last condition.")
    feedback: tuple[Annotated[Literal["briefing", "rating"], Folded], ...] = Field(
        default=("briefing", "rating"), description="What the cards before and after a game ask for."
    )
    hotkeys: bool = Field(
        default=True,
        description="The keys for requests, feedback and control, which the fast mind obeys at once.",
    )
    mind_panel: bool = Field(default=False, description="Show what the agent does, believes and plans.")
    sound: bool = Field(default=False, description="Play the game's sounds. Participants can mute them.")
    latency_keys: bool = Field(default=False, description="Let participants change the agent's latency.")
    blind: bool = Field(
        default=True,
        description="Where people play together, hide whether a partner is a person until the end.",
    )
    unmatched: Annotated[Literal["release", "agent"], Folded] = Field(
        default="release",
        description="When the lobby's time is up: release them to be paid, or give them an agent.",
    )
    dropout: Annotated[Literal["end", "agent"], Folded] = Field(
        default="end",
        description="When a partner drops out: end the shared games, or seat an agent in their place.",
    )
    stand_in: str = Field(default="dual", description="The agent that takes the seat of a missing person.")
    exclude: tuple[Exclusion, ...] = Field(
        default=(), max_length=20, description="Rules that leave people out of the means, as `[[exclude]]`."
    )


class StudyFile(Design, Protocol):
    """A study, as it is written."""

    kind: Annotated[Literal["study"], Folded] = Field(description="Says that the file is a study.")
    about: str = Field(default="", description="For the report and the researcher's page.")
    title: str = Field(
        default="A cooking game", min_length=1, max_length=200, description="The name that participants see."
    )
    consent: Prose = Field(description="What people agree to: paragraphs, `# headings` and `- points`.")
    instructions: Prose = Field(description="Shown before the first game.")
    thanks: Prose = Field(default="Thank you for taking part.", description="The text of the last page.")
    contact: str = Field(
        default="", max_length=2000, description="Whom participants can ask. Every page offers it."
    )
    practice: dict[str, Any] | None = Field(
        default=None,
        description="A guided game that is not scored. Written as a team is, with an optional `world`.",
    )
    practice_tries: int = Field(
        default=3,
        ge=0,
        le=20,
        description="Tries at serving a dish in the practice before being screened out. 0 is off.",
    )

    recruitment_parameter: str = Field(
        default="id",
        pattern=r"^\w[\w-]*$",
        description="Where the link holds a recruitment id, if not as platforms do.",
    )
    require_id: bool = Field(default=False, description="Turn away a link that holds no recruitment id.")
    completion_code: CompletionCode = Field(
        default=None, description="For those who finish. By default, one each."
    )
    not_matched_code: CompletionCode = Field(
        default=None, description="For those who are released from the lobby."
    )
    screened_out_code: CompletionCode = Field(
        default=None, description="For those who fail a check or the practice."
    )
    declined_code: CompletionCode = Field(default=None, description="For those who do not consent.")
    withdrawn_code: CompletionCode = Field(default=None, description="For those who withdraw.")
    completion_url: Annotated[str, AfterValidator(_address)] | None = Field(
        default=None,
        description="Where people are sent at the end. `{code}` and `{ANY_LINK_PARAMETER}` are filled in.",
    )
    min_width: int = Field(
        default=800, ge=0, le=4000, description="The narrowest window that passes, in CSS pixels."
    )
    max_round_trip: Time = Field(default="400ms", description="The slowest connection that passes.")

    lobby_wait: Time = Field(default="300s", description="The longest wait in the lobby.")
    partner_wait: Time = Field(
        default="180s", description="The longest wait for a partner to start the next game."
    )
    rejoin_wait: Time = Field(
        default="60s", description="How long a game stands still for a page that has gone."
    )
    max_games: int = Field(default=50, ge=1, le=1000, description="Games at once. Further ones wait in line.")
    max_participants: int = Field(default=1000, ge=1, le=100_000, description="Counted at consent.")
    proxy: str | None = Field(
        default=None,
        description="The persona in the participants' seats in a rehearsal. By default `typical`, or "
        "`informative` where the study needs talk.",
    )
    control: str | None = Field(
        default=None, description="The team to compare the others with. By default the first."
    )
    measures: tuple[Annotated[str, Folded, AfterValidator(check_pick)], ...] = Field(
        default=(), max_length=12, description="Measures to chart and compare, beside the score."
    )

    @property
    def codes(self) -> dict[str, str | None]:
        """The code that the file gives for each way in which taking part can end."""
        return {
            "finished": self.completion_code,
            "not_matched": self.not_matched_code,
            "screened_out": self.screened_out_code,
            "declined": self.declined_code,
            "withdrawn": self.withdrawn_code,
        }

    @model_validator(mode="after")
    def _finishing_has_its_own_code(self) -> Self:
        for outcome, code in self.codes.items():
            if code and outcome != "finished" and code == self.completion_code:
                raise ValueError(f"{outcome}_code is the completion_code, so the two could not be told apart")
        return self
