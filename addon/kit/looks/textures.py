"""Materials from images: one picture, or a set of PBR maps."""

import re
from pathlib import Path
from typing import Any

import bpy

from ..trees.nodes import connect, node, principled, socket
from .patterns import Patterns

IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".exr", ".hdr", ".webp", ".tga", ".bmp"}
_WORDS = {
    "colour": "diff diffuse albedo basecolor basecolour color colour col",
    "roughness": "rough roughness",
    "metal": "metal metallic metalness",
    "normal": "nor normal nrm normalgl gl",
    "normal_dx": "normaldx dx",
    "packed": "arm orm",
    "occlusion": "ao ambientocclusion occlusion",
    "height": "disp displacement height bump",
    "alpha": "alpha opacity",
}
_ROLE_OF = {word: role for role, words in _WORDS.items() for word in words.split()}


def load(path: Path) -> Any:
    """Load and pack, so that the file needs neither a cache nor a temporary folder later."""
    image = bpy.data.images.load(str(path))
    if not image.size[0]:
        raise ValueError(f"Blender cannot read {path.name}: give a PNG, JPEG, TIFF or EXR image")
    pack(image)
    return image


def pack(image: Any) -> None:
    if not image.packed_file:
        image.pack()
    image.filepath_raw = f"//textures/{bpy.path.basename(image.filepath) or image.name}"


def find_maps(folder: Path) -> dict[str, Path]:
    """The last telling word decides, since "metal_plate_diff" is a colour map."""
    maps: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        roles = [_ROLE_OF[word] for word in re.split(r"[\W_\d]+", path.stem.lower()) if word in _ROLE_OF]
        if roles and path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith("."):
            maps.setdefault(roles[-1], path)
    if not maps:
        raise ValueError("the folder has no maps: name them with words such as color, roughness, normal and height")
    return maps


class _Wiring:
    def __init__(self, material: Any, scale: float, has_uv: bool) -> None:
        self.material, self._projection = material, "FLAT" if has_uv else "BOX"
        self.patterns = Patterns(material, scale)
        if has_uv:
            mapping = self.patterns.position
            connect(mapping, {"Vector": socket(mapping.inputs[0].links[0].from_node, "UV", output=True)})

    def texture(self, path: Path, is_colour: bool = False) -> Any:
        image = load(path)
        if not is_colour:
            image.colorspace_settings.name = "Non-Color"
        vector = {"Vector": self.patterns.position}
        return node(self.material, "ShaderNodeTexImage", vector, image=image, projection=self._projection)

    def channels(self, source: Any) -> Any:
        return node(self.material, "ShaderNodeSeparateColor", {0: source}).outputs


def from_picture(material: Any, path: Path, scale: float, has_uv: bool) -> Patterns:
    """Dark parts are taken to be deep and rough."""
    wiring = _Wiring(material, scale, has_uv)
    picture = wiring.texture(path, is_colour=True)
    grey = node(material, "ShaderNodeRGBToBW", {0: picture})
    bump = node(material, "ShaderNodeBump", {"Height": grey, "Strength": 0.3, "Distance": 0.02})
    roughness = wiring.patterns.between(grey, 0, 1, (0.85, 0.35))
    connect(principled(material), {"Base Color": picture, "Roughness": roughness, "Normal": bump})
    return wiring.patterns


def from_maps(material: Any, maps: dict[str, Path], scale: float, has_uv: bool) -> Patterns:
    wiring, shader = _Wiring(material, scale, has_uv), principled(material)
    if "normal" in maps:
        maps.pop("normal_dx", None)
    found = {role: wiring.texture(path, role == "colour") for role, path in maps.items()}
    if "packed" in found:
        found = dict(zip(("occlusion", "roughness", "metal"), wiring.channels(found["packed"]), strict=False)) | found
    if "normal_dx" in found:
        red, green, blue = wiring.channels(found["normal_dx"])
        flipped = {0: red, 1: wiring.patterns.math("SUBTRACT", 1, green), 2: blue}
        found["normal"] = node(material, "ShaderNodeCombineColor", flipped)
    if "colour" in found:
        material.node_tree.nodes.active = found["colour"]  # the one that Solid shading shows
        if "occlusion" in found:
            found["colour"] = wiring.patterns.mix(1, found["colour"], found["occlusion"], "MULTIPLY")
    if "normal" in found:
        found["normal"] = node(material, "ShaderNodeNormalMap", {"Color": found["normal"]})
    inputs = {
        "colour": "Base Color",
        "roughness": "Roughness",
        "metal": "Metallic",
        "alpha": "Alpha",
        "normal": "Normal",
    }
    connect(shader, {name: found[role] for role, name in inputs.items() if role in found})
    if "height" in found:
        output = shader.outputs[0].links[0].to_node
        connect(output, {2: node(material, "ShaderNodeDisplacement", {"Height": found["height"], "Scale": 0.02})})
    return wiring.patterns
