"""Reaching the Docker engine, and saying why when we cannot."""

from functools import cache

import docker
from docker.errors import DockerException

from grader.errors import GraderError

ENGINE_ERRORS = (DockerException, OSError)
"""What docker-py raises. The errors of `requests` are OSErrors."""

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
