"""From a clause's speech act and its slots to what it means in this kitchen, at this moment."""

from collections.abc import Callable

from coplay.language import requests
from coplay.language.acts import EVERYTHING_SAID, TONES, Meaning, Reading
from coplay.language.requests import as_a_kind, errand, one_of
from coplay.language.slots import Slots
from coplay.worlds.places import cells_of
from coplay.worlds.state import EXTINGUISHER
from coplay.worlds.tasks import Task, Verb, find_task, foods_in

NOT_UNDERSTOOD = Reading("not_understood")
_PLAIN: tuple[Meaning, ...] = (
    "go", "away", "yes", "no", "why", "abilities", "needs", "advice", "misread", "score",
)  # fmt: skip
_AS_THEY_ARE: dict[str, Reading] = {
    **{meaning: Reading(meaning) for meaning in _PLAIN},
    **{tone: Reading("remark", item=tone) for tone in TONES},
    **dict.fromkeys(("aside", "repair", "lasting"), Reading("remark", item="social")),
    "inform": Reading("remark"),
}
_LASTING_HALT = (
    "until", "still", "put", "stay", "remain", "freeze", "halt", "MOVE", "MOVEing", "nothing", "everything",
    "anything", "break", "down", "working", "all", "idle", "rest", "anywhere",
)  # fmt: skip
"""Without such a word, "stop!" is said in passing, and ends by itself."""
_ASKED = ("request", "routine", "order")
_NONE_OF: dict[Meaning, Meaning] = {"request": "cancel", "order": "no_order", "no_order": "no_order"}
"""What a reading comes to if its count is 0."""


def meanings_of(act: str, slots: Slots) -> list[Reading]:
    """What a clause says, taken as this speech act. Empty if it lacks something that the act needs."""
    if act in _AS_THEY_ARE:
        return [_AS_THEY_ARE[act]]
    if act in ("work", "lack", "name", "pass", "stock", "routine", "order") and (
        food := slots.missing_food()
    ):
        return [Reading("not_understood", item=food)]
    readings = _READERS[act](slots)
    if act != "lack" and slots.has_zero():
        readings = [
            Reading(_NONE_OF[each.meaning], each.task) for each in readings if each.meaning in _NONE_OF
        ]
    can_burn = find_task("douse", slots.around.world) is not None
    return [each for each in readings if can_burn or each.task != Task("douse")]


def _each(meaning: Meaning, slots: Slots, verb: Verb | None = None) -> list[Reading]:
    return [Reading(meaning, task) for tasks, _ in slots.work(verb) for task in as_a_kind(tasks, slots)]


def _or_passing(meaning: Meaning, slots: Slots) -> list[Reading]:
    """As `_each`, but an item that the listener can only pass stands for passing it."""
    readings = _each(meaning, slots)
    if not slots.mentions or slots.has("leave"):
        return readings
    passed = [each.task and slots.around.only_passable(each.task) for each in readings]
    return [
        Reading(meaning, Task("pass", p)) if p else each for each, p in zip(readings, passed, strict=True)
    ]


def _leave(slots: Slots) -> list[Reading]:
    if not slots.mentions and slots.station and not slots.has("IT", "THE"):
        return _avoid(slots)
    if not slots.mentions and slots.around.context.doing and slots.says("leave this one"):
        return [Reading("veto")]
    names = next((names for names, _ in slots.items()), [])
    return errand("leave", names[0] if len(names) == 1 else "")


def _is_for_now(slots: Slots) -> bool:
    """Whether a prohibition is only about this moment: "not yet", "for a sec"."""
    return (
        slots.has("MOMENT", "yet", "until")
        or slots.says("this time")
        or (slots.has("now") and not slots.has("from"))
    )


