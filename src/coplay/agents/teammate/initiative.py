"""What a teammate says unasked: what it lacks, warnings, its mishaps, and orders that others miss."""

from coplay.agents.planning.plan import Plan
from coplay.agents.teammate.agreed import Agreed, Standpoint
from coplay.agents.teammate.history import History
from coplay.agents.teammate.settings import ticks_in
from coplay.agents.teammate.voice import Draft, Voice, joined
from coplay.language.wording import item_words, name_words, spot_words, words
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.skills.navigation.floor import FAR, floor_of
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import report_of
from coplay.teamwork.routing import route
from coplay.teamwork.rules import is_within
from coplay.worlds.places import place_of
from coplay.worlds.state import BURNT, PLATE, Item, Order, Pos, State
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

LOOKS_EVERY = "1s"
PAUSE = "10s"
"""The least time between two things that it asks for. It doubles each time that it is ignored."""
PARTNER_IDLE = "8s"
"""How long a partner goes without using a station before it is asked for what the agent lacks."""
SELF_IDLE = "20s"
"""How long the agent must have had nothing to do before it breaks in on a partner who is at work."""
AFTER_A_REMINDER = "120s"
"""How long it asks for nothing after telling of an order, which says what it needs in one message."""
WARNS_AHEAD = "8s"
REMINDS_AFTER = "15s"
"""How long it stands still on a partner's word before it says that it still does."""


