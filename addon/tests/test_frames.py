import random

import pytest

from addon.burin import frames


def read(data, dice):
    """Feed the bytes in pieces of random size."""
    reader, messages = frames.FrameReader(), []
    while data:
        size = dice.randint(1, 40)
        reader.feed(data[:size])
        data = data[size:]
        while (message := reader.take()) is not None:
            messages.append(message)
    return messages


def test_the_shared_frames_are_read(shared):
    for case in shared("frames.json"):
        data = bytes.fromhex(case["hex"])
        if case.get("malformed"):
            with pytest.raises(frames.FrameError):
                read(data, random.Random(1))
        else:
            assert read(data, random.Random(1))[0]["id"] == case["id"]


def test_damaged_frames_give_objects_or_a_frame_error():
    dice = random.Random(3)
    for _ in range(5000):
        sent = [{"id": dice.random(), "code": dice.choice(["椅子🪑", '"\\', "\ud800", ""])} for _ in range(3)]
        data = bytearray(b"".join(map(frames.encode, sent)))
        assert read(data, dice) == sent
        for _ in range(dice.randint(1, 4)):
            at = dice.randrange(len(data))
            data[at : at + dice.randint(0, 2)] = dice.choice([dice.randbytes(2), b"[" * 3000, b"9" * 50])
        try:
            messages = read(data, dice)
        except frames.FrameError:
            continue
        assert {type(message) for message in messages} <= {dict}


def test_numbers_that_json_lacks_become_null():
    assert read(frames.encode({"x": [float("nan"), float("inf")]}), random.Random(1)) == [{"x": [None, None]}]
