"""Rewriting a script so that it yields to a stop, and shows the guard what raises no audit event."""

import ast
from types import CodeType
from typing import Any

HOOKS = "__burin__"
# Blender's own functions raise no audit event, so the guard looks at these where they are named.
_GUARDED_NAMES = frozenset(
    "save save_render write unpack draw_handler_add draw_cursor_add subscribe_rna enable disable _exit abort"
    " node_tree".split()
)

# Scripts set these a million times over, and the ledger finds such changes by itself.
_UNWATCHED_WRITES = frozenset("x y z co uv location select weight value vector use_smooth material_index".split())


def harden(source: Any) -> Any:
    """Give text that a script passes to exec the treatment that the script had."""
    if not isinstance(source, str):
        return source
    return compile_hardened(ast.parse(source, "<string>"), "<string>")


def compile_hardened(tree: ast.Module, filename: str) -> CodeType:
    tree = ast.fix_missing_locations(_Hardener().visit(tree))
    return compile(tree, filename, "exec", dont_inherit=True)


def _hook(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load()), list(arguments), [])


class _Hardener(ast.NodeTransformer):
    def __init__(self) -> None:
        self._catchers = 0

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_hook("yield_to_stop")), node.body[0]))
        return node

    def _count_catcher(self, node: ast.AST) -> ast.AST:
        self._catchers += 1
        return self.generic_visit(node)

    def _check_each_pass(self, node: ast.For | ast.While) -> ast.AST:
        """`finally: continue` and `with suppress(...)` swallow a stop without any handler."""
        catchers = self._catchers
        self.generic_visit(node)
        if self._catchers > catchers or isinstance(node, ast.While):
            node.body.insert(0, ast.copy_location(ast.Expr(_hook("yield_to_stop")), node.body[0]))
        return node

    visit_Try = visit_With = _count_catcher
    visit_For = visit_While = _check_each_pass

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        reading = isinstance(node.ctx, ast.Load)
        if node.attr in _GUARDED_NAMES if reading else node.attr not in _UNWATCHED_WRITES:
            check = _hook("before_use" if reading else "before_write", node.value, ast.Constant(node.attr))
            node.value = ast.copy_location(check, node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if name == "exec" and node.args and not isinstance(node.args[0], ast.Starred):
            node.args[0] = _hook("harden", node.args[0])
        elif name == "setattr" and len(node.args) == 3:
            node.args[0] = _hook("before_write", node.args[0], ast.Constant(""))
        return node
