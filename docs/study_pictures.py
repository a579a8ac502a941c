"""Takes the pictures of the browser's pages: it begins `latency_study` and `play --web` in Chromium."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from coplay.files.shipped import shipped

OUT = Path(__file__).parent / "images" / "studies"
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def shortened(folder: Path) -> Path:
    text = shipped("experiments")["latency_study"].read_text("utf-8")
    text = text.replace("[practice]", "practice_tries = 0\n[practice]").replace("ticks = 360", "ticks = 16")
    path = folder / "latency_study.toml"
    path.write_text(text + "\n[set]\nticks = 80\n", "utf-8")
    return path


def picture(page: Page, name: str) -> None:
    path = OUT / f"{name}.png"
    page.screenshot(path=path)
    Image.open(path).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(path, optimize=True)


def take_part(page: Page, researcher: Page) -> None:
    page.get_by_text("quick enough").wait_for()
    page.keyboard.press("ArrowUp")
    click(page, "Continue")
    page.get_by_role("checkbox").check()
    click(page, "Begin", "Continue", "Start")
    page.wait_for_selector("[data-phase=playing]")
    page.keyboard.press("ArrowLeft")
    page.get_by_text("marked").wait_for()
    picture(page, "practice")
    click(page, "Continue", "Start")
    cook(page)
    picture(page, "game")
    picture(researcher, "researcher")
    click(page, "Continue")
    for question, point in enumerate((5, 2, 6)):
        page.locator(".scale").nth(question).get_by_label(str(point)).check()
    page.evaluate("scrollTo(0, 0)")
    picture(page, "questionnaire")


def click(page: Page, *buttons: str) -> None:
    for button in buttons:
        page.get_by_role("button", name=button).click()


def cook(page: Page) -> None:
    """Begin on a lettuce, and pass on a phone order."""
    page.wait_for_selector("[data-phase=playing]")
    for key in ("ArrowUp", "Space", "ArrowLeft", "Space", "Space", "Space"):
        page.keyboard.press(key)
        page.wait_for_timeout(400)
    dish = page.locator(".ticket.own > b").inner_text()
    page.keyboard.press("Enter")
    page.keyboard.insert_text(dish.lower())
    page.keyboard.press("Enter")
    page.get_by_role("log").locator("p").nth(1).wait_for()


@contextmanager
def serving(pages: list[Page], folder: str, *arguments: str) -> Iterator[None]:
    """Run a command, and open the links that it prints."""
    command = [sys.executable, "-m", "coplay", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            for page in pages:
                page.set_default_timeout(90_000)
                page.goto(server.stdout.readline().split()[-1])
            yield
        finally:
            server.terminate()


def main() -> None:
    OUT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        pages = [browser.new_page(viewport={"width": 1100, "height": 640}) for _ in range(2)]
        with serving(pages, scratch, "study", str(shortened(Path(scratch))), "--port", "0"):
            take_part(*pages)
        with serving(pages[:1], scratch, "play", "phone_orders", "--web"):
            click(pages[0], "Start")
            cook(pages[0])
            picture(pages[0], "play")


if __name__ == "__main__":
    main()
