"""Whether the user's preferences allow an edit to be taken back."""

import bpy

# A baseline, the turn, a scratch step for rollback, and the step under them.
MIN_STEPS = 4


def undo_problem() -> str:
    """With Global Undo off a push still reports success, so only the preferences tell."""
    edit = bpy.context.preferences.edit
    if not edit.use_global_undo:
        return "Global Undo is off"
    if edit.undo_steps < MIN_STEPS:
        return f"Undo Steps is {edit.undo_steps}, and at least {MIN_STEPS} are needed"
    return ""
