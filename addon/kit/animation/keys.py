"""Setting keyframes."""

from typing import Any

from ...runtime.common import datablocks
from ..base.find import an_object


def fcurves(block: Any) -> list[Any]:
    """The F-curves that animate an object or any other datablock."""
    return datablocks.fcurves(an_object(block))


def keys(owner: Any, path: str, values: dict[float, Any], interpolation: str = "BEZIER") -> None:
    """Key a property of an object, bone, socket or any other part: {frame: value}."""
    owner = an_object(owner)
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    for curve in fcurves(owner.id_data):
        for key in curve.keyframe_points if curve.data_path == owner.path_from_id(path) else ():
            if key.co.x in values:
                key.interpolation = interpolation
