"""What one call wrote, noted before each write happens.

This record decides whether the call gets an undo step or a rollback. Snapshots only describe the change.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from typing import Any, Protocol

import bpy

from ..common.datablocks import embedded_owners, is_interface, is_temporary, kind_of, related, uid
from ..receipt.journal import Journal
from ..receipt.ledger import RescanHints, Scope
from ..undo.editor import Editor
from ..undo.pixels import PixelCopies
from .frame_visit import FrameVisit
from .interface import InterfaceChanges
from .reach import Reach

_JOURNAL_ROOM = 32
# Undo leaves linked data and parts of a scene alone, so there the journal is what puts values back.
_JOURNAL_ROOM_OUTSIDE_UNDO = 4096
_MAX_REFRESHED = 400
_MAX_LISTED = 10
_MAX_NAMED_OBJECTS = 200  # each look-up by name walks the list of objects
# Comparing the scene shows all that these do.
_CHECKED_OPERATORS = {"object.mode_set", "object.editmode_toggle", "object.posemode_toggle", "object.select_all"}
_GEOMETRY_TYPES = ("Mesh", "Curves", "PointCloud", "GreasePencil")
_REMOVING_METHODS = {"remove", "batch_remove", "orphans_purge", "user_remap", "user_clear", "make_local"}
# Of those, these can change a datablock in ways that no snapshot shows.
_UNDESCRIBED_METHODS = {"user_clear", "make_local"}


class RunningCall(Protocol):
    def require_step(self) -> None:
        """Return only if an undo step holds the scene as it is."""

    def own_work(self) -> AbstractContextManager[None]:
        """Surrounds Burin's work in the middle of a script, so that it is neither stopped nor guarded."""

    def ask_about_pixels(self, image: str) -> None:
        """Return only if the user lets the call go on without a copy of this image's unsaved pixels."""

    def forbid_second_run(self) -> None:
        """The script is about to do what a rollback may leave behind, so a question must pause it."""


