"""What a language provides so that a team's own tests can be run."""

import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from ast_grep_py import SgNode, SgRoot

from grader.games.base import Game
from grader.languages.sources import Source, read_source, split_source_name
from grader.languages.syntax import span
from grader.submission import Language, Submission

PROJECT, API, RUNNER = "project", "api", "runner"
"""The sandbox's folders. Tests run in the first."""
_ASSERTING = "^_?(assert|fail|check|verify|expect)"
_CANNOT_FAIL = re.compile(
    r"\bassert(?:(?:True)?(?=[ (]+true[ )]*(?:[,:;#]|\r?$))|False(?=\(false\))|"
    r"(?:Equals?)?(?=[ (]+(\w+) *(?:,|==) *\1[ )]*(?:[,;#]|\r?$)))",
    re.IGNORECASE | re.MULTILINE,
)
"""The first word of `assert True`, `assertEquals(1, 1)` and the like."""


class Commands(Protocol):
    """The part of a sandbox's `Workspace` that makes commands."""

    def java(self, *arguments: str, class_path: Sequence[str] = ()) -> list[str]: ...
    def python(self, *arguments: str) -> list[str]: ...
    def library(self, name: str) -> list[str]: ...
    def shipped(self, path: str) -> str: ...
    def compile_ours(self, sources: Mapping[str, str], folder: str, library: str) -> None: ...


@dataclass
class SuiteLayout:
    files: dict[str, bytes]
    """By path in the sandbox."""
    plan: dict[str, Any]
    """What the runner is told."""
    sources: dict[str, str] = field(default_factory=dict)
    """The tests and their helpers, as written."""
    shown_as: dict[str, str] = field(default_factory=dict)
    """The path in the program, for each other place that one of its files has."""
    libraries: tuple[str, ...] = ()
    """Beyond the test framework."""


class TestSupport(ABC):
    __test__ = False
    language: ClassVar[Language]
    suffix: ClassVar[str]
    frameworks: ClassVar[str]
    """For people to read."""
    function_kind: ClassVar[str]
    asserting_kinds: ClassVar[tuple[str, ...]]
    """Nodes of the language's grammar."""

    @abstractmethod
    def lay_out(
        self, submission: Submission, game: Game, api: Mapping[str, Any], encoding: str | None
    ) -> SuiteLayout | None:
        """For tests of a player, with the game's `api` as a runner loads it. None without tests."""

    @abstractmethod
    def prepare(self, commands: Commands, layout: SuiteLayout) -> list[str]:
        """Get the runner ready, and return the command that starts it in the project's folder."""

    def asserting_functions(self, text: str) -> list[SgNode]:
        """Those that check something."""
        checks: Any = [{"kind": kind} for kind in self.asserting_kinds]
        checks.append({"kind": "identifier", "regex": _ASSERTING})
        tree = SgRoot(_CANNOT_FAIL.sub("x =", text), self.language).root()
        functions = tree.find_all(kind=self.function_kind)
        return [
            each for each in functions if (body := each.field("body")) and body.find(any=checks)
        ]

    def asserting_lines(self, text: str) -> set[int]:
        return {line for function in self.asserting_functions(text) for line in span(function)}

    def divide(
        self, submission: Submission, encoding: str | None
    ) -> tuple[dict[str, Source], dict[str, bytes]]:
        """The hand-in's code and its other files, by path from its top folder."""
        top = _top_folder(submission.files)
        code, others = {}, {}
        for whole, data in submission.files.items():
            path = whole.removeprefix(top)
            if split_source_name(path)[1] == self.suffix:
                code[path] = read_source(path, data, self.language, encoding)
            else:
                others[path] = data
        return code, others


def needed_by(path: str, uses: Callable[[str], Iterable[str]]) -> list[str]:
    """The file, and then all that it leads to."""
    needed = [path]
    for user in needed:
        needed += sorted(set(uses(user)).difference(needed))
    return needed


def folders_of(paths: Collection[str]) -> list[str]:
    """Every folder above any of them, the top one first."""
    parts = [path.split("/") for path in paths]
    found = {"/".join(each[:end]) or "." for each in parts for end in range(len(each))}
    return sorted(found | {"."}, key=lambda folder: (folder != ".", folder.count("/"), folder))


def _top_folder(paths: Collection[str]) -> str:
    common = posixpath.commonprefix(list(paths))
    return common[: common.rfind("/") + 1]
