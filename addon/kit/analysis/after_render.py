"""What can darken or replace a picture once it is rendered: colour management, the compositor and the sequencer."""

from collections.abc import Iterator
from typing import Any

import bpy

from .report import Finding, finding

# Beyond this many stops, an ordinary scene is nearly black or white.
_EXTREME_STOPS = 4
_GAMMA_RANGE = (0.4, 3.0)
# For each type of compositor node: an input's names across versions, and the value from which it leaves only black.
_BLACKENING: dict[str, tuple[tuple[str, ...], float]] = {
    "EXPOSURE": (("Exposure",), -6),
    "HUE_SAT": (("Value",), 0.02),
    "BRIGHTCONTRAST": (("Bright", "Brightness"), -90),
}
# Earlier, a sequencer whose strips are all muted still replaces the render, with nothing.
_MUTED_STRIPS_IGNORED_SINCE = (5, 0)


def exposure(scene: Any) -> Iterator[Finding]:
    view = scene.view_settings
    if abs(view.exposure) >= _EXTREME_STOPS:
        yield finding("exposure", "view_settings.exposure", detail=f"{view.exposure:g}")
    if not _GAMMA_RANGE[0] < view.gamma < _GAMMA_RANGE[1]:
        yield finding("exposure", "view_settings.gamma", detail=f"{view.gamma:g}")
    if scene.render.engine == "CYCLES" and scene.cycles.film_exposure <= 2**-_EXTREME_STOPS:
        yield finding("exposure", "cycles.film_exposure", detail=f"{scene.cycles.film_exposure:g}")
    if view.use_curve_mapping:
        heights = [point.location.y for point in view.curve_mapping.curves[3].points]
        if max(heights) - min(heights) < 2**-_EXTREME_STOPS:
            yield finding("flat curve", "view_settings.curve_mapping")
    if view.view_transform == "False Color":
        yield finding("false colour", "view_settings.view_transform")


def sequencer(scene: Any) -> Iterator[Finding]:
    editor = scene.sequence_editor
    if not editor or not scene.render.use_sequencer:
        return
    strips = editor.strips if hasattr(editor, "strips") else editor.sequences
    pictures = [strip for strip in strips if strip.type != "SOUND"]
    playing = [strip for strip in pictures if not strip.mute and not editor.channels[strip.channel].mute]
    if not playing and (not pictures or bpy.app.version >= _MUTED_STRIPS_IGNORED_SINCE):
        return
    now = [strip for strip in playing if strip.frame_final_start <= scene.frame_current < strip.frame_final_end]
    own = [strip.channel for strip in now if strip.type == "SCENE" and strip.scene == scene]
    if own:
        now = [strip for strip in now if strip.channel > max(own) and _covers(strip)]
    if now or not own:
        yield from (finding("sequencer", strip.name) for strip in now or pictures)


def _covers(strip: Any) -> bool:
    whole = strip.type in ("COLOR", "MOVIE") and min(strip.transform.scale_x, strip.transform.scale_y) >= 1
    return bool(whole and strip.blend_alpha == 1 and strip.blend_type in ("REPLACE", "CROSS", "ALPHA_OVER"))


def compositor(scene: Any) -> Iterator[Finding]:
    if hasattr(scene, "compositing_node_group"):
        tree, output_type = scene.compositing_node_group, "GROUP_OUTPUT"
    else:
        tree, output_type = scene.use_nodes and scene.node_tree, "COMPOSITE"
    if not tree or not scene.render.use_compositing:
        return
    outputs = [node for node in tree.nodes if node.type == output_type]
    sources: list[Any] = []
    seen = set(outputs)
    waiting = [output.inputs[0] for output in outputs]
    while waiting:
        for node in {link.from_node for link in waiting.pop().links if not link.is_muted} - seen:
            seen.add(node)
            waiting += _inputs_that_show(node)
            sources += [node, *(node.node_tree.nodes if getattr(node, "node_tree", None) else ())]
    if not any(_gives_the_render(node, scene) for node in sources):
        ends = [node.name for node in sources if not any(socket.is_linked for socket in _inputs_that_show(node))]
        yield finding("compositor", *(ends[:3] or [tree.name]))
    elif darkening := [node.name for node in seen if _blackens(node)]:
        yield from (finding("compositor darkens", name) for name in sorted(darkening))
    elif changing := [node.name for node in seen if node.type not in (output_type, "R_LAYERS", "REROUTE")]:
        yield from (finding("composited", name) for name in sorted(changing))


def _blackens(node: Any) -> bool:
    names, limit = _BLACKENING.get(node.type, ((), 0))
    factors = [socket for socket in node.inputs if socket.name in ("Fac", "Factor")]
    if node.mute or any(factor.is_linked or factor.default_value < 1 for factor in factors if names):
        return False
    return any(one.name in names and not one.is_linked and one.default_value <= limit for one in node.inputs)


def _gives_the_render(node: Any, scene: Any) -> bool:
    if node.type == "R_LAYERS":
        return not node.mute and node.scene in (scene, None)
    return bool(node.type == "GROUP_INPUT" and node.id_data == getattr(scene, "compositing_node_group", None))


def _inputs_that_show(node: Any) -> list[Any]:
    """A mix at full strength hides its first picture, and so does a product with black."""
    inputs = [socket for socket in node.inputs if socket.enabled]
    if node.mute or node.type not in ("MIX_RGB", "MIX") or len(inputs) != 3:
        return inputs
    factor, first, second = inputs
    if factor.is_linked or factor.type != "VALUE" or second.type != "RGBA" or getattr(node, "use_alpha", False):
        return inputs
    if factor.default_value == 0:
        return [first]
    black = not second.is_linked and max(second.default_value[:3]) == 0
    hides = node.blend_type == "MIX" or (node.blend_type == "MULTIPLY" and black)
    return [second] if factor.default_value == 1 and hides else inputs
