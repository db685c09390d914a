"""Runs the team's tests of its engine, then breaks each method to see whether a test notices."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing

from grader.checks.project.hand_in import HandIn, Unmeasured
from grader.checks.student_tests.suite import Suite, SuiteRun, TestResult
from grader.languages import LANGUAGES
from grader.languages.project import PublicMethod
from grader.languages.syntax import name_of
from grader.results import Place
from grader.results.reviews import Evidence, Review
from grader.text import count, listed

MOST_METHODS, MOST_FAILURES_SHOWN = 100, 30
MOST_RETRIES = 10
"""For one broken method: a run stops at its first failure, which may be one that does not count."""
_HOW = {"failed": "fails", "hung": "hangs", "exited": "ends the program"}


def review_tests(hand_in: HandIn) -> Review:
    path, code, name = hand_in.engine, hand_in.code, hand_in.project.engine_name
    support = LANGUAGES[code.language].tests
    methods = [method for method in code.methods(path, name) if method.needs_test]
    if not (layout := code.lay_out_tests(hand_in.others, path, name)):
        raise Unmeasured(f"No {support.frameworks} tests were found.")
    if len(methods) > MOST_METHODS:
        raise Unmeasured(f"{name} is over the limit of {MOST_METHODS} public methods.")
    with closing(Suite(hand_in.sandbox, support, layout)) as suite:
        run = _baseline(suite)
        tests = {key: each for key, each in run.results.items() if each.is_test}
        failures = list(_failures(suite.broken, run, code.sources))
        if not tests or not suite.methods:
            with hand_in.workspace() as space:
                hand_in.build(space, path)  # If that fails, it is the better reason.
            raise Unmeasured("No test ran.", *failures)
        ids = [_id_of(method, suite.methods) for method in methods]
        if not methods or None in ids:
            raise Unmeasured(f"The methods of {name} could not be broken in turn.", *failures)
        texts = layout.sources.values()
        asserting = {name_of(each) for text in texts for each in support.asserting_functions(text)}
        breaker = _Breaker(suite, run, asserting)
        findings = [breaker.finding(key) for key in ids if key]
    ran = [each for each in tests.values() if each.outcome != "skipped"]
    passed = sum(each.outcome == "passed" for each in ran)
    tested = findings.count(_NOTICED)
    return Review(
        fraction=tested / len(methods) * passed / max(len(ran), 1),
        # The sandbox may lack what such a test needs: a screen, a library or a file.
        provisional=bool(failures),
        note=f"{passed} of {count(len(ran), 'test')} passed, and they notice the breaking of "
        f"{tested} of {count(len(methods), 'public method')}.",
        evidence=[*failures[:MOST_FAILURES_SHOWN], *_by_finding(path, methods, findings)],
        coverage={path: run.coverage[path]} if path in run.coverage else {},
    )


_UNREACHED, _UNNOTICED, _NOTICED = range(3)
_FINDINGS = {
    _UNREACHED: ("No passing test reaches", "Call each in a test, and assert what it did."),
    _UNNOTICED: (
        "No test notices the breaking of",
        "Each was made to do nothing or return a constant, and no test that asserts failed.",
    ),
    _NOTICED: ("A test notices the breaking of", ""),
}


def _baseline(suite: Suite) -> SuiteRun:
    """A test must pass twice, or its next failure would pass for noticing something."""
    run = suite.run(coverage=True)
    again = suite.run(skip=frozenset(run.stopped))
    run.results |= {key: each for key, each in again.results.items() if each.outcome != "passed"}
    run.stopped |= again.stopped
    return run


class _Breaker:
    def __init__(self, suite: Suite, baseline: SuiteRun, asserting: set[str]) -> None:
        self._suite, self._asserting = suite, asserting
        self._passing = {key for key, each in baseline.results.items() if each.outcome == "passed"}
        self._unsound = frozenset(baseline.stopped | baseline.results.keys() - self._passing)
        self._reached = {m for key in self._passing for m in baseline.reached.get(key, ())}

    def finding(self, method: str) -> int:
        if method not in self._reached:
            return _UNREACHED
        # The first constant may happen to be the right answer.
        return _NOTICED if any(self._notices((method, n)) for n in (0, 1)) else _UNNOTICED

    def _notices(self, sabotage: tuple[str, int]) -> bool:
        skip = self._unsound
        for _ in range(MOST_RETRIES):
            results = self._suite.run(skip=skip, sabotage=sabotage).results
            failed = {key for key, each in results.items() if each.outcome in _HOW} - skip
            if any(self._counts(results[key]) for key in failed & self._passing):
                return True
            if not failed:
                break
            skip |= failed
        return False

    def _counts(self, failure: TestResult) -> bool:
        """A crash or a hang counts too, but not in a test that asserts nothing."""
        names = re.findall(r"\w+", failure.name) if failure.is_test else self._asserting
        return failure.asserted or not self._asserting.isdisjoint(names)


def _id_of(method: PublicMethod, known: Mapping[str, tuple[str, int]]) -> str | None:
    found = (key for key, (name, at) in known.items() if name == method.name and at in method.lines)
    return next(found, None)


def _failures(
    broken: Mapping[str, TestResult], run: SuiteRun, own: Mapping[str, str]
) -> Iterator[Evidence]:
    found = [(result, "does not compile") for result in broken.values()]
    for result in sorted(run.results.values(), key=lambda each: each.is_test):
        if how := _HOW.get(result.outcome):
            found.append((result, how if result.is_test else f"{how} outside its tests"))
    for result, how in found:
        yield Evidence(
            title=f"{result.name} {how}",
            outcome="failed",
            output=result.message,
            places=[place for place in result.places if place.file in own][:3],
        )


def _by_finding(
    path: str, methods: Sequence[PublicMethod], findings: Sequence[int]
) -> Iterator[Evidence]:
    for finding, (title, text) in _FINDINGS.items():
        if found := [m for m, each in zip(methods, findings, strict=True) if each == finding]:
            yield Evidence(
                title=f"{title} {listed(list(dict.fromkeys(method.name for method in found)))}",
                outcome="passed" if finding == _NOTICED else "failed",
                text=text,
                places=[Place(file=path, line=m.lines[0]) for m in found],
            )
