"""Keeps the embedded broker running, in a process of its own so that it never takes time from the tick."""

import contextlib
import json
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence

from coplay.errors import Failure
from coplay.net.invite import Broker, Invite, Side, other

LOOPBACK = "127.0.0.1"
_EVERYWHERE = {"0.0.0.0": LOOPBACK, "::": "::1"}
_SIDES: tuple[Side, ...] = ("host", "guest")
# Ctrl-C reaches the broker too, even during its imports, and the host still has to say goodbye.
_DEAF = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"
_PROGRAM = [sys.executable, "-P", "-c", f"{_DEAF}; from coplay.net.broker import main; main()"]


class EmbeddedBroker:
    """An MQTT broker in a process of its own, which is started again if it dies.

    Args:
        bind: The address to listen on.
        port: The port, or 0 for any free one.
    """

    def __init__(self, bind: str = LOOPBACK, port: int = 0) -> None:
        self._bind = bind
        self._port = port
        self._closing = threading.Event()

    @contextlib.contextmanager
    def serving(self, invites: Sequence[Invite]) -> Iterator[tuple[Broker, Broker]]:
        """Run the broker for the length of a block.

        Args:
            invites: The guests to admit.

        Yields:
            The broker's address for this machine, and the one for guests.

        Raises:
            Failure: It cannot start.
        """
        self._topics = {
            invite.address(side): [invite.topic(side), invite.topic(other(side))]
            for invite in invites
            for side in _SIDES
        }
        self._launch()
        keeper = threading.Thread(target=self._keep_up, daemon=True)
        keeper.start()
        try:
            local = Broker(_EVERYWHERE.get(self._bind, self._bind), self._port)
            yield local, Broker(socket.gethostname(), self._port) if self._bind in _EVERYWHERE else local
        finally:
            self._closing.set()
            keeper.join()
            self._stop()

    def _keep_up(self) -> None:
        while not self._closing.wait(0.1):
            if self.process.poll() is not None:
                self._stop()
                with contextlib.suppress(Failure, OSError):
                    self._launch()

    def _launch(self) -> None:
        # Through a pipe, since other users of the machine can read a command line.
        self.process = process = subprocess.Popen(_PROGRAM, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        settings = {"bind": self._bind, "port": self._port, "topics": self._topics}
        process.stdin.write(json.dumps(settings).encode() + b"\n")
        process.stdin.flush()
        answer = json.loads(process.stdout.readline() or '{"error": "its process ended"}')
        if "error" in answer:
            self._stop()
            raise Failure(
                f"The broker cannot listen on {Broker(self._bind, self._port)}: {answer['error']}. "
                "Choose another --port or --bind."
            )
        self._port = answer["port"]

    def _stop(self) -> None:
        with contextlib.suppress(OSError), self.process:
            self.process.kill()
