import pytest

from coplay import load_world
from coplay.human_input.keyboard.keymap import load_keymap
from coplay.human_input.keyboard.seat import Keyboard
from coplay.match.delay import parse_delay
from coplay.match.match import Match
from coplay.match.seat import SeatSetup
from coplay.match.view import Turn
from coplay.teamwork.agreements import status_of
from coplay.teamwork.messages import Binding, Message, Topic
from coplay.teamwork.settings import Teamwork
from coplay.ui.scene.scene import Scenes
from coplay.worlds.state import Action, Chef, Item
from coplay.worlds.tasks import Task


class Desk:
    """A keyboard in seat 1 of a real match, on a clock that moves a tick at a time."""

    def __init__(self, world="burger_ring", agents=1, see="0", **teamwork):
        setups = [
            SeatSetup("keyboard", "person", see=parse_delay(see)),
            *[SeatSetup("dual", "agent")] * agents,
        ]
        self.match = Match(load_world(world), setups, 0, Teamwork(**teamwork))
        self.now = 0.0
        self.keyboard = Keyboard(clock=lambda: self.now, latency_ms=1000)
        self.keyboard.start(self.match.world, 0, 0)
        self.keyboard.see(self.match.views[0])

    def tap(self, *keys):
        for key in keys:
            self.keyboard.press(key)
            self.keyboard.release(key)

    def tick(self, partner_says=()):
        self.now += self.match.world.tick_ms / 1000
        others = [Turn(message=partner_says), *[None] * (len(self.match.setups) - 2)]
        frame = self.match.advance([self.keyboard.collect(), *others])
        self.keyboard.see(self.match.views[0])
        return frame

    def actions(self, ticks):
        return "".join(self.tick().actions[0] for _ in range(ticks))

    def says(self, *keys):
        self.tap(*keys)
        return [sent.message for sent in self.tick().messages]

    def stand(self, pos, facing, holds=None):
        state = self.match.state
        self.match.state = state._replace(chefs=(Chef(pos, facing, holds), *state.chefs[1:]))
        self.actions(4)


def test_taps_shorter_than_a_tick_are_played_one_a_tick_and_two_at_most():
    desk = Desk()
    desk.tap("left", "space", "right")
    assert desk.actions(3) == "WI."


def test_a_held_direction_repeats_only_after_200_ms():
    desk = Desk("soup_ring")
    desk.now = -0.01
    desk.keyboard.press("down")
    desk.now = -0.06
    assert desk.actions(4) == "S.SS"
    desk.keyboard.release("down")
    assert desk.actions(1) == "."


def test_the_systems_own_repeats_add_no_presses():
    desk = Desk()
    for _ in range(5):
        desk.keyboard.press("space")
    assert desk.actions(3) == "I.."


def test_the_newest_held_direction_wins_and_the_older_goes_on_after_it():
    desk = Desk()
    desk.keyboard.press("down")
    desk.keyboard.press("right")
    assert desk.actions(3) == "SEE"
    desk.keyboard.release("right")
    assert desk.actions(1) == "S"
    desk.keyboard.release_all()
    assert desk.actions(1) == "."


@pytest.mark.parametrize("see", ["0", "750ms"])
def test_held_interact_chops_to_the_end_and_does_not_pick_up(see):
    desk = Desk(see=see)
    desk.stand((1, 5), Action.SOUTH, Item(99, "lettuce"))
    desk.keyboard.press("space")
    assert desk.actions(14) == "I" * 9 + "." * 5
    assert desk.match.state.items[1, 6].name == "chopped_lettuce"


def test_held_interact_does_not_put_down_and_pick_up_in_turn():
    desk = Desk()
    desk.stand((2, 5), Action.SOUTH, Item(99, "lettuce"))
    desk.keyboard.press("space")
    assert desk.actions(4) == "I..."


@pytest.mark.parametrize(
    ("keys", "kind", "task", "value"),
    [
        ("1", "request", "prep", None),
        ("7", "request", "make lettuce_burger", None),
        ("r2", "replace", "cook", None),
        ("f3", "forbid", "plate", None),
        ("q", "ask", None, Topic.WHY),
        ("c", "ask", None, Topic.ABILITIES),
        ("u", "ask", None, Topic.ADVICE),
        ("y", "approve", None, None),
        ("n", "disapprove", None, None),
        ("x", "veto", None, None),
        ("l", "watch", None, 1),
        ("=", "latency", None, 2000),
        ("-", "latency", None, 500),
    ],
)
def test_a_hotkey_sends_its_message(keys, kind, task, value):
    assert [(m.kind, m.task, m.value) for m in Desk().says(*keys)] == [(kind, task, value)]


@pytest.mark.parametrize(
    ("keys", "kinds"),
    [("h", ["halt", "resume"]), ("t", ["takeover", "handback"]), ("f3", ["forbid", "allow"])],
)
def test_pressing_again_undoes(keys, kinds):
    desk = Desk()
    assert [desk.says(*keys)[0].kind for _ in range(4)] == kinds * 2


def test_during_a_takeover_the_keys_move_the_partners_chef():
    desk = Desk()
    desk.says("t")
    desk.tap("left")
    assert desk.tick().actions == (Action.STAY, Action.WEST)


