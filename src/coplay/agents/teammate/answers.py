"""A teammate's answers to questions, from the kitchen and from what is agreed."""

from collections import Counter
from math import ceil

from coplay.agents.teammate.agreed import Agreed, Standpoint
from coplay.agents.teammate.voice import Draft, joined, listed, reply_to
from coplay.language.wording import ing_words, item_words, name_words, side_words, spot_words, words
from coplay.skills.navigation.floor import apart
from coplay.skills.scheduling.finishing import ticks_to_serve
from coplay.teamwork.messages import Message, Topic
from coplay.teamwork.rules import is_within
from coplay.worlds.numbering import seat_number
from coplay.worlds.state import Item
from coplay.worlds.tasks import Task, covers, item_matches, tasks_of
from coplay.worlds.world import World


def answer(agreed: Agreed, question: Message, task: Task | None, here: Standpoint) -> Draft:
    """The answer to a typed question."""
    world, state, fast_mind, thing = here.world, here.view.state, here.fast_mind, question.text
    match question.topic:
        case Topic.WHY | Topic.ABILITIES:
            text = _why(agreed, here) if question.topic == Topic.WHY else _abilities(agreed, here)
            return reply_to(question, "just", text=text)
        case Topic.NEEDS:
            lacks = [item_words(thing, world) for thing in (fast_mind.lacks(state) if fast_mind else ())]
            return reply_to(question, "needs" if lacks else "needs_nothing", things=joined(lacks[:2]))
        case Topic.WHERE:
            return _where(question, thing, here)
        case Topic.HOW_LONG:
            return _how_long(question, thing, here)
        case Topic.SCORE:
            ordered = Counter(order.dish for order in (*state.orders, *agreed.unseen))
            orders = joined(item_words(dish, world, count) for dish, count in ordered.items())
            seconds = _seconds(world.ticks - here.view.now, world)
            return reply_to(question, "score", score=state.score, seconds=seconds, orders=orders)
        case Topic.HOW:
            return _how(question, thing, task, here)
    if fast_mind is None or not 0 <= question.sender < world.chefs:
        return reply_to(question, "not_a_coach")
    task = fast_mind.advice(state, question.sender)
    do = task and words(task, world, to="me")
    return reply_to(question, "advice" if task else "no_advice", task, do=do)


def _why(agreed: Agreed, here: Standpoint) -> str:
    view, world, plan = here.view, here.world, f" My plan: {agreed.reason}" if agreed.reason else ""

    def cause(task: Task) -> str:
        if request := agreed.behind(task):
            return f"I was asked to {words(request.task, world)}"
        if any(covers(each, task, world) for each in agreed.routine):
            return "it is part of the routine that I was given"
        orders = (*view.state.orders, *agreed.reported, *agreed.planned)
        dish = next((each.dish for each in orders if covers(Task("make", each.dish), task, world)), None)
        return f"the {name_words(dish)} order needs it" if dish else "it is the most useful work that is open"

    if here.fast_mind is None:
        given = ((seat_number(chef), task) for chef, task in agreed.assigned.items() if task)
        assigned = " ".join(f"Chef {n} should {words(task)}, because {cause(task)}." for n, task in given)
        return f"{assigned}{plan}".strip() or "I have no plan yet."
    held_up = {
        "My chef has been taken over.": view.chef is None,
        "I was halted.": not view.may_act and view.teamwork.turns == "simultaneous",
        "I was told to stand still.": agreed.stopped_by,
        "You asked me to wait.": agreed.stands,
        "I am watching you.": agreed.teacher is not None,
        "I am still reading the briefing.": agreed.awaits_briefing,
    }
    if excuse := next((text for text, holds in held_up.items() if holds), None):
        return excuse
    if agreed.proposed:
        return f"I wait for leave to {words(agreed.proposed)}, because {cause(agreed.proposed)}.{plan}"
    # A request of this very tick has yet to turn the chef.
    new = (each.task for each in agreed.requests if each.due == here.after(here.settings.request_lasts))
    if task := next(new, here.history.task):
        return f"I'm {ing_words(task, world)}, because {cause(task)}.{plan}"
    waits = here.settings.interaction == "delegation"
    return "I wait to be told what to do." if waits else f"No work is open to me just now.{plan}"


def _abilities(agreed: Agreed, here: Standpoint) -> str:
    world, fast_mind = here.world, here.fast_mind
    if here.settings.coach:
        return "I do not cook. I can advise you on your next task."
    if fast_mind is None:
        return "I do not cook. I can share out the work, and take your requests and rules to the chefs."
    kinds = [Task(task.verb) for task in tasks_of(world) if task.verb != "make"]
    causes = {task: fast_mind.why_not(here.view.state, task) for task in kinds}
    can = [task for task, cause in causes.items() if not cause and not is_within(task, agreed.rules, world)]
    lines = [f"I can {listed(can, world)}."]
    lines += [f"I cannot {words(task)}: {cause}." for task, cause in causes.items() if cause]
    lines += [f"A rule says that I do not {listed(agreed.rules, world, 'or')}."] * bool(agreed.rules)
    how = "Just tell me, in your own words." if here.reads_text else "Ask me by key."
    return " ".join([*lines, "I can also pass you things, make way or wait.", how])


