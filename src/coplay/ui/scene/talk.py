"""Messages in the words that a person reads."""

from typing import NamedTuple

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.language import wording
from coplay.teamwork.agreements import Agreement
from coplay.teamwork.messages import Binding, Message
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

_WORDS = {
    "request": "Please {task}.",
    "routine": "Please {task} until I say.",
    "cancel": "Never mind.",
    "forbid": "Leave “{task}” to me.",
    "allow": "You may {task} again.",
    "inform": "There is an order for {thing}.",
    "ack": "OK, I will {task}.",
    "refuse": "I can't {task}.",
    "done": "Done: {task}.",
    "failed": "I gave up: {task}.",
    "expired": "Too late to {task}.",
    "announce": "I will {task}.",
    "advise": "You could {task}.",
    "post": "Anyone to {task}?",
    "claim": "Mine: {task}.",
    "release": "I let go of my task.",
    "propose": "Shall I {task}?",
    "approve": "Yes, good!",
    "disapprove": "No, not that.",
    "halt": "Halt!",
    "resume": "Go on.",
    "veto": "Drop that!",
    "replace": "Drop that, and {task}.",
    "takeover": "I'll steer your chef.",
    "handback": "Your chef is yours again.",
    "rating": "Rated {grade} of 5.",
}


_IN_ENGLISH = ("request", "routine", "allow", "ack", "refuse", "announce", "advise", "propose", "replace")
_LABELS = {
    Binding.RULE: "Rule",
    Binding.ROUTINE: "Routine",
    Binding.CLAIM: "Claim",
    Binding.REQUEST: "Asked",
    Binding.VETO: "Not now",
}


class Standing(NamedTuple):
    """One thing that binds a seat, such as a `Rule`: "no serving". `seat` is None if it binds all."""

    seat: int | None
    label: str
    text: str


def standing_words(agreement: Agreement, who: str, world: World) -> Standing:
    """An agreement as the screen lists it. `who` names the seat that is bound, where that is not plain."""
    seat, binding, task = agreement
    doing = wording.ing_words(task, world, wording.ANY, to="me")
    if binding == Binding.RULE:
        halted = task == Task("wait")
        text = (
            "stand still" if halted else wording.words(task, world) if task.verb == "avoid" else f"no {doing}"
        )
    elif binding == Binding.CLAIM:
        text = f"{doing} is taken" if who else f"I'm {doing}"
    else:
        text = wording.words(task, world, to="me") if binding == Binding.REQUEST else doing
    return Standing(seat, _LABELS[binding], f"{who}: {text}" if who else text)


def duration(ms: float) -> str:
    return f"{ms / 1000:.3g} s"


def words(message: Message, world: World | None = None) -> str:
    """A message's own text, or else what its kind and task say: in English, if given the kitchen."""
    if text := " ".join("".join(c if c.isprintable() else " " for c in message.text).split()):
        return text
    match message.kind:
        case "watch":
            return "Watch me." if message.begins else "Now you do that."
        case "cancel" if message.cancels_all:
            return "Forget all that I asked."
        case "forbid" if world and (known := find_task(message.task, world)):
            return f"Leave {wording.ing_words(known, world, to='me')} to me."
        case "latency":
            return f"Thoughts now take {duration(message.latency_ms or 0)}."
        case "preference":
            return "Better than the last round." if (message.grade or 0) > 0 else "Worse than the last round."
    task = spoken(message.task or "do that")
    if world and message.kind in _IN_ENGLISH and (known := find_task(message.task, world)):
        task = wording.words(known, world, to="me" if message.kind in ("request", "routine") else "you")
    return _WORDS.get(message.kind, "…").format(
        task=task, thing=task.removeprefix("make "), grade=message.grade
    )
