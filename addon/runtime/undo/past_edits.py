"""Carrying into the present what another add-on changed while a comparison showed the past."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import bpy

from ..common.datablocks import with_uids
from ..merge import identities
from ..merge.deltas import Delta
from ..merge.library import Library
from ..merge.parts import Conflict
from ..merge.taking_back import take_back
from .editor import Editor
from .modes import leave_all_modes
from .rereading import reread


class PastEdit(NamedTuple):
    # It leads from the edited past to the past as it was, so taking it back makes the edit again.
    reverse: Delta
    # A .blend file with the edited datablocks.
    path: Path
    names: list[str]


def lift(editor: Editor, new_path: Callable[[], Path]) -> PastEdit | None:
    """Take out of the scene what no step holds, if there is any such thing."""
    ledger = editor.ledger
    bpy.context.view_layer.update()
    if ledger.has_updates:
        leave_all_modes()
    receipt, _ = ledger.compare(None)
    changes = dict(receipt.changes)  # explain leaves out what only a merge needs, such as a collection's members
    ledger.explain(receipt)
    names = [change.name for change in receipt.changes.values() if change.details.keys() != {"frame_current"}]
    if not names:
        return None
    edited = {key: ledger.records.get(key) for key in changes}
    try:
        path = _write({key: change.kind for key, change in changes.items()}, new_path())
    finally:
        # A snapshot from before the edit may be out of date, so the step itself says what there was.
        is_exact = reread(editor.steps)
    ledger.unreported |= changes.keys()
    ledger.sync()
    reverse = Delta({key: [(edited[key], ledger.records.get(key))] for key in changes}, incomplete=not is_exact)
    if is_exact and not reverse.entries():
        path.unlink()
        return None
    return PastEdit(reverse, path, names)


def make_again(editor: Editor, edit: PastEdit) -> bool:
    """Merge the edit into the present. If that fails, nothing has changed and the edit's file stays."""
    editor.open_for_script(may_write=True)
    try:
        with Library(edit.path) as library:
            take_back(edit.reverse, library)
    except Conflict:
        return False
    except Exception:
        traceback.print_exc()
        if editor.protected:
            editor.roll_back_keeping_redo()
        return False
    finally:
        editor.ledger.unreported |= identities.take_written()
        editor.return_mode()
    edit.path.unlink()
    editor.open_for_script(may_write=True)  # gives the edit a step, unless that would cost the redo history
    return True


def _write(kinds: dict[int, str], path: Path) -> Path:
    # Shape keys can only be saved with their mesh.
    blocks = {block.user if isinstance(block, bpy.types.Key) else block for block in with_uids(kinds).values()}
    bpy.data.libraries.write(str(path), blocks, path_remap="NONE", fake_user=True)
    path.chmod(0o600)
    return path
