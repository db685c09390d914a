"""Runs every check on every submission, reusing whatever the store already holds."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib import import_module
from posixpath import basename
from threading import Timer
from typing import Any

from pydantic import BaseModel

from grader.checks.advice import explain
from grader.checks.legality import Verdict, judge
from grader.checks.style import review_style, style_inputs
from grader.checks.task import Task
from grader.checks.testing_plan import review_plan
from grader.checks.timing import slow_note
from grader.errors import GraderError
from grader.grading.facts import Findings
from grader.grading.keys import work_key
from grader.grading.staff import enter_staff
from grader.intake import interface_for, without_main
from grader.languages import LANGUAGES
from grader.results import Fault, PlanReview, StyleReview
from grader.results.reviews import Review
from grader.rubric import Rubric
from grader.runtime.player import Entrant
from grader.runtime.pool import Pool
from grader.runtime.progress import Progress
from grader.runtime.sandbox import Sandbox
from grader.runtime.store import Store
from grader.runtime.workers import Arguments, Workers, guarded
from grader.submission import Program, Submission
from grader.text import plain_words

NOT_FOR_PLAY = (
    "title",
    "categories",
    "items",
    "scoring",
    "tournaments",
    "style",
    "similarity",
    "deadline",
    "language",
    "encoding",
)
"""The rubric's sections that running code never sees, so that changing them replays nothing."""
REVIEWERS = {
    "tests": "grader.checks.student_tests",
    "strength": "grader.grading.strength",
    "project": "grader.checks.project",
}
"""The module whose `review(task)` measures each of these kinds of category."""
_NAMED_AFTER_SECONDS = 20
_PATH_ABOVE = re.compile(r"[ '](\.\.[/\\](?:[^'(]*[/\\])?([^'(/\\]+?))(?:'| \(|$)")
Field = Sequence[tuple[Submission, Findings]]


class Tested(BaseModel):
    verdict: Verdict
    without_main: Verdict | None = None


def run_code(
    sandbox: Sandbox,
    rubric: Rubric,
    entrant: Entrant,
    course_copies: dict[str, str],
    fuzz: bool,
    pool: Pool | None,
) -> Tested:
    """One worker's job."""
    program = entrant.program
    verdict = judge(sandbox, rubric, entrant, fuzz, pool)
    _refuse_unreachable_data(program, verdict)
    if verdict.compiled or not fuzz:
        return Tested(verdict=verdict)
    if course_copies and rubric.make_game().interface.framework_is_fixed:
        theirs = replace(program, sources=course_copies | program.sources)
        if judge(sandbox, rubric, Entrant("", theirs), fuzz=False).compiled:
            raise GraderError(
                "The player was written for an altered copy of the framework, and does not compile "
                f"against the original ({verdict.faults[0].message}). "
                "Ask for a version that does, or set its grade in the overrides file."
            )
    repaired = without_main(program)
    try:
        other = judge(sandbox, rubric, Entrant("", repaired)) if repaired else None
    except GraderError:
        other = None  # It is only for information.
    return Tested(verdict=verdict, without_main=other if other and other.compiled else None)


def _refuse_unreachable_data(program: Program, verdict: Verdict) -> None:
    """`../data/w.txt` works at home, but nothing lies above a sandbox's working folder."""
    names = {basename(path) for path in program.data}
    for fault in verdict.faults:
        found = _PATH_ABOVE.search(fault.message) if fault.code == "exception" else None
        if found and found[2] in names:
            raise GraderError(
                f"The player opens {found[1]}, above the folder that it runs in. Its data is "
                f"found without the `..`, as `{found[2]}`. Correct the path, or have a marker "
                "repair it with `grader mark`."
            )


def _is_compiled(submission: Submission) -> bool:
    return bool(submission.program and LANGUAGES[submission.program.language].is_compiled)


