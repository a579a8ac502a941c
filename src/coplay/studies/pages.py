"""What each page of a study says, as JSON for the browser to lay out."""

from collections.abc import Mapping
from typing import Any

from coplay.errors import BadInput
from coplay.studies.game_store import SERVER_FAULTS
from coplay.studies.questionnaire import MAX_ANSWER, SurveyItem
from coplay.studies.records import Attempt, Participant
from coplay.studies.recruitment import USED, read_link
from coplay.studies.running import GONE, RunningStudy
from coplay.studies.schedule import Step, partners_of
from coplay.studies.study import Study
from coplay.studies.study_file import seconds

_RECORDED = (
    "# What is recorded\n\n"
    "Your moves, your messages and your answers are saved under a random id, with the speed of your "
    "connection and the times when the game is not in front. Any ids in the link that brought you here are "
    "kept apart from them. You can withdraw from any page, and have your data erased if you wish."
)
_SEEN_BY_OTHERS = (
    "A partner may be another participant or a computer. They see your moves and what you type in a game."
)
_SENT_TO_A_MODEL = (
    "What you type in the chat or say about a game, and what happens in it, is sent to the provider of a "
    "language model. Please type nothing personal."
)
_ENDINGS = {
    "finished": ("You have finished", ""),
    "declined": ("You chose not to take part", "Nothing about you has been saved. Thank you for your time."),
    "screened_out": ("You cannot take part this time", "That is no fault of yours. Thank you for your time."),
    "not_matched": ("No partner came in time", "The study ends here for you. Thank you for waiting."),
    "withdrawn": ("You have withdrawn", "What you did so far is kept. You can still have it erased, below."),
    "erasing": ("You have withdrawn", "Your data will be erased as soon as your last game has closed."),
    "erased": ("Your data has been erased", "Your answers, your games and your ids have been deleted."),
}
_MISSED = {
    "left": "{} could not wait for you any longer, since this page was gone. You go on without it.",
    "interrupted": "{} was interrupted too often, so it is left out. You go on without it.",
}
_WAS = {
    "agent": "a computer program",
    "stand_in": "a computer program",
    "person": "another participant",
    "person_then_stand_in": "another participant, until a computer program took over",
}


def consent_text(study: Study) -> str:
    """The same for everybody, so that it betrays no condition."""
    notes = [_RECORDED, *[_SEEN_BY_OTHERS] * (study.group_size > 1), *[_SENT_TO_A_MODEL] * study.uses_model]
    return "\n\n".join([study.file.consent.strip(), *notes])


async def front_page(run: RunningStudy, query: Mapping[str, str]) -> dict[str, Any]:
    """What anybody may know of the study, and what their link says of them."""
    file = run.study.file
    page = {
        "id": run.store.manifest.id,
        "title": file.title,
        "consent": consent_text(run.study),
        "contact": file.contact,
        "full": await run.stored(run.store.is_full, run.study),
        "minWidth": file.min_width,
        "maxRoundTripMs": seconds(file.max_round_trip) * 1000,
    }
    try:
        recruit = read_link(run.study, query)
    except BadInput as error:
        return page | {"recruit": None, "parameters": {}, "linkFault": str(error)}
    fault = USED if await run.stored(run.store.recruits.is_used, recruit.id) else None
    return page | {"recruit": recruit.id, "parameters": recruit.parameters, "linkFault": fault}


def ending_page(study: Study, outcome: str, code: str | None) -> dict[str, Any]:
    """The last page of somebody whose part ended in this way."""
    title, text = _ENDINGS[outcome]
    page = {
        "kind": "done",
        "outcome": outcome,
        "title": title,
        "text": text or study.file.thanks,
        "code": code,
    }
    # An address that does not carry the code tells the platform that the study was completed.
    url = study.file.completion_url or ""
    is_right = code if "{code}" in url.lower() else outcome == "finished"
    return page | {"url": url if url and is_right else None}


async def page_of(run: RunningStudy, participant: Participant) -> dict[str, Any]:
    """The page that a participant is to see now."""
    study, step = run.study, participant.at
    page: dict[str, Any] = {"kind": step.kind, "participant": participant.id}
    page |= {"step": participant.step, "steps": len(participant.steps)}
    if participant.ended:
        return page | await _ending(run, participant)
    page |= _missed(participant, await run.stored(run.store.games.of, participant.id))
    if unrated := await run.stored(run.store.games.unrated, participant.id):
        return page | _game(run, participant, unrated.step) | {"kind": "rating", "score": unrated.score}
    match step.kind:
        case "instructions":
            return page | {"text": study.file.instructions}
        case "lobby":
            return page | {"partners": study.group_size - 1}
        case "game":
            return page | _game(run, participant, participant.step) | await _standing(run, participant)
        case "form":
            return page | _form(run, participant)
    return page | await _ending(run, participant)


