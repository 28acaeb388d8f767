package addon_test

import (
	"testing"

	. "burin/blenderlink/blendertest"
)

const fuzzFrames = `
import random, sys
frames = sys.modules['burin_embedded.frames']
dice = random.Random(3)
def read(data):
    reader, messages = frames.FrameReader(), []
    while data:
        size = dice.randint(1, 40); reader.feed(data[:size]); data = data[size:]
        while (message := reader.take()) is not None: messages.append(message)
    return messages
for _ in range(5000):
    sent = [{'id': dice.random(), 'code': dice.choice(['椅子🪑', '"\\', '\ud800', ''])} for _ in range(3)]
    data = bytearray(b''.join(map(frames.encode, sent)))
    assert read(data) == sent
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(data)); data[at:at + dice.randint(0, 2)] = dice.choice([dice.randbytes(2), b'[' * 3000, b'9' * 50])
    try: assert all(isinstance(message, dict) for message in read(data))
    except frames.FrameError: pass
assert read(frames.encode({'x': [float('nan')]})) == [{'x': [None]}]`

func TestTheFrameReaderSurvivesFuzzing(t *testing.T) {
	Each(t, func(t *testing.T, b *Blender) { b.Script(t, fuzzFrames) })
}
