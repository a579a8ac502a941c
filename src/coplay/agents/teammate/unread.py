"""Free text that waits for the slow mind."""

from collections.abc import Iterable

from coplay.teamwork.messages import BEFORE_THE_GAME, Message

MOST_WAITING = 16
ATTEMPTS = 2


class Unread:
    def __init__(self) -> None:
        self.messages: tuple[Message, ...] = ()
        self._failures: dict[int, int] = {}

    @property
    def briefing(self) -> bool:
        """Whether words from before the game, which may hold rules, are still unread."""
        return bool(self.messages) and self.messages[0].kind in BEFORE_THE_GAME

    def add(self, message: Message) -> Message | None:
        """Returns the oldest talk, if it had to make room."""
        self.messages += (message,)
        talk = [each for each in self.messages if each.kind not in BEFORE_THE_GAME]
        return self.take([talk[0].id])[0] if len(talk) > MOST_WAITING else None

    def take(self, ids: Iterable[int]) -> list[Message]:
        wanted = set(ids)
        taken = [each for each in self.messages if each.id in wanted]
        self.messages = tuple(each for each in self.messages if each.id not in wanted)
        for each in taken:
            self._failures.pop(each.id, None)
        return taken

    def failed(self, ids: Iterable[int]) -> list[Message]:
        """A thought about these messages has failed. Returns those that will not be tried again."""
        for number in set(ids) & {each.id for each in self.messages}:
            self._failures[number] = self._failures.get(number, 0) + 1
        return self.take([number for number, count in self._failures.items() if count >= ATTEMPTS])
