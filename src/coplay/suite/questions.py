"""Prompts from the suite's games and the scoring of their replies, to place a model with no live game."""

import json
import re
import tempfile
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from coplay.agents.models.reading import came_whole
from coplay.agents.planning.plan import Plan, Understood
from coplay.agents.planning.prompt import prompter_for
from coplay.agents.planning.question import Question, Said
from coplay.agents.profile import MODEL, Profile
from coplay.errors import BadInput, notify
from coplay.files.saving import save
from coplay.files.text import read_text
from coplay.match.clocks import run_virtual
from coplay.match.seat import only_plans
from coplay.match.view import Frame
from coplay.measures.facts import Fact, HiddenFacts, accuracy_of
from coplay.suite.design import BenchDesign
from coplay.suite.fingerprint import fingerprint_of
from coplay.suite.scenarios import PLAIN, Scenario, resolve_candidate
from coplay.worlds.world import World

GAMES = 2
QUESTIONS_A_GAME = 7
SETTLED_TICKS = 24
"""A question is asked only of facts that have stood this long: time to tell of one, or to set to work."""
MOST_MESSAGES = 8
UNNAMED_MODEL = "MODEL"
_LARGEST_FILE = 256 << 20

_asked: ContextVar[list[Question]] = ContextVar("asked")


class Bystander:
    """A planner that notes each question and acts on none, so that its chef's work gives no fact away."""

    def plan(self, world: World, question: Question) -> Plan:
        _asked.get().append(question)
        return Plan(
            understood=tuple(Understood(message=each.id, meaning="remark") for each in question.messages)
        )


class SuiteQuestion(NamedTuple):
    """A question that stands alone, with its truth."""

    name: str
    family: str
    world: World
    question: Question
    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class AnswerScore:
    """How well a file of replies acts on the hidden facts."""

    suite: str
    fingerprint: str
    fact_accuracy: float
    """The mean of the families."""
    families: dict[str, float]
    questions: int
    answered: int
    unusable: int
    """Replies that hold no valid plan. They count as wrong."""
    provider_errors: int
    """Questions that the provider failed to put to the model. They are left out."""

    def to_json(self) -> str:
        return json.dumps(asdict(self))


def questions_of(design: BenchDesign) -> list[SuiteQuestion]:
    """The questions of a bench's scenarios and first seeds. They are the same on every call."""
    scenarios = [each for each in design.scenarios if each.family != PLAIN]
    if not scenarios:
        raise BadInput("Nothing is hidden in the family plain, so it has no questions. Choose another.")
    seeds = range(design.seed, design.seed + GAMES)
    return [question for each in scenarios for seed in seeds for question in _from_game(each, seed)]


def write_questions(design: BenchDesign, path: Path) -> int:
    """Write the prompts in OpenAI's batch format, without their truths, and return how many there are.

    Raises:
        BadInput: The seat sends no plan prompts, or the file cannot be written.
    """
    profile, lines = _profile(design), []
    model, options = str(profile.model).split("/", 1)[-1], dict(profile.options)
    limit = "max_completion_tokens" if re.match(r"gpt-|o\d", model) else "max_tokens"  # OpenAI's own name.
    sampling = {limit: profile.max_tokens, "temperature": profile.temperature}
    extra = options.pop("extra_body", None)
    given = {key: value for key, value in sampling.items() if value is not None}
    settings: dict[str, Any] = {**given, **options, **(extra if isinstance(extra, dict) else {})}
    for each in questions_of(design):
        messages, schema, *_ = prompter_for(profile, each.world).prompt(each.question)
        body: dict[str, Any] = {"model": model, "messages": messages, **settings}
        if schema and profile.json_schema != "off":
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": schema, "strict": True},
            }
        request = {"custom_id": each.name, "method": "POST", "url": "/v1/chat/completions", "body": body}
        lines.append(json.dumps(request) + "\n")
    save(path, "".join(lines))
    return len(lines)


def score_answers(design: BenchDesign, path: Path) -> AnswerScore:
    """Score a batch's output file. Questions that it has no line for are left out.

    Raises:
        BadInput: The file is not a batch's output, or answers other questions.
    """
    profile, (replies, errors) = _profile(design), _replies(path)
    if errors:
        first = next(iter(errors.values()))
        if not replies:
            raise BadInput(f"{path}: the provider failed on all {len(errors)} questions. The first: {first}")
        notify(f"{len(errors)} provider errors are left out. The first: {first}. You may append retries.")
    questions = {each.name: each for each in questions_of(design)}
    marks: dict[str, list[float]] = {each.family: [] for each in questions.values()}
    unusable = 0
    for name, text in replies.items():
        if (asked := questions.get(name)) is None:
            raise BadInput(
                f"{path}: there is no question {name[:80]!r}. Give the --seed and --family with which the "
                f"questions were written, to a coplay with their fingerprint. This one's is "
                f"{fingerprint_of(design.scenarios)}."
            )
        try:
            plan = prompter_for(profile, asked.world).plan(text, asked.question).compact()
        except ValueError:
            plan, unusable = {}, unusable + 1
        marks[asked.family].append(accuracy_of(plan, asked.facts))
    families = {family: fmean(each) for family, each in marks.items() if each}
    accuracy = fmean(families.values())
    return AnswerScore(
        design.suite.name,
        fingerprint_of(design.scenarios),
        accuracy,
        families,
        len(questions),
        len(replies),
        unusable,
        len(errors),
    )


