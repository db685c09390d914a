"""One locked-down container for each player."""

import math
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from docker.types import LogConfig, Mount, Ulimit

from grader.runtime import volumes
from grader.runtime.docker_channels import AttachedChannel, PipeChannel, make_pipes
from grader.runtime.engine import (
    ENGINE_ERRORS,
    NoEngine,
    connect,
    describe_engine,
    explain,
    kill_container,
    remove_container,
)
from grader.runtime.image import ensure_image, image_name
from grader.runtime.sandbox import (
    ENVIRONMENT,
    JAR_IN_IMAGE,
    PYTHON_OPTIONS,
    Channel,
    Sandbox,
    SandboxLost,
    disk_kb,
    java_options,
)
from grader.submission import Language

LABEL = "cardgrader.run"
RUNTIME_MEMORY_MB = 192
"""Beyond the player's own limit: the interpreter, or the JVM outside its heap."""

_HOME = "/opt/sandbox"
_SUPERVISOR = "python3", "-I", "-S", f"{_HOME}/supervise.py"
_PIPES = "/mnt"
_ABANDONED_SECONDS = 3600
_HURRIED_SECONDS = 1.3
_STUCK_SECONDS = 20


@cache
def _ready_image() -> str:
    """A cluster's worker, or a script, may start a sandbox that nobody has prepared."""
    return ensure_image(lambda _: None)


@dataclass(frozen=True)
class DockerSandbox(Sandbox):
    kind = "docker"

    def prepare(self, notify: Callable[[str], None]) -> None:
        ensure_image(notify)
        # A container that never started cannot notice that its run was killed.
        with suppress(*ENGINE_ERRORS):
            unstarted = connect().containers(
                all=True, filters={"label": LABEL, "status": "created"}
            )
            for container in unstarted:
                if container["Created"] < time.time() - _ABANDONED_SECONDS:
                    remove_container(container["Id"])

    def fingerprint(self, language: Language) -> str:
        return image_name()

    def start(self, language: Language) -> Channel:
        if language == "python":
            return self._run(["python3", *PYTHON_OPTIONS, f"{_HOME}/python/run.py"], by_pipes=True)
        options = java_options(self.limits, JAR_IN_IMAGE, ":", "/tmp")
        return self._run(["java", *options], by_pipes=True)

    def start_script(self, path: str) -> Channel:
        return self._run(["--keep-children", "python3", *PYTHON_OPTIONS, f"{_HOME}/{path}"])

    def _run(self, runner: list[str], by_pipes: bool = False) -> Channel:
        try:
            if by_pipes and describe_engine().is_local:
                # The engine may not see our files, as when the grader is itself in a container.
                with suppress(*ENGINE_ERRORS):
                    return self._connect(runner, TemporaryDirectory(prefix="cardgrader-"))
            return self._connect(runner, None)
        except ENGINE_ERRORS as error:
            _ready_image.cache_clear()
            raise SandboxLost(explain(error)) from error

    def _connect(self, runner: list[str], pipes: TemporaryDirectory[str] | None) -> Channel:
        with ExitStack() as undo:
            mounts = []
            if pipes:
                folder = make_pipes(Path(undo.enter_context(pipes)))
                mounts.append(Mount(_PIPES, str(folder), type="bind", read_only=True))
                runner = [f"--pipes={_PIPES}", *runner]
            container = self._create([*_SUPERVISOR, *runner], mounts)
            undo.callback(remove_container, container)
            # Attached before it starts, or its first frame can be lost.
            streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
            attached = connect().attach_socket(container, params=streams)
            channel = (
                PipeChannel.open(container, attached, pipes)
                if pipes
                else AttachedChannel(container, attached)
            )
            undo.callback(channel.close)
            connect().start(container)
            undo.pop_all()
        return channel

    def can_move(self) -> bool:
        try:
            return describe_engine().is_local
        except (NoEngine, *ENGINE_ERRORS):
            return False

    def memory_mb(self) -> int | None:
        try:
            return describe_engine().memory_mb
        except (NoEngine, *ENGINE_ERRORS):  # The machine that hands work to a cluster needs none.
            return None

    def clean_up(self) -> None:
        """A container ends and is removed once its streams close, so this mostly only waits."""
        failure = sys.exc_info()[1]
        # After Ctrl-C, dozens of containers are left for the engine to finish removing.
        seconds = _HURRIED_SECONDS if isinstance(failure, KeyboardInterrupt) else math.inf
        deadline = time.monotonic() + seconds
        # The engine may still be creating a container for a worker that was stopped in mid-job,
        # so then this ends only after looking twice in a row and finding none.
        looks, empty_looks = 2 if failure else 1, 0
        left, changed = 0, time.monotonic()
        ended: set[str] = set()
        with suppress(*ENGINE_ERRORS):
            while empty_looks < looks and time.monotonic() < min(
                deadline, changed + _STUCK_SECONDS
            ):
                ours = connect().containers(all=True, filters={"label": f"{LABEL}={self.run_id}"})
                if len(ours) != left:
                    left, changed = len(ours), time.monotonic()
                if failure or time.monotonic() > changed + 1:
                    for each in (each for each in ours if each["Id"] not in ended):
                        ended.add(each["Id"])
                        end = remove_container if each["State"] == "created" else kill_container
                        threading.Thread(target=end, args=[each["Id"]], daemon=True).start()
                empty_looks = 0 if ours else empty_looks + 1
                time.sleep(0.03 + 0.003 * left if ours else 0.2 * (empty_looks < looks))

    def _create(self, command: list[str], mounts: list[Mount]) -> str:
        api, limits, engine, image = connect(), self.limits, describe_engine(), _ready_image()
        memory = f"{1024 * (limits.memory_mb + RUNTIME_MEMORY_MB) + disk_kb(limits)}k"
        # Podman refuses to limit the number of files. They count against the memory limit anyway.
        files = "" if engine.is_podman else "nr_inodes=4096,"
        confinement = api.create_host_config(
            auto_remove=True,
            network_mode="none",
            ipc_mode="none",
            read_only=True,
            mounts=volumes.mounts(image) + mounts,
            tmpfs={"/tmp": f"size={disk_kb(limits)}k,{files}mode=1777,noexec,nosuid,nodev"},
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            init=False,
            mem_limit=memory,
            memswap_limit=memory,
            nano_cpus=10**9 if engine.limits_cpu else None,
            pids_limit=limits.processes,
            ulimits=[
                Ulimit(name="nofile", soft=512, hard=512),
                Ulimit(name="core", soft=0, hard=0),
            ],
            log_config=LogConfig(type="none"),
        )
        created = api.create_container(
            image,
            command,
            stdin_open=True,
            user="65534:65534",
            environment=ENVIRONMENT | {"HOME": "/tmp"},
            labels={LABEL: self.run_id},
            host_config=confinement,
            network_disabled=True,
            use_config_proxy=False,  # Or the host's proxy passwords would be handed in.
        )
        return str(created["Id"])
