"""Decides which tests count, and which misconceptions they catch."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from random import SystemRandom

from grader.checks.student_tests.players import Variant
from grader.checks.student_tests.suite import Suite, SuiteRun, TestResult
from grader.games.misconceptions import Answers, Misconceptions
from grader.submission import Program

SEED, OTHER_SEEDS = 0, (1, 2)
HIDDEN_CONTROLS = 3
CONFIRMATIONS = 3
MOST_PREFERENCES = 4
FLAKY, NO_ASSERTION = "flaky", "no assertion"
"""Reasons for setting a test aside, beside its own outcome on the correct player."""


@dataclass
class SuiteMarks:
    tests: dict[str, TestResult] = field(default_factory=dict)
    """By id, as they went on the correct player."""
    set_aside: dict[str, tuple[str, TestResult]] = field(default_factory=dict)
    """By id: the reason, and the run that shows it."""
    catchers: dict[str, list[str]] = field(default_factory=dict)
    """By misconception."""
    exposing: set[str] = field(default_factory=set)
    """Tests that met a bug of the team's own."""
    sampled: set[str] = field(default_factory=set)
    """Tests with too many decisions for all to be judged."""
    coverage: dict[str, dict[int, bool]] = field(default_factory=dict)
    has_decisions: bool = False
    """Whether any test asked the player for a decision that could be judged."""


@dataclass
class SuiteMarker:
    suite: Suite
    misconceptions: Misconceptions
    program: Program
    checks_something: Callable[[TestResult], bool]
    """Whether a failure that is not an assertion's came from a test that has any."""

    marks: SuiteMarks = field(default_factory=SuiteMarks)
    _skip: frozenset[str] = frozenset()
    _preferences: dict[str, int] = field(default_factory=dict)
    _judged: dict[str, Answers | None] = field(default_factory=dict)
    _lenient: set[str] = field(default_factory=set)
    """Tests that have passed in spite of a wrong answer."""
    _witnesses: dict[str, set[str]] = field(default_factory=dict)
    """By misconception: the tests that were themselves given its answer."""

    def mark(self) -> SuiteMarks:
        failures = self._challenge(sorted(self._vet() & set(self.misconceptions.titles)), 1)
        # Chance that we cannot seed may be behind a failure, unless the test fails whenever it is
        # given a wrong answer.
        counted = {key: tests - set(self.marks.set_aside) for key, tests in failures.items()}
        doubtful = [
            key
            for key, tests in counted.items()
            if tests and not tests & self._witnesses[key] - self._lenient
        ]
        for key, tests in self._challenge(doubtful, CONFIRMATIONS).items():
            failures[key] &= tests
        marks = self.marks
        for key, tests in failures.items():
            if tests := tests - set(marks.set_aside):
                marks.catchers[key] = [test for test in marks.tests if test in tests]
        return marks

    def _vet(self) -> set[str]:
        """Run on the correct player, and return the misconceptions that the tests reach."""
        run, variant = self._run(SEED, coverage=True)
        self.marks.coverage, lost = run.coverage, _lost(run)
        # A test that exposes the team's bug may expect any of several right answers.
        for preference in range(1, MOST_PREFERENCES):
            failing = [test for test, each in run.results.items() if each.outcome == "failed"]
            if hopeful := [test for test in failing if variant.corrected.get(test, 0) > preference]:
                self._preferences |= dict.fromkeys(hopeful, preference)
                run, variant = self._run(SEED)
                lost |= _lost(run)
        self.marks.tests, self.marks.exposing = run.results | lost, set(variant.corrected)
        self.marks.has_decisions, self.marks.sampled = variant.has_judged, variant.sampled
        for test, result in self.marks.tests.items():
            if result.outcome != "passed":
                self.marks.set_aside[test] = result.outcome, result
        for seed in OTHER_SEEDS if variant.reached else ():
            results = self._run(seed)[0].results
            self._set_aside_flaky(results.items())
            for test, (reason, failure) in self.marks.set_aside.items():
                if reason == "failed" and test in results and results[test].outcome == "passed":
                    self.marks.set_aside[test] = FLAKY, failure
        return variant.reached

    def _challenge(self, faulty: list[str], repeats: int) -> dict[str, set[str]]:
        """The tests that failed every time, by misconception.

        The order is secret, so a test cannot tell the faulty players by counting runs. No honest
        test's result depends on it.
        """
        failures = {key: set(self.marks.tests) for key in faulty}
        order = [*faulty * repeats, *[None] * HIDDEN_CONTROLS] if faulty else []
        SystemRandom().shuffle(order)
        for key in order:
            run, variant = self._run(SEED, key)
            unprovoked = (each for each in run.results.items() if each[0] not in variant.misled)
            if not run.stopped or key is None:
                self._set_aside_flaky(unprovoked)
            if key:
                failures[key] &= {test for test in variant.misled if self._catches(test, run)}
                self._witnesses[key] = variant.witnesses
                self._lenient |= variant.witnesses - failures[key]
        return failures

    def _catches(self, test: str, run: SuiteRun) -> bool:
        result = run.results.get(test)
        if not result or result.outcome != "failed":
            return False
        if not (result.asserted or self.checks_something(result)):
            self.marks.set_aside.setdefault(
                test, (NO_ASSERTION, self.marks.tests.get(test, result))
            )
        return True

    def _set_aside_flaky(self, results: Iterable[tuple[str, TestResult]]) -> None:
        self.marks.set_aside |= {
            test: (FLAKY, result)
            for test, result in results
            if result.outcome != "passed"
            and test in self.marks.tests
            and test not in self.marks.set_aside
        }

    def _run(
        self, seed: int, misconception: str | None = None, coverage: bool = False
    ) -> tuple[SuiteRun, Variant]:
        variants = []
        shared = self.misconceptions, self.program, self._preferences, self._judged

        def new_variant() -> Variant:
            variants.append(Variant(*shared, misconception))
            return variants[-1]

        run = self.suite.run(seed, self._skip, new_variant, coverage)
        if not misconception:
            self._skip |= run.stopped
        return run, variants[-1]


def _lost(run: SuiteRun) -> dict[str, TestResult]:
    """Those that later runs may skip."""
    return {test: each for test, each in run.results.items() if each.outcome in ("hung", "exited")}
