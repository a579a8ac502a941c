"""Keeps, under a folder's source/, what it takes to run it again that no worker loads from a file."""

import inspect
import linecache
from pathlib import Path

from coplay.experiments.experiment import Experiment
from coplay.experiments.folder import Folder
from coplay.experiments.jobs import own_classes
from coplay.files.classes import load_class


def keep_sources(experiment: Experiment, folder: Folder) -> None:
    """The settings as a file, and the script, the cell or the module in which each own class is written."""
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
