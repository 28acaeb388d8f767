"""Reading one property of many elements at once."""

from array import array
from typing import Any


def column(collection: Any, name: str, code: str, width: int = 1) -> Any:
    """One property of every element, in the buffer type that lets Blender copy it in bulk."""
    count = len(collection) * width
    if not count:
        return b""
    values = array(code, [0]) * count
    collection.foreach_get(name, values)
    return values
