from coplay import load_world
from coplay.games.setup import prepare
from coplay.match.match import Match
from coplay.match.seat import SeatSetup
from coplay.match.view import Belief, Thought, Turn
from coplay.teamwork.messages import Message
from coplay.ui.scene.minds import Minds

DUAL = SeatSetup("dual", "agent", settings={"think_on": ["period"], "planner": "builtin", "latency": "1s"})


def cards_after(*turns):
    """The agent's card after each pair of turns, in a kitchen of 250 ms a tick."""
    match = Match(load_world("burger_ring"), [SeatSetup("keyboard", "person"), DUAL], 0)
    minds, cards = Minds(match.setups, match.world), []
    for pair in turns:
        minds.add(match.advance(pair))
        cards += minds.cards()
    return cards


def test_the_card_follows_a_thought_from_its_question_to_its_plan_and_the_plans_age():
    asked = Thought(0, "asked", 0, 0)
    applied = asked._replace(
        status="applied", plan={"priorities": ["cook fried_beef"], "reason": "Beef first."}
    )
    busy = Turn(
        intent="cook fried_beef", belief=Belief(0, "prep chopped_lettuce", confidence=0.8), thoughts=(asked,)
    )
    cards = cards_after([None, busy], [None, None], [None, Turn(thoughts=(applied,))], [None, None])
    assert (cards[0]["doing"], cards[0]["believes"]) == (
        "frying some beef",
        [(0, "chopping some lettuce (80% sure)")],
    )
    assert [card["thinking_s"] for card in cards] == [0.25, 0.5, None, None]
    assert [card["plan_age_s"] for card in cards] == [None, None, 0.75, 1.0]
    assert cards[-1]["plan"] == "First: cook fried beef."


def test_a_failed_thought_is_shown_with_its_cause_until_one_succeeds():
    failed, applied = Thought(0, "failed", 0, 0, error="timed out"), Thought(1, "applied", 0, 0)
    cards = cards_after([None, Turn(thoughts=(failed,))], [None, Turn(thoughts=(applied,))])
    assert [card["trouble"] for card in cards] == ["Its last thought failed: timed out", ""]


def test_the_latency_follows_the_keys():
    cards = cards_after([None, None], [Turn(message=Message("latency", value=4000)), None])
    assert [card["latency"] for card in cards] == ["1 s", "4 s"]


def test_the_card_says_why_an_agent_stands():
    def person(kind):
        return [Turn(message=Message(kind)), None]

    proposes = [None, Turn(message=Message("propose", task="cook"))]
    settled = [None, Turn(notes=({"kind": "proposal", "outcome": "approved"},))]
    turns = (proposes, person("halt"), person("takeover"), person("handback"), person("resume"), settled)
    assert [card["doing"].removeprefix("nothing: ") for card in cards_after(*turns)] == [
        *("waiting for a yes", "halted", "taken over", "halted", "waiting for a yes", "nothing just now")
    ]


def test_only_a_language_model_is_called_one():
    setup = prepare("banquet", ["keyboard", "dual", "fast", "dual,model=openai/some"])
    cards = Minds([spec.setup for spec in setup.seats], setup.world).cards()
    assert [card["about"] for card in cards] == [
        "Built-in planner, not a model",
        "A fast mind alone",
        "Model: openai/some",
    ]


def test_the_player_is_warned_while_thoughts_keep_failing():
    match = Match(load_world("burger_ring"), [SeatSetup("keyboard", "person"), DUAL], 0)
    minds, warnings = Minds(match.setups, match.world), []
    for number, status in enumerate(["failed", "failed", "applied"]):
        minds.add(match.advance([None, Turn(thoughts=(Thought(number, status, 0, 0, error="no key"),))]))
        warnings.append(minds.warning())
    assert warnings == ["", "Seat 2's thoughts are failing, so it makes no new plan: no key", ""]


def test_a_latency_that_varies_is_shown_as_what_the_last_thought_took():
    setup = prepare("burger_ring", ["keyboard", "dual,latency=measured"])
    match = setup.match(0)
    minds = Minds(match.setups, match.world)
    assert minds.cards()[0]["latency"] == ""
    minds.add(match.advance([None, Turn(thoughts=(Thought(0, "applied", 0, 0, arrived=6),))]))
    assert minds.cards()[0]["latency"] == "1.5 s"
