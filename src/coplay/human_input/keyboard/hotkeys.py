"""What the keys for talk, feedback and control say. Each becomes a typed message."""

from typing import NamedTuple

from coplay.human_input.keyboard.keymap import Command
from coplay.language.wording import words
from coplay.match.view import View
from coplay.teamwork.agreements import Agreements
from coplay.teamwork.messages import EVERYTHING, Binding, Message, MessageKind, Topic
from coplay.teamwork.proposals import open_proposals
from coplay.teamwork.reported_orders import report_of
from coplay.teamwork.routing import route
from coplay.worlds.state import PLATE
from coplay.worlds.tasks import ERRANDS, Task, errands_of, parse_task, tasks_of
from coplay.worlds.world import World

LATENCIES_MS = (0, 250, 500, 1000, 2000, 4000, 8000, 16000)
_ASKS = {"why": Topic.WHY, "abilities": Topic.ABILITIES, "advice": Topic.ADVICE, "needs": Topic.NEEDS}


class Hotkey(NamedTuple):
    kind: MessageKind
    label: str
    question: str = ""
    """For a key that a task's key must follow: what the screen asks meanwhile."""


HOTKEYS: dict[Command, Hotkey] = {
    "chat": Hotkey("chat", "Type a message"),
    "tasks": Hotkey("request", "Ask for a task", "Ask for a task"),
    "errands": Hotkey("request", "Pass me, put it down, wait…", "Ask for an errand"),
    "way": Hotkey("request", "Make way"),
    "routine": Hotkey("routine", "Keep at a task until I say", "Keep at which task?"),
    "cancel": Hotkey("cancel", "Never mind"),
    "lift": Hotkey("cancel", "Lift all rules and requests"),
    "needs": Hotkey("ask", "What do you need?"),
    "tell": Hotkey("inform", "Call out your private orders"),
    "forbid": Hotkey("forbid", "Leave a task to me, or lift that", "Leave which task to you?"),
    "why": Hotkey("ask", "Why are you doing that?"),
    "abilities": Hotkey("ask", "What can you do?"),
    "advice": Hotkey("ask", "What should I do?"),
    "approve": Hotkey("approve", "Thumbs up, or yes"),
    "disapprove": Hotkey("disapprove", "Thumbs down, or no"),
    "watch": Hotkey("watch", "Watch me, then take it over"),
    "veto": Hotkey("veto", "Drop that task"),
    "replace": Hotkey("replace", "Do another task instead", "Do which task instead?"),
    "halt": Hotkey("halt", "Halt, or go on"),
    "takeover": Hotkey("takeover", "Take its chef, or hand it back"),
    "claim": Hotkey("claim", "Claim a task, or release it", "Claim which task?"),
    "slower": Hotkey("latency", "Make your partner think more slowly"),
    "quicker": Hotkey("latency", "Make your partner think more quickly"),
}


def spoken(name: object) -> str:
    """A task, food or dish in plain words."""
    return str(name).replace("_", " ")


def task_choices(world: World) -> tuple[str, ...]:
    """The tasks that keys can name: each kind of work, then each dish, then each food."""
    tasks = tasks_of(world)
    kinds = dict.fromkeys(Task(task.verb) for task in tasks if task.verb != "make")
    dishes = [task for task in tasks if task.verb == "make"]
    foods = [task for task in tasks if task.verb in ("prep", "cook")]
    several = [task for task in foods if sum(other.verb == task.verb for other in foods) > 1]
    return tuple(map(str, (*kinds, *dishes, *(several if len(dishes) > 1 else ()))))


def errand_choices(world: World) -> tuple[str, ...]:
    """The errands that keys can name: a plate first, then those of any kitchen, then the rest."""
    errands = sorted(errands_of(world), key=lambda task: (task.thing != PLATE, bool(task.thing)))
    return tuple(str(task) for task in errands if task.verb != "move")


def choice_words(name: str, world: World) -> str:
    """A task as a menu of keys shows it."""
    task = parse_task(name, world)
    return words(task, world, to="me") if task.verb in ERRANDS else spoken(name)


def kind_of(command: Command, view: View) -> MessageKind:
    """What a command sends. Where the team shares a pool, a request is posted there."""
    return "post" if command == "tasks" and view.teamwork.channel == "pool" else HOTKEYS[command].kind


