"""Helpers for scripts, which see this package as `kit`."""

from ..burin.datablocks import fcurves
from .measure import bounds

__all__ = ["bounds", "fcurves"]