class Writes:
    def __init__(self, editor: Editor, call: RunningCall) -> None:
        self._editor, self._call = editor, call
        # Whether the call got as far as a write, and so has a step under it.
        self.begun = False
        self.forget()

    def forget(self) -> None:
        """Start afresh, because the call has loaded another file."""
        self.journals: dict[int, Journal] = {}
        self.pixels = PixelCopies(self._editor.pixel_store)
        self.hints = RescanHints()
        # The code that ran out of the hooks' sight: operators, the kit, other people's modules.
        self.unseen: dict[str, None] = {}
        self.interface = InterfaceChanges()
        self.removed = False
        self._visit: FrameVisit | None = None
        self._fully_noted: Any = None
        self._snapshots_are_older_than_writes = False
        self._embedded: dict[int, tuple[Any, str]] | None = None

    def assignment(self, owner: Any, name: str) -> None:
        block = owner.id_data
        if block is self._fully_noted and block is not None:  # the rest of a loop over a mesh's vertices
            return
        if is_interface(block):
            self._call.require_step()  # or else a later write might make the script start again
            self.interface.note_assignment(owner, name)
            return
        if name == "frame_current" and self._visits_frame(owner, name):
            return
        if name == "active" and owner == bpy.context.view_layer.objects:
            self._begin([])  # the ledger compares the selection
            return
        journal, prefix = self._journal_of(owner, name)
        if journal:
            journal.note_assignment(owner, name, prefix)
            self._fully_noted = block if journal.is_full else None

    def call(self, owner: Any, name: str, given: tuple[Any, ...]) -> None:
        """A method of Blender's data that may write."""
        if isinstance(owner, bpy.types.Context):
            # A copy of the context can hold dead references, which isinstance would follow.
            self.hints.blocks.update(uid(value) for value in given if issubclass(type(value), bpy.types.ID))
            return
        if name == "frame_set" and self._visits_frame(owner, name):
            return
        block = owner.id_data
        if is_interface(block):
            self._call.require_step()
            self.interface.note_lasting(f"{type(owner).__name__}.{name}")
        elif name == "select_set" and not _names_another_view_layer(given):
            self._begin([])
        elif block is None or (owner == block and name in ("copy", *_REMOVING_METHODS)):
            if name in _UNDESCRIBED_METHODS:
                self._note_call(owner, name)
            self._add_or_remove(owner, name, given)
        elif name == "hide_set" and not _names_another_view_layer(given):
            self._journal_of(owner, name, with_related=True)  # the snapshot shows all that this one does
        else:
            self._note_call(owner, name)

    def _note_call(self, owner: Any, name: str) -> None:
        journal, _ = self._journal_of(owner, name, with_related=True)
        if journal:
            journal.note_call(name)
            self._keep_pixels([owner])

    def unknown(self, label: str, anywhere: bool, given: tuple[Any, ...] = ()) -> None:
        """Code whose writes the hooks do not see. Unless anywhere, it keeps to its arguments and what is reported."""
        self._prepare_for_unseen(label, Reach.ANYTHING if anywhere else Reach.REPORTED, given)
        self.hints.scope = max(self.hints.scope, Scope.UNEVALUATED)

    def operator(self, name: str, reach: Reach, run: Callable[[], Any]) -> Any:
        label = f"bpy.ops.{name}"
        ran_before = label in self.unseen
        self._prepare_for_unseen(label, reach)
        result = run()
        if not ran_before and (name in _CHECKED_OPERATORS or "CANCELLED" in result):
            self.unseen.pop(label, None)
        return result

    def _visits_frame(self, owner: Any, name: str) -> bool:
        """Until a script writes, a change of frame may yet turn out to be a mere look at that frame."""
        if self.begun or owner != bpy.context.scene or (self._visit and owner != self._visit.scene):
            return False
        self._visit = self._visit or FrameVisit()
        self._visit.before_change(name)
        return True

    def end_frame_visit(self, succeeded: bool) -> None:
        """The script has ended. If all that it did was to go to another frame and stay there, that is its write."""
        visit, self._visit = self._visit, None
        if not visit:
            return
        if not succeeded or visit.only_looked:
            visit.take_back()
            return
        if not self._editor.protected:
            frame, subframe = visit.take_back()
            self._editor.open()
            visit.scene.frame_set(frame, subframe=subframe)
        self.begun = True
        self._count_as_write(visit)

    def _count_as_write(self, visit: FrameVisit) -> None:
        self.hints.blocks.add(uid(visit.scene))  # or else its new frame would pass for the user's doing
        if visit.called_frame_set:
            self._note_call(visit.scene, "frame_set")

    def _begin(self, blocks: list[Any]) -> None:
        """Have a step under the call, and snapshots of these datablocks that hold the user's latest edits."""
        if not self.begun:
            self._call.require_step()
            self.begun = True
            visit, self._visit = self._visit, None
            if visit:
                self._count_as_write(visit)
        fresh = [block for block in blocks if uid(block) not in self.hints.blocks]
        can_refresh = not self._snapshots_are_older_than_writes and len(self.hints.blocks) < _MAX_REFRESHED
        refreshed = [block for block in fresh if block.library or (can_refresh and self._may_refresh(block))]
        self.hints.blocks.update(map(uid, fresh))
        if refreshed:
            with self._call.own_work():
                self._editor.refresh(refreshed)

    def _may_refresh(self, block: Any) -> bool:
        # Reading geometry may move the arrays that the script points into. Blender reports its edits anyway.
        if kind_of(block).startswith(_GEOMETRY_TYPES):
            return False
        # An earlier write may show in this datablock, as a mesh's materials do in its object.
        return not any(uid(other) in self.journals for other in related(block))

    def _journal_of(self, owner: Any, name: str, with_related: bool = False) -> tuple[Journal | None, str]:
        """Get ready for a write to the owner's datablock. There is no journal for data that is not the file's."""
        block, prefix = owner.id_data, ""
        if block is None:
            if isinstance(owner, bpy.types.BlendData):
                self.interface.note_assignment(owner, name)
            return None, ""
        if block.is_embedded_data:
            self._embedded = self._embedded or embedded_owners()
            if block.is_evaluated or uid(block) not in self._embedded:  # the latter is newer than the call's start
                return None, ""
            block, prefix = self._embedded[uid(block)]
        journal = self.journals.get(uid(block)) or self._open_journal(block)
        if journal and with_related:
            self._begin(related(block))
        return journal, prefix

    def _open_journal(self, block: Any) -> Journal | None:
        if block.is_evaluated or (not self.begun and is_temporary(block)):
            return None
        self._begin([block])
        if block.library:
            self._call.forbid_second_run()
        if isinstance(block, bpy.types.Image):
            self._keep_pixels([block])
        elif isinstance(block, bpy.types.NodeTree):  # a group's sockets show in every tree that uses it
            self._snapshots_are_older_than_writes = True
        outside_undo = block.library or isinstance(block, bpy.types.Scene)
        journal = self.journals[uid(block)] = Journal(_JOURNAL_ROOM_OUTSIDE_UNDO if outside_undo else _JOURNAL_ROOM)
        return journal

    def _add_or_remove(self, owner: Any, name: str, given: tuple[Any, ...]) -> None:
        if name not in _REMOVING_METHODS:
            self._begin([])
            return
        blocks = list(_blocks_in((owner, *given)))
        self._begin([block for block in blocks if block.library])
        self.removed = self._snapshots_are_older_than_writes = True
        self.hints.scope = max(self.hints.scope, Scope.UNEVALUATED)
        all_named = blocks and not any(isinstance(block, bpy.types.Library) for block in blocks)
        self._keep_pixels(blocks if all_named else bpy.data.images)

    def _prepare_for_unseen(self, label: str, reach: Reach, given: tuple[Any, ...] = ()) -> None:
        named = [bpy.data.objects.get(name) for name in islice(_names_in(given), _MAX_NAMED_OBJECTS)]
        blocks = [*_blocks_in(given), *filter(None, named)]
        self._begin([member for block in blocks for member in (block, *related(block))])
        self._snapshots_are_older_than_writes = self.hints.unseen_code = True
        if len(self.unseen) < _MAX_LISTED:
            self.unseen[label] = None
        if reach is not Reach.REPORTED:
            self.hints.scope = Scope.EVERYTHING
            self.interface.let_go()
        if reach is Reach.ANYTHING:
            self._keep_pixels(bpy.data.images)

    def _keep_pixels(self, blocks: Iterable[Any]) -> None:
        for image in blocks:
            if not isinstance(image, bpy.types.Image):
                continue
            self.pixels.note_if_unsaved(image)
            if self.pixels.needs_copy(image):
                with self._call.own_work():
                    kept = self.pixels.keep(image)
                if not kept:
                    self._call.ask_about_pixels(image.name)


def _names_another_view_layer(given: Iterable[Any]) -> bool:
    """Snapshots hold what is hidden and selected only for the present one."""
    return any(isinstance(value, bpy.types.ViewLayer) and value != bpy.context.view_layer for value in given)


def _flattened(given: Iterable[Any]) -> Iterator[Any]:
    for value in given:
        if isinstance(value, (list, tuple, set, bpy.types.bpy_prop_collection)):
            yield from value
        else:
            yield value


def _blocks_in(given: Iterable[Any]) -> Iterator[Any]:
    for value in _flattened(given):
        block = value.id_data if isinstance(value, bpy.types.bpy_struct) else None
        if block is not None and not is_interface(block):
            yield embedded_owners().get(uid(block), (block,))[0] if block.is_embedded_data else block


def _names_in(given: Iterable[Any]) -> Iterator[str]:
    return (value for value in _flattened(given) if isinstance(value, str) and value.isprintable())
