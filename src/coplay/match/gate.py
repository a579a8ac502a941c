"""The gate on actions: who steers which chef, and who may act in a tick."""

from coplay.teamwork.messages import Message
from coplay.teamwork.settings import Teamwork


class Gate:
    def __init__(self, seats: int, chefs: int, teamwork: Teamwork) -> None:
        self._own = [seat if seat < chefs else None for seat in range(seats)]
        self._chefs = chefs
        self._turn_ticks = teamwork.turn_ticks if teamwork.turns == "one_at_a_time" else 0
        self._halted: set[int] = set()
        self.steers = list(self._own)
        """For each seat, the chef that it steers now."""
        self._free = {seat: seat for seat in range(chefs)}

    def acting(self, tick: int) -> dict[int, int]:
        """The seats that may act in this tick, each with its chef."""
        if not self._turn_ticks:
            return self._free
        return {
            seat: chef for seat, chef in self._free.items() if chef == tick // self._turn_ticks % self._chefs
        }

    def obey(self, message: Message, seat: int) -> tuple[int, ...] | None:
        """Carry out a control message that has reached `seat`.

        Returns the seats whose queued actions must go, or None if the message does not apply, as with a
        takeover of a chef that is already taken.
        """
        stopped = self._carry_out(message, seat)
        steering = enumerate(self.steers)
        self._free = {each: chef for each, chef in steering if chef is not None and each not in self._halted}
        return stopped

    def _carry_out(self, message: Message, seat: int) -> tuple[int, ...] | None:
        sender, own = message.sender, self._own
        match message.kind:
            case "halt":
                self._halted.add(seat)
                return (seat,)
            case "resume":
                self._halted.discard(seat)
            case "veto" | "replace":
                return (seat,)
            case "takeover":
                if own[seat] is None or (self.steers[seat], self.steers[sender]) != (own[seat], own[sender]):
                    return None
                self.steers[sender], self.steers[seat] = own[seat], None
                return seat, sender
            case "handback":
                if own[seat] is None or self.steers[sender] != own[seat]:
                    return None
                self.steers[sender], self.steers[seat] = own[sender], own[seat]
                return seat, sender
        return ()
