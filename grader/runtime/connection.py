"""The host's side of one runner. It tells a player's crash from a sandbox that failed us."""

import re
import threading
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from itertools import chain

from grader.errors import GraderError
from grader.runtime import protocol
from grader.runtime.probe_game import probe_api
from grader.runtime.protocol import Loaded, Malformed, Report, Usage
from grader.runtime.sandbox import Channel, Detached, Sandbox, SandboxLost
from grader.submission import Program

_TICK = 0.25
_STARTUP_SECONDS = 120
_ROUND_TRIP_SECONDS = 0.02
# The runner's own clock stops a player first unless it gets under this share of a core.
_SLOWEST_MACHINE = 4
_EXTENSIONS = 5
_NO_LIMIT = 1e9
_ENDING = re.compile(rb"\ncardgrader-ended (exited|timeout|out_of_memory) (-?\d+)\n")
_CONTROL = Program(
    "python",
    {
        "control.py": "import time\n"
        "class Control:\n"
        "    def run(self):\n"
        "        end = time.thread_time() + 0.05\n"
        "        while time.thread_time() < end: pass\n"
        "        return 1\n"
    },
    {"probe": "control:Control"},
)


Position = tuple[str, Usage, int]


class Crash(Exception):
    """The runner ended, hung or broke the protocol, seemingly through the player's doing."""

    def __init__(self, report: Report) -> None:
        super().__init__(report.code)
        self.report = report


