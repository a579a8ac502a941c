from pathlib import Path

import pytest

from coplay.fitting.fit import unrecorded
from coplay.games.setup import prepare
from coplay.match.view import Turn
from coplay.teamwork.messages import Message
from coplay.worlds.state import Action


class Says:
    """Stands still and sends one message in tick 1."""

    def __init__(self, *args, **fields):
        self.message = Message(*args, **fields)

    def act(self, view):
        return Turn(Action.STAY, (self.message,) if view.now == 1 else ())


def play(seats, kitchen="burger_ring", ticks=160, seed=0, **settings):
    return list(unrecorded(prepare(kitchen, seats, {"ticks": ticks, **settings}), seed))


def said(frames, *kinds, seat=0):
    messages = [sent.message for frame in frames for sent in frame.messages if sent.reached]
    return [each for each in messages if each.sender == seat and (not kinds or each.kind in kinds)]


def tasks(frames, seat=0):
    return [frame.intents[seat].task for frame in frames]


def test_typical_starts_no_talk():
    assert not said(play(["typical", "fast"]))


def test_it_follows_a_request_as_readily_as_it_is_set_to():
    request = Says("request", task="cook fried_beef")
    willing, unwilling = (play([f"typical,follows={share}", request]) for share in (1, 0))
    assert [message.kind for message in said(willing)] == ["ack", "done"]
    assert [message.kind for message in said(unwilling)] == ["refuse"]
    assert tasks(willing)[8] == "cook fried_beef" != tasks(unwilling)[8]


def test_it_follows_advice_and_does_not_reply_to_it():
    frames = play(["typical,follows=1", Says("advise", task="cook fried_beef")], ticks=20)
    assert tasks(frames)[8] == "cook fried_beef"
    assert not said(frames)


@pytest.mark.parametrize(
    ("seat", "task", "reason"), [("griller", "serve", "not my job"), ("typical", "juggle", "know")]
)
def test_it_refuses_what_it_cannot_do_with_a_reason(seat, task, reason):
    (refusal,) = said(play([f"{seat},follows=1", Says("request", task=task)], ticks=10))
    assert refusal.kind == "refuse"
    assert reason in refusal.text


def test_it_keeps_a_standing_rule():
    free, bound = (play(["typical,follows=1", Says(kind, task="prep")]) for kind in ("allow", "forbid"))
    assert "prep chopped_lettuce" in tasks(free)[10:]
    assert "prep chopped_lettuce" not in tasks(bound)[10:]


def test_it_keeps_off_a_task_that_a_partner_announces():
    def taken_up(kind, task):
        return tasks(play([Says(kind, task=task), "quick.toml"], ticks=3), seat=1)[-1]

    Path("quick.toml").write_text('kind = "persona"', encoding="utf-8")
    first = taken_up("chat", None)
    assert first is not None
    assert taken_up("announce", first) != first


def test_it_reads_its_inbox_at_its_own_pace():
    def acknowledged(pace):
        seats = [f"typical,follows=1,read_every={pace}", Says("request", task="cook")]
        return said(play(seats, ticks=40, delivery="inbox"), "ack")[0].tick

    assert acknowledged("5s") - acknowledged("1s") == 16


def test_in_a_pool_it_claims_its_own_tasks_and_takes_open_posts():
    frames = play(["typical,follows=1", Says("post", task="cook fried_beef")], channel="pool")
    (post,) = said(frames, "post", seat=1)
    assert [(m.kind, m.value) for m in said(frames) if m.about == post.id] == [
        ("claim", None),
        ("release", 1),
    ]
    assert any(claim.about is None for claim in said(frames, "claim"))


def test_informative_tells_of_private_orders_and_stands_still_while_it_types():
    frames = play(["informative,request_every=never", "idle"], "phone_orders", ticks=300)
    private = {order.id: order for f in frames for order in f.state.orders if order.shown_to}
    chats = said(frames, "chat")
    assert chats
    for chat, order in zip(chats, private.values(), strict=False):
        assert order.dish.replace("_", " ") in chat.text
        assert chat.seconds > len(chat.text) / 5
        typing = int(chat.seconds * 1000 / prepare("phone_orders", ["idle"]).world.tick_ms)
        assert {frame.actions[0] for frame in frames[chat.tick - typing : chat.tick]} == {"."}


def test_informative_can_send_the_same_facts_as_structured_messages():
    frames = play(["informative,speech=structured", "idle"], "phone_orders", ticks=300)
    orders = {(f"make {o.dish}", o.due) for frame in frames for o in frame.state.orders if o.shown_to}
    facts = {(message.task, message.value) for message in said(frames, "inform")}
    assert facts and facts <= orders
    assert not said(frames, "chat")


@pytest.mark.parametrize(("seat", "talk"), [("informative,speech=silent", "two_way"), ("informative", "off")])
def test_with_nothing_to_say_or_nobody_to_hear_informative_plays_as_typical(seat, talk):
    games = [play([each, "fast"], "phone_orders", ticks=200, talk=talk) for each in (seat, "typical")]
    assert [frame.actions for frame in games[0]] == [frame.actions for frame in games[1]]


