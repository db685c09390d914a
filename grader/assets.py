"""Finds the folders that ship beside the code, in a checkout or in an installed wheel."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_ROOT = PACKAGE / "_assets" if (PACKAGE / "_assets").is_dir() else PACKAGE.parent

SANDBOX = _ROOT / "sandbox"
RUBRICS = _ROOT / "rubrics"
SUBMISSIONS = _ROOT / "submissions"
"""The Uno sample class."""
COURSE = PACKAGE / "_assets" / "course" / "rubric.yaml"
"""The course's rubric. Only the wheel of a handout has one."""
DEFAULT_GAME = "uno"
"""For a command that is given no rubric."""
DEFAULT_RUBRIC = str(COURSE) if COURSE.is_file() else DEFAULT_GAME
_BUILT_HERE = {"__pycache__", "_compiled"}


def files_in(folder: Path) -> list[Path]:
    """The shipped files under `folder`, in a fixed order."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if _BUILT_HERE.isdisjoint(path.parts[len(folder.parts) :]))


def texts_in(folder: Path) -> dict[str, str]:
    """The shipped text files under `folder`, by relative path."""
    return {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in files_in(folder)}


@cache
def fingerprint(*folders: Path) -> str:
    """A hash that changes whenever a file in these folders does."""
    hashed = hashlib.sha256()
    for folder in folders:
        for path in files_in(folder):
            hashed.update(f"{path.relative_to(folder).as_posix()}\0".encode() + path.read_bytes())
    return hashed.hexdigest()[:16]


def code_version() -> str:
    """Changes with any of our code, released or not. A list of modules would miss one."""
    return fingerprint(PACKAGE, SANDBOX)