def _profile(design: BenchDesign) -> Profile:
    profile = (
        design.model_copy(update={"model": design.model or f"openai/{UNNAMED_MODEL}"}).candidate().profile
    )
    if not isinstance(profile, Profile) or profile.planner != MODEL or not only_plans(profile.architecture):
        raise BadInput(
            f"The seat {design.seat!r} writes its own prompts or asks no model, so it has no such questions. "
            "Give dual or a variant of it, or play the bench itself."
        )
    return profile


def _from_game(scenario: Scenario, seed: int) -> list[SuiteQuestion]:
    seat = resolve_candidate(f"dual,planner={__name__}:Bystander,latency=0,period=2s,says=nothing")
    setup = scenario.with_seat(seat)
    hidden = HiddenFacts(setup.world, scenario.index)
    facts: list[tuple[Fact, ...]] = []

    def watch(frame: Frame) -> None:
        facts.append(hidden.at(frame.before))
        for sender, note in frame.notes:
            hidden.note(frame.tick, sender, note)

    asked: list[Question] = []
    _asked.set(asked)
    with tempfile.TemporaryDirectory() as folder, setup.game(seed, "virtual", Path(folder) / "game") as game:
        game.watchers.append(watch)
        run_virtual(game)
    said = list({each.id: each for question in asked for each in question.messages}.values())
    usable = [
        each
        for each in asked
        if each.tick >= SETTLED_TICKS
        and facts[each.tick]
        and set(facts[each.tick]) <= set(facts[each.tick - SETTLED_TICKS])
    ]
    count = min(QUESTIONS_A_GAME, len(usable))
    chosen = (usable[(2 * index + 1) * len(usable) // (2 * count)] for index in range(count))
    return [
        SuiteQuestion(
            f"{fingerprint_of([scenario])}-{scenario.name}-seed{seed}-tick{each.tick}",
            scenario.family,
            setup.world,
            _alone(each, said, setup.world),
            facts[each.tick],
        )
        for each in chosen
    ]


def _alone(question: Question, said: Sequence[Said], world: World) -> Question:
    """The question with no earlier plan, and so with all the talk that could still be of an open order."""
    sources = [each for each in world.book.sources.values() if each.shown_to]
    life = max(
        (
            each.notice + (world.kitchen.dishes[dish].deadline or 0)
            for each in sources
            for dish in each.dishes
        ),
        default=0,
    )
    recent = [each for each in said if question.tick - life <= each.tick < question.tick]
    return question.model_copy(update={"messages": tuple(recent[-MOST_MESSAGES:]), "talk": (), "last": None})


def _replies(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    """By question, the model's texts, and the provider's errors that no retry has made good."""
    texts: dict[str, str] = {}
    errors: dict[str, str] = {}
    for number, text in enumerate(read_text(path, _LARGEST_FILE).split("\n"), 1):
        if not text.strip():
            continue
        where = f"{path}: line {number}"
        try:
            line = json.loads(text)
        except (ValueError, RecursionError):
            line = None
        if not isinstance(line, dict) or not isinstance(name := line.get("custom_id"), str):
            raise BadInput(f"{where} is not a JSON object with a custom_id. Give a batch's output.")
        if "response" not in line and "error" not in line:
            raise BadInput(
                f"{where} has no response. Give the batch's output in OpenAI's form, not its questions."
            )
        if (error := _error_in(line)) is not None:
            errors[name] = f"{error!r:.200}"
        elif name in texts:
            raise BadInput(f"{where} answers {name[:80]} a second time. Remove one.")
        else:
            texts[name] = _text_in(line, where)
    if not texts and not errors:
        raise BadInput(f"{path}: the file is empty. Give a batch's output.")
    return texts, {name: error for name, error in errors.items() if name not in texts}


def _error_in(line: dict[str, Any]) -> object:
    response = line["response"] if isinstance(line.get("response"), dict) else {}
    body = response["body"] if isinstance(response.get("body"), dict) else {}
    status = response.get("status_code", 200)
    error = line.get("error") or body.get("error") or (None if str(status) == "200" else f"status {status}")
    return error.get("message", error) if isinstance(error, dict) else error


def _text_in(line: dict[str, Any], where: str) -> str:
    """An answer that was cut off, or is no text, is the model's own failure."""
    try:
        choice = line["response"]["body"]["choices"][0]
        content, cut = choice["message"].get("content"), choice.get("finish_reason") == "length"
    except (AttributeError, LookupError, TypeError):
        raise BadInput(
            f"{where} has no response.body.choices[0].message. Give the output in OpenAI's batch format."
        ) from None
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) and (not cut or came_whole(content)) else ""
