"""The action that takes back one turn and keeps all that was done since."""

from collections.abc import Callable

from ..common.link import Message
from ..merge.deltas import Delta
from ..merge.stages import Revision, Stage
from ..merge.taking_back import take_back
from ..script.call import Call
from .journal import Journal, Page
from .orphans import lost_orphans
from .sources import Sources

# Rebuilds a recipe without a revision, given the client's merged "source" and the one that it "replaced".
Unrevise = Callable[[Journal, Call, Revision, Message], None]


def revert(journal: Journal, unrevise: Unrevise, call: Call, arguments: Message) -> None:
    """With "rebuilds", one for each of the turn's revisions from the latest on, the turn goes stage by stage."""
    page = journal.page(str(arguments.get("turn")))
    # The client has checked this too, but the user may have undone the turn while being asked about a conflict.
    if page is None or page.undone or journal.reverted().get(page.id):
        raise ValueError("that turn is no longer in force, so there is nothing to revert")
    if journal.is_running(page):
        raise ValueError("that turn is still running: let it finish, or end it with `burin stop`")
    delta, stages = journal.delta_of(page), journal.stages_of(page)[::-1]
    if delta is None:
        raise ValueError("the record of that turn is not available any more, so nothing was changed")
    if stages and (rebuilds := list(arguments.get("rebuilds") or ())):
        for stage in stages:
            if isinstance(stage, Revision):
                unrevise(journal, call, stage, rebuilds.pop(0))
                call.take_stock()  # or it would count towards the next stage
            else:
                _take_back(journal, page, stage, call)
                call.stages.append(call.take_stock())
    else:
        _take_back(journal, page, delta, call)
        call.stages += _opposites(stages)
    if call.turn:
        call.turn.reverts = page.id


def _take_back(journal: Journal, page: Page, delta: Delta, call: Call) -> None:
    entries = delta.entries()
    with Sources(journal, page, entries) as sources:
        entries += lost_orphans(journal, entries, sources)
        take_back(Delta(stored=entries, incomplete=delta.incomplete), sources.find, call.force)


def _opposites(stages: list[Stage]) -> list[Revision]:
    """To take back nothing but revisions is itself to revise, and can be reverted as such."""
    found = [Revision(stage.name, stage.after, stage.before) for stage in stages if isinstance(stage, Revision)]
    return found if len(found) == len(stages) else []
