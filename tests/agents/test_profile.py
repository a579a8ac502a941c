import pickle

import pytest

from coplay import BadInput
from coplay.agents.profile import Profile, load_profile
from coplay.files.shipped import shipped


def load(name, options=None, **slow_mind):
    return load_profile(shipped("agents")[name], options or {}, slow_mind)


@pytest.mark.parametrize("name", shipped("agents"))
def test_a_shipped_profile_survives_a_pickle_and_a_recording(name):
    profile = load(name, model="openai/any")
    assert profile.about
    assert pickle.loads(pickle.dumps(profile)) == profile
    recorded = Profile.model_validate(profile.model_dump(mode="json"))
    assert recorded == profile.model_copy(update={"latency": recorded.latency})
    assert str(recorded.latency) == str(profile.latency) and not recorded.needs_a_fit


def test_latency_is_measured_for_a_model_and_a_second_for_the_built_in_planner():
    assert (str(load("dual").latency), str(load("dual", model="m").latency)) == ("1s", "measured")


def test_a_seats_own_options_outrank_those_for_every_slow_mind():
    profile = load("dual", {"latency": "2s", "planner": "builtin"}, latency="9s", model="m")
    assert (str(profile.latency), profile.planner, profile.model) == ("2s", "builtin", None)


def test_an_agent_with_no_slow_mind_ignores_the_options_for_one():
    assert load("fast", latency="9s", model="m") == load("fast")


def test_a_profile_finds_its_files_beside_itself(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "times.txt").write_text("1.5\n")
    (folder / "me.toml").write_text('kind = "agent"\nlatency = "trace:times.txt"\n')
    assert load_profile(folder / "me.toml", {}, {}).latency.ms == (1500,)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("react", {}, "needs a language model"),
        ("reflexion", {}, "--model"),
        ("dual", {"latncy": "1s"}, "Did you mean 'latency'"),
        ("dual", {"latency": "soon"}, "is not a delay"),
        ("dual", {"period": "4"}, "period: .* is not a time"),
        ("dual", {"think_on": "period+mesage"}, "think_on.2"),
        ("dual", {"thoughts_in_flight": "0"}, "thoughts_in_flight"),
        ("dual", {"planner": "clever"}, "builtin, model or module:Class"),
        ("dual", {"planner": "own_planners:Nobody"}, "no class 'Nobody'"),
        ("dual", {"planner": "teammates:Person"}, "no method plan"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(name, options, message):
    with pytest.raises(BadInput, match=message):
        load(name, options)
