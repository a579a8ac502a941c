"""A bench's charts."""

from coplay.suite import charts
from coplay.suite.baselines import MapPoint


def test_a_candidate_slower_than_the_map_stands_at_its_edge_and_says_so():
    grid = [
        MapPoint(accuracy=accuracy, latency_s=latency, score=100 * accuracy - latency, families={})
        for accuracy in (0, 1)
        for latency in (0, 25)
    ]
    axes = charts.accuracy_map(grid, {"mine": (60, 0.5)}).axes[0]
    (star,) = (line for line in axes.lines if line.get_marker() == "*")
    assert star.get_xydata().tolist() == [[5, 0.5]]
    assert axes.texts[-1].get_text() == "mine\noff the map: 60 s, 50%"
