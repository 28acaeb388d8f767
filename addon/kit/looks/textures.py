"""Materials from images: one picture, or a set of PBR maps."""

import os
from array import array
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy

from ..base.find import listing
from ..trees.nodes import connect, node, principled, socket
from .patterns import Patterns
from .texture_sets import IMAGE_SUFFIXES as IMAGE_SUFFIXES
from .texture_sets import Map, TextureSet, best_match, is_image, sort_into_sets

_MAX_FILES = 2000
_SOCKETS = {
    "colour": "Base Color",
    "metal": "Metallic",
    "roughness": "Roughness",
    "normal": "Normal",
    "alpha": "Alpha",
    "emission": "Emission",
    "transmission": "Transmission",
    "height": "Displacement",
    "occlusion": "Occlusion",
}
_GLTF_OUTPUT = "glTF Material Output"  # The exporter knows the group by this name.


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


def find_maps(folder: Path, hints: Iterable[str] = ()) -> TextureSet:
    """The set in a folder or below it. Of several, the first that a hint names, or else the fullest."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += (Path(parent, name) for name in names)
        if len(files) > _MAX_FILES:
            raise ValueError(f"{folder.name} holds over {_MAX_FILES:,} files: give the folder of one texture set")
    sets, strays = sort_into_sets(files)
    if not sets:
        seen = listing(path.name for path in files if is_image(path)) or "no images"
        raise ValueError(
            f"the folder has no maps ({seen}): name them with words such as color, roughness, normal and height, "
            "or give one picture"
        )
    chosen = next(filter(None, (best_match(sets, hint) for hint in hints)), sets[0])
    chosen.unused |= strays
    for other in sets:
        if other is not chosen:
            paths = [*(source.path for source in other.maps.values()), *other.unused]
            chosen.unused |= dict.fromkeys(paths, f"another set; name={other.name!r} chooses it")
    return chosen


def describe(found: TextureSet) -> str:
    """Which file goes to which socket, and which files are left."""
    wired = [f"{name}: {_source(role, found.maps[role])}" for role, name in _SOCKETS.items() if role in found.maps]
    lines = [f"Maps: {'; '.join(wired)}."]
    if "colour" not in found.maps:
        lines.append("The set has no colour map, so Base Color is plain: give a color, or add a map named so.")
    by_reason = defaultdict(list)
    for path, reason in found.unused.items():
        by_reason[reason].append(path.name)
    if by_reason:
        lines.append(f"Not used: {listing(f'{listing(names, 8)} ({why})' for why, names in by_reason.items())}.")
    return "\n".join(lines)


def _source(role: str, source: Map) -> str:
    notes = []
    if source.channel != "RGB":
        notes.append(f"channel {source.channel}")
    if source.is_inverted:
        notes.append("DirectX, green flipped" if role == "normal" else "gloss, inverted")
    if source.tiles:
        notes.append(f"UDIM tiles {listing((str(number) for number, _ in source.tiles), 4)}")
    if role == "occlusion":
        notes.append("for glTF")
    return source.path.name + (f" ({', '.join(notes)})" if notes else "")


def _load_tiles(source: Map) -> Any:
    image: Any = bpy.data.images.load(str(source.path))
    first = source.tiles[0][0]
    before, _, after = source.path.name.rpartition(str(first))
    image.source = "TILED"
    image.filepath_raw = str(source.path.with_name(f"{before}<UDIM>{after}"))
    image.reload()  # finds the other tiles
    if not image.size[0]:
        raise ValueError(f"Blender cannot read {source.path.name}: give a PNG, JPEG, TIFF or EXR image")
    pack(image)
    return image


def _invert(image: Any, channels: str) -> None:
    """Change the packed copy, since exporters skip nodes that invert and would write the map as it came."""
    pixels = array("f", [0.0]) * len(image.pixels)
    image.pixels.foreach_get(pixels)
    inverted = array("f", (1 - value for value in pixels["RGBA".index(channels[0]) :: 4]))
    for channel in channels:
        pixels["RGBA".index(channel) :: 4] = inverted
    image.pixels.foreach_set(pixels)
    image.name = f"{Path(image.filepath_raw).stem}_inverted{'.exr' if image.is_float else '.png'}"
    image.filepath_raw = f"//textures/{image.name}"
    image.pack()


class _Wiring:
    def __init__(self, material: Any, scale: float, has_uv: bool) -> None:
        self.material, self._projection = material, "FLAT" if has_uv else "BOX"
        self.patterns = Patterns(material, scale)
        self._textures: dict[Path, Any] = {}
        self._separated: dict[Path, Any] = {}
        if has_uv:
            mapping = self.patterns.position
            connect(mapping, {"Vector": socket(mapping.inputs[0].links[0].from_node, "UV", output=True)})

    def texture(self, source: Map, is_colour: bool) -> Any:
        """One node for each file, however many of its channels are used."""
        if source.path not in self._textures:
            image = _load_tiles(source) if source.tiles else load(source.path)
            if not is_colour:
                image.colorspace_settings.name, image.alpha_mode = "Non-Color", "CHANNEL_PACKED"
            vector = {"Vector": self.patterns.position}
            added = node(self.material, "ShaderNodeTexImage", vector, image=image, projection=self._projection)
            self._textures[source.path] = added
        return self._textures[source.path]

    def value(self, role: str, source: Map) -> Any:
        texture = self.texture(source, is_colour=role in ("colour", "emission"))
        if source.channel == "RGB":
            found = texture.outputs[0]
        elif source.channel == "A":
            found = texture.outputs[1]
        else:
            found = self._channels(source.path)["RGB".index(source.channel)]
        if not source.is_inverted:
            return found
        if not source.tiles:
            _invert(texture.image, "G" if role == "normal" else source.channel)
            return found
        # Python reaches only the first tile's pixels, so nodes do it.
        if role != "normal":
            return self.patterns.math("SUBTRACT", 1, found)
        red, green, blue = self._channels(source.path)
        return node(
            self.material, "ShaderNodeCombineColor", {0: red, 1: self.patterns.math("SUBTRACT", 1, green), 2: blue}
        )

    def _channels(self, path: Path) -> Any:
        if path not in self._separated:
            self._separated[path] = node(self.material, "ShaderNodeSeparateColor", {0: self._textures[path]})
        return self._separated[path].outputs


def from_picture(material: Any, path: Path, scale: float, has_uv: bool) -> Patterns:
    """Dark parts are taken to be deep and rough."""
    wiring = _Wiring(material, scale, has_uv)
    picture = wiring.texture(Map(path), is_colour=True)
    grey = node(material, "ShaderNodeRGBToBW", {0: picture})
    bump = node(material, "ShaderNodeBump", {"Height": grey, "Strength": 0.3, "Distance": 0.02})
    roughness = wiring.patterns.between(grey, 0, 1, (0.85, 0.35))
    connect(principled(material), {"Base Color": picture, "Roughness": roughness, "Normal": bump})
    return wiring.patterns


def from_maps(material: Any, found: TextureSet, scale: float, has_uv: bool) -> Patterns:
    """Wire a set in the way that the glTF exporter reads, and print what went where."""
    wiring, shader = _Wiring(material, scale, has_uv), principled(material)
    for role, source in found.maps.items():
        value = wiring.value(role, source)
        if role == "normal":
            connect(shader, {"Normal": node(material, "ShaderNodeNormalMap", {"Color": value})})
        elif role == "height":
            output = shader.outputs[0].links[0].to_node
            connect(output, {2: node(material, "ShaderNodeDisplacement", {"Height": value, "Scale": 0.02})})
        elif role == "occlusion":
            node(material, "ShaderNodeGroup", {"Occlusion": value}, node_tree=_gltf_output())
        else:
            connect(shader, {_SOCKETS[role]: value})
    if "colour" in found.maps:  # Solid shading shows the active node
        material.node_tree.nodes.active = wiring.texture(found.maps["colour"], is_colour=True)
    if "emission" in found.maps:
        connect(shader, {"Emission Strength": 1})
    if "alpha" in found.maps and bpy.app.version < (4, 2):
        material.blend_method = material.shadow_method = "HASHED"
    print(describe(found))
    return wiring.patterns


def _gltf_output() -> Any:
    """The Principled BSDF has no socket for occlusion, which Blender's renderers work out themselves."""
    groups: Any = bpy.data.node_groups
    group = groups.get(_GLTF_OUTPUT)
    if group is None:
        group = groups.new(_GLTF_OUTPUT, "ShaderNodeTree")
        if bpy.app.version < (4, 0):
            group.inputs.new("NodeSocketFloat", "Occlusion")
        else:
            group.interface.new_socket("Occlusion", socket_type="NodeSocketFloat")
    return group
