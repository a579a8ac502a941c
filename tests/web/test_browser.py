"""`play --web` and `replay --web` in real browsers, with no display."""

from pathlib import Path

from browsers import LIMIT_S, browser  # noqa: F401 (a fixture)
from selenium.webdriver import Keys
from web_parts import coplay_process

from coplay import open_recording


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
            page.press(stars, *(["r"] if stars == "4" else [Keys.ESCAPE] * 2))
        page.sees("The kitchen is closed")
        assert server.wait(LIMIT_S) == 0
    first, second = sorted(
        map(open_recording, Path("recordings").iterdir()), key=lambda each: each.header.seed
    )
    assert [[sent.message.value for sent in each.ending.feedback] for each in (first, second)] == [[4], [2]]
    assert "N" in [frame.actions[0] for frame in first.frames(verify=True)]

    with coplay_process(1, "replay", first.path, "--web") as (_, link):
        page.open(link)
        last = first.ending.ticks
        page.sees(f"tick {last} of {last} · quit")
        page.press(Keys.HOME, Keys.RIGHT, Keys.RIGHT)
        page.sees(f"tick 2 of {last} · paused")
        page.press(Keys.END)
        page.sees("Player: never serve")
        assert page.in_sight(".controls output")
