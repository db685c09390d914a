"""`grader new-game` and `grader test-game`: for the author of a game."""

from pathlib import Path
from typing import Annotated

import typer

from grader.authoring.scaffold import new_game_files, title_from
from grader.authoring.soundness import DECISIONS, Coverage, check_game
from grader.cli.console import say, warn
from grader.cli.main import FOUND_FAULT
from grader.errors import InputError
from grader.games import GAME_FILE, GAMES, find_game
from grader.games.plugin.bugs import GameBug
from grader.games.plugin.game import DerivedGame
from grader.games.plugin.schema import slug
from grader.report.terminal import shell_path
from grader.rubric import load_rubric
from grader.student.kit import write_kit
from grader.text import count

_MOST_SITUATIONS = 20
_MOST_WARNINGS = 10


def new_game(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, such as go-fish.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The game's folder. NAME by default.")
    ] = None,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="GAME", help="Copy crazy-eights or gin-rummy."),
    ] = None,
) -> None:
    """Write the folder of a working game, to change into your own."""
    title = title_from(name)
    folder = out or Path(slug(title))
    write_kit(new_game_files(title, start), folder)
    say(f"Wrote {title} in {folder}. Its rules are in {folder / GAME_FILE}.")
    say(f"After each change, run: grader test-game {shell_path(folder)}")
    say(f"To grade its sample class: grader demo --rubric {shell_path(folder / 'rubric.yaml')}")


def test_game(
    folder: Annotated[
        str, typer.Argument(metavar="DIR", help="A game's folder, its name, or a rubric for it.")
    ] = ".",
    effort: Annotated[
        float, typer.Option(min=0.1, max=1000, help="How much to play. 1 takes a few seconds.")
    ] = 1,
    seed: Annotated[int | None, typer.Option(help="The rubric's fuzzing seed by default.")] = None,
) -> None:
    """Check that a game is sound: it ends, leaks no card, and goes the same way each time."""
    if folder in GAMES and Path(folder, GAME_FILE).is_file():
        folder = f"./{folder}"
    try:
        if not folder.endswith((".yaml", ".yml")):
            find_game(folder)  # Its errors are about games, not rubrics.
        rubric = load_rubric(folder).with_options(seed=seed)
        game = rubric.make_game()
        if not isinstance(game, DerivedGame):
            raise InputError(f"{game.title} is not written as a State. Name a game's folder.")
        coverage = check_game(game, rubric.fuzzing.seed, round(DECISIONS * effort))
    except GameBug as bug:
        say(bug.finding, "red")
        raise typer.Exit(FOUND_FAULT) from bug
    _show(game, coverage)
    for name in sorted(set(game.categories) - rubric.categories.keys()):
        warn(f"The rubric has no category `{name}`, so a fault in that decision costs nothing.")


def _show(game: DerivedGame, coverage: Coverage) -> None:
    made = coverage.situations.total()
    checked = f"{count(coverage.games, 'game')} and {count(made, 'decision')}"
    say(f"{game.title} is sound, as far as {checked} show.", "bold green")
    for decision in game.categories:
        met = {title: n for (name, title), n in coverage.situations.items() if name == decision}
        say(f"\n{decision}", "bold")
        for title in sorted(met, key=lambda title: -met[title])[:_MOST_SITUATIONS]:
            say(f"  {f'{met[title]:,}' if met[title] else 'rare':>7}  {title}")
        if not met:
            warn(
                "It never came up, so every player gets its marks untested. Bring it up with "
                "`stacked_decks`, or if these rules never ask it, give its category a weight of 0."
            )
        elif len(met) > _MOST_SITUATIONS:
            warn(f"Its {len(met)} situations are too many for a report. Merge some.")
        if decision in coverage.ordered:
            warn(
                f"A legal answer to `{decision}` is illegal in another order, which will cost "
                "marks. Unless order is one of your rules, use a `frozenset` for the list."
            )
    public = [f"the cards in `self.{name}`" for name in sorted(coverage.face_up_piles)]
    public += [
        f"`{parameter}` in `{method}`, which depends on hidden cards"
        for method, parameter in sorted(coverage.told_of_hidden_cards)
    ]
    if public:
        say("\nCheck that your rules let players know these", "bold")
        for each in public:
            say(f"  {each}")
        if coverage.face_up_piles:
            say("Add any pile that is face down to `hidden_from`, and test again.")
    for warning in list(coverage.warnings.values())[:_MOST_WARNINGS]:
        warn(warning)
    if not coverage.has_winners:
        warn("No game had a winner. Give `end` the `points` or the `winners`.")
    if not coverage.has_hidden_cards:
        warn("`hands` is empty after the deal, so leaks of a player's cards were not looked for.")
