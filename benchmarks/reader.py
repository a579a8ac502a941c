"""Score the message reader on labelled messages: `python benchmarks/reader.py FILE.tsv [--show]`.

docs/reader.md gives the file's format. Each message is one of:

- right: the readings are sure, and are those of one of its labels.
- asked: the reader asks for a yes or a no, asks which is meant, or says that it did not understand.
- misread: anything else, such as a sure reading that no label has, or half of a message left out.
"""

import argparse
import csv
import re
import statistics
import time
from collections import Counter
from functools import cache
from pathlib import Path

from coplay.language.acts import Context, Reading, Utterance
from coplay.language.reader import read
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.load import load_world
from coplay.worlds.places import cells_of
from coplay.worlds.state import BURNT, Item
from coplay.worlds.tasks import Task, foods_in, parse_task, tasks_of
from coplay.worlds.world import World

SPEAKER, LISTENER = 0, 1
world_named = cache(load_world)


def parse_label(label: str, world: World) -> Reading:
    """A label such as `request cook fried_beef x2` or `order make fish_burger left=20`."""
    numbers = {key: int(value) for key, value in re.findall(r" (x|left=|in=)(\d+)", label)}
    meaning, _, rest = re.sub(r" (x|left=|in=)\d+", "", label).strip().partition(" ")
    ticks, opens = (
        numbers[key] * 1000 // world.tick_ms if key in numbers else None for key in ("left=", "in=")
    )
    if meaning in ("where", "how_long"):
        return Reading(meaning, item=rest)
    task = parse_task(rest, world) if rest else None
    return Reading(meaning, task, numbers.get("x", 1), (), ticks, opens=opens)


def context_of(world: World, before: str) -> Context:
    """The start of a game, changed as the `before` column says."""
    state = world.start()
    context = Context(world, state, LISTENER, SPEAKER, tuple(unseen_dishes(world, LISTENER)))
    for step in filter(None, map(str.strip, before.split(";"))):
        kind, _, rest = step.partition(" ")
        if kind == "said":
            said = [parse_label(each, world) for each in rest.split(" & ")]
            turns = [Utterance(SPEAKER, 0, "", each.meaning, each.task, each.count) for each in said]
            context = context._replace(turns=(*context.turns, *turns))
        elif kind == "agent":
            context = context._replace(turns=(*context.turns, Utterance(LISTENER, 0, rest)))
        elif kind == "rule":
            context = context._replace(rules=(*context.rules, parse_task(rest, world)))
        elif kind == "doing":
            context = context._replace(doing=parse_task(rest, world))
        elif kind == "holds":
            chef = state.chefs[LISTENER]._replace(holds=Item(1000, rest.partition("+")[0]))
            state = state._replace(chefs=(state.chefs[SPEAKER], chef))
        elif kind in ("cooking", "ready", "fire"):
            food = next(task.thing for task in tasks_of(world) if task.verb == "cook")
            item = (
                Item(1001, BURNT, fire=5)
                if kind == "fire"
                else Item(1001, food, due=20 * (kind == "cooking"))
            )
            state = state._replace(items=state.items.placing(world.cookers[0], item))
        else:
            raise ValueError(f"{step!r} is not something that can come before a message")
    return context._replace(state=state)


def same_task(got: Task | None, want: Task | None, world: World) -> bool:
    """Whether two tasks come to the same in this kitchen, as `cook` and `cook fried_beef` may."""
    if got is None or want is None:
        return got == want

    def things(task: Task) -> set[str]:
        needed = set(world.kitchen.dishes).union(*(foods_in(world, dish) for dish in world.kitchen.dishes))
        every = {each.thing for each in tasks_of(world) if each.verb == task.verb and each.thing in needed}
        return {task.thing} if task.thing else every

    one_step = {got.verb, want.verb} == {"make", "cook"} and things(got) == things(want)
    if got.verb != want.verb and not one_step:
        return False
    open_ended = got.verb in ("plate", "serve", "leave") and not (got.thing and want.thing)
    if got.place and want.place:
        same_place = cells_of(got.place, world)[0] in cells_of(want.place, world)
    else:
        same_place = got.place == want.place or got.verb in ("move", "pass", "rescue")
    return same_place and (things(got) == things(want) or open_ended)


