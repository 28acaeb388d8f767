"""Importing the code that clients send. Each build is a package of its own, named by its hash."""

import importlib
import importlib.abc
import importlib.machinery
import sys
from types import ModuleType
from typing import Any

# Below the add-on's own name, or Blender would flag the extension for leaving modules elsewhere.
_PREFIX = f"{__package__}.build_"


class Loader(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self) -> None:
        self.builds: list[str] = []
        self._sources: dict[str, str] = {}
        self._packages: set[str] = set()

    def add(self, build: str, files: dict[str, str]) -> None:
        """Files are sources by slash-separated path. Nothing runs until it is imported."""
        if build in self.builds:
            return
        for path, source in {"__init__.py": "", **files}.items():
            name = f"{_PREFIX}{build}.{path.removesuffix('.py').replace('/', '.')}"
            if name.endswith(".__init__"):
                name = name.removesuffix(".__init__")
                self._packages.add(name)
            self._sources[name] = source
        self.builds.append(build)
        if self not in sys.meta_path:
            sys.meta_path.append(self)

    def load(self, build: str, module: str) -> Any:
        return importlib.import_module(f"{_PREFIX}{build}.{module}")

    def close(self) -> None:
        """Forget all builds, so that an add-on that is enabled again starts afresh."""
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        for name in self._sources:
            sys.modules.pop(name, None)

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if fullname not in self._sources:
            return None
        return importlib.machinery.ModuleSpec(fullname, self, is_package=fullname in self._packages)

    def get_source(self, fullname: str) -> str:
        return self._sources[fullname]

    def exec_module(self, module: ModuleType) -> None:
        filename = f"<{module.__name__.removeprefix(_PREFIX).partition('.')[2]}>"
        exec(compile(self._sources[module.__name__], filename, "exec", dont_inherit=True), module.__dict__)
