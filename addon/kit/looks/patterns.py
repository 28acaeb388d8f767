"""Procedural patterns. Each gives a value from 0, in grooves and veins, to 1, on the main surface."""

from typing import Any

from ..trees.nodes import node, socket, tree_of
from ..trees.tree import Tree
from . import grain

# Scuffs are a grey that shows on light and dark paint alike. On metal they must be darker to show.
_SCUFFED = ((0.27, 0.27, 0.28), (0.05, 0.05, 0.05))
# The rotation and size of the flakes: long ones that show on a door, and short ones that show on a tool.
_SCRATCHES = (((0.9, 0.6, 0.3), (0.14, 0.14, 0.003)), ((-0.7, 0.9, 1.9), (0.03, 0.03, 0.0008)))


class Patterns:
    def __init__(self, material: Any, scale: Any, follow_parts: bool = False) -> None:
        """The scale is a number or an input. In a pattern that follows parts, X runs along them."""
        self.material = material
        self._coordinates = node(material, "ShaderNodeTexCoord")
        self._local = socket(self._coordinates, "Object", output=True)
        factors = (scale,) * 3 if isinstance(scale, (int, float)) else scale
        self.position = self._times(self._along_parts() if follow_parts else self._local, factors)

    def _along_parts(self) -> Any:
        """The mesh's own grain coordinates, or else the object's, with its longest axis first."""
        t = Tree(tree_of(self.material))
        size, scale = (
            t.attribute(attribute_type="OBJECT", attribute_name=name).vector for name in ("dimensions", "scale")
        )
        place = scale * self._local
        lying = self.mix(size.y > size.x * 1.01, place, t.combine_xyz(place.y, place.x, place.z))
        longest = self.mix(size.z > t.max(size.x, size.y) * 1.01, lying, t.combine_xyz(place.z, place.x, place.y))
        stored = t.attribute(attribute_name=grain.ATTRIBUTE).vector
        chosen = socket(self.mix(t.length(stored) > 0, longest, stored), 0, output=True)
        # Each object is cut from another place in the log.
        return t.combine_xyz(7, 0.23, 0.11) * t.object_info().random + chosen

    def worn(
        self, colour: Any, metallic: Any, roughness: Any, amount: Any, dirt: Any, scuffs: Any = None
    ) -> tuple[Any, Any, Any]:
        """The colour, metal and roughness with patches of dirt, or for the share `scuffs` with scratches instead."""
        noise = self._texture("Noise", {"Vector": self._local, "Scale": 3, "Detail": 12, "Roughness": 0.75})
        patches = self.between(self.math("MULTIPLY_ADD", amount, 0.4, noise), 0.66, 0.78, (0, 0.9))
        # With a factor of zero, Cycles leaves out the noise.
        mask = self.math("MULTIPLY", patches, self.math("GREATER_THAN", amount, 0))
        if scuffs is not None:
            marks = self.math("MAXIMUM", self._scratches(amount), self.math("MULTIPLY", mask, 0.4))
            marks = self.math("MULTIPLY", marks, self.math("MULTIPLY", scuffs, self.math("GREATER_THAN", amount, 0)))
            colour = self.mix(marks, colour, self.mix(metallic, *_SCUFFED))
            roughness = self.math("MULTIPLY_ADD", marks, 0.15, roughness)
            mask = self.math("MULTIPLY", mask, self.math("SUBTRACT", 1, scuffs))
        bare = self.math("MULTIPLY", self.math("SUBTRACT", 1, mask), metallic)
        return self.mix(mask, colour, dirt), bare, self.math("MAXIMUM", mask, roughness)

    def _scratches(self, amount: Any) -> Any:
        """Noise in thin, slanted flakes, which any surface cuts as short lines."""
        layers = []
        for rotation, size in _SCRATCHES:
            inputs = {"Vector": self._local, "Rotation": rotation, "Scale": size}
            flakes = node(self.material, "ShaderNodeMapping", inputs, vector_type="TEXTURE")
            layers.append(self._texture("Noise", {"Vector": flakes, "Detail": 0, "Distortion": 0.3}))
        return self.between(self.math("MULTIPLY_ADD", amount, 0.16, self.math("MAXIMUM", *layers)), 0.8, 0.84, (0, 0.8))

    def _times(self, vector: Any, factors: Any) -> Any:
        return node(self.material, "ShaderNodeMapping", {"Vector": vector, "Scale": factors})

    def _texture(self, kind: str, inputs: dict[str, Any], output: str = "Fac", **settings: Any) -> Any:
        texture = node(
            self.material, f"ShaderNodeTex{kind}", {"Vector": self.position, "Scale": 1, **inputs}, **settings
        )
        return socket(texture, output, output=True)

    def between(self, value: Any, low: float, high: float, to: tuple[float, float] = (0, 1)) -> Any:
        return node(self.material, "ShaderNodeMapRange", dict(enumerate((value, low, high, *to))))

    def math(self, operation: str, *values: Any) -> Any:
        return node(self.material, "ShaderNodeMath", dict(enumerate(values)), operation=operation)

    def mix(self, factor: Any, first: Any, second: Any, blend: str = "MIX") -> Any:
        return node(
            self.material, "ShaderNodeMix", {0: factor, 1: first, 2: second}, data_type="RGBA", blend_type=blend
        )

    def noise(self, stretch: tuple[float, ...] = (1, 1, 1), detail: float = 6, **inputs: float) -> Any:
        return self._texture("Noise", {"Vector": self._times(self.position, stretch), "Detail": detail, **inputs})

    def _flat(self) -> Any:
        """Coordinates along whichever side a face is on, for patterns that are only two-dimensional."""
        place = node(self.material, "ShaderNodeSeparateXYZ", {0: self.position}).outputs
        normal = node(self.material, "ShaderNodeSeparateXYZ", {0: socket(self._coordinates, "Normal", output=True)})
        x, y, z = (self.math("ABSOLUTE", side) for side in normal.outputs)
        front, side = (node(self.material, "ShaderNodeCombineXYZ", {0: along, 1: place[2]}) for along in place[:2])
        wall = self.mix(self.math("GREATER_THAN", x, y), front, side)
        return self.mix(self.math("GREATER_THAN", z, self.math("MAXIMUM", x, y)), wall, self.position)

    def speckle(self) -> Any:
        return self.between(self.noise(), 0.3, 0.6)

    def blotches(self) -> Any:
        return self.between(self.noise(detail=12, Roughness=0.72), 0.33, 0.62)

    def ripples(self) -> Any:
        return self.noise(detail=1, Distortion=0.6)

    def brushed(self) -> Any:
        return self.between(self.noise((0.15, 0.15, 14)), 0.3, 0.7)

    def blades(self) -> Any:
        return self.between(self.noise((2.5, 2.5, 0.35), 3, Distortion=0.8), 0.35, 0.62)

    def strata(self) -> Any:
        return self.between(self.noise((0.25, 0.25, 4), 10, Roughness=0.7), 0.35, 0.6)

    def grain(self, position: Any = None) -> Any:
        position = position or self.position
        inputs = {
            "Vector": self._times(position, (0.16, 2.4, 2.4)),
            "Distortion": 7,
            "Detail": 3,
            "Detail Scale": 1.2,
        }
        rings = self._texture("Wave", inputs, wave_type="RINGS", rings_direction="X", wave_profile="SAW")
        fibres = self._texture("Noise", {"Vector": self._times(position, (0.9, 45, 45)), "Detail": 6})
        return self.between(self.math("ADD", rings, fibres), 0.45, 1.25)

    def planks(self) -> Any:
        """Level boards, each with its own shade and its own piece of the grain."""
        flat = self._flat()
        sizes = {"Brick Width": 9, "Row Height": 0.56, "Mortar Size": 0.014}
        shades = {"Color1": (0, 0, 0), "Color2": (1, 1, 1)}
        shade = self._texture("Brick", {"Vector": flat, **sizes, **shades}, "Color", offset=0.37)
        moved = node(
            self.material, "ShaderNodeVectorMath", {0: shade, 1: (31, 0, 3), 2: flat}, operation="MULTIPLY_ADD"
        )
        board = self.between(self.math("ADD", self.grain(moved), shade), 0, 2, (0.15, 1))
        return self.math("MULTIPLY", board, self.math("SUBTRACT", 1, socket(shade.node, "Fac", output=True)))

    def veins(self) -> Any:
        ridge = self.math("ABSOLUTE", self.math("SUBTRACT", self.noise(detail=8, Roughness=0.52, Distortion=0.9), 0.5))
        return self.math("POWER", self.between(ridge, 0, 0.018), 0.7)

    def crystals(self) -> Any:
        return self.between(self._texture("Voronoi", {}, "Color"), 0.15, 0.7)

    def cells(self) -> Any:
        return self.between(self._texture("Voronoi", {}, "Distance", feature="DISTANCE_TO_EDGE"), 0.01, 0.16)

    def furrows(self) -> Any:
        inputs = {"Vector": self.mix(0.4, self._times(self.position, (0.3, 2, 2)), self.noise((2, 2, 2)))}
        return self.between(self._texture("Voronoi", inputs, "Distance", feature="DISTANCE_TO_EDGE"), 0, 0.3)

    def bricks(self, height: float = 0.22, offset: float = 0.5) -> Any:
        inputs = {"Vector": self._flat(), "Row Height": height, "Mortar Size": 0.016}
        return self.between(self._texture("Brick", inputs, offset=offset), 0, 1, (1, 0))

    def tiles(self) -> Any:
        return self.bricks(0.5, 0)

    def weave(self) -> Any:
        flat = self._flat()
        warp, weft = (self._texture("Wave", {"Vector": flat}, bands_direction=axis) for axis in "XY")
        return self.mix(self._texture("Checker", {"Vector": flat, "Scale": 3.1831}), warp, weft)

    def twill(self) -> Any:
        lines = self._texture("Wave", {"Distortion": 1.5}, bands_direction="DIAGONAL")
        return self.between(self.math("ADD", lines, self.noise((3, 3, 0.3))), 0.3, 0.95)
