"""`coplay check FOLDER`, on a small suite of the user's own and on a shipped one."""

import csv
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from model_server import model_server
from real_parts import ROOT
from sweeping import coplay as command

import coplay
from coplay.experiments.workers import Workers
from coplay.files.sealing import sealed

SUITE = """kind = "suite"
seeds = 2
[[scenarios]]
family = "told"
world = "diner.toml"
partner = "caller"
floor = "fast_mind"
"""
MINE = """
import pathlib, coplay
pathlib.Path("imported").touch()

class Mine(coplay.Agent):
    async def run(self):
        self.say("Hello")
        self.steer()
"""
GAME = "recordings/diner-candidate-seed1.jsonl"


def own_suite():
    kitchen = (ROOT / "suites/v1/worlds/told_diner.toml").read_text("utf-8")
    Path("diner.toml").write_text(
        re.sub(r"(?m)^ticks = .*", "", kitchen).replace("grid =", "ticks = 200\ngrid =")
    )
    Path("mine.toml").write_text(SUITE)


@pytest.fixture(scope="module")
def benches(tmp_path_factory):
    """`first` played its floors and ceilings, and `second` took their scores from it."""
    home, before = tmp_path_factory.mktemp("benches"), Path.cwd()
    os.chdir(home)
    own_suite()
    coplay.bench("oracle", suite="mine.toml", out="first", workers=1)
    coplay.bench("dual", suite="mine.toml", out="second", workers=1)
    os.chdir(before)
    return home


@pytest.fixture
def folder(benches, monkeypatch):
    monkeypatch.setattr(
        "coplay.analysis.checking.Processes", Workers
    )  # Each process takes a second to start.
    return shutil.copytree(benches / "second", Path("shared with me"))


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert re.search(old, text)
    path.write_text(re.sub(old, new, text, count=1), "utf-8")


def test_a_bench_holds_with_none_of_its_files_at_hand_and_is_left_as_it_was(benches, capsys):
    shutil.copytree(benches / "second", "out")
    before = {path: path.stat().st_mtime_ns for path in Path("out").rglob("*")}
    assert command("check", "out", "--workers", 1) == 0
    said = capsys.readouterr().out
    assert "the partners, dual" in said and "4 floors and ceilings" in said and "Not proved" in said
    assert coplay.open_results("out").bench.citation in said
    assert before == {path: path.stat().st_mtime_ns for path in Path("out").rglob("*")}


def lower_a_floor(folder):
    known = json.loads((folder / "reference.json").read_bytes())
    del known["seal"]
    known["diner-floor-seed0"][0] -= 20
    (folder / "reference.json").write_bytes(sealed(known, "reference.json"))


def drop_a_seed(folder):
    edit(folder / "sweep.json", r'"seeds": \[[^]]*\]', '"seeds": [0]')
    edit(folder / "sweep.json", "seeds = 2\\\\n(?!.*seeds = 2)", "seeds = 1\\\\n")


def change_every_partner(folder):
    for path in (folder / "recordings").iterdir():
        edit(
            path,
            r'"see":\{"text":"0","kind":"fixed","ms":\[0\]',
            '"see":{"text":"1s","kind":"fixed","ms":[1000]',
        )


TAMPERING = {
    "results.csv: candidate in diner on seed 0 has the score 999": lambda folder: edit(
        folder / "results.csv", r"candidate,0,-?\d+", "candidate,0,999"
    ),
    "report.html: it says '999'": lambda folder: edit(folder / "report.html", r"<b>−?\d+</b>", "<b>999</b>"),
    "its score is not that of the recording": lambda folder: edit(
        min((folder / "measures").iterdir()), r'"score": -?\d+', '"score": 999'
    ),
    "do not lead to the score": lambda folder: edit(
        folder / GAME, r'"score":-?\d+,"hash"', '"score":999,"hash"'
    ),
    "seed1: it has no recording": lambda folder: (folder / GAME).unlink(),
    "that of another game": lambda folder: shutil.copy(folder / GAME.replace("1", "0"), folder / GAME),
    "the messages differ": lambda folder: edit(folder / GAME, r'"kind":"chat","text":"', r"\g<0>Listen: "),
    "diner-floor-seed0: when it is played again, it scores": lower_a_floor,
    "reference.json: it was edited": lambda folder: edit(folder / "reference.json", r"\[-?\d+", "[-999"),
    "in recordings/, and in no score": drop_a_seed,
    "and its games give": change_every_partner,
    "dual played, and not keyword": lambda folder: edit(
        folder / "sweep.json", r'seat = \\"dual', r'seat = \\"keyword'
    ),
}