def _avoid(slots: Slots) -> list[Reading]:
    if _is_for_now(slots):
        return _taken_back("veto", slots)
    if slots.names_only_a_landmark() and slots.has("GO"):
        return _avoid(Slots([each for each in slots.tokens if each.group != "NEAR"], slots.around))
    only_one = slots.station and len(cells_of(slots.station, slots.around.world)) == 1
    if (
        slots.place
        or (slots.station and not slots.verbs)
        or (only_one and not slots.has("never", "WORK", "BANNED"))
    ):
        return errand("avoid", place=slots.place or slots.station)
    if slots.has("my", "this", "that") and slots.station:
        return errand("move", place=slots.station)
    return _forbid(slots)


def _forbid(slots: Slots) -> list[Reading]:
    if _is_for_now(slots) and not slots.has("until"):
        return _taken_back("veto", slots)
    if slots.place:
        return errand("avoid", place=slots.place)
    if slots.has("GIVE", "GIVEing") and slots.has("me", "over") and not slots.has("leave"):
        return [Reading("forbid", Task("pass", names[0])) for names, _ in slots.items()]
    return _or_passing("forbid", slots) or (
        [Reading("forbid")] if slots.has("do") and slots.has("that", "this") else []
    )


def _allow(slots: Slots) -> list[Reading]:
    if slots.place:
        return [Reading("allow", Task("avoid", place=slots.place))]
    named = {name for names, _ in slots.items() for name in names}
    if passes := [rule for rule in slots.around.context.rules if rule.verb == "pass" and rule.thing in named]:
        return [Reading("allow", rule) for rule in passes]
    return _or_passing("allow", slots) or [Reading("allow")]


def _taken_back(meaning: Meaning, slots: Slots) -> list[Reading]:
    """A veto or a cancellation. It may end an unseen order, or the passing of an item."""
    around = slots.around
    ended = [each for each in _order_over(slots) if slots.foods and each.meaning == "no_order"]
    if ended and any(
        each.token.word.startswith("<dish") or around.said_before("order") for each in slots.foods
    ):
        is_dish = any(each.token.word.startswith("<dish") for each in slots.foods)
        if (is_dish or (ended[0].task and around.was_ordered(ended[0].task.thing))) and not slots.has("yet"):
            return ended
    items = [name for names, _ in slots.items() for name in names]
    last = around.said_before("request", "routine")
    if last and last.task and last.task.thing in items and not slots.has("WORK", "WORKing"):
        return [Reading(meaning, last.task)]
    if items and (slots.has("GIVE", "GIVEing") or slots.station == slots.lexicon.stations.get("counter")):
        return [Reading(meaning, Task("pass", item)) for item in items]
    readings = _or_passing(meaning, slots)
    if any(each.task == Task("douse") for each in readings) and slots.has("more", "no"):
        return []  # "No more fires!"
    doing = around.context.doing
    if (
        doing
        and meaning == "veto"
        and slots.has("that", "this", "IT")
        and len(readings) == 1
        and (task := readings[0].task)
    ):
        return [Reading(meaning, doing if task.verb in ("make", doing.verb) and not task.thing else task)]
    return readings or [Reading(meaning)]


def _cancel(slots: Slots) -> list[Reading]:
    if slots.has("RULE", "BANNED"):
        return _allow(slots)
    if slots.has("everything", "all") and not slots.has("after") and not slots.mentions:
        return [Reading("cancel", item=EVERYTHING_SAID)]
    last = slots.around.said_before(*_ASKED, "forbid", "veto", "claim", "stop")
    if not slots.foods and last and last.meaning == "order" and not slots.verbs:
        return [Reading("no_order", last.task)]
    return _taken_back("veto" if slots.says("for now") else "cancel", slots)


def _claim(slots: Slots) -> list[Reading]:
    if claims := _each("claim", slots):
        held = (
            slots.around.cooking() and slots.has("got", "GET") and any(each.definite for each in slots.foods)
        )
        return [
            r._replace(task=Task("plate")) if held and r.task and r.task.verb == "make" else r for r in claims
        ]
    last = slots.around.last_task() if slots.has("IT", "THE", "myself") or slots.words[-1] == "will" else None
    return (
        [Reading("claim", last)] if last and last.verb in ("prep", "cook", "plate", "serve", "douse") else []
    )


