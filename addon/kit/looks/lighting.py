"""Light rigs, placed and powered from the subject's size and the camera."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from mathutils import Matrix, Vector

from ..base.cameras import THREE_QUARTER, frame_aspect, framing
from ..base.find import listing, some_objects
from ..base.measure import Box, bounds, subjects, visible_solids
from ..trees.nodes import arrange, connect, node, socket, tree_of
from . import backdrop as backdrops
from . import textures

MARK = "burin_light"
_DISTANCE = 3.5  # in radii of the subject
_SHARE_BESIDE_HDRI = 0.3
_WHITE, _WARM, _COOL = (1.0, 1.0, 1.0), (1.0, 0.88, 0.74), (0.78, 0.87, 1.0)


class Lamp(NamedTuple):
    name: str
    # Degrees, around from the camera and up from the horizon.
    azimuth: float
    elevation: float
    # What arrives at the subject, as a sun's strength.
    irradiance: float
    # In radii of the subject; zero makes a sun.
    size: float
    colour: tuple[float, ...] = _WHITE


class Style(NamedTuple):
    lamps: list[Lamp]
    horizon: tuple[float, ...]
    zenith: tuple[float, ...]


STYLES = {
    "studio": Style(
        [Lamp("Key", -40, 32, 3.0, 2, (1, 0.96, 0.9)), Lamp("Fill", 55, 12, 0.9, 3, _COOL), Lamp("Rim", 160, 40, 3, 1)],
        (0.05, 0.05, 0.055),
        (0.1, 0.1, 0.11),
    ),
    "outdoor": Style([Lamp("Sun", -50, 45, 3.6, 0, (1, 0.94, 0.84))], (0.62, 0.72, 0.85), (0.1, 0.25, 0.7)),
    "dramatic": Style(
        [Lamp("Key", -72, 35, 5.0, 0.3, _WARM), Lamp("Rim", 150, 20, 1.6, 0.4, _COOL)], (0.002,) * 3, (0.004,) * 3
    ),
    "soft": Style([Lamp("Key", -25, 50, 1.4, 6, _WARM), Lamp("Fill", 45, 20, 0.6, 6)], (0.5, 0.48, 0.46), (0.55,) * 3),
    "product": Style(
        [
            Lamp("Top", 0, 80, 2.4, 3),
            Lamp("Left", -75, 12, 1.6, 2),
            Lamp("Right", 75, 12, 1.6, 2),
            Lamp("Front", 0, 15, 0.7, 3),
        ],
        (0.3, 0.3, 0.31),
        (0.2,) * 3,
    ),
    "cinematic": Style(
        [
            Lamp("Key", -55, 22, 3.6, 1.5, (1, 0.66, 0.38)),
            Lamp("Rim", 135, 22, 5, 1, (0.15, 0.65, 1)),
            Lamp("Fill", 45, 5, 0.4, 3, (0.3, 0.65, 0.9)),
        ],
        (0.004, 0.012, 0.02),
        (0.002, 0.004, 0.01),
    ),
}


def light(
    style: str = "studio",
    objects: Any = None,
    camera: bool = False,
    backdrop: Any = None,
    hdri: str = "",
    keep_lights: bool | None = None,
) -> str:
    """Replace the previous rig. The backdrop is a switch or a colour; a product shot on no floor gets one unasked.

    The user's own lights stay on and count towards the exposure, except in front of a new backdrop.
    """
    style = style.lower()
    if style not in STYLES and not hdri and style in _bundled_hdris():
        style, hdri = "outdoor", style
    if style not in STYLES:
        raise ValueError(f"there is no style {style!r}: use {', '.join(STYLES)}")
    sky = _bundled_hdri(hdri) if hdri else None
    scene, lit = bpy.context.scene, subjects(some_objects(objects))
    if not lit:
        raise ValueError("there is nothing to light: add an object first")
    box = bounds(*lit)
    centre, radius = (box[0] + box[1]) / 2, max((box[1] - box[0]).length / 2, 1e-3)
    told = [f"Lit {listing((obj.name for obj in lit), 4)} in the {style} style."]
    if camera:
        told.append(_frame(box, lens=85 if style == "product" else 50))
    towards = scene.camera.matrix_world.translation - centre if scene.camera else THREE_QUARTER * 6 * radius
    group = _empty_rig()
    if backdrop is None and camera:
        stands_alone = {*visible_solids()} <= {*lit}
        backdrop = bool(backdrops.existing()) or (style == "product" and stands_alone)
    if backdrop:
        sweep = backdrops.build(box, towards, None if backdrop is True else backdrop)
        group.objects.link(sweep)
        told.append(f"{sweep.name} is under and behind it.")
    elif backdrop is not None:
        backdrops.remove()
    theirs = [obj for obj in scene.objects if obj.type == "LIGHT" and not obj.hide_render]
    if keep_lights is False or (backdrop and not keep_lights):
        told += _switch_off(theirs, lit)
    shining = {obj.name: _irradiance(obj, centre) for obj in theirs if not obj.hide_render}
    lamps = STYLES[style].lamps
    share = max(0.3, 1 - sum(shining.values()) / sum(lamp.irradiance for lamp in lamps))
    if shining:
        told.append(f"Left on: {listing(shining, 4)}, so the rig is at {share:.0%}.")
    share *= _SHARE_BESIDE_HDRI if sky else 1
    for lamp in lamps:
        group.objects.link(_lamp(lamp, centre, radius, math.atan2(towards.y, towards.x), share))
    told.append(f"The rig is in the collection {group.name}.")
    return " ".join(told + (_set_hdri(sky) if sky else _set_world(STYLES[style])))


def _switch_off(lights: list[Any], lit: list[Any]) -> list[str]:
    """A light that is part of the subject, such as a lamp's bulb, stays on."""
    roots = {_root(obj) for obj in lit}
    off = [obj for obj in lights if _root(obj) not in roots and not obj.library]
    for obj in off:
        obj.hide_render = True
        if obj.visible_get():
            obj.hide_set(True)
    return [f"Hid {listing((obj.name for obj in off), 4)}, also in renders."] if off else []


