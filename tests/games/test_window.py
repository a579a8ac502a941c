"""Whole sittings at the window, on SDL's dummy display, with key events posted by a script."""

import time
from pathlib import Path

import pytest

from coplay import Action, BadInput, Turn, run
from coplay.games.fork import fork
from coplay.games.menu import GameMenu
from coplay.games.setup import prepare
from coplay.games.window import play, play_once
from coplay.games.window_keys import keyboards_for
from coplay.games.window_remote import play_remote
from coplay.match.recording import open_recording
from coplay.ui.window.display import Window, pygame
from coplay.ui.window.end_screen import EndScreen
from coplay.ui.window.picker import Picker
from coplay.ui.window.play import Play
from coplay.ui.window.ready import Ready

QUICK = {"tick": "20ms", "ticks": 100_000}


class Person:
    """Runs a generator, which acts and then yields a condition or a kind of screen to wait for."""

    def __init__(self, monkeypatch):
        self.games, self.frames, self.screen = [], [], None
        self._script, self._awaited = iter(()), lambda: True
        self._give_up = time.monotonic() + 120
        draw = Window.draw

        def draw_and_act(window, screen):
            draw(window, screen)
            self.screen = screen
            assert time.monotonic() < self._give_up, f"still at {screen}"
            awaited = self._awaited
            if not pygame.event.peek(pygame.KEYUP) and (
                isinstance(screen, awaited) if isinstance(awaited, type) else awaited()
            ):
                self._awaited = next(self._script, lambda: False)

        monkeypatch.setattr(Window, "draw", draw_and_act)
        monkeypatch.setattr("coplay.ui.window.play.BEAT_SECONDS", 0.02)
        monkeypatch.setattr("coplay.ui.window.end_screen.DEAF_SECONDS", 0)

    def follows(self, script):
        self._script = script()

    def tap(self, *keys):
        for key in keys:
            code = pygame.key.key_code(key)
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=code))
            if text := {"space": " "}.get(key, key * (len(key) == 1)):
                pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=text))
            pygame.event.post(pygame.Event(pygame.KEYUP, key=code))

    def write(self, text):
        self.tap(*("space" if letter == " " else letter for letter in text), "return")

    def close(self):
        pygame.event.post(pygame.Event(pygame.QUIT))

    def watch(self, game):
        game.watchers.append(self.frames.append)

    def playing(self):
        return isinstance(self.screen, Play) and not self.screen.counting

    def said(self, seat=0):
        return [
            sent.message for frame in self.frames for sent in frame.messages if sent.message.sender == seat
        ]

    def moves(self, chef=0):
        return "".join(frame.actions[chef] for frame in self.frames).replace(".", "")


@pytest.fixture
def person(monkeypatch):
    return Person(monkeypatch)


def feedback(game):
    return [
        (sent.message.kind, sent.message.value, sent.message.text)
        for sent in open_recording(game.path).ending.feedback
    ]


def test_from_the_picker_through_two_rounds_with_a_briefing_and_feedback(person):
    @person.follows
    def script():
        yield Picker
        person.tap("right", "p", "return")  # The ladder's second step.
        yield Ready
        person.tap("b")
        person.write("be quick")
        person.tap("space")
        yield EndScreen
        person.tap("2", "4", "b", "c")
        person.write("cool")
        person.tap("right", "c")
        person.write("there")
        person.tap("return")
        yield Ready
        person.tap("space")
        yield EndScreen
        person.tap("w", "k")
        yield Picker
        person.tap("escape")

    play(GameMenu((), {"ticks": 5, "tick": "20ms"}, {"memory": "memory.toml"}), 7, None, person.games.append)
    first, second = (open_recording(game.path) for game in person.games)
    assert (first.world.name, [seat.name for seat in first.header.seats]) == (
        "cramped_room",
        ["keyboard", "fast"],
    )
    assert [(each.header.seed, each.complete) for each in (first, second)] == [(7, True), (8, True)]
    assert first.header.teamwork.briefing == second.header.teamwork.briefing == "be quick"
    assert feedback(person.games[0]) == [
        ("comment", None, "cool"),
        ("comment", 0, "there"),
        ("rating", 4, ""),
    ]
    assert "cool" in Path("memory.toml").read_text(encoding="utf-8")
    assert feedback(person.games[1]) == [("preference", -1, "")]


def test_typing_goes_to_the_partner_while_the_game_runs_and_is_not_taken_for_hotkeys(person):
    @person.follows
    def script():
        person.tap("space")
        yield person.playing
        person.tap("return", "w", "h", "left")
        yield lambda: person.moves()
        person.tap("x", "backspace")
        person.write("at now")
        person.tap("=")
        yield lambda: len(person.said()) == 2
        person.close()

    game = play_once(
        prepare("cramped_room", ["keyboard", "dual"], QUICK), 0, Path("game.jsonl"), person.watch
    )
    assert [(m.kind, m.text, m.value) for m in person.said()] == [
        ("chat", "what now", None),
        ("latency", "", 2000),
    ]
    assert (person.moves(), game.status) == ("W", "quit")
    assert len(list(open_recording(game.path).frames(verify=True))) == len(person.frames)


