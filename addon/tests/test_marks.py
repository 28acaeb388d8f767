import json

from addon.runtime.recipes.marks import assign, groups_in

OLD, NEW = [{"points": [1]}], [{"points": [2]}]


def test_a_new_line_in_front_of_a_changed_one_gets_the_new_marks():
    kept = [{"marks": OLD, "lines": [[1, "stamp(kit.marks()[0], 1)"]]}]
    groups = assign("knob(marked=True)\nstamp(kit.marks()[0], 2)", kept, [{"marks": NEW, "lines": []}])
    assert [(group["marks"], group["lines"][0][0]) for group in groups] == [(NEW, 1), (OLD, 2)]


def test_marks_that_were_stored_without_lines_stay():
    groups = assign("kit.marks()", groups_in(json.dumps(OLD)), [{"marks": NEW, "lines": []}])
    assert groups == [{"marks": OLD, "lines": [(1, "kit.marks()")]}]
