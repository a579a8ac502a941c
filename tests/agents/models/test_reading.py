import pytest
from pydantic import BaseModel, Field

from coplay import load_world
from coplay.agents.models.reading import model_schema, read_choice, read_model
from coplay.agents.planning.answer_form import checked_plan, plan_data

WORLD = load_world("burger_ring")
PLAN = '{"reason": "a {brace}", "next": "Cook Fried Beef", "beliefs": [{"chef": 0, "role": "prep"}]}'


def read_plan(answer, world):
    return checked_plan(plan_data(answer), world)


@pytest.mark.parametrize(
    "answer",
    [
        PLAN,
        f"```json\n{PLAN}\n```",
        f'Let me see {{hm}}. A draft: {{"next": "tidy"}}. No, better:\n{PLAN}\nGood luck!',
        f'<think>{{"next": "tidy"}}</think>{PLAN}',
        f'{PLAN} where {{"chef": 0}} is my partner',
    ],
)
def test_the_plan_is_found_in_a_fence_or_among_reasoning(answer):
    plan = read_plan(answer, WORLD)
    assert (plan.next, plan.beliefs[0].role) == ("cook fried_beef", "prep")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("", "no JSON plan"),
        ("__import__('os').remove('x')", "no JSON plan"),
        (PLAN[:-1], "no JSON plan"),
        ('{"weather": "fine"}', "no JSON plan"),
        ('{"a":' * 10_000, "no JSON plan"),
        ('{"next": "cook pizza"}', "not a task"),
        ('{"roles": "all"}', "roles"),
    ],
    ids=range(7),
)
def test_anything_else_is_refused_with_the_cause(answer, cause):
    with pytest.raises(ValueError, match=cause):
        read_plan(answer, WORLD)


def test_a_text_that_is_too_long_is_trimmed_and_the_plan_is_kept():
    long = "word " * 200
    plan = read_plan(f'{{"reason": "{long}", "guidelines": ["{long}"], "roles": ["cook"]}}', WORLD)
    assert (len(plan.reason), len(plan.guidelines[0]), plan.roles) == (500, 160, ("cook",))


class Step(BaseModel):
    note: str = Field(max_length=5)
    times: int = 1


class Steps(BaseModel):
    steps: list[Step]


def test_an_answer_under_a_strict_schema_reads_as_the_model_that_it_was_made_from():
    step = model_schema(Steps)["$defs"]["Step"]
    assert step["required"] == ["note", "times"] and step["additionalProperties"] is False
    assert read_model('{"steps": [{"note": "far too long", "times": null}]}', Steps).steps == [
        Step(note="far t")
    ]
    with pytest.raises(ValueError, match=r"steps\.0\.note"):
        read_model('{"steps": [{"note": null}]}', Steps)


@pytest.mark.parametrize(
    "answer", ['{"choice": "cook fried_beef"}', "Cook fried beef.", "<think>serve?</think> I cook fried_beef"]
)
def test_a_choice_is_read_from_json_or_from_words(answer):
    assert read_choice(answer, ["cook", "cook fried_beef", "serve"]) == "cook fried_beef"


@pytest.mark.parametrize("answer", ["", "observe", "cook or serve"])
def test_an_answer_that_names_no_choice_or_several_is_refused(answer):
    with pytest.raises(ValueError, match="not one of the choices"):
        read_choice(answer, ["cook", "serve"])
