"""From baked pixels to packed images, and to a material in the form that exporters know."""

from typing import Any

import bpy
import numpy as np

from ..trees.nodes import arrange, connect, node, principled, socket
from .shaders import INPUTS

# A channel that varies less than this is a constant.
_FLAT = 1 / 255
# Which channels each image holds, from red to alpha. Roughness and metal lie where glTF wants them.
_LAYOUTS = {
    "color": {"color": slice(0, 3), "alpha": slice(3, 4)},
    "roughness metal": {"roughness": slice(1, 2), "metal": slice(2, 3)},
    "normal": {"normal": slice(0, 3)},
    "emission": {"emission": slice(0, 3)},
    "transmission": {"transmission": slice(0, 1)},
}
_COLOURS = ("color", "emission")
_UNBENT = (0.5, 0.5, 1.0)


class Maps:
    """The images of one mesh, and the values of those channels that turned out not to vary."""

    def __init__(self, name: str, size: int, pixels: dict[str, Any], covered: Any) -> None:
        self.values: dict[str, Any] = {}
        self.images: dict[str, Any] = {}
        self.strength = 1.0
        varying = {}
        for channel, rows in pixels.items():
            shown = rows[covered]
            if channel != "alpha" and "alpha" in pixels and (pixels["alpha"][covered] > _FLAT).any():
                shown = rows[covered & (pixels["alpha"][:, 0] > _FLAT)]
            mean = shown.mean(0, dtype=float)
            middle = _UNBENT if channel == "normal" else mean
            if np.abs(_encoded(channel, shown) - _encoded(channel, np.array(middle))).max() < _FLAT:
                self.values[channel] = tuple(mean.tolist()) if len(mean) > 1 else float(mean[0])
            else:
                rows[~covered] = middle  # so that nothing foreign bleeds in from afar
                varying[channel] = rows
        if "emission" in varying:
            self.strength = max(1.0, float(varying["emission"].max()))
            varying["emission"] /= self.strength
        if "alpha" in varying:  # it lies in the colour's image
            varying["color"] = pixels["color"]
        for title, layout in _LAYOUTS.items():
            if held := [channel for channel in layout if channel in varying]:
                rows = np.ones((size * size, 4), "f")
                for channel in held:
                    rows[:, layout[channel]] = _encoded(channel, varying[channel])
                self.images |= dict.fromkeys(held, _packed(f"{name} {title}", size, rows, held))


def _encoded(channel: str, linear: Any) -> Any:
    if channel not in _COLOURS:
        return linear
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear.clip(0) ** (1 / 2.4) - 0.055)


def _packed(name: str, size: int, rows: Any, held: list[str]) -> Any:
    image: Any = bpy.data.images.new(name, size, size, alpha="alpha" in held, is_data=held[0] not in _COLOURS)
    image.pixels.foreach_set(rows.clip(0, 1).ravel())
    image.pack()
    return image


def build(name: str, values: dict[str, Any], other_inputs: dict[str, Any], maps: Maps, uv_map: str) -> Any:
    """A channel whose value is None comes from the maps. The UV map is named only if the mesh has several."""
    made: Any = bpy.data.materials.new(name)
    shader = principled(made)
    _set_other_inputs(shader, other_inputs)
    textures = _Textures(made, uv_map)
    for channel, value in values.items():
        if value is None:
            feed = textures.output(channel, maps.images[channel])
            connect(shader, {INPUTS.get(channel, "Normal"): feed})
            if channel == "emission":
                connect(shader, {"Emission Strength": maps.strength})
        elif channel == "emission":
            strength = max(1.0, *value)
            connect(shader, {"Emission": tuple(one / strength for one in value), "Emission Strength": strength})
        elif channel != "normal":
            connect(shader, {INPUTS[channel]: value})
    if bpy.app.version < (4, 0) and socket(shader, "Subsurface").default_value:
        connect(shader, {"Subsurface Color": values["color"] or textures.output("color", maps.images["color"])})
    arrange(made.node_tree)
    return made


def _set_other_inputs(shader: Any, values: dict[str, Any]) -> None:
    values = dict(values)
    if values.get("Sheen Weight"):  # glTF's sheen has a colour and no weight
        weight = values["Sheen Weight"]
        values |= {"Sheen Weight": 1.0, "Sheen Tint": tuple(one * weight for one in values.get("Sheen Tint", (1,) * 3))}
    for name, value in values.items():
        target = shader.inputs[name]
        target.default_value = (
            (*value, 1) if target.type == "RGBA" else value if target.type != "BOOLEAN" else any(value)
        )


class _Textures:
    """Adds one node for each image."""

    def __init__(self, material: Any, uv_map: str) -> None:
        self._material, self._uv_map = material, uv_map
        self._nodes: dict[Any, Any] = {}
        self._splitters: dict[Any, Any] = {}

    def output(self, channel: str, image: Any) -> Any:
        material = self._material
        if image not in self._nodes:
            inputs = {"Vector": node(material, "ShaderNodeUVMap", uv_map=self._uv_map)} if self._uv_map else {}
            self._nodes[image] = node(material, "ShaderNodeTexImage", inputs, image=image, extension="EXTEND")
        colour, alpha = self._nodes[image].outputs
        if channel in _COLOURS:
            return colour
        if channel == "alpha":
            return alpha
        if channel == "normal":
            return node(material, "ShaderNodeNormalMap", {"Color": colour}, uv_map=self._uv_map)
        if image not in self._splitters:
            self._splitters[image] = node(material, "ShaderNodeSeparateColor", {0: colour})
        place = next(layout[channel] for layout in _LAYOUTS.values() if channel in layout)
        return self._splitters[image].outputs[place.start]
