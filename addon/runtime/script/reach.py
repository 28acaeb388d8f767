"""Judging what a function can change, at the moment when a script calls it.

Whatever is not known here is taken to write, so a gap in these lists costs an undo step and never any work.
"""

import enum
import sys
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import bpy
import mathutils

from ..common.host import SCRIPT_FILENAME
from ..common.origin import is_runtime
from .compiling import INNER_FILENAME


class Reach(enum.Enum):
    NOTHING = enum.auto()
    # Nothing by itself, but it may call a function that it is given, or have an effect outside Blender.
    CALLBACKS = enum.auto()
    # The datablock whose method it is.
    OWNER = enum.auto()
    # The same, but only if it is given a switch that is on, as in mesh.update(calc_edges=True).
    OWNER_IF_ASKED = enum.auto()
    # Its arguments, as setattr does.
    ARGUMENTS = enum.auto()
    # Its arguments, and data of the scene whose changes Blender reports: the kit, and modelling operators.
    REPORTED = enum.auto()
    # Any datablock, but no pixels, so that unsaved ones need no copy.
    ALL_BUT_PIXELS = enum.auto()
    ANYTHING = enum.auto()


BLENDER_DATA: Any = (bpy.types.bpy_struct, bpy.types.bpy_prop_collection.__base__)
MATH_VALUES = (mathutils.Vector, mathutils.Matrix, mathutils.Euler, mathutils.Quaternion, mathutils.Color)
# Python has no importable names for these three.
CUSTOM_PROPERTY_TYPES = ("IDPropertyGroup", "IDPropertyArray")
CUSTOM_PROPERTY_SETTINGS = "IDPropertyUIManager"

_READING_METHODS = frozenset(
    "get find index count keys values items foreach_get to_dict to_list path_resolve path_from_id as_pointer"
    " type_recast bl_rna_get_subclass bl_rna_get_subclass_py id_properties_ui as_dict as_string"
    " select_get hide_get visible_get visible_in_viewport_get holdout_get indirect_only_get local_view_get"
    " evaluated_get evaluated_depsgraph_get id_eval_get id_type_updated to_mesh to_mesh_clear to_curve to_curve_clear"
    " ray_cast closest_point_on_mesh camera_fit_coords convert_space convert_local_to_pose view_frame find_armature"
    " evaluate evaluate_envelope range weight user_of_id user_map file_path_map get_output_node statistics frame_path"
    " filepath_from_user channelbag domain_size contains_tree has_objects has_selected_objects parent_index"
    " bbone_segment_matrix region_to_view view_to_region tag_redraw update update_tag update_from_editmode"
    " path_from_module rna_ancestors count_selected_items unit_test_compare matrix_from_frame bbone_segment_index"
    " compute_bbone_handles AxisRollFromMatrix MatrixFromAxisRoll co_hair co_object uv_on_emitter get_frame_at"
    " nla_tweak_strip_time_to_scene strip_elem_from_frame shape_keys_selected debug_stats"
    " poll get_rna_type idname idname_py".split()
)
_READING_PREFIXES = ("calc_", "is_", "find_")
_WRITING_MATH_METHODS = frozenset(
    "negate normalize rotate rotate_axis zero identity invert invert_safe transpose adjugate conjugate"
    " make_compatible __setitem__ __setattr__ __iadd__ __isub__ __imul__ __imatmul__ __itruediv__".split()
)
_WRITE_THEIR_ARGUMENTS = frozenset(
    "setattr delattr shuffle to_mesh bmesh_to_mesh object_load_bmesh from_edit_mesh update_edit_mesh".split()
)
_RUN_OTHER_CODE = frozenset("exec eval __import__ import_module reload __setattr__ __setitem__".split())
_PLAIN_MODULES = frozenset({"math", "cmath", "colorsys", "random", "_random", "mathutils", "bmesh"})
_BLENDER_MODULES = (
    *("bpy.app", "bpy.path", "bpy.props", "bpy.msgbus", "bpy.utils.units", "bpy_extras.view3d_utils"),
    *("bpy_extras.mesh_utils", "bl_math", "blf", "gpu", "numpy"),
)
_BLENDER_FUNCTIONS = frozenset(
    "world_to_camera_view register_class unregister_class user_resource resource_path script_paths blend_paths"
    " escape_identifier unescape_identifier flip_name action_get_channelbag_for_slot".split()
)
# Of the standard library, these write through what they are given, or run code that the hooks cannot follow.
_WRITING_MODULES = frozenset({"operator", "_operator", "threading", "_thread", "concurrent", "runpy", "ctypes"})
_READING_HELPERS = frozenset({"attrgetter", "itemgetter", "add", "sub", "mul", "Event", "Lock", "wait"})
# Operators of these families work on the selection, and tell Blender what they change.
_MODELLING_OPERATORS = tuple(
    f"{family}." for family in "mesh object transform curve curves surface mball armature pose uv view3d".split()
)
_OPERATORS_WITHOUT_PIXELS = tuple(
    "action. anim. collection.create collection.objects_ constraint. geometry. graph. lattice. marker. material. nla."
    " node.new_ particle. ptcache. render.render rigidbody. world.".split()
)


