"""Orchestration and communication: turns, the inbox, the pool, the three structures and the coach."""

import json
import re
from collections import Counter

import pytest
from model_server import model_server
from teammates import Person, play, request

from coplay.teamwork.messages import DIRECTING, Message, Topic

TOLD = "fast,interaction=delegation"
CENTRALISED = {"world": "asymmetric_advantages", "structure": "centralised"}


class AllChop:
    """A planner of a user's own, which gives every chef the same task."""

    def plan(self, world, question):
        wanted = range(len(question.chefs)) if "assignments" in question.wants else ()
        return {"assignments": [{"chef": chef, "task": "prep chopped_lettuce"} for chef in wanted]}


def test_one_chef_at_a_time():
    def together(turns):
        game = play("fast", "fast", world="asymmetric_advantages", ticks=200, turns=turns)
        assert game.state.score > 0
        return sum("." not in frame.actions for frame in game.frames)

    assert together("one_at_a_time") == 0 < together("simultaneous")


def test_in_a_world_that_waits_latency_costs_no_ticks():
    def acked(waits):
        person = Person({0: Message("chat", "fry some beef")})
        return play(person, "commanded,latency=5s", ticks=30, wait_for_thoughts=waits).said("ack")[0].tick

    assert (acked(True), acked(False)) == (2, 21)


def test_an_inbox_is_read_at_the_receivers_pace():
    def acked(delivery):
        person = Person({0: request("cook")}, reads=[25])
        game = play(person, "fast,read_every=4s", ticks=30, delivery=delivery)
        return game.said("ack")[0].tick, next(
            view.now for view in person.views if any(each.kind == "ack" for each in view.messages)
        )

    assert acked("instant") == (1, 2) and acked("inbox") == (17, 26)


@pytest.mark.parametrize(
    ("settings", "obeyed", "echoed"),
    [
        ({}, True, True),
        ({"talk": "to_agents"}, True, False),
        ({"talk": "from_agents"}, False, False),
        ({"talk": "off"}, False, False),
        ({"channel": "observation"}, False, False),
        ({"channel": "pool"}, False, False),
    ],
)
def test_talk_can_be_off_one_way_or_two_way(settings, obeyed, echoed):
    person = Person({0: request("cook")})
    game = play(person, TOLD, ticks=30, **settings)
    assert (bool(game.deeds()), any(view.messages for view in person.views)) == (obeyed, echoed)


def test_one_agent_claims_a_posted_task_does_it_and_releases_it():
    person = Person({0: Message("post", task="cook fried_beef")})
    game = play(person, TOLD, TOLD, world="banquet", ticks=50, channel="pool")
    assert [[each.kind for each in view.pool] for view in person.views[1:4]] == [
        ["post"],
        ["claim", "claim"],
        ["claim"],
    ]
    assert game.deeds(1) + game.deeds(2) == ["cook fried_beef"]
    assert game.said("release")[0].value == 1 and person.views[-1].pool == ()
    assert play(Person(person.script), TOLD, world="banquet", ticks=50).deeds() == []


def test_a_vetoed_post_goes_back_to_the_pool():
    script = {0: Message("post", task="cook fried_beef"), 4: Message("veto", to=1)}
    game = play(Person(script), TOLD, TOLD, world="banquet", ticks=60, channel="pool")
    assert (game.deeds(1), game.deeds(2)) == ([], ["cook fried_beef"])


@pytest.mark.parametrize(("kind", "channel"), [("claim", "pool"), ("announce", "conversation")])
def test_it_keeps_off_work_that_a_partner_claims(kind, channel):
    def ticks_at_each(claimed):
        person = Person({tick: Message(kind, task=claimed) for tick in (0, 50)}, tasks=["make"])
        game = play(person, "fast", world="asymmetric_advantages", ticks=100, channel=channel)
        return Counter(task.split()[0] for task in game.tasks() if task)

    cooking_claimed, plating_claimed = ticks_at_each("cook"), ticks_at_each("plate")
    assert cooking_claimed["cook"] < plating_claimed["cook"]
    assert plating_claimed["plate"] < cooking_claimed["plate"]


@pytest.mark.parametrize("channel", ["conversation", "pool"])
def test_a_dispatcher_runs_chefs_who_do_only_as_told(channel):
    game = play(TOLD, TOLD, "dispatcher,latency=250ms", ticks=130, channel=channel, **CENTRALISED)
    assert all(game.deeds(chef) for chef in range(2)) and game.state.score > 0


def test_a_slow_dispatcher_gets_less_done():
    def deeds(latency):
        game = play(TOLD, TOLD, f"dispatcher,latency={latency}", ticks=150, **CENTRALISED)
        return len(game.deeds(0) + game.deeds(1))

    assert deeds("20s") < deeds("250ms") / 2


def test_a_dispatcher_and_a_coach_follow_any_planner(monkeypatch):
    monkeypatch.setattr("teammates.AllChop", AllChop, raising=False)
    game = play(
        Person(), TOLD, "dispatcher,planner=teammates:AllChop", "coach,planner=teammates:AllChop", ticks=60
    )
    assert game.verbs(1) == {"prep"}
    assert [(m.task, m.to) for m in game.said("advise", by=3)] == [("prep chopped_lettuce", 0)]


def test_the_hub_carries_a_persons_request_and_rule_to_the_chefs():
    script = {0: Message("forbid", task="prep"), 1: request("cook")}
    game = play(Person(script), TOLD, "dispatcher,latency=250ms", ticks=100, structure="centralised")
    assert [sent.reached for sent in game.sent if sent.message.sender == 0] == [(2,), (2,)]
    assert game.kinds(by=2) == ["answer", "ack", "done"]
    assert "cook" in game.verbs(1) and "prep" not in game.verbs(1)


