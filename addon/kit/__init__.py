"""Helpers for scripts, which see this package as `kit`."""

from ..burin.datablocks import fcurves
from .measure import bounds
from .nodes import connect, node, principled, socket

__all__ = ["bounds", "connect", "fcurves", "node", "principled", "socket"]
