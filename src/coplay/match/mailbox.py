"""The messages that have reached one seat."""

from coplay.teamwork.messages import POOL, VERDICTS, Message

_MOST_UNREAD = 200
_MOST_POOLED = 32
_UNBOXED = VERDICTS | {"status"}
"""No turn is left in which to read a verdict, and a status is for the screen."""


class Mailbox:
    def __init__(self, inbox: bool) -> None:
        self._inbox = inbox
        self.fresh: tuple[Message, ...] = ()
        """For the next sight."""
        self.urgent: tuple[Message, ...] = ()
        """Control, for the next view: it skips the inbox and the `see` delay."""
        self.sent: tuple[Message, ...] = ()
        self.unread: tuple[Message, ...] = ()
        self.pool: tuple[Message, ...] = ()

    def receive(self, message: Message) -> None:
        if message.kind in POOL:
            self.update_pool(message)
        elif self._inbox and message.kind not in _UNBOXED:
            self.unread = (*self.unread, message)[-_MOST_UNREAD:]
        else:
            self.fresh += (message,)

    def read(self) -> None:
        self.fresh += self.unread
        self.unread = ()

    def update_pool(self, message: Message) -> None:
        pool = [old for old in self.pool if not _ends(message, old)]
        if message.kind != "release":
            pool.append(message)
        self.pool = tuple(pool[-_MOST_POOLED:])


def _ends(new: Message, old: Message) -> bool:
    """A seat has one claim at a time, and one post for any single seat. A post ends when it is claimed."""
    if new.kind == "post":
        return old.kind == "post" and new.to is not None and (old.sender, old.to) == (new.sender, new.to)
    return old.sender == new.sender if old.kind == "claim" else old.id == new.about
