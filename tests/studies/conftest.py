import functools

import pytest

from coplay.studies import blind, live_game
from coplay.ui.art.atlas import drawings


@pytest.fixture(autouse=True)
def no_countdown(monkeypatch):
    monkeypatch.setattr(live_game, "COUNTDOWN_S", 0.0)


@pytest.fixture(autouse=True)
def sheets_drawn_once(monkeypatch):
    """Every test's server would draw the same sprites again."""
    monkeypatch.setattr(blind, "atlas", functools.partial(_kept, blind.atlas))


_sheets = {}


def _kept(atlas, *arguments):
    if (key := tuple(drawings(*arguments).items())) not in _sheets:
        _sheets[key] = atlas(*arguments)
    return _sheets[key]