def test_the_task_menu_turns_pages_and_escape_closes_it_without_pausing():
    desk = Desk("soup_ring")
    desk.tap("r")
    assert desk.keyboard.prompt()["choices"][0] == (["1"], "prep")
    assert desk.keyboard.press("escape") is None
    assert desk.keyboard.prompt() is None
    assert [(m.kind, m.task) for m in desk.says("z", "1")] == [("request", "prep chopped_lettuce")]


def test_thumbs_settle_the_open_proposal_and_then_speak_of_the_present_task():
    desk = Desk()
    proposal = desk.tick(Message("propose", task="cook fried_beef")).messages[0].message
    assert [(m.about, m.to) for m in desk.says("y")] == [(proposal.id, 1)]
    assert desk.says("y")[0].about is None


def test_private_orders_are_called_out_with_their_deadlines():
    desk = Desk("phone_orders")
    assert desk.says("o") == []
    assert "no private order" in desk.keyboard.prompt()["text"]
    while not (private := [order for order in desk.match.state.orders if order.shown_to]):
        desk.tick()
    assert [(m.kind, m.task, m.value) for m in desk.says("o")] == [
        ("inform", f"make {private[0].dish}", private[0].due)
    ]


def test_with_a_pool_tasks_are_posted_claimed_and_released():
    desk = Desk(channel="pool")
    post = desk.says("2")[0]
    assert post.kind == "post"
    assert [(m.kind, m.about) for m in desk.says("g", "2")] == [("claim", post.id)]
    assert desk.says("g", "2")[0].kind == "release"


def test_the_inbox_opens_on_its_key():
    desk = Desk(delivery="inbox")
    desk.tick("hello")
    assert (desk.keyboard.view.unread, desk.keyboard.view.messages) == (1, ())
    desk.says("i")
    assert [message.text for message in desk.keyboard.view.messages] == ["hello"]


def test_the_addressee_goes_round_the_other_seats():
    desk = Desk("banquet", agents=3)
    assert [desk.says("v", "x")[0].to for _ in range(4)] == [1, 2, 3, None]


def test_keys_that_reach_nobody_are_not_offered_and_say_so():
    desk = Desk(talk="off", control=False)
    assert [caps for caps, _ in desk.keyboard.card()] == [["Y"], ["N"], ["L"], ["="], ["−"]]
    desk.keyboard.say("hello", 1.234)
    assert "nobody" in desk.keyboard.prompt()["text"]
    (sent,) = desk.tick().messages
    assert (sent.reached, sent.message.seconds) == ((), 1.23)


def test_a_command_taken_off_the_key_map_does_nothing():
    desk = Desk()
    keyboard = Keyboard(load_keymap().without("halt"))
    keyboard.start(desk.match.world, 0, 0)
    keyboard.see(desk.keyboard.view)
    for key in ("h", "=", "no such key"):
        keyboard.press(key)
    assert keyboard.collect() == Turn()


def test_any_agent_can_be_asked_for_advice_and_for_its_needs():
    assert [message.topic for message in Desk().says("u", "j")] == [Topic.ADVICE, Topic.NEEDS]


def test_keys_ask_for_errands_and_routines_and_take_them_back():
    desk = Desk()
    desk.tap("b")
    assert desk.keyboard.prompt()["choices"][0] == (["1"], "pass me a plate")
    said = desk.says("1", "k", ".", "1", ",", "backspace")
    assert [(each.kind, each.task, each.cancels_all) for each in said] == [
        ("request", "pass plate", False),
        ("request", "move", False),
        ("routine", "prep", False),
        ("cancel", None, False),
        ("cancel", None, True),
    ]


def test_the_forbid_key_lifts_a_rule_that_was_made_in_words():
    desk = Desk()
    desk.tick(partner_says=status_of([], [(Binding.RULE, Task("prep"))]))
    assert [(each.kind, each.task) for each in desk.says("f", "1")] == [("allow", "prep")]


def test_the_screen_lists_what_stands_until_one_key_lifts_it():
    desk = Desk()
    scenes, shown = Scenes(desk.match.world), []
    desk.keyboard.watchers.append(lambda view: shown.append(scenes.see(view)["standing"]))
    bonds = [(Binding.ROUTINE, Task("cook", "fried_beef")), (Binding.CLAIM, Task("plate"))]
    desk.tick(partner_says=status_of([], bonds))
    desk.says("f", "1", "b", "1")
    assert [each[1:] for each in shown[-1]] == [
        ("Rule", "no chopping"),
        ("Routine", "frying beef"),
        ("Claim", "I'm plating"),
        ("Asked", "pass me a plate"),
    ]
    desk.says("backspace")
    desk.tick(partner_says=status_of(bonds, []))
    assert shown[-1] == []


def test_an_interaction_that_does_nothing_is_explained_for_a_moment():
    desk = Desk()
    scenes, shown = Scenes(desk.match.world), []
    desk.keyboard.watchers.append(
        lambda view: shown.append(scenes.see(view, (), desk.keyboard.tried())["hints"])
    )
    desk.stand((1, 1), Action.WEST)
    desk.says("space")
    assert not any(shown)
    desk.says("space")
    assert [(int(hint.x), int(hint.y), hint.text) for hint in shown[-1]] == [(0, 1, "Your hands are full")]
    desk.actions(8)
    assert shown[-1] == []
