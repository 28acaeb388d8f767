"""What makes the scene heavy."""

from collections import defaultdict
from collections.abc import Iterator

import bpy

from ..base.measure import visible_solids
from .report import Finding, Report, finding

HEAVY_FACES = 250_000


def check() -> Report:
    return Report(findings=list(_weight()), checked={"objects": len(visible_solids())})


def _weight() -> Iterator[Finding]:
    faces: dict[str, int] = defaultdict(int)
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH":
            faces[(instance.parent if instance.is_instance else instance.object).name] += len(
                instance.object.data.polygons
            )
    for rank, (name, count) in enumerate(sorted(faces.items(), key=lambda item: -item[1])):
        if count >= HEAVY_FACES or rank < 3:
            yield finding("heavy" if count >= HEAVY_FACES else "heaviest", name, detail=f"{count} faces")
