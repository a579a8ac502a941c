"""Drawing a suite, admitting its scenarios, and scoring a seat on a suite of one's own."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

import pytest
from suite_games import score_of

import coplay
from coplay.suite.drawing import draw
from coplay.suite.drawing.families import SHAPES
from coplay.suite.scenarios import PLAIN, load_suite


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.toml")}


def test_a_seed_decides_a_scenario():
    booked = next(number for number, shape in enumerate(SHAPES) if shape.family == "booked")
    for seed, folder in ((5, "first"), (5, "again"), (6, "other")):
        draw.drawn_scenario(seed, Path(folder), booked)
    first, other = files_in("first"), files_in("other")
    assert first == files_in("again") and all(first[name] != other[name] for name in first)


def test_a_drawn_suite_has_its_floors_and_overwrites_nothing(monkeypatch):
    monkeypatch.setattr(draw, "SHAPES", SHAPES[:1])
    monkeypatch.setattr(draw, "ProcessPoolExecutor", ThreadPoolExecutor)
    monkeypatch.setattr("coplay.suite.admission._HEATS", ((1, 1), (5, 1)))
    found = []
    suite = load_suite(draw.draw_suite(5, Path("mine"), 1, lambda _, admission: found.append(admission)))
    (admission,) = found
    assert [each.family for each in suite.scenarios_of()] == ["told", PLAIN, PLAIN]
    assert suite.scenarios[0].floor == admission.player and admission.ceiling > 1.25 * admission.floor
    with pytest.raises(coplay.BadInput, match="not an empty folder"):
        draw.draw_suite(5, Path("mine"), 1)


def test_a_floor_is_found_and_a_scenario_in_which_a_reflex_is_enough_is_named(monkeypatch):
    monkeypatch.setattr("coplay.suite.admission._HEATS", ((1, 1),))
    text = 'kind = "suite"\n[[scenarios]]\nfamily = "mine"\nworld = "cramped_room"\npartner = "typical"\n'
    Path("mine.toml").write_text(text, encoding="utf-8")
    result = coplay.bench("fast", suite="mine.toml", seeds=1, workers=1)
    assert any("cramped_room would not be admitted" in each for each in result.warnings)


def test_an_agent_with_a_personas_hands_plays_at_its_pace():
    quick, expert, novice = (
        coplay.run("cramped_room", [seat], ticks=300).score
        for seat in ("fast", "fast,hands=expert", "fast,hands=novice")
    )
    assert quick > expert > novice > 0
    with pytest.raises(coplay.BadInput, match="novice"):
        coplay.run("cramped_room", ["fast,hands=novise"])


@pytest.mark.parametrize(
    ("family", "reflex"),
    [
        ("watched", "most_fetched,counts=loaded"),
        ("watched", "in_play"),
        ("told", "every_food"),
        ("convention", "sign_table"),
        ("preference", "pattern_bet"),
        ("unaware", "tell_late,waits=6s,unless_fetched=true,if_idle=1.5s"),
        ("unaware", "tell_missed"),
    ],
)
def test_a_reflex_beats_the_fast_mind_where_it_has_something_to_go_by(family, reflex):
    scenario = load_suite().scenarios_of(family)[-1]
    with_it, without = (
        mean(score_of(scenario.with_floor(each), seed) for seed in range(3)) for each in (reflex, "fast_mind")
    )
    assert with_it > without + 40
