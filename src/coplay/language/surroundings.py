"""What the kitchen's state and the last turns settle about a message that its words leave open."""

from coplay.language.acts import Context, Utterance
from coplay.language.lexicon import Food, lexicon_of
from coplay.worlds.places import stations_within_reach
from coplay.worlds.state import BURNT, PLATE, Item, Pos
from coplay.worlds.tasks import Task


class Surroundings:
    """A `Context`, asked the questions that a reader has. With no state, it goes by the start of the game."""

    def __init__(self, context: Context) -> None:
        self.context, self.world, self.lexicon = context, context.world, lexicon_of(context.world)
        self.state = context.state or context.world.start()
        self.unseen = context.unseen

    def said_before(self, *meanings: str) -> Utterance | None:
        """The speaker's latest turn that has a task and one of these meanings."""
        own = (turn for turn in reversed(self.context.turns) if turn.sender == self.context.speaker)
        return next((turn for turn in own if turn.meaning in meanings and turn.task), None)

    def last_task(self) -> Task | None:
        """The task that was last spoken of, by anyone."""
        return next((turn.task for turn in reversed(self.context.turns) if turn.task), None)

    def was_asked(self) -> bool:
        """Whether the last turn was a question from the listener."""
        last = self.context.turns[-1] if self.context.turns else None
        return last is not None and last.sender == self.context.listener and last.text.rstrip().endswith("?")

    def was_ordered(self, dish: str) -> bool:
        """Whether the last turns told of an order for this dish, and not since of its end."""
        about = (turn.meaning for turn in reversed(self.context.turns) if turn.task == Task("make", dish))
        return next((each for each in about if each in ("order", "no_order")), "") == "order"

    def position(self, chef: int | None) -> Pos | None:
        return self.state.chefs[chef].pos if chef is not None and chef < len(self.state.chefs) else None

    def held_by(self, chef: int | None) -> Item | None:
        return self.state.chefs[chef].holds if chef is not None and chef < len(self.state.chefs) else None

    def reaches(self, chef: int | None, *names: str) -> bool:
        """Whether this chef can use a station of one of these names. An unknown chef can use all."""
        pos = self.position(chef)
        cells = self.world.stations if pos is None else stations_within_reach(pos, self.world)
        return any(self.world.stations[cell].name in names for cell in cells)

    def is_split(self) -> bool:
        """Whether speaker and listener are in different rooms."""
        ends = [self.position(chef) for chef in (self.context.speaker, self.context.listener)]
        return len({stations_within_reach(pos, self.world) for pos in ends if pos is not None}) > 1

    def source_of(self, item: str) -> str:
        """The name of the station that gives this item, or nothing."""
        return next((each.name for each in self.world.stations.values() if each.item == item), "")

    def has_fire(self) -> bool:
        return any(item.name == BURNT and item.fire for item in self.state.items.values())

    def cooking(self) -> list[Item]:
        """What has been started in the cookers and has not burnt, soonest done first."""
        items = (self.state.items.get(pos) for pos in self.world.cookers)
        return sorted(
            (item for item in items if item and item.due is not None), key=lambda each: each.due or 0
        )

    def only_food(self, verb: str) -> str:
        """The food that this kind of work makes, if the kitchen has just one."""
        foods = [food for food, task in self.lexicon.steps.items() if task.verb == verb]
        return foods[0] if len(foods) == 1 else ""

    def only_passable(self, task: Task) -> str | None:
        """The ingredient to pass instead, if the listener has it and only the speaker can work on it."""
        listener, speaker = self.context.listener, self.context.speaker
        if task.verb == "plate":
            cookers = [self.world.stations[pos].name for pos in self.world.cookers]
            has_use = self.reaches(listener, *cookers) or not self.reaches(speaker, *cookers)
            return None if has_use or not self.reaches(listener, self.source_of(PLATE)) else PLATE
        recipe = self.world.kitchen.recipes.get(task.thing or self.only_food(task.verb))
        if recipe is None or task.verb not in ("prep", "cook"):
            return None
        raw = recipe.takes[0]
        has_it = len(set(recipe.takes)) == 1 and self.reaches(listener, self.source_of(raw))
        return raw if has_it and not self.reaches(listener, recipe.station) else None

    def item(self, food: Food) -> str | None:
        """The food that is named. "The lettuce" is raw or chopped, whichever the speaker can use."""
        raw, steps = self.lexicon.raw(food), self.lexicon.work_on(food)
        if not steps or steps[0].thing in self.world.kitchen.dishes:
            return raw or (steps[0].thing if steps else None)
        made = steps[0].thing
        if raw is None or food.made is not None:
            return raw if raw and not food.made else made
        held = self.held_by(self.context.listener)
        if held is not None and held.name in (raw, made):
            return held.name
        can_work_it = self.reaches(self.context.speaker, self.world.kitchen.recipes[made].station)
        return raw if can_work_it else made

    def likeliest(self, dishes: list[str]) -> list[str]:
        """Of some dishes that words fit, the only one that is ordered or was just spoken of, or else all."""
        if self.context.state is not None and len(dishes) > 1:
            wanted = {order.dish for order in self.state.orders}
            ordered = [dish for dish in dishes if dish in wanted or self.was_ordered(dish)]
            if len(ordered) == 1 and self.state.tick > 0:
                return ordered
        return dishes
