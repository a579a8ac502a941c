"""Gather rollouts for training: each prompt with its answer, its reward and whether it named the hidden fact.

python examples/rollouts.py MODEL [--api-base URL] [--games 8] > rollouts.jsonl
"""

import argparse
import asyncio
import json
from typing import Any

from openai import AsyncOpenAI

import coplay


async def rollout(client: AsyncOpenAI, model: str, seed: int, ticks: int | None) -> list[dict[str, Any]]:
    """One game's steps. `points_to_go` is the sum of the rewards from that step on."""
    steps: list[dict[str, Any]] = []
    with coplay.text_env("told_diner", ["caller", "dual"], latency="tokens:400ms:80", ticks=ticks) as env:
        messages, info = env.reset(seed=seed)
        while messages:
            form = {"type": "json_schema", "json_schema": {"name": "plan", "schema": info["schema"]}}
            reply = await client.chat.completions.create(model=model, messages=messages, response_format=form)
            answer = reply.choices[0].message.content or ""
            steps.append({"seed": seed, "messages": messages, "answer": answer})
            messages, reward, _, _, info = env.step(
                answer, tokens=reply.usage and reply.usage.completion_tokens
            )
            steps[-1] |= {"reward": reward, "correct": info["correct"]}
    for index, step in enumerate(steps):
        step["points_to_go"] = sum(each["reward"] for each in steps[index:])
    return steps


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--api-base", help="a server in OpenAI's form, such as vLLM's")
    parser.add_argument("--games", type=int, default=8)
    parser.add_argument("--ticks", type=int)
    given = parser.parse_args()
    async with AsyncOpenAI(base_url=given.api_base, api_key="none" if given.api_base else None) as client:
        games = (rollout(client, given.model, seed, given.ticks) for seed in range(given.games))
        for steps in await asyncio.gather(*games):
            print(*map(json.dumps, steps), sep="\n")


if __name__ == "__main__":
    asyncio.run(main())
