"""All that a node holds besides its inputs: modes, datablocks, ramp stops, curves and lists of items."""

import functools
from typing import Any

import bpy

from ..base.find import listing
from .names import keyed, sockets
from .values import collection_of, colour, plain, type_of, write

COMMON = ("name", "label", "mute", "warning_propagation")
# State of the editor, other views of the same data, and settings that no renderer reads.
_IGNORED = {
    "rna_type", "is_active_output", "paired_output", "enum_definition", "color_mapping", "textbox_state",
    "layer_slots", "inspection_index", "interface", "select", "tag_need_exec", "bl_socket_idname",
    "interface_items", "auto_remove",
}  # fmt: skip
# These decide which other settings and which sockets there are.
_FIRST = ("node_tree", "data_type", "input_type", "socket_type", "media_type", "file_format")
_VALUE_ON_OUTPUT = {f"{family}Node{kind}" for family in ("Shader", "Compositor") for kind in ("Value", "RGB", "Normal")}
# What an item or a data_type may call the type of a socket.
_TYPE_NAMES = {
    "VALUE": ("FLOAT",),
    "VECTOR": ("VECTOR", "FLOAT_VECTOR"),
    "RGBA": ("RGBA", "FLOAT_COLOR"),
    "ROTATION": ("ROTATION", "QUATERNION"),
    "MATRIX": ("MATRIX", "FLOAT4X4"),
}
_SOCKET_TYPES = {name: names[0] for names in _TYPE_NAMES.values() for name in names}
_TYPED_INPUTS = ("a", "b", "value", "min", "max", "false", "true", "attribute", "n0", "n1")
_MAX_DEPTH = 2


def _is_setting(rule: Any) -> bool:
    if rule.identifier in _IGNORED or rule.identifier.startswith("active_"):
        return False
    if rule.type == "COLLECTION":
        return bool(rule.identifier.endswith(("_items", "file_slots")))
    if rule.type == "POINTER":
        return not rule.is_readonly if collection_of(rule.fixed_type) else rule.is_readonly
    return not rule.is_readonly


@functools.cache
def _names_for(kind: Any) -> tuple[str, ...]:
    inherited: Any = bpy.types.Node.bl_rna.properties if issubclass(kind, bpy.types.Node) else ()
    rules = [rule for rule in kind.bl_rna.properties if rule.identifier not in inherited and _is_setting(rule)]
    return tuple(sorted((rule.identifier for rule in rules), key=order))


def order(name: str) -> int:
    return _FIRST.index(name) if name in _FIRST else len(_FIRST) + (not name.endswith("_items"))


def names_of(node: Any) -> list[str]:
    """The settings of a node's own type."""
    names = list(_names_for(node.__class__))
    if "color_ramp" in names:
        names.append("stops")
    if _curve_mapping(node):
        names.append("curves")
    if node.bl_idname in _VALUE_ON_OUTPUT:
        names.append("value")
    return names


def _curve_mapping(node: Any) -> Any:
    found = getattr(node, "mapping", None) or getattr(node, "curve", None)
    return found if isinstance(found, bpy.types.CurveMapping) else None


def read(owner: Any, name: str, depth: int = 0) -> Any:
    """A setting in the form that `apply` takes."""
    if name == "stops":
        return [(stop.position, plain(stop.color)) for stop in owner.color_ramp.elements]
    if name == "curves":
        return [[_point(point) for point in curve.points] for curve in _curve_mapping(owner).curves]
    if name == "value" and getattr(owner, "bl_idname", "") in _VALUE_ON_OUTPUT:
        return plain(owner.outputs[0].default_value)
    value = getattr(owner, name)
    if isinstance(value, bpy.types.bpy_prop_collection):
        return [fields(item, _MAX_DEPTH) for item in value]
    if isinstance(value, bpy.types.bpy_struct) and not isinstance(value, bpy.types.ID):
        return fields(value, depth + 1) if depth < _MAX_DEPTH else None
    return plain(value)


def fields(struct: Any, depth: int = _MAX_DEPTH) -> dict[str, Any]:
    return {name: read(struct, name, depth) for name in _names_for(struct.__class__)}


def _point(point: Any) -> tuple[Any, ...]:
    return (*point.location, point.handle_type) if point.handle_type != "AUTO" else tuple(point.location)


def apply(owner: Any, name: str, value: Any) -> None:
    if name == "stops":
        _set_stops(owner.color_ramp, value)
    elif name == "curves":
        _set_curves(_curve_mapping(owner), value)
    elif name == "value" and getattr(owner, "bl_idname", "") in _VALUE_ON_OUTPUT:
        write(owner.outputs[0], "default_value", value, name)
    elif name not in owner.bl_rna.properties:
        raise ValueError(
            f"{owner.bl_rna.name} has no setting {name!r}; it has {listing(_names_for(owner.__class__), 40)}"
        )
    elif owner.bl_rna.properties[name].type == "COLLECTION":
        _set_items(getattr(owner, name), value)
    elif isinstance(value, dict):
        apply_all(getattr(owner, name), value)
    else:
        write(owner, name, value, name)


