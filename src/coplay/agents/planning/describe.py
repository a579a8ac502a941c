"""The game as short text for a model: the kitchen, which never changes, and how things stand now.

Chefs are numbered from 1, times are in seconds, and foods, dishes and stations have the names that tasks use.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator

from coplay.agents.planning.history import history_lines, in_quotes
from coplay.agents.planning.plan import HeardOrder
from coplay.agents.planning.question import Outcome, Question, Said, SeenChef, SeenItem
from coplay.skills.navigation.floor import FAR
from coplay.skills.scheduling.finishing import ticks_to_serve
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.kitchen import OrderSource
from coplay.worlds.numbering import seat_number
from coplay.worlds.orders import NEVER
from coplay.worlds.places import place_of, stations_within_reach
from coplay.worlds.state import BATCH, BURNT, PLATE, STEPS, Pos
from coplay.worlds.stations import Station
from coplay.worlds.tasks import foods_in
from coplay.worlds.world import World

TALK = 12
"""How many of the last messages are told,"""
TALK_SECONDS = 90
"""if they are no older than this. Its own replies are soon left out."""
_OWN_TALK_SECONDS = 10
_UNUSED_SECONDS = 20
_WORK = 4
_OUTCOMES = 4
_IN_HISTORY = ("served", "served_unseen", "shown", "expired")
_OUTCOME_WORDS = {
    "served": "{chef} served {what}",
    "served_unseen": "{chef} served {what} for an order that you could not see",
    "shown": "a booked order for {what} opened",
    "wrong": "{chef} served {what}, which nobody had ordered",
    "expired": "an order for {what} ran out",
    "fire": "a cooker caught fire",
    "binned": "{chef} binned {what}",
    "finished": "you finished {what}",
    "stuck": "you could not do {what}",
}


def describe_kitchen(world: World) -> str:
    """Describe what never changes in a game: the menu, the orders to expect, and who can reach what.

    Args:
        world: The kitchen.

    Returns:
        A few lines of text. Put them first in a prompt, so that a provider can cache them.
    """
    kitchen = world.kitchen
    lines = ["Dishes:"]
    for name, dish in kitchen.dishes.items():
        takes = ticks_to_serve(world, world.start(), name)
        time = f", at least {in_seconds(world, round(takes))} from scratch" if takes < FAR else ""
        lines.append(f"- {name} ({dish.pays} points{time}): {_counted(dish.parts)}")
    needed = frozenset().union(*(foods_in(world, dish) for dish in kitchen.dishes))
    if foods := [food for food in kitchen.recipes if food in needed]:
        lines += ["Foods:", *(f"- {food}: {_recipe(world, food)}" for food in foods)]
    return "\n".join([*lines, *_order_rules(world), *_reach(world), kitchen.house_rules]).strip()


def describe_question(world: World, question: Question) -> str:
    """Describe how things stand, from what a seat has been shown and nothing else.

    Args:
        world: The kitchen.
        question: The state, with what the seat remembers. Its unread `messages` are left out.

    Returns:
        A few lines of text. What a partner said stays inside JSON quotes.
    """
    return "\n".join(filter(None, _Moment(world, question).lines()))


def chef_name(world: World, seat: int, you: int | None = None) -> str:
    """`Chef 1` and so on, `You` for the seat `you`, and `Seat 3` for one with no chef."""
    return "You" if seat == you else f"{'Chef' if seat < world.chefs else 'Seat'} {seat_number(seat)}"


def in_seconds(world: World, ticks: int) -> str:
    """A number of ticks as `12s`, or to a tenth if it is under three seconds."""
    seconds = max(0, ticks) * world.tick_ms / 1000
    return f"{round(seconds, 1 if seconds < 3 else None):g}s"


def quoted(world: World, question: Question, message: Said) -> str:
    """One message with its sender and age."""
    when = "before the game" if message.briefing else f"{in_seconds(world, question.tick - message.tick)} ago"
    return f"{chef_name(world, message.sender, question.seat)}, {when}: {in_quotes(message.text)}"


def _counted(names: Iterable[str], between: str = " + ") -> str:
    return between.join(name if n == 1 else f"{n} {name}" for name, n in Counter(names).items())


def _recipe(world: World, food: str) -> str:
    recipe = world.kitchen.recipes[food]
    station = world.kitchen.stations[recipe.station]
    text = f"{_counted(recipe.takes)}, {in_seconds(world, recipe.ticks)} at {recipe.station}"
    if station.kind == "cooker" and station.burns_after:
        text += f", burns {in_seconds(world, station.burns_after)} later"
    if food in world.kitchen.lifted_from(recipe.station):
        text += ", can be lifted out by hand"
    return text


def _order_rules(world: World) -> Iterator[str]:
    sources = world.book.sources.values()
    if not sources:
        yield "Every dish is always on order."
    yield from (_source_rules(world, name, source) for name, source in world.book.sources.items())
    costs = {
        "A dish that nobody ordered": world.kitchen.wrong_dish_cost if sources else 0,
        "An order that runs out": max((source.expired_cost for source in sources), default=0),
        "A plate of food in the bin": world.kitchen.waste_cost,
    }
    if any(costs.values()):
        yield " ".join(f"{what} costs {points}." for what, points in costs.items() if points)


def _source_rules(world: World, name: str, source: OrderSource) -> str:
    """All of a source's settings that a chef could learn by working there. Not what a game draws."""
    dishes = "any dish" if set(source.dishes) == set(world.kitchen.dishes) else ", ".join(source.dishes)
    who = " and ".join(chef_name(world, seat) for seat in source.seats or ())
    shown = f"Every chef is shown the {name} orders ({dishes}), though one may overlook some"
    rules = [
        f"Only {who} {'see' if ' and ' in who else 'sees'} the {name} orders ({dishes})" if who else shown
    ]
    if source.notice:
        rules[0] += f" until they open, {in_seconds(world, source.notice)} after they are booked"
    if source.shown_first:
        rules.append(f"The first {source.shown_first} are shown to all")
    deadlines = {life for dish in source.dishes if (life := world.kitchen.dishes[dish].deadline)}
    lives = sorted({round(life * share) for life in deadlines for share in source.patience})
    if lives:
        span = dict.fromkeys(in_seconds(world, life) for life in (lives[0], lives[-1]))
        rules.append(f"Each is open for {' to '.join(span)}")
    if source.every:
        late = f", up to {in_seconds(world, source.spread)} late" if source.spread else ""
        first = in_seconds(world, min(source.slots))
        rules.append(f"One is placed every {in_seconds(world, source.every)} from {first} on{late}")
    elif source.is_serial:
        rules.append("One is open at a time, and the next opens as it is served or runs out")
        rules += ["You are not shown that one has run out, but news of another means that it has"] * bool(who)
    if source.patterns:
        rules.append("Their dishes follow a pattern, which differs from game to game")
    if source.changed:
        rules.append("Before it opens, one may change its dish, be moved, or swap times with another")
    if source.cancelled:
        rules.append("Some are called off")
    return ". ".join(rules) + "."


