"""Study files and questionnaires."""

from pathlib import Path

import pytest
from study_parts import FORM, in_pairs, one_game, write_study
from sweeping import coplay

from coplay.errors import BadInput
from coplay.studies.questionnaire import MAX_ANSWER, load_questionnaire
from coplay.studies.study import load_study

ASKS = """
kind = "questionnaire"
title = "All kinds"
questions = [
  { name = "load", text = "?", scale = [0, 100], step = 5 },
  { name = "ease", text = "?", scale = [0, 100], step = 5, reverse = true },
  { name = "hand", text = "?", type = "choice", options = ["Left", "Right"] },
  { name = "food", text = "?", type = "ranking", options = ["Soup", "Fish"] },
  { name = "more", text = "?", type = "text", optional = true },
]
"""
ANSWERS = {"load": 30, "ease": 90, "hand": "Left", "food": ["Fish", "Soup"]}


def form(text):
    Path("form.toml").write_text(text, "utf-8")
    return load_questionnaire("form.toml")


def test_the_shipped_study_needs_no_model_and_asks_about_the_six_dimensions_of_workload():
    study = load_study("latency_study")
    assert [each.levels["latency"] for each in study.conditions] == ["0", "4s", "15s"]
    assert study.practice
    assert not study.uses_model
    assert list(study.questionnaires) == ["workload", "fluency", "trust", "understood", "ranking"]
    names = [question.name for question in study.questionnaires["workload"].questions]
    assert names == ["mental", "physical", "temporal", "performance", "effort", "frustration"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"kind": "experiment"}, "this is not a study"),
        ({"consent": None}, "consent"),
        ({"asignment": "between"}, "assignment"),
        ({"control": "bussy"}, "no team 'bussy'"),
        ({"proxy": "dual"}, "not a persona"),
        (one_game(["typical", "dual"]), "one keyboard seat"),
        ({"practice": {"seats": ["keyboard", "keyboard"]}}, "one keyboard seat"),
        (
            {"worlds": ["banquet"], "teams": {"two": ["keyboard"] * 2, "three": ["keyboard"] * 3}},
            "or 3 as the fullest",
        ),
        (in_pairs(mind_panel=True), "would show who is an agent"),
        (in_pairs(stand_in="keyboard"), "not an agent"),
        (in_pairs(lobby_wait="5 minutes"), "not a time"),
        ({"completion_url": "app.example.org/done"}, "begins with https://"),
        ({"completion_code": "C1", "declined_code": "C1"}, "could not be told apart"),
        (one_game(["keyboard", "remote"]), "no remote seat"),
        ({"practice": {"seats": ["fast"]}}, "one keyboard seat"),
        ({"after_each": ["worklod"]}, "workload"),
        ({"at_start": ["mood.toml"]}, "'mood' is taken"),
        ({"after_each": ["ranking"], "at_end": []}, "goes in at_end"),
        ({"assignment": "between"}, "after two or more conditions"),
        ({"vary": {"ticks": list(range(10, 20))}}, "one for each hat"),
        ({"vary": {"ticks": list(range(10, 43))}, "assignment": "between"}, "limit of 64"),
    ],
)
def test_a_mistake_is_refused_by_file_and_cause_before_anything_is_written(changes, cause, capsys):
    assert coplay("study", write_study(**changes), "--out", "data") == 2
    error = capsys.readouterr().err
    assert "study.toml" in error
    assert cause in error
    assert not Path("data").exists()


def test_check_and_list_know_studies_and_questionnaires(capsys):
    assert coplay("check", write_study(), "mood.toml") == 0
    assert coplay("list") == 0
    out = capsys.readouterr().out
    assert all(word in out for word in ("a study", "a questionnaire", "latency_study", "workload"))
    Path("mood.toml").write_text(FORM.replace("reverse", "revers"), "utf-8")
    assert coplay("check", "study.toml") == 2
    assert "mood.toml: line 10" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("step = 5 }", "step = 1 }", "2 to 21 points"),
        ("[0, 100], step = 5 }", "[7, 1] }", "2 to 21 points"),
        ('"Right"', '"Left"', "all different"),
        ('type = "choice", ', "", "only a choice or a ranking"),
        ('"Right"]', '"Right"], screens_out = ["Both"]', "some of a choice's options"),
        ('"ease"', '"load"', "two are named 'load'"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(old, new, cause):
    with pytest.raises(BadInput, match=cause):
        form(ASKS.replace(old, new))


def test_a_score_is_the_mean_of_scales_of_one_range_with_reversed_ones_turned_round():
    assert form(ASKS).checked(ANSWERS | {"more": " "}, []) == ANSWERS
    assert form(ASKS).score(ANSWERS) == 20
    assert form(ASKS.replace("100], step = 5 }", "50], step = 5 }")).score(ANSWERS) is None


@pytest.mark.parametrize(
    "wrong",
    [
        *({"load": each} for each in (None, 31, 105, False, "30", 30.0)),
        {"hand": "Both"},
        *({"food": each} for each in (["Fish"], ["Fish", "Fish"], [["Fish"], {}], "Fish")),
        {"more": "x" * (MAX_ANSWER + 1)},
        {"other": 1},
    ],
)
def test_an_answer_that_the_page_does_not_offer_is_refused(wrong):
    with pytest.raises(BadInput):
        form(ASKS).checked(ANSWERS | wrong, [])
