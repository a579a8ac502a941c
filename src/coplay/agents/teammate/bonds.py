"""All that binds an agent, in one list: told to its team for the screen, and taken back by "never mind"."""

from coplay.agents.teammate.directions import Directions
from coplay.agents.teammate.outbox import Outbox, joined
from coplay.agents.teammate.vetoes import WAIT
from coplay.language.wording import ing_words
from coplay.match.view import View
from coplay.teamwork.agreements import Bond, is_about, status_of
from coplay.teamwork.messages import BEFORE_THE_GAME, Binding, Message
from coplay.worlds.tasks import Task
from coplay.worlds.world import World


class Bonds:
    def __init__(self, world: World, directions: Directions, out: Outbox) -> None:
        self._world, self._directions, self._out = world, directions, out
        self.told: list[Bond] = []
        """What its team was last told."""

    def publish(self, view: View) -> None:
        """Tell the team of each change in what the human side has bound it to."""
        is_human = view.teamwork.is_human
        standing = self._standing().items()
        bonds = [bond for bond, by in standing if is_human(by.sender) or by.kind in BEFORE_THE_GAME]
        for status in status_of(self.told, bonds):
            self._out.say(status, "replies")
        self.told = bonds

    def named_by(
        self, message: Message, task: Task | None, everything: bool, view: View, since: int = -1
    ) -> list[Bond]:
        """What a message takes back: everything, all about a task, or what the sender last asked for.

        Only what was said in the tick `since` or later counts.
        """
        entitled = view.teamwork.has_authority(message.sender) and (everything or task is not None)
        earlier = {
            bond: source
            for bond, source in self._standing().items()
            if (source.tick, source.id) < (message.tick, message.id)
            and source.tick >= since
            and (entitled or source.sender == message.sender)
            and is_about(bond[1], task, self._world)
        }
        last = max((source.id for source in earlier.values()), default=None)
        return [bond for bond, source in earlier.items() if everything or task or source.id == last]

    def cancel(self, message: Message, bonds: list[Bond], view: View, line: str = "") -> None:
        """End these, and say so, with the line of this name if there is one."""
        directions, spoken = self._directions, []
        for binding, task in bonds:
            request = next((each for each in directions.requests.open if each.task == task), None)
            if binding in (Binding.REQUEST, Binding.ROUTINE) and request:
                directions.requests.close(request, "expired", "cancelled", what=ing_words(task, self._world))
                continue
            if (binding, task) == (Binding.RULE, WAIT):
                directions.stop_or_go(message, stop=False)
            elif binding == Binding.RULE:
                directions.rules.allow(task, message, view.teamwork)
                directions.note_rules()
            elif binding == Binding.ROUTINE:
                directions.preferences.give_up(task)
            elif binding == Binding.CLAIM:
                directions.claims.drop(task)
            else:
                directions.vetoes.drop(task)
            spoken.append(f"what you said about {ing_words(task, self._world)}")
        if line or not bonds or len(spoken) > 2:
            self._out.reply(message, "answer", line or ("all_cancelled" if bonds else "nothing_to_cancel"))
        elif spoken:
            self._out.reply(message, "answer", "cancelled", what=joined(spoken))

    def _standing(self) -> dict[Bond, Message]:
        directions = self._directions
        bonds: dict[Bond, Message] = {
            (Binding.RULE, rule): directions.rules.source_of(rule) for rule in directions.rules.tasks
        }
        if directions.stopped_by:
            bonds[Binding.RULE, WAIT] = directions.stopped_by
        for binding, sources in (
            (Binding.ROUTINE, directions.preferences.routine),
            (Binding.CLAIM, directions.claims.spoken),
            (Binding.VETO, directions.vetoes.sources),
        ):
            bonds |= {(binding, task): source for task, source in sources.items()}
        for request in directions.requests.open:
            bonds[Binding.ROUTINE if request.endless else Binding.REQUEST, request.task] = request.source
        return bonds
