"""What a clause asks the listener to do, for each speech act that asks for something."""

from collections.abc import Sequence

from coplay.language.acts import MAX_OPTIONS, Meaning, Reading
from coplay.language.slots import Slots
from coplay.worlds.places import cells_of, place_of
from coplay.worlds.state import PLATE
from coplay.worlds.tasks import Task, Verb, covers, find_task


def one_of(meaning: Meaning, tasks: Sequence[Task], count: int = 1) -> Reading:
    """A reading of the one task that fits, or else a question about which is meant."""
    if len(tasks) == 1:
        return Reading(meaning, tasks[0], count)
    return Reading("ambiguous", count=count, options=tuple(tasks[:MAX_OPTIONS]))


def errand(verb: Verb, thing: str = "", place: str = "", count: int = 1) -> list[Reading]:
    """A request for this task."""
    return [Reading("request", Task(verb, thing, place), count)]


def as_a_kind(tasks: list[Task], slots: Slots) -> list[Task]:
    """These tasks, or just their verb if they are all of its tasks: "never make burgers"."""
    verb = tasks[0].verb
    steps = [task for task in slots.lexicon.steps.values() if task.verb == verb]
    total = len(steps) if verb in ("prep", "cook") else len(slots.around.world.kitchen.dishes)
    return [Task(verb, place=tasks[0].place)] if 1 < len(tasks) == total else tasks


def work(slots: Slots, verb: Verb | None = None) -> list[Reading]:
    """A request for the kitchen's work. To ask for a dish that is ordered unseen is to tell of its order."""
    around, readings = slots.around, []
    for tasks, count in slots.work(verb):
        if len(tasks) > 1 and tasks[0].verb in ("plate", "serve"):
            tasks = [Task(tasks[0].verb)]
        task = tasks[0]
        if len(tasks) == 1 and task.verb == "make" and task.thing in around.unseen:
            known = around.was_ordered(task.thing) and any(each.definite for each in slots.foods)
            readings.append(Reading("reminder", task) if known else Reading("order", task, count))
        elif len(tasks) == 1 and (item := around.only_passable(task)):
            wanted = slots.items()
            readings += errand(
                "pass", wanted[0][0][0] if wanted and task.verb == "plate" else item, "", count
            )
        else:
            fills = task.verb == "cook" and task.thing in around.world.kitchen.dishes
            one_pot = fills and not slots.names_dish()
            readings.append(one_of("request", tasks, 1 if one_pot else count))
    if slots.foods and readings and all(each.task and each.task.verb == "pass" for each in readings):
        plates = [each for each in slots.mentions if each.token.word in (PLATE, f"{PLATE}s")]
        if plates and not any(each.task and each.task.thing.startswith(PLATE) for each in readings):
            readings += errand("pass", PLATE, count=plates[0].number)
    return readings


def bare_name(slots: Slots) -> list[Reading]:
    """A name with no verb, such as "onions!" or "the pan!", means what the kitchen calls for."""
    around = slots.around
    if slots.station_kind == "cooker" and not slots.mentions:
        if around.has_fire():
            return errand("douse")
        if around.cooking():
            return errand("rescue" if find_task("douse", around.world) else "plate")
    last = around.said_before("request", "order")
    if (
        last
        and last.task
        and slots.has("?", "THE", "my")
        and any(last.task.thing in names for names, _ in slots.items())
    ):
        return [Reading("reminder", last.task)]
    if call := _call_for_a_dish(slots):
        return [call]
    as_it_is = not any(
        slots.lexicon.work_on(each.token.food) or slots.lexicon.is_dish(each.token.food)
        for each in slots.foods
        if each.token.food
    )
    if slots.mentions and as_it_is and len(slots.words) > 1 and not slots.has("THE") and not slots.station:
        return passing(slots)
    if around.is_split() and not slots.station:
        names = [names[0] for names, _ in slots.items() if len(names) == 1]
        raw = names and all(name == PLATE or name in slots.lexicon.raws for name in names)
        if raw and as_it_is and not slots.has("WORKing"):
            return passing(slots)
    return work(slots)


def _call_for_a_dish(slots: Slots) -> Reading | None:
    """Where an order may be unseen, "beef" calls the beef dish. It is a guess if a seen order needs beef."""
    around = slots.around
    food = slots.mentions[0].token.food if len(slots.mentions) == len(slots.foods) == 1 else None
    if food is None or food.made is not None or slots.station or slots.lexicon.is_dish(food):
        return None
    dishes = slots.lexicon.called_after(food, around.unseen)
    if not dishes or slots.foods[0].definite or slots.has("more") or any(map(around.was_ordered, dishes)):
        return None
    seen = slots.lexicon.dishes(food, [order.dish for order in around.state.orders])
    return one_of("order", [Task("make", dish) for dish in dishes], slots.count)._replace(sure=not seen)


