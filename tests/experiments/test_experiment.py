from contextlib import suppress
from pathlib import Path

import pytest
from bench import refusal, write_kitchen
from damage import damaged_text, saved_as
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sweeping import TEAMS, write_experiment

from coplay import BadInput
from coplay.experiments.conditions import fingerprint
from coplay.experiments.experiment import load_experiment
from coplay.files.settings import read_toml
from coplay.files.shipped import shipped

VARIED = TEAMS + '[vary]\nlatency = ["0", "2s"]\nseat1.see = ["0", "300ms"]\n'


def loaded(body, **more):
    return load_experiment(write_experiment(body, **more))


def seats_of(condition):
    return [spec.setup for spec in condition.setup.seats]


@pytest.mark.parametrize(
    "name", [name for name, path in shipped("experiments").items() if read_toml(path)["kind"] == "experiment"]
)
def test_every_shipped_experiment_loads_and_needs_no_model(name):
    experiment = load_experiment(name)
    assert experiment.about and experiment.games


def test_the_shipped_jitter_has_an_equal_mean():
    assert list(load_experiment("jitter").factors["latency"].values()) == pytest.approx([6] * 5, abs=0.001)


def test_settings_are_crossed_but_not_where_they_change_nothing():
    experiment = loaded(VARIED, worlds='["cramped_room", "burger_ring"]', seeds=[3, 9])
    assert (experiment.games, experiment.seeds, experiment.control) == (24, (3, 9), "fast")
    assert [(each.team, *each.levels.values()) for each in experiment.conditions[:6]] == [
        ("fast", None, "0"),
        ("fast", None, "300ms"),
        *(("dual", latency, see) for latency in ("0", "2s") for see in ("0", "300ms")),
    ]
    person, agent = seats_of(experiment.conditions[5])
    assert (person.see.text, agent.see.text, agent.settings["latency"]) == ("300ms", "0", "2s")


def test_any_setting_of_a_world_a_team_or_a_seat_can_be_varied():
    body = """[teams]
        dual = ["typical", "dual,say=1s"]
        [vary]
        tick = ["100ms"]
        order_every = [40]
        talk = ["off"]
        say = ["2s"]
        late_plans = ["drop"]
        warm_start = [true]
        model = ["default"]
        seat1 = ["griller"]
        seat2.act = ["50ms"]
        seat_order = ["reversed"]
    """
    (condition,) = loaded(body, worlds='"burger_ring"').conditions
    world, (agent, proxy) = condition.setup.world, seats_of(condition)
    assert (world.tick_ms, world.kitchen.order_every, condition.setup.teamwork.talk) == (100, 40, "off")
    assert (agent.say.text, agent.act.text, proxy.say.text, proxy.name) == (
        "1s",
        "50ms",
        "2s",
        "griller,say=2s",
    )
    assert [agent.settings[key] for key in ("late_plans", "warm_start", "planner")] == [
        "drop",
        True,
        "builtin",
    ]


def test_named_levels_and_a_teams_own_settings():
    body = """[teams.led]
        seats = ["typical", "dual"]
        structure = "hierarchical"
        [vary.link]
        near = {}
        far = { seat2.see = "1s", talk = "off" }
    """
    near, far = loaded(body).conditions
    assert (near.levels, near.setup.teamwork.structure) == ({"link": "near"}, "hierarchical")
    assert (seats_of(far)[1].see.text, far.setup.teamwork.talk) == ("1s", "off")


def test_files_are_found_beside_the_experiment_but_those_of_the_command_from_here():
    Path("lab").mkdir()
    write_kitchen("XOPDX/X1.2S/XXXXX", "classic", name="lab/small.toml")
    Path("lab/calls.txt").write_text("1\n3\n", encoding="utf-8")
    body = TEAMS + '[vary]\nlatency = ["0", "trace:calls.txt"]\n'
    path = write_experiment(body, worlds='["small.toml"]', name="lab/mine.toml")
    experiment = load_experiment(path, {"cache": "answers"})
    assert experiment.factors == {"latency": {"0": 0, "trace:calls.txt": 2}}
    assert seats_of(experiment.conditions[1])[1].settings["cache"] == str(Path("answers").absolute())


def test_a_setting_of_the_command_replaces_a_varied_one():
    experiment = load_experiment(write_experiment(VARIED), {"latency": "5s"}, seeds=7)
    assert (list(experiment.factors), experiment.games) == (["seat1.see"], 28)
    assert experiment.table["set"] == {"latency": "5s"} and experiment.table["seeds"] == 7


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("", "teams: this key is missing"),
        ('[teams]\na = "dual"', "teams.a: give a list of seats"),
        ('[teams]\na = ["duel"]', "Did you mean 'dual'?"),
        ('[teams]\na = ["keyboard"]', "nobody can take the seat 'keyboard'"),
        ('control = "fats"\n' + TEAMS, "Did you mean 'fast'?"),
        ('measures = ["fire"]\n' + TEAMS, "Did you mean 'fires'?"),
        (TEAMS + '[vary]\nlatncy = ["1s"]', "Did you mean 'latency'?"),
        (TEAMS + '[vary]\nlatency = "1s"', "vary.latency: give a list"),
        (TEAMS + '[vary]\nlatency = ["1s", "1s"]', "given twice"),
        (TEAMS + "[vary]\nlatency = [2]", "'2' is not a delay"),
        (TEAMS + "[vary]\nseed = [1, 2]", "this name is taken"),
        (TEAMS + '[set]\nseat3.see = "1s"', "no team has that seat"),
        (TEAMS + '[set]\nseat_order = "random"', "given or reversed"),
        (TEAMS + '[set]\nmemory = "notes.toml"', "each game would depend on those before it"),
        ('[teams]\na = ["fast"]\n[vary]\nlatency = ["0", "1s"]', "changes nothing for any team"),
        (
            TEAMS + f"[vary]\nticks = {list(range(1, 99))}\ntip = {list(range(99))}",
            "over the limit of 10,000",
        ),
    ],
)
def test_a_mistake_is_named_with_its_file(body, words):
    message = refusal(loaded, body)
    assert message.startswith("mine.toml") and words in message


@pytest.mark.parametrize("seeds", [0, "[]", "[1, 1]", "true", '"ten"', 10**7])
def test_bad_seeds_are_refused(seeds):
    assert "line 4: seeds" in refusal(load_experiment, write_experiment(seeds=seeds))


def test_another_kind_of_file_is_refused():
    assert "not an experiment" in refusal(load_experiment, shipped("agents")["dual"])
    assert "Did you mean 'latency'?" in refusal(load_experiment, "latancy")


@pytest.mark.parametrize("way", ["crlf", "bom", "utf-16"])
def test_the_way_that_a_file_is_saved_changes_nothing(way):
    path = Path(write_experiment(VARIED))
    before = [fingerprint(each.setup) for each in load_experiment(path).conditions]
    path.write_bytes(saved_as[way](path.read_text(encoding="utf-8")))
    assert [fingerprint(each.setup) for each in load_experiment(path).conditions] == before


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_a_damaged_file_is_loaded_or_refused_with_a_message(data):
    path = Path(write_experiment(VARIED + '[vary.link]\nfar = { talk = "off" }\n'))
    path.write_bytes(data.draw(damaged_text(path.read_text(encoding="utf-8"))))
    with suppress(BadInput):
        assert load_experiment(path).games > 0
