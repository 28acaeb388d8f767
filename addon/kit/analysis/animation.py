"""Over all frames, what leaves the camera's view, and what passes through the floor or another object."""

import bisect
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import bpy
from mathutils import Vector

from ..base.borrow import Borrowed
from ..base.measure import enclose, visible_solids
from . import playback
from .bodies import CONTACT_SHARE, Body, Grid, bodies
from .figures import are_one_figure
from .report import Finding, Report, finding
from .sight import Sight

# Past this many objects times frames, frames are skipped evenly, and the report says so.
_MAX_POSES = 50_000
# With more still objects than this, a moving camera is on a tour, and they are bound to leave its view.
_MAX_STILL_SUBJECTS = 50
_MAX_JUMPS = 200
_MAX_RANGES = 5


def check() -> Report:
    scene: Any = bpy.context.scene
    moving = playback.moving_objects()
    unbaked = playback.unbaked_objects()
    if not unbaked:
        moving |= playback.moved_by_handlers()
    solids = [obj for obj in visible_solids() if obj not in unbaked and (obj in moving or not obj.hide_render)]
    movers = [obj for obj in solids if obj in moving]
    findings = [finding("unbaked", obj.name) for obj in visible_solids() if obj in unbaked]
    cuts = sorted((marker for marker in scene.timeline_markers if marker.camera), key=lambda marker: marker.frame)
    cameras = {scene.camera, *(marker.camera for marker in cuts)} - {None} - unbaked
    if not movers and not cameras & moving and not cuts:
        return Report(findings=findings, checked={})
    frames = range(scene.frame_start, scene.frame_end + 1)
    frames = frames[:: math.ceil(max(1, len(movers)) * len(frames) / _MAX_POSES)]
    still = bodies([obj for obj in solids if obj not in moving], bpy.context.evaluated_depsgraph_get())
    still = [body for body in still if body.is_drawn]
    floor = _floor(still)
    watched = [body for body in still if body is not floor] if cameras & moving else []
    watched = watched if len(watched) <= _MAX_STILL_SUBJECTS else []
    timeline = _Timeline(frames, still, floor)
    with Borrowed() as borrowed:
        go_to = playback.player(borrowed, list({*movers, *cameras}), bool(unbaked))
        for frame in frames:
            depsgraph = go_to(frame)
            posed = [body for body in bodies(movers, depsgraph) if body.is_drawn]
            begun = [marker for marker in cuts if marker.frame <= frame] or cuts[:1]
            camera = begun[-1].camera if begun else scene.camera
            if camera in cameras and camera.type == "CAMERA":
                timeline.watch(frame, Sight(camera, depsgraph), posed + watched)
            timeline.collide(frame, posed)
        for moment, obj, obstacle in timeline.jumps[:_MAX_JUMPS]:
            if bodies([obj], go_to(moment))[0].crosses(obstacle):
                timeline.add_crossing(obj, obstacle, moment)
    checked = {
        "frames": len(frames),
        "step": frames.step if frames.step > 1 else 0,
        "moving": len(movers),
        "still": len(still),
        "floors": int(floor is not None),
        "cameras": len(cameras),
    }
    return Report(findings=[*timeline.findings(), *findings], checked=checked)


def _floor(still: list[Body]) -> Body | None:
    """The lowest of the wide, flat objects. A ceiling or a roof may be the widest."""
    sizes = {body: body.box[1] - body.box[0] for body in still}
    areas = {body: size.x * size.y for body, size in sizes.items() if size.z < 0.1 * min(size.x, size.y)}
    widest = max(areas.values(), default=0)
    return min((body for body in areas if areas[body] >= widest / 4), key=lambda body: body.box[1].z, default=None)


