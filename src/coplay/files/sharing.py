"""Takes this machine's paths, and keys, out of what goes into a folder that is meant to be shared."""

import hashlib
import json
import os
import re
from pathlib import Path

_NAME = r"[\w.@+~-]+(?: [\w.@+~-]+)*"
_FOLDER = re.compile(
    rf"(?<![\w./~…-])(?:/{_NAME})+/|\b[A-Za-z]:(?:[/\\]+{_NAME})+[/\\]+(?=[\w.])"  # POSIX, or Windows.
)
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_KEY = re.compile(r"\b(?:sk-|gsk_|hf_|xai-|AIza|AKIA)[\w-]{16,}")
_SHORTEST_KEY = 12


def without_paths(text: str) -> str:
    """Text or JSON with each path made relative to the current folder, or else cut down to the file's name.

    A folder elsewhere becomes `…` and four digits, which tell apart two files of one name.
    """
    here = Path.cwd()
    if here != here.parent:
        for written in (f"{here}{os.sep}", json.dumps(f"{here}{os.sep}")[1:-1]):
            text = re.sub(rf"(?<![\w./\\-]){re.escape(written)}", "", text)
            text = re.sub(rf"(?<=[\"']){re.escape(written.rstrip(os.sep))}(?=\\?[\"'])", ".", text)
    return _FOLDER.sub(_elsewhere, text)


def without_keys(text: str) -> str:
    """Source code without what has the form of a provider's key, or is a secret of the environment."""
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value) >= _SHORTEST_KEY:
            text = text.replace(value, "REMOVED")
    return _KEY.sub("REMOVED", text)


def _elsewhere(found: re.Match[str]) -> str:
    """Only what begins at a real folder is a path. The rest may be a URL's, or `a/b/c` in a sentence."""
    parts = Path(found[0]).parts
    if not os.path.isdir(Path(*parts[:2])):  # noqa: PTH112 (Path's may raise)
        return found[0]
    return f"…{hashlib.sha256(str(Path(found[0])).encode()).hexdigest()[:4]}/"
