"""Keeps, under a folder's source/, what it takes to run it again that no worker loads from a file."""

import inspect
import linecache
import shlex
from contextlib import suppress
from pathlib import Path

from coplay.errors import BadInput
from coplay.experiments.experiment import Experiment
from coplay.experiments.folder import Folder
from coplay.experiments.jobs import own_classes
from coplay.files.classes import load_class
from coplay.files.text import read_text


def keep_sources(experiment: Experiment, folder: Folder) -> None:
    """The command, the settings with their files, and the script, cell or module of each own class."""
    for name, path in experiment.files.items():
        with suppress(BadInput):  # It has gone since, and the games do not need it.
            folder.keep_source(name, read_text(path))
    if not folder.manifest.harness:
        command = experiment.command or shlex.join(["coplay", "sweep", f"{experiment.name}.toml"])
        folder.keep_source("command.txt", command + "\n")
    folder.keep_source(f"{experiment.name}.toml", folder.manifest.experiment)
    for name in {name for each in experiment.conditions for name in own_classes(each.setup)}:
        made = load_class(name)
        for _, method in inspect.getmembers(made, inspect.isfunction):
            file = method.__code__.co_filename
            if method.__module__ == made.__module__ and (lines := linecache.getlines(file)):
                module = Path(file).stem if Path(file).is_file() else made.__name__
                if module != "__init__" and "." not in made.__module__:
                    folder.keep_source(f"{module}.py", "".join(lines))
                break
