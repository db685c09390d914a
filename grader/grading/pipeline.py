"""From a folder or download of submissions to a stored run with its reports."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.checks.similarity import Sources
from grader.checks.style import require_tools
from grader.errors import GraderError, InputError
from grader.files import locked
from grader.grading import comparing, folder
from grader.grading.changes import list_changes
from grader.grading.competing import TOURNAMENTS, compete, settings_digest, why_absent
from grader.grading.facts import Facts, Findings, TeamFacts
from grader.grading.handins import keep_handins
from grader.grading.measuring import Checker
from grader.grading.memory import Typed, recall, remember
from grader.grading.overrides import Overrides, load_overrides
from grader.grading.single import new_run, new_team
from grader.grading.staff import require_staff
from grader.grading.staleness import dated_marks
from grader.intake import Entry, Intake, collect, interface_for
from grader.results import Run, Team
from grader.rubric import Rubric
from grader.rubric.opponents import staff_paths
from grader.runtime.progress import Progress
from grader.runtime.sandbox import Sandbox
from grader.runtime.sandbox_kinds import make_sandbox
from grader.runtime.store import Store
from grader.runtime.workers import Workers
from grader.text import count


@dataclass(frozen=True)
class Request:
    submissions: Path
    out: Path
    typed: Typed = field(default_factory=Typed)
    sandbox: str = "docker"
    games: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    starter: Callable[[Rubric], Sequence[Sources]] = lambda rubric: ()
    """Code that every team was given, which is no evidence of copying."""
    marks: bool = True
    """False to play the tournaments alone, unless the folder already holds grades."""
    tournaments: Collection[str] = TOURNAMENTS
    unfreeze: bool = False


class Graded(NamedTuple):
    run: Run
    changes: list[str] | None
    """Since the folder's last grades, if it had any."""


def grade_class(request: Request, progress: Progress) -> Graded:
    """Gather the facts and write the reports. Work that an earlier run finished is reused."""
    out = request.out
    if out.resolve() == request.submissions.resolve() or out.is_file():
        raise InputError(f"Reports cannot be written to {out}. Give --out a folder of its own.")
    memory = recall(out, request.typed, progress.note)
    rubric = memory.load_rubric().with_options(games=request.games)
    which = [key for key in request.tournaments if getattr(rubric.tournaments, key)]
    if not request.marks and not which:
        raise InputError("The rubric has no such tournament. See its `tournaments` section.")
    stored = folder.stored_run(out)
    marks = request.marks or bool(stored and stored.graded)
    if marks:
        require_tools(rubric.style)
    staff = require_staff(rubric) if marks else map(Path, staff_paths(rubric))
    overrides = load_overrides(memory.overrides, rubric)
    intake = collect(
        request.submissions,
        interface_for(rubric),
        roster=memory.roster,
        choices=overrides.choices(),
        deadline=rubric.deadline,
        ignore=[out, *memory.overrides, *staff],
    )
    submissions = [entry.submission for entry in intake.entries]
    names = [each.name for each in submissions] + [team.name for team in intake.missing]
    overrides.check_names(names)
    if stored and marks and not request.marks and {t.name for t in stored.teams}.isdisjoint(names):
        raise InputError(
            f"{out} holds grades for other submissions. Use `grader grade`, or another --out."
        )
    references = comparing.references(rubric, request.submissions, memory.earlier) if marks else {}

    with ExitStack() as stack:
        checker = _open(request, rubric, progress, stack)
        checker.tournaments_follow = bool(which)
        # Again, because a run that we waited for may have drawn the seed.
        memory.seed = recall(out, request.typed).seed
        remember(out, memory)
        before = folder.last_reported(out)

        facts = _measure(intake, overrides, checker, memory.seed, marks, out)
        facts.options = memory.model_dump(mode="json")
        if marks:
            comparing.add_similarity(facts, submissions, references, request.starter(rubric))
            keep_handins(submissions, out)
        which = _not_frozen(facts, which, request.unfreeze, progress)
        games = _play(facts, intake, which, checker, request) if which else 0
        checker.workers.release()  # The engine removes their containers meanwhile.
        run = folder.write_run(facts, out)
        folder.reported(out)
    if checker.recalled:
        progress.note(
            f"Earlier work was reused: this run tested {count(checker.tested, 'player')} "
            f"and played {count(games, 'game')}."
        )
    return Graded(run, list_changes(before, run) if before and before.graded else None)


