"""Whole studies in real browsers, against `coplay study` in a process of its own."""

import os
import time
from pathlib import Path

from browsers import LAPTOP, LIMIT_S, browser, https_proxy, launched  # noqa: F401 (a fixture)
from real_parts import ROOT, free_port
from selenium.webdriver import Keys
from study_parts import Turnstile, in_pairs, one_game, server_process, write_study
from sweeping import rows_of

from coplay import open_recording
from coplay.cli.study import report_study

LINK = "https://example.org/" + "x" * 300
MARKUP = f"=1+1 <img src=x onerror=\"document.title='hacked'\"> {LINK}"
KEYS = {"N": Keys.UP, "S": Keys.DOWN, "W": Keys.LEFT, "E": Keys.RIGHT, "I": Keys.SPACE}


def actions(name):
    paths = list(Path("data/participants").glob(f"*/{name}.jsonl"))
    started = paths and paths[0].stat().st_size
    return "".join(frame.actions[0] for frame in open_recording(paths[0]).frames()) if started else ""


def tick_until(name, is_so):
    """Let single ticks through, so that a slow machine uses up little of the game."""
    limit = time.monotonic() + LIMIT_S
    while not is_so():
        assert time.monotonic() < limit
        Turnstile.stand_at(len(actions(name)) + 1)
        time.sleep(0.15)


def start(page, name, button):
    page.until(lambda: page.focused().text == button)
    assert page.in_sight(".ready button.main")
    page.press(Keys.RETURN)
    tick_until(name, lambda: page.all("[data-phase=playing]"))


def press(page, name, letters, how=None):
    for letter in letters:
        before = len(actions(name))
        how() if how else page.press(KEYS[letter])
        tick_until(name, lambda: letter in actions(name)[before:])  # noqa: B023


def play_out(page, score):
    Turnstile.stand_at(10**6)
    assert page.find(".result output").get_attribute("textContent") == score
    Turnstile.stand_at(0)


def pass_checks(page, url):
    page.open(url)
    page.sees("Press any arrow key")
    page.press(Keys.DOWN)
    page.click("Continue")


def join(page, url):
    pass_checks(page, url)
    page.click("I agree")
    page.click("Begin")
    page.sees("How it works")


def choose(page, **points):
    for question, point in points.items():
        page.click(str(point), f'//fieldset[contains(legend, "{question}")]')


