import csv
import gzip
import io
import json
from contextlib import suppress
from pathlib import Path

import pytest
from damage import damaged_text, saved_as
from hypothesis import given, settings
from hypothesis import strategies as st

from coplay import BadInput, measure, open_recording
from coplay.cli.app import main
from coplay.importing.recordings import follow_trials


def coplay_import(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["import", *map(str, arguments)])
    return stop.value.code


def recordings():
    return sorted(Path("recordings").glob("*"))


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture(scope="module")
def rows(overcooked):
    """The header and the first 70 rows of the first trial, in which one soup is served for 21."""
    with gzip.open(overcooked / "trials_2020.csv.gz", "rt", encoding="utf-8") as file:
        return list(csv.reader(file))[:71]


@pytest.mark.parametrize("layouts", [[], [""], ["you_shall_not_pass.layout", "counter_circuit.layout"]])
def test_the_three_trials_import_with_their_scores(overcooked, layouts):
    worlds = [each for name in layouts for each in ("--world", overcooked / "layouts" / name)]
    assert coplay_import(overcooked / "trials_2020.csv.gz", *worlds) == 0
    assert [measure(path).score for path in recordings()] == [196, 215, 47]
    recording = open_recording(recordings()[0])
    assert len(list(recording.frames(verify=True))) == 396
    assert (recording.header.clock, [seat.kind for seat in recording.header.seats]) == (
        "imported",
        ["person"] * 2,
    )
    # No row shows what a soup of one tomato pays.
    assert recording.world.kitchen.dishes["1_tomato_soup"].pays == (13 if layouts else 20)


def test_games_in_json_lines_import_under_the_shipped_names(overcooked):
    games, refusals = follow_trials([overcooked / "human_2019.jsonl.gz", overcooked / "human_2020.jsonl.gz"])
    assert (len(games), refusals) == (42, [])
    assert (games[0].rebuilt.world.name, games[0].rebuilt.score) == ("cramped_room", 380)
    assert games[38].rebuilt.world.name == "counter_circuit"
    assert [game.rebuilt.score for game in games[39:]] == [196, 215, 47]


def test_a_game_without_a_map_needs_its_world(overcooked, capsys):
    with gzip.open(overcooked / "reference_games.jsonl.gz") as file:
        Path("game.jsonl").write_bytes(file.readline())
    assert coplay_import("game.jsonl") == 2
    assert "--world asymmetric_advantages.layout" in capsys.readouterr().err
    assert coplay_import("game.jsonl", "--world", overcooked / "layouts", "--json") == 0
    assert json.loads(capsys.readouterr().out)["score"] == 540


def trial_of_2019():
    """One chef in a cupboard makes one soup. The count of a soup ran on past 20 then, and it paid 5."""
    north, west, east, south, use = [0, -1], [-1, 0], [1, 0], [0, 1], "INTERACT"
    steps = []  # facing, held and the pot before each action
    for onions in range(3):
        steps += [(north, None, onions, west), (west, None, onions, use)]
        steps += [(west, "onion", onions, north), (north, "onion", onions, use)]
    steps += [(north, None, 3, east), (east, None, 3, use), (east, "dish", 3, north)]
    steps += [(north, "dish", 3, [0, 0])] * 20
    steps += [(north, "dish", 3, use), (north, "soup", 0, south), (south, "soup", 0, use)]
    rows = [["", "is_leader", "joint_action", "layout", "layout_name", "reward", "state", "workerid_num"]]
    for tick, (facing, held, onions, action) in enumerate(steps):
        player = {"position": [1, 1], "orientation": facing}
        if held:
            player["held_object"] = {"name": held} | ({"state": ["onion", 3, 24]} if held == "soup" else {})
        pot = {"name": "soup", "position": [1, 0], "state": ["onion", onions, max(0, tick - 11)]}
        state = {"players": [player], "objects": {"1,0": pot} if onions else {}, "pot_explosion": False}
        rows.append([tick, True, [action], ["XPX", "O1D", "XSX"], "cupboard", 5.0 * (tick == 37), state, 7])
    return rows


def test_a_trial_of_2019_imports_once_and_takes_its_pay_from_the_world(capsys):
    rows = trial_of_2019()
    followers = [[row[0], False, *row[2:-1], 8] for row in rows[1:]]
    Path("old.csv").write_text(as_csv(rows + followers), encoding="utf-8")
    Path("cupboard.layout").write_text('{"grid": """XPX\nO1D\nXSX"""}', encoding="utf-8")
    assert coplay_import("old.csv") == 0
    assert capsys.readouterr().out.endswith("cupboard, 38 ticks, score 5\n")
    assert coplay_import("old.csv", "--world", "cupboard.layout") == 0
    printed = capsys.readouterr()
    assert printed.out.endswith("score 20\n")
    assert "the file pays 5 a soup" in printed.err


