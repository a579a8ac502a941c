"""What `dual` has, any agent has."""

import inspect
from pathlib import Path

import pytest
from teammates import Person, play, request

import coplay
from coplay import Message


class Copy(coplay.Agent):
    teammate = True

    async def run(self):
        self.steer()
        while True:
            self.steer(await self.think())
            await self.cue()


class Cooks(coplay.Agent):
    async def run(self):
        self.steer()


class Picks(coplay.Agent):
    teammate = True

    async def run(self):
        self.outcomes = []
        while True:
            self.outcomes.append(await self.do("prep"))
            await self.do(self.tasks()[0])


def test_a_copy_of_dual_on_the_public_names_plays_its_game():
    ours, theirs = (play("informative", seat, world="phone_orders", ticks=300) for seat in ("dual", Copy))
    assert theirs.state == ours.state and theirs.kinds() == ours.kinds() != []


@pytest.mark.parametrize("seat", ["rollout,horizon=5", Picks])
@pytest.mark.parametrize("rule", [Message("forbid", task="prep"), Message("chat", "never chop anything")])
def test_any_teammate_keeps_a_rule_and_says_so(seat, rule):
    game = play(Person({0: rule}), seat, ticks=120)
    assert "prep" not in game.verbs(since=8) and game.kinds()[0] == "answer"
    assert game.measures()["rule_violations"] == 0


def test_a_task_that_breaks_a_rule_ends_with_the_reason():
    play(Person({0: Message("forbid", task="prep")}), picks := Picks(), ticks=60)
    assert picks.outcomes[-1] == (False, "a partner has told the chef not to prep")


def test_being_a_teammate_is_a_seat_option_and_a_request_is_carried_out_by_an_agent_that_stands():
    class Stands(coplay.Agent, teammate=True):
        async def run(self):
            pass

    assert play(Person({5: request("cook fried_beef")}), Stands).kinds() == ["ack", "done"]
    Path("cooks.py").write_text("import coplay\n" + inspect.getsource(Cooks))
    assert not play(Person({5: request("cook fried_beef")}), Cooks, ticks=20).said()
    assert (
        play(Person({5: request("cook fried_beef")}), "cooks:Cooks,teammate=true", ticks=20).kinds()[0]
        == "ack"
    )


def test_steer_acts_on_what_a_plan_has_understood_even_for_an_agent_that_is_no_teammate():
    class Reads(coplay.Agent):
        async def run(self):
            self.steer()
            await self.hear()
            (message,) = self.question().messages
            self.steer({"understood": [{"message": message.id, "meaning": "forbid", "task": "prep"}]})
            self.left = self.question().messages

    game = play(Person({0: Message("chat", "never chop anything")}), reads := Reads(), ticks=120)
    assert "prep" not in game.verbs() and game.kinds() == ["answer"] and reads.left == ()


def test_a_failed_thought_gives_the_plan_in_force():
    class Once(coplay.Agent, planner="own_planners:Raises"):
        async def run(self):
            self.steer({"roles": ["serve"]})
            self.plan = await self.think()

    game = play(once := Once(), ticks=10)
    assert once.plan.roles == ("serve",) and game.notes("steered") == [
        {"kind": "steered", "plan": {"roles": ["serve"]}}
    ]


def test_an_agents_own_names_are_left_alone():
    class Mine(coplay.Agent):
        teammate = "Chef 1"

        def __init__(self, period: float = 1.0, memory: int = 0):
            self.question, self.image = period, memory

        async def think(self):
            self.steer()

        async def run(self):
            await self.think()
            self.say(f"{self.teammate} {self.question} {self.image}")

    game = play(Person({1: request("cook")}), Mine, ticks=9, slow_mind={"period": "3", "memory": "5"})
    assert [each.text for each in game.said()] == ["Chef 1 3.0 5"]


def test_it_thinks_less_while_nothing_happens_unless_a_period_is_set():
    def asked(seat):
        return play("idle", f"{seat},interaction=delegation", world="cramped_room", tick="250ms").measures()[
            "thoughts_asked"
        ]

    assert (asked("dual"), asked("dual,period=4s")) == (4, 13)
