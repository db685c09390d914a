"""The marks of a team's tests in words: each misconception, and each test set aside."""

from collections.abc import Mapping, Sequence

from grader.checks.student_tests.marking import FLAKY, NO_ASSERTION, SuiteMarks
from grader.checks.student_tests.players import MOST_CALLS
from grader.checks.student_tests.suite import TEST_SECONDS, TestResult
from grader.results.reviews import Evidence, Review
from grader.text import count, listed

NAMES_SHOWN = 2
MOST_SET_ASIDE_SHOWN = 100
_BROKEN, _UNLOADED = "broken", "unloaded"
_REASONS = {
    "failed": "It fails on a correct player, so what it expects is wrong or too strict.",
    "skipped": "It is disabled or skipped.",
    "hung": f"It ran or waited for more than {TEST_SECONDS} seconds.",
    "exited": "It ends the program, or runs out of memory.",
    FLAKY: "It passes on some runs and fails on others, with the same correct player.",
    NO_ASSERTION: "It asserts nothing. It fails on a faulty player only by crashing.",
    _BROKEN: "It does not compile, so none of its tests ran.",
    _UNLOADED: "It fails outside its tests, while loading, setting up or cleaning up.",
}


def explained(
    marks: SuiteMarks,
    broken: Mapping[str, TestResult],
    titles: Mapping[str, str],
    sources: Mapping[str, str],
) -> Review:
    def names(tests: Sequence[str]) -> str:
        shown = [marks.tests[test].name for test in tests[:NAMES_SHOWN]]
        return listed(shown + [f"{len(tests) - len(shown)} more"] * (len(tests) > len(shown)))

    evidence = [
        Evidence(title=f"Missed: {title}", outcome="failed")
        for key, title in titles.items()
        if key not in marks.catchers
    ]
    evidence += [
        Evidence(title=f"Caught: {title}", outcome="passed", text=f"By {names(tests)}.")
        for key, title in titles.items()
        if (tests := marks.catchers.get(key))
    ]
    aside = [(_BROKEN, result) for result in broken.values()]
    for reason, result in sorted(marks.set_aside.values(), key=lambda each: each[1].name):
        aside.append((_UNLOADED if reason == "failed" and not result.is_test else reason, result))
    evidence += [
        Evidence(
            title=f"Set aside: {result.name}",
            text=_REASONS[reason],
            output=result.message,
            places=[place for place in result.places if place.file in sources][:1],
        )
        for reason, result in aside[:MOST_SET_ASIDE_SHOWN]
    ]
    counted = [
        key for key, each in marks.tests.items() if each.is_test and key not in marks.set_aside
    ]
    if exposing := [test for test in counted if test in marks.exposing]:
        text = f"Your player answers wrongly in {names(exposing)}. Such a test still counts."
        evidence.append(Evidence(title="Your tests reach a bug in your own player", text=text))
    catchers = {test for tests in marks.catchers.values() for test in tests}
    if idle := [test for test in counted if test not in catchers]:
        text = f"{names(idle)}. That costs nothing."
        evidence.append(Evidence(title="Tests that caught none of these", text=text))
    note = (
        f"{count(len(counted), 'test')} caught {len(marks.catchers)} of "
        f"{count(len(titles), 'misconception')}."
    )
    # Such a file may only lack a library that the team has, so a person should look.
    is_partial = any(reason in (_BROKEN, _UNLOADED) for reason, _ in aside)
    if counted and not marks.has_decisions:
        is_partial = True
        note += " None asks the graded player for a decision in a position that a game could have."
    long = [test for test in marks.tests if test in marks.sampled]
    if long and len(marks.catchers) < len(titles):
        is_partial = True
        text = f"{names(long)}. Keep each test under {MOST_CALLS:,} decisions."
        evidence.append(Evidence(title="Only a sample of the decisions was judged", text=text))
    return Review(
        fraction=len(marks.catchers) / len(titles),
        provisional=is_partial,
        note=note + (f" Set aside: {len(aside)}." if aside else ""),
        evidence=evidence,
    )
