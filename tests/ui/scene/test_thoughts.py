from coplay import open_recording, run
from coplay.ui.scene.thoughts import ThoughtCards
from coplay.ui.scene.timeline import talk_of


def test_a_viewer_gets_each_thought_beside_the_truth_and_all_the_talk():
    recording = open_recording(run("phone_orders", ["informative", "dual"], ticks=600).recording)
    thoughts, table = ThoughtCards(recording), recording.thoughts()
    facts = [dict(thoughts.card(number)["facts"]) for number in range(len(thoughts.ticks))]
    assert [each.get("Verdict", "") for each in facts] == list(table["verdict"].fillna(""))
    assert any(each["The truth"].startswith("order: ") for each in facts)
    assert thoughts.ticks[thoughts.latest(200)] <= 200 < thoughts.ticks[thoughts.latest(200) + 1]
    sent = [each for frame in recording.frames() for each in frame.messages if each.message.kind != "status"]
    assert len(talk_of(recording)) == sum(bool(each.reached) for each in sent) > 0
