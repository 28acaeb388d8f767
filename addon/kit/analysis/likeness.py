"""Values that are equal only for materials, or meshes, that look the same whatever their names."""

import functools
import hashlib
from typing import Any

import bpy

from ...runtime.common.columns import column
from ..base.shading import corner_normals
from .shading import tree_in_use

_LAYERS = {
    "FLOAT": ("value", "f", 1),
    "INT": ("value", "i", 1),
    "INT8": ("value", "i", 1),
    "BOOLEAN": ("value", "b", 1),
    "INT16_2D": ("value", "i", 2),
    "INT32_2D": ("value", "i", 2),
    "FLOAT2": ("vector", "f", 2),
    "FLOAT_VECTOR": ("vector", "f", 3),
    "FLOAT_COLOR": ("color", "f", 4),
    "BYTE_COLOR": ("color", "f", 4),
    "QUATERNION": ("value", "f", 4),
}
# What older versions keep outside the attributes.
_COLUMNS = {
    "vertices": (("co", "f", 3), ("bevel_weight", "f", 1)),
    "edges": (("vertices", "i", 2), ("use_edge_sharp", "b", 1), ("use_seam", "b", 1), ("crease", "f", 1),
              ("bevel_weight", "f", 1)),
    "loops": (("vertex_index", "i", 1),),
    "polygons": (("loop_total", "i", 1), ("material_index", "i", 1), ("use_smooth", "b", 1)),
}  # fmt: skip
_SELECTION = (".select", ".hide", ".vs.", ".es.", ".pn.", ".uv_select")
_NOT_THE_LOOK = {
    *("node_tree", "animation_data", "use_nodes", "select", "is_active_output", "interface"),
    *("texture_paint_images", "texture_paint_slots", "paint_active_slot", "paint_clone_slot", "preview_render_type"),
}


@functools.cache
def _own_properties(kind: Any) -> list[str]:
    """Without those that all datablocks or all nodes have, such as the name and the place in the editor."""
    base = next((base for base in (bpy.types.ID, bpy.types.Node) if issubclass(kind, base)), None)
    common = {"rna_type", *(base.bl_rna.properties.keys() if base else ())}
    return [prop.identifier for prop in kind.bl_rna.properties if prop.identifier not in common | _NOT_THE_LOOK]


class Likeness:
    """Remembers what it has read, so it is good only while the scene stays as it is."""

    def __init__(self) -> None:
        self.material = functools.cache(self._material)
        self._tree = functools.cache(self._read_tree)
        self._image = functools.cache(self._read_image)

    def _material(self, material: Any) -> Any:
        if not material or material.animation_data:
            return material
        return self._value(material), _custom(material), self._tree(tree_in_use(material))

    def _value(self, value: Any) -> Any:
        if isinstance(value, (str, int, float, type(None))):
            return value
        if isinstance(value, set):
            return frozenset(value)
        if isinstance(value, bpy.types.bpy_struct):
            kind: Any = type(value)
            return tuple(self._property(getattr(value, name)) for name in _own_properties(kind))
        return tuple(map(self._property, value))

    def _property(self, value: Any) -> Any:
        if isinstance(value, bpy.types.Image):
            return self._image(value)
        if isinstance(value, bpy.types.Node):  # the other end of a zone
            return value.name
        return value if isinstance(value, bpy.types.ID) else self._value(value)

    def _read_image(self, image: Any) -> Any:
        if image.source != "FILE" or image.is_dirty:
            return image
        packed = image.packed_file and hashlib.sha256(image.packed_file.data).digest()
        source = packed or bpy.path.abspath(image.filepath, library=image.library)
        return source, image.colorspace_settings.name, image.alpha_mode

    def _read_tree(self, tree: Any) -> Any:
        """The nodes in the order in which the outputs reach them, so that names and loose nodes do not count."""
        if not tree or tree.animation_data:
            return tree
        links: dict[Any, list[Any]] = {}
        for link in tree.links:
            links.setdefault(link.to_socket, []).append(link)
        order = [node for node in tree.nodes if "OUTPUT" in node.type]
        places = {node: place for place, node in enumerate(order)}
        described = []
        for node in order:
            inputs: list[Any] = []
            for socket in node.inputs:
                inputs.append(self._property(getattr(socket, "default_value", None)))
                for link in links.get(socket, ()):
                    if link.from_node not in places:
                        places[link.from_node] = len(order)
                        order.append(link.from_node)
                    inputs.append((places[link.from_node], link.from_socket.identifier, link.is_muted))
            outputs = tuple(self._property(getattr(socket, "default_value", None)) for socket in node.outputs)
            state = node.bl_idname, node.mute, getattr(node, "is_active_output", None), self._value(node)
            described.append((state, tuple(inputs), outputs, self._tree(getattr(node, "node_tree", None))))
        return tuple(described)


def _custom(block: Any) -> str:
    plain = {key: getattr(value, "to_dict", getattr(value, "to_list", None)) or value for key, value in block.items()}
    return repr({key: value() if callable(value) else value for key, value in plain.items() if key != "cycles"})


@functools.cache
def _columns(part: str) -> list[tuple[str, str, int]]:
    properties: Any = bpy.types.Mesh.bl_rna.properties
    return [entry for entry in _COLUMNS[part] if entry[0] in properties[part].fixed_type.properties]


def shape(mesh: Any) -> tuple[bytes, bytes]:
    """Equal for meshes whose faces have their corners at the same places."""
    return bytes(column(mesh.vertices, "co", "f", 3)), bytes(column(mesh.loops, "vertex_index", "i"))


def mesh_content(mesh: Any) -> Any:
    """All but the materials and the weights. A mesh with a layer that cannot be read is like no other."""
    parts: list[Any] = [_custom(mesh), mesh.use_auto_texspace or (*mesh.texspace_location, *mesh.texspace_size)]
    parts.append(getattr(mesh, "use_auto_smooth", False) and mesh.auto_smooth_angle)
    if bpy.app.version < (4, 0):
        parts += [bytes(column(getattr(mesh, part), *entry)) for part in _COLUMNS for entry in _columns(part)]
        parts += [bytes(column(layer.data, "uv", "f", 2)) for layer in mesh.uv_layers]
    else:
        parts += [bytes(column(mesh.polygons, "loop_total", "i")), bytes(column(mesh.edges, "use_seam", "b"))]
    parts += [(layer.name, layer.active_render) for layer in mesh.uv_layers]
    parts.append(mesh.color_attributes.render_color_index)
    for layer in sorted(mesh.attributes, key=lambda layer: layer.name):
        if layer.data_type not in _LAYERS:
            return mesh
        if not layer.name.startswith(_SELECTION):
            parts += [layer.name, layer.domain, bytes(column(layer.data, *_LAYERS[layer.data_type]))]
    if mesh.has_custom_normals:
        parts.append(tuple(tuple(normal) for normal in corner_normals(mesh)))
    return tuple(parts)
