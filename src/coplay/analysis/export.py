"""Thoughts as chat-format JSON Lines, with what came of each."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from coplay.agents.models.reply import Chat, chat, recorded_prompt
from coplay.agents.models.settings import ModelSettings
from coplay.agents.planning.answer_form import AnswerForm
from coplay.agents.planning.plan import Plan
from coplay.agents.planning.prompt import Prompter, prompter_for
from coplay.agents.planning.question import Question
from coplay.errors import BadInput, notify
from coplay.experiments.jobs import JobResult, in_known_world
from coplay.experiments.workers import Processes, Workers, cores
from coplay.files.saving import replacing
from coplay.games.questions import recorded_questions
from coplay.match.recording import Header, Recording, open_recording, read_header
from coplay.match.seat import SeatSetup
from coplay.match.view import Thought
from coplay.measures.verdicts import judged_thoughts, truth_in_words
from coplay.reference_players.catalogue import REFERENCE_PLAYERS
from coplay.studies.database import holds_study
from coplay.worlds.numbering import seat_number
from coplay.worlds.world import World

EXPORTED = "exported"
_PRIVATE = "may hold what a study's participant typed, which --participant-text includes"
_UNANSWERED = "had no answer"
_COMPUTED = "were calls of a function, which have no prompt"
_FEW = 6
"""So many games are read sooner than a process starts."""


def export_thoughts(
    paths: Sequence[Path], out: Path, participant_text: bool = False, workers: int | None = None
) -> Counter[str]:
    """Write a line for each thought that was answered.

    Args:
        paths: Recordings, folders of them, or the folders of sweeps, benches and studies.
        out: The file. It is replaced only if there is something to write, and never if it is a recording.
        participant_text: Include the thoughts that may hold what a study's participant typed.
        workers: How many processes read the games. By default, one for each core.

    Returns:
        How many thoughts were `EXPORTED`, and how many were left out for each reason.

    Raises:
        BadInput: A path holds no recording or a damaged one, no thought is left, or `out` cannot be written.
    """
    if out.is_file() and _header_of(out):
        raise BadInput(f"{out}: that is a recording. Give --out another path, such as thoughts.jsonl.")
    found = (each for path in paths for each in _recordings_under(path, out))
    files = list({file.resolve(): file for file, may_think in found if may_think}.values())
    counts: Counter[str] = Counter()
    with replacing(out) as draft, draft.open("w", encoding="ascii", newline="\n") as file:
        for game in _in_order(files, participant_text, workers or cores()):
            counts.update(game["counts"])
            file.write(game["text"])
        if not counts[EXPORTED]:
            causes = " ".join(f"{count} {why}." for why, count in counts.items())
            raise BadInput(f"There is no thought to export. {causes or 'No seat of these games thinks.'}")
    return counts


def _recordings_under(path: Path, out: Path) -> list[tuple[Path, bool]]:
    """Each with whether it has a seat that might have had thoughts."""
    if not path.is_dir():
        return [(path, True)]
    if holds_study(path):
        folders = [*path.glob("participants/*"), *path.glob("groups/*")]
    else:
        folders = [path, path / "recordings"]
    files = (file for folder in folders for end in ("jsonl", "jsonl.gz") for file in folder.glob(f"*.{end}"))
    found = []
    for file in sorted(files):
        if header := _header_of(file):
            found.append((file, any(map(_may_think, header.seats))))
        elif file.resolve() != out.resolve():
            notify(f"{file} is passed over, as it does not open as a recording.")
    if not found:
        raise BadInput(f"{path}: it has no recordings. Give their folder, or a sweep's, bench's or study's.")
    return found


def _header_of(path: Path) -> Header | None:
    try:
        return read_header(path)
    except BadInput:
        return None


def _may_think(seat: SeatSetup) -> bool:
    """A user's player may hand in thoughts of its own."""
    return (
        seat.kind not in ("person", "proxy", "script")
        and seat.name.partition(",")[0] not in REFERENCE_PLAYERS
    )


def _in_order(files: Sequence[Path], participant_text: bool, workers: int) -> Iterator[dict[str, Any]]:
    """What `_export` gives for each file. The order does not depend on which worker is first."""
    early: dict[int, JobResult] = {}
    due = 0
    with closing(Processes(workers) if len(files) > _FEW and workers > 1 else Workers(1)) as local:
        for place, outcome in local.each(_export, enumerate((path, participant_text) for path in files)):
            early[place] = outcome
            while due in early:
                if (outcome := early.pop(due)).digest is None:
                    raise BadInput(outcome.cause)
                yield outcome.digest
                due += 1


def _export(job: tuple[Path, bool]) -> JobResult:
    try:
        lines = list(_lines(in_known_world(open_recording(job[0])).in_memory(), job[1]))
    except BadInput as error:
        return JobResult(cause=str(error))
    text = "".join(json.dumps(line) + "\n" for _, line in lines if line)
    return JobResult({"counts": Counter(fate for fate, _ in lines), "text": text})


def _lines(recording: Recording, participant_text: bool) -> Iterator[tuple[str, dict[str, Any] | None]]:
    """For each thought, `EXPORTED` and its line, or why it has none."""
    world, thoughts = recording.world, judged_thoughts(recording)
    private_from = None if participant_text else _first_private_tick(recording)
    unprompted = any(each.thought.plan is not None and each.thought.prompt is None for each in thoughts)
    questions = recorded_questions(recording) if unprompted else {}
    prompter = prompter_for(ModelSettings(), world)
    for seat, thought, facts, verdict, _, points_after in thoughts:
        answer = thought.answer or thought.tool_calls or None if thought.prompt else thought.plan
        if private_from is not None and thought.asked >= private_from:
            yield _PRIVATE, None
        elif thought.arrived is None or answer is None:
            yield _UNANSWERED, None
        elif not (messages := _conversation(world, prompter, thought, questions.get((seat, thought.id)))):
            yield _COMPUTED, None
        else:
            outcome = {
                "status": thought.status,
                "error": thought.error,
                "latency_s": (thought.arrived - thought.asked) * world.tick_ms / 1000,
                "correct": verdict and verdict.accuracy,
                "truth": truth_in_words(facts) or None,
                "points_after": points_after,
                "game_score": recording.ending.score if recording.complete else None,
            }
            source = {"recording": recording.path.name, "world": world.name, "seed": recording.header.seed}
            source |= {"seat": seat_number(seat), "planner": thought.planner, "tick": thought.asked}
            tools = {"tools": each} if (each := recorded_prompt(thought).tools) else {}
            yield EXPORTED, {"messages": messages, **tools, "outcome": outcome, "source": source}


def _conversation(
    world: World, prompter: Prompter, thought: Thought, question: Question | None
) -> list[Chat]:
    """A planner in Python has no prompt. It gets the one that `dual` sends a model."""
    if thought.prompt:
        calls = {"tool_calls": list(thought.tool_calls)} if thought.tool_calls else {}
        return [*recorded_prompt(thought).messages, chat("assistant", thought.answer or "") | calls]
    if question is None:
        return []
    answer = AnswerForm(world, question).write(Plan.model_validate(thought.plan))
    return [*prompter.prompt(question).messages, chat("assistant", answer)]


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
