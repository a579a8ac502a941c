from pathlib import Path

import pytest
from bench import refusal

from coplay.files.text import read_lines, read_text


def test_a_file_from_an_old_windows_editor_keeps_its_accents():
    Path("old.toml").write_bytes("crème\r\n".encode("cp1252"))
    assert read_text(Path("old.toml")) == "crème\n"


def test_lines_keep_their_numbers():
    Path("lines").write_bytes("a\r\n\r\nb".encode("utf-16"))
    assert list(read_lines(Path("lines"))) == [(1, "a\n"), (3, "b")]


def test_what_is_not_a_text_file_is_refused():
    Path("photo").write_bytes(b"\x89PNG\0\0\0")
    assert "not a text file" in refusal(read_text, Path("photo"))
    assert "cannot be read" in refusal(read_text, Path())
    assert "cannot be read" in refusal(list, read_lines(Path("missing")))


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("Кухня, где варят луковый суп", "cp1251"),
        ("玉ねぎのスープを作る台所", "shift_jis"),
        ("crème brûlée “maison”", "cp1252"),
        ("crème", "utf-16-be"),
        ("crème", "utf-8-sig"),
    ],
)
def test_a_kitchen_reads_the_same_in_any_code_page(words, encoding):
    text = f'about = "{words}"\nmenu = "classic"\n'
    Path("kitchen.toml").write_bytes(text.encode(encoding))
    assert read_text(Path("kitchen.toml")) == text


def test_utf8_that_comes_late_in_a_long_file_is_read_as_utf8():
    Path("long").write_text("plain\n" * 50_000 + "crème\n", encoding="utf-8")
    assert list(read_lines(Path("long")))[-1][1] == "crème\n"
    assert read_text(Path("long")).endswith("crème\n")
