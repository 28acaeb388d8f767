"""Run inside Blender by every_property_test.go: finds each writable property, and another value for it."""

import itertools
import json
import random
from collections import defaultdict

import bpy

# Undo leaves the interface alone, and a receipt says so in another way.
INTERFACE = {"all_ids", "brushes", "libraries", "screens", "window_managers", "workspaces"}
# A new name would move the target, and the rest is no part of the file.
NOT_WRITTEN = {"name", "rna_type", "original", "preview", "tag", "is_runtime_data", "use_extra_user", "depsgraph"}
# Blender 4.3 crashes when all of one of these is read.
NOT_WRITTEN |= {"brush_asset_reference", "eraser_brush_asset_reference", "uv_sculpt"}
# One is a preference, which asks first. Blender changes the default of the other whenever it reads it.
NOT_WRITTEN |= {"selected_studio_light", "trail_count"}
MAX_DEPTH = 7


def other_value(struct, prop):
    value = getattr(struct, prop.identifier)
    if prop.type == "STRING":
        return value + "x" if isinstance(value, str) else None
    if prop.type == "ENUM":
        others = [item.identifier for item in prop.enum_items if item.identifier not in (value, "")]
        return None if not others else set(value) ^ {others[0]} if prop.is_enum_flag else others[0]
    if prop.is_array:
        if not 0 < len(value) <= 32:
            return None
        if prop.array_dimensions[1]:
            return [[cell * 2 for cell in row] for row in value]
        return [other_number(prop, value[0]), *value[1:]]
    return other_number(prop, value)


def other_number(prop, value):
    if prop.type == "BOOLEAN":
        return not value
    step = 1 if prop.type == "INT" else 0.25
    return value + step if value + step <= prop.hard_max else value - step


def writes_in(struct, path, seen, depth=0):
    """Yield the target and value of a write to each property that no earlier struct of this type had."""
    kind = struct.bl_rna.identifier
    for prop in struct.bl_rna.properties:
        name = prop.identifier
        if name in NOT_WRITTEN or name.startswith("bl_") or not hasattr(struct, name):
            continue
        base = struct.bl_rna
        while base.base and name in base.base.properties:
            base = base.base
        key = kind if isinstance(struct, bpy.types.ID) else base.identifier, name
        target = f"{path}.{name}"
        if prop.type in ("POINTER", "COLLECTION"):
            if prop.type == "POINTER" and not prop.is_readonly and key not in seen:
                choices = blocks_of(prop.fixed_type.identifier)
                if choices and name not in ("data", "drawing"):
                    seen.add(key)
                    yield target, "None" if getattr(struct, name) else choices[0]
            for child, child_path in children(struct, prop, target) if depth < MAX_DEPTH else ():
                identity = child.as_pointer(), child.bl_rna.identifier
                if identity not in seen:
                    seen.add(identity)
                    yield from writes_in(child, child_path, seen, depth + 1)
        elif key == ("PoseBone", "matrix") and not struct.id_data.visible_get():
            continue  # Blender crashes on a pose that it has never evaluated
        elif not prop.is_readonly and key not in seen and (value := other_value(struct, prop)) is not None:
            seen.add(key)
            yield target, repr(value)


def children(struct, prop, target):
    value = getattr(struct, prop.identifier)
    if prop.type == "POINTER":
        found = [(value, target)] if value is not None else []
    else:
        by_type = {type(item): (item, f"{target}[{i}]") for i, item in enumerate(itertools.islice(value, 400)) if item}
        found = list(by_type.values())
    return [
        (child, path)
        for child, path in found
        if child.id_data == struct.id_data or (isinstance(child, bpy.types.ID) and child.is_embedded_data)
    ]


def blocks_of(kind):
    return [path for block_kind, _, path in datablocks() if block_kind == kind]


def datablocks():
    for prop in bpy.data.bl_rna.properties:
        if prop.type == "COLLECTION" and prop.identifier not in INTERFACE:
            for block in getattr(bpy.data, prop.identifier):
                if getattr(block, "source", "") != "VIEWER" and not block.name.startswith("Filler"):
                    yield prop.fixed_type.identifier, block, f"D.{prop.identifier}[{block.name!r}]"


def rounds(sample):
    """The writes, in rounds that have at most one for each datablock."""
    seen = set()
    found = [
        {"Block": f"{kind} {block.name}", "Target": target, "Value": value}
        for kind, block, path in datablocks()
        for target, value in writes_in(block, path, seen)
    ]
    by_block = defaultdict(list)
    for write in random.Random(5).sample(found, len(found)):
        by_block[write["Block"]].append(write)
    all_rounds = [list(filter(None, writes)) for writes in itertools.zip_longest(*by_block.values())]
    counts = itertools.accumulate(map(len, [[], *all_rounds]))
    return json.dumps([writes for writes, done in zip(all_rounds, counts, strict=False) if not sample or done < sample])


def plain(value):
    if isinstance(value, float):
        return round(value, 3) + 0.0  # some defaults lie just outside the range that can be set
    if isinstance(value, (str, bytes, bpy.types.bpy_struct)) or not hasattr(value, "__len__"):
        return getattr(value, "name", value)
    return sorted(value) if isinstance(value, set) else [plain(item) for item in value]


def read(targets):
    values = []
    for target in targets:
        try:
            values.append(repr(plain(eval(target, {"D": bpy.data}))))
        except (AttributeError, LookupError):
            values.append("gone")
    return json.dumps(values)


bpy.app.driver_namespace.update(rounds=rounds, read=read)
