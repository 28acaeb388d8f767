"""The material presets, and reading a description into one."""

import math
import re
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

Colour = tuple[float, ...]


def colour(given: Any) -> Colour:
    """Linear RGB from a name, an sRGB code such as "#8a5a2b", or linear numbers."""
    if isinstance(given, (int, float)):
        return (float(given),) * 3
    if not isinstance(given, str):
        return tuple(given)[:3]
    *shades, name = given.lower().split() or [""]
    if shades and all(word in _SHADES for word in shades):
        return tuple(min(1.0, channel * _SHADES[shades[-1]]) for channel in colour(name))
    if name in ("gold", "silver", "copper", "brass", "terracotta"):
        return PRESETS[name].colours[0]
    digits = COLOURS.get(name, name).lstrip("#")
    digits = "".join(digit * 2 for digit in digits) if len(digits) == 3 else digits
    if not re.fullmatch("[0-9a-f]{6}([0-9a-f]{2})?", digits):
        raise ValueError(f"{given!r} is no colour: use a code such as #8a5a2b, or {', '.join(COLOURS)}")
    channels = (value / 255 for value in bytes.fromhex(digits[:6]))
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
    " black=141414 cream=f3e9d2 ivory=f5f0e1 charcoal=333438 maroon=6e1420 burgundy=6a1428 crimson=b4142d"
    " magenta=d028b4 violet=8246c8 lavender=b9a5dc indigo=372d8c turquoise=30c5b8 mint=a5e1c3 lime=8cd228"
    " olive=6b6e2a sage=98a886 amber=f0a01e mustard=cfa021 ochre=c08a2b coral=f0705a peach=f5b996 rose=e0909a"
    " khaki=b0a070".split()
)
_SHADES = {"dark": 0.35, "deep": 0.5, "light": 1.8, "pale": 1.8, "bright": 1.8}


# Patterns whose low parts are thin lines. In the others they cover about half of the surface.
_LINES = ("veins", "bricks", "tiles", "cells", "furrows")
_TOO_DARK_FOR_VEINS = 0.1


def tinted(colours: tuple[Colour, ...], main: Colour, pattern: str) -> tuple[Colour, Colour]:
    """A pair in which this main colour is what one sees, with as much of the old contrast as that allows."""
    if pattern == "veins":
        is_dark = 0.21 * main[0] + 0.72 * main[1] + 0.07 * main[2] < _TOO_DARK_FOR_VEINS
        # Squaring deepens the hue, where a plain darkening would look grey.
        return main, tuple(0.55 + 0.45 * c if is_dark else 0.25 * c * c / max(main) for c in main)
    contrast = sum(colours[1]) / sum(colours[0]) if any(colours[0]) else 1.0
    least, most = (0.1, 2.0) if pattern in _LINES else (0.4 if pattern in ("grain", "planks") else 0.65, 1.5)
    return main, tuple(min(1.0, channel * min(most, max(least, contrast))) for channel in main)


def colour_word(linear: Colour) -> str:
    """The name of the nearest colour."""
    given = bytes.fromhex(code(linear)[1:])
    return min(COLOURS, key=lambda name: math.dist(given, bytes.fromhex(COLOURS[name])))


def title(description: str) -> str:
    """A name for an artist: "#1545b5 glossy ceramic" is "Blue glossy ceramic"."""
    words = re.sub(r"#\w+", lambda found: colour_word(colour(found[0])), description).split()
    text = " ".join(word for word, _ in groupby(words))
    return text[:1].upper() + text[1:] or "Material"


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
    # How much of the wear is scratches, as opposed to patches of dirt.
    scuffs: float = 0.0

    def tinted(self, main: Colour) -> "Recipe":
        return replace(self, colours=tinted(self.colours, main, self.pattern))

    def brightened(self, factor: float) -> "Recipe":
        return self.tinted(tuple(min(1.0, channel * factor) for channel in self.colours[0]))


_RUST, _VERDIGRIS = colour("7a3412"), colour("4f9c86")
_METAL, _CLOTH, _CLEAR = {"Metallic": 1}, {"Sheen": 0.15}, {"Transmission": 1, "IOR": 1.5}
_GEM = _CLEAR | {"IOR": 1.76}


