"""A call's code as it can run in Blender's Text Editor, which preloads nothing. Needs no bpy."""

import ast
import re

# The name under which the kit can be imported for as long as this Blender runs.
KIT_MODULE = "burin_kit"

_IMPORTS = """\
import bmesh, bpy, math, mathutils
from mathutils import Color, Euler, Matrix, Quaternion, Vector
C, D = bpy.context, bpy.data
"""
_KIT_IMPORT = f"import {KIT_MODULE} as kit  # after Blender restarts, press t in Burin again\n"
_KIT_BY_NAME = 'import sys; sys.modules["kit"] = kit\n'


def runnable(code: str) -> tuple[str, int]:
    """The code with what Burin preloads in front of it, and by how many lines that has moved it down."""
    header = _IMPORTS
    if re.search(r"\brandom\b", code):
        header += "import random; random.seed(0)\n"
    if re.search(r"\bkit\b", code):
        header += _KIT_IMPORT
    if re.search(r"\b(import|from) +kit\b|, *kit *$", code, re.MULTILINE):
        header += _KIT_BY_NAME
    header += "\n"
    lines = code.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    try:
        nodes = list(ast.walk(ast.parse("\n".join(lines))))
    except (SyntaxError, ValueError):  # the user is about to mend it
        nodes = []
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":  # it has to come first
            header = ast.unparse(node) + "\n" + header
            for number in range(node.lineno - 1, node.end_lineno or 0):
                lines[number] = ""
    if any(_exits(node) for node in nodes):
        header += "try:  # an exit would close Blender\n"
        lines = [*_indented(lines, nodes), "except SystemExit as ending:", "    print(ending)"]
    return header + "\n".join(lines), header.count("\n")


def _exits(node: ast.AST) -> bool:
    match node:
        case ast.Name(id="exit" | "quit" | "SystemExit") | ast.Attribute(attr="exit"):
            return True
    return False


def _indented(lines: list[str], nodes: list[ast.AST]) -> list[str]:
    texts = [node for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr)]
    within_text = {number for node in texts for number in range(node.lineno, node.end_lineno or 0)}
    return [line if number in within_text else "    " + line for number, line in enumerate(lines)]
