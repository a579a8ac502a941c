"""Our engine against Overcooked-AI's: every state and reward of their games, and all their layouts."""

import gzip
import json
from hashlib import sha256
from pathlib import Path

import pytest
from bench import refusal

from coplay import Action, Notice, load_world
from coplay.importing.trial import our_text
from coplay.worlds.kitchen import MAX_POINTS

GRID = '"grid": """XXPXX\nO  2T\nX1  X\nXDXSX"""'


def games(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def assert_same_game(world, game):
    state, texts, rewards = world.start(), [], []
    letters = iter(game["actions"])
    for tick in range(game["ticks"]):
        before, (state, _) = state, world.step(state, [Action(next(letters)) for _ in state.chefs])
        texts.append(our_text(world, state))
        if state.score != before.score:
            rewards.append([tick, state.score - before.score])
    assert (texts[-1], rewards, state.score) == (game["final_state"], game["rewards"], game["score"])
    assert sha256("\n".join(texts).encode()).hexdigest() == game["states_sha256"], game["layout"]


def layout(more="", grid=GRID):
    Path("mine.layout").write_text(f"{{\n{grid},\n{more}\n}}", encoding="utf-8")
    return load_world("mine.layout")


def test_the_shipped_kitchens_play_the_39_human_games_of_2019(overcooked):
    played = games(overcooked / "human_2019.jsonl.gz")
    assert len(played) == 39
    for game in played:
        assert_same_game(load_world(game["layout"].removesuffix("_o_1order")), game)


def test_layouts_play_the_3_human_games_of_2020(overcooked):
    played = games(overcooked / "human_2020.jsonl.gz")
    assert len(played) == 3
    for game in played:
        assert_same_game(load_world(overcooked / "layouts" / f"{game['layout']}.layout"), game)


def test_layouts_play_the_77_reference_games(overcooked):
    played = games(overcooked / "reference_games.jsonl.gz")
    assert len(played) == 77
    for game in played:
        text = (overcooked / "layouts" / f"{game['layout']}.layout").read_text(encoding="utf-8")
        rule = f'{{"old_dynamics": {game["rules"] == "auto_start"},'
        Path("game.layout").write_text(text.replace("{", rule, 1), encoding="utf-8")
        assert_same_game(load_world("game.layout"), game)


def test_all_49_layouts_load(overcooked):
    worlds = {path.stem: load_world(path) for path in (overcooked / "layouts").glob("*.layout")}
    assert len(worlds) == 49
    starts = {name: our_text(world, world.start()) for name, world in worlds.items()}
    assert starts["old_dynamics_put_test"] == "2,1,N,onion#2,0,soup:oo:0"
    assert starts["tutorial_1"] == "4,3,W,-|4,1,N,-#2,2,soup:oo:0"
    assert worlds["multiplayer_schelling"].chefs == 4


def test_a_layout_without_orders_orders_all_nine_mixes():
    assert [order.pays for order in layout().start().orders] == [20] * 9


@pytest.mark.parametrize(
    ("more", "pays", "ticks"),
    [
        ('"onion_value": 21, "tomato_value": 13, "onion_time": 15, "tomato_time": 7', 34, 22),
        ('"recipe_values": [9], "recipe_times": [4], "onion_value": 1, "tomato_value": 1', 9, 4),
        ('"delivery_reward": 7, "cook_time": 3, "recipe_values": [9], "recipe_times": [4]', 7, 3),
        ('"start_bonus_orders": [{"ingredients": ["onion", "tomato"]}]', 40, 20),
        ('"start_bonus_orders": [["Onion", "Tomato"]], "order_bonus": float(\'inf\')', MAX_POINTS, 20),
    ],
)
def test_pay_and_cook_time_follow_their_precedence(more, pays, ticks):
    kitchen = layout(f'"start_all_orders": [{{"ingredients": ["tomato", "onion"]}}], {more}').kitchen
    assert [dish.pays for dish in kitchen.dishes.values()] == [pays]
    assert kitchen.recipes["1_onion_1_tomato_soup"].ticks == ticks


def test_the_pot_size_can_be_set():
    kitchen = layout('"max_num_ingredients": 4, "old_dynamics": True').kitchen
    assert {len(recipe.takes) for recipe in kitchen.recipes.values()} == {4}


def test_a_start_state_may_have_soups_in_the_hand_and_on_the_boil():
    soup = '"name": "soup", "_ingredients": [{"name": "onion"}], "_cooking_tick"'
    player = f'{{"position": (1, 1), "orientation": (1, 0), "held_object": {{{soup}: 20}}}}'
    world = layout(
        f'"start_state": {{"players": [{player}], "objects": [{{"position": (2, 0), {soup}: 5}}]}}'
    )
    state, _ = world.step(world.start(), [Action.STAY])
    assert our_text(world, state) == "1,1,E,soup:o:20#2,0,soup:o:6"


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ('"cook_time": open("touched", "w")', "line 6: open('touched', 'w') is code"),
        ('"cook_time": 2 ** 10', "line 6: 2 ** 10 is code"),
        ('"cook_time": -5', "line 6: cook_time: input should be greater than or equal to 1"),
        ('"cook_tim": 5', "line 6: unknown key 'cook_tim'. Did you mean 'cook_time'?"),
        ('"recipe_values": [1, 2]', "line 6: recipe_values: it has 2 entries for 0 orders"),
        ('"onion_value": 3', "give both onion_value and tomato_value"),
        ('"start_all_orders": [{"ingredients": ["leek"]}]', "'onion' or 'tomato', not 'leek'"),
        ('"start_all_orders": [["onion"]], "old_dynamics": True', "only a full pot starts by itself"),
        ('"cook_time": [', "Check the quotes, commas and brackets"),
    ],
)
def test_a_bad_layout_is_refused_and_never_run(more, words):
    assert words in refusal(layout, more)
    assert not Path("touched").exists()