class _Timeline:
    """Notes in which frames each thing is so."""

    def __init__(self, frames: range, still: list[Body], floor: Body | None) -> None:
        self._frames, self._floor = frames, floor
        self._still = Grid(still)
        for body in still:
            self._still.add(body)
        self._views: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._crossings: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._depths: dict[str, dict[int, float]] = defaultdict(dict)
        self._sizes: dict[str, float] = {}
        self._was_above: set[str] = set()
        self._centres: dict[Any, Any] = {}
        # When, between two frames, an object's straight path met a still one that it touched in neither.
        self.jumps: list[tuple[float, Any, Body]] = []

    def watch(self, frame: int, sight: Sight, seen: list[Body]) -> None:
        for body in seen:
            self._views[body.obj.name][_visibility(sight, body)].append(frame)

    def collide(self, frame: int, posed: list[Body]) -> None:
        earlier = Grid(posed)
        for body in posed:
            on_floor = self._measure_depth(frame, body)
            for other in self._still.near(body.box) | earlier.near(body.box):
                apart = not (other is self._floor and on_floor) and not are_one_figure(body.obj, other.obj)
                if apart and body.crosses(other):
                    self._crossings[body.obj.name, other.obj.name].append(frame)
            earlier.add(body)
            self._note_jumps(frame, body)

    def _note_jumps(self, frame: int, body: Body) -> None:
        centre = (body.box[0] + body.box[1]) / 2
        start = self._centres.get(body.obj, centre)
        self._centres[body.obj] = centre
        path, step = centre - start, self._frames.step
        if path.length < min(body.box[1] - body.box[0]) / 2 or not path.length:
            return
        for other in self._still.near(enclose([start, centre])) - {self._floor}:
            known = self._crossings.get((body.obj.name, other.obj.name), [-math.inf])[-1] >= frame - step
            distance = None if known else other.tree.ray_cast(start, path.normalized(), path.length)[3]
            if distance is not None:
                self.jumps.append((frame - step * (1 - distance / path.length), body.obj, other))

    def add_crossing(self, obj: Any, obstacle: Body, moment: float) -> None:
        """It counts for the first frame after the moment."""
        frame = self._frames[min(bisect.bisect_left(self._frames, moment), len(self._frames) - 1)]
        frames = self._crossings[obj.name, obstacle.obj.name]
        if frame not in frames:
            bisect.insort(frames, frame)

    def _measure_depth(self, frame: int, body: Body) -> bool:
        """Note how far the body is under the floor. Return whether it is small enough for that to be its floor."""
        floor, name = self._floor, body.obj.name
        if not floor or body.size > floor.size:
            return False
        self._sizes[name] = max(self._sizes.get(name, 0), body.size)
        if body.box[1].z > floor.box[0].z:
            self._was_above.add(name)
        depth = 0.0
        if body.box[0].z < floor.box[1].z - CONTACT_SHARE * body.size and body.geometry[0]:
            lowest = min(body.geometry[0], key=lambda point: point.z)
            hit = floor.tree.ray_cast(Vector((lowest.x, lowest.y, floor.box[1].z + body.size)), (0, 0, -1))[0]
            depth = max(0, hit.z - lowest.z) if hit else 0
        self._depths[name][frame] = depth
        return True

    def findings(self) -> Iterator[Finding]:
        for name, depths in self._depths.items():
            # What always stands in the floor, as a post does, is meant to.
            allowed = min(depths.values()) + CONTACT_SHARE * self._sizes[name]
            if name in self._was_above and (under := [frame for frame, depth in depths.items() if depth > allowed]):
                yield finding("floor", name, detail=f"{self._ranges(under)}; {max(depths.values()):.3g} deep")
        for pair, frames in sorted(self._crossings.items()):
            if len(frames) < len(self._frames):
                yield finding("through", *pair, detail=self._ranges(frames))
        for name, frames_by in self._views.items():
            if frames_by["out"]:
                kind = "leaves" if frames_by["in"] or frames_by["cut"] else "never seen"
                yield finding(kind, name, detail=self._ranges(frames_by["out"]))
            elif frames_by["in"] and frames_by["cut"]:
                yield finding("cut", name, detail=self._ranges(frames_by["cut"]))

    def _ranges(self, frames: list[int]) -> str:
        runs = itertools.groupby(enumerate(frames), lambda entry: entry[1] - entry[0] * self._frames.step)
        spans = [[frame for _, frame in run] for _, run in runs]
        texts = [f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans]
        more = f" +{len(texts) - _MAX_RANGES}" if len(texts) > _MAX_RANGES else ""
        return ("frames " if len(frames) > 1 else "frame ") + ", ".join(texts[:_MAX_RANGES]) + more


def _visibility(sight: Sight, body: Body) -> str:
    nearest, farthest = sight.depths(body.box)
    if not sight.faces(body.box) or nearest > sight.far or farthest < sight.near:
        return "out"
    if sight.frames(body.box) or not body.geometry[0]:
        return "in"
    margins = sight.margins(body.geometry[0])
    if any(most < 0 for _, most in margins):
        return "out"
    return "cut" if any(least < 0 for least, _ in margins) else "in"
