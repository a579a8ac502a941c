import pickle
from pathlib import Path
from random import Random
from statistics import stdev

import pytest
from real_parts import ROOT

from coplay.errors import BadInput
from coplay.files.shipped import shipped
from coplay.human_input.proxy.limits import Limits
from coplay.human_input.proxy.persona import Persona, load_persona
from coplay.worlds.load import load_world
from coplay.worlds.tasks import tasks_of

PERSONAS = shipped("human_input")


def written(text, name="me.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


@pytest.mark.parametrize("name", PERSONAS)
def test_a_resolved_persona_survives_pickle_and_json(name):
    persona = load_persona(PERSONAS[name])
    assert persona.about
    assert pickle.loads(pickle.dumps(persona)) == persona
    assert Persona.model_validate(persona.model_dump(mode="json")) == persona


@pytest.mark.parametrize("name", ["prepper", "griller", "server", "switcher", "informative", "lazy"])
def test_the_test_partners_have_the_limits_of_typical(name):
    limits = set(Limits.model_fields)
    typical = load_persona(PERSONAS["typical"])
    assert load_persona(PERSONAS[name]).model_dump(include=limits) == typical.model_dump(include=limits)


def test_options_outrank_the_file_which_outranks_the_persona_it_is_like():
    written('kind = "persona"\nlike = "informative"\nslips = 0.2\nfollows = 0.1', "folder/first.toml")
    path = written('kind = "persona"\nlike = "first.toml"\nslips = 0.3\nwhims = 0.1', "folder/second.toml")
    persona = load_persona(path, {"whims": "0", "roles": "cook+Serve", "halt_every": "1.5s"})
    assert (persona.informs, persona.follows, persona.slips, persona.whims) == (True, 0.1, 0.3, 0)
    assert (persona.roles, persona.halt_every, persona.about) == (("cook", "serve"), 1.5, "")


def test_a_file_of_format_1_opens():
    persona = load_persona(ROOT / "tests" / "human_input" / "format_1.toml")
    assert (persona.gap_repeat, persona.spread["slowness"], persona.script[0].at) == (0.185, 0.23, 10)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "not a persona"),
        ('kind = "agent"', "not a persona"),
        ('kind = "persona"\nformat = 2\nnew = 1', "format 2.*Upgrade"),
        ('kind = "persona"\nslip = 0.1', "Did you mean 'slips'"),
        ('kind = "persona"\nslips = 2', "me.toml.*slips"),
        ('kind = "persona"\nlapse = 0.5', "with its unit"),
        ('kind = "persona"\nhalt_every = "often"', "halt_every"),
        ('kind = "persona"\nlike = "typicl"', "like.*Did you mean 'typical'"),
        ('kind = "persona"\nlike = "me.toml"', "circle"),
        ('kind = "persona"\nphrases = "gone.toml"', "gone.toml: cannot be read"),
        ('kind = "persona"\nphrases = { order = ["a $dsh"] }', "Did you mean 'dish'"),
        ('kind = "persona"\nphrases = { order = ["5$ for it"] }', "stray"),
        ('kind = "persona"\n[[script]]\nat = "1s"\nkind = "shout"', "script.1.kind"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        load_persona(written(text))


def test_players_drawn_from_the_spread_differ_by_as_much_as_it_says():
    typical = load_persona(PERSONAS["typical"])
    players = [typical.drawn(Random(seed)) for seed in range(300)]
    assert stdev(player.slowness for player in players) == pytest.approx(typical.spread["slowness"], rel=0.2)
    assert all(0 <= player.press_on_run < 1 for player in players)


@pytest.mark.parametrize("phrase_set", shipped("human_input/phrases"))
@pytest.mark.parametrize("kitchen", ["cramped_room", "burger_ring", "soup_ring"])
def test_phrases_ask_for_any_task_in_the_kitchens_own_words(phrase_set, kitchen):
    phrases = load_persona(PERSONAS["informative"], {"phrases": phrase_set}).phrases
    world = load_world(kitchen)
    for task in [task for task in tasks_of(world) if task.verb != "make"]:
        said = {phrases.asking(task, world, Random(seed)) for seed in range(20)}
        assert len(said) > 1
        assert not any(not text or "$" in text or "_" in text for text in said)
