"""How well a model reads chat in phone_orders: valid plans, right readings, and the cost of a thought.

Each message of model_messages.tsv (written and labelled by a model that had seen no prompt) is put into a
question from a real game. A reading is right if the plan would act as the label says and in no other way.
"""

import argparse
import csv
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import mean

import psutil
from tables import heading, row

import coplay
from coplay import Plan, Question, World
from coplay.agents.models.client import ModelClient
from coplay.agents.planning.prompt import prompter_for
from coplay.agents.planning.question import Said
from coplay.agents.profile import Profile

REMARKS = ("remark", "not_understood")
Acts = set[tuple[str, str]]


class Collector:
    """A planner that keeps its questions and steers nothing."""

    questions: list[Question] = []  # noqa: RUF012

    def plan(self, world: World, question: Question) -> Plan:
        self.questions.append(question)
        return Plan()


def acts_of(plan: Plan) -> Acts:
    """An order counts once it is in `heard`, as only then is it cooked."""
    readings = (each for each in plan.understood if each.meaning not in (*REMARKS, "order"))
    acts = {(each.meaning, each.task or each.item) for each in readings}
    return acts | {("order", f"make {order.dish}") for order in plan.heard}


def labelled(label: str) -> list[Acts]:
    """The right readings. Counts and times are left out."""
    options = []
    for option in label.split(" | "):
        parts = (
            [w for w in part.split() if "=" not in w and not w[1:].isdigit()] for part in option.split(" & ")
        )
        options.append({(meaning, " ".join(task)) for meaning, *task in parts if meaning != "remark"})
    return options


def cpu_seconds(pid: int) -> float:
    server = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:2]) for each in (server, *server.children(recursive=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--api-base")
    parser.add_argument("--prompt", action="append", help="by default, dual and small")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth message")
    parser.add_argument("--server-pid", type=int, help="time this process's CPU, for a busy machine")
    options = parser.parse_args()
    with Path(__file__).with_name("model_messages.tsv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[:: options.every]
    # With no rhythm to its phone orders, one message can tell of two.
    world = coplay.load_world("phone_orders").changed(orders={"phone": {"every": None}})
    with tempfile.TemporaryDirectory() as out:
        # This partner sees no order by phone, so that only the message can tell of one.
        quiet = world.changed(orders={"phone": {"slots": [world.ticks]}})
        coplay.run(quiet, ["typical", "dual,planner=__main__:Collector"], out=out)
    server = options.server_pid

    heading("Prompt", "Valid plans", "Read rightly", "Tokens in", "Tokens out", "Seconds")
    for prompt in options.prompt or ("dual", "small"):
        settings = {"prompt": prompt, "temperature": 0, "max_tokens": 400, "timeout": "1200s"}
        profile = Profile.model_validate({"model": options.model, "api_base": options.api_base, **settings})
        client, prompter = ModelClient(profile, seed=0, seat=1, wall=False), prompter_for(profile, world)
        client.start()
        began, answers, valid, right = cpu_seconds(server) if server else 0, [], 0, 0
        for number, case in enumerate(cases):
            question = Collector.questions[number % len(Collector.questions)]
            said = Said(id=16, sender=0, tick=question.tick, text=case["message"])
            question = question.model_copy(update={"messages": (said,)})
            answers.append(reply := client.submit(prompter.prompt(question)).result())
            with suppress(ValueError):
                right += acts_of(prompter.plan(reply.answer or "", question)) in labelled(case["label"])
                valid += 1
            print(case["message"], "->", reply.error or reply.answer, file=sys.stderr, flush=True)
        seconds = cpu_seconds(server) - began if server else sum(each.seconds for each in answers)
        row(
            prompt,
            f"{valid} of {len(cases)}",
            f"{right} of {len(cases)}",
            round(mean(each.tokens_in or 0 for each in answers)),
            round(mean(each.tokens_out or 0 for each in answers)),
            f"{seconds / len(cases):.1f}",
        )


if __name__ == "__main__":
    main()
