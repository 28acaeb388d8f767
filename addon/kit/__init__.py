"""Helpers for scripts, which see this package as `kit`. The system prompt lists them."""

from .analysis.cleaning import clean
from .animation.keys import fcurves, keys
from .animation.paths import follow, turntable
from .animation.shooting import camera
from .animation.waves import wave
from .delivery.baking import bake
from .delivery.portability import loses_look
from .delivery.reducing import reduce
from .delivery.solids import solid
from .delivery.unwrapping import unwrap
from .files.importing import bring
from .looks.lamps import lamp
from .looks.lighting import light
from .looks.materials import material
from .modelling.blobs import blob
from .modelling.booleans import cut, intersect, join
from .modelling.copies import copy
from .modelling.faces import faces
from .modelling.figures import helix, star
from .modelling.meshes import mesh
from .modelling.mirroring import mirror
from .modelling.modifiers import modifier
from .modelling.primitives import add, box
from .modelling.profiles import arc, circle, rect, spline
from .modelling.repeating import repeat
from .modelling.scattering import scatter
from .modelling.skins import lathe, loft
from .modelling.solids import extrude
from .modelling.sweeps import sweep
from .modelling.texts import text
from .modelling.transforms import apply, origin
from .placement.assemblies import bounds, group
from .placement.contact import gap
from .placement.parenting import attach
from .placement.placing import aim, around, place, rest
from .pointing.marks import marks
from .rigs.chains import bones, ik
from .rigs.hinges import hinge
from .rigs.posing import pose
from .rigs.rigging import rig
from .trees.nodes import connect, node, principled, socket
from .trees.owners import nodes

# A script that calls no other helper makes no undo step.
ONLY_READING = (
    arc,
    bounds,
    circle,
    fcurves,
    gap,
    helix,
    loses_look,
    marks,
    rect,
    socket,
    spline,
    star,
    wave,
)
