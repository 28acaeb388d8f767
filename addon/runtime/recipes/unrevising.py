"""Reverting a revision of a recipe that has changed again since. The client merges the sources."""

from ..common.link import Message
from ..merge.stages import Revision
from ..revert.journal import Journal
from ..script.call import DEFAULT_SECONDS, Call
from . import store, trust
from .latest import Run, latest
from .revising import build_in_place


def overtaken(journal: Journal, turn_id: str) -> list[Message]:
    """A turn's revisions, latest first. There are none if its datablocks can simply be put back."""
    page = journal.page(turn_id)
    revisions = [stage for stage in reversed(journal.stages_of(page) if page else []) if isinstance(stage, Revision)]
    left = {revision.name: revision.after for revision in reversed(revisions)}
    now = {name: store.version_of(name) for name in left}
    if now == left or all(revision.before.source == revision.after.source for revision in revisions):
        return []
    found = []
    for revision in revisions:
        if not (present := now[revision.name]):
            return []
        # The merged source has lines of these two, and of no other.
        is_known = trust.is_trusted(present.source) and trust.is_trusted(revision.before.source)
        sources = {"before": revision.before.source, "after": revision.after.source, "now": present.source}
        found.append({"name": revision.name, "unknown": not is_known, **sources})
    return found


def unrevise(journal: Journal, call: Call, revision: Revision, wanted: Message) -> None:
    recipe = store.find(revision.name)
    if not recipe or recipe.source != wanted["replaced"]:
        raise ValueError(f'the recipe "{revision.name}" has changed meanwhile, so nothing was changed: try again')
    old = store.build_of(recipe)
    run = Run(recipe.name, wanted["source"], old.seconds, call.turn)
    build_in_place(journal, call, run, old, earlier=revision.before)
    call.set_time_limit(call.request.get("seconds") or DEFAULT_SECONDS)
    # A merged source that fails is nobody's draft, so the next `revise` must not start from it.
    call.when_done(lambda outcome: latest.note_edit(run, is_revision=False) if outcome["status"] == "ok" else None)
