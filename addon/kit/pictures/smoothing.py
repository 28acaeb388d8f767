"""Taking the grain out of a render, for a Blender that has no denoiser."""

import importlib
import itertools
from pathlib import Path
from typing import Any

import bpy

_REACH = 2  # in pixels
# Patches that differ by this many times the picture's typical grain count as different surfaces.
_TOLERANCE = 2.2
# Stronger differences are always kept, as they may be a pattern.
_MOST_GRAIN = 0.016


def smooth(path: Path) -> None:
    """Rewrite the PNG. Some Linux packages of Blender lack NumPy, and keep their grain."""
    try:
        numpy = importlib.import_module("numpy")
    except ImportError:
        return
    image: Any = bpy.data.images.load(str(path))
    try:
        pixels = numpy.empty(len(image.pixels), "f")
        image.pixels.foreach_get(pixels)
        _average_alike(numpy, pixels.reshape(image.size[1], image.size[0], 4))
        image.pixels.foreach_set(pixels)
        image.save()
    finally:
        bpy.data.images.remove(image)


def _average_alike(numpy: Any, pixels: Any) -> None:
    """Non-local means: average each pixel with the neighbours whose surroundings look alike, which keeps edges."""
    height, width = pixels.shape[:2]
    steps = abs(pixels[1:, :, :3] - pixels[:-1, :, :3]).mean(axis=2)[pixels[1:, :, 3] > 0.5]
    steps = steps[steps > 0]  # an even sky says nothing about the grain
    if not steps.size:
        return
    limit = (_TOLERANCE * min(float(numpy.median(steps)), _MOST_GRAIN)) ** 2
    margin = _REACH + 1
    padded = numpy.pad(pixels.transpose(2, 0, 1), ((0, 0), (margin, margin), (margin, margin)), "edge").copy()
    centre = padded[:, _REACH:-_REACH, _REACH:-_REACH]
    total, weights = numpy.zeros((3, height, width), "f"), numpy.zeros((height, width), "f")
    for y, x in itertools.product(range(2 * _REACH + 1), repeat=2):
        other = padded[:, y : y + height + 2, x : x + width + 2]
        apart = ((other - centre) ** 2).mean(axis=0)
        rows = apart[:-2] + apart[1:-1] + apart[2:]
        weight = numpy.exp(-(rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / (9 * limit))
        total += other[:3, 1:-1, 1:-1] * weight
        weights += weight
    pixels[:, :, :3] = (total / weights).transpose(1, 2, 0)
