"""Loading the kit that a client sends. Clients of different builds each get their own."""

import importlib
import importlib.abc
import importlib.machinery
import sys
from types import ModuleType
from typing import Any

from .endpoint import Refusal

# Below the add-on's own name, or Blender would flag the extension for leaving modules elsewhere.
_PREFIX = f"{__package__}.kit_"


class Kits(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self) -> None:
        self._sources: dict[str, str] = {}
        self.hashes: list[str] = []

    def install(self, digest: str, files: dict[str, str]) -> None:
        """Lay the kit beside this package, as in the source tree, so that it can import `..burin`."""
        if digest in self.hashes:
            return
        root = _PREFIX + digest
        self._sources[root] = ""
        for filename, source in files.items():
            self._sources[f"{root}.kit.{filename.removesuffix('.py')}".removesuffix(".__init__")] = source
        for name, module in list(sys.modules.items()):
            if (name + ".").startswith(f"{__package__}.") and not name.startswith(_PREFIX):
                sys.modules[f"{root}.burin{name.removeprefix(__package__)}"] = module
        if self not in sys.meta_path:
            sys.meta_path.append(self)
        self.hashes.append(digest)

    def module(self, digest: object, name: str = "") -> Any:
        if digest not in self.hashes:
            raise Refusal("no_kit", "the kit has not been sent")
        full_name = f"{_PREFIX}{digest}.kit.{name}".rstrip(".")
        return sys.modules.get(full_name) or importlib.import_module(full_name)

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        if fullname not in self._sources:
            return None
        return importlib.machinery.ModuleSpec(fullname, self, is_package=fullname.removeprefix(_PREFIX).count(".") < 2)

    def get_source(self, fullname: str) -> str:
        return self._sources[fullname]

    def exec_module(self, module: ModuleType) -> None:
        filename = f"<{module.__name__.removeprefix(_PREFIX).partition('.')[2]}>"
        exec(compile(self._sources[module.__name__], filename, "exec"), module.__dict__)
