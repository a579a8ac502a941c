"""A bar that counts games, in a terminal or in a notebook."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

_REFRESH_SECONDS = 0.25


class Progress(Protocol):
    def __call__(self, games: int, note: str | None = None, /) -> None:
        """So many games are newly settled. A `note` is shown from now on, and has its own time left."""


def no_progress(games: int, note: str | None = None, /) -> None:
    """Shows nothing."""


@contextmanager
def progress_bar(title: str, total: int, in_logs: bool = True) -> Iterator[Progress]:
    """Show the bar on standard error, or in the notebook's cell.

    Args:
        title: What is being done.
        total: How many games there are.
        in_logs: Whether to print its last state where standard error is no terminal.
    """
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    if console.is_jupyter:  # There rich needs ipywidgets, and warns without it.
        bar = _NotebookBar(title, total)
        try:
            yield bar.advance
        finally:
            bar.draw()
        return
    left = progress.TimeRemainingColumn(elapsed_when_finished=True)
    columns = (title, progress.BarColumn(), progress.MofNCompleteColumn(), left)
    console.quiet = not (in_logs or console.is_terminal)
    drawn = progress.Progress(
        *columns, console=console, refresh_per_second=1 / _REFRESH_SECONDS, redirect_stdout=False
    )
    task = drawn.add_task(title, total=total)

    def advance(games: int, note: str | None = None, /) -> None:
        if note is not None:
            drawn.columns = (*columns[:-1], note or left)
        drawn.start()  # Only now, so that work which is refused at once shows its error alone.
        drawn.advance(task, games)

    try:
        yield advance
    finally:
        if drawn.live.is_started:
            drawn.stop()


class _NotebookBar:
    def __init__(self, title: str, total: int) -> None:
        from IPython.display import display

        self._title, self._total, self._done, self._note = title, total, 0, ""
        self._began = self._drawn = time.monotonic()
        self._output = display(self._bundle(), raw=True, display_id=True)

    def advance(self, games: int, note: str | None = None, /) -> None:
        self._note = self._note if note is None else note
        self._done += games
        if time.monotonic() > self._drawn + _REFRESH_SECONDS:
            self.draw()

    def draw(self) -> None:
        self._drawn = time.monotonic()
        self._output.update(self._bundle(), raw=True)

    def _bundle(self) -> dict[str, str]:
        count = f"{self._done}/{self._total} in {timedelta(seconds=round(self._drawn - self._began))}"
        count = f"{count} {self._note}".strip()
        bar = f'<progress value="{self._done}" max="{self._total}" style="width:24em"></progress>'
        return {"text/plain": f"{self._title} {count}", "text/html": f"{self._title} {bar} {count}"}
