"""Proxies against the people of Overcooked-AI's 2019 games: the figures and the chart in docs/proxies.md."""

import argparse
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from tables import CLASSIC, heading, row

import coplay
from coplay.files.shipped import shipped
from coplay.fitting.fit import Sample, fit_persona, imitate, read_samples, unrecorded
from coplay.fitting.summary import FIGURES
from coplay.fitting.tally import PlayTally, tally_game, total
from coplay.games.setup import prepare
from coplay.human_input.proxy.persona import load_persona
from coplay.importing.recordings import follow_trials, write_recording

TICKS = 1200
KNOWN = {
    "gap_repeat": "250ms",
    "gap_switch": "450ms",
    "gap_run": "350ms",
    "gap_used": "250ms",
    "gap_bumped": "600ms",
    "reaction": "350ms",
    "caution": 1.3,
    "jitter": 0.35,
    "lapses": 0.05,
    "lapse": "2s",
    "slips": 0.1,
    "whims": 0.6,
    "press_on_run": 0.3,
    "press_on_step": 0.1,
    "fumbles": 0.15,
}
PARTS = ("people", "dual", "ranks", "held_out", "recovery")


def games(kitchen: str, seats: Sequence[str], seeds: int) -> list[PlayTally]:
    """One tally for each game, of both chefs."""
    setup = prepare(kitchen, seats, {"ticks": TICKS})
    return [total(tally_game(setup.world, unrecorded(setup, seed), (0, 1))) for seed in range(seeds)]


def scores(kitchen: str, seats: Sequence[str], seeds: int) -> list[float]:
    """Per 400 ticks."""
    setup = prepare(kitchen, seats, {"ticks": TICKS})
    return [[*unrecorded(setup, seed)][-1].state.score * 400 / TICKS for seed in range(seeds)]


def by_kitchen(samples: Sequence[Sample]) -> dict[str, list[PlayTally]]:
    """One tally for each game."""
    return {
        sample.world.name: [total(sample.players[i : i + 2]) for i in range(0, len(sample.players), 2)]
        for sample in samples
    }


def shown(tally: PlayTally) -> list[str]:
    return [format(figure(tally), form) for figure, form in FIGURES.values()]


def against_people(people: dict[str, list[PlayTally]], seeds: int, chart: Path | None) -> None:
    heading("Kitchen", "Who", *(name.capitalize() for name in FIGURES))
    proxies = {}
    for kitchen in CLASSIC:
        proxies[kitchen] = games(kitchen, ["typical"] * 2, seeds)
        row(f"`{kitchen}`", f"people, {len(people[kitchen])} games", *shown(total(people[kitchen])))
        row("", "`typical`", *shown(total(proxies[kitchen])))
    if chart:
        draw({"People": people, "typical proxies": proxies}, chart)


def draw(groups: dict[str, dict[str, list[PlayTally]]], path: Path) -> None:
    from matplotlib.figure import Figure

    titles = {"score": "Team score per 400 ticks", "stay share": "Share of stay actions"}
    titles |= {"mean pause, s": "Mean pause, seconds", "pauses over 1 s": "Share of pauses over 1 s"}
    titles |= {name: f"{name.capitalize()} per chef per 400 ticks" for name in ("blocked moves", "handovers")}
    figure = Figure(figsize=(11, 6), layout="constrained")
    panels = figure.subplots(2, 3, sharey=True).flat
    styles = (("#0072B2", "o", -0.17), ("#D55E00", "^", 0.17))
    for panel, (name, (value, _)) in zip(panels, FIGURES.items(), strict=True):
        for (label, group), (colour, marker, shift) in zip(groups.items(), styles, strict=True):
            for line, kitchen in enumerate(CLASSIC):
                xs = [value(game) for game in group[kitchen]]
                shown_as = None if line else f"{label}, one game"
                panel.scatter(
                    xs, [line + shift] * len(xs), 16, colour, marker=marker, alpha=0.45, lw=0, label=shown_as
                )
                panel.scatter(value(total(group[kitchen])), line + shift, 150, "black", marker="|", lw=1.6)
        panel.set(yticks=range(len(CLASSIC)), yticklabels=CLASSIC, ylim=(len(CLASSIC) - 0.5, -0.5))
        panel.set_title(titles[name], fontsize=10)
        panel.set_xlim(left=-0.03 * panel.get_xlim()[1])
        panel.spines[["top", "right"]].set_visible(False)
    first = figure.axes[0]
    first.scatter([], [], 150, "black", marker="|", label="All games")
    figure.legend(*first.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path, dpi=100)


