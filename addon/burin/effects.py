"""Recognising what undo cannot take back. This catches accidents; it is no sandbox."""

import os
import re
from types import ModuleType
from typing import Any, NamedTuple

import bpy


class Effect(NamedTuple):
    kind: str
    detail: str
    # Absolute real paths of the files or folders that are written, deleted or moved (source, then target).
    paths: tuple[str, ...] = ()


FILE_LOADERS = re.compile(
    r"wm\.(open_mainfile|revert_mainfile|read_homefile|read_factory_settings|recover_last_session|recover_auto_save)"
)
_OPERATORS = [
    (FILE_LOADERS, "load"),
    (re.compile(r"wm\.save_(as_)?mainfile"), "save"),
    (re.compile(r"wm\.(quit_blender|window_close)"), "quit"),
    (re.compile(r"(preferences|extensions)\.|wm\.(\w+_userpref|save_homefile)|script\.reload"), "preferences"),
    (re.compile(r"wm\.(url_open|path_open|doc_view)|render\.play_rendered_anim|image\.external_edit"), "process"),
    (
        re.compile(
            r"export_|\w+\.(\w+_)?export(_\w+)?$|image\.(save|unpack)|text\.save|file\.(unpack|delete|directory_new)"
            r"|sound\.(mixdown|unpack)|screen\.screenshot|wm\.save_auto_save|(fluid|dpaint)\.(bake|free)"
            r"|object\.(ocean_bake|multires_external_save)|\w+\.\w*preset_add"
        ),
        "write",
    ),
]
_AUDITED = {
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), "delete"),
    **dict.fromkeys(("os.rename", "shutil.move"), "move"),
    **dict.fromkeys(("open", "os.mkdir", "os.truncate", "os.chmod", "os.link", "os.symlink"), "write"),
    "sqlite3.connect": "write",
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork"), "process"),
    **dict.fromkeys(("os.startfile", "os.kill", "os.killpg", "webbrowser.open"), "process"),
    **dict.fromkeys(("socket.connect", "socket.bind", "socket.sendto"), "network"),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), "network"),
}
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_SECOND_ARGUMENT = {"subprocess.Popen", "socket.connect", "socket.bind", "socket.sendto", "os.link", "os.symlink"}
_WATCHED_CALLS = frozenset(
    "save save_render write unpack draw_handler_add draw_cursor_add subscribe_rna enable disable _exit abort".split()
)
_PREFERENCE_TYPES = ("Preferences", "Theme", "AddonPreferences", "Addon", "KeyMap", "KeyConfig", "UserAssetLibrary")


def of_audit_event(event: str, arguments: tuple[Any, ...]) -> list[Effect]:
    kind = _AUDITED.get(event)
    if kind is None:
        return []
    subject = arguments[event in _SECOND_ARGUMENT] if arguments else event
    if event == "open" and (isinstance(subject, int) or not arguments[2] & _WRITE_FLAGS):
        return []
    if subject in (os.devnull, ":memory:") or (event == "os.mkdir" and os.path.isdir(subject)):
        return []
    if kind == "move":
        paths = os.path.realpath(_text(subject)), os.path.realpath(_text(arguments[1]))
        return [Effect(kind, " → ".join(paths), paths)]
    if kind in ("write", "delete"):
        return [_on_file(kind, _text(subject))]
    return [Effect(kind, _text(subject))]


def _on_file(kind: str, path: str) -> Effect:
    path = os.path.realpath(bpy.path.abspath(path))
    return Effect(kind, path, (path,))


def _text(subject: Any) -> str:
    if isinstance(subject, (list, tuple)):
        return " ".join(map(_text, subject))
    return os.fsdecode(subject) if isinstance(subject, (str, bytes, os.PathLike)) else str(subject)


def of_operator(name: str, options: dict[str, Any]) -> list[Effect]:
    if name in ("render.render", "render.opengl"):
        writes = options.get("write_still") or options.get("animation") or _has_file_output_node()
        return [_on_file("write", bpy.context.scene.render.filepath)] if writes else []
    if name == "object.bake" and options.get("save_mode") == "EXTERNAL":
        return [Effect("write", name)]
    for pattern, kind in _OPERATORS:
        if pattern.match(name):
            path = options.get("filepath") or (kind == "save" and bpy.data.filepath)
            return [_on_file(kind, str(path)) if path and kind in ("write", "save") else Effect(kind, path or name)]
    return []


def _has_file_output_node() -> bool:
    scene = bpy.context.scene
    tree = getattr(scene, "compositing_node_group", None) or getattr(scene, "node_tree", None)
    return tree is not None and any(node.type == "OUTPUT_FILE" for node in tree.nodes)


def may_have_effects(owner: Any, name: str, function: Any) -> bool:
    """A quick look before the arguments are known. If it says no, of_call need not be asked."""
    return name in _WATCHED_CALLS


def of_call(owner: Any, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> list[Effect]:
    """Owner is None where the script calls through an alias."""
    given = options.get("filepath") or (arguments[0] if arguments and isinstance(arguments[0], str) else "")
    if isinstance(owner, bpy.types.ID) and name in ("save", "save_render", "unpack"):
        path = given or getattr(owner, "filepath", "")
        return [_on_file("write", path) if path else Effect("write", f"{owner.name} ({name})")]
    if name == "write" and type(owner) is type(bpy.data.libraries) and owner == bpy.data.libraries:
        return [_on_file("write", given) if given else Effect("write", "a .blend library")]
    if name in ("draw_handler_add", "draw_cursor_add", "subscribe_rna"):
        return [Effect("handler", name)]
    if isinstance(owner, ModuleType):
        if owner.__name__ == "addon_utils":
            return [Effect("preferences", f"{name} an add-on")]
        if owner is os and name in ("_exit", "abort"):
            return [Effect("quit", f"os.{name}")]
    return []


def of_write(owner: Any, name: str) -> list[Effect]:
    if isinstance(owner, bpy.types.bpy_struct) and owner.id_data is None:
        names = [base.__name__ for base in type(owner).__mro__]
        if any(base.startswith(_PREFERENCE_TYPES) for base in names):
            return [Effect("preferences", f"{names[0]}.{name}".rstrip("."))]
    return []
