"""Reading any material as one Principled BSDF: which of its channels are constant, and at what value."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..analysis.shading import tree_in_use
from ..trees.nodes import socket

BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
# "surface" is 1 for a shader that reflects light, and "clear" is 1 for a Transparent BSDF. Mixes are weighed by them.
_DEFAULTS: dict[str, Any] = {
    "color": BLACK,
    "roughness": 0.0,
    "metal": 0.0,
    "transmission": 0.0,
    "emission": BLACK,
    "strength": 1.0,
    "alpha": 1.0,
    "surface": 0.0,
    "clear": 0.0,
}
INPUTS = {
    "color": "Base Color",
    "roughness": "Roughness",
    "metal": "Metallic",
    "transmission": "Transmission",
    "emission": "Emission",
    "strength": "Emission Strength",
    "alpha": "Alpha",
}
OF_SURFACES = ("roughness", "metal", "transmission")
_MIRRORS = ("BSDF_GLOSSY", "BSDF_ANISOTROPIC", "BSDF_METALLIC")
_GLASSES = ("BSDF_GLASS", "BSDF_REFRACTION")
_JOINING = ("MIX_SHADER", "ADD_SHADER")
_PASSING = ("GROUP", "GROUP_INPUT", "REROUTE")

# The group nodes around a node, outermost first.
Groups = tuple[Any, ...]


class Origin(NamedTuple):
    """The output that feeds an input."""

    output: Any
    groups: Groups


class Part(NamedTuple):
    """One shader of a mix. Its weight is None if that varies."""

    origin: Origin
    weight: float | None


def output_node(material: Any) -> Any:
    tree = tree_in_use(material)
    return tree and (tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE"))


def trace(target: Any, groups: Groups = ()) -> Any:
    """Follow an input back through reroutes, groups and muted nodes, to an Origin or a socket that holds a value."""
    while True:
        link = next((one for one in target.links if one.is_valid and not one.is_muted), None)
        if link is None:
            return target
        node, output = link.from_node, link.from_socket
        if node.mute:
            before = next((one.from_socket for one in node.internal_links if one.to_socket == output), None)
            if before is None or not before.is_linked:
                return target
            target = before
        elif node.type == "REROUTE":
            target = node.inputs[0]
        elif node.type == "GROUP_INPUT" and groups:
            target, groups = _twin(output, groups[-1].inputs), groups[:-1]
        elif node.type == "GROUP":
            inner = node.node_tree.nodes if node.node_tree else ()
            end = next((one for one in inner if one.type == "GROUP_OUTPUT" and one.is_active_output), None)
            if end is None:
                return target
            target, groups = _twin(output, end.inputs), (*groups, node)
        else:
            return output if node.type in ("VALUE", "RGB") else Origin(output, groups)


def _twin(one: Any, others: Any) -> Any:
    return next(other for other in others if other.identifier == one.identifier)


def constant(given: Any, groups: Groups = ()) -> Any:
    """The number or colour that an input has everywhere, or None. A plain value is its own."""
    if isinstance(given, (float, tuple)):
        return given
    found = trace(given, groups)
    if isinstance(found, Origin):
        return 1.0 if found.output.name == "Is Camera Ray" else None
    value = getattr(found, "default_value", 0.0)
    if isinstance(value, (int, float)):
        return float(value) if given.type == "VALUE" else (float(value),) * 3
    return 0.2126 * value[0] + 0.7152 * value[1] + 0.0722 * value[2] if given.type == "VALUE" else tuple(value)[:3]


def is_shader(node: Any) -> bool:
    """Whether the node makes a shader of its own, unlike those that mix shaders or pass them on."""
    return node.type not in _JOINING + _PASSING and any(one.type == "SHADER" for one in node.outputs)


def feeds(output: Any) -> dict[str, Any]:
    """The socket or value that gives each channel of one shader. A colour in a shader's place glows."""
    node, inputs = output.node, output.node.inputs
    if output.type != "SHADER":
        return _DEFAULTS | {"emission": output}
    if node.type == "BSDF_PRINCIPLED":
        return _DEFAULTS | {"surface": 1.0} | {channel: socket(node, name) for channel, name in INPUTS.items()}
    if node.type == "EMISSION":
        return _DEFAULTS | {"emission": inputs[0], "strength": inputs[1]}
    if node.type in ("BSDF_TRANSPARENT", "HOLDOUT"):
        return _DEFAULTS | {"alpha": 0.0, "clear": 1.0}
    is_glossy = node.type in _MIRRORS + _GLASSES
    return _DEFAULTS | {
        "surface": 1.0,
        "color": next((one for one in inputs if one.type == "RGBA"), WHITE),
        "roughness": inputs["Roughness"] if is_glossy else 1.0,
        "metal": float(node.type in _MIRRORS),
        "transmission": float(node.type in _GLASSES),
    }