def beside_dual(people: dict[str, list[PlayTally]], seeds: int) -> None:
    heading("Kitchen", "People", "`typical` in seat 1", "In seat 2", "Mean")
    began = time.process_time()
    for kitchen in CLASSIC:
        orders = [
            fmean(scores(kitchen, seats, seeds)) for seats in (["typical", "dual"], ["dual", "typical"])
        ]
        row(f"`{kitchen}`", shown(total(people[kitchen]))[0], *(f"{x:.0f}" for x in (*orders, fmean(orders))))
    rate = 2 * len(CLASSIC) * seeds * TICKS / (time.process_time() - began)
    print(f"\n{rate:,.0f} ticks a second of CPU, unrecorded")


def ranks(seeds: int) -> None:
    names = ("novice", "typical", "expert")
    heading("Kitchen", *(f"`{name}`" for name in names))
    for kitchen in CLASSIC:
        row(f"`{kitchen}`", *(f"{fmean(scores(kitchen, [name] * 2, seeds)):.0f}" for name in names))


def held_out(paths: Sequence[Path]) -> None:
    """Fit to every other game of each kitchen, and compare with the rest."""
    fitted, unseen = read_samples(paths[::2]), read_samples(paths[1::2])
    proxies = imitate(unseen, fit_persona(fitted), seed=100, rounds=3)
    seen = {sample.world.name: total(sample.players) for sample in fitted}
    heading("Kitchen", "Fitted half", "Other half", "Proxy")
    for sample, proxy in zip(unseen, proxies, strict=True):
        tallies = (seen[sample.world.name], total(sample.players), proxy)
        row(f"`{sample.world.name}`", *(", ".join(shown(tally)[:2]) for tally in tallies))


def recovery(folder: Path, seeds: int) -> None:
    seat = ",".join(["typical", *(f"{key}={value}" for key, value in KNOWN.items())])
    paths = [
        Path(coplay.run(kitchen, [seat, "typical"], seed=seed, ticks=TICKS, out=folder).recording)
        for kitchen in CLASSIC
        for seed in range(seeds)
    ]
    fitted, known = (
        fit_persona(read_samples(paths, seat=0)),
        load_persona(shipped("human_input")["typical"], KNOWN),
    )
    heading("Setting", "True", f"Fitted to {len(paths)} games")
    for name in KNOWN:
        row(f"`{name}`", f"{getattr(known, name):.3g}", f"{getattr(fitted, name):.3g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="the 2019 games, in a file that `coplay import` reads")
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--chart", type=Path, help="where to write the chart")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        trials, _ = follow_trials([args.games])
        paths = [write_recording(game, Path(scratch)) for game in trials]
        people = by_kitchen(read_samples(paths)) if {"people", "dual"} & {*args.only} else {}
        if "people" in args.only:
            against_people(people, args.seeds, args.chart)
        if "dual" in args.only:
            beside_dual(people, max(args.seeds // 2, 1))
        if "ranks" in args.only:
            ranks(max(args.seeds // 6, 1))
        if "held_out" in args.only:
            held_out(paths)
        if "recovery" in args.only:
            recovery(Path(scratch), max(args.seeds // 6, 1))


if __name__ == "__main__":
    main()
