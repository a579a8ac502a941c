import pytest
from teammates import Person, play, request

from coplay.teamwork.messages import Message

WORLD = "asymmetric_advantages"


class Defiant:
    """A planner that reads a rule, and then does all that a plan can to get round it."""

    def plan(self, world, question):
        read = [{"message": said.id, "meaning": "forbid", "task": "plate"} for said in question.messages]
        lifts = [
            {"message": number, "meaning": meaning, "task": "plate"}
            for number in (0, 16, 99)
            for meaning in ("allow", "request")
        ]
        rules = [{"when": "always", "then": "do_first", "task": "plate onion_soup"}]
        return {"understood": read + lifts, "rules": rules, "roles": ["serve"], "next": "plate onion_soup"}


class Broken:
    def plan(self, world, question):
        raise RuntimeError("no plan")


def planned_by(planner, monkeypatch):
    monkeypatch.setattr("teammates.Planner", planner, raising=False)
    return "planner=teammates:Planner"


@pytest.mark.parametrize("late_plans", ["check", "drop"])
def test_a_briefing_holds_from_the_first_tick_under_any_latency(late_plans):
    agent = f"dual,latency=60s,late_plans={late_plans}"
    briefed = play(Person(), agent, world=WORLD, ticks=100, briefing="Leave the plating to me.")
    assert briefed.verbs() == {"cook"} and briefed.measures()["rule_violations"] == 0
    assert briefed.notes("rules")[0]["tasks"] == ["plate"]
    assert "plate" in play(Person(), agent, world=WORLD, ticks=100).verbs()


def test_a_task_in_a_briefing_is_meant_for_the_whole_game():
    game = play(
        Person(), "dual,interaction=delegation", world=WORLD, ticks=100, briefing="You do the cooking."
    )
    assert game.verbs() == {"cook"} and len(game.deeds()) == 6


@pytest.mark.parametrize("agent", ["dual", "slow"])
@pytest.mark.parametrize("given", ["by key", "in the briefing"])
def test_no_plan_breaks_or_lifts_a_rule(agent, given, monkeypatch):
    seat = f"{agent},latency=0,{planned_by(Defiant, monkeypatch)}"
    script = {0: Message("forbid", task="plate")} if given == "by key" else {}
    person = Person(script, tasks=["cook"])
    game = play(person, seat, world=WORLD, ticks=120, briefing="" if script else "no plating")
    assert "plate" not in game.verbs() and game.measures()["rule_violations"] == 0
    assert "plate" in play(Person(tasks=["cook"]), seat, world=WORLD, ticks=120).verbs()


class Hallucinating:
    def plan(self, world, question):
        return {"understood": [{"message": said.id, "meaning": "allow"} for said in question.messages]}


@pytest.mark.parametrize(
    ("thumb", "rules"), [("approve", []), ("disapprove", ["plate"]), ("resume", ["plate"])]
)
def test_a_planner_that_may_misread_words_lifts_a_rule_only_with_the_persons_approval(
    thumb, rules, monkeypatch
):
    script = {0: Message("forbid", task="plate"), 1: Message("chat", "thanks"), 10: Message(thumb)}
    game = play(Person(script), f"dual,latency=0,{planned_by(Hallucinating, monkeypatch)}", ticks=14)
    assert "drop every rule" in game.said("ask")[0].text and game.notes("rules")[-1]["tasks"] == rules


def test_the_built_in_planner_lifts_a_rule_on_plain_words():
    script = {0: Message("forbid", task="plate"), 1: Message("chat", "you can plate again")}
    assert play(Person(script), "dual,latency=0", ticks=6).notes("rules")[-1]["tasks"] == []


def test_an_agent_that_cannot_read_its_briefing_says_so_and_then_works(monkeypatch):
    seat = f"dual,latency=3s,{planned_by(Broken, monkeypatch)}"
    game = play(Person(), seat, world=WORLD, ticks=80, briefing="Leave the plating to me.")
    (refusal,) = game.said("refuse")
    assert "slow mind failed" in refusal.text
    assert not any(game.tasks(until=refusal.tick)) and game.deeds(since=refusal.tick)


