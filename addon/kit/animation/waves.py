"""Values that swing back and forth without end, for keys."""

import math
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Vector

_KEYS_PER_PERIOD = 16
_MAX_KEYS = 2000


@dataclass
class Wave:
    size: Any
    period: int
    phase: float
    middle: Any

    def at(self, elapsed: float) -> Any:
        return self.middle + self.size * math.sin(math.tau * elapsed / self.period + math.radians(self.phase))


def wave(size: Any, period: int = 24, phase: float = 0, middle: Any = 0) -> Wave:
    """A sine that swings `size` to each side of `middle`, once in `period` frames. `phase` is in degrees."""
    if period < 2 or period != int(period):
        raise ValueError(f"a wave cannot have the period {period}: give a whole number of frames, 2 or more")
    if lengths := [len(value) for value in (size, middle) if not isinstance(value, (int, float))]:
        size, middle = (Vector([one] * lengths[0] if isinstance(one, (int, float)) else one) for one in (size, middle))
    return Wave(size, int(period), phase, middle)


def sampled(waves: dict[str, Wave]) -> dict[str, dict[float, Any]]:
    """{frame: value} for each wave. All get the same frames, since several axes may go into one channel."""
    if not waves:
        return {}
    periods = [one.period for one in waves.values()]
    length = math.lcm(*periods)
    steps = length // min(periods) * _KEYS_PER_PERIOD
    if steps > _MAX_KEYS:
        raise ValueError(f"these waves repeat together only after {length} frames: key each in a call of its own")
    first = bpy.context.scene.frame_start
    times = [length * step / steps for step in range(steps + 1)]
    return {name: {first + time: one.at(time) for time in times} for name, one in waves.items()}
