"""A baseline planner that takes every dish named in a message for an order, and infers nothing."""

from coplay.agents.planning.plan import MAX_LIST, HeardOrder, Plan, Understood
from coplay.agents.planning.question import Question
from coplay.teamwork.reported_orders import assumed_order, is_booked
from coplay.worlds.world import World


class KeywordPlanner:
    """The planner of the `keyword` agent. It keeps each order for as long as the menu says."""

    def plan(self, world: World, question: Question) -> Plan:
        heard = list(question.last.heard if question.last else ())
        for said in question.messages:
            words = said.text.lower().replace("_", " ")
            named = (dish for dish in world.kitchen.dishes if dish.replace("_", " ") in words)
            heard += [
                HeardOrder(dish=dish, due=assumed_order(world, 0, dish, None, said.tick).due)
                for dish in named
            ]
        heard = heard[-MAX_LIST:]
        return Plan(
            reason="I take each dish that is named for an order.",
            understood=tuple(Understood(message=said.id, meaning="remark") for said in question.messages),
            heard=tuple(heard),
            priorities=tuple(dict.fromkeys(each.dish for each in heard if not is_booked(world, each.dish))),
        )
