"""The fast mind with no dialogue and no slow mind, on which the floors and the ceiling are built."""

from coplay.match.seat import Seat
from coplay.match.view import Intent, Turn, View
from coplay.skills.fast_mind import FastMind
from coplay.skills.steering import Steering
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import order_to_come, timely
from coplay.worlds.state import Order
from coplay.worlds.world import World


class SteeredSeat(Seat):
    """A subclass says in each tick how the fast mind is steered, and what it tells the team."""

    def __init__(self, settings: object = None) -> None:
        """This class itself has no settings, and leaves the fast mind unsteered."""

    def start(self, world: World, seat: int, seed: int) -> None:
        self.world, self.seat = world, seat
        self._fast = FastMind(world, seat, seed)

    def see(self, view: View) -> None:
        self._view = view

    def collect(self) -> Turn:
        view = self._view
        self._fast.watch(view.state, view.events)
        steering, messages = self.decide(view)
        job = self._fast.choose(view.state, steering)
        intent = Intent(str(job.task), job.station) if job else Intent()
        return Turn(self._fast.walk(view.state, job), messages, intent)

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        return Steering(), ()


def cooking_for(orders: tuple[Order, ...], next_dish: str | None, view: View, world: World) -> Steering:
    """The steering that puts these unseen orders first, and then has the dish of the next one ready."""
    urgent = tuple(dict.fromkeys(order.dish for order in orders if order.opened <= view.now))
    coming = (order_to_come(world, next_dish),) if next_dish else ()
    return Steering(heard=timely(orders, view.now) + coming, dishes=urgent)
