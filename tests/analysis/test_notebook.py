"""The shipped notebook, in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient
from real_parts import ROOT

import coplay

AFTERWARDS = """
import asyncio
import pytest

asyncio.get_running_loop()
assert coplay.run("phone_orders", ["informative", Listener], ticks=10, tick="20ms", clock="wall").complete

own = coplay.run("phone_orders", ["informative", Listener], seed=3, latency="4s")
assert list(games.query("team == 'mine' and latency == '4s' and seed == 3").state_hash) == [own.state_hash]

small = {"worlds": "phone_orders", "teams": {"mine": ["informative", Listener]}, "seeds": 1}
first = coplay.sweep(small, workers=1).folder
assert coplay.sweep(small, workers=1).folder == first

def dishes_in(text, menu):
    return []

with pytest.warns(coplay.Notice, match="now plays otherwise"):
    assert coplay.sweep(small, workers=1).folder != first, "a change to a helper went unnoticed"
"""


def test_the_tour_runs_and_shows_pictures_tables_and_nothing_else():
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(AFTERWARDS))
    NotebookClient(notebook, timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.output_type == "stream"] == []
    assert "image/png" in outputs[0].data
    pages = "".join(output.data.get("text/html", "") for output in outputs)
    for shown in ("<td>deliveries</td>", "data:image/gif", '<progress value="35" max="35"', "data:image/svg"):
        assert shown in pages


def test_a_film_is_the_ticks_that_were_asked_for():
    from PIL import Image

    game = coplay.run("cramped_room", ["typical", "fast"], ticks=20, tick="70ms")
    coplay.watch(game, 5, 9).save("part.gif")
    assert Image.open("part.gif").n_frames == 5
    with pytest.raises(coplay.BadInput, match="ends before tick 50"):
        coplay.watch(game.recording, 50)


def test_a_seat_s_name_stays_text_in_a_result_s_table():
    game = coplay.run("cramped_room", ["typical", "fast,about=<script>"], ticks=5)
    assert "&lt;script&gt;" in game._repr_html_()
