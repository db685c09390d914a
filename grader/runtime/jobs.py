"""Runs something other than a player in a sandbox: files go in, and output and files come out.

    with Workspace(sandbox, files) as space:
        done = space.run(space.java("Main", class_path=["bin"]), seconds=10, collect=["*.log"])

What a command does is a value. The sandbox's own failure is `SandboxLost`.
"""

import json
import math
import os
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath

from pydantic import BaseModel, ValidationError

from grader import assets
from grader.errors import GraderError
from grader.runtime import libraries
from grader.runtime.class_cache import cached_classes
from grader.runtime.jdk import find_jdk
from grader.runtime.protocol import frame
from grader.runtime.sandbox import (
    JAR_IN_IMAGE,
    PYTHON_OPTIONS,
    Sandbox,
    SandboxLost,
    archive_option,
    jvm_options,
)
from grader.seeds import digest

MOST_OUTPUT_BYTES = 1 << 20
"""Of standard output, the first and the last half of this are kept."""
_MOST_FRAME_BYTES = 9 << 20
_SCRIPT = "run_job.py"
_LEAST_LIMITS = {"disk_mb": 64, "memory_mb": 256, "processes": 128}
"""A compiler and a test framework need more room than a player."""
_BUILD_SECONDS = 60
_STARTUP_SECONDS = 120
_SLOWEST_MACHINE = 8
"""A command that gets less than this share of a core is taken to be waiting for nothing."""


class Finished(BaseModel):
    code: int
    seconds: float
    """Of processor time. Windows does not say."""
    timed_out: bool
    """It used up its processor time."""
    stalled: bool = False
    """It was ended by the clock instead, which a very busy machine could also cause."""
    errors: str
    """The end of its standard error."""
    output: str = ""
    files: dict[str, bytes] = {}


