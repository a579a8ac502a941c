"""Participants' answers as columns of results.csv, as rows of answers.csv, and as sections of the report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from coplay.measures.statistics import mean_interval
from coplay.reports.blocks import NOTHING, Block, Section, Table, TableCell, count, estimate_cell, heading
from coplay.studies.manifest import StudyManifest
from coplay.studies.questionnaire import SurveyItem
from coplay.studies.records import Participant
from coplay.teamwork.messages import Message

_MOST_QUOTED = 200
END_CARD = {
    "end_rating": SurveyItem(name="stars", text="How was your partner?", scale=(1, 5), low="1 ★", high="5 ★"),
    "end_preference": SurveyItem(
        name="better",
        text="Compared with the last game, this one was",
        type="choice",
        options=("Worse", "Better"),
    ),
    "end_comment": SurveyItem(name="comment", text="Anything to tell your partner?", type="text"),
}
"""The questions on the card after a game, by column."""


class AnswerRow(NamedTuple):
    """One answer, or one questionnaire's score."""

    participant: str
    condition: int | None
    """None if it is about no one condition."""
    column: str
    value: Any
    unit: int | None = None
    """The participant or the group whose value it is in the statistics. None if it is in no mean."""


def entries_of(
    manifest: StudyManifest, person: Participant, given: Mapping[int, Mapping[str, Any]]
) -> Iterator[AnswerRow]:
    """A ranking of partners becomes a rank under each condition, with 1 for the first.

    Where each person meets one condition, the final questionnaires are about that one.
    """
    games, protocol = [step for step in person.steps if step.round == 1], manifest.protocol
    conditions = {met.hat: met.condition for met in games}
    for index, answers in given.items():
        step = person.steps[index]
        if protocol.assignment == "between" and step.form in protocol.at_end:
            step = step._replace(condition=games[0].condition)
        form = manifest.questionnaires[step.form]
        if (score := form.score(answers)) is not None:
            yield AnswerRow(person.id, step.condition, step.form, score)
        for question in form.questions:
            column, answer = f"{step.form}.{question.name}", answers.get(question.name)
            if answer is not None and question.ranks_partners:
                yield from (
                    AnswerRow(person.id, conditions[hat], column, rank) for rank, hat in enumerate(answer, 1)
                )
            elif answer is not None:
                value = " > ".join(answer) if isinstance(answer, list) else answer
                yield AnswerRow(person.id, step.condition, column, value)


def end_card(feedback: Iterable[Message]) -> dict[str, Any]:
    """What somebody said after a game, by the columns of END_CARD."""
    given: dict[str, Any] = {}
    for message in feedback:
        if message.kind == "rating":
            given["end_rating"] = message.grade
        elif message.kind == "preference":
            given["end_preference"] = "Better" if message.grade == 1 else "Worse"
        elif message.kind == "comment":
            given["end_comment"] = message.text
    return given


def questions_of(manifest: StudyManifest) -> dict[str, SurveyItem]:
    """By column."""
    forms = manifest.questionnaires
    return {f"{name}.{question.name}": question for name in forms for question in forms[name].questions}


def answer_columns(manifest: StudyManifest) -> list[str]:
    return [*(name for name, form in manifest.questionnaires.items() if form.scored), *questions_of(manifest)]


def compared_columns(manifest: StudyManifest) -> list[str]:
    """Those that get a chart and differences: scores by condition, ranks and ratings."""
    protocol = manifest.protocol
    forms = protocol.after_each + (protocol.at_end if protocol.assignment == "between" else ())
    ranks = [column for column, question in questions_of(manifest).items() if question.ranks_partners]
    ratings = ["end_rating"] * ("rating" in protocol.feedback)
    return [*(name for name in forms if manifest.questionnaires[name].scored), *ranks, *ratings]


def column_titles(manifest: StudyManifest) -> dict[str, str]:
    """For each of the compared columns, a name that says which way it runs."""
    titles = dict.fromkeys(compared_columns(manifest), "Rank (1 is first choice)")
    for name, form in manifest.questionnaires.items():
        if form.scored:
            first, last = form.scales[0].scale
            titles[name] = f"{heading(name)} ({first} to {last})"
    return titles | {"end_rating": "Rating of the partner (1 to 5 stars)"}


def answer_sections(
    manifest: StudyManifest, entries: Sequence[AnswerRow], names: Sequence[str]
) -> list[Section]:
    """A table for each questionnaire and for the cards after the games, and what people wrote.

    Args:
        manifest: The study.
        entries: All answers, and all that was given on those cards.
        names: Those of the conditions.
    """
    counted: dict[tuple[str, int | None], list[AnswerRow]] = {}
    for entry in (each for each in entries if each.unit is not None):
        counted.setdefault((entry.column, entry.condition), []).append(entry)
    titles: dict[int | None, str] = {**dict(enumerate(names)), None: "All"}
    unit = (
        "" if manifest.group_size == 1 else " The answers within a group are averaged first, and n is groups."
    )
    forms = [
        (form.title, f"`{name}`: ", {f"{name}.{each.name}": each for each in form.questions})
        for name, form in manifest.questionnaires.items()
    ]
    blocks: list[Block] = []
    for title, name, questions in (*forms, ("The card after each game", "", END_CARD)):
        columns = {column: each for column, each in questions.items() if each.type != "text"}
        under = [each for each in titles if any((column, each) in counted for column in columns)]
        rows = [
            row
            for column, question in columns.items()
            for row in _summed_up(question, [counted.get((column, each), []) for each in under])
        ]
        if under:
            caption = f"{name}Means with 95% intervals, or how many gave each answer.{unit}"
            blocks.append(Table([title, *(titles[each] for each in under)], rows, caption))
    questions = questions_of(manifest) | END_CARD
    quoted = [
        (entry.participant, titles[entry.condition], questions[entry.column].text, entry.value)
        for entry in entries
        if entry.column in questions and questions[entry.column].type == "text"
    ]
    caption = "answers.csv has them all." * (len(quoted) > _MOST_QUOTED)
    texts = Table(("Participant", "Condition", "Question", "Answer"), quoted[:_MOST_QUOTED], caption, words=4)
    return [Section("Answers", blocks), Section("In their own words", [texts] if quoted else [])]


def _summed_up(
    question: SurveyItem, samples: Sequence[Sequence[AnswerRow]]
) -> Iterator[list[str | TableCell]]:
    if question.type == "scale" or question.ranks_partners:
        first, last = question.scale
        note = f"from {first}, “{question.low}”, to {last}, “{question.high}”"
        note += "; turned round in the score" * question.reverse
        note = "mean rank: 1 is the first choice, so lower is better" if question.ranks_partners else note
        yield [TableCell(question.text, note), *map(_mean_by_unit, samples)]
        return
    tallies = [Counter(entry.value for entry in sample) for sample in samples]
    answers = (
        question.options
        if question.type == "choice"
        else [each for each, _ in sum(tallies, Counter()).most_common(10)]
    )
    for answer in answers:
        note = answer if question.type == "choice" else f"first choice first: {answer}"
        cells = (
            TableCell(count(each[answer]), f"of {each.total()}") if each else NOTHING for each in tallies
        )
        yield [TableCell(question.text, note), *cells]


def _mean_by_unit(sample: Sequence[AnswerRow]) -> TableCell:
    units: dict[int | None, list[float]] = {}
    for entry in sample:
        units.setdefault(entry.unit, []).append(entry.value)
    cell = estimate_cell(mean_interval([fmean(values) for values in units.values()]))
    return cell._replace(small=", ".join(filter(None, [cell.small, f"n = {len(units)}" * bool(units)])))
