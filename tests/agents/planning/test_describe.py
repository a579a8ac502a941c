import coplay
from coplay import Question, load_world
from coplay.agents.planning.describe import describe_kitchen, describe_question
from coplay.worlds.places import stations_within_reach


class Watcher(coplay.Agent):
    """Stands still, and keeps the description of every tick."""

    async def run(self):
        self.texts, kitchen = [], describe_kitchen(self.world)
        while True:
            self.texts.append(self.describe().removeprefix(kitchen))
            self.say("anything for me?" if self.view.now == 90 else "")
            await self.sleep(0)


def test_the_kitchen_says_who_can_reach_and_see_what():
    lines = describe_kitchen(load_world("phone_orders")).splitlines()
    first, second = (next(line for line in lines if line.startswith(f"Chef {n} can reach")) for n in (1, 2))
    assert "board" in first and "pan" not in first and "2 pan" in second and "window" not in second
    assert (
        "Only Chef 1 sees the phone orders (bacon_roll, fish_burger). Each is open for 30s. "
        "One is placed every 35s from 5s on."
    ) in lines
    assert "- fried_beef: beef, 8s at pan, burns 10s later" in lines


def test_stations_orders_and_partners_come_with_their_times():
    world = load_world("phone_orders")
    left, right = world.cookers
    partner = {"pos": (2, 2), "facing": "N", "work": ["prep chopped_onion"] * 2, "work_ticks": [60, 80]}
    question = Question(
        tick=100,
        seat=1,
        chef=1,
        chefs=[partner, {"pos": (7, 2), "facing": "N", "holds": {"name": "plate", "parts": ["bread"]}}],
        items=[
            {"name": "fried_beef", "pos": left, "due": 120},
            {"name": "fried_fish", "pos": right, "due": 84},
            {"name": "onion", "pos": (4, 2), "since": 72},
        ],
        orders=[{"dish": "beef_burger", "pays": 20, "due": 180}],
    )
    text = describe_question(world, question)
    for part in (
        "You are Chef 2",
        "beef_burger, 20s left",
        "left pan: fried_beef, ready in 5s",
        "right pan: fried_fish, ready for 4s, burns in 6s",
        "onion, for 7s (shared)",
        "Worked on: prep chopped_onion 5s ago.",
        "You: holding plate with bread",
    ):
        assert part in text


def test_a_seat_is_told_the_talk_of_both_sides_and_no_order_that_it_cannot_see():
    told, untold = Watcher(), Watcher()
    coplay.run("phone_orders", ["informative", told], ticks=100)
    coplay.run("phone_orders", [untold, blind := Watcher()], ticks=100)
    assert '"anything for me?"' in told.texts[-1] and "s Chef 1: " in told.texts[-1]
    assert "hidden from partners" in untold.texts[-1]
    orders = [line for text in blind.texts for line in text.splitlines() if not line.startswith("Soonest")]
    assert not any(dish in line for line in orders for dish in ("fish_burger", "bacon_roll"))
    assert max(map(len, told.texts)) < 1500


def test_the_text_leaves_nothing_to_guess_and_nothing_stale():
    world = load_world("told_diner")
    idle = {"pos": world.start().chefs[0].pos, "facing": "N", "doing": "serve egg_burger", "still": 20}
    own = {"pos": world.start().chefs[1].pos, "facing": "N"}
    counter = next(
        pos for pos in stations_within_reach(own["pos"], world) if world.stations[pos].kind == "counter"
    )
    talk = [
        {"id": n, "sender": 0, "tick": tick, "text": text}
        for n, (tick, text) in enumerate([(0, "old"), (470, "new")])
    ]
    asked = {
        "tick": 480,
        "seat": 1,
        "chef": 1,
        "talk": talk,
        "items": [{"name": "plate", "pos": counter, "since": 0}],
    }
    text = describe_question(
        world, Question(chefs=[idle, own], last={"heard": [{"dish": "egg_burger", "due": 560}]}, **asked)
    )
    assert "from your heard: egg_burger, 20s left" in text and "Soonest that a dish" in text
    assert '"new"' in text and '"old"' not in text and "heading to" not in text and "UNUSED for 120s" in text
    busy = describe_question(world, Question(chefs=[idle | {"still": 0}, own], **asked))
    assert "heading to serve." in busy  # Nobody is known to have ordered that dish.
    assert "in the bin costs 15" in describe_kitchen(world)
