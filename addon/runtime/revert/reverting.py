"""The action that takes back one turn and keeps all that was done since."""

from ..common.link import Message
from ..merge.deltas import Delta
from ..merge.taking_back import take_back
from ..script.call import Call
from .journal import Journal
from .orphans import lost_orphans
from .sources import Sources


def revert(journal: Journal, call: Call, arguments: Message) -> None:
    page = journal.page(str(arguments.get("turn")))
    # The client has checked this too, but the user may have undone the turn while being asked about a conflict.
    if page is None or page.undone or journal.reverted().get(page.id):
        raise ValueError("that turn is no longer in force, so there is nothing to revert")
    if journal.is_running(page):
        raise ValueError("that turn is still running: let it finish, or end it with `burin stop`")
    delta = journal.delta_of(page)
    if delta is None:
        raise ValueError("the record of that turn is not available any more, so nothing was changed")
    entries = delta.entries()
    with Sources(journal, page, entries) as sources:
        entries += lost_orphans(journal, entries, sources)
        take_back(Delta(stored=entries, incomplete=delta.incomplete), sources.find, call.force)
    if call.turn:
        call.turn.reverts = page.id
