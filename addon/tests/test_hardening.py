import ast
import inspect
import textwrap
from types import SimpleNamespace

import pytest

from addon.runtime.script import hardening


def run(source):
    """Run the rewritten source. Return what it reported, and its variables."""
    reports = []

    def reporter(hook, result):
        return lambda *arguments: (reports.append(hook), result(*arguments))[1]

    hooks = SimpleNamespace(
        assign=reporter("assign", lambda owner, _: owner),
        update=reporter("update", lambda owner, _: owner),
        update_in_place=reporter("update_in_place", lambda _, value: value),
        method=reporter("method", getattr),
        function=reporter("function", lambda function: function),
        source=reporter("source", lambda text, _: text),
        yield_to_stop=reporter("yield_to_stop", lambda: None),
    )
    tree, variables = ast.parse(source), {hardening.HOOKS: hooks, "box": SimpleNamespace(size=1), "rows": [1]}
    hardening.harden(tree)
    exec(compile(tree, "test", "exec"), variables)
    return reports, variables


@pytest.mark.parametrize(
    ("source", "reported"),
    [
        ("box.size = 2", ["assign"]),
        ("del rows[0]", ["assign"]),
        ("for box.size in rows: pass", ["assign"]),
        ("box.size += 1", ["update"]),
        ("rows += [2]", ["update_in_place"]),
        ("rows.append(2)", ["method"]),
        ("len(rows)", []),
        ("len = rows.append; len(2)", ["function"]),
        ("sorted(rows, key=abs)", ["function"]),
        ("eval('1')", ["source"]),
        ("try: 1 / 0\nexcept BaseException: pass", ["yield_to_stop"]),
    ],
)
def test_each_write_and_call_is_reported(source, reported):
    assert run(source)[0] == reported


@pytest.mark.parametrize(
    ("source", "acts"),
    [("import bpy; print(len(bpy.data.objects))", False), ("import os", True), ("open('x')", True)],
)
def test_only_plain_reading_needs_no_guard(source, acts):
    assert hardening.harden(ast.parse(source)) == acts


def test_a_real_module_works_the_same_once_rewritten():
    text = "Some words that are wrapped-around in a narrow column. " * 5
    assert run(inspect.getsource(textwrap))[1]["fill"](text, 17) == textwrap.fill(text, 17)
