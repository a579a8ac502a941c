from statistics import fmean

import pytest

from coplay.files.shipped import shipped
from coplay.fitting.fit import unrecorded
from coplay.fitting.tally import tally_game, total
from coplay.games.setup import prepare
from coplay.worlds.tasks import ROLE_OF


def play(kitchen, seats, seed=0, **settings):
    return list(unrecorded(prepare(kitchen, seats, settings), seed))


def tally(kitchen, seats, seed=0, **settings):
    setup = prepare(kitchen, seats, settings)
    return total(tally_game(setup.world, unrecorded(setup, seed), range(len(seats))))


def actions(frames, chef=0):
    return "".join(frame.actions[chef] for frame in frames)


@pytest.mark.parametrize("kitchen", shipped("worlds"))
def test_typical_proxies_serve_in_every_shipped_kitchen(kitchen):
    setup = prepare(kitchen, ["typical"] * 2, {"ticks": 600})
    assert any(event.kind == "served" for frame in unrecorded(setup, 0) for event in frame.events)


def test_a_seed_repeats_a_game_and_another_does_not():
    first, again, other = (actions(play("cramped_room", ["typical"], seed, ticks=80)) for seed in (1, 1, 2))
    assert first == again != other


def test_novice_typical_and_expert_score_in_that_order():
    def score(name):
        return fmean(play("asymmetric_advantages", [name] * 2, seed)[-1].state.score for seed in range(2))

    assert score("novice") < score("typical") < score("expert")


def test_idle_never_moves_and_random_presses_every_key():
    frames = play("cramped_room", ["idle", "random"], ticks=100)
    assert set(actions(frames, 0)) == {"."}
    assert set(actions(frames, 1)) == set("NSEWI.")


def test_keys_come_at_the_same_rate_in_seconds_at_any_tick_rate():
    def keys(tick, ticks):
        return tally("counter_circuit", ["typical,slowness=2,lapses=0"], tick=tick, ticks=ticks).keys

    assert keys("50ms", 3000) == pytest.approx(keys("150ms", 1000), rel=0.15)


def test_with_no_limits_it_plays_as_well_as_the_fast_mind_alone(tmp_path):
    (tmp_path / "perfect.toml").write_text('kind = "persona"', encoding="utf-8")
    proxy, agent = (play("cramped_room", [seat])[-1].state.score for seat in ("perfect.toml", "fast"))
    assert proxy == agent > 0


def test_under_lag_it_predicts_its_own_chef_and_does_not_overshoot():
    prompt, late = (
        play("counter_circuit", [seat], ticks=900) for seat in ("typical", "typical,see=300ms,act=300ms")
    )
    assert late[-1].state.score >= 0.7 * prompt[-1].state.score > 0


@pytest.mark.parametrize(("name", "role"), [("prepper", "prep"), ("griller", "cook"), ("server", "serve")])
def test_a_specialist_declares_its_role_and_keeps_to_it(name, role):
    intents = [frame.intents[0] for frame in play("burger_ring", [name, "fast"], ticks=250)]
    assert {intent.role for intent in intents} == {role}
    assert {ROLE_OF.get(intent.task.split()[0]) for intent in intents if intent.task} - {None} == {role}


def test_the_switcher_changes_role_in_mid_game():
    intents = [frame.intents[0] for frame in play("burger_ring", ["switcher", "fast"], ticks=300)]
    assert [intent.role for intent in intents] == ["cook"] * 150 + ["serve"] * 150
    assert any(intent.task and intent.task.startswith("plate") for intent in intents[160:])


def test_a_specialist_whose_work_the_kitchen_lacks_does_all_work():
    frames = play("cramped_room", ["prepper"], ticks=250)
    assert frames[-1].state.score > 0
    assert frames[-1].intents[0].role is None


def test_the_declared_station_is_the_one_that_it_uses():
    frames = play("cramped_room", ["typical,fumbles=0"], ticks=250)
    used = [(e.pos, frame.intents[0].station) for frame in frames for e in frame.events if e.chef == 0]
    assert len(used) > 10
    assert all(station == declared for station, declared in used)


def test_a_short_look_ahead_leaves_cooked_food_waiting():
    def waited(foresight):
        frames = play("cramped_room", [f"typical,foresight={foresight}"], ticks=300)
        ticks = {
            kind: [f.tick for f in frames if any(e.kind == kind for e in f.events)]
            for kind in ("ready", "plated")
        }
        return fmean(plated - ready for ready, plated in zip(*ticks.values(), strict=False))

    assert waited("0") > waited("10s") + 4


def test_whims_lead_to_other_work_than_the_best():
    steady, whimsical = (
        tally("asymmetric_advantages", [f"typical,whims={w}"] * 2, ticks=800) for w in (0, 1)
    )
    assert whimsical.odd_choices / whimsical.choices > steady.odd_choices / steady.choices + 0.2


def test_with_vary_each_seed_is_a_player_of_another_pace():
    def keys(seat):
        counts = [tally("counter_circuit", [seat], seed, ticks=300).keys for seed in range(8)]
        return max(counts) - min(counts)

    assert keys("typical,vary=true") > 1.5 * keys("typical")
