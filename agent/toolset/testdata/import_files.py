"""Writes files as other people deliver them into `folder`, with the Blender under test."""

import os
import shutil

import numpy

vars(numpy).setdefault("bool", bool)
os.makedirs(f"{folder}/shop/maps")


def picture(path):
    image = D.images.new("picture", 8, 8)
    image.pixels = [1, 0, 0, 1] * 64
    image.filepath_raw, image.file_format = path, "PNG"
    image.save()


picture(f"{folder}/tile.png")
for name in ("Crate_BaseColor", "Crate_Roughness", "preview"):
    shutil.copy(f"{folder}/tile.png", f"{folder}/shop/maps/{name}.png")
cube = D.objects["Cube"]
D.batch_remove([D.objects["Light"], D.objects["Camera"]])
bpy.ops.export_scene.fbx(filepath=f"{folder}/shop/crate.fbx")
bpy.ops.export_scene.fbx(filepath=f"{folder}/shop/crate_LOD1.fbx")

# The cube travels for two seconds, at a rate that the importing scene does not have.
C.scene.render.fps, C.scene.frame_end = 60, 121
for frame, x in ((1, 3), (121, 7)):
    cube.location.x = x
    cube.keyframe_insert("location", frame=frame)
for curve in kit.fcurves(cube):
    for key in curve.keyframe_points:
        key.interpolation = "LINEAR"
bpy.ops.export_scene.fbx(filepath=f"{folder}/moving.FBX")
bpy.ops.export_scene.gltf(filepath=f"{folder}/moving.glb")
D.libraries.write(f"{folder}/moving.blend", {C.scene})
if "usd_import" in dir(bpy.ops.wm):
    bpy.ops.wm.usd_export(filepath=f"{folder}/moving.usdc", export_animation=True)
if "alembic_import" in dir(bpy.ops.wm):
    bpy.ops.wm.alembic_export(filepath=f"{folder}/moving.abc", as_background_job=False)

cube.animation_data_clear()
cube.location.x = 0
cube.data.transform(Matrix.Scale(0.1, 4))
bpy.ops.object.armature_add()
cube.parent = cube.modifiers.new("Skin", "ARMATURE").object = C.object
cube.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
bpy.ops.export_scene.gltf(filepath=f"{folder}/skinned.glb")