@pytest.mark.parametrize("problem", TAMPERING)
def test_each_change_to_a_folder_is_named(problem, folder, capsys):
    TAMPERING[problem](folder)
    assert command("check", folder, "--workers", 1) == 1
    assert problem in capsys.readouterr().err


def test_a_privileged_candidate_does_not_hold_even_under_another_name(benches, folder):
    assert "privileged" in repr(coplay.check(benches / "first", workers=1))
    for path in (folder / "recordings").iterdir():
        header = path.read_text().partition("\n")[0]
        path.write_text(
            header + "\n" + (benches / "first/recordings" / path.name).read_text().partition("\n")[2]
        )
    assert "its seats do not play so" in repr(coplay.check(folder, workers=1))


def test_another_build_excuses_the_candidates_moves_and_not_the_partners(benches, folder):
    edit(folder / "sweep.json", r'"build": "\w+', '"build": "other')
    edit(folder / GAME, r'"kind":"answer","text":"', r"\g<0>Yes. ")
    assert "That the candidate made its moves in 1 games" in repr(coplay.check(folder, workers=1))
    edit(folder / GAME, r'"kind":"chat","text":"', r"\g<0>Listen: ")
    assert not coplay.check(folder, workers=1).holds


def test_a_table_that_a_spreadsheet_saved_still_holds(folder):
    rows = list(csv.reader((folder / "results.csv").open(newline="")))
    with (folder / "results.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows(
            [re.sub(r"^(-?\d+)\.", r"\1,", e) for e in row] for row in rows
        )
    assert coplay.check(folder, workers=1).holds


def test_a_shipped_suite_holds_only_with_its_own_partners():
    played = coplay.bench("fast", families="plain", seeds=1, workers=1, out="out")
    assert f"suite v2, fingerprint {played.fingerprint}" in repr(coplay.check("out", workers=1))
    assert Path("out/source/command.txt").read_text() == (
        "coplay bench --suite v2 --seat fast --family plain --seed 0 --seeds 1\n"
    )
    edit(min(Path("out/recordings").iterdir()), r'("kind":"proxy".*?"about":")', r"\1Quicker. ")
    assert "as it should be" in repr(coplay.check("out", workers=1))


def test_a_users_agent_is_never_run_and_its_folder_can_be_run_again(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    own_suite()
    Path("checked_mine.py").write_text(MINE)
    played = coplay.bench(
        "checked_mine:Mine,act=300ms,say=1s", suite="mine.toml", seeds=1, workers=1, out="out"
    )
    del sys.modules["checked_mine"]
    for name in ("imported", "diner.toml", "mine.toml"):
        Path(name).unlink()
    found = coplay.check("out", workers=1)
    assert (found.holds, found.score, Path("imported").exists()) == (True, played.score, False)
    assert "How these chose their moves, and what they knew: checked_mine:Mine" in repr(found)
    assert re.search(r'"Missed"[^>]*>[1-9]', Path("out/report.html").read_text("utf-8"))
    assert 'href="./recordings/diner-candidate-seed0.jsonl"' in Path("out/report.html").read_text("utf-8")

    Path("checked_mine.py").unlink()
    monkeypatch.chdir("out/source")
    assert command(*shlex.split(Path("command.txt").read_text())[1:], "--out", "again", "--workers", 1) == 0
    assert coplay.open_results("again").bench.citation == played.citation
    del sys.modules["checked_mine"]


def test_a_models_games_are_played_from_its_recorded_answers():
    teams = {"teams": {"mine": ["typical", "dual"]}, "worlds": "cramped_room", "set": {"ticks": 60}}
    with model_server(lambda request: '{"reason": "Soup first."}') as server:
        coplay.sweep(teams, seeds=1, model="openai/test", api_base=server.url, out="out", workers=1)
    found = coplay.check("out", workers=1)
    assert found.holds and "Which model answered, and how soon. The recordings name openai/test" in repr(
        found
    )
    edit(min(Path("out/recordings").iterdir()), "# Now", "# Hint: soup. Now")
    assert "another prompt" in repr(coplay.check("out", workers=1))
