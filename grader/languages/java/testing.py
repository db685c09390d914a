"""Lays a team's JUnit tests out for `sandbox/jobs/junit`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from grader import assets
from grader.games.base import Game
from grader.languages.java.outline import JavaOutline, edited, outline, package_of, qualify
from grader.languages.sources import Source, newest_first
from grader.languages.testing import (
    API,
    PROJECT,
    RUNNER,
    Commands,
    SuiteLayout,
    TestSupport,
    folders_of,
    needed_by,
)
from grader.submission import Submission

USES_JUNIT = re.compile(r"\b(org\s*\.\s*junit|junit\s*\.\s*framework)\b")
_OUR_PACKAGE = "cardgrader"


class JavaTests(TestSupport):
    language = "java"
    suffix = ".java"
    frameworks = "JUnit 4 or 5"
    function_kind = "method_declaration"
    asserting_kinds = ("assert_statement", "throw_statement")

    def lay_out(
        self, submission: Submission, game: Game, api: Mapping[str, Any], encoding: str | None
    ) -> SuiteLayout | None:
        program = submission.program
        assert program
        code, others = self.divide(submission, encoding)
        moves = {
            outline(submission.originals.get(path, text)).package: outline(text).package
            for path, text in program.sources.items()
        }
        given = {name for text in program.sources.values() for name in _classes(outline(text))}
        extra = _one_of_each(code, given | game.interface.java_classes, moves)
        extra = {path: each for path, each in extra.items() if path not in program.sources}
        tests = [path for path, each in extra.items() if USES_JUNIT.search(each.code)]
        if not tests:
            return None
        needs = {path: needed_by(path, lambda user: used_by(extra[user], extra)) for path in tests}
        used = {path: code[path].text for needed in needs.values() for path in needed}
        home = package_of(game.interface.java_interface)
        moved = {path: _moved(text, extra[path], moves, home) for path, text in used.items()}
        plan = {
            "interface": game.interface.java_interface,
            "sources": program.sources | moved,
            "tests": {path: [*program.sources, *needed] for path, needed in needs.items()},
            "covered": list(program.sources),
            "folders": folders_of(others),
        }
        files = {f"{PROJECT}/{path}": data for path, data in (others | program.data).items()}
        files |= {
            f"{API}/{name.replace('.', '/')}.class": code
            for name, code in api.items()
            if not name.startswith(f"{_OUR_PACKAGE}.")
        }
        if reading := game.readings[0]:  # As in the kit's jar.
            files[f"{API}/{home.replace('.', '/')}/{reading}"] = b""
        return SuiteLayout(files, plan, used)

    def prepare(self, commands: Commands, layout: SuiteLayout) -> list[str]:
        commands.compile_ours(assets.texts_in(assets.SANDBOX / "jobs" / "junit"), RUNNER, "junit")
        jars = [jar for name in ("junit", *layout.libraries) for jar in commands.library(name)]
        return commands.java(f"{_OUR_PACKAGE}.junit.Main", class_path=[f"../{RUNNER}", *jars])


def used_by(user: JavaOutline, files: Mapping[str, JavaOutline]) -> Iterator[str]:
    """The paths of the files that it names a class of, in full or by way of a package in sight."""
    in_sight = {user.package, *(line.name for line in user.imports if line.on_demand)}
    named = {n[: dot.start()] for n in user.names for dot in re.finditer(r"\.|$", n)}
    for path, file in files.items():
        # A class of the default package has no full name.
        spellings = _classes(file) if file.package else set()
        if file.package in in_sight:
            spellings |= {each.name for each in file.top_types}
        if spellings & named:
            yield path


def _classes(file: JavaOutline, package: str | None = None) -> set[str]:
    return {qualify(file.package if package is None else package, t.name) for t in file.top_types}


def _one_of_each(
    code: Mapping[str, Source], taken: set[str], moves: Mapping[str, str]
) -> dict[str, JavaOutline]:
    """The files that declare no class of the player's or the course's, in their latest version."""
    kept = {}
    course = {name.rpartition(".")[2] for name in taken}
    for source in newest_first(code):
        file = outline(source.text)
        classes = _classes(file, moves.get(file.package))
        was_moved = moves.get(file.package, file.package) != file.package
        is_copy = was_moved and any(each.name in course for each in file.top_types)
        if not classes & taken and not is_copy:
            kept[source.path] = file
            taken = taken | classes
    return dict(sorted(kept.items()))


def _moved(text: str, file: JavaOutline, moves: Mapping[str, str], api: str) -> str:
    """Where intake moved the player to another package, its tests follow."""
    edits = {}
    for line in file.imports:
        old = line.name if line.on_demand else package_of(line.name)
        if moves.get(old, old) != old:
            edits[line.span] = text[slice(*line.span)].replace(old, moves[old], 1)
    if (new := moves.get(file.package, file.package)) != file.package:
        edits[file.package_span] = f"package {new}; import {api}.*; "
    return edited(text, edits)
