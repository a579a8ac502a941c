"""What must hold whatever a partner sends."""

from collections import Counter
from random import Random

import pytest
from teammates import Person, play

from coplay.teamwork.messages import KINDS, Message

TASKS = [
    None,
    "",
    "prep",
    "cook",
    "plate",
    "serve beef_burger",
    "make",
    "make full_burger",
    "douse",
    "tidy",
    "?",
]
WORDS = [
    "",
    "chop",
    "stop",
    "go",
    "why?",
    "don't do that",
    "no cooking",
    "you can do anything",
    "I'll plate",
    "\0",
]
SETTINGS = {
    "interaction": ["cooperation", "delegation", "supervision"],
    "structure": ["decentralised", "centralised", "hierarchical"],
    "channel": ["conversation", "conversation", "pool"],
    "delivery": ["instant", "inbox"],
    "third": ["dispatcher", "coach,coach=every_task"],
    "lead": [1, 2, 3],
}


def babble(chance, ticks):
    kinds = [*sorted(KINDS - {"latency"}), *["request", "chat", "post", "resume", "handback"] * 3]
    return {
        tick: Message(
            chance.choice(kinds),
            chance.choice(WORDS),
            chance.choice(TASKS),
            to=chance.choice([None, None, 1, 2]),
            about=chance.choice([None, None, 1, 17]),
            value=chance.choice([None, None, 0, 1, 2, 3, -5, 10**9]),
        )
        for tick in chance.sample(range(ticks), ticks // 2)
    }


@pytest.mark.parametrize("seed", range(12))
def test_any_messages_break_no_rule_and_every_request_that_is_taken_on_is_closed_once(seed):
    chance = Random(seed)
    settings = {key: chance.choice(values) for key, values in SETTINGS.items()}
    conduct = "latency=500ms,request_lasts=3s,read_every=1s,memory=m.toml"
    agent = f"dual,interaction={settings.pop('interaction')},{conduct}"
    third = f"{settings.pop('third')},{conduct}"
    person = Person(babble(chance, 70))
    game = play(
        person,
        agent,
        third,
        ticks=100,
        afterwards=babble(chance, 10).values(),
        lead=settings.pop("lead"),
        **settings,
    )
    assert not game.measures()["rule_violations"]
    for seat in (1, 2):
        acks = [each for each in game.said("ack", by=seat) if each.tick < 85]
        closed = Counter((each.about, each.task) for each in game.said("done", "failed", "expired", by=seat))
        assert [closed[ack.about, ack.task] for ack in acks] == [1] * len(acks)
