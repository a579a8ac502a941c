"""`coplay export`."""

import json
import shutil
from pathlib import Path

import pytest
from model_server import model_server
from real_parts import ROOT
from sweeping import coplay as command
from teammates import Person

import coplay
from coplay.agents.models.settings import ModelSettings
from coplay.agents.planning.prompt import prompter_for
from coplay.files.classes import given_name
from coplay.games.run import play_out
from coplay.games.setup import prepare

SECRET = "my name is Quillon"


def exported(*arguments):
    assert command("export", *arguments, "--out", "out.jsonl") == 0
    return [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]


def test_a_model_s_lines_are_the_calls_that_it_got():
    answers = iter(['{"reason": "Testing."}'] * 2 + ["I would rather not."] * 99)
    with model_server(lambda request: next(answers)) as server:
        options = {"model": "openai/test", "api_base": server.url, "latency": "1500ms"}
        game = coplay.run("cramped_room", ["typical", "dual"], ticks=300, **options)
    lines = exported("recordings")
    sent = [request["messages"] for request in server.requests]
    assert len(lines) == game.seats[1]["thoughts_applied"] + game.seats[1]["thoughts_failed"] > 2
    for line in lines:
        assert [message["role"] for message in line["messages"]] == ["system", "user", "assistant"]
        assert line["messages"][:-1] in sent
    first, last = lines[0], lines[-1]
    events = coplay.open_recording(game.recording).events()
    points = events.query("10 <= tick < 210").points.sum()
    assert first["messages"][-1]["content"] == '{"reason": "Testing."}'
    assert first["outcome"] == {
        "status": "applied",
        "error": None,
        "latency_s": 1.5,
        "correct": None,
        "truth": None,
        "points_after": points,
        "game_score": game.score,
    }
    assert (last["outcome"]["status"], last["outcome"]["points_after"]) == ("failed", None)


def test_a_planner_in_python_gets_the_prompts_of_its_own_questions_and_is_not_run_again():
    asked = []

    class Spy:
        def plan(self, world, question):
            asked.append(question)
            return {"reason": f"It is tick {question.tick}."}

    seat = f"dual,planner={given_name(Spy, {})},see=500ms"
    coplay.run("phone_orders", ["informative", seat], ticks=200, latency="1s")
    before = list(asked)
    lines = exported("recordings")
    assert asked == before and any(question.messages for question in asked)
    assert len(lines) >= len(asked) - 1
    prompter = prompter_for(ModelSettings(), coplay.load_world("phone_orders").changed(ticks=200))
    for line, question in zip(lines, asked, strict=False):
        assert line["messages"][:2] == list(prompter.prompt(question).messages)
        assert (
            prompter.plan(line["messages"][2]["content"], question).reason == f"It is tick {question.tick}."
        )


def test_each_line_says_whether_its_answer_named_the_hidden_fact(monkeypatch):
    games = [coplay.run("told_diner", ["caller", "dual"], seed=seed, ticks=250) for seed in (0, 1)]
    lines = exported("recordings", "--workers", 1)
    for game in games:
        outcomes = [line["outcome"] for line in lines if line["source"]["seed"] == game.seed]
        marks = [each["correct"] for each in outcomes if each["truth"]]
        assert 0 < sum(marks) / len(marks) == pytest.approx(game.seats[1]["fact_accuracy"], abs=0.25)
    monkeypatch.setattr("coplay.analysis.export._FEW", 1)
    assert exported("recordings", "--workers", 2) == lines


def study_game(seat="dual"):
    person = Person({30: coplay.Message("chat", SECRET)})
    setup = prepare("cramped_room", [person, seat], {"ticks": 150})
    path = Path(play_out(setup.game(0, "virtual", Path("game.jsonl"), {"study": "mine"})).recording)
    path.write_text(path.read_text().replace('"kind":"plugin"', '"kind":"person"', 1))
    return path


def test_what_a_participant_typed_is_left_out_unless_asked_for(capsys):
    path = study_game()
    assert command("replay", path, "--fork", 100, "--out", "forks") == 0
    for source in (path, "forks"):
        assert max(line["source"]["tick"] for line in exported(source)) < 30
        assert "Quillon" not in Path("out.jsonl").read_text()
        assert "--participant-text" in capsys.readouterr().err
    assert SECRET in json.dumps(exported(path, "--participant-text"))


def test_an_agent_that_remembers_a_participant_has_no_thought_to_export(capsys):
    assert command("export", study_game("dual,memory=kept.toml"), "--out", "out.jsonl") == 2
    assert "--participant-text" in capsys.readouterr().err


def test_a_study_s_folder_exports_without_its_participants_ids():
    shutil.copytree(ROOT / "tests/studies/schema_1/data", "study")
    study_game().replace(next(Path("study/participants").glob("*/*.jsonl")))
    next(Path("study/participants").iterdir()).joinpath("step09-attempt1.jsonl").touch()  # A crash left it.
    assert exported("study")
    for folder in Path("study/participants").iterdir():
        assert folder.name not in Path("out.jsonl").read_text()


@pytest.mark.parametrize(("out", "cause"), [("out.jsonl", "No seat"), (None, "that is a recording")])
def test_a_refusal_overwrites_nothing(out, cause, capsys):
    game = coplay.run("cramped_room", ["typical", "fast"], ticks=5)
    Path("out.jsonl").write_text("earlier")
    kept = Path(out or game.recording).read_text()
    assert command("export", "recordings", "--out", out or game.recording) == 2
    assert cause in capsys.readouterr().err
    assert Path(out or game.recording).read_text() == kept
