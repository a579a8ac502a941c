"""The fast mind's scores, stalls and goal inference: the tables in docs/fast-mind.md."""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory

from tables import CLASSIC, heading, row
from trained_partners import TRAININGS, TrainedPartner

import coplay
from coplay.files.shipped import shipped
from coplay.fitting.fit import unrecorded
from coplay.games.run import play_out
from coplay.games.seats import SeatLike
from coplay.games.setup import prepare
from coplay.importing.recordings import Imported, follow_trials
from coplay.measures.progress import Stalls
from coplay.skills.navigation.floor import floor_of
from coplay.skills.partners.inference import GoalInference, nearest_suitable
from coplay.skills.scheduling.reach import reach_of
from coplay.suite.scenarios import load_suite
from coplay.worlds.state import PLATE, Pos

LONG_GAME = 1200
STALL = 100
MENUS = (("classic", 200), ("burgers", 300), ("chopped_soups", 450))
"""Each with the ticks of a short game."""
HANDOVERS = ("none", "some", "none", "all")


def mean_score(world: coplay.World, seats: list[SeatLike], seeds: int) -> str:
    """With the seats in this order on even seeds, and the other way round on odd ones."""
    games = (unrecorded(prepare(world, seats[:: -1 if seed % 2 else 1], {}), seed) for seed in range(seeds))
    scores = [[*frames][-1].state.score for frames in games]
    error = stdev(scores) / seeds**0.5 if seeds > 1 else 0
    return f"{mean(scores):.0f}" + (f" ± {error:.0f}" if error >= 0.5 else "")


def scores(seeds: int) -> None:
    heading("Kitchen", "`fast` with `fast`", "`typical` with `fast`", "`fast` alone")
    for name in (*CLASSIC, "burger_ring"):
        world, few = coplay.load_world(name), 2 if name in CLASSIC else seeds
        alone = "" if name == "forced_coordination" else mean_score(world.changed(chefs=1), ["fast"], few)
        row(name, mean_score(world, ["fast"] * 2, few), mean_score(world, ["typical", "fast"], seeds), alone)


def trained(data: Path, seeds: int) -> None:
    """Cross-play with the networks of Carroll et al. 2019, in both seats."""
    heading("Kitchen", *(f"`fast` with `{each}`" for each in TRAININGS))
    for name in CLASSIC:
        world = coplay.load_world(name)
        row(name, *(mean_score(world, [TrainedPartner(data, each), "fast"], seeds) for each in TRAININGS))


def hatches(seeds: int) -> None:
    """What the oracle's team loses across the hatches of suite v1."""
    names, suite = ("points", "food_wasted", "out_of_reach_s"), load_suite("v1")
    heading("Family", *(f"`{name}`" for name in names))
    with TemporaryDirectory() as out:
        for family in suite.scored_families:
            setups = [scenario.with_ceiling() for scenario in suite.scenarios_of([family])]
            teams = [
                play_out(setup.game(seed, "virtual", setup.new_path(seed, out))).team
                for setup in setups
                for seed in range(seeds)
            ]
            row(family, *(f"{mean(float(team[name] or 0) for team in teams):.1f}" for name in names))


def watched(world: coplay.World, seats: list[str], seeds: int) -> Counter[str]:
    """Sums over games: points, each seat's trips to a pot or a window, and its ticks in front of a pot."""
    floor, tally = floor_of(world, ()), Counter[str]()
    at_a_pot = {side for pot in world.cookers for side in floor.sides[pot]}
    for seed in range(seeds):
        names = seats[:: -1 if seed % 2 else 1]
        for frame in unrecorded(prepare(world, names, {}), seed):
            trips = (event.chef for event in frame.events if event.kind in ("loaded", "served"))
            tally.update(names[chef] for chef in trips if chef is not None)
            chefs = zip(names, frame.state.chefs, strict=True)
            tally.update(f"{name} at a pot" for name, body in chefs if body.pos in at_a_pot)
        tally["points"] += frame.state.score
    return tally


def partners(seeds: int) -> None:
    """What a slow partner adds and costs, in the classic kitchens of one room."""
    trips = ("`fast`'s trips alone", "Beside `typical`", "`typical`'s trips", "Its ticks in front of a pot")
    heading("Kitchen", "Score alone", "With `typical`", "With `expert`", *trips)
    for name in ("cramped_room", "coordination_ring", "counter_circuit"):
        world = coplay.load_world(name)
        alone = watched(world, ["fast"], 1)
        slow, quicker = (watched(world, [partner, "fast"], seeds) for partner in ("typical", "expert"))
        means = (f"{total / seeds:.0f}" for total in (slow["points"], quicker["points"]))
        counts = (f"{slow[key] / seeds:.0f}" for key in ("fast", "typical", "typical at a pot"))
        row(name, alone["points"], *means, alone["fast"], *counts)


