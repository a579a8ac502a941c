import io
import json
import random
import subprocess
import sys

import pytest
from bench import Bench, write_kitchen
from PIL import Image

from coplay import Action, BadInput, load_world, open_recording, run
from coplay.files.shipped import of_suites, shipped
from coplay.match.match import Match
from coplay.match.seat import SeatSetup
from coplay.match.view import Turn
from coplay.teamwork.messages import KINDS, Message
from coplay.teamwork.settings import Teamwork
from coplay.ui.art.atlas import Drawing, atlas, drawings, picture
from coplay.ui.art.foods import food
from coplay.ui.art.sounds import wav
from coplay.ui.scene.looks import SHAPES, Appearance, food_looks
from coplay.ui.scene.points import POP_MS
from coplay.ui.scene.scene import Scenes, overview, stage, still
from coplay.ui.scene.sounds import SOUNDS
from coplay.ui.scene.talk import words

STRANGE = """
[ingredients]
zorblat = "Z"
quince = "Q"
[recipes]
diced_zorblat = { station = "board", takes = ["zorblat"], ticks = 2 }
[looks]
quince = { color = "#123456", shape = "egg" }
"""


def duo(world, **teamwork):
    return Match(
        load_world(world), [SeatSetup("a", "person"), SeatSetup("b", "agent")], 0, Teamwork(**teamwork)
    )


def sprites(scene):
    return [thing.sprite for thing in scene["things"]]


def seen(bench):
    return Scenes(bench.world).see(still(bench.state))


@pytest.mark.parametrize("name", shipped("worlds"))
def test_every_sprite_that_a_scene_names_is_in_the_atlas(name):
    world, rng = load_world(name), random.Random(0)
    scenes, state = Scenes(world), world.start(0)
    named = {tile.sprite for tile in stage(world)["tiles"]}
    for _ in range(1500):
        state, events = world.step(state, [Action(rng.choice("NSEWII")) for _ in state.chefs])
        scene = scenes.see(still(state)._replace(events=events))
        named.update(sprites(scene))
        for ticket in scene["tickets"]:
            named.update(thing.sprite for each in (ticket["dish"], *ticket["needs"]) for thing in each)
    assert named <= set(drawings(world))
    assert json.loads(json.dumps(scene))["tick"] == 1500


def test_a_private_order_is_only_in_the_scene_of_the_seat_that_sees_it():
    match = duo("phone_orders")
    while not any(order.shown_to for order in match.state.orders):
        match.advance([None, None])
    mine, theirs = (Scenes(match.world).see(view) for view in match.views)
    (private,) = [ticket for ticket in mine["tickets"] if ticket["private"]]
    assert private["label"] not in json.dumps(theirs)


def test_a_ticket_is_urgent_with_under_a_quarter_of_its_time_left():
    world = load_world("burger_ring")
    state = world.start(0)
    timed = state.orders[0]._replace(opened=20, due=120)
    orders = (timed, timed._replace(due=None))
    tickets = [Scenes(world).see(still(state._replace(tick=t, orders=orders)))["tickets"] for t in (95, 96)]
    assert [[each["urgent"] for each in both] for both in tickets] == [[False, False], [True, False]]


def test_drawing_on_a_sprite_leaves_the_next_one_as_it_was():
    drawing = drawings(load_world("cramped_room"))["sign/coin"]
    before = picture(drawing).tobytes()
    picture(drawing).paste("red", (0, 0, 99, 99))
    assert picture(drawing).tobytes() == before


def test_a_chef_glides_from_where_it_was():
    match = duo("burger_ring")
    scenes = Scenes(match.world)
    scenes.see(match.views[0])
    match.advance([Turn(Action.EAST), None])
    chefs = {
        t.sprite: (t.dx, t.dy) for t in scenes.see(match.views[0])["things"] if t.sprite.startswith("chef")
    }
    assert chefs == {"chef/0/E/stand": (-1, 0), "chef/1/N/stand": (0, 0)}


def test_a_pan_shows_its_progress_then_a_tick_a_warning_and_flames():
    bench = Bench("burgers", "MFPSBE")
    bench.use("MF")
    due = bench.on("F").due
    bench.wait_until(due - 15)
    assert [(bar.kind, bar.fill) for bar in seen(bench)["bars"]] == [("work", 0.5)]
    for after, sign in ((0, "sign/ready"), (30, "sign/warning"), (40, "sign/fire")):
        bench.wait_until(due + after)
        assert sign in sprites(seen(bench))


