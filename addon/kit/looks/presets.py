"""The material presets, and reading a description into one."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from ..base.find import nearest

Colour = tuple[float, ...]


def colour(given: Any) -> Colour:
    """Linear RGB from a name, an sRGB code such as "#8a5a2b", or linear numbers."""
    if not isinstance(given, str):
        return tuple(given)[:3]
    digits = COLOURS.get(given.lower(), given).lstrip("#")
    digits = "".join(digit * 2 for digit in digits) if len(digits) == 3 else digits
    if not re.fullmatch("[0-9a-fA-F]{6}", digits):
        raise ValueError(f"{given!r} is no colour: use a code such as #8a5a2b, or {', '.join(COLOURS)}")
    channels = (value / 255 for value in bytes.fromhex(digits))
    return tuple(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)


def code(linear: Any) -> str:
    """The sRGB code of linear numbers."""
    channels = (min(1.0, max(0.0, c)) for c in tuple(linear)[:3])
    encoded = (c * 12.92 if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in channels)
    return "#" + bytes(round(c * 255) for c in encoded).hex()


COLOURS = dict(
    pair.split("=")
    for pair in "red=c81e1e orange=e8731a yellow=f0c81e green=2e8b3c teal=14827d cyan=28c8dc blue=2355c8 navy=14235a"
    " purple=6e32a0 pink=f08cb4 brown=6b4226 beige=d8c3a0 tan=c49a6c white=f0f0f0 grey=808080 gray=808080"
    " black=141414".split()
)


@dataclass(frozen=True)
class Recipe:
    family: str
    # The main colour, and the colour of the pattern's low parts.
    colours: tuple[Colour, Colour]
    roughness: float
    pattern: str
    scale: float
    bump: float
    inputs: dict[str, Any] = field(default_factory=dict)
    wear: float = 0.0
    dirt: Colour = (0.035, 0.032, 0.028)

    def tinted(self, main: Colour) -> "Recipe":
        contrast = min(2.0, sum(self.colours[1]) / sum(self.colours[0]))
        return replace(self, colours=(main, tuple(min(1.0, channel * contrast) for channel in main)))

    def brightened(self, factor: float) -> "Recipe":
        return self.tinted(tuple(min(1.0, channel * factor) for channel in self.colours[0]))


_RUST, _VERDIGRIS = colour("7a3412"), colour("4f9c86")
_METAL, _CLOTH, _CLEAR = {"Metallic": 1}, {"Sheen": 0.15}, {"Transmission": 1, "IOR": 1.5}


def _recipe(
    family: str, colours: str, roughness: float, pattern: str, scale: float, bump: float, **more: Any
) -> Recipe:
    main, low = map(colour, colours.split())
    return Recipe(family, (main, low), roughness, pattern, scale, bump, **more)


PRESETS = {
    "steel": _recipe("metal", "c4c7cc a9adb3", 0.32, "brushed", 8, 0.03, inputs=_METAL, dirt=_RUST),
    "iron": _recipe("metal", "5c5c60 3c3c40", 0.55, "speckle", 30, 0.25, inputs=_METAL, dirt=_RUST),
    "chrome": _recipe("metal", "e6e8ec e0e2e6", 0.04, "speckle", 4, 0, inputs=_METAL),
    "aluminium": _recipe("metal", "eeeff1 dcdde0", 0.42, "brushed", 12, 0.02, inputs=_METAL),
    "titanium": _recipe("metal", "a6a5a6 8d8e92", 0.38, "brushed", 6, 0.02, inputs=_METAL),
    "silver": _recipe("metal", "faf8f2 eeebe4", 0.16, "speckle", 6, 0, inputs=_METAL),
    "gold": _recipe("metal", "ffcc55 f5b93c", 0.2, "speckle", 6, 0.01, inputs=_METAL),
    "copper": _recipe("metal", "f09a6e d87c50", 0.28, "speckle", 6, 0.02, inputs=_METAL, dirt=_VERDIGRIS),
    "brass": _recipe("metal", "dcc070 c4a550", 0.3, "brushed", 8, 0.02, inputs=_METAL, dirt=_VERDIGRIS),
    "rust": _recipe("metal", "9c4a1c 3d1d10", 0.9, "blotches", 7, 0.6, inputs={"Metallic": 0.15}),
    "oak": _recipe("wood", "b98a52 7c5128", 0.5, "grain", 4, 0.08),
    "pine": _recipe("wood", "e6c690 b98543", 0.55, "grain", 2.6, 0.06),
    "walnut": _recipe("wood", "63402a 301c10", 0.4, "grain", 4.5, 0.05),
    "mahogany": _recipe("wood", "80321c 48170c", 0.28, "grain", 5.5, 0.03),
    "marble": _recipe("stone", "f0eee8 55585f", 0.12, "veins", 1.6, 0),
    "granite": _recipe("stone", "b5a69e 26242a", 0.35, "crystals", 55, 0.03),
    "concrete": _recipe("stone", "a3a19b 77756f", 0.9, "blotches", 4, 0.3),
    "sandstone": _recipe("stone", "dab483 b07c4c", 0.95, "strata", 2.5, 0.4),
    "brick": _recipe("stone", "9a4028 b9b2a4", 0.88, "bricks", 2, 0.7),
    "cobblestone": _recipe("stone", "87847e 23211d", 0.8, "cells", 5, 1),
    "tiles": _recipe("stone", "cfe3e6 55595a", 0.12, "tiles", 2, 0.4),
    "cotton": _recipe("fabric", "ebe6dc b9b2a4", 0.95, "weave", 14, 0.4, inputs=_CLOTH),
    "denim": _recipe("fabric", "24406e 7d94b8", 0.9, "twill", 16, 0.4, inputs=_CLOTH),
    "velvet": _recipe("fabric", "6e0c22 480614", 0.9, "blotches", 5, 0.05, inputs={"Sheen": 0.7}),
    "silk": _recipe("fabric", "e8b9c4 d59aaa", 0.3, "brushed", 3, 0.25, inputs={"Metallic": 0.35, "Sheen": 0.3}),
    "leather": _recipe("fabric", "6b3a1e 42210f", 0.45, "cells", 45, 0.25),
    "glass": _recipe("glass", "ffffff ffffff", 0, "speckle", 4, 0, inputs=_CLEAR),
    "frosted glass": _recipe("glass", "ffffff ffffff", 0.35, "speckle", 80, 0.05, inputs=_CLEAR),
    "ice": _recipe("glass", "dcf2ff ffffff", 0.12, "veins", 2.5, 0.5, inputs=_CLEAR | {"IOR": 1.31}),
    "water": _recipe("glass", "cfeeff c4e8fa", 0.02, "ripples", 4, 0.5, inputs=_CLEAR | {"IOR": 1.33}),
    "plastic": _recipe("plastic", "2f6fdc 2c69d2", 0.28, "speckle", 90, 0.02),
    "rubber": _recipe("plastic", "232325 1a1a1c", 0.8, "speckle", 120, 0.08),
    "paint": _recipe("plastic", "b3141c 9c1018", 0.3, "crystals", 300, 0, inputs={"Metallic": 0.4, "Clearcoat": 1}),
    "carbon fibre": _recipe("plastic", "3c3e44 08080a", 0.3, "weave", 5, 0.15, inputs={"Clearcoat": 0.6}),
    "ceramic": _recipe("plastic", "f2f0ea e9e6de", 0.1, "speckle", 3, 0.02, inputs={"Clearcoat": 0.5}),
    "skin": _recipe("organic", "dba588 c88872", 0.5, "blotches", 12, 0.06, inputs={"Subsurface": 0.03}),
    "grass": _recipe("organic", "5f9c2c 1c4210", 0.8, "blades", 25, 0.9),
    "moss": _recipe("organic", "6e8a26 22350e", 1, "blotches", 16, 1),
    "bark": _recipe("organic", "6e5238 1c130c", 0.95, "furrows", 7, 1),
    "scales": _recipe("organic", "3f8a4a 0e2412", 0.35, "cells", 11, 0.7),
    "soil": _recipe("organic", "54392a 21150e", 1, "blotches", 14, 1),
    "sand": _recipe("organic", "dcc391 b59a66", 0.95, "speckle", 110, 0.5),
}
_ALIASES = dict(
    pair.replace("_", " ").split("=")
    for pair in "metal=steel metallic=steel stainless=steel aluminum=aluminium golden=gold bronze=brass wood=oak"
    " wooden=oak stone=granite rock=granite bricks=brick tile=tiles fabric=cotton cloth=cotton linen=cotton"
    " jeans=denim satin=silk frosted=frosted_glass painted=paint carbon=carbon_fibre porcelain=ceramic"
    " dirt=soil earth=soil organic=moss".split()
)
_FINISHES: dict[str, Any] = {
    "polished shiny glossy smooth wet": lambda r: replace(r, roughness=r.roughness * 0.3, bump=r.bump * 0.4),
    "rough matte matt dull": lambda r: replace(r, roughness=max(r.roughness, 0.75)),
    "brushed": lambda r: replace(r, pattern="brushed", bump=0.05, roughness=max(r.roughness, 0.3)),
    "hammered": lambda r: replace(r, pattern="ripples", scale=14, bump=0.5),
    "weathered worn old aged dirty scratched tarnished": lambda r: replace(r, wear=0.45),
    "rusty rusted": lambda r: replace(r, wear=0.7, dirt=_RUST),
    "dark": lambda r: r.brightened(0.35),
    "light pale bright": lambda r: r.brightened(1.8),
    "glowing emissive neon": lambda r: replace(r, inputs=r.inputs | {"Emission": r.colours[0], "Emission Strength": 6}),
    "a an the of and with very material surface clean new clear car fibre fiber": lambda r: r,
}
_FINISH_OF = {word: finish for words, finish in _FINISHES.items() for word in words.split()}


def catalogue() -> str:
    families: dict[str, list[str]] = {}
    for name, recipe in PRESETS.items():
        families.setdefault(recipe.family, []).append(name)
    finishes = [words.split()[0] for words in list(_FINISHES)[:-1]]
    listed = {**families, "finishes": finishes, "colours": list(COLOURS)}
    return "\n".join(f"{family}: {', '.join(names)}" for family, names in listed.items())


def read(description: str) -> Recipe:
    """Match whole words only: "weathered" holds no "red", and "titanium" no "tan"."""
    words = re.findall(r"#?\w+", description.lower())
    known = {*PRESETS, *_ALIASES, *_FINISH_OF, *COLOURS}
    for word in words:
        if word not in known and not word.startswith("#"):
            near = "".join(f" (near: {one})" for one in nearest(word, known, 1))
            raise ValueError(f"the word {word!r} is unknown{near}. The choices are\n{catalogue()}")
    named = ["frosted glass"] * ("frosted" in words) or [word for word in words if word in PRESETS]
    named = named or [_ALIASES[word] for word in words if word in _ALIASES]
    recipe = PRESETS[named[-1] if named else "rust" if "rusty" in words else "plastic"]
    for word in words:
        if word in COLOURS or word.startswith("#"):
            recipe = recipe.tinted(colour(word))
    for word in words:
        recipe = _FINISH_OF[word](recipe) if word in _FINISH_OF else recipe
    return recipe
