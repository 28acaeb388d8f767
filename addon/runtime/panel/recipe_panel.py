"""The sidebar panel that shows each recipe's values as fields."""

import textwrap
from typing import Any

import bpy

from ..recipes.values import Value
from ..service import Service
from .tweaks import Listed, Problem, Tweaks
from .wrapping import draw_wrapped, lines_of, text_column

_MAX_PROBLEM_LETTERS = 200
# The code is shown whole or not at all, since a yes to part of it would mean little.
_MAX_SHOWN_LINES = 30
_SHOWN_COLUMNS = 90
_PIXELS_PER_LETTER = 7
# What a number and its arrows take of a field, and what a row's half lacks of half the sidebar.
_NUMBER_PIXELS = 60
_HALF_MARGIN_PIXELS = 30
_tweaks: Tweaks


class BURIN_OT_allow_recipe(bpy.types.Operator):
    """Look at this recipe's code, and decide whether it may run"""

    bl_idname = "burin.allow_recipe"
    bl_label = "Let this recipe run?"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    recipe: bpy.props.StringProperty()  # type: ignore[valid-type]

    def invoke(self, context: Any, _event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self, width=_SHOWN_COLUMNS * _PIXELS_PER_LETTER)

    def draw(self, _context: Any) -> None:
        column = self.layout.column(align=True)
        column.label(text="This is Python that came with the file. It can do whatever you can.", icon="ERROR")
        source = _tweaks.recipes[self.recipe].source if self.recipe in _tweaks.recipes else ""
        lines = _wrapped(source.splitlines(), _SHOWN_COLUMNS)
        if len(lines) > _MAX_SHOWN_LINES:
            lines = [f'It is too long to show here. Read "{self.recipe}" in the Text Editor first.']
        code = column.box().column(align=True)
        for line in lines:
            code.label(text=line, translate=False)

    def execute(self, _context: Any) -> Any:
        _tweaks.allow(self.recipe)
        return {"FINISHED"}


class BURIN_OT_overwrite(bpy.types.Operator):
    """Rebuild with that value, and lose the edits that are named here. Undo brings them back"""

    bl_idname = "burin.overwrite"
    bl_label = "Overwrite"
    bl_options = {"INTERNAL"}  # noqa: RUF012

    def execute(self, _context: Any) -> Any:
        _tweaks.overwrite()
        return {"FINISHED"}


class BURIN_PT_recipes(bpy.types.Panel):
    bl_label = "Recipes"
    bl_category = "Burin"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_order = 2

    @classmethod
    def poll(cls, _context: Any) -> bool:
        _tweaks.read()
        return any(listed.values for listed in _tweaks.recipes.values())

    def draw(self, context: Any) -> None:
        for name, listed in _tweaks.recipes.items():
            if listed.values:
                box = self.layout.box()
                _draw_recipe(box, context, name, listed)
                if _tweaks.problem and _tweaks.problem.key[0] == name:
                    _draw_problem(box, context, _tweaks.problem)


def _draw_recipe(layout: Any, context: Any, name: str, listed: Listed) -> None:
    layout.label(text=name, icon="TEXT", translate=False)
    if not listed.trusted:
        layout.operator(BURIN_OT_allow_recipe.bl_idname, text="Review and allow…", icon="LOCKED").recipe = name
    column = layout.column()
    column.enabled = listed.trusted
    for value in listed.values.values():
        if field := _tweaks.fields.property_name((name, value.name)):
            _draw_field(column, context, field, value)


def _draw_field(layout: Any, context: Any, field: str, value: Value) -> None:
    label = value.name.replace("_", " ").strip().capitalize()
    # Blender has no room for a label inside these, so it gets half of the row.
    is_beside = bool(value.choices) or value.kind in ("color", "string")
    half = context.region.width / context.preferences.system.ui_scale / 2 - _HALF_MARGIN_PIXELS
    if value.kind == "vector" or len(lines_of(context, label, taken=half if is_beside else _NUMBER_PIXELS)) > 1:
        layout = layout.column(align=True)
        draw_wrapped(layout, context, label)
        label = ""
    elif is_beside:
        layout = layout.split(factor=0.5)
        layout.label(text=label, translate=False)
        label = ""
    row = layout.row(align=True)
    row.prop(context.window_manager, field, text=label, slider=value.min is not None, translate=False)


def _draw_problem(layout: Any, context: Any, problem: Problem) -> None:
    column = text_column(layout)
    column.alert = True
    for line in problem.lines:
        draw_wrapped(column, context, textwrap.shorten(line, _MAX_PROBLEM_LETTERS, placeholder="…"))
    if problem.is_conflict:
        layout.operator(BURIN_OT_overwrite.bl_idname)


def _wrapped(lines: list[str], width: int) -> list[str]:
    return [part for line in lines for part in textwrap.wrap(line, width)]


_CLASSES = (BURIN_OT_allow_recipe, BURIN_OT_overwrite, BURIN_PT_recipes)


def register(service: Service) -> None:
    global _tweaks
    _tweaks = Tweaks(service)
    for kind in _CLASSES:
        bpy.utils.register_class(kind)


def tick() -> None:
    _tweaks.tick()


def unregister() -> None:
    if BURIN_PT_recipes.is_registered:
        _tweaks.close()
    for kind in _CLASSES:
        if kind.is_registered:
            bpy.utils.unregister_class(kind)
