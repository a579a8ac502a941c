"""A person at the window, on SDL's dummy display, on either side of a real broker."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import coplay
from coplay.games.seats import resolve_seat
from coplay.games.setup import prepare
from coplay.net.host import hosting
from coplay.net.invite import parse_broker
from coplay.net.join import joined, play_games
from coplay.net.remote import Terms
from coplay.ui.window.display import Window, pygame
from coplay.ui.window.end_screen import EndScreen
from coplay.ui.window.ready import Ready


@pytest.fixture(autouse=True)
def person(monkeypatch):
    """Starts the game, taps east in every frame, and closes the last screen."""
    draw = Window.draw

    def draw_and_act(window, screen):
        draw(window, screen)
        if isinstance(screen, EndScreen):
            pygame.event.post(pygame.Event(pygame.QUIT))
        key = pygame.K_SPACE if isinstance(screen, Ready) else pygame.K_RIGHT
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=key))

    monkeypatch.setattr(Window, "draw", draw_and_act)
    monkeypatch.setattr("coplay.ui.window.play.BEAT_SECONDS", 0.02)


@contextmanager
def table(broker, seats, ticks=20):
    setup = prepare("cramped_room", seats, {"ticks": ticks, "tick": "50ms"})
    with ThreadPoolExecutor() as pool, hosting(setup, parse_broker(broker.url), Terms()) as (host, (invite,)):
        yield host, invite, pool


def join(invite, seat):
    spec = resolve_seat(seat)
    with joined(invite, spec) as guest:
        return next(play_games(guest, spec))


def check(result, last):
    *_, frame = coplay.open_recording(result.recording).frames(verify=True)
    assert last.state.chefs == frame.state.chefs
    assert (last.tick, last.state.chefs[0].facing) == (20, "E")


def test_a_person_joins_with_the_window(unguarded):
    with table(unguarded, ["remote", "fast"]) as (host, invite, pool):
        hosted = pool.submit(lambda: host.wait_for_guests() or host.play(0))
        last = join(invite, "keyboard")
        check(hosted.result(60), last)


def test_a_person_plays_on_the_host_beside_a_joined_agent(unguarded):
    with table(unguarded, ["keyboard", "remote"]) as (host, invite, pool):
        guest = pool.submit(join, invite, "fast")
        host.wait_for_guests()
        check(host.play(0), guest.result(60))


def test_a_joined_person_pauses_the_game_and_rates_it(unguarded, monkeypatch):
    monkeypatch.setattr("coplay.ui.window.end_screen.DEAF_SECONDS", 0)
    ticks_in_pause = []

    def tap(*keys):
        for key in keys:
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(kind, key=key))

    def act(window, screen):
        window._fresh_until = 0.0
        if isinstance(screen, EndScreen):
            tap(pygame.K_4, pygame.K_ESCAPE)
        elif screen.paused:
            ticks_in_pause.append(screen._sitting.view.now)
            if ticks_in_pause[-60:] == ticks_in_pause[-1:] * 60:
                tap(pygame.K_SPACE)
        elif screen._sitting.view.now and not ticks_in_pause and not pygame.event.peek(pygame.KEYUP):
            tap(pygame.K_ESCAPE)

    monkeypatch.setattr(Window, "draw", act)
    with table(unguarded, ["remote", "fast"], ticks=60) as (host, invite, pool):
        hosted = pool.submit(lambda: host.wait_for_guests() or host.play(0))
        join(invite, "keyboard")
        (rating,) = coplay.open_recording(hosted.result(60).recording).ending.feedback
    assert (rating.message.kind, rating.message.grade, rating.message.sender) == ("rating", 4, 0)
    assert 0 < ticks_in_pause[-1] < 60
