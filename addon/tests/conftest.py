import json
from pathlib import Path

import pytest


@pytest.fixture
def shared():
    """Reads a protocol fixture, which the Go tests read too."""
    return lambda name: json.loads((Path(__file__).parents[2] / "testdata/protocol" / name).read_bytes())
