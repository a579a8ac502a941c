"""What a proxy says, signals and misses must be enough to work out the truth."""

import re
from random import Random

import pytest
from suite_games import frames_of

import coplay
from coplay.human_input.proxy.phrases import Phrases
from coplay.human_input.proxy.references import References
from coplay.human_input.proxy.talk_settings import TalkSettings
from coplay.measures.facts import OVERLOOKED
from coplay.suite.scenarios import load_suite
from coplay.worlds.choices import choices_among
from coplay.worlds.poses import POSES, poses_of
from coplay.worlds.state import Order

SCENARIOS = {each.name: each for each in load_suite().scenarios_of(load_suite().families)}
PLAIN_WORDS = Phrases(
    guests=[f"g{number}" for number in range(16)],
    regular=["$what"],
    described=["$first&$second"],
    same=["$that"],
    varied=["$that -$old +$new"],
    mixed=["$that -$old +$donor"],
    had=["had:$who"],
    usual=["usual:$who"],
    own_usual=["usual:own"],
    last=["back:1"],
    before_last=["back:2"],
)


def test_every_reference_leads_to_the_dish_that_was_ordered():
    world, rng = SCENARIOS["told_1"].with_ceiling().world, Random(0)
    foods = {
        dish: set(each) for dish, each in choices_among(world.kitchen, tuple(world.kitchen.dishes)).items()
    }
    settings = TalkSettings(phrases=PLAIN_WORDS, refers=0.9, rewords=0.9)
    references, had, usuals, forms = References(settings, world, rng), [], {}, set()

    def meant(words, guest):
        kind, _, which = words.partition(":")
        forms.add(kind)
        if kind == "back":
            return had[-int(which)][1]
        if kind in ("had", "usual"):
            return dict(had)[which] if kind == "had" else usuals[guest if which == "own" else which]
        return set(re.split("[ &]", words)) & set(world.kitchen.ingredients)

    for number in range(200):
        dish = rng.choice(list(foods))
        if regular := references.of_regular(dish):
            usuals[regular["guest"]] = foods[dish]
            continue
        words = references.of_order(Order(number, dish, 1), [], 0)
        that, *change = re.split(" [-+]", words["what"])
        found = meant(that, words["guest"])
        if change:
            kept = found - {change[0]}
            found = next(
                each for each in foods.values() if kept < each and each - kept <= meant(change[1], "")
            )
        assert found == foods[dish], words
        had.append((words["guest"], found))
    assert {"back", "had", "usual"} < forms


def test_a_sign_means_one_dish_all_game_and_another_in_the_next():
    setup, codes = SCENARIOS["convention_4"].with_ceiling(), []
    in_dishes = {food for recipe in setup.world.kitchen.recipes.values() for food in recipe.takes}
    for seed in (0, 1):
        code, sign = {}, []
        for event in (event for frame in frames_of(setup, seed) for event in frame.events):
            if event.kind == "put" and event.item.name in set(setup.world.kitchen.ingredients) - in_dishes:
                sign.append((event.item.name, event.pos))
            elif event.kind in ("served", "expired"):
                assert not sign or code.setdefault(tuple(sign), event.order.dish) == event.order.dish
                sign = []
        assert len(set(code.values())) == len(code) > 4
        codes.append(code)
    assert codes[0] != codes[1]


def test_signs_that_the_kitchen_has_no_means_for_are_refused_with_the_cause(tmp_path):
    with pytest.raises(coplay.BadInput, match="ingredients that no dish takes"):
        coplay.run("phone_orders", seats=["typical,signs=two_counters", "fast"], out=tmp_path)


def test_it_misses_just_the_orders_that_open_while_it_stands_in_one_of_two_ways():
    scenario = SCENARIOS["unaware_1"]
    setup, partner = scenario.with_floor("fast_mind"), 1 - scenario.index
    frames = frames_of(setup, seed=1)
    missed = {
        key
        for each in frames
        for _, note in each.notes
        if note["kind"] == OVERLOOKED
        for key in note["orders"]
    }
    stood = {
        event.order.id: set(poses_of(frame.state.chefs[partner], setup.world))
        for frame in frames[:-1]
        for event in frame.events
        if event.kind == "ordered"
    }
    assert 0 < len(missed) < len(stood)
    assert any(
        all((key in missed) == bool(poses & {one, other}) for key, poses in stood.items())
        for one in POSES
        for other in POSES
    )


def test_it_never_does_the_work_that_it_leaves_and_sets_aside_what_it_fetches_by_mistake():
    scenario = SCENARIOS["watched_1"]
    frames = frames_of(scenario.with_ceiling(), ticks=400)
    own = [event for frame in frames for event in frame.events if event.chef == 1 - scenario.index]
    assert any(each.kind == "made" for each in own) and not any(
        each.kind == "loaded" and each.into for each in own
    )
    raw = scenario.with_ceiling().world.kitchen.ingredients
    assert any(each.kind == "put" and each.item.name in raw for each in own)
