"""What the researcher's page shows: progress, and the health of the games under way."""

import time
from collections import Counter
from typing import Any

from coplay.experiments.folder import SavedCondition
from coplay.measures.numbers import quantile
from coplay.studies.live_game import LiveGame
from coplay.studies.pages import game_title
from coplay.studies.running import RunningStudy
from coplay.studies.store import Participant, Store

_MOST_LISTED = 200


def condition_name(cell: SavedCondition, several_worlds: bool) -> str:
    levels = (f"{key} {level}" for key, level in cell.levels.items() if level is not None)
    return " · ".join([*[cell.world] * several_worlds, cell.team, *levels])


async def overview(run: RunningStudy, games: dict[str, LiveGame]) -> dict[str, Any]:
    manifest = run.store.manifest
    several = len({cell.world for cell in manifest.conditions}) > 1
    names = [condition_name(cell, several) for cell in manifest.conditions]
    return {
        "name": manifest.name,
        "about": manifest.about,
        "maxGames": run.study.file.max_games,
        **await run.stored(_progress, run.store, names),
        "games": [_health(live, names) for live in games.values()],
        "troubles": list(run.troubles),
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


def _health(live: LiveGame, names: list[str]) -> dict[str, Any]:
    condition, state = live.participant.at.condition, live.game.match.state if live.game else None
    return {
        "participant": live.participant.id,
        "condition": "practice" if condition is None else names[condition],
        "phase": live.shown["phase"] if live.link else "disconnected",
        "share": state.tick / live.condition.setup.world.ticks if state else 0,
        "score": state.score if state else None,
        "late_p99_ms": quantile(Counter(live.late_ms), 0.99),
        "rtt_ms": live.seat.rtt_ms,
        "focused": live.seat.focused,
        "thoughts_failed": live.thoughts_failed,
    }