def test_the_2019_format_plays_the_human_games_of_2019(overcooked):
    for game in games(overcooked / "human_2019.jsonl.gz")[::4]:
        with pytest.warns(Notice, match="under the 2019 rules"):
            world = layout('"start_order_list": None', f'"grid": {game["grid"]}')
        assert_same_game(world, game)


@pytest.mark.filterwarnings("ignore::coplay.Notice")
def test_a_pot_of_2019_takes_so_many_of_one_food_starts_by_itself_and_gives_nothing_before():
    world = layout(
        '"num_items_for_soup": 2, "cook_time": 4, "delivery_reward": 7',
        '"grid": ["XPX", "O1T", "D S", "XXX"]',
    )
    state = world.start()

    def after(keys):
        nonlocal state
        for key in keys:
            state, _ = world.step(state, [Action(key)])
        return our_text(world, state)

    assert after("WINII") == "1,1,N,-#1,0,soup:o:0", "empty hands do not start it"
    assert after("EINI") == "1,1,N,tomato#1,0,soup:o:0"
    assert after("SIWINI") == "1,1,N,dish#1,0,soup:o:0|1,3,tomato"
    state = state._replace(chefs=(state.chefs[0]._replace(holds=None),))
    assert after("WINI") == "1,1,N,-#1,0,soup:oo:1|1,3,tomato"
    assert (after("SWINISEI"), state.score) == ("1,2,E,-#1,3,tomato", 7)


@pytest.mark.parametrize(
    ("more", "rules", "orders", "words"),
    [
        ('"start_order_list": None', "2019", ["onion_soup", "tomato_soup"], "takes 3 of one food"),
        ('"start_order_list": ["tomato"] ', "2019", ["tomato_soup"], "the game goes on after the last"),
        (
            '"num_items_for_soup": 3, "start_all_orders": [["onion"]]',
            "2020",
            ["1_onion_soup"],
            "other keys need",
        ),
    ],
)
def test_a_layout_with_a_key_of_2019_is_told_which_rules_it_got(more, rules, orders, words):
    with pytest.warns(Notice, match=f"mine.layout: .*the {rules} rules") as notices:
        kitchen = layout(more).kitchen
    assert words in str(notices[0].message)
    assert (list(kitchen.dishes), f"the {rules} rules" in kitchen.about) == (orders, True)


def test_a_bare_grid_is_a_layout_of_2019():
    Path("bare.layout").write_text("XXPXX\nO  2O\nX1  X\nXDXSX", encoding="utf-8")
    with pytest.warns(Notice, match="2019"):
        assert list(load_world("bare.layout").kitchen.dishes) == ["onion_soup"]


def test_keys_that_overcooked_ai_lets_pass_are_passed_over_with_a_note():
    with pytest.warns(Notice, match="passed over: max_steps, potato_value"):
        forked = layout('"max_steps": 9, "potato_value": {"x": [1]}')
    assert forked.kitchen == layout().kitchen


@pytest.mark.parametrize("key", ["cook_tim", "cook_timee", "cook_tine", "cook_tiem", "Cook-time", "ook_time"])
def test_a_key_one_slip_from_a_real_one_is_refused(key):
    assert "Did you mean 'cook_time'?" in refusal(layout, f'"{key}": 5')


def test_a_forks_stations_are_named_before_its_keys_and_foods():
    fork = '"start_all_orders": [["steak"]], "chop_time": 3, "cook_times": 3'
    assert "needs a station for 'B', 'M'" in refusal(layout, fork, GRID.replace("XXPXX", "XBPMB"))


def test_a_mistake_in_a_layouts_grid_has_its_line():
    assert "line 4: grid: row 3, column 5: unknown symbol 'Q'" in refusal(
        layout, "", GRID.replace("  X", "  Q")
    )
