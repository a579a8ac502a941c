"""A host's line and a guest joined by a pipe that a test can cut, so that a fault comes at a set point."""

import json
from collections import deque

from coplay import Turn
from coplay.games.setup import prepare
from coplay.net.guest import Guest
from coplay.net.guest_link import GuestLink
from coplay.net.host import remote_seats
from coplay.net.invite import Broker, Invite
from coplay.net.remote import RemoteSeat, Terms


class Pipe:
    """Stands in for the network's thread and the broker."""

    def __init__(self):
        self.invite = Invite(Broker("127.0.0.1", 1))
        self.work, self.up, self.down = deque(), [], []
        self.cut = set()
        self.line = GuestLink(self.invite, self)
        self.line._connection.send = lambda body: self._carry("down", body)
        self.join()

    def join(self):
        self.guest = Guest(self.invite, self, "test", "agent")
        self.guest._connection.send = lambda body: self._carry("up", body)
        self.hello()

    def hello(self):
        self.guest._hello()
        self.run()

    def call(self, function, *arguments):
        self.work.append((function, arguments))

    def run(self):
        while self.work:
            function, arguments = self.work.popleft()
            function(*arguments)

    def raw(self, type, seq, **keys):
        message = {"type": type, "session": self.guest._session, "seq": seq, **keys}
        self.line._receive(self.invite.signed(json.dumps(message).encode()))
        self.run()

    def _carry(self, way, body):
        payload = self.invite.signed(body)
        getattr(self, way).append(payload)
        if way not in self.cut:
            self.call((self.line if way == "up" else self.guest)._receive, payload)


class Table(Pipe):
    """A game whose first seat is remote, ticked by hand."""

    def __init__(self, world="cramped_room", others=("fast",), terms=None, seat="remote", **settings):
        super().__init__()
        self.seat = RemoteSeat(self.line, 1, terms or Terms(), lambda text: None)
        (remote,) = remote_seats([seat])
        setup = prepare(world, [remote.seated(self.seat), *others], settings)
        self.game = setup.game(1, "virtual", setup.new_path(1))
        self.seat.match = self.game.match

    def __enter__(self):
        self.game.__enter__().show()
        self.run()
        self.guest.next_game()
        return self

    def __exit__(self, *error):
        self.game.__exit__(*error)

    def view(self):
        self.run()
        return self.guest.next_view(0).view

    def play(self, turn):
        self.guest.play(turn, self.game.match.state.tick)

    def tick(self):
        self.run()
        frame = self.game.tick()
        self.run()
        return frame


class Talker:
    def act(self, view):
        return Turn(message=f"tick {view.now}")


def note(frame, kind):
    return next((each for _, each in frame.notes if each["kind"] == kind), {})
