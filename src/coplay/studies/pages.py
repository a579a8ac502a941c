"""What each page of a study says, as JSON for the browser to lay out."""

from typing import Any

from coplay.studies.live_game import LiveGame
from coplay.studies.questionnaire import MAX_ANSWER, SurveyItem
from coplay.studies.running import RunningStudy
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


async def front_page(run: RunningStudy) -> dict[str, Any]:
    file = run.study.file
    return {
        "id": run.store.manifest.id,
        "title": file.title,
        "consent": consent_text(run.study),
        "parameter": file.recruitment_parameter,
        "full": await run.stored(run.store.is_full, run.study),
    }


async def page_of(run: RunningStudy, participant: Participant, live: LiveGame | None) -> dict[str, Any]:
    study, step = run.study, participant.at
    page: dict[str, Any] = {"kind": step.kind, "participant": participant.id}
    page |= {"step": participant.step, "steps": len(participant.steps)}
    match step.kind:
        case "instructions":
            return page | {"text": study.file.instructions}
        case "game":
            return page | await _game(run, participant, live)
        case "form":
            return page | _form(run, participant)
    code = await run.stored(run.store.code, study, participant.id)
    return page | {"text": study.file.thanks, "code": code}


def game_title(steps: list[Step], index: int) -> str:
    games = [at for at, step in enumerate(steps) if step.kind == "game" and step.condition is not None]
    return f"Game {games.index(index) + 1} of {len(games)}" if index in games else "Practice"


async def _game(run: RunningStudy, participant: Participant, live: LiveGame | None) -> dict[str, Any]:
    step = participant.at
    resumes = bool(live and live.resumable and live.participant.step == participant.step)
    return {
        "title": game_title(participant.steps, participant.step),
        "board": run.boards.of(step),
        "resumes": resumes,
        "again": not resumes and bool(await run.stored(run.store.attempts, participant)),
        "compares": step.position > 1 or step.round > 1,
    }


def _form(run: RunningStudy, participant: Participant) -> dict[str, Any]:
    step = participant.at
    form = run.study.questionnaires[step.form]
    return {
        "title": form.title,
        "intro": form.intro,
        "partner": None if step.condition is None else run.boards.portrait(step),
        "questions": [_question(run, participant, question) for question in form.questions],
    }


def _question(run: RunningStudy, participant: Participant, question: SurveyItem) -> dict[str, Any]:
    options: list[dict[str, Any]] = [{"value": option, "name": option} for option in question.options]
    if question.ranks_partners:
        options = [{"value": met.hat, **run.boards.portrait(met)} for met in partners_of(participant.steps)]
    shown = question.model_dump(include={"name", "type", "text", "optional", "low", "high"})
    return shown | {"points": list(question.points), "options": options, "limit": MAX_ANSWER}