class Workspace:
    """A sandbox with a folder of files, in which commands run one at a time."""

    def __init__(self, sandbox: Sandbox, files: Mapping[str, bytes]) -> None:
        room = {name: max(getattr(sandbox.limits, name), n) for name, n in _LEAST_LIMITS.items()}
        self._sandbox = replace(sandbox, limits=sandbox.limits.model_copy(update=room))
        self._in_image = sandbox.kind == "docker"
        self._channel = self._sandbox.start_script(_SCRIPT)
        self._output, self._files = bytearray(), dict[str, bytes]()
        self._finished: Finished | None = None
        self._timers: list[threading.Timer] = []
        self._stalled = False
        try:
            self._after(_STARTUP_SECONDS, self._channel.interrupt)
            self._receive()
            self.put(files)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cancel_timers()
        self._channel.close()

    def put(self, files: Mapping[str, bytes]) -> None:
        for path, content in files.items():
            if not is_portable(path):
                raise GraderError(f"The file {path!r} cannot go into a sandbox. Rename it.")
            self._send(b"F", path.encode() + b"\0" + content)

    def compile_ours(self, sources: Mapping[str, str], folder: str, library: str) -> None:
        """Put the classes of our own Java sources in `folder`.

        They are cached for every team, so call this before any team's code has run here.
        """
        class_path = self.library(library)

        def build() -> dict[str, bytes]:
            self.put({f"{folder}/{path}": text.encode() for path, text in sources.items()})
            options = ["-encoding", "UTF-8", "-proc:none", "-XDstringConcat=inline", "-d", "."]
            javac = self.java("com.sun.tools.javac.Main", *options, *sources, class_path=class_path)
            done = self.run(javac, _BUILD_SECONDS, folder, ["**/*.class"])
            if done.code:
                raise GraderError(f"The grader's own Java did not compile. {done.errors[-1000:]}")
            return done.files

        key = digest(self._sandbox.fingerprint("java"), dict(sources), class_path)
        self.put({f"{folder}/{name}": code for name, code in cached_classes(key, build).items()})

    def java(self, *arguments: str, class_path: Sequence[str] = ()) -> list[str]:
        """The command for a main class. `com.sun.tools.javac.Main` is the compiler."""
        program = "java" if self._in_image else find_jdk().program("java")
        options = jvm_options(self._sandbox.limits, ".")
        paths = list(class_path or ["."])
        if self._in_image:  # The runner's class-data archive starts the compiler sooner.
            options += (archive_option(JAR_IN_IMAGE),)
            paths.insert(0, JAR_IN_IMAGE)
        return [program, *options, "-cp", self.joined(paths), *arguments]

    def python(self, *arguments: str) -> list[str]:
        """The command for a script, or for `-m` and a module. It has no site packages."""
        return ["python3" if self._in_image else sys.executable, *PYTHON_OPTIONS, *arguments]

    def joined(self, paths: Sequence[str]) -> str:
        return (":" if self._in_image else os.pathsep).join(paths)

    def library(self, name: str) -> list[str]:
        """Where `junit`, `log4j` or `pytest` is. Raises GraderError if this machine lacks it."""
        return libraries.in_image(name) if self._in_image else libraries.on_this_machine(name)

    def shipped(self, path: str) -> str:
        """Where a file of `sandbox/` is."""
        return f"/opt/sandbox/{path}" if self._in_image else str(assets.SANDBOX / path)

    def run(
        self, command: Sequence[str], seconds: float, folder: str = ".", collect: Sequence[str] = ()
    ) -> Finished:
        """Run with an empty input. `collect` has patterns, within `folder`, of files to return."""
        self.start(command, seconds, folder, collect)
        self._send(b"I", b"")
        return self.wait()

    def start(
        self, command: Sequence[str], seconds: float, folder: str = ".", collect: Sequence[str] = ()
    ) -> None:
        """Start a command to talk to, with `write_line` and `read_line`."""
        self._output, self._files, self._finished, self._stalled = bytearray(), {}, None, False
        request = {"command": list(command), "folder": folder, "collect": list(collect)}
        self._send(b"R", json.dumps(request | {"seconds": math.ceil(seconds)}).encode())
        patience = max(seconds * _SLOWEST_MACHINE, self._sandbox.limits.wall_seconds)
        self._cancel_timers()
        self._after(patience, self._stall)
        self._after(patience + _STARTUP_SECONDS, self._channel.interrupt)

    def write_line(self, line: str) -> None:
        self._send(b"I", line.encode() + b"\n")

    def read_line(self) -> bytes | None:
        """None once the command has ended."""
        while (end := self._output.find(b"\n")) < 0:
            if self._finished:
                return None
            self._receive()
        line = bytes(self._output[:end])
        del self._output[: end + 1]
        return line

    def kill(self) -> None:
        self._send(b"K", b"")

    def wait(self) -> Finished:
        while not self._finished:
            self._receive()
        self._cancel_timers()
        output = self._output.decode(errors="replace")
        found = {"output": output, "files": self._files, "stalled": self._stalled}
        return self._finished.model_copy(update=found)

    def _stall(self) -> None:
        self._stalled = True
        self.kill()

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        self._timers.append(timer := threading.Timer(seconds, action))
        timer.daemon = True
        timer.start()

    def _cancel_timers(self) -> None:
        while self._timers:
            self._timers.pop().cancel()

    def _send(self, kind: bytes, body: bytes) -> None:
        self._channel.write(frame(kind, body))

    def _receive(self) -> None:
        size = int.from_bytes(self._channel.read(4), "big")
        data = self._channel.read(size) if size <= _MOST_FRAME_BYTES else b""
        kind, body = data[:1], data[1:]
        if kind == b"O":
            self._output += body
            if len(self._output) > MOST_OUTPUT_BYTES:
                self._output[MOST_OUTPUT_BYTES // 2 : -MOST_OUTPUT_BYTES // 2] = b"\n...\n"
        elif kind == b"F" and sum(map(len, self._files.values())) < _MOST_FRAME_BYTES:
            name, _, content = body.partition(b"\0")
            self._files[name.decode(errors="replace")] = content
        elif kind == b"E":
            with suppress(ValidationError):
                self._finished = Finished.model_validate_json(body)
        elif kind != b"H":
            said = self._channel.errors.decode(errors="replace").strip()[-300:]
            raise SandboxLost(f"A sandbox ended early. Run the command again. {said}")


def is_portable(path: str) -> bool:
    """Whether a path stays inside the folder, on any system."""
    parts = PureWindowsPath(path).parts
    is_outside = PureWindowsPath(path).anchor or PurePosixPath(path).anchor or ".." in parts
    return bool(parts) and not is_outside and path.isprintable()
