"""The names in saved commands. Their package is loaded on its own, since importing the kit imports bpy."""

from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def naming(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "kit")
    return import_module("commands.naming")


HELPERS = {"add": lambda kind, name: None, "aim": lambda obj, target: None}


def script(code):
    return [{"code": code, "objects": []}]


@pytest.mark.parametrize(
    ("code", "renamed"),
    [
        ("kit.add('cube', 'Leg')\nkit.aim('Leg', 'Sun')", "kit.add('cube', 'Leg (3)')\nkit.aim('Leg (3)', 'Sun')"),
        ("N = 'Leg'\no.name = N\nD.objects[N]", "N = 'Leg (3)'\no.name = N\nD.objects[N]"),
        ("o.name = f'Leg{i}'\no.name.startswith('Leg')", "o.name = f'Leg (3){i}'\no.name.startswith('Leg (3)')"),
        ("o.name = 'Leg'\nD.objects['Leg']\nnodes['Leg']", "o.name = 'Leg (3)'\nD.objects['Leg (3)']\nnodes['Leg']"),
        ("kit.add('cube', 'Leg')  # never looked up", None),
        ("if 'Leg' not in D.objects: kit.add('cube', 'Leg')\nD.objects['Leg']", None),
        ("kit.add('cube', 'Arm'); D.objects['Arm']", None),
    ],
)
def test_a_command_finds_its_own_objects(naming, code, renamed):
    assert naming.with_free_names(script(code), {"Leg.001", "Leg (2)", "Sun"}, HELPERS) == script(renamed or code)


def test_a_name_that_is_only_compared_need_not_be_an_object(naming):
    assert naming.named_objects(script("m.name.startswith('Wood') and o.name == 'Sun'"), {"Sun"}, HELPERS) == ["Sun"]