def from_a_spreadsheet(rows):
    header, *body = rows
    body = [[*row[:2], f"{row[2]},0", *row[3:-2], "TRUE", "TRUE", ""] for row in body]
    table = [["Trials of May"], [], [*(f"{name.title()} " for name in header), ""], *body, [""] * 15]
    return ("sep=;\n" + as_csv(table, delimiter=";")).encode("utf-8-sig")


@pytest.mark.parametrize("way", [*sorted(saved_as.keys() - {"tabs"}), "spreadsheet", "tsv"])
def test_a_csv_saved_again_gives_the_same_recording(rows, way):
    others = {"spreadsheet": from_a_spreadsheet(rows), "tsv": as_csv(rows, delimiter="\t").encode("utf-16")}
    for data in (as_csv(rows).encode(), others.get(way) or saved_as[way](as_csv(rows))):
        Path("trial.csv").write_bytes(data)
        assert coplay_import("trial.csv") == 0
    assert [measure(path).score for path in recordings()] == [21]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda rows: as_csv(rows[:30] + rows[45:]), "trial.csv: line 31: tick 29 of trial-1 has the state"),
        (lambda rows: as_csv(rows)[:-400], "line 71: the row has"),
        (lambda rows: as_csv(rows).replace("[[0, 0], [0, 0]]", "[[0, 0], quit()]"), "line 2: joint_action"),
        (lambda rows: as_csv(rows[:1]), "no row under the header"),
        (lambda rows: as_csv(rows[1:]), "no header names the columns"),
        (lambda rows: "", "not a file of Overcooked-AI trials"),
    ],
)
def test_a_bad_csv_is_refused_and_nothing_is_written(rows, spoil, words, capsys):
    Path("trial.csv").write_text(spoil(rows), encoding="utf-8")
    assert coplay_import("trial.csv") == 2
    assert words in capsys.readouterr().err
    assert recordings() == []


def test_a_wrong_world_is_refused(overcooked, rows, capsys):
    Path("trial.csv").write_text(as_csv(rows), encoding="utf-8")
    assert coplay_import("trial.csv", "--world", "cramped_room") == 2
    assert "Give the .layout file of you_shall_not_pass" in capsys.readouterr().err
    layout = (overcooked / "layouts" / "you_shall_not_pass.layout").read_text(encoding="utf-8")
    Path("dear.layout").write_text(layout.replace("21", "30"), encoding="utf-8")
    assert coplay_import("trial.csv", "--world", "dear.layout") == 2
    assert "has the reward 21, where the rules give 30" in capsys.readouterr().err
    assert recordings() == []


def test_one_bad_trial_does_not_hold_back_the_others(rows, capsys):
    broken = [[cell.replace("trial-1", "trial-2") for cell in row] for row in rows[1:30] + rows[45:]]
    Path("trials.csv").write_text(as_csv(rows + broken), encoding="utf-8")
    assert coplay_import("trials.csv") == 2
    assert "Imported 1 of 2 trials" in capsys.readouterr().err
    assert len(recordings()) == 1


def test_a_folder_that_cannot_be_written_is_named(rows, capsys):
    Path("trial.csv").write_text(as_csv(rows), encoding="utf-8")
    assert coplay_import("trial.csv", "--out", "trial.csv/games") == 2
    assert "cannot be written: a file is in the way" in capsys.readouterr().err


@settings(max_examples=100)
@given(damaged_text(as_csv(trial_of_2019())))
def test_a_damaged_csv_imports_or_is_refused(data):
    Path("fuzz.csv").write_bytes(data)
    with suppress(BadInput):
        games, refusals = follow_trials([Path("fuzz.csv")])
        assert games or refusals


@settings(max_examples=100)
@given(data=st.data())
def test_a_damaged_game_imports_or_is_refused(overcooked, data):
    with gzip.open(overcooked / "human_2020.jsonl.gz", "rt", encoding="utf-8") as file:
        Path("fuzz.jsonl").write_bytes(data.draw(damaged_text(file.readline())))
    with suppress(BadInput):
        games, refusals = follow_trials([Path("fuzz.jsonl")])
        assert games or refusals
