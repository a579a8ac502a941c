import json
from pathlib import Path

import pytest
from bench import refusal, write_kitchen
from damage import damaged_data, damaged_text, saved_as
from hypothesis import given, settings
from hypothesis import strategies as st

from coplay import Action, BadInput, load_world
from coplay.files.shipped import shipped
from coplay.worlds.feasibility import Feasibility
from coplay.worlds.load import build_world

GOOD = "#BLMP#/C1..2F/#SXE##"
LAYOUT = """{
    "grid": '''XXPXX
               O  2T
               X1  X
               XDXSX''',
    "start_all_orders": [{"ingredients": ["onion", "tomato"]}, {"ingredients": ["onion"]}],
    "start_state": {"players": [{"position": [1, 1], "orientation": [0, 1], "held_object": {"name": "dish"}}],
        "objects": [{"name": "soup", "position": [2, 0], "_ingredients": ["onion"], "_cooking_tick": 3}]},
    "recipe_values": [10, 20], "onion_time": 15, "tomato_time": 7,
}"""


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ("#BLMP#/C1..2F/#SXE#", "line 5: grid: row 3: it has 5 cells and the others have 6"),
        ("#BLMP#/C1..2./#SXE##", "line 4: grid: row 2, column 6: there is a gap in the wall"),
        ("#BLMP#/C1.?2F/#SXE##", "line 4: grid: row 2, column 4: unknown symbol '?'. The menu has B bread"),
        ("#BLMP#/C1..2F/#sXE##", "line 5: grid: row 3, column 2: unknown symbol 's'. Did you mean 'S'"),
        ("#BLMP#/C1\t2F/#SXE##", "line 4: grid: row 2, column 3: a tab"),
        ("#BLMP#/C1..1F/#SXE##", "start cell 1 is given twice"),
        ("#BLMP#/C1..3F/#SXE##", "there is no start cell 2"),
        ("#BLMP#/C....F/#SXE##", "there is no start cell 1"),
        ("#BLMP#/C1..9F/#SXE##", "the limit of 8 chefs"),
        ("", "line 2: grid: it is empty"),
        ("#" * 65, "65 x 1 cells is over the limit of 64 x 64"),
        (
            "#BLMP#/C1..2F/##XE##",
            "nothing can be served here. For lettuce_burger, no chef can reach the window",
        ),
        ("#BLM##/C1..2F/#SXE##", "no chef can reach the plates. Put P beside"),
        ("#BLMP#/#1..2#/#SXE##", "no chef can reach the board"),
        ("#BL#/C1.F/#SP#", "there is no counter"),
        ("#BLX#P#/#1.X.2C/#SXX###", "lettuce cannot be brought to the board. Join the rooms"),
    ],
)
def test_a_bad_grid_is_refused_with_its_place(grid, words):
    assert words in refusal(load_world, write_kitchen(grid))


