"""The inputs of a Geometry Nodes modifier, which Blender knows only by identifiers such as "Socket_3"."""

from typing import Any

import bpy

from ..base.find import listing
from . import interface
from .names import keyed, slug, squashed
from .values import fitted, plain, write


def set_inputs(modifier: Any, values: dict[str, Any]) -> None:
    inputs = keyed(item for item in interface.items(modifier.node_group, "INPUT") if hasattr(item, "default_value"))
    for name, value in values.items():
        if slug(name) not in inputs:
            raise ValueError(
                f"modifier {modifier.name!r} has no input {name!r}; it has {listing(inputs, 40) or 'none'}"
            )
        _set(modifier, inputs[slug(name)], value)


def take_default(tree: Any, item: Any) -> None:
    """A modifier gives a new input zero, and does not follow when the input then gets its default."""
    if tree.type != "GEOMETRY" or not tree.users:
        return
    for obj in bpy.data.objects:
        for modifier in obj.modifiers:
            if getattr(modifier, "node_group", None) == tree and not obj.library:
                _set(modifier, item, plain(item.default_value))


def _set(modifier: Any, item: Any, value: Any) -> None:
    if hasattr(modifier, "properties"):
        write(getattr(modifier.properties.inputs, item.identifier), "value", value, repr(item.name))
    else:
        _set_custom_property(modifier, item, value)
    modifier.id_data.update_tag()


def _set_custom_property(modifier: Any, item: Any, value: Any) -> None:
    """Before 5.2, a value of the wrong type is stored without complaint, and then ignored."""
    rule = item.bl_rna.properties["default_value"]
    value = _menu_number(modifier, item, value) if rule.type == "ENUM" else fitted(rule, value)
    stored = modifier.get(item.identifier)
    try:
        if getattr(rule, "array_length", 0):
            stored[:] = [float(part) for part in value]
        elif rule.type == "POINTER":
            if value is not None and not isinstance(value, getattr(bpy.types, rule.fixed_type.identifier)):
                raise TypeError
            modifier[item.identifier] = value
        elif rule.type == "INT" and not isinstance(value, int):
            raise TypeError
        else:
            modifier[item.identifier] = type(stored)(value)
    except (TypeError, ValueError):
        raise ValueError(f"{item.name!r} cannot be {value!r}: it takes {interface.type_name(item)}") from None


def _menu_number(modifier: Any, item: Any, choice: str) -> int:
    choices = modifier.id_properties_ui(item.identifier).as_dict().get("items") or ()
    number = next((entry[-1] for entry in choices if squashed(entry[0]) == squashed(str(choice))), None)
    if number is None:
        raise ValueError(f"{item.name!r} cannot be {choice!r}; it takes {listing(entry[0] for entry in choices)}")
    return int(number)