def test_points_pop_up_and_go():
    bench = Bench("classic", "OPDS", '[stations]\nwall = { symbol = "#", kind = "counter" }')
    bench.use("OP", times=3)
    bench.wait_until(bench.on("P").due)
    bench.use("DPS")
    scenes, view = Scenes(bench.world), still(bench.state)
    assert [pop.text for pop in scenes.see(view._replace(events=tuple(bench.events)))["pops"]] == ["+20"]
    assert scenes.see(view._replace(now=view.now + POP_MS // 150 + 1))["pops"] == []


def test_a_proposal_counts_down_and_talk_shows_as_a_bubble_and_a_line():
    match = duo("burger_ring")
    scenes = Scenes(match.world, ["You", "Robo"])
    match.advance([None, Turn(message=Message("propose", task="cook fried_beef", value=9))])
    scene = scenes.see(match.views[0])
    assert scene["proposal"] == "Robo: Shall I fry some beef? (goes ahead in 2 s)"
    assert scene["bubbles"][0].text == scene["chat"][0].text == "Shall I fry some beef?"
    for _ in range(16):
        match.advance([None, None])
    scene = scenes.see(match.views[0])
    assert (scene["proposal"], scene["bubbles"], len(scene["chat"])) == ("", [], 1)


def test_the_scene_says_whose_turn_it_is():
    match = duo("burger_ring", turns="one_at_a_time")
    assert [Scenes(match.world).see(view)["notice"] for view in match.views] == ["", "It is Chef 1's turn."]


def test_every_kind_of_message_has_words():
    wordless = KINDS - {"chat", "brief", "ask", "answer", "comment", "status"}
    assert len({words(Message(kind, task="tidy", value=1)) for kind in wordless} - {"…"}) == len(wordless)


def test_an_unknown_ingredient_gets_a_look_of_its_own_which_follows_it_to_the_board():
    looks = food_looks(load_world(write_kitchen("#ZQCFLM#/B1....2S/###PEX##", more=STRANGE)))
    assert (looks["zorblat"].tag, looks["diced_zorblat"].tag) == ("Zo", "Zo")
    assert looks["zorblat"].color == looks["diced_zorblat"].color
    assert looks["zorblat"].shape != looks["diced_zorblat"].shape
    assert looks["quince"] == Appearance("egg", "#123456")


def test_shapes_and_chefs_differ_even_in_one_colour():
    shapes = {picture(Drawing(food, (Appearance(shape, "#808080"),))).tobytes() for shape in SHAPES}
    assert len(shapes) == len(SHAPES)
    chefs = drawings(load_world("banquet"), hats=["grey"] * 4)
    assert len({picture(chefs[f"chef/{index}/S/stand"]).getchannel("A").tobytes() for index in range(4)}) == 4


def test_the_atlas_holds_each_sprite_where_its_index_says_with_the_hats_asked_for():
    world = load_world("cramped_room")
    png, index = atlas(world, hats=["green", "blue"])
    x, y = index["sprites"]["chef/0/S/stand"]
    cut = Image.open(io.BytesIO(png)).crop((x, y, x + index["side"], y + index["side"])).tobytes()
    assert cut == picture(drawings(world, ["green"])["chef/0/S/stand"]).tobytes()
    assert cut != picture(drawings(world)["chef/0/S/stand"]).tobytes()
    with pytest.raises(BadInput, match="Did you mean 'green'"):
        atlas(world, hats=["gren"])


def test_a_server_can_use_the_scene_the_atlas_and_the_keyboard_without_pygame():
    code = "import sys, coplay.ui.scene.scene, coplay.ui.art.atlas, coplay.ui.scene.minds\n"
    code += "import coplay.human_input.keyboard.seat\n"
    assert subprocess.run([sys.executable, "-c", code + "sys.exit('pygame' in sys.modules)"]).returncode == 0


def test_every_shipped_food_has_a_drawing_that_no_other_in_its_kitchen_has():
    for name in (*shipped("worlds"), *of_suites("worlds")):
        looks = food_looks(load_world(name))
        assert not [food for food, look in looks.items() if look.tag], name
        assert len(set(looks.values())) == len(looks), name


def test_a_game_sounds_like_what_happens_in_it_and_its_tally_adds_up():
    recording = open_recording(run("burger_ring", ["novice", "dual"], seed=1).recording)
    scenes, heard = Scenes(recording.world), set()
    for frame in recording.frames():
        scene = scenes.see(overview(frame, recording.header.teamwork), others=[0])
        heard.update(scene["sounds"])
    assert heard >= {"take", "chop", "fry", "order", "served", "hurry"}
    assert sum(points for _, points in scenes.points.tally()) == scene["score"]
    assert "orders that you did not see" not in dict(scenes.points.tally())
    assert len({wav(sound) for sound in SOUNDS}) == len(SOUNDS)