def _order(slots: Slots) -> list[Reading]:
    unseen = slots.around.unseen
    named = [(dishes, each) for dishes, each in slots.dishes(unseen) if each.token.food] if unseen else []
    seen = [each for dishes, each in slots.dishes() if len(dishes) == 1 and dishes[0] not in unseen]
    named = [(dishes, each) for dishes, each in named if each not in seen]
    if named or (unseen and not slots.foods):
        return [
            one_of("order", [Task("make", dish) for dish in dishes], count)
            for dishes, count in [(dishes, each.number) for dishes, each in named] or [(list(unseen), 1)]
        ]
    return requests.work(slots) if slots.foods else [Reading("remark")]


def _order_over(slots: Slots) -> list[Reading]:
    around = slots.around
    if slots.foods:
        seen = [
            each for dishes, each in slots.dishes() if len(dishes) == 1 and dishes[0] not in around.unseen
        ]
        named = [dishes for dishes, each in slots.dishes(around.unseen) if each not in seen]
        told = [[dish for dish in dishes if len(dishes) == 1 or around.was_ordered(dish)] for dishes in named]
        first = 0 if slots.has("first", "older", "oldest", "earlier") else None
        ended = [Reading("no_order", Task("make", dishes[-1]), ticks=first) for dishes in told if dishes]
        return ended or [Reading("remark")]
    last = around.said_before("order")
    return [Reading("no_order", last.task)] if last else [Reading("cancel" if around.unseen else "remark")]


def _reminder(slots: Slots) -> list[Reading]:
    around = slots.around
    last = around.said_before(*_ASKED)
    if last and last.task and last.task.thing:
        parts = foods_in(around.world, last.task.thing) if last.task.verb == "make" else set()
        named = {name for names, _ in slots.items() for name in names}
        named |= {task.thing for tasks, _ in slots.work() for task in tasks}
        if named & {last.task.thing, *parts}:
            return [Reading("reminder", last.task)]
    hurried = slots.has("COUNT", "x") or (slots.has("HURRY", "fast") and len(slots.words) <= 3)
    if slots.mentions and hurried and not last and not slots.has("THE", "my", "still", "?"):
        return requests.bare_name(slots)  # "Three soups, hurry" asks for them.
    named_work = _or_passing("reminder", slots) if slots.mentions else []
    return named_work if len(named_work) == 1 else [Reading("reminder")]


def _again(slots: Slots) -> list[Reading]:
    if slots.mentions:
        return _order(slots) if slots.has("ORDER", "PHONE", "THEY") else requests.bare_name(slots)
    about_orders = slots.has("ORDER", "PHONE", "THEY")
    last = slots.around.said_before(*(("order",) if about_orders else _ASKED))
    if last is not None:
        return [Reading("order" if last.meaning == "order" else "request", last.task, slots.count)]
    doing = slots.around.context.doing
    return [Reading("request", doing, slots.count)] if doing and not about_orders else []


def _instead(slots: Slots) -> list[Reading]:
    """A correction takes the kind of work, or the thing, from the turn that it corrects."""
    last = slots.around.said_before(*_ASKED)
    if len(slots.foods) > 1 or slots.has("to", "into", "for", "now", "should", "actually"):
        things = [each for each in slots.tokens if each.group == "THING"]
        if len(things) == 2 and not slots.has("instead", "rather", "not", "place"):
            slots = Slots([each for each in slots.tokens if each is not things[0]], slots.around)
    if last is None or last.task is None:
        return _order(slots) if slots.has("ORDER", "PHONE", "THEY") else requests.bare_name(slots)
    if not slots.mentions and not slots.verbs and not slots.place:
        if last.meaning == "order" and slots.count < last.count and not slots.has_zero():
            return [Reading("no_order", last.task, last.count - slots.count)] if slots.has("COUNT") else []
        return [Reading(last.meaning, last.task, slots.count)] if slots.has("COUNT") else []
    if not slots.mentions and slots.place:
        return [Reading(last.meaning, last.task._replace(place=slots.place), last.count)]
    if last.meaning == "order" and (orders := [each for each in _order(slots) if each.meaning == "order"]):
        return (
            [Reading("no_order", last.task), *orders]
            if orders[0].task != last.task
            else [Reading("reminder", last.task)]
        )
    if last.task.verb == "pass" and not slots.has("WORK"):
        return requests.passing(slots)
    return requests.bare_name(slots)