def _recipe(
    family: str, colours: str, roughness: float, pattern: str, scale: float, bump: float, **more: Any
) -> Recipe:
    main, low = map(colour, colours.split())
    return Recipe(family, (main, low), roughness, pattern, scale, bump, scuffs=float(family == "metal"), **more)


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
    "bronze": _recipe("metal", "b9834c 96653a", 0.35, "speckle", 6, 0.02, inputs=_METAL, dirt=_VERDIGRIS),
    "mirror": _recipe("metal", "f8f8f8 f8f8f8", 0, "speckle", 4, 0, inputs=_METAL),
    "rust": _recipe("metal", "9c4a1c 3d1d10", 0.9, "blotches", 7, 0.6, inputs={"Metallic": 0.15}),
    "oak": _recipe("wood", "b98a52 7c5128", 0.5, "grain", 4, 0.08),
    "pine": _recipe("wood", "e6c690 b98543", 0.55, "grain", 2.6, 0.06),
    "walnut": _recipe("wood", "63402a 301c10", 0.4, "grain", 4.5, 0.05),
    "mahogany": _recipe("wood", "80321c 48170c", 0.28, "grain", 5.5, 0.03),
    "birch": _recipe("wood", "ead7b4 cfb184", 0.5, "grain", 3.5, 0.03),
    "teak": _recipe("wood", "a06c38 6b4220", 0.45, "grain", 5, 0.05),
    "ebony": _recipe("wood", "2a211d 120e0c", 0.3, "grain", 6, 0.03),
    "cork": _recipe("wood", "c29a68 6f4c2a", 0.9, "blotches", 60, 0.4),
    "slate": _recipe("stone", "4a5058 30343a", 0.65, "strata", 5, 0.35),
    "asphalt": _recipe("stone", "38383a 1c1c1e", 0.92, "crystals", 120, 0.5),
    "plaster": _recipe("stone", "e8e4dc d8d3c8", 0.92, "blotches", 18, 0.15),
    "terracotta": _recipe("stone", "bd6a42 a55634", 0.85, "blotches", 14, 0.1),
    "gravel": _recipe("stone", "99948a 33302b", 0.9, "cells", 35, 1),
    "marble": _recipe("stone", "f0eee8 55585f", 0.12, "veins", 1.6, 0),
    "granite": _recipe("stone", "b5a69e 26242a", 0.35, "crystals", 55, 0.03),
    "concrete": _recipe("stone", "a3a19b 77756f", 0.9, "blotches", 4, 0.3),
    "sandstone": _recipe("stone", "dab483 b07c4c", 0.95, "strata", 2.5, 0.4),
    "brick": _recipe("stone", "9a4028 b9b2a4", 0.88, "bricks", 2, 0.7),
    "cobblestone": _recipe("stone", "87847e 23211d", 0.8, "cells", 5, 1),
    "tiles": _recipe("stone", "cfe3e6 55595a", 0.12, "tiles", 2, 0.4),
    "cotton": _recipe("fabric", "ebe6dc b9b2a4", 0.95, "weave", 14, 0.4, inputs=_CLOTH),
    "denim": _recipe("fabric", "24406e 7d94b8", 0.9, "twill", 16, 0.4, inputs=_CLOTH),
    "wool": _recipe("fabric", "d9d0c0 a39884", 1, "twill", 9, 0.8, inputs={"Sheen": 0.4}),
    "felt": _recipe("fabric", "7b7d80 66686b", 1, "speckle", 150, 0.3, inputs={"Sheen": 0.3}),
    "rope": _recipe("fabric", "c2a470 806438", 0.95, "twill", 12, 0.9),
    "paper": _recipe("fabric", "f4f1e8 ebe7dc", 0.85, "speckle", 150, 0.04),
    "cardboard": _recipe("fabric", "b58d5e a37c50", 0.9, "speckle", 90, 0.08),
    "velvet": _recipe("fabric", "6e0c22 480614", 0.9, "blotches", 5, 0.05, inputs={"Sheen": 0.7}),
    "silk": _recipe("fabric", "e8b9c4 d59aaa", 0.3, "brushed", 3, 0.25, inputs={"Metallic": 0.35, "Sheen": 0.3}),
    "leather": _recipe("fabric", "6b3a1e 42210f", 0.45, "cells", 45, 0.25),
    "glass": _recipe("glass", "ffffff ffffff", 0, "speckle", 4, 0, inputs=_CLEAR),
    "frosted glass": _recipe("glass", "ffffff ffffff", 0.35, "speckle", 80, 0.05, inputs=_CLEAR),
    "ice": _recipe("glass", "dcf2ff ffffff", 0.12, "veins", 2.5, 0.5, inputs=_CLEAR | {"IOR": 1.31}),
    "water": _recipe("glass", "cfeeff c4e8fa", 0.02, "ripples", 4, 0.5, inputs=_CLEAR | {"IOR": 1.33}),
    "diamond": _recipe("glass", "ffffff ffffff", 0, "speckle", 4, 0, inputs=_CLEAR | {"IOR": 2.42}),
    "ruby": _recipe("glass", "e0143c e0143c", 0, "speckle", 4, 0, inputs=_GEM),
    "emerald": _recipe("glass", "1ec873 1ec873", 0, "speckle", 4, 0, inputs=_GEM),
    "sapphire": _recipe("glass", "2850e6 2850e6", 0, "speckle", 4, 0, inputs=_GEM),
    "amethyst": _recipe("glass", "a564dc a564dc", 0, "speckle", 4, 0, inputs=_GEM),
    "plain": _recipe("plastic", "d8d8d8 d8d8d8", 0.45, "speckle", 4, 0),
    "plastic": _recipe("plastic", "2f6fdc 2c69d2", 0.28, "speckle", 90, 0.02),
    "rubber": _recipe("plastic", "232325 1a1a1c", 0.8, "speckle", 120, 0.08),
    "paint": _recipe("plastic", "b3141c 9c1018", 0.3, "crystals", 300, 0, inputs={"Metallic": 0.4, "Clearcoat": 1}),
    "carbon fibre": _recipe("plastic", "3c3e44 08080a", 0.3, "weave", 5, 0.15, inputs={"Clearcoat": 0.6}),
    "ceramic": _recipe("plastic", "f2f0ea e9e6de", 0.1, "speckle", 3, 0.02, inputs={"Clearcoat": 0.5}),
    "skin": _recipe("organic", "dba588 c88872", 0.5, "blotches", 12, 0.06, inputs={"Subsurface": 0.03}),
    "wax": _recipe("organic", "f2e6c8 ecdcb6", 0.35, "speckle", 8, 0.02, inputs={"Subsurface": 0.1}),
    "bone": _recipe("organic", "e6dcc3 c9bb98", 0.5, "blotches", 10, 0.1),
    "snow": _recipe("organic", "f8faff e2eaf6", 0.7, "blotches", 22, 0.5),
    "leaf": _recipe("organic", "4c8a2e 2f6220", 0.45, "blotches", 12, 0.1),
    "grass": _recipe("organic", "5f9c2c 1c4210", 0.8, "blades", 25, 0.9),
    "moss": _recipe("organic", "6e8a26 22350e", 1, "blotches", 16, 1),
    "bark": _recipe("organic", "6e5238 1c130c", 0.95, "furrows", 16, 1),
    "scales": _recipe("organic", "3f8a4a 0e2412", 0.35, "cells", 11, 0.7),
    "soil": _recipe("organic", "54392a 21150e", 1, "blotches", 14, 1),
    "sand": _recipe("organic", "dcc391 b59a66", 0.95, "speckle", 110, 0.5),
}
_ALIASES = dict(
    pair.replace("_", " ").split("=")
    for pair in "metal=steel metallic=steel stainless=steel aluminum=aluminium golden=gold wood=oak"
    " wooden=oak stone=granite rock=granite bricks=brick tile=tiles fabric=cotton cloth=cotton linen=cotton"
    " jeans=denim satin=silk frosted=frosted_glass carbon=carbon_fibre porcelain=ceramic"
    " dirt=soil earth=soil organic=moss timber=oak plank=oak planked=oak floorboard=oak decking=oak"
    " maple=birch beech=birch ash=birch bamboo=birch"
    " plywood=birch cedar=teak cherry=mahogany rosewood=mahogany nickel=silver platinum=silver pewter=titanium"
    " tin=steel zinc=steel gunmetal=iron cement=concrete limestone=sandstone stucco=plaster chalk=plaster"
    " clay=terracotta tarmac=asphalt pebble=gravel canvas=cotton burlap=rope wicker=rope straw=rope knit=wool"
    " carpet=felt fur=felt suede=felt gem=diamond gemstone=diamond jewel=diamond crystal=diamond acrylic=glass"
    " liquid=water vinyl=plastic resin=plastic silicone=rubber enamel=ceramic lacquer=ceramic candle=wax"
    " parchment=paper leaves=leaf foliage=leaf mud=soil".split()
)


