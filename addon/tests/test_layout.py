"""The shape that docs/architecture.md describes."""

import ast
import graphlib
from collections import defaultdict
from pathlib import Path

ADDON = Path(__file__).parents[1]


def package_imports():
    """For each package, such as "kit.looks", the packages that it imports. A top-level module counts as its own."""
    found = defaultdict(set)
    for path in (path for top in ("burin", "runtime", "kit") for path in (ADDON / top).rglob("*.py")):
        parts = path.relative_to(ADDON).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = (*parts[: -node.level], *(node.module.split(".") if node.module else ()))
                found[".".join(parts[:2])] |= {".".join((*base, alias.name)[:2]) for alias in node.names}
    return {package: imported - {package} for package, imported in found.items()}


def test_imports_run_one_way():
    graphlib.TopologicalSorter(package_imports()).prepare()  # raises an error that lists the cycle


def test_the_three_parts_keep_apart():
    allowed = {"burin": ("burin",), "runtime": ("runtime",), "kit": ("kit", "runtime.common")}
    for package, imported in package_imports().items():
        assert not {name for name in imported if not name.startswith(allowed[package.partition(".")[0]])}, package


def test_what_users_install_is_small():
    assert sum(len(path.read_bytes().splitlines()) for path in (ADDON / "burin").glob("*.*")) < 800
