"""The grader as students get it, in a handout's wheel and in Gradescope's bundle."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from importlib import metadata

from grader import assets
from grader.errors import GraderError, InputError
from grader.games import GAMES, game_class
from grader.games.plugin.game import DerivedGame
from grader.intake import interface_for
from grader.languages import LANGUAGES, allowed_languages
from grader.rubric import Rubric
from grader.runtime import libraries
from grader.student.api_jar import library_jar
from grader.student.withholding import borrowed_names, public_bots, without_bots

DISTRIBUTION = "cardgrader"

_JARS = libraries.HANDED_OUT.relative_to(assets.PACKAGE).as_posix()
_LEFT_OUT = (
    "*/samples/*",
    "_assets/*",
    "*.pxd",
    "*.pyx",
    *(f"{package}/*" for package in ("authoring", "ladder", "marking")),
    *(
        f"cli/{module}.py"
        for module in (
            *("authoring", "export", "grade", "gradescope", "handout"),
            *("ladder", "machine", "mark", "publish"),
        )
    ),
)
_INSTRUCTORS_LIBRARIES = {"choix", "docker", "flask", "numpy", "pillow", "pypdfium2"}


def package_files(rubric: Rubric) -> dict[str, bytes]:
    """By path from the folder that holds the package, as a wheel lays it out."""
    if rubric.game not in GAMES and not rubric.game_source:
        raise InputError(
            f"The game `{rubric.game}` is another package's subclass of Game, which cannot be "
            "handed out. Write it as a State, as `grader new-game` does."
        )
    files = dict(_own_files())
    if any(LANGUAGES[name].is_compiled for name in allowed_languages(interface_for(rubric))):
        # A laptop has no Debian package and no image to take them from.
        for library in ("junit", "log4j"):
            files |= library_jar(library, _JARS, rubric)
    for name, entry in GAMES.items():
        if issubclass(game_class(name), DerivedGame):
            folder = entry.split(".")[2]
            paths = [path for path in files if re.fullmatch(rf"games/{folder}/\w+\.py", path)]
            kept = borrowed_names(rubric) | (public_bots(rubric) if name == rubric.game else set())
            code = without_bots({path: files[path].decode() for path in paths}, kept)
            files |= {path: text.encode() for path, text in code.items()}
    return {f"grader/{path}": data for path, data in files.items()}


def _own_files() -> Iterator[tuple[str, bytes]]:
    for file in assets.files_in(assets.PACKAGE):
        path = file.relative_to(assets.PACKAGE).as_posix()
        if not any(fnmatchcase(path, pattern) for pattern in _LEFT_OUT):
            yield path, file.read_bytes()
    for folder in (assets.SANDBOX, assets.RUBRICS):
        for file in assets.files_in(folder):
            yield f"_assets/{file.relative_to(folder.parent).as_posix()}", file.read_bytes()


def installed(name: str = DISTRIBUTION) -> metadata.Distribution:
    try:
        return metadata.distribution(name)
    except metadata.PackageNotFoundError as error:
        raise GraderError(
            f"Students get the libraries that the installed grader names, but {name} is not "
            "installed. Install the grader with pip, then run the command again."
        ) from error


def requirements() -> list[str]:
    """The libraries that students' commands need."""
    return [
        line
        for line in installed().requires or ()
        if "extra ==" not in line and re.split(r"[^\w-]", line)[0] not in _INSTRUCTORS_LIBRARIES
    ]
