"""Helpers for scripts, which see this package as `kit`. The system prompt lists them."""

from .importing import bring
from .lighting import light
from .materials import material
from .measure import bounds
from .nodes import connect, node, principled, socket
from .rigging import rig
from .shapes import add, aim, fcurves, keys, rest

__all__ = [
    "add", "aim", "bounds", "bring", "connect", "fcurves", "keys",
    "light", "material", "node", "principled", "rest", "rig", "socket",
]  # fmt: skip

# A script that calls no other helper makes no undo step.
ONLY_READING = (bounds, fcurves, socket)
