"""The action "revise", and keeping track of which script is the latest."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from ..common.datablocks import uid
from ..common.link import Message, Refusal
from ..merge.deltas import Entry
from ..merge.stages import Revision, Version
from ..revert.journal import Journal, Page
from ..revert.sources import Sources
from ..script.call import Call
from . import store, trust
from .builds import Build, Changed, Origin
from .latest import Failure, Run, latest
from .rebuilding import Rebuild
from .surroundings import Surroundings
from .values import with_values, without_values

# Errors that leave it unknown what a script would have done.
_UNREAD = ("SyntaxError", "IndentationError", "TabError")


def revise(journal: Journal, call: Call, arguments: Message) -> None:
    """Build or rebuild the recipe with this name, or with none run a script in place of the latest one."""
    name, code = store.checked_name(arguments.get("name") or ""), arguments.get("code")
    if name and code and not arguments.get("of"):
        replaced = latest.applied(name)
        version = replaced or Run(name, code)
    else:
        version = _version_to_revise(name, arguments.get("of"))
        replaced = latest.replaced_by(version)
    if not code and latest.is_unknown(version):
        raise ValueError(f'The recipe "{version.name}" has code that your Burin has not run: allow it in /tweak first.')
    source = (
        with_values(code or version.source, values) if (values := arguments.get("values")) else code or version.source
    )
    run = Run(version.name, source.replace("\r\n", "\n"), turn=call.turn)

    recipe = store.find(run.name) if run.name else None
    old = store.build_of(recipe) if recipe else replaced.result() if replaced else None
    run.seconds = call.request.get("seconds") or version.seconds or (old.seconds if old else 0.0)
    call.when_done(lambda outcome: _note_revision(run, replaced if old else None, outcome))
    build_in_place(journal, call, run, old)


def build_in_place(journal: Journal, call: Call, run: Run, old: Build | None, earlier: Version | None = None) -> None:
    """A revert gives the earlier version, whose lines come back with their marks, and parts with their identities."""
    call.set_time_limit(run.seconds)
    before = store.version_of(run.name, old) if run.name else None
    rebuild = Rebuild(call, old, tagged=bool(run.name), code=run.source, earlier=earlier)
    build = rebuild.run(run.source, functools.partial(_lend, journal))
    build.seconds = run.seconds
    if not run.name:
        run.build = build
        return
    text = store.save(run.name, run.source, build)
    trust.trust(run.source)
    after = store.version_of(run.name, build)
    if before and after and not (call.turn and call.turn.delta.has_added(uid(text))):
        call.stages.append(Revision(run.name, before, after))


@contextlib.contextmanager
def _lend(journal: Journal, change: Changed, origin: Origin) -> Iterator[Any]:
    """The datablock as it was before the change, from the copies that are kept for reverts."""
    (identity, time), name = origin, change.before["name"]
    entry = Entry(change.kind, 0, name, identity, change.before, change.after)
    with Sources(journal, Page("", "", "", time), [entry]) as sources:
        yield sources.find(change.kind, name)


def _version_to_revise(name: str, source: str | None) -> Run:
    try:
        versions = latest.versions(name)
    except Refusal as refusal:
        raise ValueError(refusal.wire["message"]) from None
    if not source:
        return latest.applied(name) or versions[0]
    for version in versions:
        if version.source == source:
            return version
    raise ValueError("The script has changed meanwhile, so nothing ran: try again.")


def _note_revision(run: Run, replaced: Run | None, outcome: Message) -> None:
    if outcome["status"] == "ok":
        outcome["script"] = {"name": run.name, "source": run.source, "seconds": run.seconds}
        if replaced and not run.name:
            outcome["script"]["replaced"] = replaced.source
        if run.name or replaced or (run.build and (run.build.parts or run.build.changes or run.build.linked)):
            latest.note_edit(run, is_revision=bool(replaced and not run.name))
        else:
            latest.note_mended()
            latest.note_read(run)
        return
    # After a conflict, a question or a bad value there is nothing to mend, and the same edits may come again.
    is_refused = "conflicts" in outcome.get("error", {}) or outcome["status"] == "blocked"
    if not is_refused and not (replaced and without_values(replaced.source) == without_values(run.source)):
        latest.note_failure(Failure(run, was_revision=replaced is not None))


def remember(call: Call) -> None:
    """Call this before a plain script runs, so that it can be revised afterwards."""
    code = call.request["code"]
    run = Run("", code, call.request.get("seconds") or 0.0, call.turn, surroundings=Surroundings.now(code))

    def note(outcome: Message) -> None:
        if outcome["status"] != "ok":
            could_write = "receipt" in outcome or outcome.get("error", {}).get("type", "").endswith(_UNREAD)
            latest.note_failure(Failure(run, has_written=call.has_written, is_likely_a_read=not could_write))
        elif call.delta:
            run.delta = call.delta
            latest.note_edit(run, is_revision=False)
        else:
            latest.note_read(run)

    call.when_done(note)
