"""Trajectory JSON, JSON Lines as the docs give them, ids, and who sat where."""

import csv
import gzip
import json
from contextlib import suppress
from pathlib import Path

import pytest
from damage import damaged_data
from hypothesis import given
from hypothesis import strategies as st

from coplay import BadInput, open_recording
from coplay.cli.app import main
from coplay.importing.recordings import follow_trials

GAME = {
    "layout": "nook",
    "grid": ["XOPXX", "X21 S", "XXDXX"],
    "rules": "interact_to_start",
    "orders": [["onion"]],
    "cook_ticks": 2,
    "soup_value": 9,
    "ticks": 13,
    "actions": "".join(map("".join, zip("E.....WSINIEI", "NIENIIW......", strict=True))),
}


def coplay(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main([*map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


def saved(data, name="games.json", **style):
    Path(name).write_text(json.dumps(data, **style), encoding="utf-8")
    return Path(name)


def followed(path, *worlds):
    games, refusals = follow_trials([path], worlds)
    assert refusals == []
    return games


def kinds():
    return [seat.kind for seat in open_recording(next(Path("recordings").iterdir())).header.seats]


@pytest.fixture
def trajectory(overcooked):
    return json.loads((overcooked.parent / "cases" / "trajectory.json").read_text("utf-8"))


def trajectory_of_2019(layout="cupboard"):
    """One chef puts an onion in a pot for two, which then turns a tomato away."""
    north, west, east, south, use, stay = [0, -1], [-1, 0], [1, 0], [0, 1], "interact", [0, 0]
    steps = [
        (north, None, 0, west),
        (west, None, 0, use),
        (west, "onion", 0, north),
        (north, "onion", 0, use),
    ]
    steps += [
        (north, None, 1, east),
        (east, None, 1, use),
        (east, "tomato", 1, north),
        (north, "tomato", 1, use),
    ]
    steps += [(north, "tomato", 1, stay), (north, "tomato", 1, south)]
    states = [
        {
            "players": [{"position": [1, 1], "orientation": facing, "held_object": held and {"name": held}}],
            "objects": [{"name": "soup", "position": [1, 0], "state": ["onion", 1, 0]}] * onions,
            "order_list": None,
        }
        for facing, held, onions, _ in steps
    ]
    return {
        "ep_observations": [states],
        "ep_actions": [[[step[-1]] for step in steps]],
        "ep_rewards": [[0] * len(steps)],
        "mdp_params": [{"layout_name": layout, "cook_time": 3, "num_items_for_soup": 2}],
    }


@pytest.mark.parametrize("style", [{}, {"indent": 1}])
def test_each_episode_of_a_trajectory_becomes_a_recording(trajectory, capsys, style):
    path = saved({key: value * 2 for key, value in trajectory.items()}, **style)
    assert "2 trials" in coplay(capsys, "check", path)[1]
    status, out, _ = coplay(capsys, "import", path)
    assert (status, out.count("cramped_room, 50 ticks, score 20\n")) == (0, 2)
    assert (len(list(Path("recordings").iterdir())), kinds()) == (2, ["agent", "agent"])


def test_a_final_state_with_no_action_is_no_tick(trajectory):
    trajectory["ep_actions"][0][-1] = [None, None]
    assert followed(saved(trajectory))[0].rebuilt.world.ticks == 49


def test_a_trajectory_is_checked_state_by_state(trajectory, capsys):
    trajectory["ep_states"][0][30]["objects"] = []
    status, _, err = coplay(capsys, "import", saved(trajectory))
    assert (status, "games.json: episode 1, step 31: tick 30 of trial-1 has the state" in err) == (2, True)


def test_a_trajectory_of_2019_keeps_its_own_rules_on_the_map_of_its_world(capsys):
    path = saved(trajectory_of_2019())
    assert "Give it with --world cupboard.layout" in coplay(capsys, "import", path)[2]
    Path("other.layout").write_text('{"grid": ["XPX", "O1T", "D S", "XXX"]}', encoding="utf-8")
    kitchen = followed(path, "other.layout")[0].rebuilt.world.kitchen
    assert {recipe.takes: recipe.ticks for recipe in kitchen.recipes.values()} == {
        ("onion",) * 2: 3,
        ("tomato",) * 2: 3,
    }


def test_a_classic_layout_is_known_by_its_name_of_2019():
    data = trajectory_of_2019("simple")
    data |= {key: [data[key][0][:3]] for key in ("ep_observations", "ep_actions", "ep_rewards")}
    assert followed(saved(data))[0].rebuilt.world.kitchen.grid[0] == "XXPXX"


def test_a_game_starts_on_the_digits_of_its_grid():
    (game,) = followed(saved(GAME, "games.jsonl"))
    assert (game.rebuilt.score, game.kinds) == (9, ("person", "person"))
    assert followed(saved(GAME | {"seats": ["person", "agent"]}))[0].kinds == ("person", "agent")


def test_a_game_without_a_grid_takes_a_lone_world_of_any_name():
    layout = {"grid": GAME["grid"], "start_all_orders": [["onion"]], "cook_time": 2}
    bare = {key: GAME[key] for key in ("layout", "rules", "ticks", "actions")}
    (game,) = followed(saved(bare), str(saved(layout, "mine.layout")))
    assert (game.rebuilt.score, game.kinds) == (20, ("script", "script"))


@pytest.mark.parametrize("data", [b'{"episodes": []}', b"[1, 2]", b"\x80\x04\x95pandas", b"a,b\n1,2\n"])
def test_a_file_of_no_known_form_is_told_which_are_read(capsys, data):
    Path("what.json").write_bytes(data)
    status, _, err = coplay(capsys, "import", "what.json")
    assert (status, err.count("\n")) == (2, 1)
    assert all(form in err for form in ("trial CSV", "trajectory JSON", "JSON Lines"))


def write_trial(overcooked, **columns):
    with gzip.open(overcooked / "trials_2020.csv.gz", "rt", encoding="utf-8") as file:
        rows = [row | columns for row, _ in zip(csv.DictReader(file), range(5), strict=False)]
    with Path("trials.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return "trials.csv"


def test_no_id_of_a_worker_is_left_in_a_name_a_recording_or_the_output(overcooked, capsys):
    ids = {"trial_id": "AWORKER1:3TASK16047", "player_0_id": "AWORKER1", "player_1_id": "AWORKER2"}
    _, out, err = coplay(capsys, "import", write_trial(overcooked, **ids))
    (path,) = Path("recordings").iterdir()
    assert "WORKER" not in f"{out} {err} {path} {path.read_text('utf-8')}"
    labels = open_recording(path).header.labels
    assert (labels["trial"], labels["players"]) == ("trial-1", ["player-1", "player-2"])


@pytest.mark.parametrize(
    ("columns", "options", "expected"),
    [
        ({"player_1_is_human": "False"}, [], ["person", "agent"]),
        ({"player_0_id": "I am robot, beep"}, [], ["agent", "person"]),
        ({"agent_type": "ppo_bc", "player_index": "1.0"}, [], ["agent", "person"]),
        ({"player_index": "1"}, [], ["person", "person"]),
        ({}, ["--people", "2"], ["agent", "person"]),
    ],
)
def test_a_seat_that_the_data_marks_as_an_agent_is_one(overcooked, capsys, columns, options, expected):
    assert coplay(capsys, "import", write_trial(overcooked, **columns), *options)[0] == 0
    assert kinds() == expected


def test_a_faulty_layout_in_a_folder_does_not_stop_the_import(capsys):
    Path("layouts").mkdir()
    Path("layouts/fork.layout").write_text('{"grid": ["XBX"]}', encoding="utf-8")
    status, _, err = coplay(capsys, "import", saved(GAME), "--world", "layouts")
    assert (status, "passed over fork.layout" in err) == (0, True)


@given(st.sampled_from([GAME, trajectory_of_2019("simple")]).flatmap(damaged_data))
def test_damaged_json_imports_or_is_refused(data):
    with suppress(BadInput):
        games, refusals = follow_trials([saved(data, default=str)])
        assert games or refusals


def test_games_in_one_json_array_import_and_a_code_fence_is_named(capsys):
    game = {"layout": "nook", "grid": ["XOPXX", "X21 S", "XXDXX"], "rules": "auto_start"}
    text = json.dumps([game | {"ticks": ticks, "actions": ".." * ticks} for ticks in (1, 2)], indent=1)
    Path("games.json").write_text(text)
    _, out, _ = coplay(capsys, "import", "games.json", "--json")
    assert [json.loads(line)["ticks"] for line in out.splitlines()] == [1, 2]
    Path("games.json").write_text(f"```json\n{text}\n```")
    assert "begins with ```" in coplay(capsys, "import", "games.json")[2]
