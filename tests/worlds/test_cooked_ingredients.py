"""A cooker's result can go into another recipe."""

from pathlib import Path

import pytest
from bench import Bench, write_kitchen

from coplay import load_world
from coplay.worlds.feasibility import Feasibility

SUSHI = Path(__file__).with_name("sushi.toml")


@pytest.fixture
def bench():
    """Rice went into the pot in tick 1, and is done in tick 21."""
    bench = Bench(SUSHI.as_posix(), "RUWCMPSE")
    bench.use("RU")
    return bench


def test_boiled_rice_is_lifted_out_once_it_is_done_and_goes_into_a_roll(bench):
    bench.wait_until(20)
    assert bench.use("UU") == ["took"]
    assert (bench.held.name, bench.on("U")) == ("boiled_rice", None)
    assert bench.use("MWCCCCCCM")[-2:] == ["took", "loaded"]
    bench.wait_until(45)
    assert bench.use("M") == [], "no recipe takes a roll, so it comes off only onto a plate"
    bench.use("PM")
    assert bench.world.dish_of[bench.held.mix] == "roll"


def test_it_can_be_worked_at_a_board_and_never_burns_outside_the_pot(bench):
    bench.wait_until(21)
    bench.use("UC")
    bench.wait_until(200)
    assert bench.use("CCCC")[-1] == "made"
    assert bench.on("C").name == "rice_ball"


def test_a_plate_still_takes_it_from_the_pot(bench):
    bench.wait_until(21)
    bench.use("PU")
    assert bench.world.dish_of[bench.held.mix] == "rice_bowl"


def test_burnt_rice_cannot_be_lifted_out(bench):
    bench.wait_until(81)
    assert bench.use("U") == []
    bench.use("EUUUUUE")
    assert (bench.on("U").fire, bench.use("U")) == (0, [])


def test_the_check_follows_it_over_a_counter():
    def roll(grid):
        return Feasibility(load_world(write_kitchen(grid, SUSHI.as_posix())).kitchen).verdicts()["roll"]

    assert roll("#R#WC#/U1#2.M/#P#SP#") == ((), None)
    assert "cannot be brought to the mat" in roll("#RU#WC#/S1.X2.M/#P##SP#").lack
