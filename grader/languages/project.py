"""What a language provides so that a team's whole project can be read, built, run and tested.

A program is started through the language's launcher, which takes a `Mode` and ends with
`CUT_SHORT` once it has printed or logged as much as is wanted, or with `IDLE` after 15 seconds in
which it used under 0.2 seconds of processor time.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from ast_grep_py import SgNode, SgRoot

from grader.languages.sources import Source
from grader.languages.syntax import first_line, span
from grader.languages.testing import Commands, SuiteLayout, needed_by
from grader.results import Place
from grader.submission import Language

Mode = Literal["log", "quiet"]
"""`log` writes every logger's messages to `LOG_FILE`, whatever the team's settings. `quiet`
switches all off but the program's own, which it prints."""
LOG_FILE, COMPILER_FILE = "cardgrader-log.txt", "cardgrader-compiler.txt"
"""Both are left in the project's folder."""
CUT_SHORT, IDLE = 86, 87
Facility = Literal["gui", "console", "thread"]


@dataclass(frozen=True)
class PublicMethod:
    """A public method or constructor."""

    name: str
    signature: str
    lines: range
    needs_test: bool
    """It has a body, and is no constructor, `main` or trivial getter or setter."""


@dataclass
class BuildFailure:
    output: str
    cause: Literal["source", "library", "other"]
    """Only `source` is surely the team's mistake."""
    places: list[Place] = field(default_factory=list)


class ProjectCode(ABC):
    """One team's code, in the latest version of each file."""

    language: ClassVar[Language]
    logging_library: ClassVar[str]
    """For people to read."""
    facility_kinds: ClassVar[tuple[str, ...]]
    facilities: ClassVar[Mapping[Facility, str]]
    """Regular expressions for the text of a node of one of those kinds."""

    sources: dict[str, str]
    """The team's own, by path."""
    supplied: dict[str, str]
    """The course's files that the team has no version of."""

    @abstractmethod
    def __init__(self, code: Mapping[str, Source], course: Mapping[str, str]) -> None: ...

    @abstractmethod
    def declaring(self, qualified: str) -> list[str]:
        """The files with this class, or failing those with a class of its simple name."""

    @abstractmethod
    def methods(self, path: str, class_name: str) -> list[PublicMethod]: ...

    def heading(self, path: str, class_name: str) -> PublicMethod:
        """The class's own declaration, which names what it inherits from."""
        for name in self.tree(path).find_all(kind="identifier", regex=f"^{class_name}$"):
            if (declared := name.parent()) and (body := declared.field("body")):
                return described(declared, name, body, needs_test=False)
        return PublicMethod(class_name, class_name, range(1, 2), needs_test=False)

    @abstractmethod
    def programs(self) -> list[str]:
        """The files that can be run, tests aside."""

    @abstractmethod
    def uses(self, path: str) -> Iterable[str]:
        """The files, supplied ones too, that this one refers to."""

    @abstractmethod
    def prepare(self, commands: Commands) -> dict[str, bytes]:
        """Get the launcher ready, and return the files to put in the sandbox."""

    @abstractmethod
    def build_command(self, commands: Commands, path: str) -> list[str]:
        """Compiles or loads a file and what it needs. Errors go to `COMPILER_FILE`."""

    @abstractmethod
    def explain(self, errors: str) -> BuildFailure: ...

    @abstractmethod
    def run_command(self, commands: Commands, path: str, mode: Mode) -> list[str]:
        """For a program that was built."""

    @abstractmethod
    def lay_out_tests(
        self, others: Mapping[str, bytes], subject: str, subject_class: str
    ) -> SuiteLayout | None:
        """For tests of the class in the file `subject`. None without tests."""

    def needed_by(self, path: str) -> list[str]:
        return needed_by(path, self.uses)

    def places_using(self, facility: Facility, paths: Sequence[str]) -> list[Place]:
        kinds: Any = [{"kind": kind} for kind in self.facility_kinds]
        places = []
        for path in filter(self.sources.__contains__, paths):
            nodes = self.tree(path).find_all(any=kinds, regex=self.facilities[facility])
            places += [Place(file=path, line=line) for line in sorted({*map(first_line, nodes)})]
        return places

    def tree(self, path: str) -> SgNode:
        return SgRoot(self.sources[path], self.language).root()


def described(node: SgNode, name: SgNode, body: SgNode | None, needs_test: bool) -> PublicMethod:
    """From a declaration's node."""
    head = node.text().removesuffix(body.text()) if body else node.text()
    signature = " ".join(head.split()).rstrip(":;")[:300]
    return PublicMethod(name.text(), signature, span(node), needs_test)
