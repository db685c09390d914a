"""Uses compiled copies of the referee's busiest modules, where the install could make them.

The `.py` files run unchanged without a compiler. The `.pxd` beside each gives Cython its C types,
and a `.pyx` is compiled in its place. `hatch_build.py` runs this, so it imports nothing of ours.
"""

import hashlib
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
FOLDER = PACKAGE / "_compiled"
MODULES = (
    "grader.games.uno.dealers",
    "grader.games.uno.exam.director",
    "grader.games.uno.loops",
    "grader.games.uno.situations",
    "grader.games.uno.state",
)
# The annotations are for mypy. Cython would read `int` and `list` more narrowly.
DIRECTIVES = {"language_level": 3, "annotation_typing": False}


def source(module: str) -> Path:
    path = PACKAGE.parent / f"{module.replace('.', '/')}.pyx"
    return path if path.exists() else path.with_suffix(".py")


def binaries() -> dict[str, Path]:
    """Where each belongs. The folder is named by the sources' hash, so an edit retires them all."""
    hashed = hashlib.sha256(repr(DIRECTIVES).encode())
    for path in map(source, MODULES):
        for file in filter(Path.exists, (path, path.with_suffix(".pxd"))):
            hashed.update(file.read_bytes())
    folder = FOLDER / hashed.hexdigest()[:16]
    return {module: folder / f"{module}{EXTENSION_SUFFIXES[0]}" for module in MODULES}


def is_wanted() -> bool:
    return os.environ.get("GRADER_COMPILE") != "0"


class _Finder:
    def __init__(self, paths: dict[str, Path]) -> None:
        self._paths = paths

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return spec_from_file_location(name, self._paths[name]) if name in self._paths else None


def use() -> None:
    """All or none, because they call one another in C."""
    if is_wanted() and FOLDER.is_dir() and all(map(Path.exists, (paths := binaries()).values())):
        sys.meta_path.insert(0, _Finder(paths))


def is_in_use() -> bool:
    return any(isinstance(finder, _Finder) for finder in sys.meta_path)
