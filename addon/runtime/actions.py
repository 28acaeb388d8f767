"""The work that a call can name in place of a script or a function of the kit. Each runs as an edit."""

from functools import partial

from .recipes.revising import revise
from .recipes.unrevising import unrevise
from .revert.journal import Journal
from .revert.reverting import revert
from .script.call import Action


def actions(journal: Journal) -> dict[str, Action]:
    return {"revise": partial(revise, journal), "revert": partial(revert, journal, unrevise)}
