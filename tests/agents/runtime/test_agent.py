import asyncio
import random
import time

import pytest
from teammates import Person, play

import coplay
from coplay import Message
from coplay.agents.runtime.coroutines import Coroutines


def agent(run, **methods):
    """An agent with this `run`, and an empty `log`."""
    made = type("Mine", (coplay.Agent,), {"run": run, **methods})()
    made.log = []
    return made


def logged(run, *others, ticks=40, world="cramped_room", **settings):
    mine = agent(run)
    play(*others, mine, world=world, ticks=ticks, tick="100ms", **settings)
    return mine.log


def thoughts(game):
    return [each for frame in game.frames for _, each in frame.thoughts if each.status != "asked"]


@pytest.mark.parametrize(("latency", "ticks"), [("0", 1), ("100ms", 1), ("101ms", 2), ("1s", 10), (None, 7)])
def test_a_call_resumes_after_its_latency_in_whole_ticks(latency, ticks):
    async def run(self):
        await self.sleep("300ms")
        self.log += [await self.compute(pow, 2, 5, latency=latency), self.view.now]

    assert logged(run, slow_mind={"latency": "700ms"}) == [32, 3 + ticks]


def test_coroutines_that_are_due_together_resume_in_the_order_in_which_they_began_to_wait():
    async def wake(self, name, first, then):
        await self.sleep(first)
        await (self.compute(int, latency=then) if name == "b" else self.sleep(then))
        self.log.append((name, self.view.now))

    async def run(self):
        for each in [("a", 0.3, "200ms"), ("b", 0.2, "300ms"), ("c", 0.1, "400ms")]:
            self.spawn(wake(self, *each))

    assert logged(run) == [("c", 5), ("b", 5), ("a", 5)]


def test_calls_overlap_and_each_is_a_thought_under_its_coroutines_name():
    async def ponder(self):
        return await self.compute(abs, -1, latency="2s")

    async def run(self):
        slow, quick = self.spawn(ponder(self)), self.spawn(self.compute(abs, -2, latency="500ms"))
        self.log += [await slow, await quick, await ponder(self)]

    game = play(mine := agent(run), world="cramped_room", ticks=40)
    assert mine.log == [1, 2, 1]
    assert [(each.why, each.planner, each.asked, each.answer) for each in thoughts(game)] == [
        ("run", "abs", 0, "2"),
        ("ponder", "abs", 0, "1"),
        ("ponder", "abs", 14, "1"),
    ]
    assert game.measures(0)["thoughts_applied"] == 3


def test_a_failed_call_raises_when_it_was_due_and_names_the_users_line():
    async def run(self):
        try:
            await self.compute(lambda: 1 / 0, latency="1s")
        except coplay.Failure as failure:
            self.log += [self.view.now, str(failure)]

    when, text = logged(run)
    assert when == 10
    assert "ZeroDivisionError" in text
    assert "test_agent.py" in text


def test_a_function_that_hangs_is_a_failed_call():
    class Stuck(coplay.Agent):
        async def run(self):
            await self.compute(time.sleep, 60, latency="0")

    with pytest.raises(coplay.Failure, match=r"no answer within 0\.2 s"):
        play(Stuck, world="cramped_room", ticks=5, slow_mind={"timeout": "200ms"})


def test_a_cancelled_coroutine_cleans_up_and_its_call_is_dropped():
    async def think(self):
        try:
            await self.compute(int, latency="1s")
            self.log.append("answered")
        finally:
            self.log.append(self.view.now)

    async def run(self):
        thinking = self.spawn(think(self))
        await self.sleep("500ms")
        thinking.cancel()

    game = play(mine := agent(run), world="cramped_room", ticks=20, tick="100ms")
    assert mine.log == [5]
    assert [each.status for each in thoughts(game)] == ["dropped"]


def test_each_listener_hears_every_message_once_however_busy_it_is():
    async def listen(self, name, busy):
        while True:
            self.log.append((name, (await self.hear()).text))
            await self.sleep(busy)

    async def run(self):
        self.spawn(listen(self, "slow", "1s"))
        self.spawn(listen(self, "quick", "0"))

    log = logged(run, Person({tick: Message("chat", str(tick)) for tick in (1, 2, 3)}))
    for name in ("slow", "quick"):
        assert [text for who, text in log if who == name] == ["1", "2", "3"]


def test_what_it_says_reaches_its_partner():
    async def run(self):
        self.say("hello")
        self.say(Message("request", task="cook"))

    game = play(Person(), agent(run), world="cramped_room", ticks=3)
    assert [(each.kind, each.text) for each in game.said()] == [("chat", "hello"), ("request", "")]


def test_the_chef_stands_until_it_is_steered_and_then_plays_as_fast_does():
    async def stands(self):
        pass

    async def steers(self):
        self.steer()

    assert set(play("typical", agent(stands), ticks=30).actions()) == {"."}
    assert play("typical", agent(steers)).state == play("typical", "fast").state


def test_a_plan_steers_the_fast_mind():
    async def run(self):
        self.steer({"rules": [{"when": "always", "then": "avoid", "task": "cook"}]})

    game = play("typical", agent(run))
    assert "cook" not in game.verbs()
    assert game.verbs()


@pytest.mark.parametrize("world", ["cramped_room", "burger_ring", "forced_coordination", "soup_ring"])
def test_doing_the_first_task_again_and_again_serves_dishes(world):
    async def run(self):
        while True:
            self.log.append(await self.do(self.tasks()[0]))

    game = play("fast", mine := agent(run), world=world, ticks=400)
    assert any(event.kind == "served" for frame in game.frames for event in frame.events)
    assert sum(outcome.done for outcome in mine.log) > len(mine.log) / 2


