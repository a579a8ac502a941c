"""The scores and fingerprints that ship are those of this code. benchmarks/references.py makes them again."""

import json

import coplay
from coplay.suite import fingerprint
from coplay.suite.scenarios import load_suite


def test_a_first_bench_plays_no_floor_or_ceiling_and_a_sample_of_their_scores_holds(monkeypatch, tmp_path):
    monkeypatch.setenv("COPLAY_CACHE", str(tmp_path / "empty"))
    played = coplay.bench("fast_mind", families="told", seed=load_suite().seeds - 1, seeds=1, workers=1)
    assert played.tally.referred == 2 * played.tally.played > 0
    assert "These were not played in this run" in (played.folder / "report.html").read_text("utf-8")
    assert coplay.check(played.folder, workers=1).holds


def test_a_shipped_fingerprint_is_taken_only_for_the_code_that_made_it(monkeypatch, tmp_path):
    monkeypatch.setenv("COPLAY_CACHE", str(tmp_path / "empty"))
    scenarios = load_suite().scenarios_of(["plain"])[:1]
    (tmp_path / "shipped.json").write_text(json.dumps({fingerprint.probe_key(scenarios[0]): "0" * 12}))
    monkeypatch.setattr(fingerprint, "SHIPPED", tmp_path / "shipped.json")
    taken = fingerprint.fingerprint_of(scenarios)
    monkeypatch.setattr(fingerprint, "build_hash", lambda but: "edited")
    assert taken != fingerprint.fingerprint_of(scenarios)
