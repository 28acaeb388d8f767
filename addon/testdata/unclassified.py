"""Lists what this Blender offers that may touch files, and that the add-on's tables do not name."""

import fnmatch
import re

import bpy

operators = globals()["runtime"]("effects.operators")
functions = globals()["runtime"]("effects.function_effects")

VERBS = "bake free save delete pack unpack install uninstall export write dump external reload cache download sync"
SUSPECT = re.compile(rf"(^|[._])({VERBS.replace(' ', '|')}|preset|proxy|screenshot|open|quit|restart)([._]|$)")
PATH_NAME = re.compile(r"^(?!filter).*(file|dir(ectory)?$|folder|url)|^path$")


def takes_path(properties):
    strings = [p for p in properties if p.type == "STRING" and not p.is_output]
    return any(p.subtype in ("FILE_PATH", "DIR_PATH", "FILE_NAME") or PATH_NAME.search(p.identifier) for p in strings)


def suspect_operators():
    for module in dir(bpy.ops):
        for name in dir(getattr(bpy.ops, module)):
            properties = getattr(getattr(bpy.ops, module), name).get_rna_type().properties
            if SUSPECT.search(f"{module}.{name}") or takes_path(properties):
                yield f"{module}.{name}"


def suspect_functions():
    for name in dir(bpy.types):
        struct = getattr(getattr(bpy.types, name), "bl_rna", None)
        for function in struct.functions if struct else ():
            is_inherited = struct.base and function.identifier in struct.base.functions
            if not is_inherited and (SUSPECT.search(function.identifier) or takes_path(function.parameters)):
                yield f"{name}.{function.identifier}"


known_functions = [*functions.WRITERS, *functions.CHANGE_PREFERENCES, *functions.HARMLESS]
all_operators, all_functions = list(suspect_operators()), list(suspect_functions())
assert len(all_operators) > 200 and len(all_functions) > 50, (len(all_operators), len(all_functions))
missing = [name for name in all_operators if operators.rule_for(name) is None]
missing += [name for name in all_functions if not any(fnmatch.fnmatchcase(name, known) for known in known_functions)]
assert not missing, f"classify these in operator_effects.py or function_effects.py: {missing}"
