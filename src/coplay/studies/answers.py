"""Participants' answers as columns of results.csv, as rows of answers.csv, and as sections of the report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from coplay.measures.statistics import mean_interval
from coplay.reports.blocks import Block, Section, Table, TableCell, count, estimate_cell
from coplay.studies.manifest import StudyManifest
from coplay.studies.questionnaire import SurveyItem
from coplay.studies.schedule import partners_of
from coplay.studies.store import Participant

_MOST_QUOTED = 200


class AnswerRow(NamedTuple):
    """One answer, or one questionnaire's score."""

    participant: str
    condition: int | None
    """None if it is about no one condition."""
    column: str
    value: Any


def entries_of(
    manifest: StudyManifest, person: Participant, given: Mapping[int, Mapping[str, Any]]
) -> Iterator[AnswerRow]:
    """A ranking of partners becomes a rank under each condition, with 1 for the first."""
    conditions = {met.hat: met.condition for met in partners_of(person.steps)}
    for index, answers in given.items():
        step = person.steps[index]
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


def questions_of(manifest: StudyManifest) -> dict[str, SurveyItem]:
    """By column."""
    forms = manifest.questionnaires
    return {f"{name}.{question.name}": question for name in forms for question in forms[name].questions}


def answer_columns(manifest: StudyManifest) -> list[str]:
    return [*(name for name, form in manifest.questionnaires.items() if form.scored), *questions_of(manifest)]


def compared_columns(manifest: StudyManifest) -> list[str]:
    """Those that get a chart and paired differences: scores by condition, and ranks."""
    protocol = manifest.protocol
    forms = protocol.after_each + (protocol.at_end if protocol.assignment == "between" else ())
    ranks = [column for column, question in questions_of(manifest).items() if question.ranks_partners]
    return [*(name for name in forms if manifest.questionnaires[name].scored), *ranks]


def answer_sections(
    manifest: StudyManifest, entries: Sequence[AnswerRow], names: Sequence[str]
) -> list[Section]:
    """`names` are those of the conditions."""
    values: dict[tuple[str, int | None], list[Any]] = {}
    for entry in entries:
        values.setdefault((entry.column, entry.condition), []).append(entry.value)
    titles: dict[int | None, str] = {**dict(enumerate(names)), None: "All"}
    blocks: list[Block] = []
    for name, form in manifest.questionnaires.items():
        columns = {f"{name}.{each.name}": each for each in form.questions if each.type != "text"}
        under = [each for each in titles if any((column, each) in values for column in columns)]
        rows = [
            row
            for column, question in columns.items()
            for row in _summed_up(question, [values.get((column, each), []) for each in under])
        ]
        if under:
            caption = f"`{name}`: means with 95% intervals, or how many gave each answer."
            blocks.append(Table([form.title, *(titles[each] for each in under)], rows, caption))
    questions = questions_of(manifest)
    quoted = [
        (entry.participant, titles[entry.condition], entry.column, entry.value)
        for entry in entries
        if entry.column in questions and questions[entry.column].type == "text"
    ]
    caption = "answers.csv has them all." * (len(quoted) > _MOST_QUOTED)
    texts = Table(("Participant", "Condition", "Question", "Answer"), quoted[:_MOST_QUOTED], caption, words=4)
    return [Section("Answers", blocks), Section("In their own words", [texts] if quoted else [])]


def _summed_up(question: SurveyItem, samples: Sequence[Sequence[Any]]) -> Iterator[list[str | TableCell]]:
    if question.type == "scale" or question.ranks_partners:
        first, last = question.scale
        note = "mean rank, 1 is first" if question.ranks_partners else f"{first} to {last}"
        note += ", turned round in the score" * question.reverse
        yield [TableCell(question.text, note), *(estimate_cell(mean_interval(sample)) for sample in samples)]
        return
    tallies = [Counter(sample) for sample in samples]
    answers = (
        question.options
        if question.type == "choice"
        else [each for each, _ in sum(tallies, Counter()).most_common(10)]
    )
    for answer in answers:
        yield [TableCell(question.text, answer), *(count(each[answer] if each else None) for each in tallies)]
