import pytest

from coplay import load_world
from coplay.files.shipped import shipped
from coplay.ui.art.atlas import drawings
from coplay.ui.scene.guide import how_to_cook


@pytest.mark.parametrize(
    ("world", "step"),
    [
        ("cramped_room", "Put 3 × onion in the pot."),
        ("burger_ring", "Put lettuce on the board, and hold the use key."),
        ("soup_ring", "Put what an order shows in the pot, and use it to start it. Don't let it burn."),
    ],
)
def test_the_steps_follow_the_menu(world, step):
    assert step in [text for _, text in how_to_cook(load_world(world))]


def test_every_step_has_its_sprites():
    for world in map(load_world, shipped("worlds")):
        assert {name for sprites, _ in how_to_cook(world) for name in sprites} <= set(drawings(world))