def same(got: Reading, want: Reading, context: Context) -> bool:
    world = context.world
    if got.meaning == "no_order" and want.meaning == "cancel":
        return want.task in (None, got.task)
    if got.meaning != want.meaning:
        return False
    if got.meaning in ("where", "how_long"):
        station = world.kitchen.all_stations().get(want.item)
        recipe = world.kitchen.recipes.get(got.item) or world.kitchen.recipes.get(want.item)
        either_form = recipe is not None and bool({got.item, want.item} & set(recipe.takes))
        return got.item in (want.item, station and station.item) or either_form
    if got.meaning == "ambiguous" or (
        got.meaning in ("reminder", "cancel") and None in (got.task, want.task)
    ):
        return True
    return same_task(got.task, want.task, world) and (got.count, got.ticks, got.opens) == (
        want.count,
        want.ticks,
        want.opens,
    )


def verdict(readings: tuple[Reading, ...], label: str, context: Context) -> str:
    """`right`, `asked` or `misread`."""
    wants = [[parse_label(each, context.world) for each in way.split(" & ")] for way in label.split(" | ")]
    # A correction of an order also ends the order that it corrects, which a label may leave out.
    corrected = [turn.task for turn in context.turns if turn.meaning == "order"]
    is_correction = any(each.meaning == "order" for each in readings)
    lean = [
        each
        for each in readings
        if not (is_correction and each.meaning == "no_order" and each.task in corrected)
    ]
    for want in wants:
        for got in (readings, lean):
            matched = all(any(same(each, one, context) for each in got) for one in want)
            if matched and all(each.sure and any(same(each, one, context) for one in want) for each in got):
                return "right"
    acted = [each for each in lean if each.sure and each.meaning not in ("ambiguous", "not_understood")]
    harmless = any(all(any(same(each, one, context) for one in want) for each in acted) for want in wants)
    return "asked" if harmless and len(acted) < len(lean) else "misread"


def is_ban(reading: Reading) -> bool:
    asks_to_avoid = reading.meaning == "request" and reading.task is not None and reading.task.verb == "avoid"
    return reading.sure and (reading.meaning == "forbid" or asks_to_avoid)


def shown(reading: Reading) -> str:
    parts = [reading.meaning, reading.task or reading.item, reading.count > 1 and f"x{reading.count}"]
    parts += [reading.ticks and f"left={reading.ticks}t", reading.opens and f"in={reading.opens}t"]
    return " ".join(str(part) for part in parts if part) + "?" * (not reading.sure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="list each message that was not read rightly")
    options = parser.parse_args()
    with options.file.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    first = Context(world_named(rows[0]["kitchen"]))
    started = time.process_time()
    read("hello", first)
    loading = time.process_time() - started
    tally: Counter[str] = Counter()
    times = []
    for row in rows:
        try:
            context = context_of(world_named(row["kitchen"]), row["before"])
            verdict((), row["label"], context)
        except ValueError as error:
            print(f"Left out {row['message']!r}: {error}")
            continue
        started = time.process_time()
        readings = read(row["message"], context)
        times.append(1000 * (time.process_time() - started))
        tally[result := verdict(readings, row["label"], context)] += 1
        tally["bans"] += any(map(is_ban, readings)) and not re.search("forbid|avoid", row["label"])
        if options.show and result != "right":
            got = " & ".join(map(shown, readings))
            print(f"{result:8}[{row['before']}] {row['message']!r}: {got}  NOT  {row['label']}")
    print(f"{len(times)} messages")
    for name in ("right", "asked", "misread"):
        print(f"{name:8}{tally[name]:4}  {tally[name] / len(times):6.1%}")
    slow = sorted(times)[len(times) * 99 // 100]
    print(f"CPU ms to load: {1000 * loading:.0f}")
    print(f"Bans from messages that forbid nothing: {tally['bans']}")
    print(f"CPU ms a message: median {statistics.median(times):.1f}, 99th percentile {slow:.1f}")


if __name__ == "__main__":
    main()
