from itertools import pairwise

from bench import write_kitchen

from coplay import Action, load_world
from coplay.worlds.state import PLATE, Item

GRID = "#BLMP#/C1..2S/#FXE##"


def booking_world(more=""):
    source = f'[orders.tables]\ndishes = ["lettuce_burger"]\nslots = [0]\nevery = 50\nshown_to = [1]\n{more}'
    return load_world(write_kitchen(GRID, more=f"ticks = 2000\n{source}"))


def watched(world, ticks, seed=0):
    """Each state, with the events that led to it."""
    steps = [(world.start(seed), ())]
    for _ in range(ticks):
        steps.append(world.step(steps[-1][0], [Action.STAY] * 2))
    return steps


def ticks_of(kind, steps):
    return {event.order.id: state.tick for state, events in steps for event in events if event.kind == kind}


def test_a_booking_is_known_to_one_seat_until_it_opens_to_all():
    world = booking_world("notice = 30")
    steps = watched(world, 30)
    counts = [[len(world.seen_by(steps[tick][0], seat).orders) for seat in (0, 1)] for tick in (0, 29, 30)]
    assert counts == [[1, 0], [1, 0], [1, 1]]
    assert steps[30][0].orders[0].due == 30 + world.kitchen.dishes["lettuce_burger"].deadline


def test_a_booking_cannot_be_served_before_it_opens():
    world = booking_world("notice = 30")
    parts = tuple(sorted(world.kitchen.dishes["lettuce_burger"].parts))
    dish = Item(90, PLATE, tuple(Item(91 + n, part) for n, part in enumerate(parts)), parts)

    def served_in(state):
        server = state.chefs[1]._replace(facing=Action.EAST, holds=dish)
        _, events = world.step(state._replace(chefs=(state.chefs[0], server)), [Action.STAY, Action.INTERACT])
        return "served" in [event.kind for event in events]

    assert [served_in(state) for state, _ in watched(world, 30)[29:]] == [False, True]


def test_orders_come_up_to_their_spread_late_and_do_not_drift():
    opened = list(ticks_of("ordered", watched(booking_world("spread = 10"), 1020)).values())
    assert all(tick % 50 <= 10 for tick in opened) and opened[-1] >= 1000
    assert len({later - earlier for earlier, later in pairwise(opened)}) > 3


def test_a_share_of_orders_is_called_off_early_and_for_nothing():
    steps = watched(booking_world("cancelled = 0.5"), 1900)
    opened, cancelled = ticks_of("ordered", steps), ticks_of("cancelled", steps)
    assert 0.3 < len(cancelled) / len(opened) < 0.7 and not set(cancelled) & set(ticks_of("expired", steps))
    assert all(tick - opened.get(number, 0) <= 101 for number, tick in cancelled.items())
    assert not any(event.points for _, events in steps for event in events if event.kind == "cancelled")
