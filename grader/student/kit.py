"""Builds a starter project: the templates' files, the rubric, the testing plan and the API."""

import re
from contextlib import suppress
from pathlib import Path

from grader.checks.similarity import Sources
from grader.checks.testing_plan import TEMPLATE
from grader.errors import GraderError, InputError
from grader.files import safe_name, write_atomically
from grader.games.base import Interface
from grader.languages import LANGUAGES, kits
from grader.languages.base import LanguageSupport
from grader.rubric import Rubric
from grader.student.api_jar import JUNIT, kit_jars
from grader.student.rubric_file import portable_rubric
from grader.submission import Language
from grader.text import unaccented

LONGEST_NAME = 40


def team_name(typed: str, interface: Interface) -> str:
    """What was typed, as the start of a class name: `group 7` and `Group7Player` are Group7."""
    suffixes = "|".join(re.escape(language.suffix) for language in LANGUAGES.values())
    words = re.findall(r"[A-Za-z0-9]+", re.sub(f"({suffixes})$", "", unaccented(typed)))
    name = "".join(word[0].upper() + word[1:] for word in words)
    name = name.removesuffix(interface.class_suffix.strip("_"))
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(
            f"`{typed[:80]}` cannot begin a class name. Give your team a name of up to "
            f"{LONGEST_NAME} English letters and digits, such as Group7."
        )
    # It also names the kit's folder, and Windows allows none called Con or Aux.
    return name if name[0].isalpha() and name == safe_name(name) else f"Team{name}"


def kit_files(name: str, language: Language, rubric: Rubric) -> dict[str, bytes]:
    """The project's files by relative path."""
    files = portable_rubric(rubric) | _libraries(LANGUAGES[language], rubric)
    texts = kits.kit_texts(name, language, rubric, has_junit=JUNIT in files)
    files |= {path: text.encode() for path, text in texts.items()}
    if rubric.weighs("testing_plan"):
        files["testing.txt"] = TEMPLATE.encode()
    return files


def starter_code(rubric: Rubric) -> list[Sources]:
    """The code that the game's kits hand to every team, which similarity must ignore."""
    return [Sources(*pair) for pair in kits.starter_code(rubric).items()]


def write_kit(files: dict[str, bytes], folder: Path) -> None:
    """Write every file or none, and never replace one."""
    paths = {folder / path: data for path, data in files.items()}
    try:
        for path in paths:
            blockers = [parent for parent in path.parents if parent.is_file()]
            if blockers or path.exists() or path.is_symlink():
                raise InputError(
                    f"{(blockers or [path])[0]} already exists, so nothing was written. "
                    "Choose another folder with --out, or move this one away."
                )
    except OSError as error:
        raise InputError(f"Cannot use {folder}: {error.strerror}. Choose another --out.") from error
    try:
        for path, data in paths.items():
            write_atomically(path, data)
    except (GraderError, KeyboardInterrupt):
        # Half a kit would make the next try refuse.
        for path in paths:
            with suppress(OSError):
                path.unlink()
        raise


def _libraries(language: LanguageSupport, rubric: Rubric) -> dict[str, bytes]:
    """The game's API: as jars for a compiled language, and otherwise as one module."""
    if language.is_compiled:
        return kit_jars(rubric)
    game = rubric.make_game()
    module = f"{game.interface.python_module}{language.suffix}"
    return {module: game.api(language.name)[module].encode()}