def lack(slots: Slots) -> list[Reading]:
    """A shortage is a request to make it good."""
    if "without" in slots.words[1:-1]:
        slots = Slots(slots.tokens[slots.words.index("without") + 1 :], slots.around)
    elif slots.says("can not") and slots.has("<dish>"):  # "I can't make soup out of thin air".
        instead = slots.around.only_passable(
            Task("plate" if slots.verbs[:1] in (["plate"], ["serve"]) else "cook")
        )
        return errand("pass", instead) if instead else []
    as_they_are = not any(slots.lexicon.work_on(each.token.food) for each in slots.foods if each.token.food)
    if slots.mentions and as_they_are and slots.has("NEED") and not slots.has("we", "<dish>", "<dishs>"):
        return passing(slots)
    if not slots.mentions:
        return work(slots, "cook" if slots.has("COUNT") else None)
    return work(slots) if _call_for_a_dish(slots) else bare_name(slots)


def ready(slots: Slots) -> list[Reading]:
    """Food that is said to be ready is to be plated or served, unless the speaker has a plate for it."""
    around = slots.around
    held = around.held_by(around.context.speaker)
    steps = [
        task for each in slots.foods if each.token.food for task in slots.lexicon.work_on(each.token.food)
    ]
    if (held and held.name == PLATE) or (steps and all(task.verb == "prep" for task in steps)):
        return [Reading("remark")]
    dishes = [dishes for dishes, each in slots.dishes() if each.token.word.startswith("<dish")]
    if dishes and dishes[0][0] not in slots.lexicon.steps:
        return errand("serve", dishes[0][0] if len(dishes[0]) == 1 else "")
    return (
        errand("pass", PLATE) if around.only_passable(Task("plate")) else errand("plate", place=slots.place)
    )


def routine(slots: Slots) -> list[Reading]:
    """Work or passing to go on with. If none is named, what was last asked for."""
    if slots.has("BURN", "BURNing"):
        asked = errand("rescue")
    elif slots.has("standby", "reserve", "AHEAD"):
        asked = stock(slots)
    elif _is_serving(slots):
        asked = errand("serve")
    elif slots.has("GIVE", "GIVEing") or slots.station == slots.lexicon.stations.get("counter"):
        asked = passing(slots)
    else:
        asked = [
            one_of(
                "request", [Task("pass", item)] if (item := slots.around.only_passable(tasks[0])) else tasks
            )
            for tasks in (as_a_kind(tasks, slots) for tasks, _ in slots.work())
        ]
    if not asked or asked[0].task == Task("pass"):
        last = slots.around.said_before("request", "routine")
        task = last.task if last and not slots.has("doing") else slots.around.context.doing
        asked = [Reading("request", task)] if task else []
    return [each._replace(meaning="routine", count=1) if each.task else each for each in asked] or [
        Reading("go")
    ]


def _is_serving(slots: Slots) -> bool:
    """Whether a dish is sent or given to the customer, and not to the speaker."""
    dish = (slots.names_dish() and slots.has("GIVE")) or (
        slots.says("send it") and not slots.around.is_split()
    )
    return (
        dish and slots.verbs == ["serve"] and not slots.has("me", "over", "across", "here", "my", "counter")
    )


def stock(slots: Slots) -> list[Reading]:
    """Food to make ahead of any order."""
    readings = []
    for tasks, count in slots.work():
        steps = [task for task in slots.lexicon.steps.values() if covers(tasks[0], task, slots.around.world)]
        named = [task.thing for task in tasks if task.thing and task.verb != "plate"]
        things = named or [name for names, _ in slots.items() for name in names] or [t.thing for t in steps]
        is_raw = not slots.names_dish()
        if slots.foods and is_raw and things and things[0] in slots.around.world.kitchen.dishes:
            things = [names[0] for names, _ in slots.items()][:1]  # Spare onions are not spare soup.
        elif item := slots.around.only_passable(tasks[0]):
            things = [item]
        if things:
            readings.append(one_of("request", [Task("stock", thing) for thing in things], count))
    return readings


