"""Classes, properties, menu entries and driver functions that a script adds to Blender or takes from it."""

import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import bpy

from ..effects.effect import Effect

# Beside datablocks, these take properties.
_PROPERTY_OWNERS = "Bone BoneCollection EditBone Node PoseBone Sequence Strip TimelineMarker ViewLayer".split()
_PROPERTY = vars(bpy.props)["_PropertyDeferred"]
_OWNER_TYPES = [bpy.types.ID, *(getattr(bpy.types, name) for name in _PROPERTY_OWNERS if hasattr(bpy.types, name))]
# The base of menus, panels and headers. Its append, prepend and remove all begin with _dyn_ui_initialize.
_EXTENSIBLE: Any = next(base for base in bpy.types.Menu.__mro__ if "_dyn_ui_initialize" in vars(base))


class Registrations:
    def __init__(self) -> None:
        self.start_over()

    def start_over(self) -> None:
        self._was_registered: dict[Any, bool] = {}
        self._earlier_entries: dict[Any, list[Any]] = {}
        self._earlier_attributes = {owner: vars(owner).copy() for owner in _property_owners()}
        self._earlier_drivers = dict(bpy.app.driver_namespace)
        self._earlier_addons = set(bpy.context.preferences.addons.keys())

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        utils: Any = bpy.utils
        register, unregister = utils.register_class, utils.unregister_class
        find_entries = vars(_EXTENSIBLE)["_dyn_ui_initialize"]

        def note_entries(menu: Any) -> Any:
            entries = find_entries.__func__(menu)
            self._earlier_entries.setdefault(menu, list(entries))
            return entries

        utils.register_class, utils.unregister_class = self._noting(register), self._noting(unregister)
        _EXTENSIBLE._dyn_ui_initialize = classmethod(note_entries)
        try:
            yield
        finally:
            utils.register_class, utils.unregister_class = register, unregister
            _EXTENSIBLE._dyn_ui_initialize = find_entries

    def _noting(self, change: Callable[[Any], None]) -> Callable[[Any], None]:
        def noted(cls: Any) -> None:
            if isinstance(cls, type) and hasattr(cls, "is_registered"):
                # Registering a class unregisters an earlier one of the same name.
                for affected in (*_namesakes(cls), cls):
                    self._was_registered.setdefault(affected, affected.is_registered)
            change(cls)

        return noted

    def settle(self, keep: bool) -> list[Effect]:
        """Return what stays. An add-on that was switched on or off keeps its parts, and has its own effect."""
        if self._earlier_addons != set(bpy.context.preferences.addons.keys()):
            return []
        if not keep:
            self._take_back()
        return self._effects()

    def _effects(self) -> list[Effect]:
        added: list[str] = []
        removed: list[str] = []
        for cls in self._changed_classes():
            (added if cls.is_registered else removed).append(f"class {_identifier(cls)}")
        for owner, name, _ in self._changed_properties():
            (added if name in vars(owner) else removed).append(f"property {owner.__name__}.{name}")
        for menu, earlier in self._earlier_entries.items():
            entries = menu._dyn_ui_initialize()
            added += [_entry_name(menu, entry) for entry in entries if entries.count(entry) > earlier.count(entry)]
            removed += [_entry_name(menu, entry) for entry in earlier if entry not in entries]
        for name, value in bpy.app.driver_namespace.items():
            if self._earlier_drivers.get(name) is not value:
                added.append(f"{name} for drivers")
        details = added + [f"the removal of {detail}" for detail in removed if detail not in added]
        return [Effect("register", detail) for detail in dict.fromkeys(details)]

    def _take_back(self) -> None:
        """Properties refer to classes, so they go first and come back last."""
        for menu, earlier in self._earlier_entries.items():
            menu._dyn_ui_initialize()[:] = earlier
        properties, classes = self._changed_properties(), self._changed_classes()
        for owner, name, _ in properties:
            if name in vars(owner):
                _attempt(delattr, owner, name)
        for cls in reversed(classes):
            if cls.is_registered:
                _attempt(bpy.utils.unregister_class, cls)
        for cls in reversed(classes):
            if self._was_registered[cls]:
                _attempt(bpy.utils.register_class, cls)
        for owner, name, earlier_property in properties:
            if earlier_property is not None:
                _attempt(setattr, owner, name, earlier_property)
        drivers = bpy.app.driver_namespace
        for name in drivers.keys() - self._earlier_drivers.keys():
            del drivers[name]
        drivers.update(self._earlier_drivers)

    def _changed_classes(self) -> list[Any]:
        return [cls for cls, was_registered in self._was_registered.items() if cls.is_registered != was_registered]

    def _changed_properties(self) -> list[tuple[Any, str, Any]]:
        """Return each owner and name, with the earlier property or None."""
        changed = []
        for owner in _property_owners():
            earlier, now = self._earlier_attributes.get(owner, {}), vars(owner)
            if now == earlier:
                continue
            for name in sorted(earlier.keys() | now.keys()):
                old, new = earlier.get(name), now.get(name)
                if old is not new and _PROPERTY in (type(old), type(new)):
                    changed.append((owner, name, old))
        return changed


def _property_owners() -> list[Any]:
    return _OWNER_TYPES + bpy.types.ID.__subclasses__()


def _identifier(cls: Any) -> str:
    return str(getattr(cls, "bl_idname", "") or cls.__name__)


def _namesakes(cls: Any) -> list[Any]:
    bases = [base for base in cls.__mro__[1:] if getattr(bpy.types, base.__name__, None) is base]
    name = _identifier(cls)
    siblings = bases[0].__subclasses__() if bases else []
    return [other for other in siblings if _identifier(other) == name and getattr(other, "is_registered", False)]


def _entry_name(menu: Any, entry: Any) -> str:
    return f"entry {getattr(entry, '__name__', entry)} in {menu.__name__}"


def _attempt(step: Callable[..., Any], *arguments: Any) -> None:
    """A class runs its own code when it is unregistered. If that fails, the class stays and the receipt names it."""
    try:
        step(*arguments)
    except Exception:
        traceback.print_exc(file=sys.stderr)
