"""The wire format: a 4-byte big-endian length, then a UTF-8 JSON object."""

import json
import math
from typing import Any

Message = dict[str, Any]

MAX_FRAME = 64 << 20
MAX_GREETING = 4096
_ENCODER = json.JSONEncoder(allow_nan=False, default=str, separators=(",", ":"))


class FrameError(Exception):
    """The peer does not speak this protocol."""


class FrameReader:
    def __init__(self) -> None:
        self.limit = MAX_GREETING
        self._buffer = bytearray()

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def take(self) -> Message | None:
        """Return the next whole message, or None until more bytes are fed."""
        if len(self._buffer) < 4:
            return None
        size = int.from_bytes(self._buffer[:4], "big")
        if size > self.limit:
            raise FrameError(f"a frame of {size} bytes is over the limit of {self.limit}")
        if len(self._buffer) < 4 + size:
            return None
        body = self._buffer[4 : 4 + size]
        del self._buffer[: 4 + size]
        try:
            message = json.loads(body.decode())
        except (ValueError, RecursionError) as error:
            raise FrameError(f"a frame is not JSON: {error}") from error
        if not isinstance(message, dict):
            raise FrameError("a frame is not a JSON object")
        return message


def encode(message: Message) -> bytes:
    try:
        text = _ENCODER.encode(message)
    except ValueError:
        text = _ENCODER.encode(_finite(message))
    if len(text) > MAX_FRAME:
        raise FrameError(f"a reply of {len(text)} bytes is over the limit of {MAX_FRAME}")
    return len(text).to_bytes(4, "big") + text.encode()


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, but scenes do."""
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_finite(item) for item in value]
    return value
