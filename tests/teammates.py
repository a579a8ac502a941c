"""Games between real agents and a scripted person, for the tests of teamwork."""

from functools import cache

from coplay.games.setup import prepare
from coplay.match.clocks import run_virtual
from coplay.match.view import Turn
from coplay.measures.result import measure
from coplay.skills.fast_mind import FastMind
from coplay.skills.steering import Steering
from coplay.teamwork.messages import Message
from coplay.worlds.load import load_world
from coplay.worlds.state import Action
from coplay.worlds.task_events import task_of
from coplay.worlds.tasks import parse_task

world_named = cache(load_world)


class Person:
    """Sends `script[tick]`, and what `reply` makes of each message. It stands still unless it has `tasks`."""

    def __init__(self, script=None, tasks=(), works=range(10**6), reply=None, reads=range(10**6)):
        self.script, self.tasks, self.works, self.reply, self.reads = script or {}, tasks, works, reply, reads
        self.views = []

    def start(self, world, seat, seed):
        self.world, self.seed, self.cooks = world, seed, {}
        self.steering = Steering(only=tuple(parse_task(task, world) for task in self.tasks))

    def act(self, view):
        self.views.append(view)
        said = self.script.get(view.now, ())
        said = (said,) if isinstance(said, Message) else tuple(said)
        if self.reply:
            said += tuple(answer for heard in view.messages if (answer := self.reply(heard)))
        action = Action.STAY
        if self.tasks and view.chef is not None and view.now in self.works:
            cook = self.cooks.setdefault(view.chef, FastMind(self.world, view.chef, self.seed))
            cook.watch(view.state, view.events)
            action = cook.walk(view.state, cook.choose(view.state, self.steering))
        return Turn(action, said, read=view.now in self.reads)


class Played:
    def __init__(self, game, frames):
        self.path, self.world, self.frames, self.state = game.path, game.match.world, frames, frames[-1].state
        self.sent = [sent for frame in frames for sent in frame.messages]

    def said(self, *kinds, by=1):
        mine = [message for message, *_ in self.sent if message.sender == by]
        return [each for each in mine if (each.kind in kinds if kinds else each.kind != "status")]

    def kinds(self, by=1):
        """The kinds of a seat's replies, in order."""
        return [message.kind for message in self.said(by=by) if message.about is not None]

    def deeds(self, chef=1, since=0, until=None):
        """The task of each thing that a chef did at a station."""
        events = (e for frame in self.frames[since:until] for e in frame.events if e.chef == chef)
        return [str(task) for event in events if (task := task_of(event, self.world))]

    def verbs(self, chef=1, since=0, until=None):
        return {deed.split()[0] for deed in self.deeds(chef, since, until)}

    def actions(self, chef=1, since=0, until=None):
        return "".join(frame.actions[chef] for frame in self.frames[since:until])

    def tasks(self, seat=1, since=0, until=None):
        """What a seat declared that it was at, in each tick."""
        return [frame.intents[seat] and frame.intents[seat].task for frame in self.frames[since:until]]

    def notes(self, kind):
        return [note for frame in self.frames for _, note in frame.notes if note["kind"] == kind]

    def measures(self, seat=1):
        return measure(self.path).seats[seat]


def play(*seats, world="burger_ring", ticks=200, seed=0, afterwards=(), slow_mind=None, **settings):
    """Play a game. `afterwards` is seat 1's feedback at the end."""
    people = [number for number, seat in enumerate(seats, 1) if isinstance(seat, Person)]
    settings = {"ticks": ticks, "people": people or None, **settings}
    setup = prepare(world_named(world) if isinstance(world, str) else world, seats, settings, slow_mind)
    frames = []
    with setup.game(seed, "virtual", setup.new_path(seed)) as game:
        game.watchers.append(frames.append)
        run_virtual(game)
        for message in afterwards:
            game.debrief(0, [message])
    return Played(game, frames)


def request(task, **more):
    return Message("request", task=task, **more)
