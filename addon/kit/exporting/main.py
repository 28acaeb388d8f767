"""One delivery: prepare, write, read back. The files go into `out`, and the facts into result.json."""

import json
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from ..analysis import printing
from ..base.borrow import Borrowed
from ..base.cameras import THREE_QUARTER, framing
from ..base.measure import Box, bounds, visible_solids
from ..delivery.portability import loses_look
from ..delivery.reducing import reduce
from ..delivery.solids import make_solid
from ..pictures import quick_render
from ..worker import jobs
from . import arranging, bystanders, contents, formats, game, images
from .flattening import Losses, flatten

_PICTURE_SIZE = (256, 256)
# The two pictures are most of a small export's time. Fewer samples than these show as grain.
_PICTURE_SAMPLES = 8


def before_evaluation(folder: Path) -> None:
    job = jobs.read(folder)
    names = {*job["objects"], *job["empties"], *(cache["object"] for cache in job["repairs"]["caches"])}
    bystanders.remove(obj for obj in bpy.data.objects if obj.name_full in names)


def main(folder: Path) -> None:
    job = jobs.begin(folder)
    try:
        result = Delivery(folder, job).run()
    except (ValueError, RuntimeError) as error:  # an operator's message may hold a whole traceback
        lines = [line for line in str(error).strip().splitlines() if line and not line.startswith("Location:")]
        result = {"error": lines[-1] if lines else repr(error)}
    (folder / "result.json").write_text(json.dumps(result), "utf-8")


