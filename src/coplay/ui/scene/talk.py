"""Messages in the words that a person reads."""

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.teamwork.messages import Message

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


def duration(ms: float) -> str:
    return f"{ms / 1000:.3g} s"


def words(message: Message) -> str:
    """A message's own text, or else what its kind and task say."""
    if text := " ".join("".join(c if c.isprintable() else " " for c in message.text).split()):
        return text
    match message.kind:
        case "watch":
            return "Watch me." if message.begins else "Now you do that."
        case "latency":
            return f"Thoughts now take {duration(message.latency_ms or 0)}."
        case "preference":
            return "Better than the last round." if (message.grade or 0) > 0 else "Worse than the last round."
    task = spoken(message.task or "do that")
    return _WORDS.get(message.kind, "…").format(
        task=task, thing=task.removeprefix("make "), grade=message.grade
    )