def _reach(world: World) -> Iterator[str]:
    """No chef can leave the room in which it starts, so this holds all game."""
    rooms: dict[tuple[Pos, ...], list[str]] = {}
    for index, chef in enumerate(world.kitchen.starts()[: world.chefs]):
        rooms.setdefault(stations_within_reach(chef.pos, world), []).append(chef_name(world, index))
    for cells, chefs in rooms.items():
        stations = [world.stations[pos] for pos in cells]
        working = [each.name for each in stations if each.kind not in ("counter", "dispenser")]
        supplies = dict.fromkeys(each.item for each in stations if each.item)
        who = "Every chef" if len(rooms) == 1 else " and ".join(chefs)
        names = ", ".join(filter(None, [*supplies, _counted(working, ", ")]))
        yield f"{who} can reach: {names or 'only counters'}."
    if len(rooms) > 1:
        shared = Counter(pos for cells in rooms for pos in cells if world.stations[pos].kind == "counter")
        count = sum(sides > 1 for sides in shared.values())
        yield f"A wall parts them. Shared counters, for passing things: {count}."


class _Moment:
    """The lines that describe one question."""

    def __init__(self, world: World, question: Question) -> None:
        self._world, self._question = world, question

    def lines(self) -> Iterator[str]:
        world, question = self._world, self._question
        you = f"Chef {seat_number(question.chef)}" if question.chef is not None else None
        you = you or f"{chef_name(world, question.seat)}, with no chef"
        clock = f"{in_seconds(world, question.tick)} played, {self._until(world.ticks)} left"
        yield f"You are {you}. Score {question.score}, {clock}."
        new = {(each.sender, each.tick) for each in question.messages}
        if past := [
            each for each in question.history if each.kind != "said" or (each.chef, each.tick) not in new
        ]:
            yield "The game so far, by the time played (loaded: on a board or in a cooker):"
            yield from history_lines(past, world.tick_ms, lambda seat: chef_name(world, seat))
        if world.book.sources:
            yield _listed("Orders that you see", self._orders()) or "Orders that you see: none."
        yield _listed(
            "Orders that you cannot see, from your heard",
            self._known(question.last.heard if question.last else ()),
        )
        yield _listed(
            "Other unseen orders, which the chef knows of without heard", self._known(question.told)
        )
        yield _listed("Soonest that a dish could be served, if all went perfectly", self._soonest())
        yield from self._stations()
        for index, chef in enumerate(question.chefs):
            yield self._chef(index, chef)
        lately = [each for each in question.outcomes if not (past and each.kind in _IN_HISTORY)]
        yield _listed("Lately", map(self._outcome, lately[-_OUTCOMES:]))
        yield _listed("You must never", question.forbidden)
        yield _listed("You have agreed to", question.requested)
        yield _listed("You remember", (json.dumps(each, ensure_ascii=False) for each in question.remembered))
        elsewhere = new | {(each.chef, each.tick) for each in past if each.kind == "said"}
        talk = [each for each in question.talk if each.briefing or (each.sender, each.tick) not in elsewhere]
        unread = {each.id for each in question.messages}
        if talk := [each for each in talk if self._is_recent(each) and each.id not in unread][-TALK:]:
            yield "Talk so far:"
            yield from (f"- {quoted(world, question, each)}" for each in talk)

    def _is_recent(self, said: Said) -> bool:
        seconds = _OWN_TALK_SECONDS if said.sender == self._question.seat else TALK_SECONDS
        return bool(said.text) and (said.briefing or self._seconds_since(said.tick) <= seconds)

    def _seconds_since(self, tick: int) -> float:
        return (self._question.tick - tick) * self._world.tick_ms / 1000

    def _known(self, orders: Iterable[HeardOrder]) -> Iterator[str]:
        """An order whose source has several deadlines is kept for the longest."""
        sources = unseen_dishes(self._world, self._question.seat)
        for each in orders:
            varies = each.dish in sources and len(set(sources[each.dish].patience)) > 1
            yield self._order(each.dish, each.due, "at most " * varies)

    def _doing(self, chef: SeenChef, own: bool) -> str | None:
        if own or not chef.doing:
            return chef.doing and f"doing {chef.doing}"
        return None if chef.still * self._world.tick_ms >= 1000 else f"heading to {self._guessed(chef.doing)}"

    def _guessed(self, task: str) -> str:
        """A guess at a partner's task is no sign of an order, so it names only a dish that is known of.

        Beside a history, which has what the partner really handled, it names none.
        """
        verb, _, thing = task.partition(" ")
        needed = any(thing == dish or thing in foods_in(self._world, dish) for dish in self._wanted())
        return task if needed and not self._question.history else verb

    def _until(self, tick: int) -> str:
        return in_seconds(self._world, tick - self._question.tick)

    def _since(self, tick: int) -> str:
        return in_seconds(self._world, self._question.tick - tick)

    def _order(self, dish: str, due: int | None, bound: str = "") -> str:
        return dish if due is None or due >= NEVER else f"{dish}, {bound}{self._until(due)} left"

    def _orders(self) -> Iterator[str]:
        for order in self._question.orders:
            text = self._order(order.dish, order.due)
            if order.opened > self._question.tick:
                text += f", not to be served for {self._until(order.opened)}"
            if order.private:
                told = "not told" if order.told is None else f"told {self._since(order.told)} ago"
                text += f" (hidden from partners, {told})"
            yield text

    def _soonest(self) -> Iterator[str]:
        """Only where orders run out, since only there does it bear on a plan."""
        world, state = self._world, self._question.state()
        for dish in sorted(self._wanted()) if world.book.sources else ():
            if (ticks := ticks_to_serve(world, state, dish)) < FAR:
                yield f"{dish} {in_seconds(world, round(ticks))}"

    def _wanted(self) -> set[str]:
        """The dishes of the orders that the seat sees or believes in."""
        question = self._question
        unseen = (*question.told, *(question.last.heard if question.last else ()))
        return {each.dish for each in question.orders} | {each.dish for each in unseen}

    def _stations(self) -> Iterator[str]:
        world = self._world
        items = {item.pos: item for item in self._question.items if item.pos}
        reach = [stations_within_reach(chef.pos, world) for chef in self._question.chefs]
        working, counters = [], []
        for pos, station in world.stations.items():
            item, users = items.get(pos), [index for index, cells in enumerate(reach) if pos in cells]
            if users and station.kind in ("board", "cooker"):
                working.append(f"{place_of(pos, world)}: {self._on(station, item) if item else 'empty'}")
            elif users and item and item.name != station.item:
                side = "" if len(set(reach)) == 1 else " (shared)"
                if len({reach[index] for index in users}) == 1 and side:
                    side = f" ({chef_name(world, users[0])}'s side)"
                counters.append(f"{self._on(station, item)}{side}")
        yield _listed("Stations", working)
        yield _listed("On counters", counters)

    def _on(self, station: Station, item: SeenItem) -> str:
        if item.name == BURNT:
            return "ON FIRE" if item.fire else "burnt food"
        if item.due is not None and item.due > self._question.tick:
            return f"{item.name}, ready in {self._until(item.due)}"
        if item.due is not None:
            burns = f", burns in {self._until(item.due + station.burns_after)}" if station.burns_after else ""
            return f"{item.name}, ready for {self._since(item.due)}{burns}"
        text = f"{_counted(item.parts)}, not started" if item.name == BATCH else self._item(item)
        if station.kind == "board" and (making := station.makes.get((item.name,))):
            text += f", {item.work} of {making.ticks} chops"
        if item.since is None:
            return text
        unused = self._seconds_since(item.since) >= _UNUSED_SECONDS
        return f"{text}, {'UNUSED ' * unused}for {self._since(item.since)}"

    def _item(self, item: SeenItem) -> str:
        if item.name != PLATE or not item.parts:
            return item.name
        dish = self._world.dish_of.get(tuple(sorted(item.parts)))
        return f"plate with {_counted(item.parts)}" + (f" (a whole {dish})" if dish else "")

    def _chef(self, index: int, chef: SeenChef) -> str:
        own = index == self._question.chef
        facts = [f"holding {self._item(chef.holds) if chef.holds else 'nothing'}"]
        (x, y), (dx, dy) = chef.pos, STEPS[chef.facing]
        if (station := self._world.stations.get((x + dx, y + dy))) and station.kind != "counter":
            facts.append(f"at {place_of((x + dx, y + dy), self._world)}")
        if doing := self._doing(chef, own):
            facts.append(doing)
        if chef.still * self._world.tick_ms >= 1000:
            facts.append(f"standing still for {in_seconds(self._world, chef.still)}")
        if chef.pace is not None and self._question.tick:
            facts.append(f"active {chef.pace:.0%} of the time")
        text = f"{chef_name(self._world, index, self._question.chef)}: {', '.join(facts)}."
        # Several steps of one task in a row are told once, with the time of the last.
        steps = list(zip(chef.work, chef.work_ticks or [None] * len(chef.work), strict=True))
        runs = [step for step, after in zip(steps, [*chef.work[1:], None], strict=False) if step[0] != after]
        named = (
            (self._guessed(task) if task.startswith("plate") or self._question.history else task, tick)
            for task, tick in runs[-_WORK:]
        )
        done = (task if tick is None else f"{task} {self._since(tick)} ago" for task, tick in named)
        fetched = () if self._question.history else chef.fetched
        took = (f"{each.food} {self._since(each.tick)} ago" for each in fetched)
        return " ".join(filter(None, (text, _listed("Worked on", done), _listed("Fetched", took))))

    def _outcome(self, outcome: Outcome) -> str:
        chef = "" if outcome.chef is None else chef_name(self._world, outcome.chef, self._question.chef)
        words = _OUTCOME_WORDS[outcome.kind].format(chef=chef, what=outcome.what)
        return f"{words} {self._since(outcome.tick)} ago"


def _listed(title: str, entries: Iterable[str]) -> str:
    text = "; ".join(entries)
    return f"{title}: {text}." if text else ""
