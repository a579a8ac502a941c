"""What the tests of servers share."""

import asyncio
import functools
import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from coplay.ui.art.atlas import drawings
from coplay.web import boards, live_game

_sheets = {}


@pytest.fixture(autouse=True)
def quick_servers(monkeypatch):
    """No game counts down, and no test's server draws the same sprites again."""
    monkeypatch.setattr(live_game, "COUNTDOWN_S", 0.0)
    monkeypatch.setattr(boards, "atlas", functools.partial(_kept, boards.atlas))


def _kept(atlas, *arguments):
    if (key := tuple(drawings(*arguments).items())) not in _sheets:
        _sheets[key] = atlas(*arguments)
    return _sheets[key]


async def until(is_so):
    while not is_so():
        await asyncio.sleep(0.01)


async def hear(socket, phase, where=lambda message: True, log=None):
    """Read up to the next message of this phase. All that comes is added to `log`."""
    log = [] if log is None else log
    async for received in socket:
        log.append(received.data)
        message = json.loads(received.data)
        if message.get("phase") == phase and where(message):
            return message
    raise AssertionError(f"no {phase} came: {log[-1:]!s:.200}")


@contextmanager
def coplay_process(links, *arguments):
    """A command that serves, and the first links that it printed."""
    command = [sys.executable, "-m", "coplay", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, *(process.stdout.readline().split()[-1] for _ in range(links))
        finally:
            process.kill()
