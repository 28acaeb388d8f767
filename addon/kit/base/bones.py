"""Finding rigs and their bones by name."""

import fnmatch
from typing import Any

from .find import an_object, listing


def a_rig(wanted: Any) -> Any:
    """An armature, or the one that deforms this mesh."""
    obj = an_object(wanted)
    if rig := obj if obj.type == "ARMATURE" else obj.find_armature():
        return rig
    raise ValueError(f"{obj.name} is not an armature and has none: make one with kit.bones or kit.rig")


def some_bones(rig: Any, wanted: Any) -> list[Any]:
    """Pose bones by name in any letter case, by a pattern such as "tail*", by position, or several of these."""
    bones = a_rig(rig).pose.bones
    if isinstance(wanted, (list, tuple)):
        return [bone for one in wanted for bone in some_bones(rig, one)]
    if isinstance(wanted, int):
        return [bones[wanted]]
    name = getattr(wanted, "name", wanted)
    if name in bones:
        return [bones[name]]
    if found := [bone for bone in bones if fnmatch.fnmatchcase(bone.name.lower(), name.lower())]:
        return found
    raise ValueError(f"{bones.id_data.name} has no bone {name!r}; it has {listing(bones.keys(), 40)}")


def a_bone(rig: Any, wanted: Any) -> Any:
    found = some_bones(rig, wanted)
    if len(found) != 1:
        raise ValueError(f"{wanted!r} fits {listing(bone.name for bone in found)}: name one bone")
    return found[0]
