"""The fast mind's scores, stalls and goal inference: the tables in docs/fast-mind.md."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from random_kitchens import random_kitchen
from tables import CLASSIC, heading, row

import coplay
from coplay.files.shipped import shipped
from coplay.importing.recordings import Imported, follow_trials
from coplay.skills.partners.inference import GoalInference, nearest_suitable
from coplay.worlds.state import Pos

LONG_GAME = 1200


def mean_score(world: coplay.World, seats: list[str], seeds: int) -> str:
    with tempfile.TemporaryDirectory() as out:
        return f"{mean(coplay.run(world, seats, seed=seed, out=out).score or 0 for seed in range(seeds)):.0f}"


def scores(seeds: int) -> None:
    heading("Kitchen", "`fast` with `fast`", "`typical` with `fast`", "`fast` alone")
    for name in (*CLASSIC, "burger_ring"):
        world = coplay.load_world(name)
        teams = [["fast", "fast"], ["typical", "fast"]]
        alone = "" if name == "forced_coordination" else mean_score(world.changed(chefs=1), ["fast"], seeds)
        row(name, *(mean_score(world, seats, seeds) for seats in teams), alone)


def long_game(world: coplay.World, seed: int) -> tuple[int, bool]:
    """A team's longest stall, and whether it delivered in each half."""
    with tempfile.TemporaryDirectory() as out:
        result = coplay.run(world, ["fast"] * world.chefs, seed=seed, out=out)
        frames = coplay.open_recording(result.recording).frames()
        served = [frame.tick for frame in frames if any(event.kind == "served" for event in frame.events)]
    return int(result.team["longest_stall_ticks"] or 0), len({2 * tick // LONG_GAME for tick in served}) == 2


def layouts(data: Path) -> Iterable[coplay.World]:
    for path in sorted((data / "layouts").glob("*.layout")):
        try:
            world = coplay.load_world(path)
        except coplay.BadInput as refusal:
            print(f"Left out: {refusal}")
            continue
        if world.chefs == 2:
            yield world


def stalls(data: Path, seeds: int, kitchens: int) -> None:
    groups = {
        "Shipped": (map(coplay.load_world, shipped("worlds")), seeds),
        "Overcooked-AI's, for two": (layouts(data), seeds),
        "Random": (map(random_kitchen, range(kitchens)), 1),
    }
    heading(
        "Kitchens",
        "Games",
        "With no delivery in a half",
        "Worst kitchen's mean longest stall",
        "Longest of all",
    )
    for label, (worlds, count) in groups.items():
        long = (world.changed(ticks=LONG_GAME) for world in worlds)
        games = {world.name: [long_game(world, seed) for seed in range(count)] for world in long}
        means = {name: mean(stall for stall, _ in played) for name, played in games.items()}
        worst = max(means, key=means.__getitem__)
        every = [game for played in games.values() for game in played]
        barren = sum(not delivered for _, delivered in every)
        row(f"{label} ({len(games)})", len(every), barren, f"{means[worst]:.0f} ({worst})", max(every)[0])


def guesses_right(game: Imported) -> Counter[str]:
    """Chef-ticks before a use: all of them, and those in which each guess named the station used."""
    world = game.rebuilt.world
    state, inference = world.start(), GoalInference(world)
    inference.watch(state)
    tally: Counter[str] = Counter()
    open_guesses: list[list[tuple[Pos | None, Pos | None]]] = [[] for _ in state.chefs]
    for actions in game.actions:
        for chef, guesses in enumerate(open_guesses):
            guess = inference.guess(chef)
            guesses.append((guess.station if guess else None, nearest_suitable(world, state, chef)))
        state, events = world.step(state, actions)
        inference.watch(state, events)
        for event in events:
            if event.chef is not None and event.kind != "blocked":
                for inferred, nearest in open_guesses[event.chef]:
                    tally.update(ticks=1, inferred=inferred == event.pos, nearest=nearest == event.pos)
                open_guesses[event.chef].clear()
    return tally


def inference(data: Path) -> None:
    games, _ = follow_trials([data / "human_2019.jsonl.gz"])
    later, _ = follow_trials([data / "human_2020.jsonl.gz"], [str(data / "layouts")])
    tallies = [(game.rebuilt.world.name, guesses_right(game)) for game in games]
    groups = {name: [tally for played, tally in tallies if played == name] for name in CLASSIC}
    groups["All of 2019"] = [tally for _, tally in tallies]
    groups["2020, tomato kitchens"] = list(map(guesses_right, later))
    heading("Human games", "Games", "Inference", "Nearest suitable", "Games won by inference")
    for name, group in groups.items():
        total = sum(group, Counter[str]())
        shares = (f"{total[guess] / total['ticks']:.2f}" for guess in ("inferred", "nearest"))
        row(name, len(group), *shares, sum(tally["inferred"] > tally["nearest"] for tally in group))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["scores", "stalls", "inference"])
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--kitchens", type=int, default=90, help="how many random kitchens")
    parser.add_argument(
        "--data", type=Path, default=Path("../shared/overcooked-ai"), help="layouts and games"
    )
    options = parser.parse_args()
    if options.table == "scores":
        return scores(options.seeds)
    if not (options.data / "layouts").is_dir():
        parser.error(f"{options.data} has no layouts folder. Give Overcooked-AI's data with --data")
    if options.table == "stalls":
        return stalls(options.data, options.seeds, options.kitchens)
    return inference(options.data)


if __name__ == "__main__":
    main()
