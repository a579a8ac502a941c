"""Answers kept on disk with the time that they took, so that a run repeats exactly and at no cost."""

import json
from collections import Counter
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from coplay.agents.models.reply import Prompt, Reply
from coplay.agents.models.settings import ModelSettings
from coplay.errors import BadInput, Failure
from coplay.files.loaded import never_watch
from coplay.files.saving import save, unwritable

_REPLY = TypeAdapter(Reply)


def _digest(*parts: object) -> str:
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class CacheEntry(NamedTuple):
    """The file that holds, or will hold, one answer."""

    path: Path

    def get(self) -> Reply | None:
        """A damaged file counts as missing."""
        with suppress(OSError, ValueError):
            return _REPLY.validate_json(self.path.read_bytes())
        return None

    def put(self, reply: Reply) -> None:
        """A full disk does not fail the thought: the answer is still in the recording."""
        with suppress(BadInput, Failure):
            save(self.path, json.dumps(reply._asdict()))


class AnswerCache:
    """A folder for each model, its server and settings, seed and seat, with a file for each call."""

    def __init__(self, root: str | Path, settings: ModelSettings, seed: int, seat: int) -> None:
        sampling = settings.temperature, settings.max_tokens, settings.json_schema, settings.options
        self._folder = Path(root).absolute() / _digest(
            settings.model, settings.api_base, sampling, seed, seat
        )
        never_watch(self._folder)
        self._asked: Counter[str] = Counter()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(Path(root), error) from None

    def used(self) -> bool:
        return any(self._folder.glob("*.json"))

    def entry(self, prompt: Prompt) -> CacheEntry:
        """The next entry for this prompt. Asking the same again in a game is a new sample."""
        key = _digest(prompt)
        self._asked[key] += 1
        return CacheEntry(self._folder / f"{key}-{self._asked[key]}.json")
