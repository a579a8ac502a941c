"""Thoughts as chat-format JSON Lines, with what came of each."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from coplay.agents.models.reply import Chat, chat, recorded_prompt
from coplay.agents.models.settings import ModelSettings
from coplay.agents.planning.answer_form import AnswerForm
from coplay.agents.planning.plan import Plan
from coplay.agents.planning.prompt import prompter_for
from coplay.agents.planning.question import Question
from coplay.errors import BadInput, notify
from coplay.files.saving import replacing
from coplay.games.questions import recorded_questions
from coplay.match.recording import Recording, open_recording
from coplay.match.tables import final_thoughts
from coplay.match.view import Thought
from coplay.studies.database import holds_study
from coplay.worlds.numbering import seat_number

HORIZON_S = 30
"""How long after a thought arrives its points are counted."""
EXPORTED = "exported"
_PRIVATE = "may hold what a study's participant typed, which --participant-text includes"
_UNANSWERED = "had no answer"
_COMPUTED = "were calls of a function, which have no prompt"


def export_thoughts(paths: Sequence[Path], out: Path, participant_text: bool = False) -> Counter[str]:
    """Write a line for each thought that was answered.

    Args:
        paths: Recordings, folders of them, or the folders of sweeps, benches and studies.
        out: The file. It is replaced only if there is something to write, and never if it is a recording.
        participant_text: Include the thoughts that may hold what a study's participant typed.

    Returns:
        How many thoughts were `EXPORTED`, and how many were left out for each reason.

    Raises:
        BadInput: A path holds no recording or a damaged one, no thought is left, or `out` cannot be written.
    """
    if out.is_file() and _is_recording(out):
        raise BadInput(f"{out}: that is a recording. Give --out another path, such as thoughts.jsonl.")
    found = (file for path in paths for file in _recordings_under(path, out))
    files = {file.resolve(): file for file in found}.values()
    counts: Counter[str] = Counter()
    with replacing(out) as draft, draft.open("w", encoding="ascii", newline="\n") as file:
        for path in files:
            for fate, line in _lines(open_recording(path), participant_text):
                counts[fate] += 1
                file.write(json.dumps(line) + "\n" if line else "")
        if not counts[EXPORTED]:
            causes = " ".join(f"{count} {why}." for why, count in counts.items())
            raise BadInput(f"There is no thought to export. {causes or 'No seat of these games thinks.'}")
    return counts


def _recordings_under(path: Path, out: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if holds_study(path):
        folders = [*path.glob("participants/*"), *path.glob("groups/*")]
    else:
        folders = [path, path / "recordings"]
    files = (file for folder in folders for end in ("jsonl", "jsonl.gz") for file in folder.glob(f"*.{end}"))
    found = []
    for file in sorted(files):
        if _is_recording(file):
            found.append(file)
        elif file.resolve() != out.resolve():
            notify(f"{file} is passed over, as it does not open as a recording.")
    if not found:
        raise BadInput(f"{path}: it has no recordings. Give their folder, or a sweep's, bench's or study's.")
    return found


def _is_recording(path: Path) -> bool:
    try:
        open_recording(path)
    except BadInput:
        return False
    return True


def _lines(recording: Recording, participant_text: bool) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """For each thought, `EXPORTED` and its line, or why it has none."""
    header, world = recording.header, recording.world
    scores = [0, *(frame.state.score for frame in recording.frames())]
    thoughts = list(final_thoughts(recording.frames()))
    private_from = None if participant_text else _first_private_tick(recording)
    needs_questions = any(each.plan is not None and each.prompt is None for _, each in thoughts)
    questions = recorded_questions(recording) if needs_questions else {}
    for seat, thought in thoughts:
        if private_from is not None and thought.asked >= private_from:
            yield _PRIVATE, None
        elif (
            thought.arrived is None
            or (thought.answer or thought.tool_calls or None if thought.prompt else thought.plan) is None
        ):
            yield _UNANSWERED, None
        elif not (messages := _conversation(recording, thought, questions.get((seat, thought.id)))):
            yield _COMPUTED, None
        else:
            arrived, last = thought.arrived, len(scores) - 1
            later = arrived + HORIZON_S * 1000 // world.tick_ms
            outcome = {
                "status": thought.status,
                "error": thought.error,
                "latency_s": (arrived - thought.asked) * world.tick_ms / 1000,
                "points_after": scores[later] - scores[arrived] if later <= last else None,
                "game_score": scores[-1] if recording.complete else None,
            }
            source = {"recording": recording.path.name, "world": world.name, "seed": header.seed}
            source |= {"seat": seat_number(seat), "planner": thought.planner, "tick": thought.asked}
            tools = {"tools": each} if (each := recorded_prompt(thought).tools) else {}
            yield EXPORTED, {"messages": messages, **tools, "outcome": outcome, "source": source}


def _conversation(recording: Recording, thought: Thought, question: Question | None) -> list[Chat]:
    """A planner in Python has no prompt. It gets the one that `dual` sends a model."""
    if thought.prompt:
        calls = {"tool_calls": list(thought.tool_calls)} if thought.tool_calls else {}
        return [*recorded_prompt(thought).messages, chat("assistant", thought.answer or "") | calls]
    if question is None:
        return []
    answer = AnswerForm(recording.world, question).write(Plan.model_validate(thought.plan))
    return [
        *prompter_for(ModelSettings(), recording.world).prompt(question).messages,
        chat("assistant", answer),
    ]


def _first_private_tick(recording: Recording) -> int | None:
    """In a study's game, the tick from which a participant's words may be in a thought.

    Cutting the words out would not do: a model repeats them in its own, and so do its later prompts.
    """
    header = recording.header
    people = {seat for seat, setup in enumerate(header.seats) if setup.kind == "person"}
    if "study" not in header.labels:
        return None
    if "forked_from" in header.labels:
        people = set(range(len(header.seats)))  # A proxy has taken the seat, and the past is the person's.
    if people and any(setup.traits.memory for setup in header.seats):
        return 0  # It holds the comments of earlier games.
    for frame in recording.frames():
        if any(sent.message.text and sent.message.sender in people for sent in frame.messages):
            return frame.tick
    return None
