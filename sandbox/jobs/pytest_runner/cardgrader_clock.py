"""Stops a test, or one call of the player, that goes on for too long.

It counts processor time and time spent idle, so that a busy machine fails nobody.
"""

import _thread
import os
import signal
import threading
from time import process_time, sleep

HUNG = 124
TICK, IDLE = 0.1, 0.05


class Overdue(BaseException):
    """Raised inside a call of the player."""


class Span:
    def __init__(self, milliseconds: int) -> None:
        self.limit, self.began = milliseconds / 1000, process_time()
        self.worked, self.idle = self.began, 0.0

    def is_over(self) -> bool:
        global slowest
        if awaiting_host or process_time() - self.worked > IDLE:
            self.worked, self.idle = process_time(), 0
        self.idle += TICK
        used = max(self.idle, self.worked - self.began)
        slowest = max(slowest, used)
        return used > self.limit


test: Span | None = None
call: Span | None = None
awaiting_host = False
slowest = 0.0
"""The most that anything in this run has used of its limit, in seconds."""
_overdue_call: Span | None = None


def start() -> None:
    signal.signal(signal.SIGTERM, _stop_call)
    _watcher.start()


def end_stray_threads() -> None:
    """Between runs: a thread that a test left looping would use up the time of all the others."""
    for thread in set(threading.enumerate()) - {_watcher, threading.current_thread()}:
        import ctypes

        stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
        stop(ctypes.c_ulong(thread.ident), ctypes.py_object(SystemExit))


def _stop_call(*_: object) -> None:
    if call and call is _overdue_call:
        raise Overdue


def _watch() -> None:
    global _overdue_call
    while not ((running := test) and running.is_over()):
        if (inner := call) and inner.is_over():
            _overdue_call = inner
            _thread.interrupt_main(signal.SIGTERM)
        sleep(TICK)
    os._exit(HUNG)


_watcher = threading.Thread(target=_watch, daemon=True)
