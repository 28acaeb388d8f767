"""The work that a call can name in place of a script or a function of the kit. Each runs as an edit."""

from .recipes.revising import revise
from .script.call import Action

ACTIONS: dict[str, Action] = {"revise": revise}
