from suite_games import first_of

from coplay.files.shipped import ROOT
from coplay.suite import fingerprint
from coplay.suite.baselines import shipped_baselines
from coplay.suite.fingerprint import probed_fingerprint, suite_fingerprint

V1 = "79c03a941f1b"


def test_suite_v1_is_frozen():
    """If this fails, a change has altered the scale, and published scores no longer compare with new ones."""
    assert suite_fingerprint() == V1


def test_the_shipped_baselines_and_the_docs_are_of_that_suite():
    assert shipped_baselines().fingerprint == V1
    assert V1 in (ROOT / "docs" / "bench.md").read_text("utf-8")


def test_it_changes_with_a_scenarios_data_and_with_the_behaviour_of_its_players(monkeypatch):
    def of(scenario):
        monkeypatch.setattr(fingerprint, "scenarios_of", lambda: [scenario])
        return probed_fingerprint()

    scenario = first_of("booked")
    same = of(scenario)
    assert of(scenario) == same != of(scenario.model_copy(update={"partner": "host,misspeaks=0"}))
    monkeypatch.setattr("coplay.teamwork.reported_orders.BOOKING_LEAD_TICKS", 30)
    assert of(scenario) != same
