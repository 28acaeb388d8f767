"""Sorting image files into texture sets by their names. Needs no bpy, and reads no file.

A name is judged beside the others: the words that they share name the set, and what is left names the map.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from .map_names import CHANNELS, POLIIGON_ENDING, TILE, Reading, kind_of, readings, resolution, words

# From the most wanted format to the least.
_FORMATS = (".png", ".tif", ".tiff", ".tga", ".exr", ".jpg", ".jpeg", ".webp", ".bmp", ".hdr")
IMAGE_SUFFIXES = set(_FORMATS)
_LARGEST_WANTED = 4096
_PREVIEW_WORDS = {"preview", "previews", "thumb", "thumbs", "thumbnail", "thumbnails"}
_PLAIN_FOLDERS = {(), ("textures",), ("texture",), ("tex",), ("maps",), ("images",)}
_WORKFLOWS = (("metalness",), ("specular",))  # Poliigon ends each name with one
_OPPOSITES = {"gloss": "roughness", "directx": "normal"}
_KIND_ORDER = list(CHANNELS)


class Map(NamedTuple):
    """Where a material finds one of its values."""

    path: Path  # of the first tile, if there are several
    channel: str = "RGB"  # or one of R, G, B and A
    is_inverted: bool = False  # gloss for roughness, or a DirectX normal map
    tiles: tuple[tuple[int, Path], ...] = ()  # by UDIM number


@dataclass
class TextureSet:
    """The roles in maps are colour, roughness, metal, normal, height, occlusion, emission, alpha and transmission."""

    name: str
    maps: dict[str, Map] = field(default_factory=dict)
    unused: dict[Path, str] = field(default_factory=dict)  # with the reason


class _Picture(NamedTuple):
    path: Path
    tiles: tuple[tuple[int, Path], ...]
    words: tuple[str, ...]
    folders: tuple[str, ...]  # below the one that holds all files
    resolution: int

    def files(self) -> list[Path]:
        return [path for _, path in self.tiles] or [self.path]


_Members = list[tuple[_Picture, Reading]]


def sort_into_sets(files: Iterable[Path | str]) -> tuple[list[TextureSet], dict[Path, str]]:
    """The sets, fullest first, and the images that belong to none, each with the reason. Other files are left out."""
    pictures = _pictures(sorted({path for path in map(Path, files) if is_image(path)}))
    strays = {path: "preview" for picture in pictures if _is_preview(picture) for path in picture.files()}
    pictures = [picture for picture in pictures if picture.path not in strays]
    groups: dict[tuple[str, ...], _Members] = defaultdict(list)
    for picture, reading in _read_together(pictures):
        groups[_set_name(picture, reading)].append((picture, reading))
    _join_loosely_named(groups)
    sets = []
    for name, members in groups.items():
        made = _choose_maps(" ".join(name), members)
        if made.maps:
            sets.append(made)
        else:
            strays |= made.unused
    return sorted(sets, key=lambda one: ("colour" not in one.maps, -len(one.maps), one.name)), strays


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".") and "__MACOSX" not in path.parts


def best_match(sets: list[TextureSet], name: str) -> TextureSet | None:
    """The set that a material's or an object's name points to, if it fits one better than all others."""
    wanted = set(words(name))
    if not any(word.isalpha() for word in wanted):
        return None
    fits = []
    for one in sets:
        own = set(one.name.split())
        is_related = own and (wanted <= own or own <= wanted)
        fits.append((len(wanted & own), own == wanted) if is_related else (0, False))
    best = max(fits, default=(0, False))
    return sets[fits.index(best)] if best[0] and fits.count(best) == 1 else None


def _pictures(paths: list[Path]) -> list[_Picture]:
    """Join the tiles of each UDIM image. A lone number is a tile only if it is the first, since 1024 is a size too."""
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    numbered: dict[tuple[Path, str, str], dict[int, Path]] = defaultdict(dict)
    found: list[tuple[Path, tuple[tuple[int, Path], ...], str]] = []
    for path in paths:
        if matches := list(TILE.finditer(path.stem)):
            last = matches[-1]
            untiled = path.stem[: last.start()] + "_" + path.stem[last.end() :]
            numbered[path.parent, untiled, path.suffix][int(last[0])] = path
        else:
            found.append((path, (), path.stem))
    tiled_names = {words(stem)[:1] for (_, stem, _), tiles in numbered.items() if len(tiles) > 1}
    for (_, stem, _), tiles in numbered.items():
        first = tiles[min(tiles)]
        is_tiled = len(tiles) > 1 or 1001 in tiles or (words(stem)[:1] in tiled_names and 1024 not in tiles)
        found.append((first, tuple(sorted(tiles.items())), stem) if is_tiled else (first, (), first.stem))
    pictures = []
    for path, tiles_of, stem in found:
        folders = path.parent.parts[depth:]
        pictures.append(_Picture(path, tiles_of, words(stem), folders, resolution(" ".join((*folders, stem)))))
    return pictures


def _is_preview(picture: _Picture) -> bool:
    last_words = [word for word in picture.words if word.isalpha()][-1:]
    return bool(_PREVIEW_WORDS & {*last_words, *(folder.lower() for folder in picture.folders)})


def _read_together(pictures: list[_Picture]) -> _Members:
    """Give each picture the reading whose set has the most kinds of map."""
    options = {picture: _readings(picture) for picture in pictures}
    kinds: dict[tuple[str, ...], set[str]] = defaultdict(set)
    credible = set()  # rock_b, rock_c and rock_d are three rocks, unless a clearer name stands beside them
    for reading in (reading for found in options.values() for reading in found):
        kinds[reading.name].add(reading.kind)
        if not reading.is_letter or reading.kind == "normal":
            credible.add(reading.name)
    for picture in (picture for picture, found in options.items() if not found):
        kinds[picture.words].add("bare")

    def is_possible(reading: Reading) -> bool:
        is_weak = reading.is_letter or not reading.end
        return not is_weak or (reading.name in credible and len(kinds[reading.name]) > 1)

    def strength(reading: Reading) -> tuple[int, int, int]:
        return len(kinds[reading.name]), reading.end, -reading.start

    chosen = {
        picture: max(filter(is_possible, found), key=strength, default=None) for picture, found in options.items()
    }
    names = {one.name for one in chosen.values() if one and one.name}
    members = []
    for picture, best in chosen.items():
        # Beside Metal_Plate_Color, the word "Metal" in Metal_Plate.png is part of the set's name.
        starts = [picture.words[:length] for length in range(len(picture.words), 0, -1)]
        shared = next((start for start in starts if start in names), None)
        if shared and (not best or (best.start < len(shared) and len(kinds[shared]) >= len(kinds[best.name]))):
            is_own = best and best.name == shared
            best = best if is_own else Reading(shared, "bare" if shared == picture.words else "unknown")
        members.append((picture, best or Reading(picture.words, "unknown")))
    return members


def _readings(picture: _Picture) -> list[Reading]:
    found = readings(picture.words)
    if POLIIGON_ENDING.search(picture.path.stem):
        return [reading for reading in found if reading.end < len(picture.words)] or found
    # Some sets keep each kind of map in a folder of its own, as in Normal/oak.png.
    kind = kind_of(words(picture.folders[-1])) if picture.folders else ""
    return found or ([Reading(picture.words, kind)] if kind else [])


def _set_name(picture: _Picture, reading: Reading) -> tuple[str, ...]:
    if reading.name[-1:] in _WORKFLOWS and reading.end < len(picture.words):
        return reading.name[:-1]
    folders = (words(folder) for folder in reversed(picture.folders))
    return reading.name or next((name for name in folders if name not in _PLAIN_FOLDERS), ())


def _join_loosely_named(groups: dict[tuple[str, ...], _Members]) -> None:
    """Where only one set has a colour, normal.png and oak_floor_ao.png fill the gaps of oak_color.png."""
    roles = {name: _choose_maps("", members).maps.keys() for name, members in groups.items()}
    coloured = [name for name in groups if "colour" in roles[name]]
    if len(coloured) != 1:
        return
    main = coloured[0]
    for name, own in roles.items():
        is_related = set(name) <= set(main) or set(main) <= set(name)
        if own and is_related and own.isdisjoint(roles[main]):
            groups[main] += groups.pop(name)


def _choose_maps(name: str, members: _Members) -> TextureSet:
    made = TextureSet(name)
    known = [(picture, reading) for picture, reading in members if reading.kind in CHANNELS]
    for picture, reading in sorted(known, key=_preference):
        for held, channel in CHANNELS[reading.kind].items():
            source = Map(picture.path, channel, held in _OPPOSITES, picture.tiles)
            made.maps.setdefault(_OPPOSITES.get(held, held), source)
    # brick.png beside brick_normal.png is the colour, but Bricks01.png beside Bricks01_2K_Normal.png is a preview.
    sizes = {picture.resolution for picture, _ in known}
    for picture, reading in members:
        if reading.kind == "bare" and made.maps and picture.resolution in sizes:
            made.maps.setdefault("colour", Map(picture.path, tiles=picture.tiles))
    # A set with only the first tile needs no UDIMs, which glTF does not have.
    if all(number == 1001 for source in made.maps.values() for number, _ in source.tiles):
        made.maps = {role: source._replace(tiles=()) for role, source in made.maps.items()}
    used = {source.path for source in made.maps.values()}
    for picture, reading in members:
        if picture.path not in used:
            made.unused |= dict.fromkeys(picture.files(), _why_unused(reading.kind))
    return made


def _preference(member: tuple[_Picture, Reading]) -> tuple[object, ...]:
    picture, reading = member
    size = picture.resolution
    return (
        reading.name[-1:] == ("specular",),  # in that workflow the colour of metal is black
        _KIND_ORDER.index(reading.kind),
        size if size > _LARGEST_WANTED else -size,
        reading.version != (16,),  # bits
        reading.version,
        _FORMATS.index(picture.path.suffix.lower()),
        picture.path,
    )


def _why_unused(kind: str) -> str:
    if kind in ("preview", "bare"):
        return "preview"
    if kind == "unknown":
        return "name not understood"
    return "another file gives the same" if CHANNELS[kind] else "no socket for it"
