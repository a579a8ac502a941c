from pathlib import Path

import pytest

import coplay
from coplay.errors import BadInput
from coplay.files.shipped import shipped
from coplay.fitting.estimates import direct_estimates, spread_between
from coplay.fitting.fit import fit_persona, imitate, read_samples, unrecorded
from coplay.fitting.tally import tally_game, total
from coplay.games.setup import prepare
from coplay.human_input.proxy.limits import GAPS, HABITS
from coplay.human_input.proxy.persona import load_persona
from coplay.importing.recordings import follow_trials, write_recording

KNOWN = {
    "gap_repeat": "250ms",
    "gap_switch": "500ms",
    "gap_run": "350ms",
    "gap_used": "400ms",
    "jitter": 0.3,
    "press_on_run": 0.3,
    "press_on_step": 0.1,
    "fumbles": 0.2,
    "slips": 0.15,
}
SEAT = ",".join(["typical", *(f"{key}={value}" for key, value in KNOWN.items())])


def record(kitchen, seats, seed=0, ticks=1200, **settings):
    return Path(coplay.run(kitchen, seats, seed=seed, ticks=ticks, settings=settings).recording)


def test_a_tally_of_a_game_worked_out_by_hand():
    # Seat 1 fetches an onion, presses on into a wall, and leaves the onion on a counter for seat 2.
    Path("a.txt").write_text("N..WI.NNIS......", encoding="utf-8")
    Path("b.txt").write_text("..........WWN.I.", encoding="utf-8")
    setup = prepare("cramped_room", ["keys:a.txt", "keys:b.txt"], {"ticks": 16})
    (tally,) = tally_game(setup.world, unrecorded(setup, 0), [0])
    assert (tally.ticks, tally.keys, tally.uses, tally.handovers, tally.free_handovers) == (16, 7, 2, 1, 1)
    assert tally.pauses == {300: 1, 150: 1}
    assert [(each.kind, each.ticks) for each in tally.intervals.elements()] == [
        ("gap_switch", 3),
        ("gap_switch", 1),
        ("gap_used", 2),
        ("gap_repeat", 1),
        ("gap_switch", 1),
        ("gap_used", 1),
    ]


def test_a_fit_recovers_a_known_persona():
    paths = [record("coordination_ring", [SEAT, "typical"], ticks=2400)]
    samples = read_samples(paths, seat=0)
    fitted, known = fit_persona(samples), load_persona(shipped("human_input")["typical"], KNOWN)
    for name in ("gap_repeat", "gap_switch", "gap_used", "jitter"):
        assert getattr(fitted, name) == pytest.approx(getattr(known, name), rel=0.2), name
    for name in (*HABITS, "slips"):
        assert getattr(fitted, name) == pytest.approx(getattr(known, name), abs=0.1), name
    (proxy,) = imitate(samples, fitted, seed=99)
    assert proxy.stay_share == pytest.approx(samples[0].players[0].stay_share, abs=0.05)


def test_times_are_recovered_in_seconds_from_another_tick_rate():
    setup = prepare("counter_circuit", [SEAT], {"tick": "60ms", "ticks": 4000})
    estimates = direct_estimates(total(tally_game(setup.world, unrecorded(setup, 0), [0])))
    assert (estimates["gap_repeat"], estimates["gap_switch"]) == pytest.approx((0.25, 0.5), rel=0.15)


def test_the_spread_is_what_chance_does_not_explain():
    def spread(seat):
        setup = prepare("counter_circuit", [seat], {"ticks": 400})
        return spread_between(
            [tally_game(setup.world, unrecorded(setup, seed), [0])[0] for seed in range(10)]
        )

    assert spread("typical")["slowness"] < 0.08 < spread("typical,vary=true")["slowness"]


def test_typical_has_the_direct_estimates_of_the_2019_games(overcooked):
    games, _ = follow_trials([overcooked / "human_2019.jsonl.gz"])
    samples = read_samples([write_recording(game, Path("people")) for game in games])
    estimates = direct_estimates(total(player for sample in samples for player in sample.players))
    typical = load_persona(shipped("human_input")["typical"])
    for name in (*GAPS, *HABITS, "reaction", "jitter", "caution"):
        assert getattr(typical, name) == pytest.approx(estimates[name], abs=0.005), name
    for sample, proxy in zip(samples, imitate(samples, typical, seed=0), strict=True):
        people = total(sample.players)
        assert proxy.stay_share == pytest.approx(people.stay_share, abs=0.09)
        assert proxy.score / proxy.ticks == pytest.approx(people.score / people.ticks, rel=0.3)


@pytest.mark.parametrize(
    ("seat", "settings", "complaint"),
    [
        (0, {}, r"Too little play to fit: \d+ key presses"),
        (None, {}, "no person played in it. Name a seat with --seat: 1 is 'typical', 2 is 'idle'"),
        (2, {}, "no chef in seat 3"),
        (0, {"turns": "one_at_a_time"}, "took turns"),
    ],
)
def test_games_that_cannot_be_fitted_are_refused_with_the_cause(seat, settings, complaint):
    with pytest.raises(BadInput, match=complaint):
        read_samples([record("cramped_room", ["typical", "idle"], ticks=50, **settings)], seat)
