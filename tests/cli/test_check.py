import shutil
from pathlib import Path

import pytest
from bench import write_kitchen
from damage import saved_as

import coplay
from coplay.cli.app import main
from coplay.files.shipped import ROOT, shipped


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main([*map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


def test_list_gives_every_shipped_file_a_line(capsys):
    status, out, _ = run(capsys, "list")
    entries = [line.split(maxsplit=1) for line in out.splitlines() if line.startswith(" ")]
    assert status == 0
    assert all(len(entry) == 2 for entry in entries)
    for folder in ("worlds", "agents", "human_input", "human_input/phrases", "experiments/questionnaires"):
        assert set(shipped(folder)) <= {name for name, _ in entries}


def test_list_can_show_one_group(capsys):
    assert "cramped_room" not in run(capsys, "list", "Agents")[1]
    assert "Did you mean 'agents'?" in run(capsys, "list", "agent")[2]


def test_every_shipped_file_passes(capsys):
    files = [
        path
        for folder in ("worlds", "agents", "human_input", "experiments")
        for path in (ROOT / folder).rglob("*.*")
    ]
    status, out, err = run(capsys, "check", "--no-play", *files)
    assert (status, err) == (0, "")
    assert all(f"{path}: " in out for path in files)


def test_a_kitchen_is_told_who_can_make_what(capsys):
    _, out, _ = run(
        capsys, "check", write_kitchen("#B#L#MF#/C1..X.2P/#SPX####"), "forced_coordination", "tips"
    )
    assert "lettuce_burger  can be made alone by seat 1\n" in out
    assert "beef_burger     cannot be made: bread, fried_beef and a plate cannot be brought" in out
    assert "onion_soup  needs a handover" in out
    assert "full_burger     can be made alone by seat 1 or 2" in out


def test_a_kitchen_is_told_what_fast_scores_alone_and_in_a_pair(capsys):
    pair = coplay.run("forced_coordination", ["fast", "fast"]).score
    shutil.rmtree("recordings")
    _, out, err = run(capsys, "check", "forced_coordination")
    assert f"`fast` scores 0 alone, {pair} in a pair\n" in out
    assert (pair > 0, err, list(Path().iterdir())) == (True, "", [])


def test_chefs_who_can_serve_nothing_are_warned_once_before_they_play(capsys):
    alone = ("--seat", "fast", "--ticks", 5)
    status, _, err = run(capsys, "run", "forced_coordination", *alone, "--games", 2)
    assert (status, err.count("\n")) == (0, 1)
    assert err.startswith("coplay: In forced_coordination, one chef can serve no dish")
    assert run(capsys, "run", "cramped_room", *alone)[2] == ""
    with pytest.warns(coplay.Notice, match="Seat 2 chefs"):
        coplay.run("generated:0,chefs=4,handover=all", ["fast"], ticks=1)


@pytest.mark.parametrize("way", saved_as)
@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("moves.txt", "NN..I\nsew\n", "a keys file of 8 actions"),
        ("delays.csv", "1.25\n0.5\n", "a trace of 2 delays"),
        ("me.TOML", 'Kind = "Persona"\nlike = "novice"\n', "a persona"),
        ("notes.toml", 'kind = "memory"\n', "a memory"),
        ("menu.toml", 'menu = "burgers"\nticks = 100\n', "a menu of 3 dishes"),
    ],
)
def test_each_kind_is_recognised_however_it_was_saved(capsys, name, text, words, way):
    Path(name).write_bytes(saved_as[way](text))
    status, out, _ = run(capsys, "check", name)
    assert (status, out[: len(f"{name}: {words}")]) == (0, f"{name}: {words}")


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("empty.toml", b"", "the file is empty"),
        ("moves.txt", b"NNSS\nNQ", "line 2, column 2"),
        ("delays.txt", b"1\n-2", "line 2"),
        ("agent.toml", b'kind = "agnet"', "Did you mean 'agent'?"),
        ("agent.toml", b'kind = "agent"\nlatncy = "1s"', "Did you mean 'latency'?"),
        ("fence.toml", b'```toml\nkind = "agent"\n```', "Remove the ``` lines"),
        ("quotes.toml", "kind = “agent”".encode(), "straight quotes"),
        ("space.toml", 'kind =\xa0"agent"'.encode(), "no-break space"),
        ("path.toml", rb'cache = "C:\Users\me"', "with / in place of"),
        ("what.toml", b"colour = 3", "it has no grid, menu or kind key"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0", "no kind of file that coplay reads"),
        ("cut.csv.gz", b"\x1f\x8b\x08\0", "cut off or damaged"),
        ("game.jsonl", b'{"format": 3}', "format 3"),
    ],
)
def test_a_bad_file_gets_one_line_and_does_not_stop_the_rest(capsys, name, data, words):
    Path(name).write_bytes(data)
    status, out, err = run(capsys, "check", name, "cramped_room")
    assert (status, err.count("\n")) == (2, 1)
    assert err.startswith(f"coplay: {name}: ")
    assert words in err
    assert out.startswith("cramped_room: a kitchen")


def test_a_recording_is_verified(capsys):
    Path("keys.txt").write_text("NWI", encoding="utf-8")
    path = Path(coplay.run("cramped_room", ["keys:keys.txt"], ticks=3).recording)
    assert "a recording of 3 ticks in cramped_room (finished)" in run(capsys, "check", path)[1]
    path.write_text(
        path.read_text(encoding="utf-8").replace('"actions":"W"', '"actions":"E"'), encoding="utf-8"
    )
    assert run(capsys, "check", path)[0] == 1


def test_the_folder_of_a_sweep_or_a_study_is_told_apart(capsys):
    for name, words in (("experiments", "with 3 of 3 games played"), ("studies", "the folder of the study")):
        shutil.copytree(Path(__file__).parents[1] / name / "format_1", name)
        assert words in run(capsys, "check", "--no-play", name)[1]
    assert "In all 3 recordings" in run(capsys, "check", "experiments/sweep.json", "--workers", 1)[1]
    assert "is not a sweep's or a study's" in run(capsys, "check", "experiments/recordings")[2]


def test_trials_are_followed(capsys, overcooked):
    assert "3 trials of Overcooked-AI" in run(capsys, "check", overcooked / "trials_2020.csv.gz")[1]