def test_from_the_checks_to_the_code_with_reloads_second_tabs_and_a_restart(browser, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    # A partner who waits to be told leaves the score to the participant.
    seat = f"{Turnstile.SEAT},interaction=delegation"
    teams = {"plain": ["keyboard", seat], "terse": ["keyboard", f"{seat},says=replies"]}
    settings = {"ticks": 200, "wait_for_thoughts": True}
    study = write_study(teams=teams, set=settings, feedback=["briefing", "rating"], max_round_trip="5s")
    page, port = browser, free_port()
    Turnstile.stand_at(0)

    with server_process(study, port) as (_, url, _):
        pass_checks(page, link := f"{url}?id=recruit-77")
        page.click("Begin")
        page.sees("Tick the box")
        page.press(Keys.SPACE, Keys.RETURN)
        page.sees("How it works")
        page.press(Keys.RETURN)

        game = "step02-attempt1"
        start(page, game, "Start")
        press(page, game, "N", lambda: page.key_event(key="ц", code="KeyW"))
        press(page, game, "IWIISI")
        with page.second_tab(link):
            page.sees("open in another tab, and is not paused")
        page.driver.refresh()
        start(page, game, "Go on")
        press(page, game, "WIEI")

        page.press(Keys.RETURN, MARKUP)
        page.key_event(key="Enter", code="Enter", isComposing=True)
        page.key_event(key="Enter", code="Enter", keyCode=229)
        assert page.focused().get_attribute("value") == MARKUP
        page.press(Keys.RETURN)
        page.press(*(f"{Keys.RETURN}{number}{Keys.RETURN}" for number in range(6)))
        tick_until(game, lambda: page.has("You: 5"))
        page.press(*(f"{Keys.RETURN}{number}{Keys.RETURN}" for number in range(6, 14)))
        tick_until(game, lambda: page.has("You: 13"))
        assert not page.in_sight("[role=log] p")
        page.run("document.querySelector('[role=log]').scrollTop = 0")
        assert page.in_sight("[role=log] p b") and MARKUP in page.find("[role=log] p").text
        page.run("document.hasFocus = () => false; dispatchEvent(new Event('blur'))")
        play_out(page, "20")

        page.click("4 ★")
        page.driver.refresh()
        page.until(lambda: page.focused().tag_name == "form")
        assert page.in_sight(".over button.main")
        page.press(Keys.RETURN)

        choose(page, fun=6)
        page.find("textarea").send_keys(MARKUP)
        with page.second_tab(link):
            assert page.find("textarea").get_attribute("value") == MARKUP
            choose(page, dull=2)
        page.until(lambda: len(page.all("input:checked")) == 2)
        page.click("Continue")
        start(page, "step04-attempt1", "Start")

    page.sees("The connection was lost")
    with server_process(study, port) as (server, _, researcher):
        page.sees("The server was interrupted")
        start(page, "step04-attempt2", "Start")
        play_out(page, "0")
        page.click("Continue")
        page.sees("Was it fun?")
        page.click("Continue")
        assert len(page.all("fieldset.lacking")) == 2
        assert page.focused().get_attribute("name") == "fun"
        choose(page, fun=1, dull=5)
        for button in ("Continue", "Purple chef", "Green chef", "Never", "Continue"):
            page.click(button)
        code = page.find(".code output").text
        page.driver.refresh()
        assert page.find(".code output").text == code

        page.resize(520, 600)
        page.open(researcher.replace("#", "/#"))
        cell = page.find("td code")
        script = """document.styleSheets[0].insertRule("table { min-width: 900px }");
                    arguments[0].closest("section").scrollLeft = 40;
                    getSelection().selectAllChildren(arguments[0])"""
        page.run(script, cell)
        page.run("fetch('api/consent', {method: 'POST', body: JSON.stringify({token: 'f'.repeat(64)})})")
        page.until(lambda: len(page.all("td code")) == 2)
        kept = page.run("return [`${getSelection()}`, arguments[0].closest('section').scrollLeft]", cell)
        assert kept == [cell.get_attribute("textContent"), 40]
        server.terminate()
        assert server.wait(LIMIT_S) == 0 or os.name == "nt"

    report_study(Path("data"))
    rows = rows_of("data")
    columns = ("team", "status", "score", "end_rating", "mood", "ranking.rank", "mood.remark")
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("plain", "finished", "20", "4", "6", "2", f"'{MARKUP}"),
        ("terse", "interrupted", "", "", "", "", ""),
        ("terse", "finished", "0", "", "2", "1", ""),
    ]
    assert float(rows[0]["seat1_rtt_p50_ms"]) > 0
    assert rows[0]["seat1_disconnects"] == "1" and int(rows[0]["focus_losses"]) >= 1
    recording = open_recording(Path("data", rows[0]["recording"]))
    assert len(list(recording.frames(verify=True))) == 200
    assert [(sent.message.kind, sent.message.value) for sent in recording.ending.feedback] == [("rating", 4)]

    page.open(Path("data/report.html").absolute().as_uri())
    assert page.has(MARKUP) and page.driver.title != "hacked"
    assert 300 < max(chart.size["width"] for chart in page.all("figure svg")) <= 520
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
    page.resize(*LAPTOP)
    assert page.run(
        "return [...document.querySelectorAll('.scroll')].every(s => s.scrollWidth <= s.clientWidth)"
    )


