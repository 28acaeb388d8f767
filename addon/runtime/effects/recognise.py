"""Recognising what undo cannot take back. This catches accidents; it is no sandbox."""

import functools
import os
import sys
from types import ModuleType
from typing import Any

import bpy

from . import cache_effects, function_effects, library_effects
from .effect import Effect, on_each
from .operators import FILE_LOADERS, of_operator

__all__ = ["FILE_LOADERS", "Effect", "may_have_effects", "of_audit_event", "of_call", "of_operator", "of_write"]

_AUDITED = {
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), "delete"),
    **dict.fromkeys(("os.rename", "shutil.move"), "move"),
    **dict.fromkeys(("open", "os.mkdir", "os.truncate", "os.chmod", "os.link", "os.symlink"), "write"),
    "sqlite3.connect": "write",
    # From Python 3.12 on, shutil copies on Windows without opening the files.
    **dict.fromkeys(("_winapi.CopyFile2", "_winapi.CreateJunction"), "write"),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork"), "process"),
    **dict.fromkeys(("os.startfile", "os.kill", "os.killpg", "webbrowser.open"), "process"),
    **dict.fromkeys(("socket.connect", "socket.bind", "socket.sendto"), "network"),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), "network"),
}
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_SECOND_ARGUMENT = {
    *("subprocess.Popen", "socket.connect", "socket.bind", "socket.sendto", "os.link", "os.symlink"),
    *("_winapi.CopyFile2", "_winapi.CreateJunction"),
}
# Where the arguments of an event hold the open folder that each path is relative to.
_FOLDER_ARGUMENTS = {"os.remove": (1,), "os.rmdir": (1,), "os.mkdir": (2,), "os.rename": (2, 3)}
_HANDLER_CALLS = frozenset(("draw_handler_add", "draw_cursor_add", "subscribe_rna"))
_MODULE_CALLS = {
    "enable": Effect("preferences", "enable an add-on"),
    "disable": Effect("preferences", "disable an add-on"),
    "disable_all": Effect("preferences", "disable all add-ons"),
    "reset_all": Effect("preferences", "reset all add-ons"),
    "_exit": Effect("quit", "os._exit"),
    "abort": Effect("quit", "os.abort"),
}
_MODULES = ("addon_utils", "os", os.name)
_WATCHED_CALLS = _HANDLER_CALLS | _MODULE_CALLS.keys() | function_effects.NAMES
_PREFERENCE_TYPES = (
    *("Preferences", "Theme", "AddonPreferences", "Addon", "KeyMap", "KeyConfig", "UserAssetLibrary"),
    *("UserExtensionRepo", "UserSolidLight", "PathCompare", "ScriptDirectory", "WalkNavigation"),
)
# Assigning to these makes Blender delete a cache from the disk.
_FLUID_RESETS = frozenset("cache_type cache_data_format cache_mesh_format cache_noise_format domain_type".split())


def of_audit_event(event: str, arguments: tuple[Any, ...]) -> list[Effect]:
    kind = _AUDITED.get(event)
    if kind is None:
        return []
    subject = arguments[event in _SECOND_ARGUMENT] if arguments else event
    if event == "open" and (isinstance(subject, int) or not arguments[2] & _WRITE_FLAGS):
        return []
    if kind not in ("write", "delete", "move"):
        return [Effect(kind, _text(subject))]
    if os.path.normcase(_text(subject)) in (os.devnull, ":memory:", ""):
        return []
    folders = [arguments[position] for position in _FOLDER_ARGUMENTS.get(event, ())] or [None, None]
    if kind == "move":
        paths = _entry_path(subject, folders[0]), _entry_path(arguments[1], folders[1])
        return [Effect(kind, " → ".join(paths), paths)]
    path = _entry_path(subject, folders[0])
    if kind == "delete":
        return [Effect(kind, path, (path,))]
    return [] if event == "os.mkdir" and os.path.isdir(path) else on_each(kind, [path])


def _entry_path(path: Any, open_folder: int | None) -> str:
    """Deleting or moving a link leaves its target alone, so only the folder is resolved."""
    text = _text(path)
    if sys.platform == "win32":
        text = os.path.abspath(_without_long_prefix(text))  # which also drops the dots and spaces that Windows ignores
    folder, name = os.path.split(os.path.join(_folder_path(open_folder), text.rstrip(os.sep) or os.sep))
    entry = os.path.normpath(os.path.join(os.path.realpath(folder), name))
    if sys.platform == "win32" and os.path.lexists(entry) and not os.lstat(entry).st_reparse_tag:
        return os.path.realpath(entry)  # as the disk spells it
    return entry


def _without_long_prefix(path: str) -> str:
    """Windows takes a path with and without this prefix for the same file."""
    if path.startswith("\\\\?\\UNC\\"):
        return "\\" + path.removeprefix("\\\\?\\UNC")
    return path.removeprefix("\\\\?\\")


def _folder_path(descriptor: int | None) -> str:
    """shutil.rmtree names each file relative to a folder that it holds open."""
    if descriptor is None or descriptor < 0:
        return ""
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return f"/proc/self/fd/{descriptor}"


def _text(subject: Any) -> str:
    if isinstance(subject, (list, tuple)):
        return " ".join(map(_text, subject))
    return os.fsdecode(subject) if isinstance(subject, (str, bytes, os.PathLike)) else str(subject)


def may_have_effects(owner: Any, name: str, function: Any) -> bool:
    """A quick look before the arguments are known. Ask of_call only if this says yes."""
    if library_effects.is_writer(owner, name):
        return True
    if name not in _WATCHED_CALLS:
        return owner is None and function_effects.is_blender_function(function) and function_effects.is_judged(function)
    if name in _MODULE_CALLS:
        return getattr(function, "__module__", "") in _MODULES
    return name in _HANDLER_CALLS or function_effects.is_judged(function)


def of_call(owner: Any, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    """Owner is None where the script calls through an alias."""
    if library_effects.is_writer(owner, name):
        return library_effects.of_writer(owner, name, arguments, options)
    if name in _HANDLER_CALLS:
        return [Effect("handler", name)]
    if name in _MODULE_CALLS:
        is_theirs = owner is None or (isinstance(owner, ModuleType) and owner.__name__ in _MODULES)
        return [_MODULE_CALLS[name]] if is_theirs else []
    return function_effects.of_function(owner, name, arguments, options)


def of_write(owner: Any, name: str) -> list[Effect]:
    struct: Any = type(owner)
    if not isinstance(owner, bpy.types.bpy_struct):
        return []
    # A bone keeps its own colours in a type that themes use too.
    if _is_preference(struct) and not isinstance(owner.id_data, (bpy.types.Armature, bpy.types.Object)):
        return [Effect("preferences", f"{type(owner).__name__}.{name}".rstrip("."))]
    if name == "use_disk_cache" and isinstance(owner, bpy.types.PointCache):
        return [] if owner.is_baked else cache_effects.point_cache_loss(owner)
    if name == "name" and isinstance(owner, bpy.types.PointCache):  # Blender renames its files too
        return [
            Effect("move", f"{files.detail} to the cache's new name") for files in cache_effects.point_cache_loss(owner)
        ]
    if name in _FLUID_RESETS and isinstance(owner, bpy.types.FluidDomainSettings):
        return cache_effects.fluid_loss(owner)
    return []


@functools.lru_cache(maxsize=512)
def _is_preference(struct: Any) -> bool:
    return any(base.__name__.startswith(_PREFERENCE_TYPES) for base in struct.__mro__)