class Initiative:
    """What it asks for goes as `advise`, which a partner is free to ignore."""

    def __init__(self, world: World, voice: Voice, history: History) -> None:
        self._world, self._voice, self._history, self._floor = world, voice, history, floor_of(world, ())
        self._partners: list[int] = []
        self.next_look = world.ticks
        """The tick in which `look` is next to be called."""
        self._lacking: dict[str, int] = {}
        """What it lacks, each with the tick since when."""
        self._asked: Task | None = None
        self._asked_at = -world.ticks - self._ticks(PAUSE)
        self._ignored = self._quiet_until = 0
        self._told: set[tuple[str, int]] = set()
        """What it has spoken of once, and will not again: each as its line and its id."""

    def meet(self, here: Standpoint) -> None:
        """Find the partners whom its words can reach, and call out the first orders."""
        view, chefs = here.view, self._world.chefs
        seats = max(chefs, view.teamwork.lead or 0)
        reached = route(Message("advise", sender=view.seat), view.teamwork, [False] * seats)
        self._partners = [seat for seat in reached if seat < chefs and here.is_partner(seat)]
        if self._partners and here.fast_mind and here.settings.says in ("reports", "everything"):
            self.next_look = 0
        for order in view.state.orders:
            self._call_out(order)

    def report(self, view: View) -> None:
        """Own up to the side effects of its work. What costs points is always told."""
        for kind, chef, _, item, _, order, points in view.events:
            if kind == "ordered" and order:
                self._call_out(order)
            elif item and kind == "fire" and self._history.left_by.get(item.id) == view.seat:
                food = joined(map(name_words, item.mix))
                self._voice.volunteer(Draft(Message("inform"), "my_fire", {"name": food}), view.now)
            elif item and kind in ("binned", "wrong") and chef == view.chef:
                left_by = self._history.left_by.get(item.id, chef)
                theirs = kind == "binned" and left_by != chef
                line, to = ("binned_yours", left_by) if theirs else (kind, None)
                fields = {"name": _named(item), "cost": f" It cost {-points} points." if points < 0 else ""}
                reply = Draft(Message("inform", to=to), line, fields, "reports")
                if points < 0:
                    self._voice.say(reply)
                elif theirs or kind == "wrong":
                    self._voice.volunteer(reply, view.now)

    def pass_on(self, plan: Plan, answers: bool, here: Standpoint) -> None:
        """Tell of the orders that a plan names, and say its remark. One that `answers` is not held back."""
        view = here.view
        for dish in plan.tell:
            self._quiet_until = here.after(AFTER_A_REMINDER)
            orders = (each for each in view.state.orders if ("order", each.id) not in self._told)
            order = next((each for each in orders if each.dish == dish), None)
            if order and self._voice.volunteer(self._telling("order_reminder", order), view.now, warns=True):
                self._told.add(("order", order.id))
        if plan.say and here.settings.coach not in ("silent", "asked"):
            remark = Draft(Message("chat", plan.say), level="reports")
            if answers:
                self._voice.say(remark)
            else:
                self._voice.volunteer(remark, view.now)

    def look(self, agreed: Agreed, here: Standpoint) -> None:
        """Say the most pressing thing, if there is one."""
        view, fast_mind, self.next_look = here.view, here.fast_mind, here.after(LOOKS_EVERY)
        people = [chef for chef in self._partners if chef not in agreed.away]
        if not (people and fast_mind):
            return
        if any(self._warn(pos, people, agreed, view, fast_mind) for pos in here.world.cookers):
            return
        if stopped := agreed.stopped_by:
            if view.now >= stopped.tick + self._ticks(REMINDS_AFTER) and self._is_news("stopped", stopped.id):
                self._voice.volunteer(Draft(Message("inform"), "still_standing"), view.now)
            return
        blocker, lacks = fast_mind.blocked_by(view.state), fast_mind.lacks(view.state)
        self._lacking = {thing: self._lacking.get(thing, view.now) for thing in lacks}
        asked, confirmation = self._asked, agreed.confirmation
        if asked and (_is_there(asked.thing, view.state) if asked.thing else blocker is None):
            self._asked, self._ignored = None, 0
        awaits_a_yes = confirmation and view.now < here.after(PAUSE, confirmation.since)
        if awaits_a_yes or view.now < self._asked_at + self._ticks(PAUSE) * 2**self._ignored:
            return
        if blocker is not None and blocker in people:
            self._ask(Task("move"), blocker, "in_my_way", view.now)
        elif view.now >= self._quiet_until and (wanted := self._wanted(people, view)):
            self._ask(*wanted, "ask_for", view.now)

    def _call_out(self, order: Order) -> None:
        if order.shown_to is not None:
            self._voice.say(self._telling("order_for_some", order)._replace(level="everything"))

    def _telling(self, line: str, order: Order) -> Draft:
        return Draft(report_of(order.dish, order.due), line, {"dish": item_words(order.dish, self._world)})

    def _is_news(self, line: str, number: int) -> bool:
        news = (line, number) not in self._told
        self._told.add((line, number))
        return news

    def _ask(self, task: Task, chef: int, line: str, now: int) -> None:
        fields = {"do": words(task, self._world, to="me")}
        if self._voice.volunteer(Draft(Message("advise", "", str(task), chef), line, fields), now):
            self._ignored += self._asked is not None
            self._asked, self._asked_at = task, now

    def _wanted(self, people: list[int], view: View) -> tuple[Task, int] | None:
        """The first thing that it has lacked for a while and that nobody is bringing, and whom to ask."""
        state, recipes, used_at = view.state, self._world.kitchen.recipes, self._history.used_at
        rooms = [self._floor.room[body.pos] for body in state.chefs]
        chef = next((each for each in people if rooms[each] != rooms[view.seat]), people[0])
        bodies = [state.chefs[each] for each in people]
        in_hand = {item.name for body in bodies for item in (body.holds, state.items.get(body.faced)) if item}
        for thing, since in self._lacking.items():
            theirs, own = (view.now - max(since, used_at.get(each, 0)) for each in (chef, view.seat))
            is_due = theirs >= self._ticks(PARTNER_IDLE) or own >= self._ticks(SELF_IDLE)
            coming = in_hand.intersection((thing, *(recipes[thing].takes if thing in recipes else ())))
            if is_due and not coming and (task := find_task(f"pass {thing}", self._world)):
                return task, chef
        return None

    def _warn(self, pos: Pos, people: list[int], agreed: Agreed, view: View, fast_mind: FastMind) -> bool:
        """Warn of a fire, or of food about to burn, at a cooker that only a partner can see to in time."""
        world, state, item = self._world, view.state, view.state.items.get(pos)
        if not (item and (burns_after := world.stations[pos].burns_after)):
            return False
        left = FAR - 1 if item.fire else (item.due or FAR) + burns_after - state.tick
        if not item.fire and not 0 < left <= min(self._ticks(WARNS_AHEAD), burns_after):
            return False
        near = [chef for chef in (*people, view.seat) if self._floor.ticks(state.chefs[chef], pos) < left]
        task, line = Task("rescue", place=place_of(pos, world)), "on_fire" if item.fire else "about_to_burn"
        work = Task("douse" if item.fire else "plate")
        barred = pos in agreed.avoided or is_within(work, agreed.rules, world)
        is_free = view.seat in near and view.may_act and not (barred or agreed.stopped_by)
        if not near or near[0] == view.seat or (is_free and fast_mind.why_not(state, task) is None):
            return False
        held = state.chefs[near[0]].holds
        if (not item.fire and held and held.name == PLATE) or not self._is_news(line, item.id):
            return False
        fields = {"name": name_words(item.name), "where": spot_words(pos, world)}
        warning = Draft(Message("advise", "", str(task), near[0]), line, fields)
        return self._voice.volunteer(warning, view.now, warns=True)

    def _ticks(self, time: str) -> int:
        return ticks_in(time, self._world.tick_ms)


def _is_there(thing: str, state: State) -> bool:
    items = (*state.items.values(), *(chef.holds for chef in state.chefs))
    return any(item and thing in (item.name, *item.mix) for item in items)


def _named(item: Item) -> str:
    names = [part.name if part.name != BURNT else "burnt food" for part in item.parts]
    return joined(map(name_words, names if item.name == PLATE and names else [item.name]))
