"""In Chromium, far from the server: the time from a key to the first frame that shows the chef's step.

A relay on loopback holds every byte for half the round trip. The control is the same page in the same game,
with its steps left to the server. It ends with the time that the page takes to notice a silent cut.
"""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from urllib.parse import urlsplit

import numpy as np
from playwright.async_api import async_playwright

WATCH = """async () => {
  const [{Kitchen}, {Walker}] = await Promise.all([import("./web/kitchen.js"), import("./web/walk.js")]);
  const [{thing}, {press}] = [Kitchen.prototype, Walker.prototype];
  let pose, pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  Kitchen.prototype.thing = function (sprite, ...rest) {
    const [name] = sprite;
    if (name.startsWith("chef/0/") && pose !== (pose = name)) window.took = performance.now() - pressed;
    thing.call(this, sprite, ...rest);
  };
  Walker.prototype.press = function (...key) { return window.ahead && press.apply(this, key); };
}"""


class Relay:
    def __init__(self, port: int, delay_s: float) -> None:
        self.port, self.delay_s, self.is_cut = port, delay_s, False

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.CancelledError, ConnectionError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.port)
            await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while data := await reader.read(1 << 16):
            if not self.is_cut:
                asyncio.get_running_loop().call_later(self.delay_s, writer.write, data)


async def measure(link: str, round_trip_ms: int, presses: int) -> None:
    relay, rng = Relay(urlsplit(link).port or 0, round_trip_ms / 2000), random.Random(0)
    server = await asyncio.start_server(relay.serve, "127.0.0.1")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 1100, "height": 640})
        await page.goto(link.replace(f":{relay.port}/", f":{server.sockets[0].getsockname()[1]}/"))
        await page.get_by_role("button", name="Start").click()
        await page.wait_for_selector("[data-phase=playing]")
        await page.evaluate(WATCH)
        took: dict[bool, list[float]] = {True: [], False: []}
        for press in range(2 * presses):
            await asyncio.sleep(0.5 + 0.15 * rng.random())
            await page.evaluate(f"window.took = 0; window.ahead = {int(ahead := press % 4 < 2)}")
            await page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
            took[ahead].append(await (await page.wait_for_function("() => window.took")).json_value())
        for ahead, label in ((True, "shown at once"), (False, "left to the server")):
            median, high = np.percentile(took[ahead], [50, 95])
            print(f"Steps {label}: median {median:.0f} ms, p95 {high:.0f} ms, n = {presses}")
        relay.is_cut, began = True, time.perf_counter()
        await page.wait_for_function("() => document.querySelector('[data-phase=offline]')")
        print(f"A silent cut is shown after {time.perf_counter() - began:.2f} s")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--round-trip", type=int, default=150, metavar="MS")
    parser.add_argument("--presses", type=int, default=30)
    options = parser.parse_args()
    command = ("-m", "coplay", "play", "cramped_room", "--web", "--seat", "keyboard", "--ticks", "100000")
    with tempfile.TemporaryDirectory() as folder:
        server = await asyncio.create_subprocess_exec(
            sys.executable, *command, cwd=folder, stdout=asyncio.subprocess.PIPE
        )
        try:
            assert server.stdout
            link = (await server.stdout.readline()).decode().split()[-1]
            await measure(link, options.round_trip, options.presses)
        finally:
            server.kill()
            await server.wait()


if __name__ == "__main__":
    asyncio.run(main())
