import os
from itertools import pairwise

import pytest
from own_planners import Scripted
from teammates import Person, play, world_named

import coplay
from coplay.agents.planning.plan import check_plan
from coplay.agents.planning.question import Question
from coplay.games.setup import prepare
from coplay.match.clocks import run_virtual
from coplay.match.delay import parse_delay
from coplay.teamwork.messages import Message

SCRIPTED = "dual,planner=own_planners:Scripted"


@pytest.fixture
def script(monkeypatch):
    """Sets what the scripted planner answers, and gives the list of its questions."""

    def answering(answer):
        monkeypatch.setattr(Scripted, "answer", answer if callable(answer) else lambda question: answer)
        monkeypatch.setattr(Scripted, "questions", [])
        return Scripted.questions

    return answering


def thoughts(played, *statuses):
    frames = played.frames if hasattr(played, "frames") else coplay.open_recording(played.recording).frames()
    every = [thought for frame in frames for _, thought in frame.thoughts]
    return [thought for thought in every if thought.status in statuses]


def delays(played):
    return [thought.arrived - thought.asked for thought in thoughts(played, "applied", "dropped", "failed")]


@pytest.mark.parametrize(
    ("latency", "ticks"), [("0", 1), ("250ms", 1), ("251ms", 2), ("2s", 8), ("measured", None)]
)
def test_a_thought_arrives_after_its_latency_in_whole_ticks(latency, ticks):
    played = play("idle", f"dual,latency={latency}", ticks=60)
    first = thoughts(played, "applied")[0]
    assert first.arrived == (ticks or max(1, -(-round(first.seconds * 1000) // 250)))
    assert (first.saw, first.asked, first.planner) == (0, 0, "builtin")


def test_drawn_latencies_follow_the_seed_and_leave_the_orders_alone(tmp_path):
    (tmp_path / "trace.txt").write_text("0.5\n3\n")
    games = [play("idle", "dual,latency=trace:trace.txt,period=0", ticks=90, seed=seed) for seed in (1, 1, 2)]
    assert set(delays(games[0])) == {2, 12}
    assert delays(games[0]) == delays(games[1]) != delays(games[2])
    assert games[0].frames[30].state.orders == play("idle", "fast", ticks=90, seed=1).frames[30].state.orders


def test_thoughts_in_flight_keeps_the_rate_of_thoughts_under_latency():
    asked = {
        count: [
            t.asked
            for t in thoughts(
                play(
                    "idle", f"dual,think_on=period,period=1s,latency=3s,thoughts_in_flight={count}", ticks=30
                ),
                "asked",
            )
        ]
        for count in (1, 3)
    }
    assert asked == {1: [0, 12, 24], 3: [0, 4, 8, 12, 16, 20, 24, 28]}


def test_a_plan_that_is_overtaken_by_a_newer_one_is_dropped():
    played = play("idle", "dual,period=0,latency=uniform:0:5s,thoughts_in_flight=4", ticks=60)
    assert {thought.error for thought in thoughts(played, "dropped")} == {"superseded by a newer plan"}
    assert all(one.id < later.id for one, later in pairwise(thoughts(played, "applied")))


def test_a_warm_start_steers_the_first_tick(script):
    script({"rules": [{"when": "always", "then": "avoid", "task": "make"}]})
    cold, warm = (play(f"{SCRIPTED},latency=30s,warm_start={on}", ticks=100) for on in (False, True))
    assert cold.tasks(0)[0] and not any(warm.tasks(0))
    assert [(each.arrived, each.why) for each in thoughts(warm, "applied")] == [(0, "warm start")]


def test_a_trigger_during_a_thought_is_kept_for_the_next(script):
    questions = script({})
    play(Person({3: Message("chat", "hello")}), f"{SCRIPTED},latency=2s,period=100s", ticks=30)
    assert [(each.tick, each.why) for each in questions] == [(0, ("start",)), (8, ("message",))]
    assert [said.text for said in questions[1].messages] == ["hello"]


def test_a_failure_sets_off_a_thought():
    played = play("idle", "dual,think_on=failure,interaction=delegation", ticks=310)
    expired = [frame.state.tick for frame in played.frames if any(e.kind == "expired" for e in frame.events)]
    assert expired and [each.asked for each in thoughts(played, "asked")] == expired


def test_a_partner_who_belies_the_belief_is_a_surprise(script):
    questions = script({"beliefs": [{"chef": 0, "avoids": ["prep", "cook", "serve"]}]})
    play("expert", f"{SCRIPTED},latency=0,period=100s", ticks=100)
    assert ("surprise",) in [question.why for question in questions]


def test_the_latency_can_change_in_play_also_for_the_thought_under_way():
    person = Person({10: Message("latency", value=500)})
    assert delays(play(person, "dual,latency=30s", ticks=40))[:2] == [11, 2]


def test_a_world_that_waits_has_every_answer_in_the_next_tick():
    assert set(delays(play("idle", "dual,latency=30s", ticks=40, wait_for_thoughts=True))) == {1}


def test_on_the_wall_clock_a_world_that_waits_is_held_for_the_latency():
    setup = prepare("cramped_room", ["dual,latency=600s"], {"wait_for_thoughts": True})
    with setup.game(0, "wall", setup.new_path(0)) as game:
        game.show()
        assert not game.seats[0].ready()


def test_a_late_plan_is_dropped_past_its_age():
    late, timely = (
        play("idle", f"dual,late_plans=drop,max_plan_age=2s,latency={d}", ticks=40) for d in ("3s", "2s")
    )
    assert thoughts(late, "dropped") and not thoughts(late, "applied")
    assert thoughts(timely, "applied") and not thoughts(timely, "dropped")


@pytest.mark.parametrize(("policy", "roles"), [("apply", ("prep",)), ("check", ())])
def test_a_late_plan_is_checked_against_what_has_happened_since(script, policy, roles):
    questions = script({"beliefs": [{"chef": 0, "avoids": ["prep", "cook", "serve"]}], "roles": ["prep"]})
    play("expert", f"{SCRIPTED},latency=20s,late_plans={policy}", ticks=90)
    assert questions[1].last.roles == roles


def test_a_conditional_rule_holds_only_while_its_condition_does(script):
    def chops(when):
        script({"rules": [{"when": when, "then": "avoid", "task": "prep"}]})
        return "prep" in play("idle", f"{SCRIPTED},warm_start=true", ticks=150).verbs()

    assert chops("fire") and not chops("always")


def test_priorities_choose_the_dish_that_is_served_first(script):
    world = world_named("burger_ring").changed(orders={"tables": {"slots": [0] * 12}})
    for dish in ("beef_burger", "lettuce_burger"):
        script({"priorities": [dish]})
        played = play(f"{SCRIPTED},warm_start=true", world=world, ticks=120)
        assert next(deed for deed in played.deeds(0) if deed.startswith("serve")) == f"serve {dish}"


@pytest.mark.parametrize(("planner", "error"), [("Junk", "is not a task"), ("Raises", "KeyError")])
def test_a_failed_thought_changes_nothing(planner, error):
    broken, fast = (
        play("typical", seat, ticks=120) for seat in (f"dual,planner=own_planners:{planner}", "fast")
    )
    assert broken.state == fast.state
    assert not thoughts(broken, "applied") and error in thoughts(broken, "failed")[0].error


def test_slow_stands_while_it_waits_for_each_task():
    quick, late = (play(f"slow,latency={d}", world="cramped_room", ticks=300) for d in ("0", "3s"))
    assert quick.state.score > 2 * late.state.score > 0
    assert late.measures(0)["thinking_idle_share"] > 0.5 > quick.measures(0)["thinking_idle_share"]


def test_commanded_thinks_only_when_it_is_spoken_to():
    played = play(Person({20: Message("chat", "leave the pans to me")}), "commanded", ticks=120)
    assert [each.asked for each in thoughts(played, "asked")] == [21]
    assert "cook" not in played.verbs(since=26)


@pytest.mark.parametrize(
    ("seat", "station", "role"),
    [
        ("dual", True, True),
        ("dual_fast_tom", True, False),
        ("fast", True, False),
        ("dual_no_tom", False, False),
    ],
)
def test_each_profile_models_its_partner_at_its_own_speeds(seat, station, role):
    beliefs = [belief for frame in play("griller", seat, ticks=250).frames for belief in frame.beliefs[1]]
    assert (any(b.station for b in beliefs), any(b.role == "cook" for b in beliefs)) == (station, role)


def test_questions_and_plans_pass_through_json_without_loss(script):
    from coplay.agents.planning.builtin.planner import plan

    world = world_named("phone_orders")
    questions = script(lambda question: plan(world, question))
    played = play("informative", SCRIPTED, world=world, ticks=200)
    assert any(question.messages for question in questions)
    for question in questions:
        again = Question.model_validate_json(question.model_dump_json(exclude_defaults=True))
        assert again == question
        assert check_plan(plan(world, again).compact(), world) == plan(world, question)
    assert played.state == play("informative", "dual", world=world, ticks=200).state


def test_hidden_data_changes_no_action_or_plan_until_it_is_revealed():
    world = world_named("phone_orders")
    opens, told = min(world.kitchen.orders["phone"].slots), 60

    def game(dish, future):
        """The same game but for the dish of the first phone order, and for the seed of all later orders."""
        setup = prepare(
            world, [Person({told: Message("chat", f"order for a {dish}")}), "dual,latency=0"], {"ticks": 110}
        )
        frames = []
        with setup.game(0, "virtual", setup.new_path(0)) as played:
            played.watchers.append(frames.append)
            played.show()
            while not played.over:
                state = played.match.state
                if state.tick >= opens:
                    orders = tuple(o._replace(dish=dish) if o.shown_to else o for o in state.orders)
                    draws = state.draws._replace(seed=future) if state.tick >= 30 else state.draws
                    played.match.state = state._replace(orders=orders, draws=draws)
                played.tick()
        return [(frame.actions, frame.intents[1], [t.plan for _, t in frame.thoughts]) for frame in frames]

    one, other = (game(dish, seed) for seed, dish in enumerate(world.kitchen.orders["phone"].dishes[:2]))
    assert one[: told + 1] == other[: told + 1]
    assert [step[0] for step in one] != [step[0] for step in other]


def test_words_about_an_unseen_order_get_it_served():
    def served(seat):
        played = play("informative", seat, world="phone_orders", ticks=450)
        return sum(
            e.kind == "served" and bool(e.order.shown_to) for frame in played.frames for e in frame.events
        )

    assert served("dual,latency=500ms") > served("fast")


def test_a_rehearsal_repeats_the_recorded_thoughts_and_then_takes_a_new_latency(script):
    script(lambda question: {"reason": "recorded"})
    first = play("typical", f"{SCRIPTED},latency=10s", ticks=100)
    questions = script({"reason": "new"})
    setup = prepare("burger_ring", ["typical", f"{SCRIPTED},latency=0"], {"ticks": 100})
    game = setup.game(0, "virtual", setup.new_path(0))
    game.seats[1].rehearse(thoughts(first, "asked", "applied"), 50, parse_delay("0"))
    first.frames = []
    with game:
        game.watchers.append(first.frames.append)
        run_virtual(game)
    arrived = [(each.arrived, each.plan["reason"]) for each in thoughts(first, "applied")]
    assert arrived[:2] == [(40, "recorded"), (50, "recorded")] and arrived[2][1] == "new"
    assert questions[0].tick >= 50


def on_the_wall(seat, until, **settings):
    """Step a game with its planner in the worker, as fast as it answers, until a thought has this status."""
    setup = prepare("burger_ring", ["typical", seat], {"ticks": 100_000, **settings})
    seen = []
    with setup.game(0, "wall", setup.new_path(0)) as game:
        game.show()
        while until not in [thought.status for thought in seen]:
            seen += [thought for _, thought in game.tick().thoughts]
    return [thought for thought in seen if thought.status != "asked"]


def test_both_clocks_play_the_same_game():
    # A world that waits cannot overrun, however busy the machine is.
    options = {"ticks": 150, "tick": "2ms", "settings": {"wait_for_thoughts": True}}
    seats = ["informative", "dual,latency=0,period=20ms,warm_start=true"]
    wall, virtual = (
        coplay.run("phone_orders", seats, clock=clock, **options) for clock in ("wall", "virtual")
    )
    assert wall.state_hash == virtual.state_hash
    assert [t.plan for t in thoughts(wall, "applied")] == [t.plan for t in thoughts(virtual, "applied")]


def test_on_the_wall_clock_all_games_share_one_worker():
    seat = "dual,planner=own_planners:Chopper"
    pids = {on_the_wall(seat, "applied", wait_for_thoughts=True)[0].plan["reason"] for _ in range(2)}
    assert len(pids) == 1 and pids != {str(os.getpid())}


@pytest.mark.parametrize(
    ("planner", "error"), [("HangsAtFirst", "no answer within"), ("DiesAtFirst", "died")]
)
def test_a_worker_that_hangs_or_dies_fails_one_thought_and_starts_again(planner, error):
    timeout = "3s" if planner == "HangsAtFirst" else "60s"
    seat = f"dual,planner=own_planners:{planner},latency=0,timeout={timeout}"
    settled = on_the_wall(seat, "applied", wait_for_thoughts=True)
    assert settled[0].status == "failed" and error in settled[0].error
