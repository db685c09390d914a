"""Reaching the Docker engine, and saying why when we cannot."""

import os
import platform
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import docker
from docker.errors import DockerException

from grader.errors import GraderError

ENGINE_ERRORS = (DockerException, OSError)
"""What docker-py raises. The errors of `requests` are OSErrors."""

_UNIX_SOCKET = "http+docker://localhost"
_WITHOUT_DOCKER = "For code that you trust, `--sandbox local` runs without Docker."


class NoEngine(GraderError):
    """There is no engine that we may use."""


@cache
def connect() -> docker.APIClient:
    try:
        client = docker.from_env(timeout=120, max_pool_size=128)
        system = client.version().get("Os")
    except ENGINE_ERRORS as error:
        raise NoEngine(explain(error)) from error
    if system != "linux":
        raise NoEngine(f"Docker runs {system} containers. Switch it to Linux. {_WITHOUT_DOCKER}")
    return client.api


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=connect.cache_clear)  # Its sockets are the parent's.


@dataclass(frozen=True)
class Engine:
    """What differs between engines."""

    is_podman: bool
    limits_cpu: bool
    """False with no CPU controller, as in most rootless set-ups. Asking for a limit then fails."""
    memory_mb: int
    """With Docker Desktop this is its virtual machine's, which is less than the host's."""
    is_local: bool = False
    """It is reached by a Unix socket, and its kernel's version is ours."""
    serves_by_fuse: bool = False

    @classmethod
    def parse(cls, version: Mapping[str, Any], info: Mapping[str, Any]) -> "Engine":
        components = [part.get("Name", "") for part in version.get("Components") or ()]
        return cls(
            is_podman=any("Podman" in name for name in components),
            limits_cpu=bool(info.get("CpuCfsQuota") and info.get("CpuCfsPeriod")),
            memory_mb=info["MemTotal"] >> 20,
            is_local=info.get("KernelVersion") == platform.release(),
            serves_by_fuse=info.get("Driver") == "fuse-overlayfs",
        )


@cache
def describe_engine() -> Engine:
    engine = Engine.parse(connect().version(), connect().info())
    return engine if connect().base_url == _UNIX_SOCKET else replace(engine, is_local=False)


def kill_container(container: str) -> None:
    """The engine then removes it. Asking for that as well can leave it half removed for good."""
    with suppress(*ENGINE_ERRORS):
        connect().kill(container)


def remove_container(container: str) -> None:
    """For one that never started."""
    with suppress(*ENGINE_ERRORS):
        connect().remove_container(container, force=True)


def explain(error: Exception) -> str:
    """The cause and the fix."""
    text = str(getattr(error, "explanation", None) or error)
    if "Permission denied" in text and "Connection aborted" in text:
        return (
            "Permission to use Docker's socket was denied. Add yourself to the `docker` group and "
            f"log in again. {_WITHOUT_DOCKER}"
        )
    if "Connection" in text or "CreateFile" in text:
        return f"Docker is not running, or not installed. Start it and try again. {_WITHOUT_DOCKER}"
    if "no space left" in text.lower():
        return "Docker's disk is full. Free some space, then run the command again."
    return f"Docker failed: {text[:300]}. Run `grader doctor`, then run the command again."
