"""The seat of a proxy: it listens, chooses, speaks, and presses keys as a person would."""

from random import Random

from coplay.human_input.proxy.attention import Attention
from coplay.human_input.proxy.chooser import Chooser, StepwiseChooser, work_of
from coplay.human_input.proxy.key_timing import KeyTiming
from coplay.human_input.proxy.listener import ProxyListener
from coplay.human_input.proxy.persona import Persona
from coplay.human_input.proxy.signs import Signs
from coplay.human_input.proxy.speaker import Speaker
from coplay.match.seat import PromptSeat
from coplay.match.view import Intent, Note, Turn, View
from coplay.skills.predict import present
from coplay.worlds.rng import derive
from coplay.worlds.state import Action
from coplay.worlds.tasks import Task
from coplay.worlds.world import World


class Proxy(PromptSeat):
    def __init__(self, persona: Persona) -> None:
        self._given = persona

    def start(self, world: World, seat: int, seed: int) -> None:
        def rng(purpose: str) -> Random:
            return Random(derive(seed, purpose))

        self.persona = persona = self._given.drawn(rng("player")) if self._given.vary else self._given
        self._world, self._seed, self._whim = world, seed, rng("whim")
        self._fingers = KeyTiming(persona, world, rng("fingers"))
        self._chooser = self._new_chooser(seat)
        self._attention = Attention(persona, world, seed)
        self._listener = ProxyListener(persona, world, seat, rng("listener"), persona.moves == "planned")
        self._speaker = Speaker(persona, persona.reaction * persona.slowness, world, rng("speaker"))
        self._signs = None if persona.signs == "none" else Signs(persona, world, seat, rng("signs"))
        self._work = {role: work_of(role, world) for role in persona.roles}

    def act(self, view: View) -> Turn:
        if view.chef is not None and view.chef != self._chooser.fast_mind.chef:
            self._chooser = self._new_chooser(view.chef)
            self._fingers.rest(view.now)
        if view.messages:
            view = view._replace(messages=tuple(each for each in view.messages if each.kind != "status"))
        view, notes = self._attention.notice(view)
        if view.now < self._attention.reading_until:
            self._fingers.rest(self._attention.reading_until)
        chooser, listener, speaker = self._chooser, self._listener, self._speaker
        roles = self.persona.roles
        role = roles[view.now * len(roles) // self._world.ticks] if roles else None
        work = self._work[role] if role else None
        chooser.watch(view.state, view.events)

        if self._signs:
            self._signs.watch(view)
            speaker.call_out(self._signs.words())
        messages = listener.hear(view, chooser.fast_mind, work, chooser.task)
        if view.messages or not speaker.quiet:
            messages += speaker.speak(view, chooser)
            if view.now < speaker.busy_until and not self.persona.voice:
                self._fingers.rest(speaker.busy_until)
        action = self._action(view, work)
        if view.teamwork.channel == "pool":
            messages += listener.claim(chooser.task)

        job = chooser.job
        intent = Intent(job and str(job.task), job and job.station, role if work else None)
        notes += (self._player(),) if view.now == 0 and self.persona.vary else ()
        return Turn(action, tuple(messages), intent, read=listener.reads(view), notes=notes)

    def _new_chooser(self, chef: int) -> Chooser:
        kind = StepwiseChooser if self.persona.moves == "stepwise" else Chooser
        return kind(self.persona, self._world, chef, self._seed)

    def _player(self) -> Note:
        """The settings that were drawn for this game."""
        return {
            "kind": "player",
            **{name: round(getattr(self.persona, name), 4) for name in self.persona.spread},
        }

    def _action(self, view: View, work: tuple[Task, ...] | None) -> Action:
        moves = self.persona.moves
        if view.chef is None or not view.may_act or moves == "none" or self._fingers.resting(view.now):
            return Action.STAY
        state, listener = present(self._world, view), self._listener

        def meant() -> Action:
            if moves == "random":
                return self._whim.choice(list(Action))
            steering = self._attention.narrowed(listener.steering(view, work))
            if self._signs and view.chef == view.seat:
                if signing := self._signs.action(state):
                    return signing
                steering = steering._replace(off_limits=steering.off_limits.union(self._signs.counters))
            return self._chooser.action(state, steering, listener.claims(view))

        return self._fingers.press(view.now, state, view.chef, meant)
