import pytest

from coplay import load_world
from coplay.files.shipped import shipped
from coplay.human_input.keyboard.keymap import load_keymap
from coplay.human_input.keyboard.seat import Keyboard
from coplay.ui.art.atlas import drawings
from coplay.ui.scene.guide import how_to_cook


@pytest.mark.parametrize(
    ("world", "step"),
    [
        ("cramped_room", "Put 3 × onion in the pot."),
        (
            "phone_orders",
            "You lose up to 10 for an order that runs out and 10 for a dish that nobody ordered.",
        ),
        ("burger_ring", "Put lettuce on the board, and hold the use key."),
        (
            "soup_ring",
            "Put what an order shows in the pot, then press the use key with empty hands. Don't let it burn.",
        ),
    ],
)
def test_the_steps_follow_the_menu(world, step):
    assert step in [text for _, text in how_to_cook(load_world(world))]


def test_every_step_has_its_sprites():
    for world in map(load_world, shipped("worlds")):
        assert {name for sprites, _ in how_to_cook(world) for name in sprites} <= set(drawings(world))


def test_the_steps_name_the_real_key_and_only_the_stations_within_reach():
    world = load_world("phone_orders")
    chopper, fryer = (
        " ".join(text for _, text in how_to_cook(world, chef, Keyboard(load_keymap("right"))))
        for chef in (0, 1)
    )
    assert "board, and hold Right Shift" in chopper and "window" in chopper
    assert "pan" not in chopper and "extinguisher" not in chopper
    assert "pan" in fryer and "board" not in fryer and "window" not in fryer
