"""The docs' examples run, page by page, and their links lead somewhere."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from real_parts import ROOT, program
from typer.main import get_command

import coplay
from coplay.cli.app import build_app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def pages_with(*languages):
    found = [page for page in PAGES if any(f"```{each}\n" in page.read_text("utf-8") for each in languages)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pages_with("sh", "python")
def test_the_examples_run(page):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text, "utf-8")
        elif language in ("sh", "python"):
            runner = [program("bash"), "-euo", "pipefail"] if language == "sh" else [sys.executable]
            done = subprocess.run(
                [*runner, "-c", text], env=environment, capture_output=True, text=True, timeout=300
            )
            assert done.returncode == 0, f"{text}\n{done.stdout}\n{done.stderr}"


@pages_with("console")
def test_commands_that_need_a_person_or_minutes_use_flags_that_exist(page):
    commands = get_command(build_app([])).commands
    blocks = [text for language, _, text in BLOCK.findall(page.read_text("utf-8")) if language == "console"]
    for line in re.findall(r"\bcoplay ([a-z].*)", "".join(blocks).replace("\\\n", " ")):
        name, *words = shlex.split(line.split("&&")[0], comments=True)
        flags = {flag for option in commands[name].params for flag in option.opts + option.secondary_opts}
        assert {word.split("=")[0] for word in words if word.startswith("--")} <= flags | {"--help"}, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", page.read_text("utf-8"))):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), f"{page.name}: {target}"
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in anchors, f"{page.name}: {target}"


def test_the_reference_is_that_of_the_source():
    for path, text in runpy.run_path(ROOT / "docs" / "reference.py")["pages"]().items():
        assert path.read_text("utf-8") == text, "Run `python docs/reference.py`."


def test_the_reference_has_every_public_name():
    listed = re.findall(r":: coplay\.(\w+)", (ROOT / "docs/reference/python.md").read_text("utf-8"))
    assert set(coplay.__all__) - set(listed) == {"__version__"}


def test_the_citation_has_this_version():
    assert f"\nversion: {coplay.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