def test_people_can_fail_a_check_decline_read_ask_withdraw_and_be_erased(browser):  # noqa: F811
    codes = {"declined_code": "NO", "screened_out_code": "OUT", "withdrawn_code": "BYE"}
    page, study = browser, write_study(**one_game(contact="lab@example.org", max_round_trip="5s", **codes))
    with server_process(study, 0) as (_, url, _):
        page.resize(520, 700)
        page.open(link := f"{url}?PROLIFIC_PID=5f3a")
        page.sees("needs a window 800 pixels wide")
        page.sees("Your connection is quick enough")
        page.press(Keys.DOWN)
        assert not page.find("button.main").is_enabled()
        page.click("I cannot take part")
        assert page.find(".code output").text == "OUT"

        page.resize(*LAPTOP)
        pass_checks(page, link)
        page.click("I do not agree")
        assert page.find(".code output").text == "NO"

        join(page, link)  # Neither used up the id.
        for button, text in (("Consent text", "May we?"), ("Contact", "lab@example.org")):
            page.click(button)
            assert text in page.find("dialog[open]").text
            page.press(Keys.ESCAPE)
        page.click("Continue")
        page.find(".ready")
        page.click("Withdraw")
        page.click("leave my data")
        page.sees("You have withdrawn")
        assert page.find(".code output").text == "BYE"
        page.click("Erase my data")
        page.click("Erase my data", "//dialog")
        page.sees("Your data has been erased")
        page.open(link)
        page.sees("Your data has been erased")
    assert b"5f3a" not in Path("data/recruitment.db").read_bytes()


def test_a_pair_in_two_browsers_behind_an_https_proxy_is_sent_back_to_the_platform():
    port, changes = (
        free_port(),
        {"after_each": [], "at_end": [], "max_round_trip": "5s", "set": {"ticks": 100}},
    )
    back = f"https://127.0.0.1:{port}/done?cc={{code}}&session={{SESSION_ID}}"
    study = write_study(**in_pairs(completion_code="C0DE", completion_url=back, **changes))
    with (
        server_process(study, 0) as (_, url, _),
        https_proxy(url, port) as proxy,
        launched("chromium") as one,
        launched("firefox") as other,
    ):
        one.open(f"{proxy}blocking/")
        one.sees("needs a WebSocket, and none gets through")
        for number, page in enumerate((one, other)):
            join(page, f"{proxy}study/?PROLIFIC_PID=p{number}&SESSION_ID=s{number}")
            page.click("Continue")
            one.sees("Game 1 of 2" if number else "of 5:00 at most")
        for game in ("Game 1 of 2", "Game 2 of 2"):
            for page in (one, other):
                page.sees(game)
                page.click("Start")
                page.until(lambda page=page: page is other or page.has("Everybody starts together"))
            if game == "Game 1 of 2":
                other.find("[data-phase=countdown], [data-phase=playing]")
                other.open("about:blank")
                one.sees("chef has lost the connection")
                other.open(f"{proxy}study/")
                other.click("Go on")
            for page in (one, other):
                page.click("Continue", '//form[contains(., "The game is over")]')
        other.click("Stay here")
        other.sees("In game 1 of 2, your partner was another participant")
        other.click("Return to the platform")
        for number, page in enumerate((one, other)):
            page.until(lambda page=page: "/done?" in page.driver.current_url)
            assert page.driver.current_url.endswith(f"cc=C0DE&session=s{number}")
    assert len(list(Path("data").glob("groups/*/*.jsonl"))) == 1


def test_nobody_is_stranded_by_another_link_a_closed_tab_or_a_restart():
    study, port = write_study(**in_pairs(max_round_trip="5s", set={"ticks": 100_000})), free_port()
    with launched("chromium") as page:
        with server_process(study, port) as (server, url, _):
            join(page, url)
            own = page.find("footer code").text
            with page.second_tab(f"{url}?id=other"):
                page.sees("Press any arrow key")
            page.driver.refresh()
            assert page.find("footer code").text == own
            page.click("Continue")
            page.sees("Waiting for another participant")
            with page.second_tab(url):
                page.sees("Waiting for another participant")
            page.until(lambda: page.has("You have waited 0:0") and not page.has("0:00"))
            server.terminate()
            page.sees("The server is restarting")
            page.click("Withdraw")
            page.click("erase my data")
            page.click("Go back")
        with server_process(study, port) as (server, _, _):
            page.sees("You have waited")
            assert not page.has("0:00") and page.find("footer code").text == own
            with page.second_tab("about:blank"):
                join(page, f"{url}?id=other")
                page.click("Continue")
                page.sees("Game 1 of 2")
            page.click("Start")
            page.sees("Everybody starts together")
            server.terminate()
            page.sees("The server is restarting")
        with server_process(study, port):
            page.sees("Everybody starts together")
