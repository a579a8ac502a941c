import pytest

from coplay import load_world
from coplay.agents.planners.llm.prompt import read_plan

WORLD = load_world("burger_ring")
PLAN = '{"reason": "a {brace}", "next": "Cook Fried Beef", "beliefs": [{"chef": 0, "role": "prep"}]}'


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
