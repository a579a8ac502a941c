"""Questionnaires are data: what they ask, which answers they take, and how they are scored."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from coplay.errors import BadInput
from coplay.files.locations import Source
from coplay.files.settings import Folded, Name, Settings, fold, read_toml, validate
from coplay.files.shipped import find
from coplay.files.text import read_text

MAX_ANSWER = 2000
"""Characters of free text."""
_MOST_POINTS = 21

Answer = int | str | list[str]
Words = Annotated[str, Field(min_length=1, max_length=2000)]


class SurveyItem(Settings):
    """One question."""

    name: Name = Field(description="Its column is the questionnaire's name, a dot and this.")
    type: Annotated[Literal["scale", "choice", "ranking", "text"], Folded] = Field(
        default="scale", description="How it is answered."
    )
    text: Words = Field(description="The question, as participants read it.")
    optional: bool = Field(default=False, description="It may be left out.")
    scale: tuple[int, int] = Field(default=(1, 7), description="The first and the last point of a scale.")
    step: int = Field(default=1, ge=1, description="The distance between its points.")
    low: str = Field(default="Not at all", description="The words at its low end.")
    high: str = Field(default="Very much", description="The words at its high end.")
    reverse: bool = Field(
        default=False, description="The scale is turned round in the questionnaire's score."
    )
    options: tuple[Words, ...] = Field(
        default=(),
        max_length=30,
        description="Of a choice or a ranking. A ranking with none ranks the partners.",
    )
    screens_out: tuple[Words, ...] = Field(
        default=(), description="Options of a choice that end the study for them."
    )

    @model_validator(mode="after")
    def _answerable(self) -> Self:
        first, last = self.scale
        if (last - first) % self.step or not 1 <= (last - first) // self.step < _MOST_POINTS:
            raise ValueError(f"give a scale with 2 to {_MOST_POINTS} points in whole steps, such as [1, 7]")
        if self.options and self.type in ("scale", "text"):
            raise ValueError('only a choice or a ranking has options. Add type = "choice"')
        listed = self.type == "choice" or self.options
        if listed and not 2 <= len(self.options) == len(set(self.options)):
            raise ValueError("give two or more options, all different")
        if self.screens_out and (self.type != "choice" or not set(self.screens_out) < set(self.options)):
            raise ValueError("screens_out lists some of a choice's options, and not all")
        return self

    @property
    def points(self) -> range:
        return range(self.scale[0], self.scale[1] + 1, self.step)

    @property
    def ranks_partners(self) -> bool:
        return self.type == "ranking" and not self.options

    def fault(self, answer: object, partners: Sequence[str]) -> str | None:
        """What is wrong with an answer, in words for the participant."""
        options = self.options or partners
        match self.type, answer:
            case "scale", int() if not isinstance(answer, bool) and answer in self.points:
                return None
            case "choice", str() if answer in options:
                return None
            case "ranking", list() if len(answer) == len(options) and all(each in answer for each in options):
                return None
            case "text", str():
                return f"The limit is {MAX_ANSWER} characters." if len(answer) > MAX_ANSWER else None
        return "That is not an answer to it."


class Questionnaire(Settings):
    """One page of questions."""

    kind: Annotated[Literal["questionnaire"], Folded] = Field(description="Says what the file is.")
    about: str = Field(default="", description="For `coplay list`.")
    title: Words = Field(description="The page's heading.")
    intro: str = Field(default="", description="Text before the questions.")
    questions: tuple[SurveyItem, ...] = Field(min_length=1, max_length=100, description="In order.")

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        names = [question.name for question in self.questions]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"questions: two are named {name!r}. Rename one")
        return self

    @property
    def scales(self) -> list[SurveyItem]:
        return [question for question in self.questions if question.type == "scale"]

    @property
    def scored(self) -> bool:
        """Whether it has scales, and all of one range, so that their mean is a score."""
        return len({question.scale for question in self.scales}) == 1

    def score(self, answers: Mapping[str, Any]) -> float | None:
        values = [
            sum(question.scale) - answers[question.name] if question.reverse else answers[question.name]
            for question in self.scales
            if question.name in answers
        ]
        return fmean(values) if values and self.scored else None

    def asked(self, partners: Sequence[str]) -> list[SurveyItem]:
        """The questions for somebody who met these partners. One alone cannot be ranked."""
        return [each for each in self.questions if len(partners) > 1 or not each.ranks_partners]

    def screens_out(self, answers: Mapping[str, Any]) -> bool:
        """Whether an answer makes the participant ineligible."""
        return any(answers.get(question.name) in question.screens_out for question in self.questions)

    def checked(self, given: Mapping[str, Any], partners: Sequence[str]) -> dict[str, Answer]:
        """The answers that a page sent, without the blank ones. Raises BadInput if any is unsound."""
        if given.keys() - {question.name for question in self.questions}:
            raise BadInput("An answer belongs to no question on this page.")
        answers = {}
        for number, question in enumerate(self.asked(partners), 1):
            answer = given.get(question.name)
            if answer is None or (isinstance(answer, str) and not answer.strip()):
                if not question.optional:
                    raise BadInput(f"Question {number} needs an answer.")
            elif fault := question.fault(answer, partners):
                raise BadInput(f"Question {number}: {fault}")
            else:
                answers[question.name] = answer
        return answers


def load_questionnaire(source: str | Path, beside: Path = Path()) -> Questionnaire:
    """The questionnaire of a shipped name or a file."""
    path = find(source, "experiments/questionnaires", "questionnaire", beside)
    table = read_toml(path)
    if fold(table.get("kind")) != "questionnaire":
        raise BadInput(f'{path}: this is not a questionnaire. One begins with kind = "questionnaire".')
    return validate(Questionnaire, table, Source({path: read_text(path)}))