def parts(material: Any) -> list[Part]:
    output = output_node(material)
    return list(_parts(output.inputs["Surface"], (), 1.0)) if output else []


def _parts(target: Any, groups: Groups, weight: float | None) -> Iterator[Part]:
    found = trace(target, groups)
    if weight == 0 or not isinstance(found, Origin):
        return
    node = found.output.node
    if node.type == "ADD_SHADER":
        for one in node.inputs:
            yield from _parts(one, found.groups, weight)
    elif node.type == "MIX_SHADER":
        factor = constant(node.inputs[0], found.groups)
        shares = (None, None) if factor is None else (1 - min(1, max(0, factor)), min(1, max(0, factor)))
        for one, share in zip(node.inputs[1:], shares, strict=True):
            if share != 0:
                yield from _parts(one, found.groups, None if share is None or weight is None else share * weight)
    else:
        yield Part(found, weight)


def _value(part: Part, channel: str) -> Any:
    output, groups = part.origin
    given = feeds(output)
    if channel != "emission":
        return constant(given[channel], groups)
    if output.type != "SHADER":
        return None
    colour, strength = constant(given["emission"], groups), constant(given["strength"], groups)
    if colour == BLACK or strength == 0:
        return BLACK
    return None if colour is None or strength is None else tuple(one * strength for one in colour)


def _mixed(found: list[Part], channel: str) -> Any:
    is_light = channel in ("color", "emission")
    if channel in OF_SURFACES:
        found = [part for part in found if _value(part, "surface")]
    elif is_light:
        found = [part for part in found if not _value(part, "clear")]
    values = [_value(part, channel) for part in found]
    if not values:
        return _DEFAULTS[channel]
    if None in values:
        return None
    weights = [part.weight for part in found if part.weight is not None]
    if len(weights) < len(found):
        return values[0] if len(set(values)) == 1 else None
    # Added shaders add their light, so only a total below 1, which transparency leaves, is made up for.
    total = min(1.0, sum(weights)) if is_light else sum(weights)

    def mean(numbers: Any) -> float:
        return float(sum(weight * number for weight, number in zip(weights, numbers, strict=True)) / total)

    return tuple(map(mean, zip(*values, strict=True))) if is_light else mean(values)


def channels(material: Any) -> dict[str, Any]:
    """Each channel's constant value, or None where it varies. The emission includes its strength."""
    found = parts(material)
    values = {channel: _mixed(found, channel) for channel in INPUTS if channel != "strength"}
    is_bumpy = is_displaced(material) or any(map(_bends_normals, found))
    return values | {"normal": None if is_bumpy else (0.5, 0.5, 1.0)}


def is_displaced(material: Any) -> bool:
    output = output_node(material)
    return bool(output) and isinstance(trace(output.inputs["Displacement"]), Origin)


def _bends_normals(part: Part) -> bool:
    target = part.origin.output.node.inputs.get("Normal")
    found = trace(target, part.origin.groups) if target else None
    while isinstance(found, Origin) and found.output.node.type == "BUMP":
        inputs = found.output.node.inputs
        if constant(inputs["Strength"], found.groups) != 0 and constant(inputs["Height"], found.groups) is None:
            return True
        found = trace(inputs["Normal"], found.groups)
    return isinstance(found, Origin)


def other_inputs(material: Any) -> dict[str, Any]:
    """The constant inputs that get no map, such as IOR and coat, of the shader that weighs most."""
    values: dict[str, Any] = {}
    for (output, groups), _ in sorted(parts(material), key=lambda part: part.weight or 0.5):
        if output.node.type == "BSDF_PRINCIPLED":
            mapped = [socket(output.node, name) for name in INPUTS.values()]
            rest = [one for one in output.node.inputs if one.enabled and not one.hide_value and one not in mapped]
        else:
            rest = [output.node.inputs["IOR"]] if output.node.type in _GLASSES else []
        values |= {one.name: value for one in rest if (value := constant(one, groups)) is not None}
    return values
