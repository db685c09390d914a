"""The same jobs on Dask distributed. Each worker uses its own Docker engine and no shared disk."""

import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from grader import assets
from grader.errors import GraderError, InputError
from grader.runtime.pool import POOL_SIZE, Pool
from grader.runtime.sandbox import Sandbox
from grader.runtime.workers import Arguments, T, Workers, guarded, with_pool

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
        self.pool.size = POOL_SIZE  # How many workers share an engine is not known here.
        self._sandbox = sandbox
        self._executor = self._client.get_executor(pure=False)

    def __enter__(self) -> "ClusterWorkers":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Exception):  # Containers also end by themselves when their worker does.
            self._executor.shutdown(wait=False)
            self._client.run(_clean_up, self._sandbox, on_error="ignore")
            self._client.close()
        super().__exit__()

    @property
    def share_sandboxes(self) -> bool:
        return False

    def on_each_machine(self, function: Callable[[], None]) -> None:
        """Through a job on each worker, since a slow call must not hold up Dask's own loop."""
        futures = [
            self._client.submit(
                _run,
                assets.code_version(),
                self._sandbox.run_id,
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
            job = assets.code_version(), self._sandbox.run_id, function, arguments
            future = self._executor.submit(_run, *job)
        except Exception as error:  # The scheduler has gone.
            future.set_exception(error)
        return future


def _run(
    version: str, run: str, function: Callable[..., T], arguments: Arguments
) -> T | GraderError:
    if version != assets.code_version():
        return GraderError("A worker has another version of cardgrader. Install this one on all.")
    import distributed

    # A worker may run several jobs at once, each in a thread.
    pools = _pools(distributed.get_worker()).setdefault(run, {})
    return guarded(function, with_pool(pools.setdefault(threading.get_ident(), Pool()), arguments))


def _clean_up(sandbox: Sandbox, dask_worker: Any) -> None:
    for pool in _pools(dask_worker).pop(sandbox.run_id, {}).values():
        pool.stop()
    sandbox.clean_up()


def _pools(worker: Any) -> dict[str, dict[int, Pool]]:
    """By run and thread. They are kept on Dask's worker, which outlives a job."""
    pools: dict[str, dict[int, Pool]] = vars(worker).setdefault("cardgrader_pools", {})
    return pools
