"""Undoing and redoing whole turns on request."""

from collections.abc import Iterable

from ..common.link import Message, Refusal
from .editor import BASELINE, Editor
from .modes import switch_names
from .steps import Stack, require_undo
from .turns import Turn

_MAX_NAMED = 5


def undo(editor: Editor, count: int, force: bool) -> Message:
    require_undo()
    editor.observe()
    stack = editor.steps.read()
    applied = [turn for turn in editor.turns.stepped() if turn.status != "undone"]
    if not applied:
        raise Refusal("nothing", "there is no turn to undo")
    applied.sort(key=lambda turn: max(_applied(turn, stack), default=-1), reverse=True)
    chosen = applied[:count]
    if any(min(_applied(turn, stack), default=0) == 0 for turn in chosen):
        raise Refusal("left_stack", "the turn has left Blender's undo history")
    first = min(_applied(turn, stack)[0] for turn in chosen)
    others = _others(editor, stack, _edits(editor, stack, range(first, stack.active + 1)), chosen) + _unpushed(editor)
    if others and not force:
        raise Refusal("others", "other edits would be undone too", others=others)
    if editor.has_unpushed_work():
        # Redo can bring them back only from a step.
        under = stack.steps[first - 1]
        editor.open()
        steps = editor.steps.read().steps
        if under not in steps:
            raise Refusal("left_stack", "the turn has left Blender's undo history")
        first = steps.index(under) + 1
    return _move(editor, first - 1, chosen, others)


def redo(editor: Editor, force: bool) -> Message:
    require_undo()
    editor.observe()
    stack = editor.steps.read()
    ahead = editor.turns.ahead(stack)
    if not ahead:
        raise Refusal("nothing", "there is no turn to redo")
    turn = min(ahead, key=lambda turn: turn.positions(stack)[-1])
    if (lost := _unpushed(editor)) and not force:
        raise Refusal("others", "edits that no undo step holds would be lost", others=lost)
    last = turn.positions(stack)[-1]
    # The user's steps that went with the turn come back with it.
    while last + 1 < len(stack.steps) and not any(other.owns(stack.steps[last + 1]) for other in ahead):
        last += 1
    if stack.steps[last] != editor.undone_from:
        last = turn.positions(stack)[-1]
    others = _others(editor, stack, _edits(editor, stack, range(stack.active + 1, last + 1)), [turn])
    return _move(editor, last, [turn], others)


def rewind(editor: Editor, turn: Turn) -> bool:
    """Take a turn back as if it had done nothing yet. False, with nothing done, if other work would go too."""
    if not turn.status:
        return True
    require_undo()
    editor.observe()
    stack = editor.steps.read()
    first = min(_applied(turn, stack), default=0)
    if not first or _others(editor, stack, range(first, len(stack.steps)), [turn]) or _unpushed(editor):
        return False
    editor.steps.move_to(first - 1)
    editor.adopt_active_step()
    editor.drop_redo()
    editor.turns.start_over(turn)
    return True


def _applied(turn: Turn, stack: Stack) -> list[int]:
    return [position for position in turn.positions(stack) if position <= stack.active]


def _edits(editor: Editor, stack: Stack, span: range) -> list[int]:
    """Leave out the steps in which the user only went from one mode to another."""
    switches, with_edits = switch_names(), editor.steps_with_edits(stack)
    return [index for index in span if stack.steps[index].name not in switches or stack.steps[index] in with_edits]


def _others(editor: Editor, stack: Stack, span: Iterable[int], turns: list[Turn]) -> list[str]:
    steps = [stack.steps[index] for index in span if stack.steps[index] not in editor.mode_steps]
    foreign = [step for step in steps if not step.hidden and not any(turn.owns(step) for turn in turns)]
    return ["edits made outside Burin" if step.name == BASELINE else step.name for step in foreign]


def _unpushed(editor: Editor) -> list[str]:
    if not editor.has_unpushed_work():
        return []
    changes = list(editor.unpushed.changes.values())[:_MAX_NAMED]
    return [f"{change.name} {change.verb} by a script" for change in changes]


def _move(editor: Editor, index: int, turns: list[Turn], others: list[str]) -> Message:
    editor.turns.end_all("undo")
    start = editor.steps.read()
    if index < start.active and editor.undone_from not in start.steps[start.active + 1 :]:  # not a second undo
        editor.undone_from = start.top
    editor.steps.move_to(index)
    editor.adopt_active_step()
    moved = [{"id": turn.id, "prompt": turn.prompt, "status": turn.status, "outside": turn.outside} for turn in turns]
    return {"turns": moved, "others": others}
