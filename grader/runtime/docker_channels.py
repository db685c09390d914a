"""The two ways to talk to a container: through the engine, or through a pair of named pipes."""

import os
import select
import socket
import struct
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from grader.runtime.engine import connect, remove_container
from grader.runtime.sandbox import Channel

_STREAM_HEADER = struct.Struct(">BxxxI")
_STANDARD_OUTPUT = 1
_CHUNK = 1 << 16
_POLL_MS = 250


class AttachedChannel(Channel):
    """Starts a container, and has the engine relay its standard streams. Any engine can."""

    def __init__(self, container: str) -> None:
        self._container = container
        # Attached before it starts, or its first frame can be lost.
        streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
        self._attached: Any = connect().attach_socket(container, params=streams)
        self._socket = getattr(self._attached, "_sock", self._attached)
        self._socket.settimeout(None)
        self._raw = bytearray()
        self._output = bytearray()
        connect().start(container)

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
        remove_container(self._container)

    def close(self) -> None:
        """The supervisor sees the hang-up and exits, and the engine removes the container."""
        self._hang_up()
        with suppress(Exception):
            if response := getattr(self._attached, "_response", None):
                response.close()
            self._attached.close()
            self._socket.close()

    def _hang_up(self) -> None:
        with suppress(Exception):
            self._socket.shutdown(socket.SHUT_RDWR)


class NamedPipes:
    """Two, in a folder that one container mounts. No other user of the host can reach them."""

    def __init__(self) -> None:
        with ExitStack() as stack:
            self._private = tempfile.TemporaryDirectory(prefix="cardgrader-")
            stack.callback(self.unlink)
            self.folder = Path(self._private.name, "pipes")
            self.folder.mkdir()
            self.folder.chmod(0o755)
            self.inward, self.outward = (stack.enter_context(self._make(n)) for n in ("in", "out"))
            self._stack = stack.pop_all()

    def _make(self, name: str) -> Any:
        os.mkfifo(path := self.folder / name)
        path.chmod(0o666)
        # With both ends open here, neither opening nor the other side's exit is ever felt.
        return os.fdopen(os.open(path, os.O_RDWR | os.O_NONBLOCK), "r+b", buffering=0)

    def unlink(self) -> None:
        self._private.cleanup()

    def close(self) -> None:
        self._stack.close()


class PipeChannel(AttachedChannel):
    """The engine's relay costs more than most round trips' work, so the protocol bypasses it.

    The standard streams still carry the errors and the ending. The supervisor's first byte says
    whether it could open the pipes. If not, as under SELinux, this is an `AttachedChannel`.
    """

    def __init__(self, container: str, pipes: NamedPipes) -> None:
        super().__init__(container)
        self._pipes = pipes
        self._is_direct: bool | None = None
        self._has_ended = False
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(pipes.outward, select.POLLIN)
        self._writable.register(pipes.inward, select.POLLOUT)
        self._relay = self._socket.fileno()
        for events in (self._readable, self._writable):
            events.register(self._relay, select.POLLIN)

    def write(self, data: bytes) -> None:
        if self._is_direct is None:
            self._is_direct = self.read(1) == b"1"
            self._pipes.unlink()
        if not self._is_direct:
            super().write(data)
            return
        while not self._has_ended and (data := data[self._pipes.inward.write(data) or 0 :]):
            self._wait(self._writable)

    def _receive(self, output: bytearray) -> bool:
        if not self._is_direct:
            return super()._receive(output)
        try:
            while (data := self._pipes.outward.read(_CHUNK)) is None:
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

    def close(self) -> None:
        self._has_ended = True
        super().close()
        self._pipes.close()
