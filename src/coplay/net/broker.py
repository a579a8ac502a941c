"""The embedded broker: amqtt, which admits only invited clients and keeps each to its own two topics.

This module is the program of the broker's process. `embedded.py` starts it.
"""

import asyncio
import contextlib
import json
import logging
import os
import sys
import threading
from dataclasses import dataclass, field
from typing import Any, ClassVar

from amqtt.adapters import StreamReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker
from amqtt.plugins.base import BaseAuthPlugin, BaseTopicPlugin

from coplay.net.rate_limit import RateLimit
from coplay.net.wire import MAX_BYTES

# A message somewhat over the limit is passed on, for the host to count. A far larger one ends the connection.
_LONGEST_READ = 4 * MAX_BYTES
# amqtt takes a packet in about five reads.
_READS_A_SECOND = 2000
_MOST_WAITING = 4


class PacedReader(StreamReaderAdapter):  # type: ignore[misc]
    """Slows a flooding client through TCP, since amqtt's queues have no bound."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__(reader)
        self.hang_up = writer.transport.abort
        self.backlog: asyncio.Queue[Any] = asyncio.Queue()
        """The client's messages that have been read and not yet passed on."""
        self._budget = RateLimit(_READS_A_SECOND, burst=_READS_A_SECOND / 10)

    async def read(self, n: int = -1) -> Any:
        if not 0 <= n <= _LONGEST_READ:
            raise ConnectionAbortedError
        while self.backlog.qsize() > _MOST_WAITING or not self._budget.spend(1 + n / 8192):
            await asyncio.sleep(0.002)
        return await super().read(n)


class AccessRules(BaseAuthPlugin, BaseTopicPlugin):  # type: ignore[misc]
    readers: ClassVar[dict[tuple[str, int], PacedReader]] = {}
    """Of the open connections, by the client's address and port."""
    shared_queue: ClassVar["asyncio.Queue[Any]"]
    """Every client's messages go through this one."""

    @dataclass
    class Config:
        topics: dict[str, list[str]] = field(default_factory=dict)
        """For each client id, the topic that it writes and the topic that it reads."""

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self._newest: dict[str, PacedReader] = {}

    async def authenticate(self, *, session: Any) -> bool:
        session.will_flag = False  # amqtt would publish a last will on any topic, unchecked.
        session.clean_session = True  # Nothing is stored for a client that is away.
        if session.client_id not in self.config.topics:
            # amqtt keeps the session of a refused client until it is marked as disconnected.
            asyncio.get_running_loop().call_later(1, session.transitions.disconnect)
            return False
        if older := self._newest.pop(session.client_id, None):
            older.hang_up()  # As MQTT says. amqtt would leave it open.
        if reader := self.readers.get((session.remote_address, session.remote_port)):
            self._newest[session.client_id] = reader
            reader.backlog = session.delivered_message_queue
        return True

    async def topic_filtering(self, *, session: Any, topic: str, action: str) -> bool:
        writes, reads = self.config.topics[session.client_id]
        while action == "publish" and not self.shared_queue.empty():
            await asyncio.sleep(0)  # Clients take turns, so a flood waits in its sender's own backlog.
        return bool(topic == (writes if action == "publish" else reads))

    async def on_broker_retained_message(self, **_: Any) -> None:
        self.context.retained_messages.clear()  # amqtt would hand it to the next client, subscribed or not.


async def _serve(bind: str, port: int, topics: dict[str, list[str]]) -> None:
    plugins = {f"{__name__}.AccessRules": {"topics": topics}}
    broker = Broker({"listeners": {"default": {"type": "external"}}, "plugins": plugins})
    AccessRules.shared_queue = broker._broadcast_queue

    async def connected(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer = tuple(writer.get_extra_info("peername") or ())[:2]
        AccessRules.readers[peer] = paced = PacedReader(reader, writer)
        with contextlib.suppress(Exception):
            await broker.external_connected(paced, StreamWriterAdapter(writer), "default")
        AccessRules.readers.pop(peer, None)
        writer.close()

    await broker.start()
    try:
        server = await asyncio.start_server(connected, bind, port)
    except (OSError, UnicodeError) as error:
        cause = str(error).rpartition(": ")[2] if isinstance(error, OSError) else "this is not an address"
        print(json.dumps({"error": cause}), flush=True)
        return
    # Not sooner: on Windows, loading a library can hang while another thread reads standard input.
    threading.Thread(target=_end_with_host, daemon=True).start()
    print(json.dumps({"port": server.sockets[0].getsockname()[1]}), flush=True)
    await server.serve_forever()


def _end_with_host() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    """Read the settings as a line of JSON, print the port, and serve until standard input closes."""
    logging.disable()
    if settings := sys.stdin.readline():
        with contextlib.suppress(BrokenPipeError):  # The host was stopped while this started.
            asyncio.run(_serve(**json.loads(settings)))
    os._exit(0)