def test_do_carries_out_that_task_alone_and_says_how_it_ended():
    async def run(self):
        for task in ("serve onion_soup", "juggle", "cook onion_soup", "make onion_soup"):
            self.log.append((await self.do(task), self.view.state.score))

    (early, _), (unknown, _), (cooked, before), (made, after) = logged(run, ticks=150)
    assert (early.done, unknown.done, cooked.done, made.done) == (False, False, True, True)
    assert "not a task" in unknown.reason
    assert (before, after) == (0, 20)


def test_it_can_choose_and_make_a_dish_whose_orders_it_is_not_shown():
    async def run(self):
        self.log += [self.tasks()[-2:], await self.do("make fish_burger")]

    mine = agent(run)
    game = play("typical", mine, world="phone_orders", ticks=120)
    assert mine.log[0] == ["make bacon_roll", "make fish_burger"] and "cook fried_fish" in game.deeds()


def test_a_newer_do_ends_an_older_one():
    async def run(self):
        older = self.spawn(self.do("cook onion_soup"))
        await self.sleep("300ms")
        self.spawn(self.do("wait"))
        self.log.append(await older)

    assert logged(run) == [(False, "a newer task replaced it")]


def test_it_plays_the_same_game_on_both_clocks():
    async def run(self):
        self.rng = random.Random(self.seed)
        while True:
            await self.do(await self.compute(self.pick, self.tasks(), latency="uniform:200ms:300ms"))

    def pick(self, tasks):
        return self.rng.choice(tasks)

    def game(clock):
        seats = ["typical", agent(run, pick=pick)]
        return coplay.run("burger_ring", seats, ticks=120, tick="20ms", clock=clock)

    virtual, wall = game("virtual"), game("wall")
    assert virtual.seats[1]["thoughts_applied"] >= 2
    assert wall.state_hash == virtual.state_hash or wall.seats[1]["thoughts_overrun"]


def test_on_the_wall_clock_a_slow_call_is_an_overrun_and_the_ticks_go_on():
    async def run(self):
        await self.compute(time.sleep, 0.3, latency="0")
        self.log.append(self.view.now)

    result = coplay.run("cramped_room", [mine := agent(run)], ticks=100, tick="20ms", clock="wall")
    assert mine.log[0] > 1
    assert result.seats[0]["thoughts_overrun"] == 1


@pytest.mark.parametrize("clock", ["virtual", "wall"])
@pytest.mark.parametrize(
    "wrong", [lambda: asyncio.sleep(1), lambda: asyncio.sleep(0), lambda: asyncio.Event().wait()]
)
def test_awaiting_real_time_is_an_error_that_names_the_right_call(wrong, clock):
    async def run(self):
        await wrong()

    with pytest.raises(coplay.Failure, match=r"(?s)self\.sleep.*test_agent\.py"):
        coplay.run("cramped_room", [agent(run)], ticks=3, tick="5ms", clock=clock)


@pytest.mark.parametrize("kept", [False, True])
def test_an_error_in_a_coroutine_that_nobody_awaits_fails_the_game(kept):
    async def broken(self):
        await self.sleep(0)
        raise KeyError("lost")

    async def run(self):
        self.log.append(self.spawn(broken(self)) if kept else bool(self.spawn(broken(self))))

    with pytest.raises(coplay.Failure, match=r'(?s)KeyError.*in broken\n +raise KeyError\("lost"\)'):
        logged(run)


def test_a_loop_that_dies_of_a_failed_call_fails_the_game_though_its_handle_is_kept():
    async def think(self):
        while True:
            await self.do(await self.compute(lambda tasks: tasks[99], self.tasks()))

    async def run(self):
        self.loop = self.spawn(self.think())

    with pytest.raises(coplay.Failure, match=r"(?s)IndexError.*in think"):
        play(agent(run, think=think), ticks=20)


def test_a_coroutine_is_not_touched_while_it_waits(monkeypatch):
    steps = []
    step = Coroutines._step
    monkeypatch.setattr(Coroutines, "_step", lambda *args: steps.append(step(*args)))

    async def run(self):
        for _ in range(200):
            self.spawn(self.sleep("1000s"))

    logged(run)
    assert len(steps) == 201


def test_an_error_waits_for_whoever_awaits_it_later():
    async def broken(self):
        raise KeyError("found")

    async def run(self):
        spawned = self.spawn(broken(self))
        await self.sleep("1s")
        with pytest.raises(KeyError):
            await spawned
        self.log.append("caught")

    assert logged(run) == ["caught"]


def test_asking_with_no_model_says_how_to_name_one():
    async def run(self):
        await self.ask("Hello?")

    with pytest.raises(coplay.Failure, match="--model"):
        logged(run)


def test_a_world_that_waits_for_thoughts_charges_one_tick():
    async def run(self):
        await self.compute(int, latency="3s")
        self.log.append(self.view.now)

    assert logged(run, wait_for_thoughts=True) == [1]


def test_its_breaches_of_a_rule_are_measured():
    async def run(self):
        self.steer()

    assert play(Person({0: Message("forbid", task="cook")}), agent(run)).measures()["rule_violations"]


def test_a_plans_tell_names_each_order_once():
    async def run(self):
        while True:
            self.steer({"tell": [order.dish for order in self.view.state.orders]})
            await self.sleep("1s")

    game = play(Person(), agent(run), world="unaware_grill", ticks=30, seed=0)
    (told,) = game.said("inform")
    assert told.task == f"make {game.state.orders[0].dish}"
