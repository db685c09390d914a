"""Runs jobs in this process, in one process a core, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, TypeVar

from grader.errors import GraderError, unforeseen
from grader.runtime.pool import stop_pools

ATTEMPTS = 3
WINDOW = 16
T = TypeVar("T")
Tag = TypeVar("Tag")
Arguments = tuple[Any, ...]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Leaving the `with` block stops every worker at once, busy or not."""

    def __init__(self, jobs: int | None = None) -> None:
        self.count = jobs or cores()
        # An executor for each worker, so that one's death fails no other's job.
        self._executors: dict[int, Executor] = {}
        self._context = multiprocessing.get_context("spawn")
        self._stop_signal, self._stop = self._context.Pipe(duplex=False)

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.close()
        stop_pools()
        for executor in self._executors.values():
            executor.shutdown(cancel_futures=True)
        self._stop_signal.close()

    def on_each_machine(self, function: Callable[[], None]) -> None:
        function()

    def map(self, function: Callable[..., T], jobs: Iterable[Arguments]) -> Iterator[T]:
        """Results in order. Raises GraderError if a job fails."""
        numbered = enumerate(jobs)
        early: dict[int, T] = {}
        due = 0
        # A window at a time, so that results cannot pile up behind one slow job.
        while first := next(numbered, None):
            window = chain([first], islice(numbered, WINDOW * self.count))
            for index, result in self.as_finished(function, window):
                if isinstance(result, GraderError):
                    raise result
                early[index] = result
                while due in early:
                    yield early.pop(due)
                    due += 1

    def as_finished(
        self, function: Callable[..., T], jobs: Iterable[tuple[Tag, Arguments]]
    ) -> Iterator[tuple[Tag, T | GraderError]]:
        """Each job's tag with its result or its failure.

        A job is taken from `jobs` only when a worker is free, so it can depend on earlier results.
        """
        jobs = iter(jobs)
        running: dict[Future[T | GraderError], tuple[int, Tag, Arguments, int]] = {}
        free = list(range(self.count))
        while True:
            for tag, arguments in islice(jobs, len(free)):
                worker = free.pop()
                running[self._submit(worker, function, arguments)] = worker, tag, arguments, 1
            if not running:
                return
            for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                worker, tag, arguments, attempt = running.pop(future)
                try:
                    result = future.result()
                except Exception as error:  # The worker itself died.
                    self._replace(worker)
                    if attempt < ATTEMPTS:
                        again = self._submit(worker, function, arguments)
                        running[again] = worker, tag, arguments, attempt + 1
                        continue
                    result = GraderError(
                        f"A worker process died {ATTEMPTS} times ({type(error).__name__}). "
                        "Free some memory or lower --jobs, then run the command again."
                    )
                free.append(worker)
                yield tag, result

    def _submit(
        self, worker: int, function: Callable[..., T], arguments: Arguments
    ) -> Future[T | GraderError]:
        future: Future[T | GraderError] = Future()
        if self.count == 1:
            future.set_result(guarded(function, arguments))
            return future
        try:
            if worker not in self._executors:
                self._executors[worker] = ProcessPoolExecutor(
                    1, self._context, _start_worker, (self._stop_signal,)
                )
            with _interrupts_held():
                return self._executors[worker].submit(guarded, function, arguments)
        except (RuntimeError, OSError) as error:  # It died while idle, or could not be started.
            future.set_exception(error)
            return future

    def _replace(self, worker: int) -> None:
        if dead := self._executors.pop(worker, None):
            dead.shutdown(wait=False)


def guarded(function: Callable[..., T], arguments: Arguments) -> T | GraderError:
    """A failure on our side becomes a value, so that it stops no other job."""
    try:
        return function(*arguments)
    except GraderError as error:
        return GraderError(str(error))
    except Exception as error:
        return unforeseen(error)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started in here inherits the hold, so Ctrl-C cannot catch it half started."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(stop_signal: Any) -> None:
    def leave_with_parent() -> None:
        with suppress(EOFError, OSError):
            stop_signal.recv()  # Ends when the parent closes its end, or is killed.
        try:
            stop_pools()
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
