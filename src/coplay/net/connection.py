"""MQTT connections that mend themselves, on a thread of their own so that no tick waits for them."""

import asyncio
import contextlib
import logging
import socket
import ssl
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, Self, TypeVar

import aiomqtt
from aiomqtt.exceptions import MqttConnectError

from coplay.errors import Failure
from coplay.match.plugin import quick_threads
from coplay.net.invite import PASSWORD_VARIABLE, Broker, Invite, Side, other

_RETRY_SECONDS = 0.2
_KEEPALIVE_SECONDS = 5
_TRIAL_SECONDS = 0.5
# amqtt drops what a client has published if the client disconnects straight after.
_LINGER_SECONDS = 0.1

T = TypeVar("T")

_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())


class Network:
    """A context with an event loop in a thread. Leaving it ends all that runs there."""

    def __enter__(self) -> Self:
        self.loop = asyncio.SelectorEventLoop()  # Windows' default loop cannot watch paho's sockets.
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="coplay network", daemon=True)
        self._open = contextlib.ExitStack()
        self._open.enter_context(quick_threads())
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.call(self._closing.set)
        self._thread.join(timeout=3)
        self._open.close()

    def call(self, function: Callable[..., object], *arguments: Any) -> None:
        """Run the function on the network's thread, soon."""
        self.loop.call_soon_threadsafe(function, *arguments)

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self.loop)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._closing.wait())
            runner.run(asyncio.sleep(_LINGER_SECONDS))


def _tls_context() -> ssl.SSLContext:
    """It checks chain and name. Python 3.13 would also want extensions that many authorities lack."""
    context = ssl.create_default_context()
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def mqtt_client(broker: Broker, identifier: str, **options: Any) -> aiomqtt.Client:
    return aiomqtt.Client(
        broker.host,
        broker.port,
        username=broker.username,
        password=broker.login_password(),
        identifier=identifier,
        keepalive=_KEEPALIVE_SECONDS,
        tls_context=_tls_context() if broker.tls else None,
        socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        logger=_log,
        **options,
    )


async def lets_strangers_read(broker: Broker) -> bool:
    """Whether a client gets a message that is addressed to another. It is tried on an unused topic."""
    trial = Invite(broker)
    with contextlib.suppress(aiomqtt.MqttError, TimeoutError):
        async with mqtt_client(broker, trial.address("host")) as client:
            await client.subscribe(trial.topic("host"))
            await client.publish(trial.topic("host"))
            await asyncio.wait_for(anext(client.messages), _TRIAL_SECONDS)
            return True
    return False


class MqttConnection:
    """One side of an invite. `receive` gets each payload, and `connected` is called after each connect.

    Those two, and `send`, run on the network's thread.
    """

    def __init__(
        self,
        invite: Invite,
        side: Side,
        receive: Callable[[bytes], None],
        connected: Callable[[], None] = lambda: None,
    ) -> None:
        self._invite = invite
        self._side = side
        self._receive = receive
        self._connected = connected
        self._outbox: asyncio.Queue[bytes] | None = None
        self._opened: Future[None] = Future()

    def open(self, network: Network) -> None:
        """Connect, or raise Failure. From then on a lost connection is made again."""
        self._running = network.start(self._keep_up())
        self._opened.result()

    def send(self, body: bytes) -> None:
        """Sign and publish. With no connection the message is lost, as it could be on its way."""
        if self._outbox is not None:
            self._outbox.put_nowait(self._invite.signed(body))

    async def _keep_up(self) -> None:
        while True:
            try:
                await self._serve()
            except Exception as error:  # paho lets the errors of sockets and TLS through as they are.
                if not self._opened.done():
                    self._opened.set_exception(Failure(self._explain(error)))
                    return
            await asyncio.sleep(_RETRY_SECONDS)

    async def _serve(self) -> None:
        receive = self._receive

        class Unqueued(asyncio.Queue[aiomqtt.Message]):
            """aiomqtt's own queue either grows without bound or drops the newest message."""

            def put_nowait(self, message: aiomqtt.Message) -> None:
                receive(bytes(message.payload))

        invite = self._invite
        async with mqtt_client(invite.broker, invite.address(self._side), queue_type=Unqueued) as client:
            if any(code == 0x80 for code in await client.subscribe(invite.topic(other(self._side)))):
                raise aiomqtt.MqttError("its access rules refuse coplay's topics")
            self._outbox = asyncio.Queue()
            sending = asyncio.create_task(self._publish(client, self._outbox))
            try:
                if not self._opened.done():
                    self._opened.set_result(None)
                self._connected()
                await anext(client.messages)  # Nothing is queued, so this only raises, on a disconnect.
            finally:
                self._outbox = None
                sending.cancel()

    async def _publish(self, client: aiomqtt.Client, outbox: asyncio.Queue[bytes]) -> None:
        topic = self._invite.topic(self._side)
        while True:
            payload = await outbox.get()
            with contextlib.suppress(aiomqtt.MqttError):
                await client.publish(topic, payload)

    def _explain(self, error: Exception) -> str:
        broker = self._invite.broker
        if isinstance(error, MqttConnectError):
            login = f"the user name and the password, in the URL or in {PASSWORD_VARIABLE}"
            fix = (
                login
                if self._side == "host"
                else f"that the invite is from this run of the host, and {login}"
            )
            return f"The broker at {broker} refused the connection: {error}. Check {fix}."
        if "mismatch" in str(error):
            fix = f"Its certificate must name {broker.host} in its subjectAltName."
        elif "CERTIFICATE_VERIFY_FAILED" in str(error):
            fix = "For a private authority, set SSL_CERT_FILE to its certificate."
        elif self._side == "host":
            fix = "Check its address and port, and mqtt:// against mqtts://."
        else:
            fix = "Check that the host is running and, if it is on another machine, that it was given --bind."
        return f"The broker at {broker} cannot be used: {error}. {fix}"
