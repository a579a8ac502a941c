from pathlib import Path
from random import Random
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coplay import BadInput
from coplay.match.delay import DelayLine, parse_delay


def draws(text, count=2000):
    delay, chance = parse_delay(text), Random(0)
    return [delay.draw(chance) for _ in range(count)]


@pytest.mark.parametrize(("text", "ms"), [("0", 0), (0, 0), ("250ms", 250), ("2s", 2000), (" 1.5 S", 1500)])
def test_a_fixed_or_measured_delay_is_always_the_same(text, ms):
    assert set(draws(text, 5)) == {ms}


def test_uniform_and_lognormal_delays_have_the_stated_shape():
    uniform = draws("uniform:1s:3s")
    assert 1000 <= min(uniform) < 1020 and 2980 < max(uniform) <= 3000
    lognormal = draws("lognormal:2s:0.5")
    assert median(lognormal) == pytest.approx(2000, rel=0.05)
    assert sum(lognormal) / 2000 == pytest.approx(parse_delay("lognormal:2s:0.5").mean_ms, rel=0.05)


def test_a_trace_is_read_as_windows_saves_it():
    Path("times.txt").write_text("0.5\r\n\r\n 1.25 \r\n", encoding="utf-16")
    assert set(draws("trace:times.txt")) == {500, 1250}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2",
        "-1s",
        "soon",
        "uniform:3s:1s",
        "uniform:1s",
        "lognormal:1s:nan",
        "trace:",
        "tokens:1s",
        "tokens:1s:0",
    ],
)
def test_a_bad_delay_is_refused_with_the_forms(text):
    with pytest.raises(BadInput, match="uniform:1s:3s"):
        parse_delay(text)


@pytest.mark.parametrize(
    "text",
    [
        "seconds\n0.5\n1.25",
        "0.5s\n1250 ms",
        "Latenz (s);\n0,5;\n1,25;",
        '"0,5"\n"1,25"',
        "latency_ms\n500\n1250",
    ],
)
def test_a_trace_may_have_a_header_units_and_decimal_commas(text):
    Path("times.txt").write_text(text)
    assert parse_delay("trace:times.txt").ms == (500, 1250)


def test_a_tokens_delay_charges_for_the_length_of_the_answer_and_not_for_its_real_time():
    delay = parse_delay("tokens:400ms:80")
    assert delay.for_answer(seconds=99, tokens_out=160, text="ignored") == 2400
    assert delay.for_answer(seconds=99, tokens_out=None, text="x" * 320) == 1400


@pytest.mark.parametrize("text", ["0.5\n-2", "0.5\nslow", "ms\n1,250", "0.5\n1,2,3", "0.5\nnan"])
def test_a_bad_trace_names_the_line(text):
    Path("times.txt").write_text(text)
    with pytest.raises(BadInput, match=r"times.txt: line 2"):
        parse_delay("trace:times.txt")


@pytest.mark.parametrize(
    ("text", "at_least", "due"),
    [("0", 0, 10), ("0", 1, 11), ("250ms", 1, 11), ("251ms", 1, 12), ("1ms", 0, 11)],
)
def test_a_delay_rounds_up_to_whole_ticks(text, at_least, due):
    assert DelayLine(parse_delay(text), 250, seed=0, at_least=at_least).push(10, "thing") == due


@given(st.integers(0, 10_000))
def test_a_line_with_jitter_loses_nothing_and_keeps_the_order(seed):
    line = DelayLine(parse_delay("uniform:0:2s"), 100, seed)
    arrived = []
    for now in range(60):
        if now < 30:
            line.push(now, now)
        arrived += line.pop(now)
    assert arrived == list(range(30))


@pytest.mark.parametrize("header", ["latencyMs", "LatencyMS", "latencyms", "durationMillis", "time (ms)"])
def test_a_header_says_milliseconds_however_it_is_written(header, tmp_path):
    (tmp_path / "t.csv").write_text(f"{header}\n1250\n")
    assert parse_delay("trace:t.csv").ms == (1250,)


@pytest.mark.parametrize(
    "text", ["s\n1\n#N/A", "s\n#DIV/0!\n1", "s\n#WERT!\n1", "latencyUs\n1250", "nanos\n5"]
)
def test_an_error_cell_or_another_unit_is_refused(text, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(ValueError, match=r"spreadsheet's error|neither seconds nor ms"):
        parse_delay("trace:t.csv")
