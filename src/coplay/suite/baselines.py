"""What the shipped agents and the oracle scored, for a report to set a candidate beside.

benchmarks/suite.py measures them and writes the file.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pydantic import BaseModel

PATH = Path(__file__).with_name("baselines.json")


class Baseline(BaseModel):
    seeds: int
    score: float
    low: float | None
    high: float | None
    families: dict[str, float]
    plain_share: float | None
    fact_accuracy: float | None
    latency_s: float | None


class MapPoint(BaseModel):
    """The oracle's score when it is this accurate and this late."""

    accuracy: float
    latency_s: float
    score: float
    families: dict[str, float]


class Baselines(BaseModel):
    suite: str = "v1"
    fingerprint: str = ""
    first_seed: int = 0
    agents: dict[str, Baseline] = {}
    map_seeds: int = 0
    map: list[MapPoint] = []

    def covers(self, suite: str, families: Iterable[str]) -> bool:
        """Whether these figures are of that suite, and have all of those families."""
        return suite == self.suite and all(
            name in each.families for name in families for each in self.agents.values()
        )


@cache
def shipped_baselines() -> Baselines:
    return Baselines.model_validate_json(PATH.read_bytes())
