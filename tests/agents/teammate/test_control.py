"""Halt, veto, replace and takeover, against an agent that is as slow and as far away as can be."""

import pytest
from teammates import Person, play, request

from coplay.teamwork.messages import Binding, Message

FAR_AWAY = "dual,latency=1000s,act=1s,see=500ms,read_every=1000s"
NEAR = "dual,latency=1000s"
BUSY = {"world": "counter_circuit", "delivery": "inbox"}
CHOP = {0: request("prep", value=5)}


@pytest.mark.parametrize("agent", [FAR_AWAY, NEAR])
def test_a_halt_holds_from_the_tick_that_it_arrives_until_resume(agent):
    halted = play(Person({12: Message("halt"), 30: Message("resume")}), agent, ticks=50, **BUSY)
    free = play(Person(), agent, ticks=50, **BUSY)
    assert halted.actions(until=13) == free.actions(until=13)
    assert set(halted.actions(since=13, until=31)) == {"."} != set(free.actions(since=13, until=20))
    assert set(halted.actions(since=31)) != {"."} and halted.measures()["halts"] == 1


def test_a_veto_discards_the_queued_actions_and_skips_the_inbox():
    free = play(Person(), FAR_AWAY, ticks=60, **BUSY)
    vetoed = play(Person({12: Message("veto")}), FAR_AWAY, ticks=60, **BUSY)
    assert set(vetoed.actions(since=13, until=20)) == {"."} != set(free.actions(since=13, until=20))
    verb = free.tasks()[12].split()[0]
    assert not any(task and task.startswith(verb) for task in vetoed.tasks(since=13))
    assert vetoed.measures(0)["interventions"] == 1


def test_a_veto_ends_the_request_behind_the_task_and_wears_off():
    game = play(Person({**CHOP, 12: Message("veto")}), f"{NEAR},veto_lasts=5s", ticks=90)
    assert game.said("failed")[0].tick == 13
    assert "prep" not in game.verbs(since=13, until=33) and "prep" in game.verbs(since=33)


def test_a_task_that_is_replaced_by_waiting_is_left_for_standing_still():
    game = play(Person({5: Message("replace", task="wait")}), "fast", ticks=40)
    assert set(game.actions(since=6, until=17)) == {"."} != set(game.actions(since=19))


def test_a_routine_to_stay_off_a_station_holds_until_its_tick():
    script = {0: Message("routine", task="avoid at top pan", value=30)}
    game = play(Person(script), "fast", ticks=40)
    assert [(each.tick, each.binding) for each in game.said("status")] == [
        (1, (Binding.VETO, True)),
        (30, (Binding.VETO, False)),
    ]


def test_a_veto_holds_against_a_request_from_before_it_that_is_read_after_it():
    script = {0: Message("chat", "please fry some beef"), 4: Message("veto", task="cook")}
    game = play(Person(script), "commanded,latency=3s,interaction=delegation", ticks=40)
    assert "keep off that" in game.said("refuse")[0].text and game.deeds() == []


def test_a_dispatcher_overrules_neither_a_persons_veto_nor_their_request():
    def refusals(message):
        team = (Person({0: message}), "fast,veto_lasts=60s", "dispatcher,latency=0")
        game = play(*team, world="forced_coordination", ticks=80)
        return [each.text for each in game.said("refuse") if each.to == 2]

    assert "keep off that" in refusals(Message("veto", task="cook", to=1))[0]
    assert "busy with a person's request" in refusals(request("cook", to=1))[0]


def test_replace_swaps_the_task_at_once():
    script = {**CHOP, 8: Message("replace", task="cook fried_beef")}
    game = play(Person(script), NEAR, ticks=50)
    assert game.tasks()[8:10] == ["prep chopped_lettuce", "cook fried_beef"]
    assert [message.task for message in game.said("done")] == ["cook fried_beef"]


def test_in_a_takeover_the_person_steers_the_agents_chef_while_their_own_stands():
    script = {4: Message("takeover"), 60: Message("handback")}
    person = Person(script, tasks=["prep"], works=range(5, 60))
    game = play(person, FAR_AWAY, ticks=110, delivery="inbox")
    assert [view.chef for view in person.views[4:6] + person.views[60:62]] == [0, 1, 1, 0]
    assert set(game.actions(0)) == {"."} and game.verbs(1, until=61) == {"prep"}
    assert not any(game.tasks(1, 5, 61)) and game.deeds(1, since=61)


def test_with_control_off_a_halt_changes_nothing():
    ignored = play(Person({5: Message("halt")}), "fast", ticks=30, control=False)
    assert ignored.actions() == play(Person(), "fast", ticks=30).actions()


def test_stop_and_go_in_words():
    script = {5: Message("chat", "stand still until i say"), 30: Message("chat", "carry on")}
    game = play(Person(script), "dual,latency=1s", ticks=60)
    stopped, went = (answer.tick for answer in game.said("answer"))
    assert set(game.actions(since=stopped, until=went)) == {"."} != set(game.actions(since=went))
