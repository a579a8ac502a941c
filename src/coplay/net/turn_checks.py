"""A guest's turn as it may go into the recording, which measures and the replay viewer trust."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from coplay.agents.planning.plan import TaskName, check_plan
from coplay.match.turns import MAX_NUMBER, checked_turn
from coplay.match.view import Note, Turn
from coplay.worlds.world import World


class _Rules(BaseModel):
    kind: Literal["rules"]
    tasks: Annotated[list[TaskName], Field(max_length=256)]


class _Proposal(BaseModel):
    kind: Literal["proposal"]
    task: TaskName
    outcome: TaskName


class _Cpu(BaseModel):
    kind: Literal["cpu"]
    ms: Annotated[int, Field(ge=0, le=MAX_NUMBER)]
    too_slow: bool


_MEASURED: TypeAdapter[_Rules | _Proposal | _Cpu] = TypeAdapter(_Rules | _Proposal | _Cpu)


def vetted(turn: Turn, world: World) -> Turn:
    """Raises ValueError if the turn is past a limit, or has a plan that is not one."""
    turn = checked_turn(turn, world)
    thoughts = tuple(
        # Of a call with tools or images, only the text is kept.
        each._replace(plan=each.plan and check_plan(each.plan, world).compact(), request=None, tool_calls=())
        for each in turn.thoughts
    )
    return turn._replace(thoughts=thoughts, notes=tuple(map(_note, turn.notes)))


def _note(note: Note) -> dict[str, Any]:
    """Any note but those that measures take from an agent is wrapped, lest it pass for the host's."""
    try:
        return _MEASURED.validate_python(note).model_dump()
    except ValidationError:
        return {"kind": "guest", "note": note}