class Hotkeys:
    """Turns commands into messages, and remembers what the keys that toggle have last said."""

    def __init__(self, seats: int, latency_ms: int | None, world: World | None = None) -> None:
        self.seats = seats
        self.latency_ms = latency_ms
        self.to: int | None = None
        """The seat that is addressed. None is all."""
        self.halted: set[int] = set()
        self._agreements = world and Agreements(world)
        self.showing = False
        self._proposals: tuple[Message, ...] = ()
        self._told: set[int] = set()

    def see(self, view: View) -> None:
        self._proposals = open_proposals(self._proposals, (*view.sent, *view.messages), view.now)
        if self._agreements and (view.sent or view.messages):
            self._agreements.follow((*view.sent, *view.messages), view.now)

    def is_forbidden(self, task: str) -> bool:
        """Whether a rule against this task stands for a seat that is addressed, however it was made."""
        return any(
            each.binding == Binding.RULE
            and str(each.task) == task
            and (None in (self.to, each.seat) or each.seat == self.to)
            for each in (self._agreements.standing if self._agreements else ())
        )

    def reach(self, kind: MessageKind, view: View) -> tuple[int, ...]:
        """The seats that a message of this kind would get to, as far as this seat can tell."""
        agents = [not view.teamwork.is_human(seat) for seat in range(self.seats)]
        return route(Message(kind, to=self.to, sender=view.seat), view.teamwork, agents)

    def address_next(self, view: View) -> None:
        choices = [None, *(seat for seat in range(self.seats) if seat != view.seat)]
        self.to = choices[(choices.index(self.to) + 1) % len(choices)]

    def messages(self, command: Command, view: View, task: str | None = None) -> list[Message]:
        """What this command says now."""
        hotkey = HOTKEYS[command]
        message = Message(kind_of(command, view), task=task, to=self.to)
        match command:
            case "way":
                message = message._replace(task="move")
            case "lift":
                message = message._replace(value=EVERYTHING)
            case "why" | "abilities" | "advice" | "needs":
                message = message._replace(text=hotkey.label, value=_ASKS[command])
            case "tell":
                return self._call_out(message, view)
            case "approve" | "disapprove" if self._proposals:
                proposal, self._proposals = self._proposals[0], self._proposals[1:]
                message = message._replace(task=proposal.task, to=proposal.sender, about=proposal.id)
            case "forbid" if task:
                message = message._replace(kind="allow" if self.is_forbidden(task) else "forbid")
            case "watch":
                self.showing = not self.showing
                message = message._replace(value=int(self.showing))
            case "halt":
                seats = set(self.reach("halt", view))
                resume = bool(seats) and seats <= self.halted
                self.halted = self.halted - seats if resume else self.halted | seats
                message = message._replace(kind="resume" if resume else "halt")
            case "takeover" if view.chef not in (None, view.seat):
                message = message._replace(kind="handback", to=view.chef)
            case "claim":
                message = _claim(message._replace(to=None), view)
            case "slower" | "quicker":
                return self._change_latency(message, up=command == "slower")
        return [message]

    def _call_out(self, message: Message, view: View) -> list[Message]:
        private = [order for order in view.state.orders if order.shown_to is not None]
        orders = [order for order in private if order.id not in self._told] or private
        self._told = {order.id for order in private}
        return [report_of(order.dish, order.due)._replace(to=message.to) for order in orders]

    def _change_latency(self, message: Message, up: bool) -> list[Message]:
        if (now := self.latency_ms) is None:
            return []
        if up:
            self.latency_ms = min((ms for ms in LATENCIES_MS if ms > now), default=now)
        else:
            self.latency_ms = max((ms for ms in LATENCIES_MS if ms < now), default=now)
        return [message._replace(value=self.latency_ms)]


def _claim(message: Message, view: View) -> Message:
    """Claiming one's own task again releases it. A claim takes an open post for the same task."""
    for pooled in view.pool:
        if pooled.task == message.task:
            if pooled.kind == "post":
                return message._replace(about=pooled.id)
            if pooled.sender == view.seat:
                return message._replace(kind="release")
    return message
