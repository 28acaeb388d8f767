"""The words that texture libraries put in file names, and the ways in which one name can be read. Needs no bpy."""

import re
from typing import NamedTuple

# Each kind of map: its names, without separators, and which channel holds what. "RGB" is the whole picture.
# Where two kinds hold the same thing, the earlier one is used.
_KINDS = {
    "colour": ("basecolor basecolour albedo color colour col coll alb diffuse diff diffusecolor basemap", "colour:RGB"),
    "alpha": ("opacity alpha opacitymask alphamask cutout", "alpha:RGB"),
    "colour and alpha": ("albedotransparency alphamasked basecoloralpha basecoloropacity", "colour:RGB alpha:A"),
    "roughness": ("roughness rough rgh specularroughness", "roughness:RGB"),
    "metal": ("metallic metalness metal metalic mtl basemetalness", "metal:RGB"),
    "occlusion": ("ao ambientocclusion occlusion occ mixedao", "occlusion:RGB"),
    "height": ("displacement disp displace height hgt", "height:RGB"),
    "ORM": ("orm arm occlusionroughnessmetallic aoroughnessmetallic", "occlusion:R roughness:G metal:B"),
    "RMA": ("rma rmao roughnessmetallicao", "roughness:R metal:G occlusion:B"),
    "MRA": ("mra mrao", "metal:R roughness:G occlusion:B"),
    "ORD": ("ord ordp", "occlusion:R roughness:G height:B"),
    "DpR": ("dpr", "height:R roughness:G"),
    "roughness and AO": ("roughao", ""),  # Poly Haven's blend of the two, which cannot be taken apart
    "glTF": ("metallicroughness metalroughness metalrough roughnessmetallic", "roughness:G metal:B"),
    "gloss": ("gloss glossiness glossy smoothness", "gloss:RGB"),
    "mask map": ("maskmap", "metal:R occlusion:G gloss:A"),
    "metal and gloss": ("metallicsmoothness metallicgloss", "metal:R gloss:A"),
    "specular and gloss": ("specularsmoothness specularglossiness specgloss", "gloss:A"),
    "OpenGL": ("normalgl norgl nrmgl normalopengl normalogl normalmapgl normalmapopengl glnormal", "normal:RGB"),
    "normal": ("normal normals nor norm nrm nrml nml", "normal:RGB"),
    "DirectX": ("normaldx nordx nrmdx normaldirectx normalmapdx normalmapdirectx dxnormal", "directx:RGB"),
    "bump": ("bump", "height:RGB"),
    "emission": ("emission emissive emis emit glow emissioncolor emissivecolor", "emission:RGB"),
    "transmission": ("transmission transmissive", "transmission:RGB"),
    "other": (
        "specular spec specularlevel specularcolor refl reflection cavity curvature thickness translucency fuzz sss "
        "scattering scatteringcolor sheen sheencolor ior idmap id mask normalbump bentnormal worldspacenormal "
        "position anisotropy anisotropyrotation anisotropystrength",
        "",
    ),
    "preview": ("preview thumb thumbnail sphere cube flat cylinder render", ""),
}
CHANNELS = {kind: dict(part.split(":") for part in held.split()) for kind, (_, held) in _KINDS.items()}
_KIND_OF = {name: kind for kind, (names, _) in _KINDS.items() for name in names.split()}
# The suffixes of game engines. They count only at the end of a name.
_LETTERS = {
    **dict.fromkeys(("bc", "d", "b", "c"), "colour"),
    **{"n": "normal", "r": "roughness", "m": "metal", "h": "height", "e": "emission", "mr": "glTF"},
    **{"b o": "colour and alpha", "n t": "normal"},  # Quixel's plants, with opacity and translucency as alpha
}
_CONVENTIONS = ("OpenGL", "DirectX")
_SHORTEST_GLUED = 5  # in letters
_LONGEST_NAME = 4  # in words
# After a map's name these tell versions of it apart, as numbers do: COL_VAR2, NRM16, Normal_LOD0.
_VERSION_WORDS = {
    "var",
    "lod",
    "bit",
    "map",
    "tex",
    "texture",
    "srgb",
    "raw",
    "linear",
    "utility",
    "acescg",
    "ace",
    "scg",
}

_ALONE = r"(?<![^\W_])(?:{})(?![^\W_])"
_RESOLUTION = re.compile(_ALONE.format(r"(\d\d?)k|(256|512|1024|2048|4096|8192)(?:x\d+|px)?"), re.IGNORECASE)
_FORMAT = re.compile(_ALONE.format("jpe?g|png|exr|tiff?"), re.IGNORECASE)
# A map in capitals, the resolution, and a workflow that only looks like a map.
POLIIGON_ENDING = re.compile(r"_[A-Z]{2,}\d*_\d+K_(METALNESS|SPECULAR)$")
_POLIIGON_MASK = re.compile(r"_MASK(?=_\d+K)")  # Elsewhere a mask can be for anything.
TILE = re.compile(_ALONE.format(r"1(?!000)[01]\d\d"))


class Reading(NamedTuple):
    """One way to part a name into the set's name, the kind of map, and its version."""

    name: tuple[str, ...]
    kind: str
    version: tuple[int, ...] = ()
    start: int = 0
    end: int = 0
    is_letter: bool = False


def resolution(text: str) -> int:
    """The width in pixels that a name claims, or 0."""
    found = _RESOLUTION.findall(text)
    if not found:
        return 0
    thousands, pixels = found[-1]
    return int(thousands) * 1024 if thousands else int(pixels)


def words(text: str) -> tuple[str, ...]:
    """A name's words and numbers in lower case, without its resolution and format."""
    text = _POLIIGON_MASK.sub("_opacity", text)
    text = _FORMAT.sub(" ", _RESOLUTION.sub(" ", text)).replace("sRGB", "srgb")
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text)
    return tuple(part for word in re.findall(r"\d+|[^\W\d_]+", parted.lower()) for part in _unglued(word))


def _unglued(word: str) -> tuple[str, ...]:
    """Part "oakdiffuse". Short names are left alone, or "farm" would be a packed map."""
    for start in range(len(word) - _SHORTEST_GLUED + 1):
        if word[start:] in _KIND_OF:
            return (word[:start], word[start:]) if start else (word,)
    return (word,)


def kind_of(parts: tuple[str, ...]) -> str:
    """The kind of map that these words name, or nothing."""
    return _KIND_OF.get("".join(parts), "")


def readings(parts: tuple[str, ...]) -> list[Reading]:
    """Every reading. Only the other names of the set can tell which is right for "Metal_Plate_Color"."""
    found = []
    for start in range(len(parts)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(parts)) + 1):
            if kind := kind_of(parts[start:end]):
                rest = end
                while rest < len(parts) and (parts[rest].isdecimal() or parts[rest] in _VERSION_WORDS):
                    rest += 1
                version = tuple(int(part) for part in parts[end:rest] if part.isdecimal())
                if kind == "normal" and (convention := kind_of(("normal", *parts[rest : rest + 1]))) in _CONVENTIONS:
                    kind, rest = convention, rest + 1  # as in Normal_16bit_DX
                found.append(Reading(parts[:start] + parts[rest:], kind, version, start, end))
    for start in range(max(1, len(parts) - 2), len(parts)):
        if kind := _LETTERS.get(" ".join(parts[start:]), ""):
            found.append(Reading(parts[:start], kind, (), start, len(parts), is_letter=True))
    return found
