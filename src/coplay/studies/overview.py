"""What the researcher's page shows: progress, and the health of the games under way."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

from coplay.experiments.folder import SavedCondition
from coplay.measures.numbers import quantile
from coplay.studies.pages import game_title
from coplay.studies.records import Participant
from coplay.studies.running import RunningStudy, Visit
from coplay.studies.store import Store
from coplay.studies.study_game import StudyGame

_MOST_LISTED = 200
_WITH_STAND_IN = ("stand_in", "person_then_stand_in")


def condition_name(cell: SavedCondition, several_worlds: bool) -> str:
    levels = (f"{key} {level}" for key, level in cell.levels.items() if level is not None)
    return " · ".join([*[cell.world] * several_worlds, cell.team, *levels])


async def overview(run: RunningStudy, games: Sequence[StudyGame]) -> dict[str, Any]:
    """All that the researcher's page shows, as JSON."""
    manifest = run.store.manifest
    several = len({cell.world for cell in manifest.conditions}) > 1
    names = [condition_name(cell, several) for cell in manifest.conditions]
    progress = await run.stored(_progress, run.store, names)
    playing = [game for game in games if game.state == "playing"]
    waits = Counter(visit.page.shown["phase"] for visit in run.visits.values() if visit.page.link)
    return {
        "name": manifest.name,
        "about": manifest.about,
        "maxGames": run.study.file.max_games,
        "groupSize": manifest.group_size,
        **progress,
        "playing": len(playing),
        "waiting": {"lobby": waits["lobby"], "partner": waits["gathering"], "kitchen": waits["waiting"]},
        "games": [
            _health(game, seat, visit, names) for game in playing for seat, visit in game.visits.items()
        ],
        "troubles": run.troubles,
    }


def _progress(store: Store, names: list[str]) -> dict[str, Any]:
    people, attempts = store.everyone()
    steps = {each.id: each.steps for each in people}
    # A shared game has an attempt for each of its people, and counts once.
    games = {
        (each.shared or each.participant, each.step, each.attempt): each
        for each in attempts
        if each.status != "left"
    }
    ended: Counter[tuple[int | None, bool]] = Counter(
        (
            steps[game.participant][game.step].condition,
            game.status == "finished" and game.played_with not in _WITH_STAND_IN,
        )
        for game in games.values()
        if game.status != "playing"
    )
    broken = Counter(game.participant for game in attempts if game.status not in ("playing", "finished"))
    return {
        "joined": len(people),
        "completed": sum(each.finished is not None for each in people),
        "outcomes": Counter(each.outcome for each in people),
        "departures": store.departures(),
        "withoutId": store.recruits.without_id(),
        "block": store.manifest.block * store.manifest.group_size,
        "conditions": [
            {"name": name, "finished": ended[index, True], "interrupted": ended[index, False]}
            for index, name in enumerate(names)
        ],
        "participants": [
            {
                "id": each.id,
                "group": each.group,
                "at": _place(each),
                "share": each.step / (len(each.steps) - 1),
                "interrupted": broken[each.id],
                "idle_s": time.time() - each.active,
            }
            for each in people[: -_MOST_LISTED - 1 : -1]
        ],
    }


def _place(participant: Participant) -> str:
    step = participant.at
    if participant.outcome:
        return participant.outcome.replace("_", " ").capitalize()
    if step.kind == "game":
        return game_title(participant.steps, participant.step)
    return f"Questionnaire: {step.form}" if step.kind == "form" else step.kind.capitalize()


def _health(game: StudyGame, seat: int, visit: Visit, names: list[str]) -> dict[str, Any]:
    live, condition = game.live, game.step.condition
    player = next((each for each in live.players if each.seat == seat), None) if live else None
    scene = player.scene if player else None
    return {
        "participant": visit.participant.id,
        "condition": "practice" if condition is None else names[condition],
        "phase": visit.page.shown["phase"] if visit.page.link else "disconnected",
        "share": scene["tick"] / game.setup.world.ticks if scene else 0,
        "score": scene["score"] if scene else None,
        "late_p99_ms": quantile(Counter(live.late_ms), 0.99) if live else None,
        "rtt_ms": player.keyboard.rtt_ms if player else None,
        "focused": player.keyboard.focused if player else True,
        "thoughts_failed": live.thoughts_failed if live else 0,
    }
