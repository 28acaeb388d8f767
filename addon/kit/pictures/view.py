"""What a picture of the scene shows. The client marks, joins and stores the tiles."""

import base64
import contextlib
from typing import Any

import bpy
from mathutils import Matrix

from ...runtime.common import unkeyed
from ...runtime.common.remedies import fault
from ...runtime.common.view import view3d
from ..base.borrow import Borrowed
from ..base.cameras import view_matrices
from ..base.find import listing, some_objects
from ..base.measure import subjects, visible_solids
from . import geometry, images, marks, quick_render, shots, viewport

Tile = dict[str, Any]

_DRAWN_BY_CLIENT = ("wireframe", "normals", "weights")
_DRAWN_BY_CYCLES = ("rendered", "material")
# The most triangles that are sent only to improve a picture that Blender draws.
_EXTRA_TRIANGLES = 200_000


def capture(
    view: str = "viewport",
    max_size: int = 800,
    shading: str = "",
    objects: list[str] | None = None,
    frames: list[int] | None = None,
    direction: list[float] | None = None,
    distance: float = 0.0,
    names: bool = False,
    bones: bool | None = None,
    group: str = "",
    image: str = "",
    outline: bool = False,
    transparent: bool = False,
    box: list[list[float]] | None = None,
) -> list[Tile]:
    """With outline, the subjects' geometry comes too, for a comparison. Box holds points to frame instead of them."""
    if view == "window":
        return [{"png": _text(viewport.whole_window())}]
    scene, chosen = bpy.context.scene, some_objects(objects)
    if view == "camera" and not scene.camera:
        raise fault(
            "the scene has no camera",
            for_model="use another view, or add one with light_scene",
            for_person="add one, or let /light studio camera do it",
        )
    if view == "viewport" and (chosen or direction or distance):
        view = "overview"
    shading = shading or _default_shading(view)
    if bones is None:
        bones = view != "camera" and not outline and shading not in (*_DRAWN_BY_CYCLES, "user")
    with Borrowed() as borrowed:
        if image:
            return [{"png": _text(images.as_png(borrowed, image, max_size)), "shading": "image"}]
        if view == "uv":
            return [_uv_layout(borrowed, chosen, max_size)]
        if view == "frames" or shading in _DRAWN_BY_CYCLES or not shots.has_viewport():
            borrowed.enter_context(unkeyed.kept())
        if view == "frames":
            borrowed.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        rigs = _rigs(chosen) if bones else []
        planned, aspect = shots.plan(borrowed, view, shots.Aim(chosen, rigs, direction, distance, box), frames)
        across = 1 if len(planned) == 1 else 2 if len(planned) <= 4 else 3
        size = _tile_size(max(16, max_size // across), aspect)
        tiles: list[Tile] = []
        draw = _drawer(borrowed, size, shading, view, transparent)
        for shot in planned:
            borrowed.stop_point()
            if shot.frame is not None:
                scene.frame_set(shot.frame)
            viewing, projection = view_matrices(shot.eye, size)
            tile: Tile = {"label": shot.label, "across": across, "shading": shading}
            tile["view"] = _describe_view(viewing, projection, size)
            tile["axes"] = shot.eye is not None and view != "viewport"
            tile["bones"] = marks.bones(rigs, names)
            tile["names"] = marks.names(chosen) if names else []
            if not tiles or shot.frame is not None:  # a tile without geometry shares that of the one before
                tile |= _geometry(borrowed, view, shading, chosen, group)
            if outline:
                tile["outline"] = geometry.gather(borrowed, subjects(chosen), "")
            if view == "viewport" and _shows_annotations():
                tile["strokes"] = marks.annotations()
            if draw:
                tile["png"] = _text(draw(shot.eye))
                tile["bare"] = _is_offscreen(shading)  # Blender's own files name the user's, and are written anew
            tiles.append(tile)
        return tiles


def reach(view: str, objects: list[str] | None, frames: list[int] | None) -> list[list[float]]:
    """Two corners of all that capture would frame."""
    scene, chosen = bpy.context.scene, some_objects(objects)
    aim = shots.Aim(chosen, _rigs(chosen), None, 0.0)
    if view != "frames":
        return [list(corner) for corner in aim.box()]
    with Borrowed() as borrowed:
        borrowed.enter_context(unkeyed.kept())
        borrowed.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        return [list(corner) for corner in shots.box_over_time(borrowed, aim, shots.strip_frames(frames))]


def _default_shading(view: str) -> str:
    if view != "viewport":
        return "solid"
    return viewport.users_shading() if shots.has_viewport() else "plain"


def _is_offscreen(shading: str) -> bool:
    return shading not in _DRAWN_BY_CYCLES and shots.has_viewport()


def _shows_annotations() -> bool:
    if not shots.has_viewport():
        return True
    overlay = view3d()["area"].spaces.active.overlay
    return bool(overlay.show_overlays and overlay.show_annotation)


def _rigs(chosen: list[Any]) -> list[Any]:
    if not chosen:
        return marks.visible_rigs()
    related = {rig for obj in chosen for rig in (obj, obj.parent, obj.find_armature(), *obj.children_recursive)}
    return [rig for rig in marks.visible_rigs() if rig in related]


def _tile_size(longer: int, aspect: float) -> tuple[int, int]:
    return (longer, max(1, round(longer / aspect))) if aspect >= 1 else (max(1, round(longer * aspect)), longer)


def _drawer(
    borrowed: Borrowed, size: tuple[int, int], shading: str, view: str, transparent: bool
) -> viewport.Draw | None:
    if shading in _DRAWN_BY_CLIENT:
        return None
    if shading in ("solid", "xray", "plain"):
        borrowed.show_shader_colours(only_unset=shading == "plain")
    if _is_offscreen(shading):
        return viewport.drawer(borrowed, size, shading, overlays=view == "viewport")
    return quick_render.drawer(borrowed, size, shading, transparent)


def _geometry(borrowed: Borrowed, view: str, shading: str, chosen: list[Any], group: str) -> Tile:
    if shading in _DRAWN_BY_CLIENT:
        return {"geometry": geometry.gather(borrowed, geometry.shown(chosen), shading, group)}
    with contextlib.suppress(geometry.TooHeavyError):
        if shading == "solid" and view != "frames":  # for relief that light alone does not show
            return {"geometry": geometry.gather(borrowed, visible_solids(), "", budget=_EXTRA_TRIANGLES)}
        if view == "viewport" and not _is_offscreen(shading):  # a render has no selection outline
            return {"selection": geometry.gather(borrowed, bpy.context.selected_objects, "", budget=_EXTRA_TRIANGLES)}
    return {}


def _describe_view(viewing: Any, projection: Any, size: tuple[int, int]) -> dict[str, Any]:
    units = bpy.context.scene.unit_settings
    metres = units.system == "METRIC" and units.scale_length == 1
    return {
        "viewing": geometry.flat(viewing),
        "projection": geometry.flat(projection),
        "width": size[0],
        "height": size[1],
        "metres": metres,
    }


def _uv_layout(borrowed: Borrowed, chosen: list[Any], size: int) -> Tile:
    objects = subjects(chosen or [obj for obj in bpy.context.selected_objects if obj.type == "MESH"])
    found = geometry.gather(borrowed, objects, "uv", budget=geometry.MAX_TRIANGLES // 2)  # each corner is a point
    if not any(mesh.get("points") for mesh in found["meshes"]):
        names = listing(obj.name for obj in objects) or "show"
        raise ValueError(f"no UV map is on {names}: name a visible mesh, or unwrap it first")
    view = _describe_view(Matrix.Identity(4), Matrix.Identity(4), (size, size))
    return {"shading": "uv", "geometry": found, "view": view}


def _text(png: bytes) -> str:
    return base64.b64encode(png).decode()
