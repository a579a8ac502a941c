"""A language model as one seat's planner: a question becomes a prompt, and the reply a checked plan."""

from concurrent.futures import Future
from contextlib import suppress

from coplay.agents.models.client import ModelClient
from coplay.agents.models.reply import Prompt, Reply, prompt_text, turns_of
from coplay.agents.planning.plan import Answer
from coplay.agents.planning.prompt import prompter_for
from coplay.agents.planning.question import Question, SeenChef
from coplay.agents.profile import Profile
from coplay.worlds.world import World


def answer_of(reply: Reply, prompt: Prompt) -> Answer:
    """A reply as the thought queue takes it, with no plan yet."""
    capped = reply.fault == "cap"
    return Answer(
        error=reply.error,
        seconds=reply.seconds,
        prompt=None if capped else prompt_text(prompt.messages),
        raw=reply.text or None,
        tokens_in=reply.tokens_in,
        tokens_out=reply.tokens_out,
        cost_usd=reply.cost_usd,
        capped=capped,
        fault=reply.fault,
        overlapped=reply.overlapped,
        turns=() if capped else turns_of(prompt.messages),
    )


class ModelPlanner:
    """Runs a language model as the planner of one seat in one game.

    Args:
        profile: The model and its prompt.
        world: The kitchen.
        seed: The seat's own seed.
        seat: The seat's index.
        wall: Whether the game is on the wall clock.
    """

    def __init__(self, profile: Profile, world: World, seed: int, seat: int, wall: bool) -> None:
        self._prompter = prompter_for(profile, world)
        self.most_messages = self._prompter.most_messages
        first = Question(
            tick=0,
            seat=seat,
            chef=seat if profile.cooks else None,
            wants=profile.wants(directs=not profile.cooks),
            chefs=tuple(SeenChef(pos=chef.pos, facing=chef.facing) for chef in world.start().chefs),
        )
        self._client = ModelClient(profile, seed, seat, wall, test=self._prompter.prompt(first))

    @property
    def busy(self) -> bool:
        return self._client.busy

    def start(self) -> None:
        """Raises Failure if the model is out of reach. A game that is in the cache needs no model."""
        self._client.start()

    def submit(self, question: Question) -> "Future[Answer]":
        """Never blocks. The future always ends, and with an answer, never an exception."""
        answered: Future[Answer] = Future()
        prompt = self._prompter.prompt(question)

        def settle(call: "Future[Reply]") -> None:
            answer = self._read(answer_of(call.result(), prompt), question)
            with suppress(Exception):  # The seat may have cancelled it.
                answered.set_result(answer)

        self._client.submit(*prompt).add_done_callback(settle)
        return answered

    def close(self) -> None:
        self._client.close()

    def _read(self, answer: Answer, question: Question) -> Answer:
        """An answer that was cut off is still used if its plan came whole."""
        if answer.fault not in (None, "model"):
            return answer
        try:
            return answer._replace(
                plan=self._prompter.plan(answer.raw or "", question), error=None, fault=None
            )
        except Exception as error:  # Whatever a model writes, the future must end.
            return answer._replace(error=answer.error or str(error)[:400], fault="model")
