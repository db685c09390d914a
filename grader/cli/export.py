"""`grader export`: a stored run to the LMS's gradebook, and a feedback file for each student."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import say, warn
from grader.cli.options import RunArgument
from grader.errors import InputError
from grader.files import write_atomically
from grader.report.gradebook.feedback import RECIPIENTS, write_feedback
from grader.report.gradebook.filling import fill_gradebook, require_final_marks
from grader.report.gradebook.sheet import read_sheet
from grader.results import load_run
from grader.text import count

MAX_POINTS = 1_000_000


def export(
    run_path: RunArgument,
    gradebook: Annotated[
        Path, typer.Option(metavar="FILE", help="Exported from Blackboard, Canvas or Moodle.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The filled-in copy, to upload.")],
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The assignment's column, by title or id.")
    ] = None,
    extra_credit_column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column for tournament winners.")
    ] = None,
    points: Annotated[
        float | None, typer.Option(metavar="N", help="Scale to this, not to the column's points.")
    ] = None,
    feedback: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For feedback files. By default beside --out."),
    ] = None,
    accept_provisional: Annotated[
        bool, typer.Option("--accept-provisional", help="Export the grader's estimates.")
    ] = False,
    accept_missing: Annotated[
        bool, typer.Option("--accept-missing", help="Count manual marks not yet given as 0.")
    ] = False,
) -> None:
    """Fill in an LMS gradebook, and write each student's feedback."""
    if points is not None and not 0 < points <= MAX_POINTS:
        raise InputError(
            f"--points is {points:g}. Give the column's worth: above 0, at most {MAX_POINTS:,}."
        )
    run = load_run(run_path)
    sheet = read_sheet(gradebook)
    if out.is_dir():
        raise InputError(f"--out {out} is a folder. Name a file, such as {out / gradebook.name}.")
    if out.exists() and out.samefile(gradebook):
        raise InputError(f"--out would replace the gradebook {gradebook}. Name another file.")
    folder = feedback or out.with_name(f"{out.stem}-feedback")
    if folder.is_file() or folder == out:
        raise InputError(f"{folder} is a file. Name a folder with --feedback.")
    require_final_marks(run, accept_provisional=accept_provisional, accept_missing=accept_missing)
    filled = fill_gradebook(
        run, sheet, column=column, extra_column=extra_credit_column, out_of=points
    )
    files = write_feedback(run, filled.members, sheet, folder)
    write_atomically(out, filled.data)
    say(f"Wrote {count(filled.students, 'score')} to {out}, in the column: {filled.column}", "bold")
    for note in filled.notes:
        say(note)
    say(
        f"Wrote {count(files, 'feedback file')} to {folder}. {RECIPIENTS} there says whose each is."
    )
    for heading, lines in filled.warnings.items():
        warn("\n  ".join([f"{heading}:", *lines]))