def apply_all(owner: Any, settings: dict[str, Any]) -> None:
    for name in sorted(settings, key=order):
        apply(owner, name, settings[name])


def _set_stops(ramp: Any, stops: Any) -> None:
    """Stops are {position: colour}, pairs of those, or colours to spread evenly."""
    stops = list(stops.items() if isinstance(stops, dict) else stops)
    if not 1 <= len(stops) <= 32:
        raise ValueError(f"a ramp takes 1 to 32 stops, not {len(stops)}: give {{position: colour}}")
    if not all(isinstance(stop, (tuple, list)) and len(stop) == 2 for stop in stops):
        stops = [(index / max(1, len(stops) - 1), stop) for index, stop in enumerate(stops)]
    stops.sort(key=lambda stop: stop[0])
    while len(ramp.elements) > 1:
        ramp.elements.remove(ramp.elements[-1])
    ramp.elements[0].position = stops[0][0]
    for position, _ in stops[1:]:
        ramp.elements.new(position)
    for element, (_, shade) in zip(ramp.elements, stops, strict=True):
        element.color = colour(shade)


def _set_curves(mapping: Any, curves: Any) -> None:
    """A list of points for each curve. One list alone is for the last curve, which in RGB Curves is the combined."""
    if curves and curves[0] and isinstance(curves[0][0], (int, float)):
        curves = [None] * (len(mapping.curves) - 1) + [curves]
    if len(curves) != len(mapping.curves) or any(points is not None and len(points) < 2 for points in curves):
        raise ValueError(f"curves takes two or more (x, y) points, or {len(mapping.curves)} lists of them")
    for curve, points in zip(mapping.curves, curves, strict=True):
        if points is None:
            continue
        while len(curve.points) > 2:
            curve.points.remove(curve.points[1])
        while len(curve.points) < len(points):
            curve.points.new(0, 0)
        for point, (x, y, *handle) in zip(curve.points, points, strict=True):
            point.location, point.handle_type = (x, y), handle[0] if handle else "AUTO"
    mapping.update()


def new_item(items: Any, name: str, socket_type: str = "FLOAT") -> Any:
    socket_type = _SOCKET_TYPES.get(socket_type, "FLOAT" if socket_type == "VALUE" else socket_type)
    wanted = items.bl_rna.functions["new"].parameters.keys()
    given = {"name": name, "socket_type": socket_type}
    items.new(**{key: value for key, value in given.items() if key in wanted})
    return items[-1]


def _set_items(items: Any, wanted: Any) -> None:
    """Each item is a name, or (name, type), or (name, type, {setting: value}). Nameless items are only counted."""
    items.clear()
    for item in [""] * wanted if isinstance(wanted, int) else wanted:
        parts: list[Any] = [item] if isinstance(item, str) else list(item)
        more = parts.pop() if isinstance(parts[-1], dict) else {}
        apply_all(new_item(items, *parts), more)


def item_type(item: Any) -> str:
    kind = getattr(item, "socket_type", None) or getattr(item, "data_type", "")
    return str(_SOCKET_TYPES.get(kind, {"INT8": "INT", "FLOAT2": "VECTOR", "BYTE_COLOR": "RGBA"}.get(kind, kind)))


def type_setting(node: Any) -> str:
    return next((name for name in ("data_type", "input_type") if name in _names_for(node.__class__)), "")


def inferred_type(node: Any, inputs: dict[str, Any]) -> str | None:
    """The data_type that these inputs call for, in a node such as Mix or Switch."""
    setting = type_setting(node)
    given = [value for key, value in inputs.items() if key in _TYPED_INPUTS]
    if not setting or not given:
        return None
    # A whole number is usually just a short way to write a float.
    types = ["VALUE" if type(value) is int else type_of(value) for value in given]
    mixes_shades = node.bl_idname == "ShaderNodeMix" and node.id_data.type != "GEOMETRY"
    if mixes_shades and any(isinstance(value, (tuple, list)) for value in given):
        return "RGBA"
    widest = next((kind for kind in ("RGBA", "VECTOR", "VALUE", "INT") if kind in types), types[0])
    choices = node.bl_rna.properties[setting].enum_items
    return next((name for name in _TYPE_NAMES.get(widest, (widest,)) if name in choices), None)


def keyword_for(node: Any, setting: str) -> str:
    """An input keeps its name, so a setting that shares it gets an underscore."""
    return setting + "_" if setting in keyed(sockets(node.inputs)) else setting
