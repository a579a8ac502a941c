"""A stored game is reused only by the code and the settings that made it."""

import json
import sys
from pathlib import Path

import pytest
from model_server import model_server
from sweeping import coplay as command
from sweeping import rows_of, write_experiment

import coplay
from coplay.experiments import folder, publish
from coplay.experiments.experiment import load_experiment

MINE = """
import coplay
from reuse_knobs import WORD

class Mine(coplay.Agent):
    async def run(self):
        import reuse_late
        self.say(WORD + reuse_late.WORD + open("words.txt").read())
        if self.model_plays:
            await self.ask("Say " + __import__("os").environ.get("REUSE_WORD", ""))

    model_plays = False

class Asks(Mine):
    model_plays = True

class Unseeded(coplay.Agent):
    async def run(self):
        self.say(str(__import__("random").random()))
"""
SHORT = {"worlds": "cramped_room", "seeds": 2, "set": {"ticks": 20}}


@pytest.fixture(autouse=True)
def own_code(monkeypatch):
    monkeypatch.setattr(publish, "write_report", lambda results, folder: None)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("reuse_mine.py").write_text(MINE + 'KEY = "sk-0123456789abcdef0123"\n')
    for name, text in {
        "reuse_knobs.py": 'WORD = "a"',
        "reuse_late.py": 'WORD = "b"',
        "words.txt": "c",
    }.items():
        Path(name).write_text(text)
    yield
    for name in ("reuse_mine", "reuse_knobs", "reuse_late"):
        sys.modules.pop(name, None)


def sweep(seat, **more):
    return coplay.sweep(SHORT | {"teams": {"mine": ["typical", seat]}}, workers=1, **more)


def said_in(results):
    games = (coplay.open_recording(results.folder / path) for path in results.to_pandas().recording)
    return [text for game in games for text in game.messages().query("sender == 2").text]


def test_an_edit_to_any_file_that_an_agent_loaded_has_the_games_played_again():
    assert sweep("reuse_mine:Mine", seeds=1).scores.tally == (1, 0, 0)
    first = sweep("reuse_mine:Mine")
    assert "Played 1 games and reused 1." in repr(first)
    for name, text, said in [
        ("reuse_knobs.py", 'WORD = "aa"', "aabc"),
        ("reuse_late.py", 'WORD = "bb"', "aabbc"),
        ("words.txt", "cc", "aabbcc"),
    ]:
        Path(name).write_text(text)
        with pytest.warns(coplay.Notice, match=f"not reused: {name} has changed"):
            assert said_in(sweep("reuse_mine:Mine")) == [said] * 2
    with pytest.raises(coplay.BadInput, match="has changed since its games were played"):
        sweep("reuse_mine:Mine", out=first.folder)
    kept = {path.name: path.read_text() for path in (first.folder / "source").iterdir()}
    assert sorted(kept) == ["command.txt", "reuse_knobs.py", "reuse_late.py", "reuse_mine.py", "sweep.toml"]
    assert kept["reuse_knobs.py"] == 'WORD = "a"' and kept["reuse_mine.py"] == MINE + 'KEY = "REMOVED"\n'


def test_a_change_to_an_object_of_a_notebook_is_found_even_if_one_seed_alone_shows_it():
    class Config:
        odd_one = None

    config = Config()

    class Talker(coplay.Agent):
        async def run(self):
            self.say("odd" if self.seed == config.odd_one else str(self.seed))

    seeds = said_in(sweep(Talker))
    assert sweep(Talker).scores.tally == (0, 2, 0)
    config.odd_one = int(seeds[1])
    with pytest.warns(coplay.Notice, match="seed1 now plays otherwise"):
        assert said_in(sweep(Talker)) == [seeds[0], "odd"]


def test_an_agent_that_never_plays_the_same_game_twice_still_resumes_by_its_files():
    sweep("reuse_mine:Unseeded", seeds=1)
    with pytest.warns(coplay.Notice, match="only its files show"):
        assert sweep("reuse_mine:Unseeded").scores.tally == (1, 1, 0)


def test_a_models_games_are_checked_with_no_call(monkeypatch):
    with model_server(lambda request: "yes") as server:
        model = {"model": "openai/test", "api_base": server.url, "out": "out"}
        sweep("reuse_mine:Asks", **model)
        asked = len(server.requests)
        assert sweep("reuse_mine:Asks", **model).scores.tally == (0, 2, 0)
        monkeypatch.setenv("REUSE_WORD", "more")
        with pytest.raises(coplay.BadInput, match="plays otherwise"):
            sweep("reuse_mine:Asks", **model)
        assert len(server.requests) == asked


@pytest.mark.parametrize(("seat", "old", "new"), [("dual,latency=trace:f", "1", "20"), ("keys:f", "N", "S")])
def test_a_file_that_a_setting_names_counts_by_its_contents(seat, old, new):
    def manifest(text):
        Path("f").write_text(text)
        return folder.manifest_of(load_experiment(SHORT | {"teams": {"t": [seat]}}))

    assert manifest(old).conditions == manifest(old).conditions != manifest(new).conditions


def test_the_games_of_another_build_of_the_same_version_are_not_reused(monkeypatch):
    sweep("fast", out="out")
    monkeypatch.setattr(folder, "build_hash", lambda: "edited")
    with pytest.raises(coplay.BadInput, match="coplay's own code has changed"):
        sweep("fast", out="out")


def test_a_changed_measure_or_recording_is_not_believed():
    true = list(sweep("fast", out="out", seeds=3).to_pandas().score)
    measures, (_, ended, zeroed) = (
        min(Path("out/measures").iterdir()),
        sorted(Path("out/recordings").iterdir()),
    )
    digest = json.loads(measures.read_bytes())
    digest["result"]["score"] = 999
    measures.write_text(json.dumps(digest))
    ended.write_text(ended.read_text().replace(f'"score":{true[1]},"hash"', '"score":9,"hash"'))
    zeroed.write_bytes(bytes(zeroed.stat().st_size))
    games = coplay.open_results("out").to_pandas()
    assert (games.score[0], list(games.status)) == (true[0], ["finished", "failed", "failed"])
    mended = sweep("fast", out="out", seeds=3)
    assert (list(mended.to_pandas().score), mended.scores.tally) == (true, (2, 1, 0))


def test_a_folder_holds_no_path_of_this_machine(tmp_path, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("my data")
    for place in (elsewhere, tmp_path):
        (place / "trace.txt").write_text("1")
    teams = '[teams]\ndual = ["dual"]\nmine = ["reuse_mine:Mine"]\nbroken = ["troubled_players:Raises"]\n'
    vary = f"[vary]\nlatency = ['trace:{elsewhere / 'trace.txt'}', 'trace:{tmp_path / 'trace.txt'}']\n"
    path = write_experiment(f"{teams}[set]\nticks = 20\n{vary}", seeds=1)
    assert command("sweep", path, "--out", tmp_path / "out", "--workers", 1, "--set", "cache=answers") == 1
    assert [row["status"] for row in rows_of("out")] == ["finished"] * 4 + ["failed"]
    for file in filter(Path.is_file, Path("out").rglob("*")):
        text = file.name + file.read_text()
        assert not any(word in text for word in (tmp_path.name, "my data", str(Path(__file__).parent.parent)))
