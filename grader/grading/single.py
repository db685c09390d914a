"""Grades one submission by itself, with the very code that grades a class."""

from contextlib import closing
from datetime import datetime, timezone

from grader import __version__
from grader.checks.style import require_tools
from grader.grading.facts import Facts, Findings, TeamFacts
from grader.grading.keys import inputs_digest
from grader.grading.measuring import Checker
from grader.grading.scoring import grade_run
from grader.results import Run, Team
from grader.rubric import Rubric
from grader.runtime.progress import Progress
from grader.runtime.sandbox import Sandbox
from grader.runtime.store import Store
from grader.runtime.workers import Workers
from grader.submission import Submission


def grade_alone(
    submission: Submission, rubric: Rubric, sandbox: Sandbox, progress: Progress | None = None
) -> Run:
    findings = measure_alone(submission, rubric, sandbox, progress or Progress())
    return score_alone(submission, rubric, sandbox, findings)


def score_alone(
    submission: Submission, rubric: Rubric, sandbox: Sandbox, findings: Findings
) -> Run:
    facts = Facts(
        rubric=rubric,
        run=new_run(rubric, sandbox, rubric.fuzzing.seed),
        teams=[TeamFacts(id=submission.id, team=new_team(submission), findings=findings)],
    )
    return grade_run(facts)


def measure_alone(
    submission: Submission, rubric: Rubric, sandbox: Sandbox, progress: Progress
) -> Findings:
    require_tools(rubric.style)
    sandbox.prepare(progress.note)
    try:
        with Workers(1) as workers, closing(Store()) as store:
            return Checker(sandbox, rubric, workers, store, progress).measure([submission])[0]
    finally:
        sandbox.clean_up()


def new_team(submission: Submission) -> Team:
    return Team(
        name=submission.name,
        language=submission.program.language if submission.program else None,
        origin=submission.origin,
        digest=submission.digest,
        sources=submission.originals,
        repairs=submission.repairs,
        unused=submission.unused,
    )


def new_run(rubric: Rubric, sandbox: Sandbox, seed: int) -> Run:
    return Run(
        version=__version__,
        title=rubric.title,
        game=rubric.game,
        created=datetime.now(timezone.utc).isoformat(timespec="seconds"),
        encoding=rubric.encoding,
        rubric_digest=inputs_digest(rubric.without("tournaments")),
        seed=seed,
        fuzz_seed=rubric.fuzzing.seed,
        sandbox=sandbox.kind,
        teams=[],
    )
