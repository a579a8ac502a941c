"""A question's free text, read against its state and its last turns."""

from coplay.agents.planning.plan import MAX_LINE, Understood
from coplay.agents.planning.question import Question, Said
from coplay.language.acts import Context, Reading, Utterance
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.tasks import find_task
from coplay.worlds.world import World


def read_messages(world: World, question: Question) -> list[tuple[Said, Reading]]:
    """Each new message with each thing that it says. One message is an earlier turn for the next."""
    if not question.messages:
        return []
    from coplay.language.reader import read  # Only here, since a game with no chat need not load numpy.

    def chef_of(seat: int) -> int | None:
        return question.chef if seat == question.seat else seat if seat < len(question.chefs) else None

    new = {said.id for said in question.messages}
    turns = [
        Utterance(
            chef_of(said.sender),
            said.tick,
            said.text,
            said.meaning or "remark",
            find_task(said.task, world),
            said.count,
        )
        for said in question.talk
        if said.id not in new
    ]
    context = Context(
        world,
        question.state(),
        question.chef,
        unseen=tuple(unseen_dishes(world, question.seat)),
        rules=tuple(filter(None, (find_task(name, world) for name in question.forbidden))),
        doing=None if question.chef is None else find_task(question.chefs[question.chef].doing, world),
    )
    readings = []
    for said in question.messages:
        speaker = chef_of(said.sender)
        earlier = tuple(turn for turn in turns if turn.tick <= said.tick)
        for each in read(said.text, context._replace(speaker=speaker, turns=earlier)):
            readings.append((said, each))
            turns.append(Utterance(speaker, said.tick, said.text, each.meaning, each.task, each.count))
    return readings


def understood(said: Said, reading: Reading) -> Understood:
    """A reading as a plan states it."""
    return Understood(
        message=said.id,
        meaning=reading.meaning,
        task=reading.task and str(reading.task),
        count=reading.count,
        options=tuple(map(str, reading.options)),
        item=reading.item[:MAX_LINE],
        sure=reading.sure,
        adds=reading.adds,
    )
