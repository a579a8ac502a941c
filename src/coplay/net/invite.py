"""Where a broker is, and the secret that a host shares with one guest: its topics and its signatures."""

import hmac
import os
import re
import secrets
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote, unquote, urlsplit

from coplay.errors import BadInput

PROTOCOL = 1
PASSWORD_VARIABLE = "COPLAY_BROKER_PASSWORD"
SIGNATURE_BYTES = 64

Side = Literal["host", "guest"]
_PORTS = {"mqtt": 1883, "mqtts": 8883}


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    tls: bool = False
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        """The address, with no login."""
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def login_password(self) -> str | None:
        return self.password or os.environ.get(PASSWORD_VARIABLE)


@dataclass(frozen=True)
class Invite:
    """One seat's or one watcher's way in. Whoever holds it is that guest."""

    broker: Broker
    secret: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)

    def url(self) -> str:
        broker = self.broker
        login = ":".join(quote(part, safe="") for part in (broker.username, broker.password) if part)
        return f"{'mqtts' if broker.tls else 'mqtt'}://{login and login + '@'}{broker}/{self.secret}"

    def address(self, side: Side) -> str:
        """That side's client id, which nobody without the secret can guess. MQTT promises 23 characters."""
        return self._signature(side.encode())[:22].decode()

    def topic(self, sender: Side) -> str:
        return f"coplay/{PROTOCOL}/{self.address(sender)}/{self.address(other(sender))}"

    def signed(self, body: bytes) -> bytes:
        return self._signature(body) + body

    def verified(self, payload: bytes) -> bytes | None:
        """The body of a message that was signed with this secret, or None."""
        signature, body = payload[:SIGNATURE_BYTES], payload[SIGNATURE_BYTES:]
        return body if hmac.compare_digest(signature, self._signature(body)) else None

    def _signature(self, body: bytes) -> bytes:
        return hmac.digest(self.secret.encode(), body, "sha256").hex().encode()


def other(side: Side) -> Side:
    return "guest" if side == "host" else "host"


def parse_broker(url: str) -> Broker:
    """Read a broker's address.

    Args:
        url: Such as `mqtt://host:1883`.

    Returns:
        The broker.

    Raises:
        BadInput: The address is malformed.
    """
    broker, path = _split(url)
    if broker is None or path:
        raise BadInput(
            "--broker is not a broker's address. Write mqtt://HOST:PORT, or mqtts://USER:PASSWORD@HOST:PORT "
            "for TLS and a login. Percent-encode any / ? # or @ in the password."
        )
    return broker


def parse_invite(url: str) -> Invite:
    """Read an invite.

    Args:
        url: The link that `coplay host` printed.

    Returns:
        The invite.

    Raises:
        BadInput: The link is malformed.
    """
    broker, secret = _split(url)
    if broker is None or not re.fullmatch(r"[0-9a-f]{32}", secret):
        raise BadInput(
            "This is not a whole invite. Copy it as the host prints it: mqtt://HOST:PORT/ and 32 hex digits."
        )
    return Invite(broker, secret)


def _split(url: str) -> tuple[Broker | None, str]:
    """The broker and the path. Nothing here may quote the URL, which can hold a password."""
    try:
        parts = urlsplit(url.strip().strip("\"'"))
        port = parts.port or _PORTS[parts.scheme]
        (parts.hostname or "").encode("idna")
    except (KeyError, ValueError):
        return None, ""
    if parts.scheme not in _PORTS or not parts.hostname or parts.query or parts.fragment:
        return None, ""
    username, password = (unquote(part) if part else None for part in (parts.username, parts.password))
    if password and not username:
        return None, ""
    return Broker(parts.hostname, port, parts.scheme == "mqtts", username, password), parts.path.strip("/")