def test_the_hub_passes_on_a_request_to_use_one_station():
    person = Person({0: request("cook at top pan")})
    game = play(person, "fast", "dispatcher", ticks=4, structure="centralised")
    assert [(each.task, each.to) for each in game.said("routine", by=2)] == [("cook at top pan", 1)]


def test_the_hub_passes_thumbs_on():
    game = play(
        Person({0: Message("approve", task="prep")}), "fast", "dispatcher", ticks=4, structure="centralised"
    )
    assert [(each.task, each.to) for each in game.said("approve", by=2)] == [("prep", 1)]


def test_the_hub_tries_each_agent_with_a_request_and_says_when_none_can():
    script = {0: request("prep chopped_lettuce")}
    game = play(Person(script), TOLD, "dispatcher", world="phone_orders", ticks=30, structure="centralised")
    assert "cannot reach" in game.said("refuse")[0].text and game.kinds(by=2) == ["ack", "failed"]


def test_in_a_hierarchy_only_the_lead_directs_however_it_is_put():
    def obeyed(lead, message):
        person, agent = Person({0: message}), "commanded,interaction=delegation,latency=0"
        game = play(person, agent, Person(), world="banquet", ticks=8, structure="hierarchical", lead=lead)
        return any(game.tasks())

    for message in (
        request("cook"),
        Message("ask", "can you fry some beef?"),
        Message("answer", task="cook"),
    ):
        assert obeyed(1, message) and not obeyed(3, message)


def test_an_agent_directs_only_where_it_leads():
    def requests(structure):
        return play("dual", "fast", ticks=40, structure=structure).said("request", by=0)

    assert requests("hierarchical") and not requests("decentralised")


@pytest.mark.parametrize("people", [1, 2])
@pytest.mark.parametrize("structure", ["decentralised", "centralised", "hierarchical"])
def test_banquet_plays_under_every_structure_and_messages_keep_to_it(structure, people):
    seats = ["typical,request_every=15s"] * people + ["dual,says=everything"] * (4 - people)
    hub = 4 if structure == "centralised" else 0
    game = play(*seats, *["dispatcher"] * bool(hub), world="banquet", ticks=130, structure=structure)
    assert "serve" in set().union(*map(game.verbs, range(4))) and all(any(game.tasks(s)) for s in range(4))
    between_peers = {m.kind for m, reached, _ in game.sent if m.sender != hub and set(reached) - {hub}}
    if structure == "centralised":
        assert not between_peers
    else:
        assert "announce" in between_peers and (structure == "decentralised" or not between_peers & DIRECTING)


def test_a_private_order_is_in_no_other_seats_view_or_question(monkeypatch):
    questions = []

    class Eavesdropper:
        def plan(self, world, question):
            questions.append(question)
            return {}

    monkeypatch.setattr("teammates.Eavesdropper", Eavesdropper, raising=False)
    other = Person()
    coach = "coach,planner=teammates:Eavesdropper"
    game = play("dual", other, coach, world="phone_orders", ticks=140)
    assert any(order.shown_to for frame in game.frames for order in frame.state.orders)
    assert len(questions) > 5 and "bacon" not in repr(questions) + repr(other.views)


def test_a_private_order_is_in_a_models_prompt_only_for_the_seat_that_is_shown_it():
    with model_server(lambda request: '{"reason": "Carry on."}') as server:
        model = {"model": "openai/test", "api_base": server.url, "latency": "2s"}
        game = play("dual", "dual", world="phone_orders", ticks=60, slow_mind=model)
    (dish,) = {order.dish for frame in game.frames for order in frame.state.orders if order.shown_to}
    asked = [request["messages"][-1]["content"].splitlines() for request in server.requests]
    orders = [
        (lines[1].split(".")[0], next(each for each in lines if each.startswith("Orders")))
        for lines in asked
        if lines[0] == "# Now"
    ]
    assert {who for who, _ in orders} == {"You are Chef 1", "You are Chef 2"}
    assert {who for who, line in orders if dish in line} == {"You are Chef 1"}


def test_a_rule_typed_to_a_model_binds_as_it_does_with_the_built_in_planner():
    def answer(request):
        said = re.findall(r"^#(\d+) Chef", request["messages"][-1]["content"], re.M)
        readings = [{"message": int(each), "meaning": "forbid", "task": "prep"} for each in said]
        return json.dumps({"understood": readings})

    def verbs(script):
        model = {"model": "openai/test", "api_base": server.url, "latency": "0"}
        return play(Person(script), "dual", ticks=60, slow_mind=model).verbs()

    with model_server(answer) as server:
        assert "prep" in verbs({}) - verbs({0: Message("chat", "the knife is mine from now on")})


def test_the_coach_has_four_levels():
    def counts(level):
        person = Person({40: Message("ask", "What next?", value=Topic.ADVICE)}, tasks=["make"])
        game = play(person, "fast", f"coach,coach={level},latency=500ms")
        assert all(sent.reached == (0,) for sent in game.sent if sent.message.kind == "advise")
        return len(game.said("answer", by=2)), len(game.said("advise", by=2)), len(game.said(by=2))

    silent, asked, occasional, every = map(counts, ["silent", "asked", "occasional", "every_task"])
    assert (silent, asked) == ((0, 0, 0), (1, 0, 1))
    assert occasional[0] == every[0] == 1 and 0 < occasional[1] <= 3 < every[1]
