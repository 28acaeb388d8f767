"""Compares node trees through RNA alone. It shares no code with the printer that it judges.

Layout does not count: positions, reroutes, the copies of Group Input, and the numbers in default names.
"""

import collections
import hashlib

import bpy

LAYOUT = {
    *"rna_type name location location_absolute width height dimensions select hide parent".split(),
    *"inputs outputs internal_links show_options show_preview show_texture panel_states textbox_state".split(),
    *"color_mapping paired_output enum_definition is_active_output inspection_index interface tag_need_exec".split(),
    *"color use_custom_color identifier persistent_uid interface_items index position auto_remove".split(),
}


def dump(value, depth=0):
    if isinstance(value, float):
        return float(f"{float(f'{value:.6g}'):.5g}") + 0.0
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, bpy.types.bpy_struct):
        keys = [key for key in value.bl_rna.properties.keys() if not key.startswith(("bl_", "active_"))]
        kept = ("location", "position", "color", "name") if depth else ()
        return {key: dump(getattr(value, key), depth + 1) for key in keys if key in kept or key not in LAYOUT}
    if isinstance(value, set):
        return sorted(value)
    if hasattr(value, "__len__") and not isinstance(value, str):
        return [dump(part, depth) for part in value]
    return value


def declared(tree):
    if not hasattr(tree, "interface"):
        return [[item.name, dump(item)] for item in (*tree.inputs, *tree.outputs)]
    found = [[item.name, item.parent.name, dump(item)] for item in tree.interface.items_tree]
    return sorted(found, key=lambda entry: entry[2].get("in_out", ""))


def live(side):
    return [socket for socket in side if socket.enabled and socket.type != "CUSTOM"]


def described(tree):
    """For each node: what it holds, and a digest of that together with all that feeds it."""
    into = collections.defaultdict(list)
    for link in sorted(tree.links, key=lambda link: getattr(link, "multi_input_sort_id", 0)):
        if link.is_valid and not link.is_muted and link.from_socket.enabled:
            into[link.to_socket].append(link.from_socket)
    known = {}

    def origins(socket):
        for source in into[socket]:
            if source.node.type == "REROUTE":
                yield from origins(source.node.inputs[0])
            else:
                origin = "input" if source.node.type == "GROUP_INPUT" else describe(source.node)[1]
                yield origin, live(source.node.outputs).index(source)

    def describe(node):
        if node not in known:
            own, feeds = dump(node) | {"kind": node.bl_idname}, []
            for at, socket in enumerate(live(node.inputs)):
                feeds.append(list(origins(socket)))
                own[f"{at} {socket.name}"] = len(feeds[-1]) * "link " or dump(getattr(socket, "default_value", None))
            if node.type in ("VALUE", "RGB", "NORMAL"):
                own["output"] = dump(node.outputs[0].default_value)
            frame, own["frames"] = node.parent, []
            while frame and node.type != "GROUP_OUTPUT":
                own["frames"] += [frame.label] if frame.label else []
                frame = frame.parent
            feeds += [describe(start)[1] for start in starts.get(node, ())]
            known[node] = own, hashlib.sha1(repr((own, feeds)).encode()).hexdigest()
        return known[node]

    starts = {node.paired_output: [node] for node in tree.nodes if getattr(node, "paired_output", None)}
    return [describe(node) for node in tree.nodes if node.type not in ("FRAME", "REROUTE", "GROUP_INPUT")]


def differences(first, second):
    """Nothing if the trees are equal."""
    found = [f"interface: {a} != {b}" for a, b in zip(declared(first), declared(second), strict=True) if a != b]
    ours, theirs = described(first), described(second)
    for part, what in ((0, "node"), (1, "links")):
        left, right = (collections.Counter(str(entry[part]) for entry in side) for side in (ours, theirs))
        found = found or [f"{what}: {one}" for one in [*(left - right)][:1] + [*(right - left)][:1]]
    return found
