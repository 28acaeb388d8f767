"""Getting a material's images into the shape that exporters want."""

from array import array
from pathlib import Path
from typing import Any

import bpy

from ..analysis.shading import feeding
from ..delivery.portability import loses_look
from ..delivery.shaders import output_node
from .contents import images_of

_SPLITTERS = ("SEPARATE_COLOR", "SEPRGB")
_BAKED_INPUTS = ("Base Color", "Roughness", "Metallic", "Alpha", "Emission", "Emission Color")


def replace_unlit(materials: list[Any]) -> None:
    """Only glTF's exporter reads an Emission shader. The others get its colour on a Principled one."""
    for material in (material for material in materials if material.node_tree and not loses_look(material)):
        tree, nodes = material.node_tree, feeding(material, "Surface")
        for unused in [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED" and node not in nodes]:
            tree.nodes.remove(unused)  # an exporter may take it for the material's shader
        glow = next((node for node in nodes if node.type == "EMISSION" and node.id_data == tree), None)
        if not glow or any(node.type == "BSDF_PRINCIPLED" for node in nodes):
            continue
        shader = tree.nodes.new("ShaderNodeBsdfPrincipled")
        shader.inputs["Roughness"].default_value = 1
        colours = [shader.inputs["Base Color"]]
        if not any(node.type == "LIGHT_PATH" for node in nodes):  # it is a lamp, and not merely without shading
            colours.append(shader.inputs.get("Emission Color") or shader.inputs["Emission"])
            shader.inputs["Emission Strength"].default_value = glow.inputs["Strength"].default_value
        for colour in colours:
            colour.default_value = glow.inputs["Color"].default_value
            for link in glow.inputs["Color"].links:
                tree.links.new(link.from_socket, colour)
        tree.links.new(shader.outputs[0], output_node(material).inputs["Surface"])


def mark_for_baking(materials: list[Any]) -> None:
    """Only glTF carries a tinted image or vertex colours. A node that changes nothing makes the bake take those."""
    for tree, socket in _linked_inputs(materials):
        link = socket.links[0]
        if socket.name in _BAKED_INPUTS and link.from_node.type not in ("TEX_IMAGE", *_SPLITTERS):
            neutral = tree.nodes.new("ShaderNodeGamma")
            tree.links.new(link.from_socket, neutral.inputs[0])
            tree.links.new(neutral.outputs[0], socket)


def _linked_inputs(materials: list[Any]) -> list[tuple[Any, Any]]:
    trees = [material.node_tree for material in materials if material.node_tree]
    shaders = [(tree, node) for tree in trees for node in tree.nodes if node.type == "BSDF_PRINCIPLED"]
    return [(tree, socket) for tree, shader in shaders for socket in shader.inputs if socket.is_linked]


def separate_channels(materials: list[Any]) -> None:
    """FBX and OBJ cannot point at one channel of an image, so each such channel becomes a grey image."""
    greys: dict[tuple[Any, int], Any] = {}
    for tree, socket in _linked_inputs(materials):
        splitter, output = socket.links[0].from_node, socket.links[0].from_socket
        if splitter.type not in _SPLITTERS or not splitter.inputs[0].is_linked:
            continue
        texture = splitter.inputs[0].links[0].from_node
        if texture.type != "TEX_IMAGE" or not texture.image or not texture.image.size[0]:
            continue
        key = texture.image, list(splitter.outputs).index(output)
        if key not in greys:
            greys[key] = _grey(*key, f"{texture.image.name.removesuffix(' roughness metal')} {socket.name.lower()}")
        node = tree.nodes.new("ShaderNodeTexImage")
        node.image, node.extension = greys[key], texture.extension
        for link in texture.inputs[0].links:
            tree.links.new(link.from_socket, node.inputs[0])
        tree.links.new(node.outputs[0], socket)
        if not any(channel.is_linked for channel in splitter.outputs):
            tree.nodes.remove(splitter)


def _grey(image: Any, channel: int, name: str) -> Any:
    pixels = _pixels(image)
    pixels[0::4] = pixels[1::4] = pixels[2::4] = pixels[channel::4]
    grey: Any = bpy.data.images.new(name, *image.size, is_data=True)
    grey.pixels.foreach_set(pixels)
    return grey


def _pixels(image: Any) -> Any:
    pixels = array("f", bytes(4 * len(image.pixels)))
    image.pixels.foreach_get(pixels)
    return pixels


def lay_out(materials: list[Any], folder: Path, stem: str) -> None:
    """Exporters want PNG or JPEG files. They get the asset's name, so that assets can share a folder."""
    folder.mkdir()
    taken: set[str] = set()
    for image in (image for image in images_of(materials) if image.size[0] and image.source != "TILED"):
        name = bpy.path.clean_name(f"{stem}_{image.name.removesuffix('.png').removesuffix('.jpg')}")[:56]
        name += f"_{len(taken)}" * (name.lower() in taken)
        taken.add(name.lower())
        stored = _stored_bytes(image)
        path = folder / (name + (".jpg" if stored and image.file_format == "JPEG" else ".png"))
        if stored:
            path.write_bytes(stored)
        else:
            _save_as_png(image, path)
        laid_out: Any = bpy.data.images.load(str(path))
        laid_out.alpha_mode = image.alpha_mode
        if stored or image.colorspace_settings.is_data:
            laid_out.colorspace_settings.name = image.colorspace_settings.name
        image.user_remap(laid_out)
        laid_out.name = name


def _save_as_png(image: Any, path: Path) -> None:
    """Through a copy, since a packed image would be saved into the .blend file."""
    copy: Any = bpy.data.images.new("copy", *image.size, alpha=True, float_buffer=image.is_float)
    if image.colorspace_settings.is_data:
        copy.colorspace_settings.name = image.colorspace_settings.name
    copy.pixels.foreach_set(_pixels(image))
    copy.filepath_raw, copy.file_format = str(path), "PNG"
    copy.save()


def _stored_bytes(image: Any) -> bytes:
    """The image's file, if it can go out as it is."""
    if image.is_dirty or image.source != "FILE" or image.file_format not in ("PNG", "JPEG"):
        return b""
    if image.packed_file:
        return bytes(image.packed_file.data)
    return Path(bpy.path.abspath(image.filepath, library=image.library)).read_bytes()
