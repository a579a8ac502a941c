import os
import signal
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import settings
from real_parts import SHARED, need

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
# A job that a shell starts in the background ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """Games are recorded under the current folder, so each test has its own."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """A bench keeps games for later ones, and tests must not share those with the user."""
    os.environ["COPLAY_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["COPLAY_STARS"] = "stars.json"  # Each test has a folder of its own.


@pytest.fixture
def trained_partner(monkeypatch):
    """Makes a player of a network of Carroll et al. 2019, from the name of its training."""
    folder = SHARED / "trained-partners"
    need(folder.is_dir(), "the trained partners are not in ../shared")
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "benchmarks")
    return partial(import_module("trained_partners").TrainedPartner, folder)


@pytest.fixture(scope="session")
def overcooked():
    """The folder of Overcooked-AI's human games, reference games and layouts."""
    folder = SHARED / "overcooked-ai"
    need(folder.is_dir(), "the Overcooked-AI test data is not in ../shared")
    return folder