def _painted(recipe: Recipe) -> Recipe:
    main = recipe.colours[0]
    return replace(recipe, colours=(main, tuple(c * 0.9 for c in main)), inputs={}, roughness=0.4)


def _matte(recipe: Recipe) -> Recipe:
    """Matte paint has neither a coat nor flakes."""
    return replace(
        recipe, roughness=max(recipe.roughness, 0.75), inputs={} if "Clearcoat" in recipe.inputs else recipe.inputs
    )


def _with(**inputs: float) -> Any:
    return lambda recipe: replace(recipe, inputs=recipe.inputs | inputs)


_FINISHES: dict[str, Any] = {
    "polished shiny glossy smooth wet": lambda r: replace(r, roughness=r.roughness * 0.3, bump=r.bump * 0.4),
    "rough matte matt dull": _matte,
    "painted": _painted,
    "varnished lacquered glazed": _with(Clearcoat=1),
    "metallic": _with(Metallic=1),
    "transparent translucent": _with(Transmission=1),
    "brushed machined": lambda r: replace(r, pattern="brushed", bump=0.05, roughness=max(r.roughness, 0.3)),
    "hammered": lambda r: replace(r, pattern="ripples", scale=14, bump=0.5),
    "cast wrought forged sandblasted": lambda r: replace(r, pattern="speckle", scale=150, bump=0.45),
    "plank planked floorboard decking": lambda r: replace(r, pattern="planks", scale=4, bump=0.2),
    "worn used": lambda r: replace(r, wear=max(r.wear, 0.45)),
    "scratched scuffed": lambda r: replace(r, wear=max(r.wear, 0.45), scuffs=1),
    "weathered old aged tarnished": lambda r: replace(r, wear=max(r.wear, 0.45), scuffs=0),
    "dirty grimy": lambda r: replace(r, wear=max(r.wear, 0.45), scuffs=0, dirt=Recipe.dirt),
    "rusty rusted": lambda r: replace(r, wear=0.7, scuffs=0, dirt=_RUST),
    "dark deep smoked smoky": lambda r: r.brightened(_SHADES["dark"]),
    "light pale bright": lambda r: r.brightened(_SHADES["light"]),
    "glowing glow emissive emission neon luminous": _with(Emission=6),
    "a an the of and with very material surface clean new clear tinted coloured colored car fibre fiber": lambda r: r,
}
_FINISH_OF = {word: finish for words, finish in _FINISHES.items() for word in words.split()}


