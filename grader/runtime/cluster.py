"""The same jobs on Dask distributed. Each worker uses its own Docker engine and no shared disk."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from grader import assets
from grader.errors import GraderError, InputError
from grader.runtime.pool import stop_pools
from grader.runtime.sandbox import Sandbox
from grader.runtime.workers import Arguments, T, Workers, guarded

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


class ClusterWorkers(Workers):
    def __init__(self, address: str, sandbox: Sandbox, jobs: int | None) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError(
                "--scheduler needs Dask. Install cardgrader with its `cluster` extra."
            ) from error
        dask: Any = distributed
        if not re.fullmatch(r"((tcp|tls)://)?[^\s/]+:\d+", address):
            raise InputError(f"`{address}` is no scheduler's address. Write tcp://HOST:PORT.")
        try:
            self._client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except OSError as error:
            raise GraderError(
                f"No Dask scheduler with a worker answers at {address}. "
                "Start `dask scheduler` and `dask worker`, then run the command again."
            ) from error
        super().__init__(jobs or sum(self._client.nthreads().values()))
        self._sandbox = sandbox
        self._executor = self._client.get_executor(pure=False)

    def __exit__(self, *_: object) -> None:
        with suppress(Exception):  # Containers also end by themselves when their worker does.
            self._executor.shutdown(wait=False)
            self._client.run(_clean_up, self._sandbox, on_error="ignore")
            self._client.close()
        super().__exit__()

    def on_each_machine(self, function: Callable[[], None]) -> None:
        """Through a job on each worker, since a slow call must not hold up Dask's own loop."""
        futures = [
            self._client.submit(
                _run,
                assets.code_version(),
                function,
                (),
                workers=[worker],
                allow_other_workers=True,
                pure=False,
            )
            for worker in self._client.nthreads()
        ]
        for result in self._client.gather(futures):
            if isinstance(result, GraderError):
                raise result

    def _submit(
        self, worker: int, function: Callable[..., T], arguments: Arguments
    ) -> Future[T | GraderError]:
        future: Future[T | GraderError] = Future()
        try:
            future = self._executor.submit(_run, assets.code_version(), function, arguments)
        except Exception as error:  # The scheduler has gone.
            future.set_exception(error)
        return future


def _run(version: str, function: Callable[..., T], arguments: Arguments) -> T | GraderError:
    if version != assets.code_version():
        return GraderError("A worker has another version of cardgrader. Install this one on all.")
    return guarded(function, arguments)


def _clean_up(sandbox: Sandbox) -> None:
    stop_pools(sandbox.run_id)
    sandbox.clean_up()
