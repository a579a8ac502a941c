"""The proposals that wait for a person's yes or no."""

from collections.abc import Iterable

from coplay.teamwork.messages import Message

_SETTLING = ("approve", "disapprove", "veto", "replace")


def open_proposals(
    proposals: tuple[Message, ...], messages: Iterable[Message], now: int
) -> tuple[Message, ...]:
    """These proposals after these messages were sent or heard, in tick `now`, oldest first."""
    for message in messages:
        proposals = tuple(proposal for proposal in proposals if not _closes(message, proposal))
        if message.kind == "propose":
            proposals += (message,)
    return tuple(proposal for proposal in proposals if proposal.at_tick is None or proposal.at_tick > now)


def _closes(message: Message, proposal: Message) -> bool:
    if message.kind in _SETTLING:
        return message.to in (None, proposal.sender) and message.about in (None, proposal.id)
    withdrawn = message.kind == "expired" and message.about == proposal.id
    return message.sender == proposal.sender and (withdrawn or message.kind in ("propose", "announce"))
