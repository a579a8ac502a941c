"""How a team is organised, and the routing rule that follows from it."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from coplay.files.settings import Folded, Settings
from coplay.teamwork.messages import CONTROL, DIRECTING, FEEDBACK, MAX_SEATS, MAX_TEXT, POOL, Message
from coplay.worlds.numbering import seat_number

SeatNumber = Annotated[int, Field(ge=1, le=MAX_SEATS)]


class Teamwork(Settings):
    """The settings that hold for a whole team. Seats are numbered from 1 here, as users write them."""

    structure: Annotated[Literal["decentralised", "centralised", "hierarchical"], Folded] = "decentralised"
    lead: SeatNumber | None = None
    """The hub or the lead. A match sets it, by default to the first seat with no chef, or else to seat 1."""
    people: tuple[SeatNumber, ...] | None = None
    """The human side. A match sets it, by default to the people, proxies and remote seats."""
    talk: Annotated[Literal["two_way", "to_agents", "from_agents", "off"], Folded] = "two_way"
    channel: Annotated[Literal["conversation", "observation", "pool"], Folded] = "conversation"
    delivery: Annotated[Literal["instant", "inbox"], Folded] = "instant"
    turns: Annotated[Literal["simultaneous", "one_at_a_time"], Folded] = "simultaneous"
    turn_ticks: Annotated[int, Field(ge=1)] = 10
    wait_for_thoughts: bool = False
    control: bool = True
    """Whether the human side and the lead may halt, veto and take over agents."""
    briefing: Annotated[str, Field(max_length=MAX_TEXT)] = ""

    def is_human(self, seat: int) -> bool:
        return seat_number(seat) in (self.people or ())

    def is_lead(self, seat: int) -> bool:
        return self.structure != "decentralised" and seat_number(seat) == self.lead

    def may_direct(self, sender: int, receiver: int) -> bool:
        """Whether the structure lets one seat give the other requests and rules."""
        return self.structure == "decentralised" or self.is_lead(sender) or self.is_lead(receiver)

    def may_talk(self, sender: int, receiver: int) -> bool:
        """Whether the `talk` setting lets words pass. One-way talk leaves each side free among itself."""
        if self.talk == "off":
            return False
        if self.talk == "two_way" or self.is_human(sender) == self.is_human(receiver):
            return True
        return self.is_human(sender) == (self.talk == "to_agents")


def route(message: Message, teamwork: Teamwork, yielding: Sequence[bool]) -> tuple[int, ...]:
    """The seats that a message reaches. `yielding` tells for each seat whether others may control it."""
    sender = message.sender
    seats = [seat for seat in range(len(yielding)) if seat != sender and message.to in (None, seat)]
    if message.kind in CONTROL:
        allowed = teamwork.control and (teamwork.is_human(sender) or teamwork.is_lead(sender))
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
