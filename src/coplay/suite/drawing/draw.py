"""Draws a whole suite into a folder, and keeps of each shape the first scenario that is admitted."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from coplay.errors import BadInput
from coplay.files.saving import check_folder, save
from coplay.files.settings import as_toml
from coplay.files.shipped import SUITE_FILE
from coplay.match.view import Frame
from coplay.reference_players.catalogue import FAST_MIND
from coplay.suite.admission import FIRST_SEED, Admission, judge, play
from coplay.suite.drawing.families import FAMILIES, SHAPES, Drawn
from coplay.suite.scenarios import PLAIN, Scenario
from coplay.worlds.generated.floor_plan import Dice
from coplay.worlds.rng import derive

ATTEMPTS = 3
SEEDS = 8
"""Of a default run."""
_TIMED_GAMES = 3
_NEAR_MISS = 1.15
"""With less room than this above the floor, the fault is the family's, and another map would not mend it."""
_PLAIN = (("burgers", "typical", 2), ("chopped_soups", "expert,moves=stepwise", 1))
"""The menu, the partner and the candidate's seat of each scenario in which nothing is hidden."""


def draw_suite(
    seed: int,
    folder: Path,
    workers: int,
    report: Callable[[Scenario, Admission], None] = lambda scenario, admission: None,
) -> Path:
    """Draw and admit a suite. The same seed gives the same files.

    Args:
        seed: Decides every map, menu, partner and phrase.
        folder: A new or empty folder, which also gives the suite its name.
        workers: How many processes play.
        report: Is told of each scenario as it is settled.

    Returns:
        The suite's file. A scenario of which no attempt was admitted is in it, outside the score.

    Raises:
        BadInput: The folder is not empty, or cannot be written to.
    """
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(
            f"{folder}: this is not an empty folder. Choose another, so that nothing is overwritten."
        )
    check_folder(folder)
    scenarios = []
    with ProcessPoolExecutor(workers) as pool:
        for scenario, admission in pool.map(partial(_admitted, seed, folder), range(len(SHAPES))):
            report(scenario, admission)
            scenarios.append(scenario)
    for number, (menu, partner, seat) in enumerate(_PLAIN, 1):
        world = f"generated:{derive(seed, PLAIN, number) % 1_000_000},menu={menu}"
        label = f"{PLAIN}_{number}"
        scenarios.append(
            Scenario(family=PLAIN, world=world, partner=(partner,), seat=seat, floor=FAST_MIND, label=label)
        )
    tables = [each.model_dump(mode="json", exclude_defaults=True, exclude={"folder"}) for each in scenarios]
    about = f"Drawn from the seed {seed}"
    save(folder / SUITE_FILE, as_toml({"kind": "suite", "about": about, "seeds": SEEDS, "scenarios": tables}))
    return folder / SUITE_FILE


def drawn_scenario(seed: int, folder: Path, number: int, attempt: int = 0) -> Scenario:
    """Write the files of one attempt at the shape of this index. It has no floor yet."""
    shape = SHAPES[number]
    drawn = FAMILIES[shape.family](Dice(derive(seed, "suite", number), attempt), shape)
    name = f"{shape.family}_{sum(each.family == shape.family for each in SHAPES[: number + 1])}"
    partners = [f"human_input/{name}_{role}.toml" for role in ("partner", "helper")[: len(drawn.partners)]]
    for path, persona in zip(partners, drawn.partners, strict=True):
        _write(folder / path, persona)
    scenario = Scenario(
        family=shape.family,
        world=f"worlds/{name}.toml",
        partner=tuple(partners),
        seat=shape.seat,
        folder=folder,
    )
    _write(folder / scenario.world, drawn.kitchen)
    if drawn.slack:
        _write(folder / scenario.world, _timed(drawn, scenario))
    return scenario


def _admitted(seed: int, folder: Path, number: int) -> tuple[Scenario, Admission]:
    for attempt in range(ATTEMPTS):
        scenario = drawn_scenario(seed, folder, number, attempt)
        admission = judge(scenario)
        if admission.admitted or admission.ceiling < _NEAR_MISS * admission.floor:
            break
    return scenario.model_copy(update={"floor": admission.player, "scored": admission.admitted}), admission


def _timed(drawn: Drawn, scenario: Scenario) -> dict[str, Any]:
    """The kitchen with deadlines that leave the wanted slack over the oracle's time on this map."""
    setup, (name, source) = scenario.with_ceiling(), next(iter(drawn.kitchen["orders"].items()))
    times: list[int] = []

    def watch(frame: Frame) -> None:
        served = (each.order for each in frame.events if each.kind == "served")
        times.extend(frame.tick - order.opened for order in served if order and order.source == name)

    for number in range(_TIMED_GAMES):
        play(setup, FIRST_SEED - 1 - number, watch)
    if not times:
        return drawn.kitchen
    lives = [round(median(times) + seconds * 1000 / setup.world.tick_ms) for seconds in drawn.slack]
    dishes = drawn.kitchen["dishes"]
    return drawn.kitchen | {
        "dishes": dishes | {dish: dishes[dish] | {"deadline": max(lives)} for dish in source["dishes"]},
        "orders": drawn.kitchen["orders"]
        | {name: source | {"patience": [round(life / max(lives), 2) for life in lives]}},
    }


def _write(path: Path, table: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    save(path, as_toml(table))
