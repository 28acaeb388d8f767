import random

import pytest

from addon.runtime.panel.line_breaks import wrap


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("one two three four\n\nfive", ["one two three", "four", "", "five"]),
        ("• one two three four", ["• one two", "   three four"]),
        ("to /home/artist/scenes/a.txt.", ["to /home/", "artist/scenes/", "a.txt."]),
        ("椅" * 16, ["椅" * 14, "椅" * 2]),
    ],
)
def test_lines_break_where_a_reader_expects(text, lines):
    assert wrap(text, lambda line: len(line) <= 14) == lines


def test_every_line_fits_and_no_letter_is_lost():
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices(["word", " ", "/", "\\", "\n", "• ", "12. ", "x" * 40], k=chance.randrange(20)))
        lines = wrap(text, lambda line: len(line) <= 30)
        assert max(map(len, lines), default=0) <= 30, text
        assert "".join("".join(lines).split()) == "".join(text.split())
