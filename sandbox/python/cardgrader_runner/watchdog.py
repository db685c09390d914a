"""Charges time to lanes by sampling, so that the calls themselves never read a clock."""

import _thread
import os
import signal
import threading
from collections.abc import Callable
from time import monotonic, process_time, sleep, thread_time

from cardgrader_runner.lane import Lane
from cardgrader_runner.wire import Wire

TICK = 0.025
MANY_LANES = 6
"""More than one block has. A timeout among so many is only ever tried again."""
NO_PROGRESS = TICK / 10
IDLE_SHARE = 0.1
"""Of a core, which a player's threads may use between turns."""


class Watchdog:
    def __init__(
        self,
        call_seconds: float,
        bank: float,
        start: float,
        shared_bank: float,
        expire: Callable[[Lane, bool], None],
    ) -> None:
        self.lane: Lane | None = None
        """Pays for all processor time, that of threads left running included."""
        self.lanes: dict[int, Lane] = {}
        """The open ones, by number."""
        self.in_player = False
        self.seconds = 0.0
        self.calls = 0
        """Of all lanes together, as is `seconds`."""
        self._calls_paid = 0
        self._shared_bank = self._shared_left = shared_bank
        self._call_seconds = call_seconds
        self._bank = bank
        self._start = start
        self._expire = expire
        self._spent_between_turns = 0.0
        self._needed = threading.Event()
        self._needed.set()
        try:
            self._status: int | None = os.open("/proc/thread-self/stat", os.O_RDONLY)
        except OSError:
            self._status = None
        self._rearm()
        threading.Thread(target=self._watch, daemon=True).start()

    def between_turns(self, wire: Wire) -> bytes:
        """Wait for the host, and stop a player whose threads keep working meanwhile."""
        if _thread._count() < 2:
            self._needed.clear()  # A pool holds dozens of idle sandboxes.
            payload = wire.read()
            self._needed.set()
            return payload
        began, before = monotonic(), _time_of_other_threads()
        payload = wire.read()
        spent = _time_of_other_threads() - before - IDLE_SHARE * (monotonic() - began)
        self._spent_between_turns = max(0, self._spent_between_turns + spent)
        if self._spent_between_turns > self._bank:
            message = "A thread of the player kept working between its turns."
            wire.die({"code": "timeout", "attributable": True, "message": message})
        return payload

    def _watch(self) -> None:
        before = _time_of_other_threads()
        # For a runner that mostly waits: in a large class, dozens would tick for nothing.
        long_tick = max(TICK, min(0.2, self._bank / 10))
        while True:
            was_waiting = not self._needed.is_set()
            self._needed.wait()
            sleep(long_tick if was_waiting and len(self.lanes) >= MANY_LANES else TICK)
            now = _time_of_other_threads()
            spent, before = now - before, now
            self._rearm()
            if lane := self.lane:
                asleep = self.in_player and self._asleep(spent)
                lane.slept += TICK * asleep
                self._charge(lane, TICK if asleep else spent)

    def _asleep(self, spent: float) -> bool:
        """Sleeping costs time. Waiting for a busy core, which Linux can tell apart, does not."""
        if self._status is None or spent > NO_PROGRESS:
            return spent <= NO_PROGRESS
        try:
            return os.pread(self._status, 512, 0).rpartition(b") ")[2][:1] == b"S"
        except OSError:
            return True

    def _charge(self, lane: Lane, spent: float) -> None:
        calls = lane.calls
        lane.bank = min(self._bank, lane.bank + (calls - lane.calls_paid) * self._call_seconds)
        lane.in_this_call = spent + (lane.in_this_call if calls == lane.calls_paid else 0)
        lane.calls_paid = calls
        earned, self._calls_paid = (self.calls - self._calls_paid) * self._call_seconds, self.calls
        self._shared_left = min(self._shared_bank, self._shared_left + earned)
        self.seconds += spent
        if lane.start_bank > 0 and lane.call[0] == "constructor":
            lane.start_bank -= spent
        else:
            lane.bank -= spent
            self._shared_left -= spent
        if lane.bank < 0 or self._shared_left < 0:
            self._expire(lane, lane.in_this_call > self._bank / 2)

    def _rearm(self) -> None:
        end_after(self._bank + self._start + 0.5)


def _time_of_other_threads() -> float:
    return process_time() - thread_time()


def end_after(seconds: float) -> None:
    """Have the kernel end the process after this much more processor time.

    A loop inside one built-in call keeps the interpreter lock, and so stops the watchdog.
    """
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)
