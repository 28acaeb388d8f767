"""The same random numbers for each run of a script, so that a recipe rebuilds as it was."""

import contextlib
import random
from collections.abc import Iterator


@contextlib.contextmanager
def seeded() -> Iterator[None]:
    """This holds for a script that imports random itself, too. Other add-ons get their own numbers back afterwards."""
    state = random.getstate()
    random.seed(0)
    try:
        yield
    finally:
        random.setstate(state)
