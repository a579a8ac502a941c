"""Every command, on every kind of bad file and place: one line, the right status, and nothing lost."""

import errno
import shutil
import socket
from pathlib import Path

import pytest
from bench import write_kitchen
from real_parts import ROOT

from coplay.cli.app import COMMANDS, main
from coplay.match.recorder import Recorder

RECORDING = ROOT / "tests/games/format_1/game.jsonl"
RUN = "run cramped_room --ticks 5"
BAD = {
    "empty.toml": b"",
    "cut.toml": b'kind = "age',
    "cut.jsonl": RECORDING.read_bytes()[:300],
    "photo.toml": b"\x89PNG\r\n\x1a\n\0\0",
    "other.toml": b'kind = "receipt"\ntotal = 3\n',
    "huge.toml": b"# more\n" * 150_000,
}
ABSENT = ("missing.toml", "cut.toml/under.toml", "x" * 300 + ".toml")

# Each command with @ for the file, and the files that are no mistake there.
READERS = {
    "play @": (),
    "play cramped_room --seat keyboard,keys=@": (),
    "run @ --seat fast": (),
    f"{RUN} --seat @": (),
    f"{RUN} --seat keys:@": ("empty.toml",),
    f"{RUN} --seat typical,phrases=@": ("empty.toml",),
    f"{RUN} --seat dual --latency trace:@": (),
    f"{RUN} --seat dual --memory @": ("empty.toml", "missing.toml"),
    "replay @": (),
    "replay @ --verify": (),
    "replay @ --fork 1": (),
    "measure @": (),
    "bench --seat @": (),
    "sweep @": (),
    "report @": (),
    "report @ --against @": (),
    "export @ --out thoughts.jsonl": (),
    "mcp --seat @": (),
    "mcp --suite @": (),
    "list @": (),
    "check @": (),
    "import @": (),
    "fit @": (),
    "draw @ --seed 1": ("missing.toml", "folder.toml"),
    "memory @ --clear": ("empty.toml",),
    "host @ --seat remote": (),
    "join INVITE --seat @": (),
    "study @": (),
    "study latency_study --erase nobody --out @": (),
}


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def stops(capsys, line, status):
    """The one line that the command says."""
    with socket.socket() as nobody, pytest.raises(SystemExit) as stopped:
        nobody.bind(("127.0.0.1", 0))
        main(line.replace("INVITE", f"mqtt://127.0.0.1:{nobody.getsockname()[1]}/{'0' * 32}").split())
    said = capsys.readouterr().err
    assert (stopped.value.code, said[:8], said.count("\n")) == (status, "coplay: ", 1), f"{line}\n{said}"
    return said


def test_every_command_is_tried():
    assert {line.split()[0] for line in READERS} == set(COMMANDS)


@pytest.mark.parametrize("line", READERS)
def test_a_bad_file_is_named_and_left_as_it_was(capsys, line):
    for name, data in BAD.items():
        Path(name).write_bytes(data)
    Path("folder.toml").mkdir()
    before = everything()
    for name in (*BAD, *ABSENT, "folder.toml"):
        if name not in READERS[line]:
            assert name[:12] in stops(capsys, line.replace("@", name), 2)
    assert everything() == before


@pytest.mark.parametrize("place", ["taken", "taken/under"])
@pytest.mark.parametrize(
    "line",
    [
        "play cramped_room --out @",
        f"{RUN} --seat fast --out @",
        f"{RUN} --seat dual --memory @/memory.toml",
        f"{RUN} --seat dual,cache=@,max_calls=0 --model openai/none",
        "replay game.jsonl --to 1 --gif @/game.gif",
        "replay game.jsonl --fork 1 --seat fast --seat fast --out @",
        "import game.jsonl --out @",
        "sweep latency --out @",
        "export game.jsonl --out @/thoughts.jsonl",
        "fit game.jsonl --seat 2 --out @/me.toml",
        "host cramped_room --seat remote --out @",
        "study latency_study --port 0 --out @",
    ],
)
def test_a_place_that_cannot_be_written_is_refused_before_anybody_waits(capsys, line, place):
    Path("taken").write_bytes(b"mine")
    shutil.copy(RECORDING, "game.jsonl")
    before = everything()
    assert "taken" in stops(capsys, line.replace("@", place), 2)
    assert everything() == before


@pytest.mark.parametrize(
    ("grid", "options", "limit"),
    [
        ("#1" + "." * 62 + "#", "--seat fast", "64"),
        ("/".join(["#1#", *["#.#"] * 64]), "--seat fast", "64"),
        ("#B#L#MF#CSPX/#123456789.#/############", "--seat fast", "8"),
        ("#B#L#MF#CSPX/#12345678..#/############", "--seat fast " * 9, "8"),
        ("#B#L#MF#CSPX/#12........#/############", "--seat fast" + " --seat coach" * 16, "16"),
        ("#B#L#MF#CSPX/#12........#/############", "--seat fast --ticks 1000001", "1000000"),
    ],
)
def test_what_is_past_a_limit_is_refused_with_the_limit(capsys, grid, options, limit):
    assert limit in stops(capsys, f"run {write_kitchen(grid)} {options}", 2).replace(",", "")


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        (KeyboardInterrupt(), 130, "Stopped"),
        (MemoryError(), 1, "Out of memory"),
        (OSError(errno.ENOSPC, "No space left on device"), 1, "No space left"),
    ],
)
@pytest.mark.parametrize("clock", ["virtual", "wall"])
def test_a_game_that_is_stopped_keeps_its_ticks(capsys, monkeypatch, clock, fault, status, words):
    def record(recorder, frame, record=Recorder.frame):
        if frame.tick == 3:
            raise fault
        record(recorder, frame)

    monkeypatch.setattr(Recorder, "frame", record)
    assert words in stops(capsys, f"{RUN} --seat fast --tick 1ms --clock {clock}", status)
    with pytest.raises(SystemExit):
        main(["check", *map(str, Path("recordings").iterdir())])
    assert "a recording of 3 ticks" in capsys.readouterr().out
