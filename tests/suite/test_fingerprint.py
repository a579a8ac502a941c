"""Suite v2 is frozen. A change that fails here makes every published score incomparable."""

import json

from coplay.files.shipped import ROOT
from coplay.suite import fingerprint, references
from coplay.suite.baselines import shipped_baselines
from coplay.suite.fingerprint import fingerprint_of
from coplay.suite.scenarios import PLAIN, load_suite
from coplay.worlds.places import stations_within_reach

V2 = "64be82e8ee50"


def test_v2_plays_as_it_did_when_it_was_frozen_and_all_that_ships_is_of_it(monkeypatch):
    """If it must change, run benchmarks/references.py and benchmarks/suite.py, and rewrite docs/bench.md."""
    suite = load_suite("v2")
    played = {each.name: fingerprint.probed(each) for each in suite.scenarios_of()}
    monkeypatch.setattr(fingerprint, "_kept", lambda scenario: played[scenario.name])
    assert fingerprint_of(suite.scenarios_of()) == V2 == shipped_baselines().fingerprint
    assert V2 in (ROOT / "docs" / "bench.md").read_text("utf-8")
    shipped = json.loads(references.SHIPPED.read_bytes())
    assert all(f"floor {suite.seeds - 1}" in shipped[fingerprint_of([each])] for each in suite.scenarios_of())


def test_half_of_v2_has_one_floor_and_the_candidate_takes_every_seat():
    scored = [each for each in load_suite("v2").scenarios_of() if each.family != PLAIN]
    worlds = [each.with_floor().world for each in scored]
    rooms = [{stations_within_reach(chef.pos, world) for chef in world.start().chefs} for world in worlds]
    assert 2 * sum(len(each) == 1 for each in rooms) >= len(scored)
    assert {each.index for each in scored} == {0, 1, 2} and all(world.kitchen.house_rules for world in worlds)


def test_the_fingerprint_tells_apart_other_partners_and_other_choices_of_scenario():
    suite = load_suite("v2")
    scenario = suite.scenarios_of("told")[0]
    other = scenario.model_copy(update={"partner": (f"{scenario.partner[0]},chatter_every=100s",)})
    assert (
        len(
            {
                fingerprint_of([scenario]),
                fingerprint_of([other]),
                fingerprint_of(suite.scenarios_of("told")[:2]),
            }
        )
        == 3
    )