class Delivery:
    def __init__(self, folder: Path, job: dict[str, Any]) -> None:
        self.folder, self.job = folder, job
        self.path = folder / "out" / job["name"]
        self.style = formats.Style(self.path.suffix.lower(), job["engine"], job["target"] == "print")
        self.keeps_motion = self.style.format.has_motion and not self.style.for_print
        self.keeps_looks = self.style.format.has_materials and not self.style.for_print
        self.lost: Losses = defaultdict(list, job["lost"])
        self.result: dict[str, Any] = {"lost": self.lost, "up": self.style.up, "unit": self.style.metres_per_unit}

    def progress(self, text: str) -> None:
        (self.folder / "progress").write_text(text, "utf-8")

    def run(self) -> dict[str, Any]:
        if not formats.is_available(self.style.extension):
            others = " ".join(filter(formats.is_available, formats.FORMATS))
            raise ValueError(f"this Blender cannot write {self.style.extension}: use one of {others}")
        self.path.parent.mkdir()
        objects = self._isolate()
        units = bpy.context.scene.unit_settings
        metres = units.scale_length if units.system != "NONE" else 1.0
        self.progress("applying modifiers")
        rigs = [rig for obj in objects if obj.type == "MESH" and (rig := obj.find_armature())]
        unflattened = contents.motion_of([*objects, *rigs])
        box = self._picture_source(objects)
        objects = flatten(objects, self.keeps_motion, self.lost)
        self.result["source"] = {**contents.describe(objects, metres), **unflattened}
        scale = metres / self.style.metres_per_unit
        change, objects = self._for_print(objects, scale) if self.style.for_print else self._for_game(objects, scale)
        units.system, units.scale_length = "METRIC", self.style.metres_per_unit if self.style.format.has_units else 1
        paths = self._write(objects)
        self._read_back(paths, (change @ box[0], change @ box[1]))
        out = self.path.parent
        self.result["files"] = sorted(file.relative_to(out).as_posix() for file in out.rglob("*") if file.is_file())
        return self.result

    def _isolate(self) -> list[Any]:
        """Leave only the chosen objects visible, in Object Mode. Those that they need stay, as cutters and targets."""
        scene: Any = bpy.data.scenes[self.job["scene"]]
        # A copy from an older Blender's window opens on an empty scene.
        for window in bpy.context.window_manager.windows:
            window.scene = scene
        for other in [other for other in bpy.data.scenes if other != scene]:
            bpy.data.scenes.remove(other)
        for layer in [layer for layer in scene.view_layers if layer.name != self.job["view_layer"]]:
            scene.view_layers.remove(layer)
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        by_name = {obj.name_full: obj for obj in bpy.data.objects}
        chosen = [by_name[name] for name in self.job["objects"]]
        if bpy.data.libraries:
            bpy.ops.object.make_local(type="ALL")
        for obj in bpy.context.view_layer.objects:
            obj.hide_set(True)
        _show(chosen)
        jobs.simulate_until(scene, scene.frame_current)
        return chosen

    def _picture_source(self, objects: list[Any]) -> Box:
        if not self.keeps_looks:
            self.lost["materials"] += [m.name for m in contents.materials_of(objects) if not self.style.for_print]
            bpy.data.batch_remove(list(bpy.data.materials))  # the pictures then compare the shapes alone
        if self.keeps_motion:
            _set_rigs("REST")
        box = bounds(*objects)
        self._picture("source.png", box)
        return box

    def _picture(self, name: str, box: Box) -> None:
        with Borrowed() as borrowed:
            draw = quick_render.drawer(borrowed, _PICTURE_SIZE, "material", transparent=True, samples=_PICTURE_SAMPLES)
            (self.folder / name).write_bytes(draw(framing(box, THREE_QUARTER, 1.0)))

    def _for_print(self, objects: list[Any], scale: float) -> tuple[Any, list[Any]]:
        self.progress("making one solid")
        body, self.result["notes"] = make_solid([obj for obj in objects if obj.type == "MESH"], name=self.path.stem)
        if self.job["triangles"]:
            reduce([body], self.job["triangles"])
        body.data.materials.clear()
        arranging.hold_still([body])
        return arranging.arrange([body], scale)

    def _for_game(self, objects: list[Any], scale: float) -> tuple[Any, list[Any]]:
        meshes = [obj for obj in objects if obj.type == "MESH"]
        materials = contents.materials_of(meshes) if self.keeps_looks else []
        self.lost["image"] += [image.name for image in contents.images_of(materials) if not image.size[0]]
        self.lost["material_motion"] += [m.name for m in materials if formats.actions_of(m.node_tree)]
        if self.style.extension not in (".glb", ".gltf"):
            images.replace_unlit(materials)
            images.mark_for_baking(materials)
        budget, size = self.job["triangles"], self.job["texture_size"]
        self.result["baked"] = game.prepare(meshes, budget, size, self.keeps_looks, self.progress)
        materials = contents.materials_of(meshes) if self.keeps_looks else []
        self.lost["look"] += [f"{m.name} ({', '.join(lost)})" for m in materials if (lost := loses_look(m))]
        if self.style.extension in (".fbx", ".obj"):
            images.separate_channels(materials)
        images.lay_out(materials, self.folder / "images", self.path.stem)
        if self.keeps_motion:
            sockets = [obj for obj in bpy.data.objects if obj.name_full in self.job["empties"]]
            objects = arranging.with_carriers([*objects, *sockets], self.lost)
        else:
            objects = meshes
            arranging.hold_still(objects)
        _show(objects)
        return arranging.arrange(objects, scale)

    def _write(self, objects: list[Any]) -> list[Path]:
        """Write the file, and one more for each LOD. Unity finds its LODs by their names in one FBX."""
        meshes = [obj for obj in objects if obj.type == "MESH"]
        self.result["written"] = contents.describe(objects, self.style.metres_per_unit)
        self.result["unapplied"] = [obj.name for obj in objects if arranging.is_turned_or_scaled(obj)]
        full = contents.triangles_of(meshes)
        budgets = [max(4, int(lod * full if lod < 1 else lod)) for lod in self.job["lods"] or ()]
        _set_rigs("POSE")
        self.progress(f"writing {self.path.name}")
        if budgets and self.style.engine == "unity" and self.style.extension == ".fbx":
            formats.write(self.path, objects + game.named_levels(meshes, budgets), self.style)
            self.result["levels_inside"] = len(budgets)
            return [self.path]
        paths = [self.path]
        formats.write(self.path, objects, self.style)
        for level, budget in enumerate(budgets, 1):
            paths.append(self.path.with_stem(f"{self.path.stem}_LOD{level}"))
            self.progress(f"writing {paths[-1].name}")
            game.lower_detail(meshes, budget)
            formats.write(paths[-1], objects, self.style)
        return paths

    def _read_back(self, paths: list[Path], box: Box) -> None:
        # An importer gives metres for a file with units, and the bare numbers for one without.
        unit = 1.0 if self.style.format.has_units else self.style.metres_per_unit
        factor = Matrix.Scale(self.style.metres_per_unit / unit, 4)
        shutil.rmtree(self.folder / "images", ignore_errors=True)  # the file must do without them
        self.progress("reading the file back")
        levels = [contents.triangles_of(self._load(path)) for path in paths[1:]]
        meshes = self._load(self.path)
        for level in range(1, self.result.pop("levels_inside", 0) + 1):
            lower = [obj for obj in meshes if obj.name.endswith(f"_LOD{level}")]
            levels.append(contents.triangles_of(lower))
            meshes = [obj for obj in meshes if obj not in lower]
            bpy.data.batch_remove(lower)
        others = [obj for obj in bpy.context.scene.objects if obj.type != "MESH"]
        self.result["file"] = contents.describe(meshes + others, unit)
        self.result["file"]["clips"] = contents.clips_in(self.path)
        self.result["levels"] = levels
        if not self.keeps_looks:
            for obj in meshes:
                obj.data.materials.clear()
        self._picture("result.png", (factor @ box[0], factor @ box[1]))
        if self.style.for_print:
            self.progress("checking the solid")
            bpy.context.scene.unit_settings.scale_length = unit
            self.result["print"] = printing.check()

    def _load(self, path: Path) -> list[Any]:
        """Put the file in place of all that the scene holds, and return its meshes."""
        data, scene = bpy.data, bpy.context.scene
        kinds = (data.objects, data.meshes, data.materials, data.images, data.actions, data.armatures, data.collections)
        data.batch_remove([block for kind in kinds for block in kind])
        scene.unit_settings.scale_length = 1
        formats.read(path, self.style)
        _set_rigs("REST")
        scene.frame_set(scene.frame_current)
        return [obj for obj in visible_solids() if obj.type == "MESH"]


def _show(objects: list[Any]) -> None:
    collection = bpy.context.scene.collection
    for obj in set(objects) - set(collection.objects):
        collection.objects.link(obj)
    bpy.context.view_layer.update()
    for obj in objects:
        obj.hide_viewport = obj.hide_render = obj.hide_select = False
        obj.display_type = "TEXTURED"
        obj.hide_set(False)
    bpy.context.view_layer.update()


def _set_rigs(position: Any) -> None:
    for armature in bpy.data.armatures:
        armature.pose_position = position
    bpy.context.view_layer.update()
