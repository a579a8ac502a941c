"""A model's whole bench, against a provider on loopback, over one game's chain of calls.

python benchmarks/model_bench.py [--seconds 3] [--calls-a-minute N] [options of `coplay bench`]
"""

import argparse
import asyncio
import csv
import json
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

from aiohttp import web

from coplay.agents.models.settings import EXAMPLE_MODEL

ANSWER = json.dumps({"reason": "Nothing calls for another plan.", "say": ""})


class Provider:
    """Takes the same time over every call, and may allow only so many in any minute."""

    def __init__(self, seconds: float, a_minute: int | None) -> None:
        self.seconds, self.a_minute = seconds, a_minute
        self.calls = self.refused = self.under_way = self.most = 0
        self._recent: deque[float] = deque()

    async def answer(self, request: web.Request) -> web.Response:
        sent, now = await request.text(), time.monotonic()
        while self._recent and self._recent[0] < now - 60:
            self._recent.popleft()
        headers = {"x-ratelimit-limit-requests": str(self.a_minute)} if self.a_minute else {}
        if self.a_minute and len(self._recent) >= self.a_minute:
            self.refused += 1
            return web.json_response(
                {"error": {"message": "Rate limit reached"}}, status=429, headers=headers
            )
        self._recent.append(now)
        self.calls, self.under_way = self.calls + 1, self.under_way + 1
        self.most = max(self.most, self.under_way)
        await asyncio.sleep(self.seconds)
        self.under_way -= 1
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": ANSWER}}
        usage = {"prompt_tokens": len(sent) // 4, "completion_tokens": 100}
        body = {"id": "1", "object": "chat.completion", "model": "any", "choices": [choice], "usage": usage}
        return web.json_response(body, headers=headers)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--calls-a-minute", type=int)
    given, options = parser.parse_known_args()
    provider, app = Provider(given.seconds, given.calls_a_minute), web.Application()
    app.router.add_post("/v1/chat/completions", provider.answer)
    await (runner := web.AppRunner(app)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=512).start()
    url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    with tempfile.TemporaryDirectory() as out:
        command = ["bench", "--model", EXAMPLE_MODEL, "--api-base", url, "--out", out, *options]
        began = time.monotonic()
        status = await (await asyncio.create_subprocess_exec(sys.executable, "-m", "coplay", *command)).wait()
        seconds = time.monotonic() - began
        if status:
            sys.exit(status)
        with Path(out, "results.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
    await runner.cleanup()

    def counts(ending: str) -> list[int]:
        return [int(value) for row in rows for key, value in row.items() if key.endswith(ending) and value]

    chain = max(counts("_thoughts_asked")) * given.seconds
    print(f"{seconds:.0f} s for {provider.calls} calls, up to {provider.most} at once.")
    print(f"That is {seconds / chain:.1f}x the longest game's chain of {chain:.0f} s.")
    print(
        f"{provider.refused} calls met the rate limit, and {sum(counts('_thoughts_failed'))} thoughts failed."
    )


if __name__ == "__main__":
    asyncio.run(main())
