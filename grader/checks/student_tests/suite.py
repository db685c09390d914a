"""Runs a team's tests in a sandbox, as often as is wanted, with a say in the player's answers.

The runners in `sandbox/jobs` speak in lines of JSON, each with a `kind`:

    ready    It waits: first for the plan, and then for each run's seed and the units to skip.
    broken   A test file does not compile.
    begin    A test starts, or a class or file that holds tests. `end` says how it went.
    call     The player made a decision. The reply may hold another `answer`, or how many of the
             next decisions are to go `unseen`.
    failure  The runner itself went wrong.

Tests share the runner's process, so nothing that it says is trusted to be well formed, and it is
never told which player a run is for.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from pydantic import BaseModel

from grader.errors import GraderError
from grader.games.misconceptions import NO_ANSWER, CallPaths
from grader.languages.testing import API, PROJECT, SuiteLayout, TestSupport
from grader.results import Place
from grader.runtime.jobs import Workspace, is_portable
from grader.runtime.sandbox import Sandbox, SandboxLost

TEST_SECONDS = 4
"""Of processor time for one test, or of time that it spends idle."""
SABOTAGED_SECONDS = 1
"""The same, where a method is broken and so a hang is to be expected. Slow tests raise it."""
SUITE_SECONDS = 90
"""Of processor time for all runs together."""
MOST_TESTS = 3000
MOST_RESTARTS = 20
MOST_FILES = 1000
LARGEST_FILE = 2 << 20
_HUNG = 124


class RunnerMessage(BaseModel):
    kind: Literal["ready", "broken", "begin", "end", "call", "failure"]
    id: str = ""
    unit: str = ""
    """What can be skipped: for one case of a test with parameters, the whole test."""
    name: str = ""
    is_test: bool = False
    outcome: Literal["passed", "failed", "skipped", "exited", "hung"] = "failed"
    asserted: bool = False
    """It failed at an assertion."""
    message: str = ""
    trace: list[tuple[str, int]] = []
    owner: str = ""
    player: int = 0
    arguments: list[Any] = []
    answer: Any = NO_ANSWER
    coverage: dict[str, dict[int, bool]] = {}
    methods: dict[str, tuple[str, int]] = {}
    reached: list[str] = []
    """The subject's methods that were entered since the last `begin` or `end`."""
    slowest_ms: int = 0


@dataclass(frozen=True)
class TestResult:
    """Of a test, or of a class or file that holds some."""

    __test__ = False
    name: str
    is_test: bool
    outcome: str
    message: str = ""
    asserted: bool = False
    places: tuple[Place, ...] = ()
    """In the team's files, the innermost first."""


@dataclass
class SuiteRun:
    results: dict[str, TestResult] = field(default_factory=dict)
    """By an id that is the same in every run."""
    stopped: set[str] = field(default_factory=set)
    """What hung or ended the runner, and should be skipped from now on."""
    reached: dict[str, set[str]] = field(default_factory=dict)
    """By test, class or file: the subject's methods that it entered itself."""
    slowest_ms: int = 0
    coverage: dict[str, dict[int, bool]] = field(default_factory=dict)


Listener = Callable[[RunnerMessage, str], Mapping[str, Any]]
"""Hears each `begin`, `end` and `call` with the id of the test under way, and replies to a call."""


