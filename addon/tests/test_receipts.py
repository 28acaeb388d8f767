import json
import random

from addon.runtime.receipt.changes import Change, Receipt
from addon.runtime.receipt.differences import differences
from addon.runtime.receipt.values import Items, Struct


def test_the_shared_receipt_is_written(shared):
    changes = {
        1: Change("Object", "Hull", "added"),
        2: Change("Material", "Old", "removed"),
        3: Change("Object", "Cube", "changed", {"location": ((0.0, 0.0, 0.0), (2.0, 0.0, 0.0))}),
    }
    receipt = Receipt(
        changes, [{"kind": "write", "detail": "/project/hull.obj"}], True, ["bpy.ops.file.pack_all"], True
    )
    notes = {1: {"kind": "MESH", "bounds": [[-1, -1, 0], [1, 1, 2]], "vertices": 8, "faces": 6}}
    assert json.loads(json.dumps(receipt.wire(notes))) == shared("receipt.json")


def test_differences_name_the_path_and_a_changed_order():
    def stack(*modifiers):
        names, widths = zip(*modifiers, strict=True)
        return Struct(("modifiers",), (Items(names, tuple(Struct(("width",), (width,)) for width in widths)),))

    assert list(differences("", stack(("A", 1), ("B", 1)), stack(("B", 2), ("A", 1)))) == [
        ('modifiers["B"].width', 1, 2),
        ("modifiers.order", ("A", "B"), ("B", "A")),
    ]


def compare(old, new):
    receipt = Receipt()
    for key in old.keys() | new.keys():
        if key not in new:
            receipt.changes[key] = Change("Object", "Part", "removed")
        elif key not in old:
            receipt.changes[key] = Change("Object", "Part", "added")
        elif old[key] != new[key]:
            receipt.changes[key] = Change("Object", "Part", "changed", {"size": (old[key], new[key])})
    return receipt


def test_the_receipts_of_calls_add_up_to_that_of_their_turn():
    dice = random.Random(7)
    for _ in range(500):
        first = scene = dict.fromkeys(range(3), 0)
        total = Receipt()
        for call in range(dice.randint(1, 6)):
            before = scene
            scene = {key: dice.randint(0, 2) for key in scene if dice.random() < 0.8} | {10 + call: 0}
            total.extend(compare(before, scene))
        assert total.changes == compare(first, scene).changes
