"""How `data` was made: run here with release 2ff035a on PYTHONPATH.

One participant finishes. The server is killed while a second is in the first scored game.
"""

import asyncio
import subprocess
import sys

import aiohttp

COMMAND = [sys.executable, "-m", "coplay", "study", "study.toml", "--port", "0", "--out", "data"]


async def take_part(session, token, recruit, last_step):
    async def call(path, body=None):
        headers = {"Authorization": f"Bearer {token}"}
        return await (
            await session.request("POST" if body else "GET", path, json=body, headers=headers)
        ).json()

    page = await call("api/consent", {"token": token, "recruit": recruit})
    while page["kind"] != "done":
        if page["kind"] == "game":
            socket = await session.ws_connect("api/play")
            await socket.send_json({"token": token, "step": page["step"]})
            async for received in socket:
                if received.json().get("phase") == "playing" and page["step"] == last_step:
                    return
                if received.json().get("phase") == "over":
                    await socket.send_json({"type": "rating", "stars": 4, "comment": "Quick on its feet"})
            page = await call("api/step")
            continue
        answers = {}
        for question in page.get("questions", ()):
            options = [option["value"] for option in question["options"]]
            kinds = {"scale": 6, "text": "Hard to say", "ranking": options, "choice": "Often"}
            answers[question["name"]] = kinds[question["type"]]
        page = await call("api/step", {"step": page["step"], "answers": answers})


async def main():
    with subprocess.Popen(COMMAND, stdout=subprocess.PIPE, text=True) as server:
        async with aiohttp.ClientSession(server.stdout.readline().split()[-1]) as session:
            await take_part(session, "a" * 64, "recruit-a", None)
            await take_part(session, "b" * 64, "recruit-b", 2)
            server.kill()


if __name__ == "__main__":
    asyncio.run(main())
