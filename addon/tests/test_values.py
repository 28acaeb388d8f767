import random

import pytest

from addon.runtime.recipes.values import parse, with_values

SCRIPT = """import math
BOLTS = 12  # 3..24
W, H = 1, -2.5  # 0.5..4 step 0.5, -3..0
É="é";SMOOTH=True
WOOD: str = 'oak'  # oak|pine|"dark ash"
SIDES = 6  # 4|6|8
COLOR = (0.8, 0.1, 0.1, 1)
TRIM = "#aa5500"
AT = [0, 0,
      1]
ANGLE = math.pi
count = 0
for _ in range(BOLTS):
    count += 1
def part():
    BOLTS = 3
"""


def current(source):
    return {value.name: value.value for value in parse(source)}


def test_constants_and_their_comments_are_read():
    assert [value.as_json() for value in parse(SCRIPT)] == [
        {"name": "BOLTS", "kind": "int", "value": 12, "min": 3, "max": 24},
        {"name": "W", "kind": "float", "value": 1, "min": 0.5, "max": 4, "step": 0.5},
        {"name": "H", "kind": "float", "value": -2.5, "min": -3, "max": 0},
        {"name": "É", "kind": "string", "value": "é"},
        {"name": "SMOOTH", "kind": "bool", "value": True},
        {"name": "WOOD", "kind": "string", "value": "oak", "choices": ["oak", "pine", "dark ash"]},
        {"name": "SIDES", "kind": "int", "value": 6, "choices": [4, 6, 8]},
        {"name": "COLOR", "kind": "color", "value": [0.8, 0.1, 0.1, 1]},
        {"name": "TRIM", "kind": "color", "value": "#aa5500"},
        {"name": "AT", "kind": "vector", "value": [0, 0, 1]},
    ]


@pytest.mark.parametrize("mark, newline", [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_only_the_literals_are_rewritten(mark, newline):
    values = {"bolts": "16", "H": -1, "SMOOTH": "off", "WOOD": "PINE", "COLOR": "0, 0, 1", "AT": [1, 2, 3]}
    wanted = SCRIPT
    for old, new in [
        ("= 12", "= 16"),
        ("-2.5", "-1.0"),
        ("True", "False"),
        ("'oak'", '"pine"'),
        ("0.8, 0.1, 0.1", "0, 0, 1"),
        ("0, 0,\n      1", "1, 2, 3"),
    ]:
        wanted = wanted.replace(old, new)
    assert with_values(mark + SCRIPT.replace("\n", newline), values) == mark + wanted.replace("\n", newline)


@pytest.mark.parametrize(
    "values, cause",
    [
        ({"NUTS": 1}, 'no value "NUTS"'),
        ({"BOLTS": "len('abc')"}, "takes a number"),
        ({"BOLTS": True}, "takes a number"),
        ({"H": float("nan")}, "takes a number"),
        ({"WOOD": "teak"}, "one of oak, pine, dark ash"),
        ({"AT": [1, 2]}, "3 numbers"),
        ({"SMOOTH": 2}, "true or false"),
    ],
)
def test_bad_values_are_refused_with_the_real_ones(values, cause):
    with pytest.raises(ValueError, match=cause + ".*BOLTS = 12, W = 1"):
        with_values(SCRIPT, values)


def test_any_text_stays_text_and_any_source_can_be_read():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices("\"'\\#;a é\t\r\f\0\u2028{}()", k=6))
        assert current(with_values(SCRIPT, {"É": text})) == current(SCRIPT) | {"É": text}
        at = chance.randrange(len(SCRIPT))
        damaged = SCRIPT[:at] + text[: chance.randrange(3)] + SCRIPT[at + chance.randrange(4) :]
        if values := current(damaged):
            assert with_values(damaged, values) == damaged