def test_informative_takes_a_phrase_file_of_the_users():
    Path("mine.toml").write_text('order = ["oi, $dish"]', encoding="utf-8")
    chats = said(play(["informative,phrases=mine.toml", "idle"], "phone_orders", ticks=300))
    assert chats and all(chat.text.startswith("oi, ") for chat in chats)


def test_lazy_only_approves_and_disapproves():
    assert {message.kind for message in said(play(["lazy,thumbs_every=2s", "fast"], ticks=400))} == {
        "approve",
        "disapprove",
    }


@pytest.mark.parametrize(
    ("answer", "kinds"), [("approve", {"approve"}), ("reject", {"disapprove"}), ("ignore", set())]
)
def test_it_answers_proposals_as_it_is_set_to(answer, kinds):
    frames = play([f"typical,proposals={answer}", "fast,interaction=supervision"], ticks=60)
    proposals = {message.id for message in said(frames, "propose", seat=1)}
    assert proposals
    assert {message.kind for message in said(frames) if message.about in proposals} == kinds


def test_under_delegation_an_agent_works_only_for_a_proxy_that_directs_it():
    def uses(seat):
        frames = play([seat, "fast,interaction=delegation"], ticks=250)
        return sum(event.chef == 1 and event.kind != "blocked" for f in frames for event in f.events)

    assert uses("typical") == 0
    assert uses("typical,directs=true") > 10


def test_a_lead_gives_tasks_to_every_other_chef():
    frames = play(["typical,directs=true", "fast", "fast"], "banquet", ticks=60, structure="hierarchical")
    assert {message.to for message in said(frames, "request")} == {1, 2}


@pytest.mark.parametrize(
    ("setting", "kinds"),
    [
        ("request_every", ["request"]),
        ("veto_every", ["veto"]),
        ("replace_every", ["replace"]),
        ("halt_every", ["halt", "resume"]),
        ("takeover_every", ["takeover", "handback"]),
        ("watch_every", ["watch", "watch"]),
        ("ask_why_every", ["ask"]),
        ("ask_advice_every", ["ask"]),
    ],
)
def test_each_kind_of_feedback_reaches_the_agent_and_takes_time(setting, kinds):
    messages = said(play([f"typical,{setting}=5s", "fast"]))
    assert [message.kind for message in messages[: len(kinds)]] == kinds
    assert all(message.seconds > 0 for message in messages)


def test_in_a_takeover_it_cooks_with_the_other_chef_while_its_own_stands():
    frames = play(["typical,takeover_every=2s,control_lasts=10s", "fast"], "asymmetric_advantages", 110)
    taken, returned = said(frames, "takeover")[0].tick, said(frames, "handback")[0].tick
    held = frames[taken + 1 : returned]
    assert {frame.actions[0] for frame in held} == {"."}
    assert any(event.chef == 1 and event.kind != "blocked" for frame in held for event in frame.events)


def test_a_script_is_sent_on_time_and_the_rating_at_the_end():
    Path("me.toml").write_text(
        'kind = "persona"\nrates = true\nscript = [\n'
        '  { at = "end", kind = "preference", value = 1 },\n'
        '  { at = "2s", kind = "forbid", task = "serve", to = 2 },\n]',
        encoding="utf-8",
    )
    messages = said(play(["me.toml", "fast"], ticks=30))
    assert [(m.tick, m.kind, m.to) for m in messages] == [
        (8, "forbid", 1),
        (29, "preference", None),
        (29, "rating", None),
    ]


@pytest.mark.parametrize(("reading_time", "tick"), [("0", 2), ("2s", 10)])
def test_it_acts_on_a_message_after_its_reading_time(reading_time, tick):
    frames = play([f"typical,follows=1,reading_time={reading_time}", Says("request", task="cook")], ticks=12)
    assert said(frames, "ack")[0].tick == tick


@pytest.mark.parametrize(
    "message", [Says("advise", task="pass tomato"), Says("chat", "could you pass me a raw tomato?")]
)
def test_it_passes_what_an_agent_asks_for_as_readily_as_it_is_set_to(message):
    def is_passed(share):
        frames = play([f"expert,follows={share}", message], "phone_orders", ticks=60)
        return any(e.kind == "put" and e.item.name == "tomato" for frame in frames for e in frame.events)

    assert is_passed(1) and not is_passed(0)


def test_it_cooks_for_an_order_that_it_is_told_of_if_it_believes_it():
    def fries_bacon(share):
        told = Says("inform", task="make bacon_roll")
        return "cook fried_bacon" in tasks(play([told, f"expert,believes={share}"], "phone_orders"), seat=1)

    assert fries_bacon(1) and not fries_bacon(0)


def test_it_asks_for_passes_and_for_room():
    asking = "talkative,speech=structured"
    assert "pass onion" in [
        each.task for each in said(play([asking, "idle"], "forced_coordination"), "request")
    ]
    Path("corridor.layout").write_text(str({"grid": "XXPXXX\nO 1 2S\nXXDXXX"}))
    assert "move" in [each.task for each in said(play([asking, "idle"], "corridor.layout", 300), "request")]
