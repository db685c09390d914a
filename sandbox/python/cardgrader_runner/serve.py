"""The runner's main loop."""

import builtins
import errno
import json
import os
import struct
import sys
import threading
from types import FrameType

from cardgrader_runner import data_files
from cardgrader_runner.lane import BadAnswer, Lane, Printer
from cardgrader_runner.modules import MemoryModules, TeamModules
from cardgrader_runner.watchdog import Watchdog, end_after
from cardgrader_runner.wire import Wire, fields

EVENTS, OPEN, CLOSE = range(3)
ENTRY = struct.Struct(">BHI")
USAGE = struct.Struct(">dq")
DATA = "//"
OWN_MEMORY_MB = 48
LONGEST_TRACE = 12
# Other lanes may have used these up, so the host must see the failure again in a fresh sandbox.
SHARED_RESOURCES = (errno.ENOSPC, errno.EMFILE, errno.EAGAIN, errno.ENOMEM)


class Runner:
    def __init__(self, wire: Wire, settings: str, sources: dict[str, str]) -> None:
        from cardgrader_adapter import Adapter

        numbers = map(float, settings.split())
        call, self._bank, self._start, compiling, output, memory, shared_bank = numbers
        self._wire = wire
        self._adapter = Adapter
        self._reserve = bytearray(4 << 20)  # Freed to make room for reporting a MemoryError.
        self._printer = Printer()
        self._printer.limit = int(output)
        self._printer.install()
        _limit_memory(int(memory) + OWN_MEMORY_MB)
        end_after(compiling)
        self.modules = TeamModules(sources)
        self._watchdog = Watchdog(call, self._bank, self._start, shared_bank, self._expire)

    def step(self) -> bytes:
        payload = self._watchdog.between_turns(self._wire)
        answers, notes = [], []
        at, lanes, unpack = 5, self._watchdog.lanes, ENTRY.unpack_from
        modules, watchdog, printer = self.modules, self._watchdog, self._printer
        process = os.getpid()
        while at < len(payload):
            action, number, size = unpack(payload, at)
            at += 7 + size
            body = payload[at - size : at]
            if action == OPEN:
                lanes[number] = self._open(body)
                continue
            if action == CLOSE:
                del lanes[number]
                continue
            watchdog.lane = printer.lane = lane = lanes[number]
            modules.enter(lane.modules)
            watchdog.in_player = True
            calls = lane.calls
            try:
                if lane.adapter is None:
                    lane.adapter = self._adapter(lane)
                answers.append(lane.adapter.play(body))
                if lane.keep_output and lane.output():
                    notes.append({"lane": number, "printed": lane.output()})
            except BaseException as error:
                if os.getpid() != process:
                    os._exit(1)
                answers.append(0)
                notes.append(self._explain(lane, error) | {"lane": number})
            watchdog.in_player = False
            watchdog.calls += lane.calls - calls
            modules.leave(lane.modules)
        if os.getpid() != process:
            os._exit(0)  # A forked copy of the player must not answer too.
        usage = USAGE.pack(watchdog.seconds, watchdog.calls)
        return b"A" + payload[1:5] + usage + _packed(answers, notes)

    def _open(self, body: bytes) -> Lane:
        player_class, reading, seed, keep_output = (field.decode() for field in fields(body))
        lane = Lane(player_class, reading, keep_output == "1")
        lane.modules = self.modules.fresh(int(seed))
        lane.bank, lane.start_bank = self._bank, self._start
        return lane

    def _explain(self, lane: Lane, error: BaseException) -> dict[str, object]:
        if isinstance(error, MemoryError):
            self._reserve.clear()
        if isinstance(error, BadAnswer):
            return self._report(lane, error.code, "", []) | {"answer": error.answer}
        frames, entry = [], error.__traceback__
        while entry:
            frames.append((entry.tb_frame, entry.tb_lineno))
            entry = entry.tb_next
        frames.reverse()
        try:
            message = f"{type(error).__name__}: {error}".removesuffix(": ")
        except Exception:
            message = type(error).__name__
        if isinstance(error, MemoryError):
            self._wire.die(self._report(lane, "out_of_memory", message, frames))
        code = "exited" if isinstance(error, SystemExit) else "exception"
        report = self._report(lane, code, message, frames)
        exhausted = isinstance(error, OSError) and error.errno in SHARED_RESOURCES
        if exhausted or "can't start new thread" in message:
            self._wire.die(report)
        return report

    def _expire(self, lane: Lane, stuck: bool) -> None:
        frames = []
        frame: FrameType | None = sys._current_frames()[threading.main_thread().ident or 0]
        while frame:
            frames.append((frame, frame.f_lineno))
            frame = frame.f_back
        causes = {"attributable": stuck, "asleep": lane.slept > self._bank / 2}
        self._wire.die(self._report(lane, "timeout", "", frames) | causes)

    def _report(
        self, lane: Lane, code: str, message: str, frames: list[tuple[FrameType, int]]
    ) -> dict[str, object]:
        trace = [
            {"file": frame.f_code.co_filename, "line": line or 1, "text": frame.f_code.co_name}
            for frame, line in frames
            if frame.f_code.co_filename in self.modules.paths
        ]
        return {
            "code": code,
            "message": message[:500],
            "trace": trace[:LONGEST_TRACE],
            "call": [str(part) for part in lane.call],
            "heard": lane.heard,
            "printed": lane.output(),
        }


def _packed(answers: list[int], notes: list[dict[str, object]]) -> bytes:
    """An answer too wide for its four bytes goes in a note."""
    if answers and max(answers) >= 2**31:
        for place, answer in enumerate(answers):
            if answer >= 2**31:
                notes.append({"place": place, "wide": f"{answer:x}"})
                answers[place] = 0
    tail = json.dumps(notes).encode() if notes else b""
    return struct.pack(f">{len(answers)}i", *answers) + tail


def _limit_memory(megabytes: int) -> None:
    """Turn running out into a MemoryError with a trace, where the system allows."""
    try:
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    except (ImportError, ValueError, OSError):
        pass


def _load_api(wire: Wire) -> None:
    """A failure here is the game's, so it precedes the greeting and any code of the team's."""
    files = [field.decode() for field in fields(wire.read()[1:])]
    api = MemoryModules(dict(zip(files[::2], files[1::2], strict=True)), "<api>/")
    for error in api.errors:
        wire.die({"code": "exception", "message": "{file}:{line}: {text}".format_map(error)})
    try:
        from cardgrader_adapter import Adapter  # noqa: F401
    except BaseException as error:
        wire.die({"code": "exception", "message": f"{type(error).__name__}: {error}"[:500]})


def _load_team(wire: Wire) -> Runner:
    settings, *files = fields(wire.read()[1:])
    sources, data = {}, {}
    for name, content in zip(map(bytes.decode, files[::2]), files[1::2], strict=True):
        if name.startswith(DATA):
            data[name.removeprefix(DATA)] = content
        else:
            sources[name] = content.decode()
    data_files.install(data, sources)
    return Runner(wire, settings.decode(), sources)


def serve() -> None:
    # Python starts without `site`, which is what provides these.
    builtins.exit = builtins.quit = sys.exit
    threading.stack_size(4 << 20)
    wire = Wire()
    _load_api(wire)
    wire.write(b"H" + "{}.{}".format(*sys.version_info).encode())
    runner = _load_team(wire)
    wire.write(b"L" + json.dumps({"errors": runner.modules.errors}).encode())
    while True:
        wire.write(runner.step())
