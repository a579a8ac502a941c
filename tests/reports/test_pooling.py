"""Pooled estimates and comparisons, on scores that are made up so that the answers are known."""

from pathlib import Path

import pytest
from sweeping import coplay as command
from sweeping import write_experiment

import coplay
from coplay.reports.pooling import pooling_of
from coplay.reports.results import Results
from coplay.reports.two_folders import NamedResults, write_comparison

LUCK = [0.8, 1.1, 1.0, 0.9, 1.2]


def results_of(means, factors=None, seeds=range(5), people=None):
    """`means` is by world, team and levels. Each score is its mean times the seed's luck."""
    factors = {key: dict.fromkeys(levels) for key, levels in (factors or {}).items()}
    results = Results("made up", "", len(seeds), factors, next(iter(means))[1], seeds=seeds)
    for (world, team, *levels), mean in means.items():
        group = results.group(world, team, dict(zip(factors, levels, strict=True)))
        group.games, group.seats = len(seeds), [(levels[0] if people else "typical", "proxy")]
        for unit, seed in enumerate(seeds):
            group.put("score", unit, mean * LUCK[seed % 5])
    return results


def test_each_kitchen_weighs_the_same_and_one_with_no_score_is_left_out():
    means = {("big", "fast"): 1000, ("big", "dual"): 1000, ("small", "fast"): 10, ("small", "dual"): 20}
    (row,) = pooling_of(results_of(means | {("none", "fast"): 0, ("none", "dual"): 5})).rows
    assert row.share == pytest.approx((1.5, 1.5, 1.5, 5))  # Luck is shared, so pairing removes all of it.
    assert (row.name, row.shares, row.left_out) == ("dual", {"big": 1, "small": 2}, ["none"])


def test_partners_are_pooled_and_other_settings_are_not():
    means = {("one", "fast", partner, None): mean for partner, mean in (("novice", 50), ("expert", 200))}
    for latency, gain in (("0", 50), ("2s", 0)):
        means |= {
            ("one", "dual", "novice", latency): 50 + gain,
            ("one", "dual", "expert", latency): 200 + gain,
        }
    factors = {"who": ["novice", "expert"], "latency": ["0", "2s"]}
    pooling = pooling_of(results_of(means, factors, people=True))
    assert pooling.over == "2 partners"
    shares = {row.name: row.share.value for row in pooling.rows}
    assert shares == pytest.approx({"dual · latency 0": 1.625, "dual · latency 2s": 1})
    assert pooling_of(results_of(means, factors)) is None


def test_a_lone_team_is_pooled_against_its_first_level():
    means = {("a", "dual", "0"): 100, ("a", "dual", "8"): 50, ("b", "dual", "0"): 10, ("b", "dual", "8"): 10}
    pooling = pooling_of(results_of(means, {"tip": ["0", "8"]}))
    assert (pooling.control, pooling.rows[0].share.value) == ("dual · tip 0", pytest.approx(0.75))


def test_two_folders_are_paired_by_seed_and_not_by_place():
    new = results_of({("a", "fast"): 100, ("a", "mine"): 150, ("b", "mine"): 1}, seeds=range(2, 9))
    old = results_of({("a", "fast"): 100, ("a", "theirs"): 100}, seeds=range(7))
    comparison = write_comparison(NamedResults("new", new), NamedResults("old", old), Path("out"), [])
    rows = comparison.to_pandas().set_index("team")
    assert list(rows.loc["fast", ["difference", "low", "high", "n"]]) == [0, 0, 0, 5]
    assert rows.difference["mine"] == pytest.approx(50)
    assert "mine: 150%" in repr(comparison)
    assert comparison.warnings == ["Only new has b · mine."]
    with pytest.raises(coplay.BadInput, match="no played condition in common"):
        write_comparison(NamedResults("c", results_of({("c", "x"): 1})), NamedResults("old", old), Path(), [])


def test_a_sweep_over_a_glob_leads_with_the_pooled_score_and_compares_with_another(capsys):
    Path("rooms").mkdir()
    for name, row in (("near", "XXPXX"), ("far", "XPXXX")):
        Path(f"rooms/{name}.layout").write_text(f'{{"grid": """{row}\nO 2 O\nX1  X\nXDXSX"""}}')
    Path("rooms/menu.toml").write_text('menu = "classic"')
    teams = '[teams]\nfast = ["typical", "fast"]\nlate = ["typical", "fast,act=2s"]\n[set]\nticks = 150'
    write_experiment(teams, '["rooms/*", "rooms/n*.layout", "cramped_r?om"]', name="mine.toml")
    assert command("sweep", "mine.toml", "--out", "old", "--workers", 1) == 0
    games = coplay.open_results("old").to_pandas()
    assert list(games.world.unique()) == ["far", "near", "cramped_room"]
    means = games.pivot_table("score", "world", "team")
    share = f"{(means.late / means.fast).mean():.0%}"
    assert f"late: {share}" in capsys.readouterr().out
    assert f"{share} of fast" in Path("old/report.html").read_text("utf-8").split("<section")[1]

    assert command("report", "old", "--against", "old") == 0
    assert "late: 100%" in capsys.readouterr().out
    assert Path("old/against-old/charts/pooled.pdf").exists()
    assert command("report", "old", "--against", "old", "--out", "old") == 2


def test_a_glob_that_matches_nothing_is_refused(capsys):
    assert command("sweep", write_experiment(worlds='"rooms/*.layout"')) == 2
    assert "'rooms/*.layout' matches no kitchen file" in capsys.readouterr().err