class Suite:
    """Raises GraderError where the tests could not be run at all."""

    def __init__(
        self,
        sandbox: Sandbox,
        support: TestSupport,
        layout: SuiteLayout,
        decisions: Mapping[str, CallPaths] | None = None,
    ) -> None:
        self._sandbox, self._support, self._layout = sandbox, support, layout
        self._plan = layout.plan | {
            "api": f"../{API}",
            "decisions": {name: asdict(paths) for name, paths in (decisions or {}).items()},
            "call_ms": round(1000 * sandbox.limits.bank_seconds),
        }
        self._space: Workspace | None = None
        self._restarts = self._slowest_ms = 0
        self.broken: dict[str, TestResult] = {}
        """The test files that do not compile."""
        self.methods: dict[str, tuple[str, int]] = {}
        """By id: the name and a first line of each public method of a project's subject.

        Both are known after the first run.
        """

    def close(self) -> None:
        if self._space:
            self._space.close()
        self._space = None

    def run(
        self,
        seed: int = 0,
        skip: frozenset[str] = frozenset(),
        new_listener: Callable[[], Listener] = lambda: lambda *_: {},
        coverage: bool = False,
        sabotage: tuple[str, int] | None = None,
    ) -> SuiteRun:
        """A test that ends the runner makes the run start again, with a new listener.

        `sabotage` is a method of the subject to break, with 0 or 1 for what it then returns. Such a
        run ends soon after its first failure.
        """
        lost = SuiteRun()
        test_ms = 1000 * TEST_SECONDS
        if sabotage:  # A test that is merely slow must not seem to hang.
            test_ms = max(round(1000 * SABOTAGED_SECONDS), 2 * self._slowest_ms)
        request = {"seed": seed, "coverage": coverage, "sabotage": sabotage, "test_ms": test_ms}
        while True:
            space, skipped = self._space or self._start(), skip | lost.stopped
            asked = request | {"skip": sorted(skipped)}
            run, unfinished, is_alive = self._follow(space, asked, new_listener())
            lost.stopped |= {t for t, each in run.results.items() if each.outcome == "hung"} - skip
            lost.results |= {t: run.results[t] for t in lost.stopped - skipped}
            if not sabotage:
                self._slowest_ms = run.slowest_ms
            if is_alive and not unfinished:
                break
            outcome = "hung" if not is_alive and self._ending(space) == _HUNG else "exited"
            if not is_alive:
                self.close()
            if not unfinished or unfinished.unit in skipped:
                raise GraderError(
                    "The test runner stopped outside any test. Run the tests by hand."
                )
            lost.results[unfinished.id] = TestResult(unfinished.name, unfinished.is_test, outcome)
            lost.stopped.add(unfinished.unit)
            if sabotage:
                break
            self._restarts += 1
            if self._restarts > MOST_RESTARTS:
                raise GraderError(f"The tests hung or exited more than {MOST_RESTARTS} times.")
        return replace(run, results=run.results | lost.results, stopped=lost.stopped)

    def _follow(
        self, space: Workspace, request: Mapping[str, Any], listener: Listener
    ) -> tuple[SuiteRun, RunnerMessage | None, bool]:
        """The run, the innermost test that never ended, and whether the runner is still there."""
        run, begun = SuiteRun(), dict[str, RunnerMessage]()
        _say(space, request)
        while (message := _hear(space)) and message.kind != "ready":
            if begun and message.kind != "call":
                run.reached.setdefault(next(reversed(begun)), set()).update(message.reached)
            if message.kind == "begin":
                begun[message.id] = message
            reply = listener(message, next(reversed(begun), ""))
            if message.kind == "call":
                _say(space, reply)
            elif message.kind == "end" and (start := begun.pop(message.id, None)):
                run.results[message.id] = self._result(start, message)
            if len(run.results) + len(begun) > MOST_TESTS:
                raise GraderError(f"There are more than {MOST_TESTS:,} tests.")
        if message:
            run.coverage, run.slowest_ms = message.coverage, message.slowest_ms
        return run, next(reversed(begun.values()), None), message is not None

    def _result(self, start: RunnerMessage, end: RunnerMessage) -> TestResult:
        shown_as = self._layout.shown_as
        places = tuple(
            Place(file=shown_as.get(file, file), line=n, text="") for file, n in end.trace
        )
        said = end.message[:500].encode(errors="replace").decode()
        return TestResult(start.name[:200], start.is_test, end.outcome, said, end.asserted, places)

    def _start(self) -> Workspace:
        files = self._layout.files
        files = {
            p: data for p, data in files.items() if is_portable(p) and len(data) <= LARGEST_FILE
        }
        if len(files) > MOST_FILES:
            raise GraderError(f"The hand-in has more than {MOST_FILES:,} files.")
        space = self._space = Workspace(self._sandbox, {})
        command = self._support.prepare(space, self._layout)
        space.put(files | {f"{API}/.exists": b""})
        space.start(command, SUITE_SECONDS, PROJECT)
        if message := _hear(space):
            _say(space, self._plan)
            while (message := _hear(space)) and message.kind == "broken":
                self.broken[message.name] = self._result(message, message)
        if not message:
            raise SandboxLost(f"The test runner did not start. {space.wait().errors[-500:]}")
        self.methods = message.methods
        return space

    @staticmethod
    def _ending(space: Workspace) -> int:
        finished = space.wait()
        if finished.timed_out or finished.stalled:
            raise GraderError(
                f"The tests need more than {SUITE_SECONDS} seconds to run against every player."
            )
        return finished.code


def _say(space: Workspace, message: Mapping[str, Any]) -> None:
    space.write_line(json.dumps(message, separators=(",", ":")))


def _hear(space: Workspace) -> RunnerMessage | None:
    while (line := space.read_line()) is not None:
        with suppress(ValueError, RecursionError):
            message = RunnerMessage.model_validate(json.loads(line.decode(errors="replace")))
            if message.kind == "failure":
                raise GraderError(f"The test runner failed: {message.message[:300]}")
            return message
    return None
