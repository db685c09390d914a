"""A run's output folder: what it remembers from one grading to the next, and what goes in it."""

import secrets
from pathlib import Path

from pydantic import BaseModel, ValidationError

from grader.errors import InputError
from grader.files import write_atomically
from grader.report.grades_csv import write_grades
from grader.report.pages import write_pages
from grader.results import FORMAT, Run, read_json

MEMORY_FILE = "run.json"
WORK_FOLDER = ".work"
FORGET = Path("none")
"""Given in place of a file, this drops the one that the folder remembers."""


class Memory(BaseModel):
    format: int = FORMAT
    seed: int
    rubric: str = ""
    """As it was typed, only to warn of a change."""
    roster: Path | None = None
    overrides: Path | None = None


def recall(folder: Path, seed: int | None, roster: Path | None, overrides: Path | None) -> Memory:
    """What was given now, and for the rest what was given before. A seed is drawn only once."""
    path = folder / MEMORY_FILE
    memory = Memory(seed=secrets.randbits(48))
    if path.exists():
        try:
            memory = Memory.model_validate(read_json(path, "run's settings file"))
        except ValidationError as error:
            raise InputError(f"{path} is damaged. Delete it, and give --seed to resume.") from error
    if seed is not None:
        memory.seed = seed
    for option, given in (("roster", roster), ("overrides", overrides)):
        if given:
            setattr(memory, option, None if given == FORGET else given.absolute())
        elif (before := getattr(memory, option)) and not before.exists():
            raise InputError(
                f"This run was last graded with {before}, which is gone. "
                f"Give its new path with --{option}, or `--{option} none` to do without."
            )
    return memory


def remember(folder: Path, memory: Memory) -> None:
    write_atomically(folder / MEMORY_FILE, memory.model_dump_json(indent=1))


def write_run(run: Run, folder: Path) -> None:
    run.save(folder)
    if run.graded:
        write_grades(run, folder)
    write_pages(run, folder)
