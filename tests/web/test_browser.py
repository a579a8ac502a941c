"""`play --web` and `replay --web` in real browsers, with no display."""

import signal
from pathlib import Path

from browsers import LIMIT_S, browser, launched  # noqa: F401 (a fixture)
from selenium.webdriver import Keys
from web_parts import coplay_process

from coplay import open_recording

_NOTE_POSES = """return import("./web/kitchen.js").then(({Kitchen: {prototype}}) => {
    const {thing} = prototype;
    prototype.thing = function (...all) {
        (window.poses ??= new Set()).add(all[0][0]);
        thing.apply(this, all);
    };
})"""


def test_pick_play_pause_rate_play_again_and_watch_the_recording(browser, monkeypatch):  # noqa: F811
    for name in ("DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    page = browser
    with coplay_process(3, "play", "--web", "--ticks", 5000) as (server, link, friend, _):
        assert link != friend
        page.open(link)
        page.until(lambda: page.run("return document.images[1]?.naturalWidth"))
        assert page.in_sight("button.main")
        page.press(Keys.RIGHT)
        page.sees("Share a small kitchen with a partner")
        page.press(Keys.RETURN)
        for stars in ("4", "2"):
            page.until(lambda: page.focused().text == "Start")
            page.press(Keys.SPACE)
            page.find("[data-phase=playing]")
            page.sees("Built-in planner, not a model")
            page.press("w", Keys.RETURN, "never serve", Keys.RETURN)
            page.sees("You: never serve")
            page.sees("Rule no serving")
            assert page.in_sight(".chip") and page.in_sight(".foot > :last-child")
            page.press(Keys.BACKSPACE)
            page.until(lambda: not page.all(".chip"))
            page.until(lambda: int(page.find(".game").get_attribute("data-tick")) > 10)
            page.press(Keys.ESCAPE)
            page.sees("Paused")
            page.press("q")
            page.until(lambda: page.focused().tag_name == "form")
            assert page.in_sight(".over button.main")
            page.press(stars, *([Keys.RETURN] if stars == "4" else [Keys.ESCAPE] * 2))
        page.sees("The kitchen is closed")
        assert server.wait(LIMIT_S) == 0
    first, second = sorted(
        map(open_recording, Path("recordings").iterdir()), key=lambda each: each.header.seed
    )
    assert [[sent.message.value for sent in each.ending.feedback] for each in (first, second)] == [[4], [2]]
    assert "N" in [frame.actions[0] for frame in first.frames(verify=True)]

    with coplay_process(1, "replay", first.path, "--web") as (server, link):
        page.open(link)
        last = first.ending.ticks
        page.sees(f"tick {last} of {last} · quit")
        page.press(Keys.HOME, Keys.RIGHT, Keys.RIGHT)
        page.sees(f"tick 2 of {last} · paused")
        page.press(Keys.END)
        page.sees("Player: never serve")
        assert page.in_sight(".controls output")
        page.press("t")
        page.sees("Nothing was hidden")
        page.press(Keys.ESCAPE)
        page.resize(520, 700)
        assert page.find("canvas.kitchen").size["height"] > 140
        server.kill()
        page.sees("The server does not answer")


def test_steps_show_at_once_a_silent_server_is_noticed_and_no_card_takes_typed_keys():
    seats = ("--seat", "keyboard", "--seat", "keyboard", "--ticks", 5000)
    with (
        coplay_process(2, "play", "cramped_room", "--web", *seats) as (server, link, other),
        launched("chromium") as page,
        launched("chromium") as friend,
    ):
        for each, url in ((page, link), (friend, other)):
            each.open(url)
            each.click("Start")
        page.find("[data-phase=playing]")
        page.run(_NOTE_POSES)
        server.send_signal(signal.SIGSTOP)
        page.press(Keys.RETURN, "be ", Keys.RIGHT)
        page.until(lambda: page.run("return window.poses?.has('chef/0/E/stand')"))
        page.sees("The connection was lost")
        assert not page.has("firewall")
        server.send_signal(signal.SIGCONT)

        friend.find("[data-phase=playing]")
        friend.press(Keys.ESCAPE)
        page.sees("Paused")
        page.press("qq")
        friend.click("End the game")
        friend.click("End it for everybody?")
        page.find(".over")
        page.press(" kr 1", Keys.RETURN)
        assert page.find("[name=comment]").get_attribute("value") == "be qq kr 1"
        friend.click("Play again")
        friend.sees("Player 1 is looking at the result")
        page.open("about:blank")
        friend.sees("Player 1's page is not open")
