"""Runs jobs in this process, in one process a core, or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, TypeVar

from grader.errors import GraderError, unforeseen
from grader.runtime.idle import IdleClient, IdleSandboxes
from grader.runtime.pool import POOL_SIZE, Pool, pool_size, room

ATTEMPTS = 3
WINDOW = 16
_WANTED_FILES = 16_384
_FILES_A_SANDBOX = 4
T = TypeVar("T")
Tag = TypeVar("Tag")
Arguments = tuple[Any, ...]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _most_open_files() -> int:
    """Raises this process's limit, which on Linux is by default too low for a large class."""
    if sys.platform != "linux":
        return _WANTED_FILES  # No sandbox moves there.
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft = max(soft, min(hard, _WANTED_FILES))
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return soft


class Workers:
    """Leaving the `with` block stops every worker at once, busy or not.

    `memory_mb` is what the sandboxes have. It bounds the pools, and the default number of workers.
    """

    def __init__(self, jobs: int | None = None, memory_mb: int | None = None) -> None:
        self.count = jobs or cores()
        if memory_mb and not jobs:
            self.count = max(1, min(self.count, room(memory_mb) // POOL_SIZE))
        self.pool = Pool(pool_size(self.count, memory_mb))
        """Give it to a job that needs running players."""
        self.room = min(room(memory_mb), _most_open_files() // _FILES_A_SANDBOX)
        """For all workers' sandboxes together."""
        self._idle = IdleSandboxes(self.room)
        self._processes: dict[int, _WorkerProcess] = {}
        self._released: list[_WorkerProcess] = []

    def __enter__(self) -> "Workers":
        # A fork spares each worker a second of imports, but is safe only with no other thread.
        if self.count > 1 and sys.platform == "linux" and threading.active_count() == 1:
            with suppress(OSError):
                for worker in range(self.count):
                    self._processes[worker] = _WorkerProcess("fork", [*self._processes.values()])
        return self

    def __exit__(self, *_: object) -> None:
        self.release()
        for process in self._released:
            process.join()

    def release(self) -> None:
        """Stop the workers and their sandboxes without waiting. A later job starts new ones."""
        self.pool.stop()
        self._idle.close()
        self._idle = IdleSandboxes(self.room)
        while self._processes:
            self._released.append(self._processes.popitem()[1])
            self._released[-1].stop()

    @property
    def share_sandboxes(self) -> bool:
        """Whether a sandbox that can move goes from one worker to another."""
        return self.count > 1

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
        waiting = iter(jobs)
        return self.as_chosen(function, lambda worker: next(waiting, None))

    def as_chosen(
        self, function: Callable[..., T], choose: Callable[[int], tuple[Tag, Arguments] | None]
    ) -> Iterator[tuple[Tag, T | GraderError]]:
        """The same, where `choose` gives the next job for the worker with that number."""
        running: dict[Future[T | GraderError], tuple[int, Tag, Arguments, int]] = {}
        free = list(range(self.count))
        while True:
            while free and (job := choose(free[-1])):
                worker, (tag, arguments) = free.pop(), job
                running[self._submit(worker, function, arguments)] = worker, tag, arguments, 1
            if not running:
                return
            for future in wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done:
                worker, tag, arguments, attempt = running.pop(future)
                try:
                    result = future.result()
                except Exception as error:  # The worker itself died.
                    if dead := self._processes.pop(worker, None):
                        dead.stop()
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
            if worker not in self._processes:
                self._processes[worker] = _WorkerProcess("spawn")
            return self._processes[worker].submit(function, arguments, self._idle)
        except (RuntimeError, OSError) as error:  # It could not be started.
            future.set_exception(error)
            return future


def guarded(function: Callable[..., T], arguments: Arguments) -> T | GraderError:
    """A failure on our side becomes a value, so that it stops no other job."""
    try:
        return function(*arguments)
    except GraderError as error:
        return GraderError(str(error))
    except Exception as error:
        return unforeseen(error)


def with_pool(own: Pool, arguments: Arguments) -> Arguments:
    """A job's arguments, with the worker's own pool in place of the one that stands for it."""
    for argument in arguments:
        if isinstance(argument, Pool):
            own.size = argument.size
    return tuple(own if isinstance(argument, Pool) else argument for argument in arguments)


class _WorkerProcess:
    """One process to a worker, so that its death fails no other's job."""

    def __init__(self, method: str, siblings: Sequence["_WorkerProcess"] = ()) -> None:
        context: Any = multiprocessing.get_context(method)
        self._jobs, its_jobs = context.Pipe()
        stop_signal, self._stop = context.Pipe(duplex=False)
        # A fork inherits our ends of the pipes, and nobody would see them close.
        ours = [end for each in (self, *siblings) for end in (each._jobs, each._stop)]
        arguments = its_jobs, stop_signal, ours if method == "fork" else []
        self._process = context.Process(target=_work, args=arguments)
        with _interrupts_held():
            self._process.start()
        its_jobs.close()
        stop_signal.close()
        self._waiter = ThreadPoolExecutor(1)

    def submit(
        self, function: Callable[..., T], arguments: Arguments, idle: IdleSandboxes
    ) -> Future[T | GraderError]:
        def exchange() -> T | GraderError:
            self._jobs.send((function, arguments))
            result: T | GraderError = idle.result(self._jobs)
            return result

        return self._waiter.submit(exchange)

    def stop(self) -> None:
        self._stop.close()
        self._waiter.shutdown(wait=False)

    def join(self) -> None:
        self._process.join()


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


def _work(jobs: Any, stop_signal: Any, inherited: Sequence[Any]) -> None:
    def leave_with_parent() -> None:
        with suppress(EOFError, OSError):
            stop_signal.recv()  # Ends when the parent closes its end, or is killed.
        try:
            pool.stop()
        finally:
            os._exit(0)

    for end in inherited:
        end.close()
    gc.freeze()
    pool = Pool(shared=IdleClient(jobs))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=leave_with_parent).start()
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments = jobs.recv()
            result = guarded(function, with_pool(pool, arguments))
            pool.share()
            jobs.send(result)
