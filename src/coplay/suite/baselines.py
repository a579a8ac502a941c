"""What the shipped agents and the oracle scored, for a report to set a candidate beside.

benchmarks/suite.py measures them and writes the file.
"""

from functools import cache

from pydantic import BaseModel

from coplay.suite.scenarios import FOLDER

PATH = FOLDER / "baselines.json"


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
    fingerprint: str = ""
    first_seed: int = 0
    agents: dict[str, Baseline] = {}
    map_seeds: int = 0
    map: list[MapPoint] = []


@cache
def shipped_baselines() -> Baselines:
    return Baselines.model_validate_json(PATH.read_bytes())
