"""Running sandboxes between jobs, kept where any worker of this machine can take them over.

So a team needs one sandbox, not one for each worker. A sandbox is its open files, and whoever holds
them is its only user. When the last holder closes them, or dies, the sandbox ends.
"""

import os
import socket
import threading
from collections.abc import Sequence
from multiprocessing import reduction
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

Key = tuple[str, ...]


class IdleSandbox(NamedTuple):
    key: Key
    state: bytes
    """What `Player.attach` needs besides."""
    descriptors: Sequence[int]

    def close(self) -> None:
        for descriptor in self.descriptors:
            os.close(descriptor)


class IdleSandboxes:
    """In the main process. With those that workers are using, there are at most `room`."""

    def __init__(self, room: int) -> None:
        self.room = room
        self._idle: list[IdleSandbox] = []
        """Oldest use first."""
        self._in_use: dict[Connection, int] = {}
        self._lock = threading.Lock()

    def result(self, worker: Connection) -> Any:
        """Serve a worker's `IdleClient` until its job's result comes."""
        while True:
            message = worker.recv()
            if isinstance(message, _Take):
                _send(worker, self._take(worker, message))
            elif isinstance(message, _Give):
                given = _receive(worker)
                with self._lock:
                    self._idle += given
                    self._in_use[worker] = 0
                    self._trim()
            else:
                return message

    def close(self) -> None:
        with self._lock:
            self.room = 0
            self._trim()

    def _take(self, worker: Connection, request: "_Take") -> list[IdleSandbox]:
        with self._lock:
            newest = {each.key: each for each in self._idle if each.key in request.keys}
            self._idle = [each for each in self._idle if newest.get(each.key) is not each]
            self._in_use[worker] = len(request.keys)
            self._trim()
        return list(newest.values())

    def _trim(self) -> None:
        while self._idle and len(self._idle) + sum(self._in_use.values()) > self.room:
            newest = {each.key: each for each in self._idle}
            spares = (each for each in self._idle if newest[each.key] is not each)
            self._idle.remove(leaving := next(spares, self._idle[0]))
            leaving.close()


class IdleClient:
    """In a worker, during a job."""

    def __init__(self, main: Connection) -> None:
        self._main = main

    def take(self, keys: set[Key]) -> list[IdleSandbox]:
        """One for each key that has any."""
        self._main.send(_Take(keys))
        return _receive(self._main)

    def give(self, sandboxes: Sequence[IdleSandbox]) -> None:
        self._main.send(_Give())
        _send(self._main, sandboxes)


class _Take(NamedTuple):
    keys: set[Key]


class _Give:
    pass


def _send(to: Connection, sandboxes: Sequence[IdleSandbox]) -> None:
    """They are closed here, sent or not."""
    try:
        to.send(sandboxes)
        for sandbox in sandboxes:
            with _as_socket(to) as line:
                reduction.sendfds(line, list(sandbox.descriptors))
    finally:
        for sandbox in sandboxes:
            sandbox.close()


def _receive(sender: Connection) -> list[IdleSandbox]:
    received = []
    for sandbox in sender.recv():
        with _as_socket(sender) as line:
            descriptors = reduction.recvfds(line, len(sandbox.descriptors))
        received.append(sandbox._replace(descriptors=descriptors))
    return received


def _as_socket(connection: Connection) -> socket.socket:
    return socket.socket(fileno=os.dup(connection.fileno()))