def of_call(owner: Any, name: str, function: Any, kit: Any) -> Reach:
    """Owner is what stands before the dot, or None."""
    if is_the_scripts_own(function) or not callable(function):
        return Reach.NOTHING
    if isinstance(owner, BLENDER_DATA) and not isinstance(function, type):
        return _of_blender_method(name, function)
    if isinstance(owner, MATH_VALUES):
        return Reach.OWNER if name in _WRITING_MATH_METHODS else Reach.NOTHING
    if type(owner).__name__ in (*CUSTOM_PROPERTY_TYPES, CUSTOM_PROPERTY_SETTINGS):
        return Reach.NOTHING if name in _READING_METHODS and name != "update" else Reach.OWNER
    if operator_name(function):
        return _of_operator(function)
    if operator_name(owner):
        return Reach.NOTHING
    if type(function).__name__ == "bpy_func" or _is_unbound_blender_method(function):  # its owner is unknown
        return Reach.NOTHING if name in _READING_METHODS else Reach.ANYTHING
    return _of_python_function(name, function, _module_of(owner, function), kit)


def is_the_scripts_own(function: Any) -> bool:
    """Its code reports to the hooks by itself."""
    if isinstance(function, MethodType):
        function = function.__func__
    if isinstance(function, FunctionType):
        return function.__code__.co_filename in (SCRIPT_FILENAME, INNER_FILENAME)
    return isinstance(function, type) and function.__module__ == "__main__"


def is_foreign(value: Any) -> bool:
    """Whether this is an instance of somebody else's class, which may write to Blender when it is assigned to."""
    module = type(value).__module__
    return module != "__main__" and not _is_library(module) and not is_runtime(module)


def has_foreign_callback(struct: type, name: str) -> bool:
    """Whether assigning to this property runs an add-on's code. That of Cycles only asks for a redraw."""
    for base in struct.__mro__:
        definition = vars(base).get(name) or getattr(base, "__annotations__", {}).get(name)
        options = getattr(definition, "keywords", {})
        for callback in filter(None, (options.get("update"), options.get("set"))):
            if not is_the_scripts_own(callback) and not str(callback.__module__).startswith("cycles."):
                return True
    return False


def operator_name(function: Any) -> str:
    if isinstance(function, (type, ModuleType, *BLENDER_DATA)) or not callable(function):
        return ""
    return str(function.idname_py()) if hasattr(function, "idname_py") else ""


def _of_operator(operator: Any) -> Reach:
    name, written_in_python = operator_name(operator), bpy.types.Operator.bl_rna_get_subclass_py(operator.idname())
    if written_in_python and not written_in_python.__module__.startswith("bl_operators"):
        return Reach.ANYTHING  # an add-on's, which may have joined any family
    if name.startswith(_MODELLING_OPERATORS) and "bake" not in name:
        return Reach.REPORTED
    return Reach.ALL_BUT_PIXELS if name.startswith(_OPERATORS_WITHOUT_PIXELS) else Reach.ANYTHING


def _of_blender_method(name: str, function: Any) -> Reach:
    if isinstance(function, MethodType) and not function.__module__.lstrip("_").startswith("bpy"):
        return Reach.ANYTHING  # an add-on's
    if name == "as_module":  # runs a text block
        return Reach.ANYTHING
    if name in ("update", "channelbag"):
        return Reach.OWNER_IF_ASKED
    if name in _READING_METHODS or name.startswith(_READING_PREFIXES):
        return Reach.NOTHING
    return Reach.OWNER


def _is_unbound_blender_method(function: Any) -> bool:
    owner = getattr(function, "__objclass__", None)
    return isinstance(owner, type) and issubclass(owner, (*BLENDER_DATA, *MATH_VALUES))


def _module_of(owner: Any, function: Any) -> str:
    module = getattr(function, "__module__", None)
    if isinstance(module, str):
        return module
    if isinstance(function, BuiltinFunctionType) and isinstance(owner, ModuleType):
        return owner.__name__
    return type(function if owner is None else owner).__module__


def _of_python_function(name: str, function: Any, module: str, kit: Any) -> Reach:
    package = module.partition(".")[0]
    if f"{module}.".startswith(f"{kit.__name__}."):
        return Reach.NOTHING if function in kit.ONLY_READING else Reach.REPORTED
    if is_runtime(module):  # the guard's stand-ins
        return Reach.NOTHING
    if package in _WRITING_MODULES:
        return Reach.CALLBACKS if name in _READING_HELPERS else Reach.ANYTHING
    if not (_is_library(module) or (package.startswith("bpy") and name in _BLENDER_FUNCTIONS)):
        return Reach.ANYTHING
    if name in _WRITE_THEIR_ARGUMENTS:
        return Reach.ARGUMENTS
    if name in _RUN_OTHER_CODE:
        return Reach.ANYTHING
    return Reach.NOTHING if package in _PLAIN_MODULES else Reach.CALLBACKS


def _is_library(module: str) -> bool:
    """Whether the module knows nothing of the scene. Blender's types that are written in C count as builtins."""
    package = module.partition(".")[0]
    return package in sys.stdlib_module_names or package in _PLAIN_MODULES or module.startswith(_BLENDER_MODULES)


def is_library_import(module: str) -> bool:
    return _is_library(module) or module.startswith("bpy")
