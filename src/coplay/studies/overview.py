"""What the researcher's page shows: progress, and the health of the games under way."""

import time
from collections import Counter
from typing import Any

from coplay.experiments.folder import SavedCondition
from coplay.measures.numbers import quantile
from coplay.studies.live_game import LiveGame
from coplay.studies.lobby import Lobby
from coplay.studies.pages import game_title
from coplay.studies.store import Participant, Store

_MOST_LISTED = 200


def condition_name(cell: SavedCondition, several_worlds: bool) -> str:
    levels = (f"{key} {level}" for key, level in cell.levels.items() if level is not None)
    return " · ".join([*[cell.world] * several_worlds, cell.team, *levels])


async def overview(hall: Lobby) -> dict[str, Any]:
    manifest = hall.store.manifest
    several = len({cell.world for cell in manifest.conditions}) > 1
    names = [condition_name(cell, several) for cell in manifest.conditions]
    return {
        "name": manifest.name,
        "about": manifest.about,
        "maxGames": hall.study.file.max_games,
        **await hall.stored(_progress, hall.store, names),
        "games": [_health(sitting, names) for sitting in hall.sittings.values()],
        "troubles": list(hall.troubles),
    }


def _progress(store: Store, names: list[str]) -> dict[str, Any]:
    people, games = store.everyone()
    steps = {each.id: each.steps for each in people}
    ended = Counter((steps[game.participant][game.step].condition, game.status) for game in games)
    broken = Counter(game.participant for game in games if game.status in ("interrupted", "stopped"))
    latest = sorted(people, key=lambda each: each.active, reverse=True)[:_MOST_LISTED]
    return {
        "joined": len(people),
        "completed": sum(each.finished is not None for each in people),
        "block": store.manifest.block,
        "conditions": [
            {
                "name": name,
                "finished": ended[index, "finished"],
                "interrupted": ended[index, "interrupted"] + ended[index, "stopped"],
            }
            for index, name in enumerate(names)
        ],
        "participants": [
            {
                "id": each.id,
                "at": _place(each),
                "share": each.step / (len(each.steps) - 1),
                "interrupted": broken[each.id],
                "idle_s": time.time() - each.active,
            }
            for each in latest
        ],
    }


def _place(participant: Participant) -> str:
    step = participant.at
    if step.kind == "game":
        return game_title(participant.steps, participant.step)
    return f"Questionnaire: {step.form}" if step.kind == "form" else step.kind.capitalize()


def _health(sitting: LiveGame, names: list[str]) -> dict[str, Any]:
    condition, state = sitting.participant.at.condition, sitting.game.match.state if sitting.game else None
    return {
        "participant": sitting.participant.id,
        "condition": "practice" if condition is None else names[condition],
        "phase": sitting.shown["phase"] if sitting.link else "disconnected",
        "share": state.tick / sitting.condition.setup.world.ticks if state else 0,
        "score": state.score if state else None,
        "late_p99_ms": quantile(Counter(sitting.late_ms), 0.99),
        "rtt_ms": sitting.seat.rtt_ms,
        "focused": sitting.seat.focused,
        "thoughts_failed": sitting.thoughts_failed,
    }
