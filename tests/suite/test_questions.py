import json
from functools import cache
from pathlib import Path

import pytest

from coplay import BadInput, Notice
from coplay.suite import questions
from coplay.suite.design import BenchDesign
from coplay.suite.questions import score_answers, write_questions

DESIGN = BenchDesign(suite="v1", families=("told", "preference"), model="openai/mine")
questions_once = cache(lambda: made(DESIGN))
made = questions.questions_of


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    monkeypatch.setattr(questions, "GAMES", 1)
    monkeypatch.setattr(questions, "questions_of", lambda design: questions_once())
    return questions_once()


def reply(name, content):
    return json.dumps(
        {"custom_id": name, "response": {"body": {"choices": [{"message": {"content": content}}]}}}
    )


def scored(lines, encoding="utf-8", end="\n"):
    Path("answers.jsonl").write_bytes("".join(line + end for line in lines).encode(encoding))
    return score_answers(DESIGN, Path("answers.jsonl"))


def plan_for(orders=(), favourites=()):
    return json.dumps({"heard": [{"dish": dish} for dish in orders], "priorities": list(favourites)})


def truth(question):
    return plan_for(*([f.dish for f in question.facts if f.kind == kind] for kind in ("order", "favourite")))


def test_questions_are_requests_in_openais_batch_format_and_nothing_else(asked):
    assert write_questions(DESIGN, Path("q.jsonl")) == len(asked) == 6 * 7
    requests = [json.loads(line) for line in Path("q.jsonl").read_text("utf-8").splitlines()]
    assert len({each["custom_id"] for each in requests}) == len(asked)
    for each in requests:
        assert set(each) == {"custom_id", "method", "url", "body"} and each["url"] == "/v1/chat/completions"
        assert (
            set(each["body"]) == {"model", "messages", "response_format"} and each["body"]["model"] == "mine"
        )


def test_true_answers_score_one_and_naming_every_dish_does_not_pay(asked):
    right = scored(reply(each.name, truth(each)) for each in reversed(asked))
    assert (right.fact_accuracy, right.answered, right.unusable) == (1, len(asked), 0)
    menus = [list(each.world.kitchen.dishes) for each in asked]
    hedged = scored(reply(each.name, plan_for(menu, menu)) for each, menu in zip(asked, menus, strict=True))
    assert 0 < hedged.fact_accuracy < 0.45


def test_an_invalid_reply_counts_as_wrong_and_a_providers_error_does_not(asked):
    lines = [
        reply(asked[0].name, truth(asked[0])),
        reply(asked[1].name, "I cannot say."),
        json.dumps({"custom_id": asked[2].name, "response": None, "error": {"code": "timeout"}}),
        json.dumps({"custom_id": asked[3].name, "response": {"status_code": 429, "body": {}}}),
        "",
    ]
    with pytest.warns(Notice, match="2 provider errors.*timeout"):
        found = scored(lines, "utf-16", "\r\n")
    assert (found.fact_accuracy, found.answered, found.unusable, found.provider_errors) == (0.5, 2, 1, 2)
    found = scored([*lines, *(reply(each.name, truth(each)) for each in asked[2:4])])
    assert (found.fact_accuracy, found.provider_errors) == (0.75, 0)


def test_questions_have_the_seats_settings_and_are_refused_for_an_agent_with_its_own_prompts():
    seat = "dual,max_tokens=900,temperature=0,options.top_p=0.5,options.extra_body.top_k=4"
    write_questions(BenchDesign(seat=seat, model="hosted_vllm/Qwen/Qwen3-8B"), Path("q.jsonl"))
    body = json.loads(Path("q.jsonl").read_text("utf-8").splitlines()[0])["body"]
    wanted = {"model": "Qwen/Qwen3-8B", "max_tokens": 900, "temperature": 0, "top_p": 0.5, "top_k": 4}
    assert body.items() >= wanted.items() and body["response_format"]["json_schema"]["strict"]
    with pytest.raises(BadInput, match="its own prompts"):
        write_questions(BenchDesign(seat="proagent"), Path("q.jsonl"))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "empty"),
        (["{"], "line 1 is not a JSON object"),
        (['{"custom_id": "x", "body": {}}'], "not its questions"),
        (['{"custom_id": "x", "response": {"candidates": []}}'], "OpenAI's batch format"),
        (['{"custom_id": "x", "error": "expired"}'], "failed on all 1"),
        ([reply("x", "{}")] * 2, "a second time"),
        ([reply("x", "{}")], "no question 'x'"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(lines, cause):
    with pytest.raises(BadInput, match=cause):
        scored(lines)