def _root(obj: Any) -> Any:
    return _root(obj.parent) if obj.parent else obj


def _frame(box: Box, lens: float) -> str:
    """Look from the side of the present camera, almost level. A flat subject is seen from higher up."""
    scene, size = bpy.context.scene, box[1] - box[0]
    old = eye = scene.camera
    side: Any = eye.matrix_world.col[2].xy if eye else THREE_QUARTER.xy
    side = (side if side.length > 0.01 else THREE_QUARTER.xy).normalized()
    flatness = max(0.0, 1 - 2 * size.z / max(min(size.x, size.y), 1e-6))
    elevation = math.radians(10 + 25 * flatness)
    if not (eye and eye.get(MARK)):  # the user's camera stays where it is
        eye = scene.camera = bpy.data.objects.new("Burin Camera", bpy.data.cameras.new("Burin Camera"))
        eye[MARK] = True
        scene.collection.objects.link(eye)
    framing(box, (*side, math.tan(elevation)), frame_aspect(), lens=lens).apply(eye)
    return f"{eye.name} frames it" + (f", in place of {old.name}." if old and old != eye else ".")


def _empty_rig() -> Any:
    scene = bpy.context.scene
    group = next((group for group in scene.collection.children_recursive if group.get(MARK)), None)
    if group is None:
        group = bpy.data.collections.new("Burin Lights")
        group[MARK] = True
        scene.collection.children.link(group)
    # Whatever the user has put into the collection is theirs.
    old = [obj for obj in group.objects if obj.get(MARK) and obj.type == "LIGHT"]
    bpy.data.batch_remove(old + [obj.data for obj in old if obj.data.users == 1])
    return group