def game_title(steps: list[Step], index: int) -> str:
    """What the game of this step is called, such as `Game 2 of 3`."""
    games = [at for at, step in enumerate(steps) if step.kind == "game" and step.condition is not None]
    return f"Game {games.index(index) + 1} of {len(games)}" if index in games else "Practice"


async def _ending(run: RunningStudy, participant: Participant) -> dict[str, Any]:
    study = run.study
    if participant.erasing:
        code = study.file.withdrawn_code if participant.ended == "erasing" else None
        return ending_page(study, "erasing", code) | {"participant": None}
    code, parameters = await run.stored(run.store.recruits.code, study, participant)
    page = ending_page(study, participant.outcome, code) | {"parameters": parameters}
    if study.hides_people:
        games = await run.stored(run.store.games.of, participant.id)
        page["debrief"] = _debrief(participant, games)
    return page


def _missed(participant: Participant, games: list[Attempt]) -> dict[str, str]:
    """A notice for the page that follows a game which they did not get to the end of."""
    if not games or games[-1].status not in _MISSED or games[-1].step == participant.step:
        return {}
    steps, last = participant.steps, games[-1]
    if not all(step.skipped for step in steps[last.step + 1 : participant.step]):
        return {}
    return {"notice": _MISSED[last.status].format(game_title(steps, last.step))}


def _debrief(participant: Participant, games: list[Attempt]) -> list[str]:
    """Who each partner was, now that it can change no answer."""
    last = {game.step: game for game in games if participant.steps[game.step].condition is not None}
    return [
        f"In {game_title(participant.steps, step).lower()}, your partner was {_WAS[game.played_with]}."
        for step, game in last.items()
        if game.status != "skipped"
    ]


def _game(run: RunningStudy, participant: Participant, index: int) -> dict[str, Any]:
    step = participant.steps[index]
    return {
        "step": index,
        "title": game_title(participant.steps, index),
        "board": run.boards.of(step, participant.member),
        "practice": step.condition is None,
        "compares": any(
            each.kind == "game" and each.position and not each.skipped for each in participant.steps[:index]
        ),
    }


async def _standing(run: RunningStudy, participant: Participant) -> dict[str, Any]:
    """`resumes` says how a game that they have begun stands, and `again` why one must begin anew."""
    visit = run.visits.get(participant.id)
    if visit and visit.participant.step == participant.step:
        begun = visit.page.shown["phase"] in ("countdown", "playing", "paused")
        return {"resumes": "elsewhere" if visit.page.link else "held" if begun else "waiting", "again": None}
    tries = await run.stored(run.store.games.attempts, participant)
    if not tries:
        return {"resumes": None, "again": None}
    causes = dict.fromkeys(SERVER_FAULTS, "server") | {GONE: "away"}
    again = "unserved" if tries[-1].status == "unserved" else causes.get(tries[-1].cause, "failed")
    left = run.study.file.practice_tries - sum(each.status == "unserved" for each in tries)
    return {"resumes": None, "again": again, "triesLeft": left}


def _form(run: RunningStudy, participant: Participant) -> dict[str, Any]:
    step = participant.at
    form = run.study.questionnaires[step.form]
    asked = form.asked([met.hat for met in partners_of(participant.steps)])
    return {
        "title": form.title,
        "intro": form.intro,
        "partner": None if step.condition is None else run.boards.portrait(step, participant.member),
        "questions": [_question(run, participant, question) for question in asked],
    }


def _question(run: RunningStudy, participant: Participant, question: SurveyItem) -> dict[str, Any]:
    options: list[dict[str, Any]] = [{"value": option, "name": option} for option in question.options]
    if question.ranks_partners:
        met = partners_of(participant.steps)
        options = [{"value": each.hat, **run.boards.portrait(each, participant.member)} for each in met]
    shown = question.model_dump(include={"name", "type", "text", "optional", "low", "high"})
    return shown | {"points": list(question.points), "options": options, "limit": MAX_ANSWER}
