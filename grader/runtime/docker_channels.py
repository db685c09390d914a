"""The two ways to talk to a container: through the engine, or through a pair of named pipes."""

import os
import select
import socket
import struct
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from io import FileIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grader.runtime.engine import kill_container
from grader.runtime.sandbox import Channel, Detached

_STREAM_HEADER = struct.Struct(">BxxxI")
_STANDARD_OUTPUT = 1
_CHUNK = 1 << 16
_POLL_MS = 250
_PIPES = "in", "out"


class AttachedChannel(Channel):
    """The engine relays a container's standard streams. Any engine can."""

    def __init__(self, container: str, attached: Any) -> None:
        self._container = container
        self._attached = attached
        self._socket = getattr(attached, "_sock", attached)
        self._socket.settimeout(None)
        self._raw = bytearray()
        self._output = bytearray()

    def read(self, size: int) -> bytes:
        while len(self._output) < size and self._receive(self._output):
            pass
        data = bytes(self._output[:size])
        del self._output[:size]
        return data

    def _receive(self, output: bytearray) -> bool:
        """Wait for more, and add it to `output`. False once the container has ended."""
        try:
            data = self._socket.recv(_CHUNK)
        except Exception:  # A named pipe on Windows raises its own kind.
            return False
        raw = self._raw
        raw += data
        while len(raw) >= _STREAM_HEADER.size:
            stream, size = _STREAM_HEADER.unpack_from(raw)
            end = _STREAM_HEADER.size + size
            if len(raw) < end:
                break
            if stream == _STANDARD_OUTPUT:
                output += raw[_STREAM_HEADER.size : end]
            else:
                self.keep_errors(bytes(raw[_STREAM_HEADER.size : end]))
            del raw[:end]
        return bool(data)

    def write(self, data: bytes) -> None:
        with suppress(Exception):
            self._socket.sendall(data)

    def interrupt(self) -> None:
        self._hang_up()
        kill_container(self._container)

    def close(self) -> None:
        """The supervisor sees the hang-up and exits, and the engine removes the container."""
        self._hang_up()
        self._release()

    def _release(self) -> None:
        with suppress(Exception):
            if response := getattr(self._attached, "_response", None):
                response.close()
            self._attached.close()
            self._socket.close()

    def _hang_up(self) -> None:
        with suppress(Exception):
            self._socket.shutdown(socket.SHUT_RDWR)


def make_pipes(private: Path) -> Path:
    """A folder of two, for one container to mount. Only we may be able to enter `private`."""
    (folder := private / "pipes").mkdir()
    folder.chmod(0o755)
    for name in _PIPES:
        os.mkfifo(folder / name)
        (folder / name).chmod(0o666)
    return folder


class PipeChannel(AttachedChannel):
    """The engine's relay costs more than most round trips' work, so the protocol bypasses it.

    The standard streams still carry the errors and the ending. The supervisor's first byte says
    whether it could open the pipes. If not, as under SELinux, this is an `AttachedChannel`.
    """

    def __init__(self, container: str, attached: Any, inward: int, outward: int) -> None:
        super().__init__(container, attached)
        self._inward, self._outward = FileIO(inward, "w"), FileIO(outward, "r")
        self._relay = self._socket.fileno()
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(outward, select.POLLIN)
        self._writable.register(inward, select.POLLOUT)
        for events in (self._readable, self._writable):
            events.register(self._relay, select.POLLIN)
        self._is_direct = self._has_ended = False
        self._pipes: TemporaryDirectory[str] | None = None
        """Until the supervisor has answered."""

    @classmethod
    def open(cls, container: str, attached: Any, pipes: TemporaryDirectory[str]) -> "PipeChannel":
        # With both ends open here, neither opening nor the other side's exit is ever felt.
        flags = os.O_RDWR | os.O_NONBLOCK
        ends = [os.open(Path(pipes.name, "pipes", name), flags) for name in _PIPES]
        channel = cls(container, attached, *ends)
        channel._pipes = pipes
        return channel

    def detach(self) -> Detached | None:
        # One that has said anything unasked stays here, to be judged for it.
        if not self._is_direct or self._has_ended or self._output or self._raw:
            return None
        files = self._socket, self._inward, self._outward
        descriptors = [os.dup(file.fileno()) for file in files]
        self._release()
        return Detached(partial(_reopen, self._container, self.errors), descriptors)

    def write(self, data: bytes) -> None:
        if self._pipes:
            self._is_direct = self.read(1) == b"1"
            self._pipes.cleanup()
            self._pipes = None
        if not self._is_direct:
            super().write(data)
            return
        while not self._has_ended and (data := data[self._inward.write(data) or 0 :]):
            self._wait(self._writable)

    def _receive(self, output: bytearray) -> bool:
        if not self._is_direct:
            return super()._receive(output)
        try:
            while (data := self._outward.read(_CHUNK)) is None:
                if self._has_ended:
                    return False
                self._wait(self._readable)
        except (OSError, ValueError):  # Another thread has closed it.
            return False
        output += data
        return True

    def _wait(self, events: "select.poll") -> None:
        if self._relay in dict(events.poll(_POLL_MS)) and not super()._receive(bytearray()):
            self._has_ended = True

    def _release(self) -> None:
        self._has_ended = True
        super()._release()
        self._inward.close()
        self._outward.close()
        if self._pipes:
            self._pipes.cleanup()


def _reopen(container: str, errors: bytes, descriptors: Sequence[int]) -> Channel:
    relay, inward, outward = descriptors
    channel = PipeChannel(container, socket.socket(fileno=relay), inward, outward)
    channel.errors, channel._is_direct = errors, True
    return channel
