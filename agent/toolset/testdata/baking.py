"""Checks of kit.unwrap, kit.reduce and kit.bake. They run as a script, after the helpers in kit_operate_test.go."""
# ruff: noqa: F821

import importlib
import tempfile

import numpy as np

uv_layout = importlib.import_module(kit.__name__ + ".delivery.uv_layout")


def clear():
    D.batch_remove([*D.objects, *D.meshes, *D.materials, *D.images])


def is_fit(obj):
    return uv_layout.is_fit(obj.data, obj.data.uv_layers.active)


def triangles(obj):
    return sum(len(face.vertices) - 2 for face in obj.evaluated_get(C.evaluated_depsgraph_get()).data.polygons)


def pictured():
    made, image = D.materials.new("Pictured"), D.images.new("Grid", 16, 16)
    image.generated_type = "COLOR_GRID"
    kit.connect(kit.principled(made), {"Base Color": kit.node(made, "ShaderNodeTexImage", image=image)})
    return made


def look(columns, folder, name):
    """Render a square of cells, each 1 wide, from above. Return each cell's mean colour in 4 by 4 patches."""
    scene, side = C.scene, 32 * columns
    camera = D.objects.new("Camera", D.cameras.new("Camera"))
    sun = D.objects.new("Sun", D.lights.new("Sun", "SUN"))
    camera.data.type, camera.data.ortho_scale = "ORTHO", columns
    camera.location, sun.rotation_euler = (columns / 2 - 0.5, columns / 2 - 0.5, 5), (0.6, 0.3, 0)
    sun.data.energy, sun.data.angle = 2, 0.5
    for obj in (camera, sun):
        scene.collection.objects.link(obj)
    scene.camera, scene.render.engine, scene.view_settings.view_transform = camera, "CYCLES", "Standard"
    scene.cycles.samples, scene.cycles.use_denoising = 16, False
    scene.render.resolution_x = scene.render.resolution_y = side
    scene.render.resolution_percentage, scene.render.filepath = 100, f"{folder}/{name}.png"
    bpy.ops.render.render(write_still=True)
    D.batch_remove([camera, sun])
    pixels = np.array(D.images.load(scene.render.filepath).pixels[:]).reshape(columns, 4, 8, columns, 4, 8, 4)
    return pixels.mean((2, 5))[..., :3].transpose(0, 2, 1, 3, 4).reshape(columns * columns, -1)


def check_presets(count):
    with tempfile.TemporaryDirectory() as folder:
        compare_presets(count, folder)


