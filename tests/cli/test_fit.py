from pathlib import Path

from sweeping import coplay as command

import coplay
from coplay.human_input.proxy.persona import load_persona


def test_fit_gives_a_persona_new_limits_and_keeps_its_other_settings(capsys):
    coplay.run("cramped_room", ["typical,slowness=0.6"], ticks=500, out="games")
    Path("me.toml").write_text('kind = "persona"\nfollows = 0.1\ngap_switch = "9s"\n', encoding="utf-8")
    assert command("fit", "games", "--seat", "1", "--out", "me.toml") == 0
    out = capsys.readouterr().out
    assert all(word in out for word in ("cramped_room", "player", "proxy", "--seat me.toml"))
    persona = load_persona(Path("me.toml"))
    assert persona.follows == 0.1
    assert persona.gap_switch < 0.3
    assert coplay.run("cramped_room", ["me.toml"], ticks=200).score > 0


def test_fit_does_not_write_over_another_kind_of_file(capsys):
    recording = coplay.run("cramped_room", ["typical"], ticks=20).recording
    before = Path(recording).read_bytes()
    assert command("fit", recording, "--seat", "1", "--out", recording) == 2
    assert "--out" in capsys.readouterr().err
    assert Path(recording).read_bytes() == before