def played(world: coplay.World, seats: list[str], seed: int, enough: int) -> tuple[int, bool]:
    """A game's longest stall, and whether a dish was served. After one is, it stops at `enough` ticks."""
    setup = prepare(world, seats, {})
    stalls, served = Stalls(setup.world.start(seed)), False
    for frame in unrecorded(setup, seed):
        stalls.watch(frame)
        served = served or any(event.kind == "served" for event in frame.events)
        if served and frame.tick >= enough:
            break
    return int(stalls.team(frame.state)["longest_stall_ticks"] or 0), served


def generated(seed: int, handover: str, chefs: int) -> tuple[coplay.World, int]:
    """A kitchen whose menu goes by its seed, and the ticks of a short game in it."""
    menu, ticks = MENUS[seed % len(MENUS)]
    return coplay.load_world(f"generated:{seed},menu={menu},chefs={chefs},handover={handover}"), ticks


def can_cook_past(world: coplay.World, idler: int) -> bool:
    """Whether the other chef can make every dish while this one stands on its starting cell."""
    cells = [chef.pos for chef in world.start().chefs]
    alone = reach_of(floor_of(world, (cells[idler],)), [cells[1 - idler]])
    return bool(alone.dispensers.get(PLATE)) and alone.dishes == reach_of(floor_of(world, ()), cells).dishes


def stall_table(groups: dict[str, Iterable[tuple[coplay.World, list[str], int, int]]]) -> None:
    heading("Kitchens", "Games", "With no delivery", f"With a stall of {STALL} ticks", "Longest stall")
    for label, games in groups.items():
        results = [(*played(*game), game[0].name) for game in games]
        bad = [f"{name} ({stall})" for stall, served, name in results if stall >= STALL or not served]
        barren, stalled = sum(not each[1] for each in results), sum(each[0] >= STALL for each in results)
        row(label, len(results), barren, stalled, f"{max(results)[0]} {' '.join(bad)}".strip())


def unseen(first: int, kitchens: int, beside: int) -> None:
    """Teams of two to four in kitchens of every kind, and pairs in kitchens of one room."""
    seeds = range(first, first + kitchens)
    teams = (generated(seed, HANDOVERS[seed // 9 % 4], 2 + seed // 3 % 3) for seed in seeds)
    groups = {"Two to four `fast`": ((world, ["fast"] * world.chefs, 0, ticks) for world, ticks in teams)}
    for partner in ("idle", "random", "novice"):
        pairs = (generated(seed, "none", 2) for seed in range(first, first + beside))
        games = [(world, [partner, "fast"], 0, ticks) for world, ticks in pairs]
        possible = [game for game in games if partner != "idle" or can_cook_past(game[0], 0)]
        groups[f"`fast` beside `{partner}`"] = iter(possible)
    stall_table(groups)


def layouts(data: Path) -> Iterable[coplay.World]:
    for path in sorted((data / "layouts").glob("*.layout")):
        try:
            world = coplay.load_world(path)
        except coplay.BadInput as refusal:
            print(f"Left out: {refusal}")
            continue
        if world.chefs == 2:
            yield world


def stalls(data: Path, seeds: int) -> None:
    groups = {
        "Shipped": (map(coplay.load_world, shipped("worlds")), seeds),
        "Overcooked-AI's, for two": (layouts(data), 1),
    }
    stall_table(
        {
            label: [
                (world.changed(ticks=LONG_GAME), ["fast"] * world.chefs, seed, LONG_GAME)
                for world in worlds
                for seed in range(count)
            ]
            for label, (worlds, count) in groups.items()
        }
    )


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
    parser.add_argument(
        "table", choices=["scores", "trained", "hatches", "partners", "unseen", "stalls", "inference"]
    )
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--kitchens", type=int, default=500, help="how many generated kitchens for teams")
    parser.add_argument("--beside", type=int, default=500, help="how many for each other partner")
    parser.add_argument("--first", type=int, default=100_000, help="the seed of the first")
    parser.add_argument(
        "--data", type=Path, default=Path("../shared/overcooked-ai"), help="layouts and games"
    )
    parser.add_argument(
        "--networks", type=Path, default=Path("../shared/trained-partners"), help="PantheonRL's networks"
    )
    options = parser.parse_args()
    if options.table == "scores":
        return scores(options.seeds)
    if options.table == "trained":
        if not options.networks.is_dir():
            parser.error(f"There is no folder {options.networks}. Give the networks with --networks")
        return trained(options.networks, options.seeds)
    if options.table == "hatches":
        return hatches(options.seeds)
    if options.table == "partners":
        return partners(options.seeds)
    if options.table == "unseen":
        return unseen(options.first, options.kitchens, options.beside)
    if not (options.data / "layouts").is_dir():
        parser.error(f"{options.data} has no layouts folder. Give Overcooked-AI's data with --data")
    if options.table == "stalls":
        return stalls(options.data, options.seeds)
    return inference(options.data)


if __name__ == "__main__":
    main()
