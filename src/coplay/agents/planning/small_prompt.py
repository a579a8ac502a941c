"""For a small model: each thought asks one short question with a closed list of answers.

The answer changes one thing in the last plan, and the rest of that plan stands.
"""

import json
from collections.abc import Mapping
from string import Template
from typing import Any, NamedTuple

from coplay.agents.models.reading import choice_schema, read_choice
from coplay.agents.models.reply import Prompt, chat
from coplay.agents.planning.answer_form import checked_plan
from coplay.agents.planning.describe import chef_name, describe_kitchen, describe_question
from coplay.agents.planning.orders_read import with_orders_read
from coplay.agents.planning.plan import MAX_LIST, Plan
from coplay.agents.planning.question import Question, Said
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.tasks import Task, errands_of, foods_in, tasks_of
from coplay.worlds.world import World

_RECENT_MS = 8000
"""How long ago a partner may have fetched a food for it to be asked about."""

Change = dict[str, Any]
"""The fields of a plan that an answer sets."""


class _Ask(NamedTuple):
    instruction: str
    text: str
    choices: dict[str, Change]
    examples: tuple[tuple[str, str], ...] = ()


class SmallPrompter:
    """Asks, of these, the first that applies: what a message means, which task comes next, which dish a
    partner is making, and which dish comes first."""

    most_messages: int | None = 1

    def __init__(self, world: World, template: Template, filled: Mapping[str, str]) -> None:
        self._world, self._template, self._filled = world, template, filled

    def prompt(self, question: Question) -> Prompt:
        ask = self._ask(question)
        messages = [
            chat("system", self._template.safe_substitute(self._filled, one_question=ask.instruction))
        ]
        for text, choice in ask.examples:
            messages += [chat("user", text), chat("assistant", json.dumps({"choice": choice}))]
        return Prompt((*messages, chat("user", ask.text)), choice_schema(list(ask.choices)))

    def plan(self, answer: str, question: Question) -> Plan:
        choices = self._ask(question).choices
        choice = read_choice(answer, list(choices))
        kept = question.last.compact() if question.last else {}
        kept = {name: kept[name] for name in ("heard", "priorities") if name in kept}
        plan = checked_plan({"reason": f"I chose: {choice}.", **kept, **choices[choice]}, self._world)
        return with_orders_read(plan, question, self._world)

    def _ask(self, question: Question) -> _Ask:
        world = self._world
        if question.messages:
            return self._about_message(question, question.messages[-1])
        work = [str(task) for task in tasks_of(world) if task.verb != "make"]
        kitchen, now = describe_kitchen(world), describe_question(world, question)
        if "next" in question.wants:
            tasks: dict[str, Change] = {task: {"next": task} for task in work}
            return _Ask(f"{kitchen}\nChoose your next task from: {', '.join(work)}.", now, tasks)
        others = [chef for chef in range(world.chefs) if chef != question.chef]
        if "assignments" in question.wants and others:
            # Each thought is about the chef after the one that the last was about.
            last = question.last.assignments[-1].chef if question.last and question.last.assignments else -1
            chef = next((each for each in others if each > last), others[0])
            tasks = {task: {"assignments": [{"chef": chef, "task": task}]} for task in work}
            text = f"{now}\nWhat should {chef_name(world, chef)} do next?"
            return _Ask(f"{kitchen}\nChoose a task from: {', '.join(work)}.", text, tasks)
        if about_work := self._about_work(question):
            return about_work
        dishes = dict.fromkeys([order.dish for order in question.orders] or world.kitchen.dishes)
        firsts: dict[str, Change] = {dish: {"priorities": [dish]} for dish in dishes}
        instruction = f"{kitchen}\nChoose the dish to make first, or any."
        return _Ask(instruction, now, firsts | {"any": {"priorities": []}})

    def _about_message(self, question: Question, said: Said) -> _Ask:
        world, unseen = self._world, list(unseen_dishes(self._world, question.seat))

        def means(meaning: str, task: Task | None = None) -> Change:
            return {"understood": [{"message": said.id, "meaning": meaning, "task": task and str(task)}]}

        made = [task for task in tasks_of(world) if task.verb in ("prep", "cook") and self._is_needed(task)]
        work = [*made, Task("plate"), Task("serve")]
        errands = [task for task in errands_of(world) if task.verb in ("pass", "move", "wait", "rescue")]
        # Each choice begins with the thing, which a small model can copy from the message.
        choices = {"none": means("remark")}
        for dish in unseen:
            choices[f"{_spaced(dish)}: ordered"] = means("order", Task("make", dish))
            choices[f"{_spaced(dish)}: cancelled"] = means("no_order", Task("make", dish))
        for task in (*work, *errands):
            choices[self._label(task, "you")] = means("request", task)
        for task in work:
            choices[self._label(task, "I")] = means("claim", task)
        food = self._raw(work[0]) or "plates"
        examples = [
            (f"can you do the {food}", self._label(work[0], "you")),
            ("haha this is going well", "none"),
            (f"I'm on the {food}", self._label(work[0], "I")),
            ("give me a plate", "plate: you pass"),
            ("good job, cheers", "none"),
            ("you're blocking me", "you move"),
            ("leave the serving to me", "I serve"),
        ]
        if unseen:
            first, last = _spaced(unseen[0]), _spaced(unseen[-1])
            examples += [
                (f"{last} next, quickly", f"{last}: ordered"),
                (f"the {first} is cancelled", f"{first}: cancelled"),
                (f"a customer is asking for a {first}", f"{first}: ordered"),
                ("what a nice kitchen", "none"),
                (f"we have to make one {last}", f"{last}: ordered"),
            ]
        instruction = f"Label your partner's message, with none for small talk. Labels: {'; '.join(choices)}."
        shown = tuple(
            (json.dumps(text, ensure_ascii=False), choice) for text, choice in examples if choice in choices
        )
        return _Ask(instruction, json.dumps(said.text, ensure_ascii=False), choices, shown)

    def _about_work(self, question: Question) -> _Ask | None:
        """Worth asking where a partner may know of an order, or is free to choose among standing ones."""
        world, unseen = self._world, unseen_dishes(self._world, question.seat)
        fetches = sorted((each.tick, each.food) for chef in question.chefs for each in chef.fetched)
        foods = [food for tick, food in fetches if (question.tick - tick) * world.tick_ms <= _RECENT_MS]
        if not foods or len(world.kitchen.dishes) < 2 or (world.book.sources and not unseen):
            return None
        choices: dict[str, Change] = {}
        menu = []
        for dish in world.kitchen.dishes:
            standing: Change = {} if world.book.sources else {"priorities": [dish]}
            choices[_spaced(dish)] = _with_order(question, dish) if dish in unseen else standing
            raw = (food for food in world.kitchen.ingredients if food in foods_in(world, dish))
            menu.append(f"A {_spaced(dish)} needs {', '.join(map(_spaced, raw))}.")
        fetched = ", ".join(map(_spaced, dict.fromkeys(foods)))
        text = f"Your partner has fetched {fetched}. Which dish needs that?"
        return _Ask("\n".join(menu), text, choices)

    def _label(self, task: Task, who: str) -> str:
        """Such as `beef: you cook`. A food that is made from one thing alone goes by that thing's name."""
        thing = self._raw(task) if task.verb in ("prep", "cook") else _spaced(task.thing)
        return f"{thing}: {who} {task.verb}" if thing else f"{who} {task.verb}"

    def _raw(self, task: Task) -> str:
        recipes = self._world.kitchen.recipes
        takes = recipes[task.thing].takes if task.thing in recipes else ()
        alone = len(takes) == 1 and sum(each.takes == takes for each in recipes.values()) == 1
        return _spaced(takes[0] if alone else task.thing)

    def _is_needed(self, task: Task) -> bool:
        return any(task.thing in foods_in(self._world, dish) for dish in self._world.kitchen.dishes)


def _with_order(question: Question, dish: str) -> Change:
    """The orders heard of, with one for this dish. One that is already known is not counted twice."""
    heard = [order.compact() for order in (question.last.heard if question.last else ())]
    known = any(order["dish"] == dish for order in heard) or any(
        order.dish == dish for order in question.told
    )
    return {"heard": heard if known else [*heard, {"dish": dish}][-MAX_LIST:]}


def _spaced(name: object) -> str:
    return str(name).replace("_", " ")