def _how(question: Message, thing: str, task: Task | None, here: Standpoint) -> Draft:
    """Say what goes in a dish or how a kind of work is done. With neither, say how to play."""
    world, kitchen, orders = here.world, here.world.kitchen, here.view.state.orders

    def some(foods: tuple[str, ...]) -> str:
        return joined(item_words(food, world, count) for food, count in Counter(foods).items())

    def recipe_of(food: str) -> str:
        recipe, station = kitchen.recipes[food], kitchen.stations[kitchen.recipes[food].station]
        starts = ", then press Space again" if station.start == "interact" else ""
        then = ", face it and hold Space" if station.kind == "board" else starts
        where = f"{'on' if station.kind == 'board' else 'in'} the {name_words(recipe.station)}"
        return f"For {name_words(food)}, put {some(recipe.takes)} {where}{then}."

    if task and task.verb in ("prep", "cook"):
        made = [each.thing for each in tasks_of(world) if covers(task, each, world)]
        return reply_to(question, "how_to_make", steps=" ".join(map(recipe_of, made[:2])))
    if task and task.verb in ("plate", "serve", "douse", "tidy"):
        return reply_to(question, f"how_to_{task.verb}")
    thing = thing or (task.thing if task else "")
    made = [food for food, recipe in kitchen.recipes.items() if thing in (food, *recipe.takes)]
    if made and thing not in kitchen.dishes:
        return reply_to(question, "how_to_make", steps=recipe_of(made[0]))
    if thing and thing not in kitchen.dishes:
        return reply_to(question, "cannot_answer")
    dish = thing or (orders[0].dish if orders else next(iter(kitchen.dishes)))
    parts, pays = kitchen.dishes[dish].parts, kitchen.dishes[dish].pays
    steps = "".join(f" {recipe_of(part)}" for part in dict.fromkeys(parts) if part in kitchen.recipes)
    fields = {"name": name_words(dish), "parts": some(parts), "pays": pays, "steps": steps}
    return reply_to(question, "recipe" if thing else "how_to_play", None, "answer", **fields)


def _where(question: Message, thing: str, here: Standpoint) -> Draft:
    """Say where an item or a station is. Of a dish that is not ready, say how far it has got."""
    world, state = here.world, here.view.state
    if not thing:
        return reply_to(question, "not_understood")
    asker = state.chefs[question.sender % len(state.chefs)].pos
    lying = [pos for pos, item in state.items.items() if _is(thing, item, world)]
    holders = [chef for chef, body in enumerate(state.chefs) if _is(thing, body.holds, world)]
    stations = [pos for pos, station in world.stations.items() if thing in (station.name, station.item)]
    nearest = min(lying or stations, key=lambda pos: apart(pos, asker), default=asker)
    if lying and not stations:
        return reply_to(question, "it_is_on", where=spot_words(nearest, world))
    if holders and not (stations and thing in world.kitchen.ingredients):
        line = {here.view.chef: "i_hold_it", question.sender: "you_hold_it"}.get(holders[0], "they_hold_it")
        return reply_to(question, line, number=seat_number(holders[0]))
    if stations:
        return reply_to(question, "it_is_at", side=side_words(nearest, world))
    if thing in world.kitchen.dishes or thing in world.kitchen.recipes:
        return _how_long(question, thing, here)
    return reply_to(question, "there_is_none", name=name_words(thing))


def _how_long(question: Message, thing: str, here: Standpoint) -> Draft:
    """Say how long a food or a dish will take, or with neither how long the game has to run."""
    world, state, kitchen = here.world, here.view.state, here.world.kitchen
    pots = [item for pos in world.cookers if (item := state.items.get(pos))]
    pots.sort(key=lambda item: -(item.due or 0))  # Of two with one food, the sooner then stands.
    cooking = {item.name: item.due - state.tick for item in pots if item.due}
    if thing not in (*kitchen.dishes, *kitchen.recipes):
        foods = [food for food, recipe in kitchen.recipes.items() if thing in (*recipe.takes, recipe.station)]
        thing = min(foods, key=lambda food: food not in cooking, default="")
    ready = [pos for pos, item in state.items.items() if _is(thing, item, world) and pos not in world.cookers]
    if not thing:
        line, ticks = "time_left", world.ticks - here.view.now
    elif ready:
        return reply_to(question, "ready_on", name=name_words(thing), where=spot_words(ready[0], world))
    elif cooking.get(thing, 1) <= 0 or any(_is(thing, body.holds, world) for body in state.chefs):
        line, ticks = "ready_now", 0
    elif thing in cooking:
        line, ticks = "ready_in", cooking[thing]
    elif thing in kitchen.dishes:
        line, ticks = "dish_takes", ticks_to_serve(world, state, thing)
    else:
        line, ticks = "not_begun", kitchen.recipes[thing].ticks
    line = "no_time" if ticks > world.ticks - here.view.now else line
    return reply_to(question, line, seconds=_seconds(ticks, world), name=name_words(thing))


def _seconds(ticks: int, world: World) -> int:
    return max(2, ceil(ticks * world.tick_ms / 1000))


def _is(thing: str, item: Item | None, world: World) -> bool:
    return item is not None and (item.name == thing or item_matches(thing, item, world))