def _asked_about(meaning: Meaning, slots: Slots) -> list[Reading]:
    around = slots.around
    names = next((names for names, _ in slots.items()), [])
    if meaning == "how_long" and slots.foods and (food := slots.foods[0].token.food) and len(names) == 1:
        names = [
            task.thing for task in slots.lexicon.work_on(food)[:1] if names[0] in slots.lexicon.raws
        ] or names
    if meaning == "where" and slots.foods and (food := slots.foods[0].token.food) and food.made is None:
        names = [raw] if (raw := slots.lexicon.raw(food)) and not slots.foods[0].definite else names
    told = [name for name in names if around.was_ordered(name)]
    item = next(iter(told or names), slots.station)
    if meaning == "how_long" and not names and slots.has("<cooker>", "cooked", "cooking"):
        item = around.only_food("cook") or item
    if meaning == "how_long" and not item and slots.has("IT", "that") and around.cooking():
        item = around.cooking()[0].name
    if not item and (slots.has("IT", "that") or slots.has("ORDER", "PHONE")) and (last := around.last_task()):
        item = last.thing
    if not item and meaning == "where" and slots.verbs:
        kinds = {"prep": "board", "cook": "stov", "serve": "window", "tidy": "bin"}
        item = slots.lexicon.stations.get(kinds.get(slots.verbs[0], ""), EXTINGUISHER * slots.has("fire"))
    if (
        meaning == "where"
        and item in around.world.kitchen.dishes
        and (item in around.unseen or slots.has("my"))
        and not slots.has("did", "have", "put", "left")
    ):
        meaning = "how_long"
    return [Reading(meaning, item=item)] if item or meaning == "how_long" else []


def _how(slots: Slots) -> list[Reading]:
    """A question about a dish's recipe, about a kind of work, or with neither about the game."""
    if dishes := [dishes for dishes, each in slots.dishes() if each.token.word.startswith("<dish")]:
        return [Reading("how", item=dish) for dish in dishes[0][:3]]
    if food := slots.missing_food():
        return [Reading("not_understood", item=food)]
    tasks = [tasks[0] for tasks, _ in slots.work()]
    return [Reading("how", Task(tasks[0].verb, tasks[0].thing) if tasks else None)]


_READERS: dict[str, Callable[[Slots], list[Reading]]] = {
    "work": requests.work,
    "lack": requests.lack,
    "name": requests.bare_name,
    "ready": requests.ready,
    "routine": requests.routine,
    "stock": requests.stock,
    "first": requests.first,
    "rescue": requests.rescue,
    "fire": requests.fire,
    "tidy": lambda slots: errand("tidy", place="" if slots.says("that <cooker>") else slots.place),
    "claim": _claim,
    "pass": requests.passing,
    "put": requests.put,
    "leave": _leave,
    "move": lambda slots: errand("move", place=slots.destination()),
    "goto": requests.go_to,
    "avoid": _avoid,
    "wait": lambda slots: errand("wait"),
    "stop": lambda slots: [Reading("stop")] if slots.has(*_LASTING_HALT) else errand("wait"),
    "forbid": _forbid,
    "allow": _allow,
    "veto": lambda slots: _taken_back("veto", slots),
    "cancel": _cancel,
    "instead": _instead,
    "again": _again,
    "order": _order,
    "booking": _order,
    "order_over": lambda slots: _cancel(slots) if slots.has("CANCEL") else _order_over(slots),
    "reminder": _reminder,
    "how": _how,
    "where": lambda slots: _asked_about("where", slots),
    "how_long": lambda slots: _asked_about("how_long", slots),
}
