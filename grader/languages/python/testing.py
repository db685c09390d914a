"""Lays a team's pytest and unittest tests out for `sandbox/jobs/pytest_runner`."""

import re
from collections.abc import Mapping
from posixpath import basename, dirname, join
from typing import Any

from grader.games.base import Game
from grader.languages.testing import API, PROJECT, Commands, SuiteLayout, TestSupport, folders_of
from grader.submission import Program, Submission
from grader.text import snake_case

_HAS_TESTS = re.compile(r"(?m)^[ \t]*(async[ \t]+)?def[ \t]+test|\bTestCase\b")
_USES_A_FRAMEWORK = re.compile(r"\b(unittest|pytest|assert)\b")
_DECLARED_ENCODING = re.compile(r"(?a)\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")


class PythonTests(TestSupport):
    language = "python"
    suffix = ".py"
    frameworks = "pytest or unittest"
    function_kind = "function_definition"
    asserting_kinds = ("assert_statement", "raise_statement")

    def lay_out(
        self, submission: Submission, game: Game, api: Mapping[str, Any], encoding: str | None
    ) -> SuiteLayout | None:
        """The files keep their places, because tests find the player by them."""
        code, others = self.divide(submission, encoding)
        program, interface = submission.program, game.interface
        assert program
        latest = {s.original: s for s in sorted(code.values(), key=lambda s: s.version)}
        texts = {
            join(dirname(source.path), _module_file(source.stem)): source.text
            for source in latest.values()
            if f"{source.stem}.py" not in api
        }
        by_text = {text: path for path, text in submission.originals.items() if text.strip()}
        places = {place: by_text[text] for place, text in texts.items() if text in by_text}
        written = {place: text for place, text in texts.items() if place not in places}
        tests = [place for place, text in sorted(texts.items()) if has_tests(place, text)]
        if not tests:
            return None
        places |= {path: path for path in program.sources}
        texts |= {place: _watched(path, program) for place, path in places.items()}
        files = others | program.data | {place: as_utf8(text) for place, text in texts.items()}
        names = (*interface.decisions, *interface.notifications)
        plan = {
            "module": interface.python_module,
            "methods": {spelling: name for name in names for spelling in (name, snake_case(name))},
            "tests": tests,
            "covered": places,
            "folders": folders_of(texts),
        }
        placed = {f"{PROJECT}/{path}": data for path, data in files.items()}
        placed |= {f"{API}/{path}": text.encode() for path, text in api.items()}
        return SuiteLayout(placed, plan, written, places)

    def prepare(self, commands: Commands, layout: SuiteLayout) -> list[str]:
        runner = commands.shipped("jobs/pytest_runner/main.py")
        return commands.python(runner, *commands.library("pytest"))


def _module_file(stem: str) -> str:
    """pytest takes a dot for a package, and a bracket or colon for a choice of test."""
    return re.sub(r"[.\[\]:]", "_", stem) + ".py"


def as_utf8(text: str) -> bytes:
    """A module's file. Python would go by a line such as `# coding: gbk`, so that is put right."""
    return _DECLARED_ENCODING.sub(r"\1utf-8", text).encode(errors="replace")


def has_tests(path: str, text: str) -> bool:
    is_named_so = "test" in path.lower()
    found = _HAS_TESTS.search(text) and (is_named_so or _USES_A_FRAMEWORK.search(text))
    return bool(found) and basename(path) != "conftest.py"


def _watched(path: str, program: Program) -> str:
    module = path.removesuffix(".py").replace("/", ".").removesuffix(".__init__")
    classes = sorted({c for c in program.classes.values() if c.partition(":")[0] == module})
    calls = [f"__import__('cardgrader_hooks').watch({c.partition(':')[2]}, {c!r})" for c in classes]
    return "\n".join([program.sources[path], *calls, ""])
