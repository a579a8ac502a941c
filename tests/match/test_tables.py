import json

import coplay


def test_the_tables_agree_with_the_measures():
    game = coplay.run("phone_orders", ["informative", "dual"], ticks=300, latency="2s")
    recording = coplay.open_recording(game.recording)
    events, messages, thoughts = recording.events(), recording.messages(), recording.thoughts()

    served = events.query("kind == 'served'")
    assert len(served) == game.team["deliveries"] > 0
    assert events.points.sum() == events.score.iloc[-1] == game.score
    assert set(served.dish) <= set(recording.world.kitchen.dishes)
    assert set(events.chef.dropna()) == {1, 2}

    typed = messages.query("kind == 'chat' and sender == 1")
    assert len(typed) and set(typed.reached) == {"2"}
    assert list(typed.time_s) == [tick * recording.world.tick_ms / 1000 for tick in typed.tick]

    applied = thoughts.query("status == 'applied' and why != 'warm start'")
    assert len(thoughts) == game.seats[1]["thoughts_asked"]
    assert set(thoughts.seat) == {2} and set(applied.latency_s) == {2.0}
    assert all("reason" in json.loads(plan) for plan in applied.plan)


def test_an_empty_table_has_its_columns():
    recording = coplay.open_recording(coplay.run("cramped_room", ["fast", "fast"], ticks=3).recording)
    assert recording.thoughts().empty
    assert recording.thoughts().query("latency_s > 1 and status == 'failed'").empty
