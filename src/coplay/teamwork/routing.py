"""Which seats a message reaches."""

from collections.abc import Sequence

from coplay.teamwork.messages import CONTROL, DIRECTING, FEEDBACK, POOL, Message
from coplay.teamwork.settings import Teamwork


def route(message: Message, teamwork: Teamwork, yielding: Sequence[bool]) -> tuple[int, ...]:
    """The seats that a message reaches.

    Args:
        message: With its `sender` filled in.
        teamwork: How the team is organised.
        yielding: For each seat, whether others may control it.
    """
    sender = message.sender
    seats = [seat for seat in range(len(yielding)) if seat != sender and message.to in (None, seat)]
    if message.kind in CONTROL:
        allowed = teamwork.control and teamwork.has_authority(sender)
        if message.kind == "latency":  # It sets the experiment, and is no part of how the team works.
            allowed = teamwork.is_human(sender)
        seats = [seat for seat in seats if allowed and yielding[seat]]
        return tuple(seats[:1] if message.kind == "takeover" else seats)
    return tuple(
        seat for seat in seats if _carried(message, teamwork, seat) and _linked(message, teamwork, seat)
    )


def _carried(message: Message, teamwork: Teamwork, seat: int) -> bool:
    if message.kind in FEEDBACK:
        return True
    if message.kind in POOL:
        return teamwork.channel == "pool"
    return teamwork.channel == "conversation" and teamwork.may_talk(message.sender, seat)


def _linked(message: Message, teamwork: Teamwork, seat: int) -> bool:
    """Centralised is a star. In a hierarchy peers may inform each other, but not direct each other."""
    if teamwork.may_direct(message.sender, seat):
        return True
    return teamwork.structure == "hierarchical" and message.kind not in DIRECTING | {"chat"}
