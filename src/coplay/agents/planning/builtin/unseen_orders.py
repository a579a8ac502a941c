"""Orders that only a partner can see, learned of from its words or from its work."""

from collections.abc import Iterable

from coplay.agents.planning.builtin.goals import InferredGoal
from coplay.agents.planning.builtin.open_order import LikelyOrder
from coplay.agents.planning.plan import MAX_LIST, HeardOrder
from coplay.agents.planning.question import Question, Said
from coplay.language.acts import Reading
from coplay.teamwork.reported_orders import UNDATED_TICKS, takes_turns, unseen_dishes
from coplay.worlds.world import World

MARGIN_TICKS = 8


class UnseenOrders:
    """The unseen orders that one thought believes in. It starts from those of the last plan."""

    def __init__(self, world: World, question: Question) -> None:
        self._world, self._question = world, question
        self._sources = unseen_dishes(world, question.seat)
        self._heard = list(question.last.heard if question.last else ())

    @property
    def heard(self) -> tuple[HeardOrder, ...]:
        return tuple(self._heard[-MAX_LIST:])

    def hear(self, reports: Iterable[tuple[Said, Reading]], wary: bool) -> None:
        """Take in what messages say of orders. If `wary`, each is taken to run out a little sooner."""
        for message, reading in reports:
            if reading.task is None or (dish := reading.task.thing) not in self._sources:
                continue
            if reading.meaning == "no_order" and reading.sure:
                for _ in range(min(reading.count, sum(order.dish == dish for order in self._heard))):
                    same = [order for order in self._heard if order.dish == dish]
                    said = None if reading.ticks is None else message.tick + reading.ticks
                    self._heard.remove(
                        same[-1] if said is None else min(same, key=lambda each: abs((each.due or 0) - said))
                    )
            elif reading.meaning == "order" or _presses_for_a_dish(reading):
                due, since = self._latest_due(dish, message.tick), message.tick
                if reading.opens is not None and self._sources[dish].notice:
                    # A booking that opened well before this one's time was another for the same dish.
                    since += max(0, reading.opens - (self._sources[dish].every or self._life(dish)) // 2)
                    due = min(
                        due, message.tick + reading.opens + self._life(dish) - self._sources[dish].notice
                    )
                elif reading.ticks is not None and not self._sources[dish].notice:
                    due = min(due, message.tick + reading.ticks)
                if (reading.sure and reading.meaning == "order") or self._is_awaited(dish, due):
                    self._add(dish, due, reading.count, since, wary * MARGIN_TICKS)

    def infer(self, goal: InferredGoal) -> None:
        """Add the order that would explain a partner's new goal, unless a known one does."""
        dish, question = goal.dish, self._question
        source = self._sources.get(dish)
        if not source or source.is_serial or not goal.extra or goal.since < min(source.slots):
            return
        due = self._latest_due(dish, goal.since)
        taken = any(self._clash(order, dish, due) for order in (*self._heard, *question.told))
        if due > question.tick and not taken and not self._already_known(dish, due, goal.since):
            self._heard.append(HeardOrder(dish=dish, due=due))

    def take(self, guess: LikelyOrder) -> None:
        """Hold this for the one open order of its source, in place of any other."""
        if all(order.dish != guess.dish for order in self._question.told):
            self._heard = [
                each for each in self._heard if not takes_turns(self._world, each.dish, guess.dish)
            ]
            self._heard.append(HeardOrder(dish=guess.dish, due=guess.since + self._life(guess.dish)))

    def _add(self, dish: str, due: int, count: int, said: int, margin: int) -> None:
        # A source that places one order at a time has placed just one: these words correct the last.
        kept = dish if not self._sources[dish].is_serial else None
        self._heard = [each for each in self._heard if each.dish == kept or not self._clash(each, dish, due)]
        if due > self._question.tick:
            news = count - self._already_known(dish, due, said)
            self._heard += [HeardOrder(dish=dish, due=max(0, due - margin))] * news

    def _is_awaited(self, dish: str, due: int) -> bool:
        """Whether a source has had its turn and nothing is known of it, so that a guess beats none."""
        source, question = self._sources[dish], self._question
        if source.is_serial:
            return not any(self._clash(order, dish, due) for order in (*self._heard, *question.told))
        placed = due - self._life(dish)
        served = (each for each in question.outcomes if each.kind == "served_unseen" and not source.notice)
        return (
            bool(source.every and not source.changed)
            and not any(self._clash(order, dish, due) for order in (*self._heard, *question.told))
            and not any(each.tick > placed + MARGIN_TICKS for each in served)
        )

    def _life(self, dish: str) -> int:
        """The ticks from when an order is placed until it runs out."""
        return self._sources[dish].notice + (self._world.kitchen.dishes[dish].deadline or UNDATED_TICKS)

    def _latest_due(self, dish: str, tick: int) -> int:
        """The latest that an order which stood in this tick can be due."""
        source = self._sources[dish]
        if source.every and not source.changed and tick >= (first := min(source.slots)):
            tick -= max(0, (tick - first) % source.every - source.spread)
        return tick + self._life(dish)

    def _clash(self, order: HeardOrder, dish: str, due: int) -> bool:
        """Whether `order` and one for this dish would be the same turn of their source."""
        source = self._sources[dish]
        if self._sources.get(order.dish) is not source or not (every := source.every):
            return takes_turns(self._world, order.dish, dish)
        if source.changed:  # Such bookings keep no turns.
            return order.dish == dish and abs((order.due or due) - due) <= every // 4
        middle = min(source.slots) + source.spread / 2

        def turn(dish: str, due: int) -> int:
            return round((due - self._life(dish) - middle) / every)

        return turn(order.dish, order.due or 0) == turn(dish, due)

    def _already_known(self, dish: str, due: int, since: int) -> int:
        """How many such orders are old news: known with much the same deadline, or settled since a tick."""
        question, leeway = self._question, self._life(dish) // 3
        same = [order for order in (*self._heard, *question.told) if order.dish == dish]
        if self._sources[dish].is_serial:
            return any(
                each.kind == "served_unseen" and each.tick > since and each.what in self._sources[dish].dishes
                for each in question.outcomes
            ) or bool(same)
        if self._sources[dish].every:
            known = sum(self._clash(order, dish, due) for order in same)
        else:
            known = sum(abs((order.due or due) - due) <= leeway for order in same)
        settled = (each for each in question.outcomes if each.kind in ("served_unseen", "shown"))
        return known + sum(each.what == dish and each.tick >= since for each in settled)


def _presses_for_a_dish(reading: Reading) -> bool:
    """Whether the words hurry a dish along, which may be the first that is heard of its order."""
    hurries = reading.meaning == "request" and reading.task is not None and reading.task.verb == "hurry"
    return hurries or reading.meaning == "reminder"
