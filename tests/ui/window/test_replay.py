import pytest
from bench import write_kitchen
from PIL import Image, ImageChops, ImageStat

import coplay
from coplay.files.shipped import shipped
from coplay.match.recording import open_recording
from coplay.ui.scene import timeline
from coplay.ui.window.canvas import wrapped
from coplay.ui.window.pictures import _film, export_gif, render, screenshot
from coplay.ui.window.replay import Viewer


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    result = coplay.run(
        "phone_orders", ["informative", "dual"], ticks=120, out=tmp_path_factory.mktemp("games")
    )
    return open_recording(result.recording)


def test_the_keys_pause_step_seek_and_change_the_speed(recording):
    viewer = Viewer(recording)
    ticks = []
    for key in ("right", "right", "left", "page down", "5", "end", "right", "home", "left", "seek:33"):
        viewer.press(key)
        ticks.append(viewer.tick)
    assert ticks == [1, 2, 1, 21, 60, 120, 120, 0, 0, 33]
    viewer.update()
    viewer.update()
    assert viewer.tick == 33
    viewer.press("up")
    viewer.press("space")
    viewer.update()
    assert (viewer.speed, viewer.tick > 33) == (2, True)


def test_going_back_past_what_is_kept_gives_the_same_moment(recording, monkeypatch):
    monkeypatch.setattr(timeline, "_KEPT", 10)
    line = timeline.Timeline(recording)
    early = line.at(40)
    assert line.at(120) != early == line.at(40)
    assert early.minds[1]["plan"]


@pytest.mark.parametrize("size", [(1, 1), (320, 200), (500, 900), (2560, 1080)])
def test_the_viewer_draws_at_any_size(recording, size):
    viewer = Viewer(recording)
    viewer.seek(60)
    assert screenshot(viewer, size).size == size


def test_a_gif_shows_what_was_drawn_and_lasts_as_long_as_the_game(recording, tmp_path):
    export_gif(recording, tmp_path / "game.gif", 40, 47)
    gif, total = Image.open(tmp_path / "game.gif"), 0
    for number in range(gif.n_frames):
        gif.seek(number)
        total += gif.info["duration"]
    *_, (drawn, _) = _film(recording, 40, 47)
    assert total == 8 * 250
    assert max(ImageStat.Stat(ImageChops.difference(gif.convert("RGB"), drawn)).mean) < 4


def test_every_shipped_kitchen_renders_and_has_its_picture_in_the_docs():
    from real_parts import ROOT

    for name in shipped("worlds"):
        world = coplay.load_world(name)
        image = render(world, world.start(0), cell=56)
        assert image.size == Image.open(ROOT / f"docs/images/kitchens/{name}.png").size, (
            "run docs/pictures.py"
        )


def test_a_rendering_changes_with_the_state_and_only_with_it():
    world = coplay.load_world("cramped_room")
    start = world.start(0)
    moved, _ = world.step(start, [coplay.Action.EAST] * 2)
    assert render(world, start).tobytes() == render(world, start).tobytes() != render(world, moved).tobytes()


def test_the_largest_kitchen_fits_the_window():
    rows = ["#BLMPCFSXE" + "#" * 54, "#12345678" + "." * 54 + "#", *["#" + "." * 62 + "#"] * 61, "#" * 64]
    result = coplay.run(write_kitchen("/".join(rows)), ["idle"] * 8, ticks=2)
    image = screenshot(Viewer(open_recording(result.recording)))
    assert len(image.getcolors(1 << 20)) > 500


def test_long_and_odd_text_is_wrapped_and_cut():
    lines = wrapped("nul\0 " + "w" * 200 + " \U0001f600 end", 14, False, 100, 3)
    assert (len(lines), lines[0], lines[-1][-1]) == (3, "nul", "…")
