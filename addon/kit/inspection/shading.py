"""Node trees, and the materials and images that belong to them."""

from collections.abc import Iterator
from typing import Any

from ..trees.printing import print_tree
from .animation import animation_of
from .values import all_settings, is_missing, named_settings, provenance, text_of

ANY_SIZE = 1_000_000
_MOST_SHADERS = 4
_MAIN_INPUTS = ("Base Color", "Color", "Metallic", "Roughness", "Alpha", "Strength", "Emission Strength")


def tree_lines(tree: Any, most_nodes: int = ANY_SIZE) -> Iterator[str]:
    """A tree with more nodes than the given number gets only an outline."""
    if len(tree.nodes) > most_nodes:
        yield f"  {len(tree.nodes)} nodes: ask for it by that name to get them all"
        yield from _shaders(tree)
        return
    yield from (f"  {line}" for line in print_tree(tree))
    images = dict.fromkeys(node.image for node in tree.nodes if getattr(node, "image", None))
    for image in images:
        yield f"  image:{image.name}{' (missing)' * is_missing(image)} {image_source(image)}"
    yield from (f"  {line}" for line in animation_of(tree))


def _shaders(tree: Any) -> Iterator[str]:
    """The connected shader nodes, with their main values and what feeds them."""
    sources = {link.to_socket: link.from_node for link in tree.links}
    connected = set(sources.values())
    shaders = [node for node in tree.nodes if node in connected and node.outputs[0].type == "SHADER"]
    for node in shaders[:_MOST_SHADERS]:
        facts = [
            f"{socket.name} from {sources[socket].name}"
            if socket in sources
            else f"{socket.name}={text_of(socket.default_value)}"
            for socket in node.inputs
            if socket in sources or (socket.name in _MAIN_INPUTS and hasattr(socket, "default_value"))
        ]
        yield f"  {node.name}: {', '.join(facts)}"


def own_tree(owner: Any) -> Any:
    """The tree that a material, world, light or scene uses, if any."""
    switch = owner.bl_rna.properties.get("use_nodes")
    if switch and not getattr(switch, "is_deprecated", False) and not owner.use_nodes:
        return None
    return getattr(owner, "compositing_node_group", None) or getattr(owner, "node_tree", None)


def material_slots(obj: Any, most_nodes: int, seen: set[Any]) -> Iterator[str]:
    """The slots with their nodes. Materials in seen are only named, and the others are added to it."""
    for index, slot in enumerate(obj.material_slots):
        material = slot.material
        if material is None:
            yield f"slot {index} is empty"
            continue
        users = material.users - material.use_fake_user
        yield f"slot {index} material:{material.name}{provenance(material)}" + f", {users} users" * (users > 1)
        if material in seen:
            continue
        seen.add(material)
        yield from material_lines(material, most_nodes)


def material_lines(material: Any, most_nodes: int = ANY_SIZE) -> Iterator[str]:
    if material.is_grease_pencil:
        yield "  grease_pencil: " + all_settings(material.grease_pencil, "color fill_color")
    elif tree := own_tree(material):
        yield from tree_lines(tree, most_nodes)
    else:
        yield "  no nodes: " + ", ".join(named_settings(material, "diffuse_color metallic roughness"))


def image_source(image: Any) -> str:
    source = "packed" if image.packed_file else image.filepath or image.source.lower()
    return f"{source}, {image.colorspace_settings.name}"
