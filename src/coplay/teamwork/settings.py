"""How a team is organised."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from coplay.files.settings import Folded, Settings
from coplay.teamwork.messages import MAX_SEATS, MAX_TEXT
from coplay.worlds.numbering import seat_number

SeatNumber = Annotated[int, Field(ge=1, le=MAX_SEATS)]


def _seats(given: object) -> object:
    """A list of seats, one seat, or text such as `1,2`."""
    if isinstance(given, str):
        return given.replace(",", " ").split()
    return [given] if isinstance(given, int) else given


class Teamwork(Settings):
    """The settings that hold for a whole team. Seats are numbered from 1 here, as users write them."""

    structure: Annotated[Literal["decentralised", "centralised", "hierarchical"], Folded] = Field(
        default="decentralised",
        description="`decentralised`: every seat reaches every other. `centralised`: messages pass only to "
        "and from the hub. `hierarchical`: only the lead directs.",
    )
    lead: SeatNumber | None = Field(
        default=None,
        description="The seat that is the hub or the lead. It may be a person. By default, the first seat "
        "with no chef, or else seat 1.",
    )
    people: Annotated[tuple[SeatNumber, ...] | None, BeforeValidator(_seats)] = Field(
        default=None,
        description="The seats on the human side, as in `1,2`. By default, the people, proxies and remote "
        "seats.",
    )
    talk: Annotated[Literal["two_way", "to_agents", "from_agents", "off"], Folded] = Field(
        default="two_way",
        description="Which way words pass between the two sides: `two_way`, `to_agents`, `from_agents` or "
        "`off`.",
    )
    channel: Annotated[Literal["conversation", "observation", "pool"], Folded] = Field(
        default="conversation",
        description="How seats learn of each other's work: by `conversation`, by `observation` alone, or "
        "from a `pool` of posts and claims.",
    )
    delivery: Annotated[Literal["instant", "inbox"], Folded] = Field(
        default="instant", description="`instant`, or `inbox`, where a message waits until it is read."
    )
    turns: Annotated[Literal["simultaneous", "one_at_a_time"], Folded] = Field(
        default="simultaneous", description="`simultaneous`, or `one_at_a_time`."
    )
    turn_ticks: Annotated[int, Field(ge=1)] = Field(
        default=10, description="With `one_at_a_time`, the length of a chef's turn."
    )
    wait_for_thoughts: bool = Field(
        default=False, description="Whether the world stands until each thought has arrived."
    )
    control: bool = Field(
        default=True, description="Whether the human side and the lead may halt, veto, replace and take over."
    )
    briefing: Annotated[str, Field(max_length=MAX_TEXT)] = Field(
        default="", description="Up to 500 characters that every seat gets before the game."
    )

    def is_human(self, seat: int) -> bool:
        """Whether the seat with this index is on the human side."""
        return seat_number(seat) in (self.people or ())

    def is_lead(self, seat: int) -> bool:
        """Whether the seat with this index is the hub or the lead of a team that has one."""
        return self.structure != "decentralised" and seat_number(seat) == self.lead

    def has_authority(self, seat: int) -> bool:
        """Whether the seat may control agents and lift others' rules: a person or the lead."""
        return self.is_human(seat) or self.is_lead(seat)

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