def recipe(name="toast", station="board", takes='"bread"', ticks=3):
    return f'[recipes.{name}]\nstation = "{station}"\ntakes = [{takes}]\nticks = {ticks}\n'


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("tiks = 5", "mine.toml: line 7: unknown key 'tiks'. Did you mean 'ticks'?"),
        ("ticks = 5\nTicks = 6", "given twice"),
        ("ticks = 1000001", "line 7: ticks: input should be less than or equal to 1000000"),
        ('tick = "-1s"', "line 7: tick: '-1s' is not a time"),
        ("tick = 100", "with its unit"),
        ("chefs = 3", "there are only 2 start cells"),
        ('kind = "agent"', "its kind is 'agent'"),
        ("ticks = ", "not valid TOML"),
        ("#" * (1 << 20), "over the limit of 1 MB"),
        (
            recipe(ticks=-3),
            "line 10: recipes.toast.ticks: input should be greater than or equal to 1, not -3",
        ),
        (
            recipe(station="bord"),
            "line 8: recipes.toast.station: no board or cooker is named 'bord'. Did you",
        ),
        (recipe(takes='"bred"'), "line 9: recipes.toast.takes: no ingredient or recipe is named 'bred'. Did"),
        (recipe("a", takes='"b"') + recipe("b", takes='"a"'), "a cycle: a takes b takes a"),
        (recipe(takes='"bread", "beef"'), "a board works on one food"),
        (recipe(takes='"lettuce"'), "makes chopped_lettuce from the same foods"),
        (recipe(takes='"plate"'), "'plate' is not a food"),
        (recipe("burnt"), "a meaning of its own"),
        (recipe(station="pan", takes='"beef", "bread"'), "would never start"),
        ('[ingredients]\nbacon = "B"', "line 8: ingredients.bacon: bread and bacon share the symbol 'B'"),
        ('[ingredients]\nbacon = "7"', "a symbol is one character other than a digit"),
        ('[stations]\ntap = { symbol = "W", kind = "dispenser" }', "line 8: stations.tap: a dispenser needs"),
        ('[dishes]\nroll = { parts = ["bread"], pays = 5 }', "line 8: dishes.roll: orders.tables draws this"),
        ('[dishes.beef_burger]\nparts = ["chopped_lettuce", "bread"]', "lettuce_burger has the same parts"),
        ('[orders.tables]\ndishes = ["beef_burgr"]', "Did you mean 'beef_burger'?"),
        ('[looks]\nbred = { color = "#ffffff" }', "Did you mean 'bread'?"),
        ("[start]\nchefs = [{ pos = [0, 0] }]", "[0, 0] is not a free floor cell"),
        ('[start]\nchefs = [{ pos = [1, 1], facing = "I" }]', "a chef faces"),
        ('[start]\nitems = [{ pos = [1, 1], name = "bread" }]', "a free counter, board or cooker"),
        ('[start]\nitems = [{ pos = [5, 1], parts = ["bread"] }]', "the pan has no recipe for bread"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_setting_is_refused_with_its_place(more, words):
    assert words in refusal(load_world, write_kitchen(GOOD, more=more))


def test_a_mistyped_name_suggests_the_nearest():
    assert "Did you mean 'cramped_room'?" in refusal(load_world, "cramped_rom")
    assert "mine.toml: line 1: menu: There is no menu named 'burger'. Did you mean 'burgers'?" in refusal(
        load_world, write_kitchen(GOOD, "burger")
    )


def test_a_users_menu_is_found_beside_the_kitchen_and_named_in_its_errors():
    Path("cafe").mkdir()
    menu = Path("cafe/toasts.toml")
    menu.write_text('menu = "burgers"\n' + recipe(), encoding="utf-8")
    kitchen = write_kitchen(GOOD, "toasts.toml", recipe("mince", takes='"beef"'), "cafe/mine.toml")
    assert {"toast", "mince", "fried_beef"} <= set(load_world(kitchen).kitchen.recipes)

    for wrong in (recipe(ticks=0), recipe(takes='"bred"'), "\n\ntiks = 3"):
        menu.write_text('menu = "burgers"\n' + wrong, encoding="utf-8")
        assert refusal(load_world, kitchen).startswith(f"{menu}: line ")
    menu.write_text('menu = "toasts.toml"', encoding="utf-8")
    assert "cycle" in refusal(load_world, kitchen)
    menu.unlink()
    assert "toasts.toml: cannot be read" in refusal(load_world, kitchen)


def test_a_changed_world_is_checked_too():
    world = load_world("forced_coordination")
    assert world.changed(chefs=1).chefs == 1  # though one chef can serve nothing there
    assert "only 2 start cells" in refusal(lambda: world.changed(chefs=3))
    assert "standing orders" in refusal(lambda: world.changed(order_every=50))
    assert "gap in the wall" in refusal(lambda: world.changed(grid="1."))


def test_the_largest_kitchen_holds_eight_chefs():
    rows = ["#BLMPCFSXE".ljust(64, "#"), "#12345678".ljust(63, ".") + "#", *[f"#{'.' * 62}#"] * 61, "#" * 64]
    world = load_world(write_kitchen("/".join(rows)))
    state, _ = world.step(world.start(), [Action.SOUTH] * 8)
    assert [chef.pos for chef in state.chefs] == [(x, 2) for x in range(1, 9)]


@pytest.mark.parametrize(
    ("grid", "lettuce", "beef"),
    [
        ("#BLMP#/C1..2F/#SXE##", (0, 1), (0, 1)),
        ("#BL#MF#/C1.#.2#/#SP####", (0,), ()),  # the beef comes over the counter
        ("#B#L#M#/C1..F2#/#SPX###", (0,), ()),  # or goes into a pan between the rooms
        ("#B#L#MF#/C1..X.2P/#SPX####", (0,), None),  # but not over a bin
        ("#B#M#L##/F1..C.2#/#SPX####", (), (0,)),  # a board passes on what it chops
    ],
)
def test_who_can_make_a_dish(grid, lettuce, beef):
    verdicts = Feasibility(load_world(write_kitchen(grid)).kitchen).verdicts()
    found = [verdicts[dish] for dish in ("lettuce_burger", "beef_burger")]
    assert [None if verdict.lack else verdict.alone for verdict in found] == [lettuce, beef]


@pytest.mark.parametrize("way", saved_as)
def test_files_as_people_save_them_give_the_same_kitchen(way):
    menu = shipped("worlds/menus")["burgers"].read_text(encoding="utf-8")
    kitchen = 'menu = "menu.toml"\ngrid = """\n' + GOOD.replace("/", "\n") + '\n"""\n'
    results = []
    for save in (str.encode, saved_as[way]):
        for name, text in {"menu.toml": menu, "mine.toml": kitchen, "mine.layout": LAYOUT}.items():
            Path(name).write_bytes(save(text))
        results.append([load_world(name).kitchen for name in ("mine.toml", "mine.layout")])
    assert results[0] == results[1]


def test_names_may_be_in_any_letter_case():
    clean = load_world(write_kitchen(GOOD, more=recipe())).kitchen
    assert load_world(write_kitchen(GOOD, "BURGERS", recipe().upper())).kitchen == clean
    assert load_world("Cramped Room").name == "cramped_room"


def plays_or_is_refused(load, *arguments):
    try:
        world = load(*arguments)
    except BadInput as error:
        assert str(error).startswith(str(arguments[-1]))
        return
    state = world.start()
    for key in "INIWISIEII":
        state, _ = world.step(state, [Action(key)] * world.chefs)
    assert state.tick == 10


WHOLE = Path(shipped("worlds/menus")["burgers"]).read_text(encoding="utf-8")
WHOLE = 'grid = """\n' + GOOD.replace("/", "\n") + '\n"""\n' + WHOLE


@settings(max_examples=300)
@given(
    st.tuples(st.just("fuzz.toml"), damaged_text(WHOLE))
    | st.tuples(st.just("f.layout"), damaged_text(LAYOUT))
)
def test_a_damaged_file_plays_or_is_refused(file):
    Path(file[0]).write_bytes(file[1])
    plays_or_is_refused(load_world, file[0])


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_table_plays_or_is_refused(data):
    Path("start.layout").write_text(LAYOUT, encoding="utf-8")
    world = load_world(data.draw(st.sampled_from(["phone_orders", "start.layout"])))
    table = data.draw(damaged_data(json.loads(world.kitchen.model_dump_json())))
    plays_or_is_refused(build_world, table, "the header")
