"""Thumbs, "watch me", supervision and the weight of an agent's own score."""

from collections import Counter
from pathlib import Path

import pytest
from teammates import Person, play, request

from coplay.teamwork.messages import Message

SUPERVISED = "fast,interaction=supervision"


def test_thumbs_shift_the_work_that_the_agent_takes():
    def ticks_at_each(*thumbs):
        game = play(Person({0: thumbs * 3}, tasks=["make"]), "fast", world="cramped_room", ticks=200)
        return Counter(task.split()[0] for task in game.tasks(since=30) if task)

    usual = ticks_at_each()
    less, more = sorted(["cook", "plate"], key=usual.__getitem__)
    assert ticks_at_each(Message("approve", task=less))[less] > usual[less]
    assert ticks_at_each(Message("disapprove", task=more))[more] < usual[more]


def test_a_thumb_that_is_read_late_counts_for_the_task_at_which_it_was_given():
    script = {0: request("prep"), 14: Message("disapprove")}
    game = play(Person(script), "fast,read_every=3s,memory=m.toml", ticks=40, delivery="inbox")
    assert game.tasks()[14] == "prep chopped_lettuce"
    assert '"prep chopped_lettuce" = -1' in Path("m.toml").read_text()


def test_a_routine_that_is_shown_is_taken_over():
    def shown(script):
        person = Person(script, tasks=["cook"], works=range(12))
        return play(person, "fast,interaction=delegation", world="asymmetric_advantages", ticks=80)

    game = shown({0: Message("watch", value=1), 12: Message("watch", value=0)})
    assert game.said("answer")[-1].text == "From now on I'll do the cooking."
    assert game.deeds(until=13) == [] and game.verbs() == {"cook"}
    assert shown({}).deeds() == []


def test_it_does_no_work_while_it_watches():
    assert not any(play(Person({0: Message("watch", value=1)}), "fast", ticks=40).tasks(since=1))


def test_a_proposal_waits_for_its_time_out():
    game = play(Person(), f"{SUPERVISED},proposal_timeout=2s", ticks=30)
    proposal = game.said("propose")[0]
    assert proposal.value == proposal.tick + 8
    assert game.tasks(until=proposal.value + 1) == [None] * proposal.value + [proposal.task]
    assert game.notes("proposal")[0]["outcome"] == "timed_out"


def test_with_no_time_out_only_approved_work_is_done():
    def judge(heard):
        kind = "disapprove" if (heard.task or "").startswith("plate") else "approve"
        return heard.kind == "propose" and Message(kind, about=heard.id)

    agent = f"{SUPERVISED},proposal_timeout=never"
    assert play(Person(), agent, ticks=100).deeds() == []
    judged = play(Person(reply=judge), agent, ticks=100)
    assert "prep" in judged.verbs() and "plate" not in judged.verbs()
    assert 0 < judged.measures()["proposals_accepted"] < 1


def test_approval_of_another_proposal_is_no_leave_for_this_one():
    person = Person({10: Message("approve", about=999)})
    game = play(person, f"{SUPERVISED},proposal_timeout=never", world="asymmetric_advantages", ticks=40)
    assert game.said("propose")[0].tick < 10 and not any(game.tasks())


def test_a_request_needs_no_proposal():
    game = play(Person({5: request("cook")}), f"{SUPERVISED},proposal_timeout=never", ticks=40)
    assert game.deeds() == ["cook fried_beef"]
    assert game.notes("proposal")[0]["outcome"] == "withdrawn"


@pytest.mark.parametrize("world", ["rivals", "tips"])
def test_a_selfish_agent_gains_on_its_partner(world):
    def lead(*weights):
        seats = [f"fast,selfish={weight}" for weight in weights]
        scores = [play(*seats, world=world, seed=seed, ticks=300).state.scores for seed in range(2)]
        return sum(second - first for first, second in scores)

    assert lead(0, 1) > lead(1, 0)