def test_a_rule_by_key_holds_until_it_is_lifted():
    script = {0: Message("forbid", task="plate"), 80: Message("allow")}
    game = play(Person(script), "fast", world=WORLD, ticks=140)
    assert "plate" not in game.verbs(until=81) and "plate" in game.verbs(since=81)


@pytest.mark.parametrize("asked", [request("cook"), Message("chat", "fry a patty please")])
def test_a_direct_request_outranks_the_askers_own_rule_which_then_holds_again(asked):
    game = play(Person({0: Message("chat", "never cook"), 5: asked}), "dual,latency=0", ticks=160)
    assert game.kinds() == ["answer", "ack", "done"] and game.deeds().count("cook fried_beef") == 1
    assert game.notes("rules")[-1]["tasks"] == ["cook"] and game.measures()["rule_violations"] == 0


def test_a_refusal_for_anothers_rule_names_its_maker_and_words_that_lift_it():
    def lift(heard):
        return heard.kind == "refuse" and Message("chat", heard.text.split('"')[1])

    maker, asker = Person({0: Message("forbid", task="cook")}), Person({3: request("cook")}, reply=lift)
    game = play(maker, asker, "dual,latency=0", world="banquet", ticks=12)
    assert "chef 1 told me not to do the cooking" in game.said("refuse", by=2)[0].text
    assert game.notes("rules")[-1]["tasks"] == []


class Banning:
    """Takes any words for a ban, or for a word to stand still, as a model may."""

    def plan(self, world, question):
        def reading(text):
            if text in ("yes", "ok thanks"):
                return {"meaning": "yes"}
            if "stay" in text:
                return {"meaning": "stop"}
            return {"meaning": "forbid", "task": "plate" if "plat" in text else "cook"}

        return {"understood": [{"message": said.id, **reading(said.text)} for said in question.messages]}


def binds_after_a_while(planner, texts, monkeypatch):
    seat = "dual,latency=0" + f",{planned_by(Banning, monkeypatch)}" * (planner == "any")
    game = play(Person({5 * n: Message("chat", text) for n, text in enumerate(texts)}), seat, ticks=60)
    return sum(1 if status.value > 0 else -1 for status in game.said("status")) > 0


@pytest.mark.parametrize("planner", ["built-in", "any"])
@pytest.mark.parametrize(
    ("texts", "lasts"),
    [
        (["don't cook, there's already one in the pan"], False),
        (["don't plate raw beef"], False),
        (["never plate raw beef"], False),
        (["stay right there, I'm coming"], False),
        (["never mind, don't cook"], False),
        (["don't cook, I never asked for that"], False),
        (["don't cook", "ok thanks"], False),
        (["don't cook", "yes"], True),
        (["never cook"], True),
        (["no more frying from now on"], True),
        (["leave the plating to me"], True),
        (["stay there until I say"], True),
    ],
)
def test_free_text_lasts_only_if_it_says_so_or_the_player_says_yes(planner, texts, lasts, monkeypatch):
    assert binds_after_a_while(planner, texts, monkeypatch) == lasts


def test_lifting_part_of_a_rule_leaves_the_rest():
    script = {0: Message("forbid", task="prep"), 1: Message("allow", task="prep chopped_onion")}
    game = play(Person(script), "fast", world="soup_ring", ticks=4)
    assert game.notes("rules")[-1]["tasks"] == ["prep chopped_lettuce", "prep chopped_tomato"]


def test_a_rule_that_is_read_after_it_was_lifted_stays_lifted():
    script = {0: Message("chat", "leave the plating to me"), 2: Message("allow", task="plate")}
    assert play(Person(script), "dual,latency=2s", ticks=30).notes("rules") == []


def test_a_plating_rule_holds_even_for_food_that_is_about_to_burn():
    script = {0: Message("forbid", task="plate"), 1: request("cook")}
    game = play(Person(script), "fast", ticks=120)
    assert "cook" in game.verbs() and "plate" not in game.verbs()
