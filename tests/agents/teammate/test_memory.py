from pathlib import Path

import pytest
from teammates import Person, play, request

from coplay.agents.teammate.memory import Comment, Memory, read_memory, recorded_memory, write_memory
from coplay.errors import BadInput, Failure
from coplay.teamwork.messages import Message

FILE = Path("memory.toml")
WORLD = "asymmetric_advantages"


def remembering(person=None, agent="dual", ticks=100, world=WORLD, **more):
    return play(person or Person(), agent, world=world, ticks=ticks, slow_mind={"memory": str(FILE)}, **more)


def test_a_rule_carries_into_the_next_round_until_it_is_lifted():
    remembering(Person({0: Message("forbid", task="plate")}), ticks=3)
    assert read_memory(FILE).rules == ("plate",)
    game = remembering()
    assert game.said("inform")[0].text == "From earlier games I remember not to do the plating."
    assert "plate" not in game.verbs() and "plate" in play(Person(), "dual", world=WORLD).verbs()
    remembering(Person({0: Message("allow", task="plate")}), ticks=3)
    assert read_memory(FILE).rules == ()


def test_a_routine_carries_into_the_next_round():
    script = {0: Message("watch", value=1), 12: Message("watch", value=0)}
    remembering(Person(script, tasks=["cook"]), ticks=60)
    assert remembering(agent="fast,interaction=delegation", ticks=60).verbs() == {"cook"}


def test_a_routine_at_a_station_carries_into_the_next_round():
    remembering(Person({0: Message("routine", task="cook at top pan")}), world="burger_ring", ticks=3)
    assert "use the top pan" in remembering(world="burger_ring", ticks=3).said("inform")[0].text


def test_feedback_on_an_errand_does_not_keep_the_rest_from_being_saved():
    script = {0: [Message("forbid", task="serve"), request("pass plate")], 2: Message("approve")}
    comment = Message("comment", "Good", value=2)
    remembering(Person(script), world="burger_ring", ticks=5, afterwards=[comment])
    memory = read_memory(FILE)
    assert (memory.rules, memory.comments, memory.leanings) == (("serve",), (Comment(text="Good"),), {})


def test_a_comment_is_read_before_the_next_round_and_only_once():
    remembering(ticks=3, afterwards=[Message("comment", "Leave the plating to me")])
    assert read_memory(FILE).comments == (Comment(text="Leave the plating to me"),)
    assert "plate" not in remembering(agent="dual,latency=60s").verbs()
    memory = read_memory(FILE)
    assert (memory.comments, memory.rules) == ((), ("plate",))
    assert 'My partner said: "Leave the plating to me"' in memory.guidelines


def test_a_comment_on_a_moment_is_about_the_task_of_that_moment():
    comment = Message("comment", "Don't do that", value=5)
    remembering(Person({0: request("cook")}), world="burger_ring", ticks=40, afterwards=[comment])
    assert read_memory(FILE).comments[0].task == "cook fried_beef"
    remembering(world="burger_ring", ticks=3)
    assert read_memory(FILE).rules == ("cook fried_beef",)


@pytest.mark.parametrize(("ratings", "leaning"), [([5], 1), ([1], -1), ([3], None), ([1, 5, 5], 1)])
def test_the_last_rating_counts_once_for_the_rounds_main_work(ratings, leaning):
    afterwards = [Message("rating", value=value) for value in ratings]
    remembering(Person({0: request("prep", value=3)}), world="burger_ring", ticks=30, afterwards=afterwards)
    assert read_memory(FILE).leanings.get("prep chopped_lettuce") == leaning


@pytest.mark.parametrize("tick", [20, 29])
def test_a_rating_that_a_proxy_sends_within_the_game_counts_too(tick):
    person = Person({0: Message("replace", task="prep", value=3), tick: Message("rating", value=5)})
    remembering(person, "fast,read_every=100s", world="burger_ring", ticks=30, delivery="inbox")
    assert read_memory(FILE).leanings == {"prep chopped_lettuce": 1}


def test_a_preference_counts_for_what_changed_between_the_rounds():
    told = {"agent": "fast,interaction=delegation", "world": "burger_ring", "ticks": 20}
    remembering(Person({0: request("prep")}), **told)
    remembering(Person({0: request("cook")}), afterwards=[Message("preference", value=-1)], **told)
    assert read_memory(FILE).leanings == {"prep chopped_lettuce": 1, "cook fried_beef": -1}


def test_a_leaning_written_by_hand_changes_the_game_and_the_recording_can_repeat_it():
    FILE.write_text('Kind = "Memory"\n[leanings]\n"Cook" = -3\n"prep carrot" = 1\n', encoding="utf-16")
    first = remembering(Person({50: Message("forbid", task="serve")}, tasks=["make"]))
    assert read_memory(FILE).leanings == {"cook": -3, "prep carrot": 1}
    FILE.unlink()
    script = {50: Message("forbid", task="serve")}
    assert remembering(Person(script, tasks=["make"])).actions() != first.actions()
    write_memory(FILE, recorded_memory(first.path))
    assert remembering(Person(script, tasks=["make"])).actions() == first.actions()


def test_edits_made_during_a_game_and_other_agents_lessons_are_kept():
    def edit(heard):
        write_memory(FILE, Memory(guidelines=("written meanwhile",)))

    script = {0: [Message("forbid", task="prep", to=1), Message("forbid", task="cook", to=2)]}
    play(
        Person(script, reply=edit), "fast", "fast", world="banquet", ticks=5, slow_mind={"memory": str(FILE)}
    )
    memory = read_memory(FILE)
    assert (memory.rules, memory.guidelines) == (("prep", "cook"), ("written meanwhile",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('kind = "agent"', "not a memory file"),
        ('kind = "memory"\nformat = 2', "format 2"),
        ('kind = "memory"\nrules = ["plaet"]', "Did you mean 'plate'"),
        ('kind = "memory"\nrules = ["plate"', "not valid TOML"),
        ('kind = "memory"\n[leanings]\nprep = 9', "less than or equal to 3"),
    ],
)
def test_a_bad_file_stops_the_game_before_it_starts_and_is_left_alone(text, cause):
    FILE.write_text(text)
    with pytest.raises(BadInput, match=cause):
        remembering()
    assert FILE.read_text() == text and not Path("recordings").exists()


def test_a_failed_write_leaves_the_old_file_whole(monkeypatch):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    write_memory(FILE, Memory(rules=("plate",)))
    monkeypatch.setattr("os.replace", full)
    with pytest.raises(Failure, match="No space left"):
        write_memory(FILE, Memory())
    assert read_memory(FILE).rules == ("plate",) and list(Path().iterdir()) == [FILE]
