"""The calls and dollars of a whole run, in a file that all its processes append to."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple


class Spending(NamedTuple):
    """What a run has spent."""

    calls: int = 0
    dollars: float = 0.0
    reserved: float = 0.0
    """For the calls under way."""
    dearest: float = 0.0
    """The most that one call has cost."""


class Ledger:
    """Each line adds to the calls, the dollars and the reserve. Any thread may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._read_to = 0
        self._total = Spending()

    def add(self, calls: int = 0, dollars: float = 0.0, reserved: float = 0.0) -> None:
        with self.path.open("ab", buffering=0) as file:  # One short write, so that lines never mix.
            file.write(f"{calls} {dollars!r} {reserved!r}\n".encode())

    def total(self) -> Spending:
        with self._lock, self.path.open("a+b") as file:
            file.seek(self._read_to)
            whole, newline, _ = file.read().rpartition(b"\n")
            self._read_to += len(whole + newline)
            for line in whole.splitlines():
                calls, dollars, reserved = map(float, line.split())
                was = self._total
                dearest = max(was.dearest, dollars) if calls == 1 else was.dearest
                self._total = Spending(
                    was.calls + int(calls), was.dollars + dollars, was.reserved + reserved, dearest
                )
            return self._total


@lru_cache(maxsize=8)
def ledger_at(path: Path) -> Ledger:
    """This process's one reader of that file."""
    return Ledger(path)