def _open(request: Request, rubric: Rubric, progress: Progress, stack: ExitStack) -> Checker:
    """Start the workers, and take the folder's lock."""
    sandbox = make_sandbox(request.sandbox, rubric.limits)
    if not request.scheduler:
        stack.callback(sandbox.clean_up)
    workers = stack.enter_context(_workers(request, sandbox))
    workers.on_each_machine(partial(sandbox.prepare, print if request.scheduler else progress.note))
    waiting = partial(progress.note, f"Waiting for another run that is writing to {request.out}.")
    stack.enter_context(locked(request.out / folder.LOCK, waiting))
    store = stack.enter_context(closing(Store(request.out / folder.WORK_FOLDER)))
    return Checker(sandbox, rubric, workers, store, progress)


def _workers(request: Request, sandbox: Sandbox) -> Workers:
    if not request.scheduler:
        return Workers(request.jobs, sandbox.memory_mb())
    from grader.runtime.cluster import ClusterWorkers

    return ClusterWorkers(request.scheduler, sandbox, request.jobs)


def _measure(
    intake: Intake, overrides: Overrides, checker: Checker, seed: int, marks: bool, out: Path
) -> Facts:
    rubric = checker.rubric
    findings = checker.measure([entry.submission for entry in intake.entries], marks)
    teams = [_team(*pair, overrides, rubric) for pair in zip(intake.entries, findings, strict=True)]
    run = new_run(rubric, checker.sandbox, seed)
    run.graded, run.missing, run.unused = marks, intake.missing, intake.unused
    run.warnings = intake.warnings + overrides.warnings
    reviews = [review for found in findings for review in found.reviews.values()]
    run.warnings += dict.fromkeys(review.warning for review in reviews if review.warning)
    settings = settings_digest(rubric, seed)
    facts = Facts(rubric=rubric, run=run, teams=teams, tournament_settings=settings)
    for key, played in folder.stored_tournaments(out, teams, settings).items():
        # Games that we failed to play are no result to keep.
        if getattr(rubric.tournaments, key) and not any(e.lost for e in played.entrants.values()):
            facts.tournaments[key] = played
    if marks:
        everyone = [known.team for known in teams] + [Team(name=t.name) for t in intake.missing]
        facts.overrides = dated_marks(overrides, everyone, out)
    return facts


def _team(entry: Entry, findings: Findings, overrides: Overrides, rubric: Rubric) -> TeamFacts:
    submission = entry.submission
    team = new_team(submission)
    team.members, team.attempts, team.lateness = entry.members, entry.attempts, entry.lateness
    team.notes, team.lms_comment = list(entry.notes), entry.comment
    absent = why_absent(submission, findings, rubric.make_game().interface)
    return TeamFacts(
        id=submission.id,
        team=team,
        program=submission.program.digest if submission.program else "",
        findings=findings,
        absent="Barred by the instructor." if overrides.barred(team.name) else absent,
    )


def _not_frozen(
    facts: Facts, which: Sequence[str], unfreeze: bool, progress: Progress
) -> list[str]:
    frozen = [key for key, played in facts.tournaments.items() if played.result.frozen]
    if unfreeze or not set(frozen) & set(which):
        return list(which)
    progress.note("The published results are frozen. `grader tournament --unfreeze` replays them.")
    return [key for key in which if key not in frozen]


def _play(
    facts: Facts, intake: Intake, which: Sequence[str], checker: Checker, request: Request
) -> int:
    """Add the tournaments to the facts, and return how many games that took."""
    if facts.run.graded:
        # The tournaments can take far longer than the grades, which need not wait for them.
        so_far = facts.model_copy(update={"unfinished": True})
        run, stored = folder.grade_folder(so_far, request.out), folder.stored_run(request.out)
        if not stored or run.teams != stored.teams:
            folder.write_run(so_far, request.out, run)
            checker.progress.note(f"The grades are ready, in {request.out / 'index.html'}.")
    field = [
        (entry.submission, known) for entry, known in zip(intake.entries, facts.teams, strict=True)
    ]
    played, games = compete(field, which, facts.run.seed, checker)
    lost = [
        each.lost for result in played.values() for each in result.entrants.values() if each.lost
    ]
    if lost and facts.run.graded and not request.marks:
        raise GraderError(f"{lost[0]} The grades are as they were.")
    both = facts.tournaments | played
    facts.tournaments = {key: both[key] for key in TOURNAMENTS if key in both}
    return games
