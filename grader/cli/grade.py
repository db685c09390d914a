"""`grader grade`, `grader tournament` and `grader demo`."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from grader.assets import DEFAULT_GAME
from grader.checks.similarity import Sources
from grader.cli.console import warn
from grader.cli.main import OUR_FAILURE
from grader.cli.options import (
    GamesOption,
    JobsOption,
    OutOption,
    RubricOption,
    SandboxKind,
    SandboxOption,
    SeedOption,
)
from grader.cli.progress import show_progress
from grader.cli.summary import show_summary
from grader.errors import GraderError, InputError
from grader.files import safe_name
from grader.grading.competing import TOURNAMENTS
from grader.grading.memory import Typed
from grader.grading.pipeline import Request, grade_class
from grader.results import Run
from grader.rubric import Rubric, load_rubric
from grader.runtime.jdk import NoJdk
from grader.runtime.sandbox_kinds import make_sandbox

REPORTS = Path("reports")


class Only(str, Enum):
    MULTIPLAYER = "multiplayer"
    ONE_ON_ONE = "one-on-one"


Submissions = Annotated[
    Path, typer.Argument(help="A folder of submissions, or a download from the LMS.")
]
RememberedRubric = Annotated[
    str | None,
    typer.Option(
        "--rubric",
        metavar="NAME|FILE",
        help="A game's name or a YAML file. It is remembered; at first it is uno.",
    ),
]
RosterOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A CSV or workbook of students and teams. It is remembered."),
]
OverridesOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Your own marks, in YAML. Every such file is remembered."),
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask scheduler.")
]


def grade(
    path: Submissions,
    rubric: RememberedRubric = None,
    out: OutOption = None,
    roster: RosterOption = None,
    overrides: OverridesOption = None,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="An earlier term's submissions, to compare with."),
    ] = None,
    no_tournaments: Annotated[
        bool, typer.Option("--no-tournaments", help="Only give the grades.")
    ] = False,
    seed: SeedOption = None,
    games: GamesOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = SandboxKind.DOCKER,
    scheduler: SchedulerOption = None,
) -> None:
    """Grade a class, run its tournaments and write the reports."""
    typed = Typed(rubric, seed, roster, overrides or (), earlier or ())
    request = Request(path, _folder(path, out), typed, sandbox.value, games, jobs, scheduler)
    _exit_if_ungraded(_run(replace(request, tournaments=() if no_tournaments else TOURNAMENTS)))


def tournament(
    path: Submissions,
    only: Annotated[Only | None, typer.Option(help="Play just this tournament.")] = None,
    rubric: RememberedRubric = None,
    out: OutOption = None,
    roster: RosterOption = None,
    overrides: OverridesOption = None,
    seed: SeedOption = None,
    games: GamesOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = SandboxKind.DOCKER,
    scheduler: SchedulerOption = None,
    unfreeze: Annotated[
        bool, typer.Option("--unfreeze", help="Play again what `publish --freeze` made final.")
    ] = False,
) -> None:
    """Run the tournaments. Grades that the folder already holds are brought up to date."""
    typed = Typed(rubric, seed, roster, overrides or ())
    request = Request(path, _folder(path, out), typed, sandbox.value, games, jobs, scheduler)
    which = [only.name.lower()] if only else TOURNAMENTS
    _exit_if_ungraded(_run(replace(request, marks=False, tournaments=which, unfreeze=unfreeze)))


def demo(
    out: OutOption = None,
    rubric: RubricOption = DEFAULT_GAME,
    seed: SeedOption = None,
    games: GamesOption = None,
    jobs: JobsOption = None,
    sandbox: Annotated[
        SandboxKind | None, typer.Option(help="Docker if there is one, by default.")
    ] = None,
) -> None:
    """Grade the sample class."""
    loaded = load_rubric(rubric)
    if sandbox is None:
        sandbox = SandboxKind.DOCKER
        try:
            make_sandbox("docker", loaded.limits).prepare(lambda message: warn(message, "cyan"))
        except GraderError as error:
            warn(f"{error}\nMeanwhile the samples, which are our own, run in the local sandbox.")
            sandbox = SandboxKind.LOCAL
    game = loaded.make_game()
    if not game.samples.is_dir():
        raise InputError(f"{game.title} has no sample class. Put some players in {game.samples}.")
    folder = out or REPORTS / ("demo" if game.name == DEFAULT_GAME else f"demo-{game.name}")
    run = _run(Request(game.samples, folder, Typed(rubric, seed), sandbox.value, games, jobs))
    # A demonstration on a machine with no JDK has done all that it can.
    left_out = [team for team in run.teams if team.reason == str(NoJdk())]
    if left_out:
        warn("The Java teams were left out, because the local sandbox found no JDK.")
    _exit_if_ungraded(run.model_copy(update={"teams": [t for t in run.teams if t not in left_out]}))


def _folder(path: Path, out: Path | None) -> Path:
    return out or REPORTS / safe_name(path.resolve().stem)


def _starter_code(rubric: Rubric) -> Sequence[Sources]:
    from grader.student.kit import starter_code  # It brings every kind of game with it.

    return starter_code(rubric)


def _run(request: Request) -> Run:
    try:
        with show_progress() as progress:
            run, changes = grade_class(replace(request, starter=_starter_code), progress)
    except KeyboardInterrupt:
        warn("Stopped. Finished work is kept: run the same command to go on.")
        raise
    show_summary(run, request.out, changes)
    return run


def _exit_if_ungraded(run: Run) -> None:
    if any(team.status == "not_graded" for team in run.teams):
        raise typer.Exit(OUR_FAILURE)
