"""`grader simulate`: bots and submissions against each other."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.progress import Progress
from rich.table import Table

from grader import simulation
from grader.cli.console import err, out, say, warn
from grader.cli.games import GameArgument, RulesRubric, rubric_for
from grader.cli.options import JobsOption, SandboxKind, SandboxOption, split_players
from grader.errors import InputError
from grader.report.wording import percent
from grader.simulation import Rate, Simulation
from grader.simulation.rule_sets import COURSE
from grader.simulation.running import DEFAULT_GAMES
from grader.text import count, points, printable

_DEFAULT_PAGE = "simulation.html"


def simulate(
    game: GameArgument,
    games: Annotated[
        int, typer.Option(min=1, max=10**12, help="How many to play.")
    ] = DEFAULT_GAMES,
    players: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B,C", help="Bots by name, or submissions by path."),
    ] = None,
    rules: Annotated[
        str,
        typer.Option(
            metavar="NAME|FILE",
            help="course, a YAML file, nifty, simple or party for Uno, or openspiel for Hearts.",
        ),
    ] = COURSE,
    rubric_name: RulesRubric = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write games.csv and turns.csv here.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page of charts.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    seed: Annotated[int | None, typer.Option(help="Fixes every deal and every bot.")] = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = SandboxKind.DOCKER,
) -> None:
    """Play bots or submissions against each other, and print who wins."""
    named = split_players(players) if players else None
    rubric = rubric_for(game, rubric_name, named or (), sandbox)
    chosen = rubric.make_game()
    if rules != COURSE:
        chosen = simulation.with_rules(type(chosen), rules)
    page = _page_path(html) if html else None
    with Progress(console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("Playing", total=games)
        result = simulation.simulate(
            chosen,
            named,
            games,
            seed,
            jobs=jobs,
            sandbox=sandbox.value,
            csv=csv,
            progress=lambda done: bar.update(task, completed=done),
            notify=warn,
            rubric=rubric,
        )
    # Printed first, so that a page that cannot be written does not lose the result.
    if as_json:
        print(json.dumps(result.to_json()))
    else:
        _show(result)
    if csv:
        warn(f"Wrote games.csv and turns.csv in {csv}", "none")
    if page:
        simulation.write_page(result, page)
        warn(f"Wrote {page}", "none")


def _page_path(html: Path) -> Path:
    if os.path.isdir(html):
        return html / _DEFAULT_PAGE
    if os.path.isfile(html) and html.suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(f"--html would replace {html}, which is not a page. Name an .html file.")
    return html


def _show(result: Simulation) -> None:
    rules = result.rule_set or "custom"
    say(f"{result.title}: {count(result.games, 'game')}, {rules} rules, seed {result.seed}", "bold")
    out.print(_table("Player", result.by_player))
    out.print(_table("Seat", result.by_seat))
    say("Seat 1 starts the game. Every player sat in every seat in turn.")
    say(
        f"Decisions in a game: median {result.length_at(0.5):,}, mean {result.mean_length:,.1f}, "
        f"longest {max(result.lengths):,}."
    )
    if result.no_winner:
        say(f"{count(result.no_winner, 'game')} had no winner.")
    for name, codes in result.faults.items():
        lost = count(sum(codes.values()), "game")
        say(
            f"{name} lost {lost} by a fault: {', '.join(codes)}. `grader check` explains.", "yellow"
        )


def _table(heading: str, rates: Sequence[Rate]) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column(heading, overflow="fold")
    columns = ["Wins", "Win rate", "95% interval"]
    if rates[0].points is not None:
        columns.append("Points a game")
    for column in columns:
        table.add_column(column, justify="right", no_wrap=True)
    for rate in rates:
        cells = [
            printable(rate.name) + (f" ({rate.seats} seats)" if rate.seats > 1 else ""),
            points(rate.wins),
            percent(rate.rate),
            f"{percent(rate.low)} to {percent(rate.high)}",
        ]
        if rate.points is not None:
            cells.append(f"{rate.points:.1f}")
        table.add_row(*cells)
    return table
