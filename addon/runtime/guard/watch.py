"""Watching one script: finds its effects outside undo, and keeps it off the undo stack."""

import contextlib
import functools
import io
import os
import re
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from typing import Any

import bpy

from ..common.link import Message
from ..effects import recognise
from ..effects.recognise import Effect
from ..files import putback
from ..stop import Stopped, Stopper
from ..undo.turns import Turn
from .approval import Approval
from .leftovers import Leftovers
from .permit import is_within

_TEMPORARY_EVENTS = ("tempfile.mkstemp", "tempfile.mkdtemp")
# None of these is an effect, and looking at a frame raises some.
_FREQUENT_EVENTS = ("sys.", "object.", "builtins.")
# The glTF add-on reports each optional library that it lacks, whether or not it needs it.
_COMPLAINT = re.compile("(warning|error)(?!.*library could not be found)", re.IGNORECASE)
_TIME_STAMP = re.compile(r"^[\d:]+ \| ")
_UNDO_OPERATORS = {"ed.undo", "ed.redo", "ed.undo_history", "ed.undo_redo", "screen.redo_last"}


class Guard:
    active: "Guard | None" = None
    _installed = False

    def __init__(
        self,
        request: Message,
        turn: Turn,
        stopper: Stopper,
        around_load: Callable[[], Any],
        require_step: Callable[[], None],
        after_export: Callable[[str, dict[str, Any]], None],
    ) -> None:
        self._after_export = after_export
        self._require_step = require_step
        self.stopper = stopper
        self._request, self._turn = request, turn
        self._painted = putback.painted_images()
        # The threads that are doing the guard's own work, which is not watched.
        self._checking: set[int] = set()
        # The folder of the export that is running, or "" for any other operator; None outside operators.
        self._operator_folder: str | None = None
        # The ports of hosts that the script had leave to look up, and so to connect to.
        self._looked_up: set[object] = set()
        self.cancelled: list[str] = []
        self._around_load = around_load
        self.leftovers = Leftovers()

    @functools.cached_property
    def _approval(self) -> Approval:
        """Most scripts never need one."""
        return Approval(self._request, self._turn, self.stopper)

    def check_effect(self, effect: Effect) -> None:
        """Raise Stopped unless the effect may happen."""
        self._check([effect])

    def forbid_second_run(self) -> None:
        self._approval.can_run_again = False

    def _check(self, found: list[Effect], exports: bool = False) -> None:
        """For effects of Blender's own code, whose writes Python does not see."""
        if found:
            self._before(found)
            with self._unwatched():
                self._approval.check(found, exports=exports)
                for effect in found:
                    if effect.kind in ("write", "save") and effect.paths:
                        self._approval.files.backup.watch_neighbours(effect.paths[0])

    def _before(self, found: list[Effect]) -> None:
        """A script without a step under it starts again at its first write, and only files can be put back for that."""
        if Guard.active is self and not all(effect.paths for effect in found):
            self._require_step()

    @contextlib.contextmanager
    def _unwatched(self) -> Iterator[None]:
        with self.stopper.paused():
            self._checking.add(threading.get_ident())
            try:
                yield
            finally:
                self._checking.discard(threading.get_ident())

    def check_event(self, event: str, arguments: tuple[Any, ...], caller: str) -> None:
        """Check an audit event, which the module named caller raised."""
        if event in _TEMPORARY_EVENTS:
            with self._unwatched():
                self._note_temporary(os.path.realpath(os.fsdecode(arguments[0])))
            return
        found = recognise.of_audit_event(event, arguments)
        if not found or self._is_seen_otherwise(event, arguments, caller):
            return
        self._before(found)
        with self._unwatched():
            if self._operator_folder is not None:
                blenders_own = os.path.realpath(bpy.app.tempdir)
                found = [e for e in found if not (e.paths and all(is_within(p, blenders_own) for p in e.paths))]
            self._approval.check(found, _manner(event, arguments), beside=self._operator_folder or "")
        if event == "socket.getaddrinfo":
            self._looked_up.add(arguments[1])

    def _note_temporary(self, path: str) -> None:
        by_operator = self._operator_folder is not None
        if by_operator or is_within(path, os.path.realpath(tempfile.gettempdir())):
            self._approval.files.scratch.add(path)
            if not by_operator:  # what the script leaves there belongs in the receipt
                self._approval.files.backup.keep(path, with_copy=False)
        else:
            self.forbid_second_run()  # another run would choose another name

    def _is_seen_otherwise(self, event: str, arguments: tuple[Any, ...], caller: str) -> bool:
        """Python's library raises several events on its way through one effect."""
        if event == "shutil.move":
            return True  # the rename that follows has the real target
        if caller == "subprocess":
            return event in ("os.posix_spawn", "os.kill")
        if caller == "shutil" and event in ("os.remove", "os.rmdir"):
            return arguments[1] not in (None, -1)  # a name within a tree that is being removed
        if caller == "shutil" and event in ("os.chmod", "os.utime"):
            return os.path.isdir(arguments[0])  # after copying a tree into it
        if caller == "tempfile" and event == "open":
            return os.path.isdir(arguments[0])
        if caller == "socket" and event == "socket.connect":
            return isinstance(arguments[1], tuple) and arguments[1][1] in self._looked_up
        return False

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        if not Guard._installed:
            Guard._installed = True
            sys.addaudithook(_audit)  # Python offers no way to remove it
            with contextlib.suppress(OSError):
                tempfile.gettempdir()  # the first call writes a file, which would not be the script's doing
        operators: Any = bpy.ops
        find_operators = operators.__getattr__
        bytecode_setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        operators.__getattr__ = lambda name: _Operators(name, find_operators(name))
        Guard.active = self
        try:
            with self.leftovers.watching():
                yield
        finally:
            Guard.active = None
            operators.__getattr__ = find_operators
            sys.dont_write_bytecode = bytecode_setting

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """For Burin's own work in the middle of a script."""
        active, Guard.active = Guard.active, None
        try:
            yield
        finally:
            Guard.active = active

    def before_write(self, owner: Any, name: str) -> None:
        """The script is about to assign to Blender data."""
        self._check(recognise.of_write(owner, name))

    def watch_call(self, owner: Any, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return what to call in place of a function that is not known to be harmless. Owner may be None."""
        if not recognise.may_have_effects(owner, name, function):
            return function

        def watched(*arguments: Any, **options: Any) -> Any:
            if guard := Guard.active:  # the script may keep this function for a later call
                guard._check(recognise.of_call(owner, name, arguments, options))
            return function(*arguments, **options)

        return watched

    def finish(self, outcome: Message) -> None:
        """Complete the outcome once the script has ended. Any rollback comes after this."""
        succeeded = outcome["status"] == "ok"
        if succeeded:
            try:
                self._check(self.leftovers.needing_approval())
            except Stopped:
                succeeded = False
        for effect in self.leftovers.settle(keep=succeeded):
            self._approval.record(effect)
        outcome["cancelled"] = list(dict.fromkeys(self.cancelled))
        if "_approval" not in vars(self):
            return
        if question := self._approval.refused:
            outcome.clear()
            outcome.update(status="blocked", question=question, effect=question["effects"][0])
            if self.stopper.reason not in ("", "blocked"):
                outcome["status"] = "stopped"
        outcome["put_back"] = self._approval.conclude(outcome["status"] == "ok", self._painted)

    def wire(self) -> list[Message]:
        return self._approval.wire() if "_approval" in vars(self) else []

    def call_operator(self, name: str, operator: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if name == "ed.undo_push":
            return {"FINISHED"}
        if name in _UNDO_OPERATORS:
            raise RuntimeError(f"bpy.ops.{name} is not available: the turn is one undo step, which Ctrl+Z takes back")
        found = recognise.of_operator(name, options)
        written = [effect.paths[0] for effect in found if effect.kind == "write" and effect.paths]
        exports = bool(written) and "export" in name
        self._check(found, exports)
        # A positional True asks for an undo step, and an invoked operator would go on waiting for the mouse.
        arguments = tuple(
            argument.replace("INVOKE", "EXEC") if isinstance(argument, str) else argument
            for argument in arguments
            if not isinstance(argument, int)
        )
        if recognise.FILE_LOADERS.match(name):
            with self._around_load():
                result = operator(*arguments, **options)
            self.leftovers.after_load()
            return result
        outer = self._operator_folder
        self._operator_folder = os.path.dirname(written[0]) if exports else outer or ""
        try:
            with _without_progress_log() if "export" in name or "import" in name else contextlib.nullcontext():
                result = operator(*arguments, **options)
        finally:
            self._operator_folder = outer
        if "CANCELLED" in result:
            self.cancelled.append(name)
        elif exports:
            self._after_export(name, options)
        return result


@contextlib.contextmanager
def _without_progress_log() -> Iterator[None]:
    """Importers and exporters print every step. Only their warnings are worth the model's reading."""
    log = io.StringIO()
    try:
        with contextlib.redirect_stdout(log), contextlib.redirect_stderr(log):
            yield
    finally:
        lines = (_TIME_STAMP.sub("", line).strip() for line in log.getvalue().splitlines())
        for line in dict.fromkeys(filter(_COMPLAINT.search, lines)):
            print(line)


class _Operators:
    """Stands in for a bpy.ops submodule while a script runs."""

    def __init__(self, name: str, module: Any) -> None:
        self.__name__, self._module = name, module

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name)
        return found if name.startswith("__") else _Operator(f"{self.__name__}.{name}", found)

    def __dir__(self) -> list[str]:
        return dir(self._module)


class _Operator:
    def __init__(self, name: str, operator: Any) -> None:
        self._name, self._operator = name, operator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._operator, name)

    def __repr__(self) -> str:
        return repr(self._operator)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if Guard.active is None:
            return self._operator(*arguments, **options)
        return Guard.active.call_operator(self._name, self._operator, arguments, options)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    guard = Guard.active
    if guard is None or event.startswith(_FREQUENT_EVENTS) or threading.get_ident() in guard._checking:
        return
    # Threads that ran before the call belong to other add-ons.
    thread = threading.current_thread()
    if thread is threading.main_thread() or thread not in guard.leftovers.earlier_threads:
        caller = sys._getframe().f_back
        guard.check_event(event, arguments, caller.f_globals.get("__name__", "") if caller else "")


def _manner(event: str, arguments: tuple[Any, ...]) -> str:
    if event == "os.mkdir":
        return "folder"
    keeps_contents = event in ("os.chmod", "os.utime", "sqlite3.connect")
    return "change" if keeps_contents or (event == "open" and not arguments[2] & os.O_TRUNC) else "replace"
