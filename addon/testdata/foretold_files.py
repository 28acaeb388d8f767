"""Compares the files that the add-on foretells with those that Blender then touches. FOLDER is an empty folder."""

import os
from pathlib import Path

import bpy
import imbuf

effects = globals()["runtime"]("effects.recognise")
C, D = bpy.context, bpy.data
root = os.path.realpath(globals()["FOLDER"])
mistakes = []


def listing():
    files = (path for path in Path(root).rglob("*") if path.is_file())
    return {str(path): (path.stat().st_mtime_ns, path.stat().st_ino) for path in files}


def compare(label, foretold, action, quiet=False):
    for path in listing():
        os.utime(path, (1, 1))
    before = listing()
    action()
    after = listing()
    touched = {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
    paths = {path for effect in foretold for path in effect.paths}
    unforeseen = [file for file in touched if not any(Path(file).is_relative_to(path) for path in paths)]
    untouched = [path for path in paths if not any(Path(file).is_relative_to(path) for file in touched)]
    if unforeseen or untouched or (bool(foretold) if quiet else not touched):
        mistakes.append(f"{label}: unforeseen {unforeseen}, untouched {untouched}, of {len(touched)}".replace(root, ""))


def operator(name, quiet=False, **options):
    module, function = name.split(".")
    if function in dir(getattr(bpy.ops, module)):
        run = getattr(getattr(bpy.ops, module), function)
        compare(f"{name} {options}", effects.of_operator(name, options), lambda: run(**options), quiet)


def call(owner, name, *arguments, quiet=False, **options):
    function = getattr(owner, name)
    assert effects.may_have_effects(owner, name, function), name
    foretold = effects.of_call(owner, name, arguments, options)
    compare(f"{name} {arguments} {options}", foretold, lambda: function(*arguments, **options), quiet)


def saves():
    operator("wm.save_as_mainfile", filepath=f"{root}/no extension")
    operator("wm.save_as_mainfile", filepath=f"/{root}/slashes.blend", copy=True)
    operator("wm.save_as_mainfile", filepath=f"{root}/shot.blend")
    operator("wm.save_mainfile")
    operator("wm.save_mainfile")
    call(D.libraries, "write", "//part.blend", {D.objects["Cube"]})


def images():
    image = D.images.new("Paint", 4, 4)
    image.filepath_raw = "//paint.png"
    call(image, "save")
    call(image, "save", filepath=f"/{root}/other.png")
    call(image, "save_render", f"{root}/final.png")
    call(image, "save_render", filepath=f"{root}/bare")
    call(image, "save_render", f"/{root}/slashes.png")
    call(imbuf, "write", imbuf.load(f"{root}/final.png"), filepath=f"{root}/buffer.png")
    with C.temp_override(edit_image=D.images.new("Tiles", 4, 4, tiled=True)):
        operator("image.save_as", filepath=f"/{root}/skin.<UDIM>.png")
    with C.temp_override(edit_image=image):
        operator("image.save_as", filepath=f"{root}/shown")
    unnamed = D.images.new("Sketch", 4, 4)
    unnamed.pixels[0] = 1
    unnamed.pack()
    call(unnamed, "unpack")
    packed = D.images.load(f"{root}/final.png")
    for method in ("USE_LOCAL", "WRITE_LOCAL", "WRITE_ORIGINAL", "USE_LOCAL", "REMOVE"):
        packed.pack()
        is_kept = method == "USE_LOCAL" and os.path.exists(f"{root}/textures/final.png")
        call(packed, "unpack", method=method, quiet=is_kept or method == "REMOVE")
    packed.pack()
    operator("file.unpack_all", method="WRITE_LOCAL")


def exports():
    operator("wm.obj_export", filepath=f"{root}/a.obj")
    operator("wm.obj_export", filepath=f"/{root}/slashes.obj")
    operator("wm.obj_export", filepath=f"{root}/bare", export_materials=False)
    operator("wm.obj_export", filepath=f"{root}/b.obj", export_animation=True, start_frame=1, end_frame=2)
    operator("wm.ply_export", filepath=f"{root}/a.ply")
    operator("wm.stl_export", filepath=f"{root}/a.stl")
    operator("wm.stl_export", filepath=f"{root}/b.stl", use_batch=True)
    operator("export_mesh.stl", filepath=f"{root}/c.stl", batch_mode="OBJECT")
    operator("export_scene.fbx", filepath=f"{root}/a.fbx")
    operator("uv.export_layout", filepath=f"{root}/uv.svg", mode="SVG")
    with C.temp_override(edit_text=D.texts.new("notes")):
        operator("text.save_as", filepath=f"/{root}/notes.txt")
        operator("text.save")
    if bpy.app.version >= (4, 2):
        operator("export_scene.gltf", filepath=f"{root}/a")
        operator("export_scene.gltf", filepath=f"{root}/a.glb", export_format="GLTF_SEPARATE")
        with C.temp_override(collection=D.collections[0]):
            bpy.ops.collection.exporter_add(name="IO_FH_obj")
            D.collections[0].exporters[0].export_properties.filepath = "//set.obj"
        operator("wm.collection_export_all")


def add_file_output(scene):
    if hasattr(scene, "compositing_node_group"):
        tree = scene.compositing_node_group = D.node_groups.new("Compositor", "CompositorNodeTree")
        node = tree.nodes.new("CompositorNodeOutputFile")
        node.directory, node.file_name, node.format.media_type = "//passes", "pass_", "IMAGE"
        node.file_output_items.new("RGBA", "Image")
    else:
        scene.use_nodes = True
        tree = scene.node_tree
        node = tree.nodes.new("CompositorNodeOutputFile")
        node.base_path = "//passes"
    layers = tree.nodes.new("CompositorNodeRLayers")
    layers.scene = scene
    tree.links.new(layers.outputs[0], node.inputs[0])
    return node


def renders():
    scene = C.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.render.resolution_x = scene.render.resolution_y = 8
    scene.frame_end = 2
    operator("render.render", quiet=True)
    for path in ("//still", "//still.jpg", "//v1.2", "//stills/", "//shot_##"):
        scene.render.filepath = path
        operator("render.render", write_still=True)
    operator("render.render", animation=True)
    final = scene.copy()
    final.name, final.render.filepath = "Final", "//final/"
    node = add_file_output(final)
    operator("render.render", scene="Final")
    if hasattr(node.format, "media_type"):
        node.format.media_type = "MULTI_LAYER_IMAGE"
    node.format.file_format = "OPEN_EXR_MULTILAYER"
    operator("render.render", scene="Final")
    operator("render.render", scene="Final", animation=True)
    scene.render.use_multiview = True
    operator("render.render", write_still=True)
    D.scenes.remove(final)


def texture_bakes():
    nodes = D.objects["Cube"].active_material.node_tree.nodes
    target = nodes.new("ShaderNodeTexImage")
    target.image, nodes.active = D.images.new("Baked", 4, 4), target
    operator("object.bake", quiet=True, type="EMIT")


def point_caches():
    C.scene.frame_end = 3
    cache = D.objects["Cube"].modifiers.new("Cloth", "CLOTH").point_cache
    cache.frame_end = 3
    operator("ptcache.bake_all", quiet=True)
    operator("ptcache.free_bake_all", quiet=True)
    cache.use_disk_cache = True
    operator("ptcache.bake_all")
    freed = effects.of_operator("ptcache.free_bake_all", {})

    def free_and_change():
        bpy.ops.ptcache.free_bake_all()
        D.objects["Cube"].modifiers["Cloth"].settings.mass += 1
        C.scene.frame_set(1)

    compare("freeing", freed, free_and_change)
    operator("ptcache.bake_all")
    bpy.ops.ptcache.free_bake_all()
    compare("switching off", effects.of_write(cache, "use_disk_cache"), lambda: setattr(cache, "use_disk_cache", False))
    D.objects["Cube"].modifiers.clear()


def node_bakes():
    cube = D.objects["Cube"]
    bpy.ops.node.new_geometry_nodes_modifier()
    modifier = cube.modifiers[0]
    tree = modifier.node_group
    node = tree.nodes.new("GeometryNodeBake")
    if not node.bake_items:
        node.bake_items.new("GEOMETRY", "Geometry")
    tree.links.new(tree.nodes["Group Input"].outputs[0], node.inputs[0])
    tree.links.new(node.outputs[0], tree.nodes["Group Output"].inputs[0])
    C.view_layer.update()
    which = {"session_uid": cube.session_uid, "modifier_name": modifier.name, "bake_id": modifier.bakes[0].bake_id}
    operator("object.geometry_node_bake_single", quiet=True, **which)
    operator("object.geometry_node_bake_delete_single", quiet=True, **which)
    modifier.bake_target = "DISK"
    operator("object.geometry_node_bake_single", **which)
    operator("object.geometry_node_bake_delete_single", **which)
    modifier.bake_target = "PACKED"
    operator("object.geometry_node_bake_single", quiet=True, **which)
    operator("object.geometry_node_bake_unpack_single", **which)
    operator("object.simulation_nodes_cache_delete")


def fluids():
    cube = D.objects["Cube"]
    cube.modifiers.clear()
    modifier = cube.modifiers.new("Fluid", "FLUID")
    modifier.fluid_type = "DOMAIN"
    domain = modifier.domain_settings
    domain.cache_directory, domain.cache_type = "//fluid", "ALL"
    domain.resolution_max, domain.cache_frame_end = 8, 2
    operator("fluid.bake_all")
    # Freeing runs as a job that never ends without a window, so only the list is checked.
    doomed = {path for effect in effects.of_operator("fluid.free_all", {}) for path in effect.paths}
    baked = {os.path.dirname(file) for file in listing() if file.startswith(f"{root}/fluid/")}
    assert doomed == baked, (doomed, baked)


for part in (saves, images, exports, renders, texture_bakes, point_caches):
    part()
if bpy.app.version >= (4, 3):
    node_bakes()
if bpy.app.version >= (5, 0):  # some builds of older ones crash on any fluid
    fluids()
assert not mistakes, "\n" + "\n".join(mistakes)