class Connection:
    """Any method may raise Crash or SandboxLost, after which only `close` is of use."""

    def __init__(
        self,
        sandbox: Sandbox,
        program: Program,
        api: Mapping[str, str | bytes],
        channel: Channel | None = None,
    ) -> None:
        self.runtime = ""
        """The version of Java or Python."""
        self.usage = Usage()
        self._sandbox = sandbox
        self._program = program
        self._api = api
        limits = sandbox.limits
        self._full_patience = max(
            limits.wall_seconds, _SLOWEST_MACHINE * (limits.bank_seconds + limits.start_seconds)
        )
        self._seconds_per_byte = limits.call_ms / 1000
        self._most_per_report = protocol.most_per_report(limits)
        self._patience: float = _STARTUP_SECONDS
        self._waiting = self._expired = self._machine_is_slow = False
        self._steps = 0
        self._closed = threading.Event()
        self._channel = channel or sandbox.start(program.language)
        threading.Thread(target=self._keep_deadline, daemon=True).start()

    def load(self, classes: Mapping[str, str] | None = None, many_lanes: bool = False) -> Loaded:
        """Send the code. With the `classes` of an earlier load, Java is not compiled again.

        With `many_lanes` the runner also stops once they are too slow together, long before
        dozens of them have each spent a bank. That proves no fault of any one of them.
        """
        self._write(b"H", protocol.fields(chain.from_iterable(self._api.items())))
        try:
            self.runtime = self._read(b"H", self._most_per_report).decode()
        except Crash as crash:
            if crash.report.code == "exception":
                raise GraderError(
                    "The game's API does not load. This is no fault of the submission. "
                    f"Correct the game, then run the command again.\n{crash.report.message}"
                ) from crash
            raise SandboxLost(self._failed_to_start()) from crash
        limits = self._sandbox.limits
        self._patience = _SLOWEST_MACHINE * limits.compile_seconds
        shared_bank = 1.5 * limits.bank_seconds if many_lanes else _NO_LIMIT
        self._write(b"L", protocol.load(self._program, classes or {}, limits, shared_bank))
        try:
            loaded = protocol.parse_loaded(self._read(b"L", protocol.MAX_LOAD))
        except (Crash, Malformed) as failure:
            # No student code has run yet. It can only be at fault for exhausting the compiler.
            # That must be the runner's own measure, and not our deadline or the kernel's choice.
            report = failure.report if isinstance(failure, Crash) else Report()
            if not self._expired and (
                report.code == "timeout" or (report.code == "out_of_memory" and report.message)
            ):
                raise
            raise SandboxLost(self._failed_to_start()) from failure
        self._patience = self._full_patience
        return loaded

    def send(self, entries: bytes, opens_lane: bool) -> None:
        earned = _ROUND_TRIP_SECONDS + len(entries) * self._seconds_per_byte
        if opens_lane or self._patience + earned > self._full_patience:
            self._patience = self._full_patience
        else:
            self._patience += earned
        self._steps += 1
        self._write(b"S", self._steps.to_bytes(4, "big") + entries)

    def receive(
        self, count: int, answer_faults: Collection[str] = ()
    ) -> tuple[Sequence[int], list[Report]]:
        step = self._steps.to_bytes(4, "big")
        most = max(count, 1) * self._most_per_report
        body = self._read(b"A", most)
        try:
            answers, reports, self.usage = protocol.parse_answers(body, step, count, answer_faults)
        except Malformed:
            raise Crash(Report(code="protocol")) from None
        return answers, reports

    def probe(self) -> tuple[int, Report | None]:
        """Make one call on a new object of a program for the probe game."""
        lane = protocol.open_lane(0, self._program.classes["probe"], "", 0, False)
        self.send(lane + protocol.entry_header(protocol.EVENTS, 0, 0), opens_lane=True)
        answers, reports = self.receive(1)
        return answers[0], reports[0] if reports else None

    def detach(self) -> tuple[Detached, Position] | None:
        """Between steps: let go of the runner, for another process to `resume` with."""
        if not (detached := self._channel.detach()):
            return None
        self._closed.set()
        return detached, (self.runtime, self.usage, self._steps)

    def resume(self, position: Position) -> None:
        """In place of `load`."""
        self.runtime, self.usage, self._steps = position
        self._patience = self._full_patience

    def close(self) -> None:
        self._closed.set()
        self._channel.close()

    def _write(self, kind: bytes, body: bytes) -> None:
        self._waiting = True
        self._channel.write(protocol.frame(kind, body))
        self._waiting = False

    def _read(self, expected: bytes, most: int) -> bytes:
        self._waiting = True
        try:
            header = self._channel.read(protocol.HEADER.size)
            if len(header) < protocol.HEADER.size:
                raise self._ending(mid_frame=bool(header))
            size, kind = protocol.HEADER.unpack(header)
            if kind not in (expected, b"X") or not 0 < size <= most:
                raise Malformed
            body = self._channel.read(size - 1)
            if len(body) < size - 1:
                raise self._ending(mid_frame=True)
            if kind == b"X":
                raise Crash(protocol.parse_last_words(body))
            return body
        except Malformed:
            raise Crash(Report(code="protocol")) from None
        finally:
            self._waiting = False

    def _ending(self, mid_frame: bool) -> Exception:
        """Why the stream ended."""
        if self._machine_is_slow:
            return SandboxLost(
                "This machine is too busy to time players fairly. "
                "Stop other work or lower --jobs, then run the command again."
            )
        endings = _ENDING.findall(self._channel.errors)
        if not self._expired and not endings:
            return SandboxLost(
                "A sandbox was stopped from outside, or Docker went away. Check that Docker is "
                "running and that nothing removes its containers, then run the command again."
            )
        if mid_frame:
            return Crash(Report(code="protocol"))
        if self._expired:
            return Crash(Report(code="timeout", message="The player stopped answering."))
        code, status = (part.decode() for part in endings[-1])
        message = f"The player's process ended with status {status}." if code == "exited" else ""
        return Crash(Report(code=code, message=message))

    def _failed_to_start(self) -> str:
        said = _ENDING.sub(b"", self._channel.errors).decode(errors="replace").strip()[-600:]
        return f"The sandbox did not start. Run `grader doctor`. {said}".strip()

    def _keep_deadline(self) -> None:
        """The backstop behind the runner's own clock, which student code could subvert.

        It counts its own ticks, so a suspended grader or a sleeping laptop costs nothing.
        """
        extensions = 0
        while not self._closed.wait(_TICK):
            self._patience -= _TICK * self._waiting
            if self._patience >= 0:
                continue
            timing_a_player = bool(self.runtime) and self._program is not _CONTROL
            if timing_a_player:
                step = self._steps
                fair = _control_answers_promptly(self._sandbox)
                # If the whole engine had stalled, the player has answered by now.
                answered = self._steps != step or not self._waiting
                extensions += 1
                if (answered or not fair) and extensions <= _EXTENSIONS:
                    self._patience = self._full_patience
                    continue
                self._machine_is_slow = not fair
            self._expired = True
            self._channel.interrupt()
            return


def _control_answers_promptly(sandbox: Sandbox) -> bool:
    """Whether a player known to be good gets a fair share of the machine just now."""
    try:
        with closing(Connection(sandbox, _CONTROL, probe_api("python"))) as control:
            control.load()
            began = time.monotonic()
            answers = [control.probe()[0] for _ in range(4)]
            return all(answers) and time.monotonic() - began < _SLOWEST_MACHINE * 4 * 0.05
    except (Crash, GraderError):
        return False
