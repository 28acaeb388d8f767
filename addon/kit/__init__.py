"""Helpers for scripts, which see this package as `kit`. The system prompt lists them."""

from .analysis.cleaning import clean
from .animation.keys import fcurves, keys
from .base.measure import bounds
from .files.importing import bring
from .looks.lighting import light
from .looks.materials import material
from .modelling.shapes import add, aim, rest
from .rigs.rigging import rig
from .trees.nodes import connect, node, principled, socket
from .trees.owners import nodes

# A script that calls no other helper makes no undo step.
ONLY_READING = (
    bounds,
    fcurves,
    socket,
)
