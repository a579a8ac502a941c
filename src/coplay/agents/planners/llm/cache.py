"""Answers kept on disk with the time that they took, so that a run repeats exactly and at no cost."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter

from coplay.agents.planners.llm.provider import Reply
from coplay.agents.planners.llm.settings import ModelSettings
from coplay.errors import BadInput, Failure
from coplay.files.saving import save, unwritable

_REPLY = TypeAdapter(Reply)


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:32]


class AnswerCache:
    """A folder for each model, prompt, seed and seat, with a file for each question."""

    def __init__(self, root: str, settings: ModelSettings, prefix: str, seed: int, seat: int) -> None:
        sampling = settings.temperature, settings.max_tokens, settings.json_schema
        self._folder = Path(root).absolute() / _digest(settings.model, sampling, prefix, seed, seat)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(Path(root), error) from None

    def used(self) -> bool:
        return any(self._folder.glob("*.json"))

    def get(self, question: str) -> Reply | None:
        """A damaged file counts as missing."""
        with suppress(OSError, ValueError):
            return _REPLY.validate_json(self._path(question).read_bytes())
        return None

    def put(self, question: str, reply: Reply) -> None:
        """A full disk does not fail the thought: the answer is still in the recording."""
        with suppress(BadInput, Failure):
            save(self._path(question), json.dumps(reply._asdict()))

    def _path(self, question: str) -> Path:
        return self._folder / f"{_digest(question)}.json"
