"""`grader check`: a student's self-check."""

import json
import os
import re
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from grader.checks.legality import Verdict
from grader.cli.console import err, out
from grader.cli.main import FOUND_FAULT, OUR_FAILURE
from grader.cli.options import SandboxKind, SandboxOption, SeedOption
from grader.errors import InputError
from grader.files import write_atomically
from grader.grading.single import measure_alone, score_alone
from grader.intake import collect_one, interface_for
from grader.languages import version_warnings
from grader.report.layout import TEAMS_FOLDER, page_name, was_generated
from grader.report.pages import team_page
from grader.report.terminal import Screen, shell_path
from grader.report.terminal_check import show_check
from grader.report.wording import percent
from grader.results import FILE_NAME, Team, load_run
from grader.rubric import Rubric
from grader.runtime.player import Entrant
from grader.runtime.progress import Progress
from grader.runtime.sandbox import Sandbox
from grader.runtime.sandbox_kinds import make_sandbox
from grader.student import past_checks
from grader.student.rubric_file import found_rubric
from grader.submission import Program
from grader.text import count

SPAR_GAMES = 1000
_PAGE_SUFFIXES = (".html", ".htm")


class _Notes(Progress):
    def note(self, message: str) -> None:
        Screen(err).prose(message, style="cyan")


class Command(TyperCommand):
    """Typer has no option with an optional value, so `--html` is a flag.

    The FILE of `--html FILE` arrives as an argument, and that of `--html=FILE` as `--html-file`.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [re.sub("^--html=", "--html-file=", arg) for arg in args])


def check(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="PATH", help="Your file, folder or zip. This folder by default."),
    ] = None,
    page: Annotated[Path | None, typer.Argument(metavar="FILE", hidden=True)] = None,
    html: Annotated[
        bool, typer.Option("--html", help="Write your report page, to FILE if one follows.")
    ] = False,
    html_file: Annotated[Path | None, typer.Option("--html-file", hidden=True)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    spar: Annotated[
        bool, typer.Option("--spar", help="Also play the reference bots, and give win rates.")
    ] = False,
    games: Annotated[
        int, typer.Option("--games", min=1, max=10**6, help="Games against each bot, with --spar.")
    ] = SPAR_GAMES,
    rubric_name: Annotated[
        str | None,
        typer.Option(
            "--rubric",
            metavar="NAME|FILE",
            help="A game's name or a YAML file. Your kit's rubric.yaml by default.",
        ),
    ] = None,
    seed: SeedOption = None,
    sandbox_kind: SandboxOption = SandboxKind.LOCAL,
    folder: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Keep results.json here.")
    ] = None,
    jobs: Annotated[int | None, typer.Option("--jobs", min=1, hidden=True)] = None,
) -> None:
    """Run the instructor's checks on your player, and see the score to expect."""
    path, page = _path_and_page(path, page, html)
    page = html_file or page
    _refuse_to_replace(page, folder)
    screen = Screen(err if as_json else out)
    with found_rubric(rubric_name, path, sandbox_kind is SandboxKind.LOCAL) as (rubric, source):
        rubric = rubric.with_options(seed=seed)
        game = rubric.make_game()
        submission = collect_one(path, interface_for(rubric))
        language = f" ({submission.program.language.title()})" if submission.program else ""
        screen.prose(f"{rubric.title}: checking {submission.name}{language}", style="bold")
        screen.prose(f"Rubric: {source}")
        sandbox = make_sandbox(sandbox_kind.value, rubric.limits)
        animate = err.is_terminal and not err.no_color
        with err.status("Playing test games") if animate else nullcontext():
            findings = measure_alone(submission, rubric, sandbox, _Notes())
        run = score_alone(submission, rubric, sandbox, findings)
    (team,) = run.teams
    if sandbox.kind == "local":
        team.repairs += version_warnings(submission.program, team.faults)
    stored_as = past_checks.remember(run)
    if as_json:
        print(json.dumps(team.model_dump(mode="json"), indent=1))
    else:
        show_check(screen, team, game, stored_as or (shell_path(folder) if folder else None))
    if folder:
        run.save(folder)
    if html or page:
        file = _page_file(team, page, folder)
        write_atomically(file, team_page(run, team))
        screen.heading("Open your report in a browser:", "")
        screen.line(str(file), "cyan")
    if spar:
        verdict = None if team.status == "not_graded" else findings.verdict
        _spar(screen, verdict, submission.program, rubric, sandbox, games, jobs or 1)
    if team.status == "not_graded":
        raise typer.Exit(OUR_FAILURE)
    raise typer.Exit(FOUND_FAULT if team.faults else 0)


