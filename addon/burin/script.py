"""Reading a script before it runs: whether it writes at all, and what."""

import ast
import linecache
from dataclasses import dataclass
from types import CodeType

from .hardening import compile_hardened

FILENAME = "<script>"
_GEOMETRY_NAMES = frozenset(
    "vertices edges polygons loops attributes uv_layers color_attributes vertex_groups to_mesh transform".split()
)
_READING_FUNCTIONS = frozenset(
    "abs all any bool dict dir divmod enumerate float format frozenset hasattr int isinstance len list max min"
    " print range repr reversed round set sorted str sum tuple type zip Vector Matrix Euler Quaternion Color".split()
)
_READING_METHODS = frozenset(
    "get find index count join strip lower upper startswith endswith format"
    " to_tuple to_list to_dict to_euler to_quaternion to_translation to_scale to_3x3 to_4x4 inverted normalized"
    " dot cross select_get hide_get visible_get evaluated_get evaluated_depsgraph_get as_string path_resolve"
    " bounds fcurves degrees radians sqrt sin cos dumps sleep".split()
)
# Beyond this many arguments these are other functions, which write: kit.keys, and a sequencer strip's split.
_READING_UP_TO = {"keys": 0, "values": 0, "items": 0, "split": 1}
_READING_MODULES = frozenset({"bpy", "math", "mathutils", "json", "time"})
_READING_STATEMENTS = (ast.Expr, ast.Assign, ast.For, ast.While, ast.If, ast.Pass, ast.Break, ast.Continue)


@dataclass
class Script:
    code: CodeType
    only_reads: bool
    # Operators tell the depsgraph what they change, which other writes may not.
    only_operators: bool = False
    strings: frozenset[str] = frozenset()
    writes_geometry: bool = False
    writes_in_bulk: bool = False


def prepare(source: str) -> Script:
    tree = ast.parse(source, FILENAME)
    linecache.cache[FILENAME] = (len(source), None, source.splitlines(True), FILENAME)
    nodes = _nodes(tree)
    writers = [node for node in nodes if not _only_reads(node)]
    if not writers:
        return Script(compile(tree, FILENAME, "exec", dont_inherit=True), True)
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    strings = frozenset(node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    only_operators = all(map(_is_operator, writers))
    code = compile_hardened(tree, FILENAME)
    in_bulk = "foreach_set" in attributes | strings
    return Script(code, False, only_operators, strings, bool(attributes & _GEOMETRY_NAMES), in_bulk)


def _nodes(tree: ast.AST) -> list[ast.AST]:
    """Several times faster than ast.walk, which would be the largest cost of a short call."""
    nodes = [tree]
    for node in nodes:
        for name in node._fields:
            child = getattr(node, name, None) if name != "ctx" else None
            if type(child) is list:
                nodes += [item for item in child if isinstance(item, ast.AST)]
            elif isinstance(child, ast.AST):
                nodes.append(child)
    return nodes


def _is_operator(node: ast.AST) -> bool:
    named = node.func if isinstance(node, ast.Call) else node
    return isinstance(named, ast.Attribute) and (ast.unparse(named) + ".").startswith("bpy.ops.")


def _only_reads(node: ast.AST) -> bool:
    """True if this node cannot write. A false "no" only costs time."""
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        return isinstance(node.ctx, ast.Load) and getattr(node, "attr", "") != "ops"
    if isinstance(node, ast.Name):
        return isinstance(node.ctx, ast.Load) or node.id not in _READING_FUNCTIONS
    if isinstance(node, ast.Call):
        if any(word.arg in ("key", "file", None) and not isinstance(word.value, ast.Lambda) for word in node.keywords):
            return False
        if isinstance(node.func, ast.Attribute):
            plain = not node.keywords and not any(isinstance(argument, ast.Starred) for argument in node.args)
            few = plain and len(node.args) <= _READING_UP_TO.get(node.func.attr, -1)
            return few or node.func.attr in _READING_METHODS
        return isinstance(node.func, ast.Name) and node.func.id in _READING_FUNCTIONS
    if isinstance(node, ast.Import):
        return all(alias.name in _READING_MODULES for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        return node.module == "mathutils"
    if isinstance(node, ast.arg):
        return node.arg not in _READING_FUNCTIONS
    return not isinstance(node, ast.stmt) or isinstance(node, _READING_STATEMENTS)
