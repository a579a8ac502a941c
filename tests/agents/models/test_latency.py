"""Latency that repeats on any machine, and games that a provider spoiled."""

import json
from pathlib import Path

import pytest
from model_server import completion, model_server
from sweeping import coplay as command
from sweeping import rows_of, write_experiment

import coplay
from coplay.games.fork import fork
from coplay.measures.token_fit import fit_tokens

ONE_AGENT = '[teams]\ndual = ["dual,period=1s"]\n[set]\nticks = 40\nlatency = "0"\n'


def settled(result):
    frames = coplay.open_recording(result.recording).frames()
    return [thought for frame in frames for _, thought in frame.thoughts if thought.status != "asked"]


def wordy(server):
    return 200, completion('{"reason": "x"}', completion_tokens=20 * len(server.requests), total_tokens=0)


def test_a_wordy_model_is_charged_for_its_tokens():
    with model_server(lambda request: wordy(server)) as server:
        options = {"model": "openai/test", "api_base": server.url, "latency": "tokens:500ms:80"}
        result = coplay.run("burger_ring", ["dual"], ticks=50, **options)
    assert [(each.tokens_out, each.arrived - each.asked) for each in settled(result)] == [
        (40, 4),
        (60, 5),
        (80, 6),
    ]


def test_a_plan_that_no_model_wrote_counts_a_token_for_four_characters():
    result = coplay.run("burger_ring", ["typical", "dual"], ticks=200, latency="tokens:0:4")
    for thought in (thoughts := settled(result)):
        assert thought.arrived - thought.asked == -(-len(json.dumps(thought.plan, separators=",:")) // 4)
    assert thoughts


@pytest.mark.parametrize(
    ("calls", "setting"),
    [
        ([(40, 0.9, False), (80, 1.4, False), (160, 2.4, False), (40, 9, True)], "tokens:400ms:80"),
        ([(50, 1, False), (50, 2, False), (50, 3, False)], "2000ms"),
        ([(10, 0.5, False), (20, 2, False), (30, 3.5, False)], "tokens:0ms:10"),
        ([(40, 0.9, False), (80, 1.4, False)], "None"),
    ],
    ids=["without the overlapped call", "one length", "never a negative start", "too few"],
)
def test_the_fit_is_a_setting_that_repeats_the_calls(calls, setting):
    assert str(fit_tokens(calls)) == setting


def test_measure_and_the_report_give_the_fit(capsys):
    path = write_experiment(ONE_AGENT, seeds=1)
    with model_server(lambda request: wordy(server)) as server:
        assert command("sweep", path, "--out", "out", "--model", "openai/test", "--api-base", server.url) == 0
    (recording,) = Path("out/recordings").iterdir()
    lines = [json.loads(line) for line in recording.read_text().splitlines()]
    for thought in (each for line in lines for each in line.get("thoughts", ()) if "seconds" in each):
        thought["seconds"] = 0.4 + thought["tokens_out"] / 80
    recording.write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert command("measure", recording) == command("report", "out") == 0
    assert "calls of openai/test: --latency tokens:400ms:80" in capsys.readouterr().out
    assert "tokens:400ms:80" in Path("out/report.html").read_text(encoding="utf-8")
    assert float(rows_of("out")[0]["seat1_tokens_per_s"]) == pytest.approx(80)


def test_a_game_that_the_provider_spoiled_is_left_out_and_played_again_but_bad_answers_count():
    path, answers = write_experiment(ONE_AGENT, seeds=1), [(500, "{}")]
    with model_server(
        lambda request: answers[-1] if "doing" in str(request["messages"][-1]) else "{}"
    ) as server:
        sweep = (
            "sweep",
            path,
            "--out",
            "out",
            "--set",
            "max_wait=0",
            "--model",
            "openai/test",
            "--api-base",
            server.url,
        )
        command(*sweep)
        (cause,) = Path("out/failed").glob("*.txt")
        assert "spoiled: the provider failed" in cause.read_text()
        assert coplay.measure(cause.with_suffix(".jsonl")).spoiled
        assert not any(row["score"] for row in rows_of("out"))
        answers.append("I like soup.")
        assert command(*sweep) == 0
    (row,) = rows_of("out")
    assert row["score"] and int(row["seat1_thoughts_failed"]) > 0 and not cause.exists()


def test_an_agent_of_any_design_is_charged_by_tokens_and_not_for_a_rate_limit():
    class Asker(coplay.Agent):
        async def run(self):
            await self.ask("Hello")
            await self.compute(str.upper, "x" * 158)

    def answer(request):
        limited = len(server.requests) == 2
        return (
            (429, "{}", {"Retry-After": "0.3"}) if limited else (200, completion("Hi", completion_tokens=80))
        )

    with model_server(answer) as server:
        options = {"model": "openai/test", "api_base": server.url, "latency": "tokens:500ms:80"}
        result = coplay.run("burger_ring", [Asker()], ticks=20, **options)
    assert [(each.status, each.arrived - each.asked) for each in settled(result)] == [
        ("applied", 6),
        ("applied", 4),
    ]


def test_a_sweep_varies_an_option_and_a_fork_does_not_take_it_from_the_recording():
    path = write_experiment(ONE_AGENT + '[vary]\noptions.reasoning_effort = ["low", "high"]\n', seeds=1)
    with model_server(lambda request: '{"reason": "x"}') as server:
        model = ("--model", "openai/test", "--api-base", server.url)
        assert command("sweep", path, "--out", "out", "--set", "options.extra_body.topK=5", *model) == 0
        sent = {(each["reasoning_effort"], each["topK"]) for each in server.requests}
        with pytest.raises(coplay.BadInput, match="Give them again"):
            fork(next(Path("out/recordings").iterdir()), 5, [], {"api_base": server.url})
    assert sent == {("low", 5), ("high", 5)}


def test_jitter_in_actions_costs_under_a_tenth_against_a_fixed_delay_of_its_upper_bound():
    def score(delay):
        seats = [f"fast,act={delay}"] * 2
        return sum(coplay.run("forced_coordination", seats, seed=seed).score for seed in range(2))

    assert score("uniform:100ms:200ms") >= 0.9 * score("200ms") > 0
