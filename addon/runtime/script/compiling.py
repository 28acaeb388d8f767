"""Compiling a script."""

import ast
import linecache
from types import CodeType
from typing import NamedTuple

from ..common.host import SCRIPT_FILENAME
from .hardening import harden

# The name of text that a script hands to exec or eval.
INNER_FILENAME = "<script text>"


class Script(NamedTuple):
    code: CodeType
    # False if it can only read and print, and so needs no guard.
    acts: bool


def prepare(source: str) -> Script:
    tree = ast.parse(source, SCRIPT_FILENAME)
    linecache.cache[SCRIPT_FILENAME] = (len(source), None, source.splitlines(True), SCRIPT_FILENAME)
    acts = harden(tree)
    return Script(compile(tree, SCRIPT_FILENAME, "exec", dont_inherit=True), acts)


def prepare_inner(source: str, mode: str) -> CodeType:
    """Mode is "exec" or "eval"."""
    tree = ast.parse(source.strip() if mode == "eval" else source, INNER_FILENAME, mode)
    harden(tree)
    code: CodeType = compile(tree, INNER_FILENAME, mode, dont_inherit=True)  # type: ignore[call-overload]
    return code
