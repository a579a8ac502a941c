import json

import pytest
from suite_games import Spy, first_of, frames_of, score_of

import coplay
from coplay.agents.planning.prompt import prompter_for
from coplay.files.settings import read_toml
from coplay.files.shipped import ROOT
from coplay.games.seats import resolve_seat
from coplay.measures.facts import FAVOURITE, OVERLOOKED, HiddenFacts
from coplay.suite.scenarios import PLAIN, load_suite, resolve_candidate

CANDIDATE, FAMILIES, scenarios_of = 1, load_suite("v1").families, load_suite("v1").scenarios_of
SCORED = [family for family in FAMILIES if family != PLAIN]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_has_three_scenarios_that_differ_and_a_partner_that_shares_no_code_with_the_agent(family):
    setups = [each.with_floor() for each in scenarios_of(family)]
    kitchens = [setup.world.kitchen for setup in setups]
    assert len({each.grid for each in kitchens}) == len({tuple(each.dishes) for each in kitchens}) >= 3
    assert len({setup.seats[0].setup.name for setup in setups}) == len(setups)
    assert "stepwise" in {setup.seats[0].setup.settings["moves"] for setup in setups}


@pytest.mark.parametrize("family", SCORED)
def test_the_oracle_beats_the_floor_and_dual_gets_part_of_the_way(family):
    scenario = first_of(family)
    floor, dual, ceiling = (
        sum(score_of(setup, seed) for seed in (1, 2))
        for setup in (
            scenario.with_floor(),
            scenario.with_seat(resolve_candidate("dual")),
            scenario.with_ceiling(),
        )
    )
    assert ceiling >= 1.25 * floor and dual > floor + 0.25 * (ceiling - floor)


@pytest.mark.parametrize("family", ["watched", "preference"])
def test_without_a_model_of_its_partner_dual_learns_nothing_from_a_silent_one(family):
    scenario = first_of(family)
    blind, seeing = (
        score_of(scenario.with_seat(resolve_candidate(seat))) for seat in ("dual_no_tom", "dual")
    )
    assert seeing > blind + 100


def test_the_oracle_gains_less_when_it_is_late_or_wrong():
    def score(seat):
        return sum(score_of(first_of("watched").with_seat(resolve_candidate(seat)), seed) for seed in (0, 1))

    assert score("oracle") > max(score("oracle,accuracy=0.5"), score("oracle,latency=15s"))


@pytest.mark.parametrize("scenario", scenarios_of(SCORED), ids=lambda each: each.world)
def test_no_view_of_a_candidate_holds_the_hidden_fact(scenario):
    spy, hidden = Spy(), HiddenFacts(scenario.with_floor().world, CANDIDATE)
    frames = frames_of(scenario.with_seat(resolve_seat(spy)), ticks=200)
    facts = set()
    for frame, view in zip(frames, spy.views, strict=False):
        for seat, note in frame.notes:
            hidden.note(frame.tick, seat, note)
        now = hidden.at(frame.before)
        facts.update(now)
        unseen = {fact.key for fact in now if fact.kind == "order"}
        shown = [*view.state.orders, *(event.order for event in view.events if event.order)]
        assert unseen.isdisjoint(order.id for order in shown)
        assert view.state.draws is None
        assert not any(word in repr(view) for word in (FAVOURITE, OVERLOOKED))
    assert facts


@pytest.mark.parametrize("family", SCORED)
def test_questions_and_prompts_are_the_same_whatever_is_hidden(family, monkeypatch):
    """The partner stands still and says nothing, so any difference between seeds would be a leak."""
    import suite_games

    scenario = first_of(family)
    still = scenario.model_copy(update={"partner": (f"{scenario.partner[0]},moves=none,speech=silent",)})
    setup = still.with_seat(resolve_candidate("dual,planner=suite_games:Noting,period=2s,says=nothing"))
    model = resolve_candidate("dual", {"model": "openai/any"}).profile
    seen, truths = [], []
    for partner_seed in (0, 1, 2):
        monkeypatch.setattr(suite_games, "ASKED", asked := [])
        hidden, facts = HiddenFacts(scenario.with_floor().world, CANDIDATE), set()
        # Orders that all can see differ between seeds where there is a choice of them.
        seed = 0 if family == "unaware" else partner_seed
        if family == "unaware":
            varied = (f"{still.partner[0]},overlooks={partner_seed / 2}",)
            setup = still.model_copy(update={"partner": varied}).with_seat(setup.seats[CANDIDATE])
        for frame in frames_of(setup, seed, ticks=70):
            for seat, note in frame.notes:
                hidden.note(frame.tick, seat, note)
            facts.update(hidden.at(frame.before))
        prompts = [prompter_for(model, setup.world).prompt(question) for question in asked]
        seen.append(json.dumps([[each.compact() for each in asked], prompts]))
        truths.append(frozenset(facts))
    assert len(set(truths)) > 1 and len(set(seen)) == 1 and asked


def test_the_oracle_sits_anywhere_and_its_recording_says_that_it_is_privileged(tmp_path):
    assert coplay.run("told_diner", seats=["caller", "oracle"], out=tmp_path).score > 150
    with first_of("told").with_ceiling().game(0, "virtual", tmp_path / "game.jsonl") as game:
        game.show()
        game.tick()
    header = json.loads(game.path.read_text("utf-8").splitlines()[0])
    assert header["seats"][CANDIDATE]["settings"]["privileged"] is True


def test_a_partner_who_talks_works_as_if_it_were_silent():
    scenario = first_of("told")
    silent = scenario.model_copy(update={"partner": (f"{scenario.partner[0]},speech=silent",)})
    talking, quiet = (frames_of(each.with_floor(), ticks=200) for each in (scenario, silent))
    assert any(frame.messages for frame in talking) and not any(frame.messages for frame in quiet)
    assert [frame.actions for frame in talking] == [frame.actions for frame in quiet]


def test_the_reader_has_learned_from_none_of_the_suites_phrases():
    taught = " ".join(
        path.read_text("utf-8").lower()
        for path in (ROOT / "src" / "coplay" / "language").rglob("*")
        if path.suffix in (".txt", ".toml", ".tsv", ".py")
    )
    for path in ROOT.glob("suites/*/human_input/phrases/*.toml"):
        lines = (line for kind, each in read_toml(path).items() if kind != "about" for line in each)
        for line in lines:
            longest = max(line.lower().replace("$other", "$dish").split("$dish"), key=len).strip()
            assert len(longest.split()) < 5 or longest not in taught, line
