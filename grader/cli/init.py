"""`grader init`: a starter project."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import say
from grader.cli.options import RubricOption
from grader.errors import InputError
from grader.report.terminal import shell_path
from grader.rubric import load_rubric
from grader.student.kit import CODE_SUFFIXES, kit_files, team_name, write_kit


class LanguageName(str, Enum):
    JAVA = "java"
    PYTHON = "python"


def init(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Your team's name, such as Group7.")],
    language: Annotated[
        LanguageName | None,
        typer.Option("--language", case_sensitive=False, help="The language to write in."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="The project's folder. NAME by default."),
    ] = None,
    rubric_name: RubricOption = "uno",
) -> None:
    """Write a starter project, with the player's methods left for you to write."""
    rubric = load_rubric(rubric_name)
    interface = rubric.make_game().interface
    if language is None and len(interface.languages) > 1:
        raise InputError("Choose a language: add --language java or --language python.")
    team = team_name(name, interface)
    folder = out or Path(team)
    files = kit_files(team, "python" if language is LanguageName.PYTHON else "java", rubric)
    write_kit(files, folder)
    if team != name:
        say(f"Your team is called {team}, so that its name can begin a class name.")
    say(f"Wrote a starter project for {rubric.title} in {folder}. Read README.md there first.")
    for path, data in files.items():
        if path.endswith(CODE_SUFFIXES) and b"TODO" in data:
            say(f"Fill in each TODO in {folder / path}")
    say(f"Then see your score with: grader check {shell_path(folder)}")
