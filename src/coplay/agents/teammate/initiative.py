"""When an agent speaks first to a person: for what it lacks, about food that will burn, and to get past."""

from coplay.agents.teammate.directions import Directions
from coplay.agents.teammate.outbox import Outbox
from coplay.agents.teammate.settings import ticks_in
from coplay.language.wording import name_words, spot_words, words
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.skills.navigation.floor import FAR, floor_of
from coplay.teamwork.messages import Message
from coplay.teamwork.routing import route
from coplay.worlds.places import place_of
from coplay.worlds.state import PLATE, Item, Pos, State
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

    def __init__(self, world: World, fast_mind: FastMind, directions: Directions, out: Outbox) -> None:
        self._world, self._fast_mind, self._directions, self._out = world, fast_mind, directions, out
        self._floor = floor_of(world, ())
        self._people: tuple[int, ...] = ()
        self.next_look = world.ticks
        """The tick in which `look` is next to be called."""
        self._lacking: dict[str, int] = {}
        """What it lacks, each with the tick since when."""
        self._used_at: dict[int, int] = {}
        """The tick in which each chef last used a station."""
        self._asked: Task | None = None
        self._asked_at = -world.ticks - self._ticks(PAUSE)
        self._ignored = 0
        self._quiet_until = 0
        self._warned: tuple[tuple[int, bool], ...] = ()
        self._reminded_of: int | None = None

    def meet(self, view: View) -> None:
        """Find the chefs on the human side whom its words can reach."""
        seats = max(self._world.chefs, view.teamwork.lead or 0)
        reached = route(Message("advise", sender=view.seat), view.teamwork, [False] * seats)
        self._people = tuple(
            seat for seat in reached if seat < self._world.chefs and view.teamwork.is_human(seat)
        )
        self.next_look = 0 if self._people else self._world.ticks

    def reminded(self, now: int) -> None:
        """The agent has just told the team of an order."""
        self._quiet_until = now + self._ticks(AFTER_A_REMINDER)

    def follow(self, view: View) -> None:
        for event in view.events:
            if event.chef is not None and event.kind != "blocked":
                self._used_at[event.chef] = view.now

    def look(self, view: View) -> None:
        """Say the most pressing thing, if there is one."""
        self.next_look = view.now + self._ticks(LOOKS_EVERY)
        people = [chef for chef in self._people if chef not in self._directions.away]
        if not people or any(self._warn(pos, people, view) for pos in self._world.cookers):
            return
        if stopped := self._directions.stopped_by:
            if view.now >= stopped.tick + self._ticks(REMINDS_AFTER) and self._reminded_of != stopped.id:
                self._reminded_of = stopped.id
                self._out.volunteer(Message("inform", self._out.line("still_standing")), view.now)
            return
        blocker, lacks = self._fast_mind.blocked_by(view.state), self._fast_mind.lacks(view.state)
        self._lacking = {thing: self._lacking.get(thing, view.now) for thing in lacks}
        if self._asked and (
            _is_there(self._asked.thing, view.state) if self._asked.thing else blocker is None
        ):
            self._asked, self._ignored = None, 0
        if view.now < self._asked_at + self._ticks(PAUSE) * 2**self._ignored:
            return
        if blocker is not None and blocker in people:
            self._ask(Task("move"), self._out.line("in_my_way"), blocker, view)
        elif view.now >= self._quiet_until and (wanted := self._wanted(people, view)):
            task, chef = wanted
            self._ask(task, self._out.line("ask_for", do=words(task, self._world, to="me")), chef, view)

    def _ask(self, task: Task, text: str, chef: int, view: View) -> None:
        if self._out.volunteer(Message("advise", text, str(task), chef), view.now):
            self._ignored += self._asked is not None
            self._asked, self._asked_at = task, view.now

    def _wanted(self, people: list[int], view: View) -> tuple[Task, int] | None:
        """The first thing that it has lacked for a while and that nobody is bringing, and whom to ask."""
        state, recipes = view.state, self._world.kitchen.recipes
        for thing, since in self._lacking.items():
            towards = (thing, *(recipes[thing].takes if thing in recipes else ()))
            held = [state.chefs[chef].holds for chef in people]
            in_hand = [*held, *(state.items.get(state.chefs[chef].faced) for chef in people)]
            if any(item and item.name in towards for item in in_hand):
                continue
            chef = next((each for each in people if not self._shares_a_room(each, state)), people[0])
            waited = {each: view.now - max(since, self._used_at.get(each, 0)) for each in (chef, view.seat)}
            is_due = waited[chef] >= self._ticks(PARTNER_IDLE) or waited[view.seat] >= self._ticks(SELF_IDLE)
            if is_due and (task := find_task(f"pass {thing}", self._world)):
                return task, chef
        return None

    def _warn(self, pos: Pos, people: list[int], view: View) -> bool:
        """Warn of a fire, or of food about to burn, at a cooker that only a partner can see to in time."""
        state, item = view.state, view.state.items.get(pos)
        burns_after = self._world.stations[pos].burns_after
        if not (item and burns_after) or (key := (item.id, bool(item.fire))) in self._warned:
            return False
        left = FAR - 1 if item.fire else (item.due or FAR) + burns_after - state.tick
        if not item.fire and not 0 < left <= min(self._ticks(WARNS_AHEAD), burns_after):
            return False
        near = [chef for chef in people if self._floor.ticks(state.chefs[chef], pos) < left]
        if not near or self._can_see_to(pos, item, left, view) or _brings_a_plate(near[0], item, state):
            return False
        task = Task("rescue", place=place_of(pos, self._world))
        line = "on_fire" if item.fire else "about_to_burn"
        text = self._out.line(line, name=name_words(item.name), where=spot_words(pos, self._world))
        self._warned = (*self._warned[-15:], key)
        return self._out.volunteer(Message("advise", text, str(task), near[0]), view.now, urgent=True)

    def _can_see_to(self, pos: Pos, item: Item, left: int, view: View) -> bool:
        directions, state = self._directions, view.state
        if not view.may_act or directions.stopped_by or pos in directions.vetoes.stations:
            return False
        if directions.rules.rule_out(Task("douse" if item.fire else "plate")):
            return False
        if self._floor.ticks(state.chefs[view.seat], pos) >= left:
            return False
        return self._fast_mind.why_not(state, Task("rescue", place=place_of(pos, self._world))) is None

    def _shares_a_room(self, chef: int, state: State) -> bool:
        rooms = self._floor.room
        return rooms[state.chefs[chef].pos] == rooms[state.chefs[self._fast_mind.chef].pos]

    def _ticks(self, time: str) -> int:
        return ticks_in(time, self._world.tick_ms)


def _is_there(thing: str, state: State) -> bool:
    items = (*state.items.values(), *(chef.holds for chef in state.chefs))
    return any(item and thing in (item.name, *item.mix) for item in items)


def _brings_a_plate(chef: int, item: Item, state: State) -> bool:
    held = state.chefs[chef].holds
    return not item.fire and held is not None and held.name == PLATE