def _path_and_page(path: Path | None, page: Path | None, html: bool) -> tuple[Path, Path | None]:
    if page and not html:
        raise InputError(
            "Name one file, folder or zip. Put several files in a folder, and put quotes around a "
            "name with spaces."
        )
    if html and path and path.suffix.lower() in _PAGE_SUFFIXES:  # `--html FILE` came first.
        path, page = page, path
    return path or Path(), page


def _refuse_to_replace(page: Path | None, folder: Path | None) -> None:
    # These, unlike Path's methods, answer for any name.
    is_file, size = os.path.isfile, os.path.getsize
    is_page = page and page.suffix.lower() in _PAGE_SUFFIXES
    if page and is_file(page) and size(page) and not (is_page or was_generated(page, "team")):
        raise InputError(f"--html would replace {page}, which is not a page. Name an .html file.")
    if folder and is_file(folder):
        raise InputError(f"{folder} is a file. Give --out a folder.")
    if folder and is_file(folder / FILE_NAME):
        try:
            is_check = len(load_run(folder).teams) == 1 and not is_file(folder / "index.html")
        except InputError:
            is_check = False
        if not is_check:
            raise InputError(
                f"{folder / FILE_NAME} is not from a self-check, so it was left alone. "
                "Choose another --out."
            )


def _page_file(team: Team, page: Path | None, folder: Path | None) -> Path:
    name = page_name(team.name)
    if page:
        return page / name if os.path.isdir(page) else page
    return folder / TEAMS_FOLDER / name if folder else Path(name)


def _spar(
    screen: Screen,
    verdict: Verdict | None,
    program: Program | None,
    rubric: Rubric,
    sandbox: Sandbox,
    games: int,
    jobs: int,
) -> None:
    from grader.simulation import simulate

    screen.heading("Sparring")
    if not (program and verdict and verdict.compiled):
        screen.prose("There is no player that can play yet.", "  ")
        return
    game = rubric.make_game()
    seats = game.table_sizes[0]
    shared = ", since each win is shared with the bot that is its partner" if game.sides else ""
    screen.prose(
        f"{count(games, 'game')} against each bot, at a table of {seats}, where an equal player "
        f"wins {percent(1 / seats, 0)}{shared}. Winning is not part of the score."
    )
    # As in a tournament, it plays under the reading of the handout that suits it.
    me = Entrant("Your player", program, verdict.reading, verdict.classes, verdict.handling)
    try:
        for bot in game.bots:
            lineup: list[str | Entrant] = [me, *[bot] * (seats - 1)]
            seed = rubric.fuzzing.seed
            result = simulate(game, lineup, games, seed, jobs=jobs, sandbox=sandbox)
            mine = next(rate for rate in result.by_player if rate.name == me.id)
            lost = sum(result.faults.get(me.id, {}).values())
            screen.prose(
                f"{percent(mine.rate)} won (95% interval {percent(mine.low)} to "
                f"{percent(mine.high)})" + (f"; {lost:,} lost by a fault" if lost else ""),
                f"  {bot:<{max(map(len, game.bots))}}  ",
            )
    except InputError as error:  # It keeps crashing, or lacks the class that plays tournaments.
        screen.prose(str(error), "  ")
    finally:
        sandbox.clean_up()