@pytest.mark.parametrize("key", ["escape", "tab"])
def test_no_tick_is_played_during_the_pause_or_the_help(person, key):
    counts = []

    @person.follows
    def script():
        person.tap("space")
        yield lambda: person.frames
        person.tap(key)
        yield lambda: person.screen.paused
        for _ in range(4):
            counts.append(len(person.frames))
            yield Play
        person.tap("escape")
        yield lambda: len(person.frames) > counts[0]
        person.tap("escape", "q")
        yield EndScreen
        person.tap("3")
        person.close()

    game = play_once(
        prepare("cramped_room", ["keyboard", "idle"], QUICK), 0, Path("game.jsonl"), person.watch
    )
    assert len(set(counts)) == 1
    assert feedback(game) == [("rating", 3, "")]


@pytest.mark.parametrize("structure", ["decentralised", "centralised", "hierarchical"])
def test_two_people_share_the_keyboard_at_the_banquet(person, structure):
    @person.follows
    def script():
        person.tap("space")
        yield person.playing
        person.tap("a", "right", "space", "right shift", "h")
        yield lambda: len(person.moves(0) + person.moves(1)) == 4
        person.close()

    setup = prepare("banquet", ["keyboard", "keyboard", "fast", "fast"], {**QUICK, "structure": structure})
    play_once(setup, 0, Path("game.jsonl"), person.watch)
    assert (person.moves(0), person.moves(1)) == ("WI", "EI")
    assert [message.kind for message in person.said()] == ["halt"]


def test_backing_out_records_nothing(person):
    @person.follows
    def script():
        yield Ready
        person.tap("escape")

    assert play_once(prepare("cramped_room", ["keyboard"]), 0, Path("game.jsonl")) is None
    assert not Path("game.jsonl").exists()


def test_a_person_takes_over_a_recorded_game_at_a_tick(person):
    @person.follows
    def script():
        person.tap("space")
        yield person.playing
        person.tap("down")
        yield person.moves
        person.close()

    old = open_recording(run("cramped_room", ["typical", "fast"], ticks=3000, tick="20ms").recording)
    game = play_once(fork(old.path, 50, ["keyboard"]), old.header.seed, Path("fork.jsonl"), person.watch)
    new = list(open_recording(game.path).frames(verify=True))
    assert (person.frames[0].tick, person.moves()) == (50, "S")
    assert new[49].state == list(old.frames())[49].state


def test_a_remote_seat_plays_from_views_alone_and_sends_one_turn_for_each_at_most(person):
    match = prepare("cramped_room", ["keyboard", "idle"]).match(0)
    views, turns = [match.views[0]], []

    def advance():
        match.advance([turns[-1], None])
        views.append(match.views[0])

    @person.follows
    def script():
        yield lambda: turns
        person.tap("right", "up")
        yield Play
        for count in (1, 2):
            assert len(turns) == count
            advance()
            yield lambda: not views
        advance()
        yield EndScreen
        person.tap("escape")

    ended = play_remote(
        match.world,
        0,
        lambda: views.pop() if views else None,
        turns.append,
        lambda: "" if match.state.tick == 3 else None,
    )
    assert (ended, turns) == (True, [Turn(), Turn(Action.EAST), Turn(Action.NORTH)])


@pytest.mark.parametrize(
    ("seats", "cause"),
    [
        (["keyboard,keys=solo", "keyboard"], "Seats 1 and 2 both use the key 'up'"),
        (["keyboard"] * 3, "two halves"),
        (["keyboard,keys=rigth"], "Did you mean 'right'"),
    ],
)
def test_keys_that_cannot_work_are_refused(seats, cause):
    with pytest.raises(BadInput, match=cause):
        keyboards_for(prepare("banquet", seats))


def test_letter_keys_go_by_their_place_and_chat_takes_composed_text(person):
    def post(kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))

    @person.follows
    def script():
        yield Ready
        person.tap("space")
        yield person.playing
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            post(kind, key=pygame.K_q, scancode=pygame.KSCAN_A)  # As on a French keyboard.
        person.tap("return")
        post(pygame.TEXTEDITING, text="tamanegi", start=0, length=0)
        person.tap("return")  # It picks a candidate, and must not send the line.
        post(pygame.TEXTINPUT, text="玉ねぎ")
        yield lambda: person.screen.entry and person.screen.entry.text
        person.tap("return", "f3")
        yield lambda: person.said() and person.moves()
        person.close()

    play_once(prepare("cramped_room", ["keyboard", "fast"], QUICK), 0, Path("game.jsonl"), person.watch)
    assert (person.moves(), [message.text for message in person.said()]) == ("W", ["玉ねぎ"])


def test_a_line_that_is_being_typed_as_the_game_ends_goes_on_as_a_comment(person):
    @person.follows
    def script():
        person.tap("space")
        yield person.playing
        person.tap("return", "b", "e")
        yield lambda: person.screen.entry and person.screen.entry.text == "be"
        person.games[0].finish("quit")
        yield EndScreen
        person.write(" quick 1")
        person.tap("escape")

    setup = prepare("cramped_room", ["keyboard", "fast"], QUICK)
    game = play_once(setup, 0, Path("game.jsonl"), person.games.append)
    assert feedback(game) == [("comment", None, "be quick 1")]