def _irradiance(obj: Any, point: Any) -> float:
    data, offset = obj.data, point - obj.matrix_world.translation
    if data.type == "SUN":
        return float(data.energy)
    facing = max(0.0, -obj.matrix_world.col[2].xyz.normalized().dot(offset.normalized()))
    spread = (
        facing if data.type == "AREA" else (data.type == "POINT" or facing > math.cos(data.spot_size / 2)) / 4 / math.pi
    )
    return float(data.energy * spread / (math.pi * max(offset.length_squared, 1e-6)))


def _lamp(lamp: Lamp, centre: Any, radius: float, camera_azimuth: float, share: float) -> Any:
    around, up = camera_azimuth + math.radians(lamp.azimuth), math.radians(lamp.elevation)
    direction = Vector((math.cos(around) * math.cos(up), math.sin(around) * math.cos(up), math.sin(up)))
    distance = radius * _DISTANCE
    data: Any = bpy.data.lights.new(lamp.name, "AREA" if lamp.size else "SUN")
    data.color, data.energy = lamp.colour, lamp.irradiance * share
    if bpy.app.version < (4, 2):  # or in EEVEE the subject seems to float
        data.use_contact_shadow, data.contact_shadow_distance = True, radius * 0.2
        data.contact_shadow_thickness = radius * 0.1
    if lamp.size:
        data.size = radius * lamp.size
        data.energy *= math.pi * (distance**2 + data.size**2 / math.pi)
    obj = bpy.data.objects.new(lamp.name, data)
    obj[MARK] = True
    turn = direction.to_track_quat("Z", "Y").to_matrix().to_4x4()
    obj.matrix_world = Matrix.Translation(centre + direction * distance) @ turn
    return obj


def new_world(name: str) -> tuple[Any, Any]:
    """Give the scene a new world, and return it with its Background node. The user's stays in the file."""
    scene = bpy.context.scene
    if (old := scene.world) and old.get(MARK) and old.users == 1:
        bpy.data.worlds.remove(old)
    elif old and not old.library:
        old.use_fake_user = True
    world = scene.world = bpy.data.worlds.new(name)
    return world, next(one for one in tree_of(world).nodes if one.type == "BACKGROUND")


def _bundled_hdris() -> dict[str, Path]:
    bundled = bpy.utils.system_resource("DATAFILES")  # type: ignore[attr-defined]
    return {path.stem: path for path in sorted(Path(bundled, "studiolights", "world").glob("*.exr"))}


def _bundled_hdri(name: str) -> Path:
    found = _bundled_hdris()
    if path := found.get(name.lower().removesuffix(".exr")):
        return path
    remedy = f"use {', '.join(found)}" if found else "it came without any, so do without, or search the assets for one"
    raise ValueError(f"this Blender has no HDRI {name!r}: {remedy}")


def _set_hdri(path: Path) -> list[str]:
    images: Any = bpy.data.images
    image = next((one for one in images if one.get(MARK) == path.name), None) or textures.load(path)
    image[MARK] = path.name
    world, background = new_world("Burin World")
    world[MARK] = True
    turn = node(world, "ShaderNodeMapping", {0: socket(node(world, "ShaderNodeTexCoord"), "Generated", output=True)})
    connect(background, {0: node(world, "ShaderNodeTexEnvironment", {0: turn}, image=image)})
    arrange(world.node_tree)
    return [f"The world is Blender's {path.stem} HDRI."]


def _set_world(style: Style) -> list[str]:
    old = bpy.context.scene.world
    nodes = old.node_tree.nodes if old and old.node_tree else ()
    skies = [one for one in nodes if one.type in ("TEX_ENVIRONMENT", "TEX_SKY")]
    if any(not (getattr(one, "image", None) and one.image.get(MARK)) for one in skies):
        return [f"The world {old.name} has a sky of its own, and stays."]
    world, background = new_world("Burin World")
    world[MARK], world.color = True, style.horizon
    direction = socket(node(world, "ShaderNodeTexCoord"), "Generated", output=True)
    height = node(world, "ShaderNodeSeparateXYZ", {0: direction}).outputs[2]
    connect(
        background, {0: node(world, "ShaderNodeMix", {0: height, 1: style.horizon, 2: style.zenith}, data_type="RGBA")}
    )
    return []