@dataclass
class Checker:
    """What measuring needs."""

    sandbox: Sandbox
    rubric: Rubric
    workers: Workers
    store: Store
    progress: Progress
    tournaments_follow: bool = False
    tested: int = 0
    recalled: int = 0
    """How many submissions had their code run, and how many had been run before."""

    def measure(self, submissions: Sequence[Submission], marks: bool = True) -> list[Findings]:
        """Without `marks`, code is only compiled, as the tournaments need."""
        field = [(each, Findings(failure=each.problem)) for each in submissions]
        staff = enter_staff(self.sandbox, self.rubric, self.workers, self.store) if marks else {}
        # Reading runs on the host, where the rubric's files are, beside the workers' fuzzing.
        reader = ThreadPoolExecutor(1)
        try:
            readings = self._begin_reading(reader, field) if marks else []
            self._test(field, marks)
            for found, attribute, key, future in readings:
                review = future.result()
                if isinstance(review, GraderError):
                    found.failure = found.failure or str(review)
                    continue
                setattr(found, attribute, review)
                # A busy machine can make a plan unreadable, so that is tried again next time.
                if key not in self.store and not getattr(review, "unreadable", False):
                    self.store.put({key: review})
        finally:
            reader.shutdown(wait=False, cancel_futures=True)
        if marks:
            self._review(field, staff)
        for _, found in field:
            if found.verdict and (speed := found.verdict.handling.speed):
                found.verdict.notes.insert(0, slow_note(speed, self.rubric))
        return [found for _, found in field]

    def _begin_reading(
        self, reader: ThreadPoolExecutor, field: Field
    ) -> list[tuple[Findings, str, str, Future[Any]]]:
        rubric, interface, readings = self.rubric, interface_for(self.rubric), []
        style_files = style_inputs(rubric.style) if rubric.weighs("style") else None
        for_plans = rubric.without(*set(NOT_FOR_PLAY) - {"encoding"}, "fuzzing", "limits")

        def begin(
            attribute: str, model: type[BaseModel], review: Callable[..., Any], *args: object
        ) -> None:
            key = work_key(review, args, style_files if attribute == "style" else None)
            stored = self.store.get(key, model)
            future = reader.submit(lambda: stored or guarded(review, args))
            readings.append((found, attribute, key, future))

        for submission, found in field:  # noqa: B007  (`begin` reads it)
            if rubric.weighs("style") and (program := submission.program):
                arguments = submission.originals, program.language, interface, rubric.style
                begin("style", StyleReview, review_style, *arguments)
            if rubric.weighs("testing_plan"):
                begin("plan", PlanReview, review_plan, submission.testing_plan, for_plans)
        return readings

    def _test(self, field: Field, fuzz: bool) -> None:
        advance = self.progress.begin("Checking players" if fuzz else "Compiling", len(field))
        pool = self.workers.pool if self.tournaments_follow else None
        rubric, jobs = self.rubric.without(*NOT_FOR_PLAY), []
        # Compiled code takes longest, so it goes first, and the workers finish together.
        for submission, found in sorted(field, key=lambda pair: not _is_compiled(pair[0])):
            program = submission.program
            if found.failure is None and program is None:
                found.verdict = self._no_player()
            elif found.failure is None and program:
                runtime = self.sandbox.fingerprint(program.language)
                inputs = runtime, rubric, program, submission.course_copies
                key = work_key(run_code, *inputs, fuzz)
                stored = self.store.get(work_key(run_code, *inputs, True), Tested)
                if stored := stored or self.store.get(key, Tested):
                    found.verdict, found.without_main = stored.verdict, stored.without_main
                    self.recalled += 1
                else:
                    code = Entrant(submission.id, program), submission.course_copies
                    tag = key, found, submission.name
                    jobs.append((tag, (self.sandbox, rubric, *code, fuzz, pool)))
        advance(len(field) - len(jobs))
        self.tested += len(jobs)
        reminders: dict[str, Timer] = {}

        def begin(job: tuple[Any, Arguments]) -> tuple[Any, Arguments]:
            name = job[0][2]
            message = f"Still testing {name} after {_NAMED_AFTER_SECONDS} s."
            reminders[name] = Timer(_NAMED_AFTER_SECONDS, self.progress.note, [message])
            reminders[name].start()
            return job

        try:
            for (key, found, name), result in self.workers.as_finished(run_code, map(begin, jobs)):
                reminders[name].cancel()
                if isinstance(result, GraderError):
                    found.failure = str(result)
                else:
                    found.verdict, found.without_main = result.verdict, result.without_main
                    self.store.put({key: result})
                advance(1)
        finally:
            for reminder in reminders.values():
                reminder.cancel()

    def _review(self, field: Field, staff: Mapping[str, Entrant]) -> None:
        rubric = self.rubric.without(*set(NOT_FOR_PLAY) - {"language", "encoding"})
        for category, chosen in self.rubric.categories.items():
            if chosen.kind not in REVIEWERS:
                continue
            reviewer, jobs = import_module(REVIEWERS[chosen.kind]), []
            settings = chosen.model_copy(update={"weight": 0, "title": ""})
            opponents = {path: staff[path] for path in chosen.beat if path in staff}
            for submission, found in field:
                verdict = (None if found.failure else found.verdict) or Verdict(compiled=False)
                # The rest of a project can be sound though its player is not, or cannot be graded.
                if verdict.compiled or (chosen.kind == "project" and submission.files):
                    anonymous = replace(submission, name="", id="", origin="")
                    task = Task(self.sandbox, rubric, settings, anonymous, verdict, opponents)
                    key = work_key(reviewer.review, task)
                    if stored := self.store.get(key, Review):
                        found.reviews[category] = stored
                    else:
                        jobs.append(((key, found), (task,)))
            advance = self.progress.begin(chosen.title or plain_words(category), len(jobs))
            for (key, found), review in self.workers.as_finished(reviewer.review, jobs):
                if isinstance(review, GraderError):
                    # The other categories stand, and this one is no zero.
                    review = Review(fraction=None, note=f"It could not be measured. {review}")
                elif not review.warning:
                    self.store.put({key: review})
                found.reviews[category] = review
                advance(1)

    def _no_player(self) -> Verdict:
        fault, rubric = Fault(code="no_player"), self.rubric
        explain(fault, [fault], rubric.make_game(), None, rubric.limits, interface_for(rubric))
        return Verdict(compiled=False, faults=[fault])