def first(slots: Slots) -> list[Reading]:
    """The order to put first, by its dish, by its place in the row, or as the one that was just spoken of."""
    around = slots.around
    dishes = [dishes for dishes, each in slots.dishes() if each.token.word.startswith("<dish")]
    if dishes:
        return [one_of("request", [Task("hurry", dish) for dish in around.likeliest(dishes[0])])]
    if not slots.foods and slots.has("ORDER", "one", "IT", "PHONE"):
        order = around.said_before("order") if slots.has("PHONE") else None
        spoken_of = order.task if order else around.last_task() if slots.has("IT", "this", "that") else None
        task = spoken_of or slots.ticket()
        if task and task.thing in around.world.kitchen.dishes:
            return errand("hurry", task.thing)
    return work(slots) if slots.mentions or slots.verbs else []


def passing(slots: Slots) -> list[Reading]:
    """Items to hand over. With none named, what the listener holds."""
    if _is_serving(slots):
        return work(slots)
    items = slots.items()
    ordered = slots.foods and all(
        each.token.word.startswith("<dish") and not each.definite for each in slots.foods
    )
    if ordered and not slots.has("pass", "hand", "counter", "over", PLATE):
        return work(slots)  # "Give me a fish burger" orders one.
    if not items and slots.station and slots.has("NEED"):
        return errand("move", place=slots.destination())
    if not items and (slots.has("COUNT", "another") and (last := slots.around.last_task())) and last.thing:
        items = [([last.thing], slots.count)]
    if not items and not slots.has("GIVE", "IT", "THE", "what"):
        return []
    place = slots.place if slots.station == slots.lexicon.stations.get("counter") else ""
    return [
        one_of("request", [Task("pass", name, place) for name in names], count)
        for names, count in items or [([""], 1)]
    ]


def put(slots: Slots) -> list[Reading]:
    """To put something down is to drop it, to pass it or to work on it, by what and where."""
    around = slots.around
    if slots.has("together"):
        return work(slots)
    if slots.station and slots.station != slots.lexicon.stations.get("counter") and not slots.has("NEAR"):
        return work(slots)
    handed_over = around.is_split() and slots.place and slots.has("PUT") and slots.has("counter")
    if (handed_over or slots.says("for me", "to me")) and not slots.has("down"):
        return passing(slots)
    held = around.held_by(around.context.listener)
    holds_it = held is not None and any(held.name in names for names, count in slots.items() if count == 1)
    the_one = all(each.definite for each in slots.mentions) and (
        slots.has("down", "back", "drop") or not held
    )
    if (
        not slots.mentions
        or (holds_it and slots.has("down", "drop", "NEAR"))
        or (the_one and slots.has("down", "back", "drop", "your", "STOP"))
    ):
        return errand("drop", place=slots.place)
    return passing(slots) if slots.station or not holds_it else errand("drop")


def go_to(slots: Slots) -> list[Reading]:
    """A station to walk to. "Come here" is the one nearest the speaker."""
    around, place = slots.around, slots.destination()
    if not place and slots.has("here", "me") and not slots.has("come", "GET", "GO", "you") and passing(slots):
        return passing(slots)
    if not place and slots.has("here", "me") and (at := around.position(around.context.speaker)):
        reached = [
            pos
            for pos in around.world.stations
            if around.reaches(around.context.listener, around.world.stations[pos].name)
        ]
        usable = [pos for pos in reached if pos in cells_of(around.world.stations[pos].name, around.world)]
        place = place_of(min(usable, key=lambda pos: abs(pos[0] - at[0]) + abs(pos[1] - at[1])), around.world)
    return errand("go", place=place) if place else []


def fire(slots: Slots) -> list[Reading]:
    """A fire, unless it is denied or has yet to start."""
    denied = slots.has("nothing", "no", "NOT") and not slots.has("let", "do")
    if slots.has("before", "or", "will") and not slots.around.has_fire() and not slots.has("extinguisher"):
        return errand("rescue")
    return errand("douse") if not denied and ("douse" in slots.verbs or slots.around.has_fire()) else []


def rescue(slots: Slots) -> list[Reading]:
    """Something that is said to be burning is on fire, unless the state shows that it is not yet."""
    around = slots.around
    alight = around.has_fire() if around.context.state else slots.has("burning", "smoke")
    if alight and not slots.has("other", "save"):
        return errand("douse")
    always = slots.is_lasting() or slots.has("anything", "whatever")
    return [Reading("routine" if always else "request", Task("rescue", place=slots.place))]
