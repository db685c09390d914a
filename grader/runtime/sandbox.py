"""What the Docker and local sandboxes have in common."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from grader.errors import GraderError
from grader.rubric import Limits
from grader.submission import Language

Kind = Literal["docker", "local"]
KEPT_ERROR_BYTES = 2048
JAR_IN_IMAGE = "/opt/java/runner.jar"


class SandboxLost(GraderError):
    """A sandbox failed for a reason that is not the student's. Trying again may help."""


class Detached(NamedTuple):
    """A channel on its way to another process."""

    reopen: Callable[[Sequence[int]], "Channel"]
    """It can be pickled. It takes the descriptors, as they are numbered where they arrive."""
    descriptors: Sequence[int]


class Channel(ABC):
    """The standard streams of one running runner."""

    errors = b""
    """The end of its standard error, which is where the supervisor says how it ended."""

    @abstractmethod
    def read(self, size: int) -> bytes:
        """Block until `size` bytes come. Fewer mean that the runner has ended."""

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Block until it is sent. If the runner has ended, the next read shows it."""

    @abstractmethod
    def interrupt(self) -> None:
        """From any thread: end the runner, and wake a blocked read or write."""

    @abstractmethod
    def close(self) -> None:
        """End the runner and release everything."""

    def detach(self) -> Detached | None:
        """Give up the channel and leave its runner running. None if that cannot be done."""
        return None

    def keep_errors(self, data: bytes) -> None:
        self.errors = (self.errors + data)[-KEPT_ERROR_BYTES:]


@dataclass(frozen=True)
class Sandbox(ABC):
    """Where players run. It is only a description, so it can be sent to a worker."""

    kind: ClassVar[Kind]
    limits: Limits
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @abstractmethod
    def prepare(self, notify: Callable[[str], None]) -> None:
        """Do any slow set-up now, or raise GraderError with the fix."""

    @abstractmethod
    def fingerprint(self, language: Language) -> str:
        """Changes whenever the same code might behave differently here."""

    @abstractmethod
    def start(self, language: Language) -> Channel:
        """Start a runner. Raises SandboxLost if that fails, or GraderError if it always will."""

    @abstractmethod
    def start_script(self, path: str) -> Channel:
        """Start a Python script of `sandbox/`, confined as a runner is. It may have children."""

    def can_move(self) -> bool:
        """Whether its channels can be expected to `detach`."""
        return False

    def memory_mb(self) -> int | None:
        """What all the sandboxes of this machine have between them, if that is known."""
        return None

    def clean_up(self) -> None:  # noqa: B027  (only Docker can leave anything behind)
        """Remove whatever this run left, after its workers have stopped."""


ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MALLOC_ARENA_MAX": "1", "LANG": "C.UTF-8"}
# No site packages: a student's own must not make a self-check kinder than the grade.
PYTHON_OPTIONS = ("-S", "-B")


def disk_kb(limits: Limits) -> int:
    """The size of the working folder. Data files take up whole pages, hence the extra megabyte."""
    return 1024 * limits.disk_mb + (limits.data_kb + 1024 if limits.data_kb else 0)


def java_options(limits: Limits, jar: str, separator: str, scratch: str) -> tuple[str, ...]:
    """What follows `java` in the runner's command."""
    return (
        *jvm_options(limits, scratch),
        archive_option(jar),
        "-cp",
        f"{jar}{separator}.",  # The working folder has the team's data files.
        "cardgrader.Runner",
    )


def archive_option(jar: str) -> str:
    """Uses the class-data archive beside the jar, which must come first on the class path."""
    return f"-XX:SharedArchiveFile={jar.removesuffix('.jar')}.jsa"


def jvm_options(limits: Limits, scratch: str) -> tuple[str, ...]:
    return (
        f"-Xmx{limits.memory_mb}m",
        "-Xms16m",
        "-Xss4m",
        "-XX:MaxMetaspaceSize=96m",
        "-XX:ReservedCodeCacheSize=32m",
        "-XX:+UseSerialGC",
        # Each lane loads the player afresh, so the optimizing compiler would never pay off.
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        # Or each of a class's idle JVMs wakes four times a second.
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:AsyncDeflationInterval=10000",
        "-XX:-OmitStackTraceInFastThrow",
        "-Xlog:disable",
        "-XX:+DisplayVMOutputToStderr",
        "-Dfile.encoding=UTF-8",
        "-Duser.language=en",
        "-Duser.country=US",
        "-Djava.awt.headless=true",
        f"-Djava.io.tmpdir={scratch}",
    )
