"""What each page of a study says, as JSON for the browser to lay out."""

from typing import Any

from coplay.studies.lobby import Lobby
from coplay.studies.questionnaire import MAX_ANSWER, SurveyItem
from coplay.studies.schedule import Step, partners_of
from coplay.studies.store import Participant
from coplay.studies.study import Study

_RECORDED = (
    "# What is recorded\n\n"
    "Your moves, your messages and your answers are saved under a random id, with the speed of your "
    "connection and the times when the game is not in front. An id from the link that brought you here is "
    "kept apart from them."
)
_SENT_TO_A_MODEL = (
    "What you type in the chat or say about a game, and what happens in it, is sent to the provider of a "
    "language model. Please type nothing personal."
)


def consent_text(study: Study) -> str:
    """The same for everybody, so that it betrays no condition."""
    return "\n\n".join([study.file.consent.strip(), _RECORDED, *[_SENT_TO_A_MODEL] * study.uses_model])


async def front_page(hall: Lobby) -> dict[str, Any]:
    file = hall.study.file
    return {
        "id": hall.store.manifest.id,
        "title": file.title,
        "consent": consent_text(hall.study),
        "parameter": file.recruitment_parameter,
        "full": await hall.stored(hall.store.is_full, hall.study),
    }


async def page_of(hall: Lobby, participant: Participant) -> dict[str, Any]:
    study, step = hall.study, participant.at
    page = {
        "kind": step.kind,
        "participant": participant.id,
        "step": participant.step,
        "steps": len(participant.steps),
    }
    match step.kind:
        case "instructions":
            return page | {"text": study.file.instructions}
        case "game":
            return page | await _game(hall, participant)
        case "form":
            return page | _form(hall, participant)
    code = await hall.stored(hall.store.code, study, participant.id)
    return page | {"text": study.file.thanks, "code": code}


def game_title(steps: list[Step], index: int) -> str:
    games = [at for at, step in enumerate(steps) if step.kind == "game" and step.condition is not None]
    return f"Game {games.index(index) + 1} of {len(games)}" if index in games else "Practice"


async def _game(hall: Lobby, participant: Participant) -> dict[str, Any]:
    sitting, step = hall.sittings.get(participant.id), participant.at
    resumes = bool(sitting and sitting.resumable and sitting.participant.step == participant.step)
    return {
        "title": game_title(participant.steps, participant.step),
        "board": hall.boards.of(step),
        "resumes": resumes,
        "again": not resumes and bool(await hall.stored(hall.store.attempts, participant)),
        "compares": step.position > 1 or step.round > 1,
    }


def _form(hall: Lobby, participant: Participant) -> dict[str, Any]:
    step = participant.at
    form = hall.study.questionnaires[step.form]
    return {
        "title": form.title,
        "intro": form.intro,
        "partner": None if step.condition is None else hall.boards.portrait(step),
        "questions": [_question(hall, participant, question) for question in form.questions],
    }


def _question(hall: Lobby, participant: Participant, question: SurveyItem) -> dict[str, Any]:
    options: list[dict[str, Any]] = [{"value": option, "name": option} for option in question.options]
    if question.ranks_partners:
        options = [{"value": met.hat, **hall.boards.portrait(met)} for met in partners_of(participant.steps)]
    shown = question.model_dump(include={"name", "type", "text", "optional", "low", "high"})
    return shown | {"points": list(question.points), "options": options, "limit": MAX_ANSWER}