def compare_presets(count, folder):
    clear()
    names = list(importlib.import_module(kit.__name__ + ".looks.presets").PRESETS)
    names = ["dark polished oak", "rusty steel", *(random.Random(7).sample(names, count) if count else names)]
    columns = int(np.ceil(len(names) ** 0.5))
    objs = [
        kit.add("sphere", name, at=(index % columns, index // columns, 0), size=0.95, material=name)
        for index, name in enumerate(names)
    ]
    before = look(columns, folder, "before")
    assert "color" in kit.loses_look(objs[0].active_material)
    kit.bake(objs, 128)
    assert not any(kit.loses_look(obj.active_material) for obj in objs)
    bpy.ops.export_scene.gltf(filepath=folder + "/presets.glb")
    clear()
    vars(np).setdefault("bool", bool)  # for the importer of 3.4
    bpy.ops.import_scene.gltf(filepath=folder + "/presets.glb")
    errors = np.abs(look(columns, folder, "after") - before).mean(1)
    wrong = {name: round(float(error), 3) for name, error in zip(names, errors, strict=False) if error > 0.03}
    assert not wrong, wrong


def check_unwrap():
    clear()
    bare, textured = cube("Bare"), cube("Textured", material=pictured())
    assert kit.unwrap([bare, textured], only_if_needed=True) == []
    bare.data.uv_layers.remove(bare.data.uv_layers[0])
    stacked = [0, 0, 1, 0, 1, 1, 0, 1] * 6
    textured.data.uv_layers[0].data.foreach_set("uv", stacked)
    spiral = D.objects.new("Spiral", D.meshes.new("Spiral"))
    points = [(r * np.cos(i / 4), r * np.sin(i / 4), i / 100) for i in range(80) for r in (1, 2)]
    spiral.data.from_pydata(points, [], [(i, i + 1, i + 3, i + 2) for i in range(0, 158, 2)])
    C.collection.objects.link(spiral)
    textured.select_set(True)
    C.view_layer.objects.active = textured
    assert len(kit.unwrap(["Bare", textured, spiral], only_if_needed=True)) == 3
    assert is_fit(bare) and is_fit(textured) and is_fit(spiral)
    old = textured.data.uv_layers[0]
    assert old.active_render and uv_layout.read(old).ravel().tolist() == stacked
    assert (list(C.view_layer.objects.selected), C.object) == ([textured], textured)
    assert len(D.objects) == len(D.meshes) == 3


def check_reduce():
    clear()
    body, box = kit.add("sphere", "Body", size=2), cube("Box", (3, 0, 0))
    group = body.vertex_groups.new(name="Top")
    for vertex in body.data.vertices:
        group.add([vertex.index], (vertex.co.z + 1) / 2, "REPLACE")
    body.shape_key_add(name="Basis")
    tall = body.shape_key_add(name="Tall")
    for point in tall.data:
        point.co.z *= 2
    tall.driver_add("value").driver.expression = "0"
    body.modifiers.new("Smooth", "SUBSURF").levels = 1
    body.modifiers.new("Rig", "ARMATURE")
    ball = kit.add("sphere", "Ball", at=(6, 0, 0))
    draft = bmesh.new()
    draft.from_mesh(ball.data)
    bmesh.ops.split_edges(draft, edges=draft.edges[:])
    draft.to_mesh(ball.data)
    twin = kit.repeat(ball, 2, step=(0, 3, 0))[1]
    objs = [body, box, ball, twin]
    assert 950 < kit.reduce(objs, 1000) == sum(map(triangles, objs)) <= 1000
    assert triangles(box) == 12 and twin.data == ball.data and body.modifiers.keys() == ["Rig"]
    close(volume(ball), 0.52, 0.1)
    keys = body.data.shape_keys
    assert keys.key_blocks.keys() == ["Basis", "Tall"] and keys.animation_data.drivers
    for vertex, point in zip(body.data.vertices, keys.key_blocks["Tall"].data, strict=True):
        close(point.co.z, 2 * vertex.co.z, 0.1)
        close(body.vertex_groups["Top"].weight(vertex.index), (vertex.co.z + 1) / 2, 0.1)
    assert np.ptp(uv_layout.read(body.data.uv_layers[0])) > 0.9
    refused("at least 16", kit.reduce, objs, 3)


def sampled(obj, face, name):
    """What the Principled BSDF's input gets near the middle of a face, as stored."""
    target = kit.socket(kit.principled(obj.material_slots[face.material_index].material), name)
    if not target.is_linked:
        return target.default_value
    output = node = target.links[0].from_socket
    node = output.node if output.node.type == "TEX_IMAGE" else kit.socket(output.node, "Color").links[0].from_node
    points = uv_layout.read(obj.data.uv_layers[0])[list(face.loop_indices)]
    x, y = (points.mean(0) * node.image.size[0]).astype(int)
    pixel = node.image.pixels[4 * (y * node.image.size[0] + x) :][:4]
    assert node.image.packed_file
    return dict(zip(("Red", "Green", "Blue", "Alpha"), pixel, strict=True)).get(output.name, pixel[:3])


def mixed(first, second):
    """A material that shows one shader below z = 0, and another above. Each is a node type and its inputs."""
    made = D.materials.new("Mixed")
    output = next(node for node in kit.principled(made).id_data.nodes if node.type == "OUTPUT_MATERIAL")
    place = kit.node(made, "ShaderNodeSeparateXYZ", {0: kit.node(made, "ShaderNodeTexCoord").outputs["Object"]})
    above = kit.node(made, "ShaderNodeMath", {0: place.outputs[2], 1: 0}, operation="GREATER_THAN")
    mix = kit.node(made, "ShaderNodeMixShader", {0: above, 1: kit.node(made, *first), 2: kit.node(made, *second)})
    kit.connect(output, {"Surface": mix})
    return made


def in_a_group(made):
    """Pass the material's shader through a group, which adds a black Emission to it."""
    group = D.node_groups.new("Passing", "ShaderNodeTree")
    for side in ("INPUT", "OUTPUT"):
        importlib.import_module(kit.__name__ + ".trees.interface").new_socket(group, side, "Shader", "shader")
    inputs = {0: kit.node(group, "NodeGroupInput").outputs[0], 1: kit.node(group, "ShaderNodeEmission", {1: 0})}
    kit.node(group, "NodeGroupOutput", {0: kit.node(group, "ShaderNodeAddShader", inputs)})
    output = made.node_tree.get_output_node("CYCLES")
    shader = output.inputs[0].links[0].from_socket
    kit.connect(output, {0: kit.node(made, "ShaderNodeGroup", {0: shader}, node_tree=group)})
    return made


def ends(obj):
    faces = sorted(obj.data.polygons, key=lambda face: face.center.z)
    return faces[0], faces[-1]


def check_bake():
    clear()
    red = ("ShaderNodeBsdfDiffuse", {"Color": (1, 0, 0)})
    lamp = cube("Lamp", material=mixed(red, ("ShaderNodeEmission", {"Color": (0, 1, 0), "Strength": 5})))
    veil = cube("Veil", material=mixed(("ShaderNodeBsdfTransparent", {}), red))
    gem = cube("Gem", material=mixed(("ShaderNodeBsdfGlass", {"IOR": 2}), ("ShaderNodeBsdfGlass", {"IOR": 2})))
    twin = kit.repeat(lamp, 2, step=(0, 3, 0))[1]
    crate, picture = cube("Crate", material="oak"), pictured()
    crate.data.materials.append(picture)
    crate.data.polygons[0].material_index = 1
    crate.data.uv_layers[0].data.foreach_set("uv", [0, 0, 1, 0, 1, 1, 0, 1] * 6)
    row = cube("Row", material="marble")
    kit.modifier(row, "array", count=2, relative_offset_displace=(2, 0, 0))
    grouped = cube("Grouped", material=in_a_group(mixed(red, ("ShaderNodeBsdfGlossy", {"Roughness": 0.2}))))
    kit.bake(grouped, 32)
    close(
        [sampled(grouped, face, name) for name in ("Metallic", "Roughness") for face in ends(grouped)],
        (0, 1, 1, 0.2),
        0.01,
    )
    toon = cube("Toon", material=mixed(red, red))
    made = toon.active_material
    lit = kit.node(made, "ShaderNodeShaderToRGB", {0: kit.node(made, *red)})
    kit.connect(made.node_tree.get_output_node("CYCLES"), {0: kit.node(made, "ShaderNodeEmission", {0: lit})})
    kit.bake(toon, 16)
    close(sampled(toon, ends(toon)[0], "Emission")[:3], (1, 0, 0), 0.01)
    veil.hide_render, engine, shares = True, C.scene.render.engine, []
    assert kit.loses_look(picture) == [] and kit.loses_look("Oak") == ["color", "roughness", "metal", "normal"]
    assert len(kit.bake([lamp, twin, veil, gem, crate, row], 64, progress=shares.append)) == 5
    assert shares == sorted(shares) and veil.hide_render and C.scene.render.engine == engine and len(D.scenes) == 1
    assert not [block for block in (*D.materials, *D.images) if "Baking" in block.name]
    assert twin.active_material == lamp.active_material and kit.bake(lamp) == []
    bottom, top = ends(lamp)
    close(sampled(lamp, bottom, "Base Color"), (1, 0, 0), 0.01)
    close(sampled(lamp, top, "Emission"), (0, 1, 0), 0.01)
    close([sampled(lamp, top, name) for name in ("Emission Strength", "Roughness")], (5, 1), 0.01)
    close([sampled(veil, face, "Alpha") for face in ends(veil)], (0, 1), 0.01)
    close([sampled(gem, ends(gem)[0], name) for name in ("Transmission", "IOR")], (1, 2))
    assert not [image for image in D.images if image.name.startswith("Gem")]
    assert crate.data.materials[1] == picture
    assert uv_layout.read(crate.data.uv_layers[0])[:4].ravel().tolist() == [0, 0, 1, 0, 1, 1, 0, 1]
    assert uv_layout.is_fit(crate.data, crate.data.uv_layers[0], {0})
    assert not kit.socket(kit.principled(crate.data.materials[0]), "Metallic").is_linked
    assert len(row.data.polygons) == 12 and is_fit(row)
    refused("from 16 to 8192", kit.bake, row, 100_000)


def check_bake_from_source():
    clear()
    colours = [("ShaderNodeBsdfDiffuse", {"Color": colour}) for colour in ((1, 0, 0), (0, 0, 1))]
    full, low = kit.add("sphere", "Full", material=mixed(*colours)), kit.add("sphere", "Low")
    kit.reduce(low, 80)
    low.data.polygons.foreach_set("use_smooth", [False] * len(low.data.polygons))
    worn = full.active_material
    kit.bake(low, 64, source=full)
    assert full.active_material == worn
    close([value for face in ends(low) for value in sampled(low, face, "Base Color")], (1, 0, 0, 0, 0, 1), 0.01)
    assert all(sampled(low, face, "Normal")[2] > 0.85 for face in low.data.polygons)
    assert kit.socket(kit.principled(low.active_material), "Normal").is_linked
    refused("same place", kit.bake, kit.add("sphere", "Far", at=(9, 0, 0)), 64, source=full)
