"""The runner's end of the protocol stream."""

import io
import json
import os
import struct
import sys
import threading
from typing import NoReturn


class Wire:
    def __init__(self) -> None:
        """Take the protocol away from student code, whose input is then empty."""
        moved = os.environ.pop("GRADER_STREAMS", "")
        inward, outward = map(int, moved.split()) if moved else (os.dup(0), os.dup(1))
        self._in = os.fdopen(inward, "rb")
        self._out = os.fdopen(outward, "wb")
        self._lock = threading.Lock()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        sys.stdin = io.TextIOWrapper(io.BytesIO())

    def read(self) -> bytes:
        header = self._in.read(4)
        if len(header) < 4:
            os._exit(0)
        return self._in.read(int.from_bytes(header, "big"))

    def write(self, payload: bytes) -> None:
        with self._lock:
            self._out.write(struct.pack(">I", len(payload)) + payload)
            self._out.flush()

    def die(self, last_words: dict[str, object]) -> NoReturn:
        try:
            self.write(b"X" + json.dumps(last_words).encode())
        finally:
            os._exit(1)


def fields(payload: bytes) -> list[bytes]:
    """Split a run of length-prefixed values."""
    found, at = [], 0
    while at < len(payload):
        end = at + 4 + int.from_bytes(payload[at : at + 4], "big")
        found.append(payload[at + 4 : end])
        at = end
    return found