def catalogue() -> str:
    families: dict[str, list[str]] = {}
    for name, recipe in PRESETS.items():
        families.setdefault(recipe.family, []).append(name)
    finishes = [words.split()[0] for words in list(_FINISHES)[:-1]]
    listed = {**families, "finishes": finishes, "colours": list(COLOURS)}
    return "\n".join(f"{family}: {', '.join(names)}" for family, names in listed.items())


def _words(description: str) -> list[str]:
    """Whole words only: "weathered" holds no "red", and "titanium" no "tan". A plural counts as its singular."""
    words = re.findall(r"#\w+|[^\W_]+", description.lower().replace("terra cotta", "terracotta"))
    return [
        word[:-1] if word.endswith("s") and not _is_known(word) and _is_known(word[:-1]) else word for word in words
    ]


def _is_known(word: str) -> bool:
    return word.startswith("#") or any(word in table for table in (PRESETS, _ALIASES, _FINISH_OF, COLOURS))


def unknown_words(description: str) -> list[str]:
    return [word for word in _words(description) if not _is_known(word)]


def means_something(description: str) -> bool:
    return any(map(_is_known, _words(description)))


def read(description: str) -> Recipe:
    """The last preset that is named, with all colours and finishes. Other words have no effect."""
    words = _words(description)
    named = ["frosted glass"] * ("frosted" in words) or [word for word in words if word in PRESETS]
    named = named or [_ALIASES[word] for word in words if word in _ALIASES]
    recipe = PRESETS[named[-1] if named else "rust" if "rusty" in words else "plain"]
    if len(set(named)) > 1 and recipe.family in ("plastic", "fabric", "glass"):  # as in "gold paint" or "ruby velvet"
        recipe = recipe.tinted(PRESETS[named[0]].colours[0])
    for word in words:
        if word in COLOURS or word.startswith("#"):
            recipe = recipe.tinted(colour(word))
    for word in words:
        recipe = _FINISH_OF[word](recipe) if word in _FINISH_OF else recipe
    return recipe
