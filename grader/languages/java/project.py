"""A Java project: compiled from the team's own classes, and run with the real Log4J 1.2."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType

from ast_grep_py import SgNode

from grader.languages.java.outline import JavaOutline, outline, qualify, simple_name
from grader.languages.java.testing import USES_JUNIT, used_by
from grader.languages.project import (
    COMPILER_FILE,
    BuildFailure,
    Mode,
    ProjectCode,
    PublicMethod,
    described,
)
from grader.languages.sources import Source, is_named_like_a_test, newest_first
from grader.languages.syntax import name_of, parts
from grader.languages.testing import PROJECT, RUNNER, Commands, SuiteLayout, folders_of
from grader.results import Place

_NOT_THE_COURSES = ("cardgrader/", "org/")
"""The adapter, and the stand-ins for Log4J."""
_FIELD = r"(?:this\.)?[\w$]+"
_ENTRY = rf"{_FIELD}(?:\[\w+\]|\.get\(\w+\))?"
_COPY = r"(?:new \w+(?:<[\w<>, ]*>)?|Collections\.unmodifiable\w+|\w+\.copyOf)"
_TRIVIAL = re.compile(
    rf"return (?:{_ENTRY}(?:\.(?:clone|size)\(\)|\.length)?|{_COPY}\({_ENTRY}(?:, ?[\w.]+)?\)) ?;|"
    rf"{_ENTRY} ?= ?[\w$]+ ?;"
)
_ERROR = re.compile(r"^\.\.[/\\]src[/\\](\d+)[/\\][\w$]+\.java:(\d+): error: (.*)", re.MULTILINE)
_NO_PACKAGE = re.compile(r"package (\w+\.[\w.]+) does not exist")


class JavaProject(ProjectCode):
    language = "java"
    logging_library = "Log4J"
    facility_kinds = (
        "import_declaration",
        "scoped_type_identifier",
        "field_access",
        "method_invocation",
        "object_creation_expression",
        "superclass",
    )
    facilities = MappingProxyType(
        {
            "gui": r"^(import\s+(static\s+)?)?(javax\.swing|java\.awt|javafx|org\.eclipse\.swt)\b",
            "console": r"^(System\.in$|System\.console\(|IO\.readln\()",
            "thread": r"^((new|extends)\s+(Thread|Timer|TimerTask|SwingWorker)\b|"
            r"(Thread|Executors|CompletableFuture)\.\w+\(|wait\()",
        }
    )

    def __init__(self, code: Mapping[str, Source], course: Mapping[str, str]) -> None:
        self._files: dict[str, JavaOutline] = {}
        self._classes: dict[str, str] = {}
        self.sources = self._new_classes({s.path: s.text for s in newest_first(code)})
        given = {f"course/{p}": t for p, t in course.items() if not p.startswith(_NOT_THE_COURSES)}
        self.supplied = self._new_classes(given)
        self._paths = [*self.sources, *self.supplied]

    def _new_classes(self, texts: Mapping[str, str]) -> dict[str, str]:
        kept = {}
        for path, text in texts.items():
            file = outline(text)
            classes = {qualify(file.package, each.name): path for each in file.top_types}
            if classes and self._classes.keys().isdisjoint(classes):
                self._classes |= classes
                self._files[path], kept[path] = file, text
        return dict(sorted(kept.items()))

    def declaring(self, qualified: str) -> list[str]:
        alike = {c: p for c, p in self._classes.items() if simple_name(c) == simple_name(qualified)}
        return [alike[qualified]] if qualified in alike else sorted(alike.values())

    def methods(self, path: str, class_name: str) -> list[PublicMethod]:
        found = []
        for declared in self.tree(path).children():
            members = parts(declared.field("body")) if name_of(declared) == class_name else []
            for member in members:
                is_public = declared.kind() == "interface_declaration" or "public" in _mods(member)
                is_method = member.kind() == "method_declaration"
                is_callable = is_method or member.kind() == "constructor_declaration"
                if is_public and is_callable and (own := member.field("name")):
                    body = member.field("body")
                    needs_test = is_method and own.text() != "main" and _has_logic(body)
                    found.append(described(member, own, body, needs_test))
        return found

    def programs(self) -> list[str]:
        with_main = [path for path in self.sources if self._files[path].mains]
        return [path for path in with_main if not is_named_like_a_test(self._stem(path))]

    def uses(self, path: str) -> Iterator[str]:
        return used_by(self._files[path], self._files)

    def prepare(self, commands: Commands) -> dict[str, bytes]:
        launcher = Path(__file__).with_name("Launcher.java").read_text(encoding="utf-8")
        commands.compile_ours({"cardgrader/project/Launcher.java": launcher}, RUNNER, "log4j")
        texts = self.sources | self.supplied
        return {self._place(path): text.encode(errors="replace") for path, text in texts.items()}

    def build_command(self, commands: Commands, path: str) -> list[str]:
        options = ["-encoding", "UTF-8", "-proc:none", "-nowarn", "-g", "-Xmaxerrs", "20"]
        options += ["-Xstdout", COMPILER_FILE, "-d", "../bin"]
        libraries = [*commands.library("log4j"), *commands.library("junit")]
        files = [f"../{self._place(each)}" for each in self.needed_by(path)]
        return commands.java("com.sun.tools.javac.Main", *options, *files, class_path=libraries)

    def explain(self, errors: str) -> BuildFailure:
        places = [
            Place(file=self._paths[int(number)], line=int(line), text=text)
            for number, line, text in _ERROR.findall(errors)
            if int(number) < len(self._paths)
        ]
        shown = errors
        for path in self._paths:
            shown = shown.replace(f"../{self._place(path)}", path)
        own = [place for place in places if place.file in self.sources]
        roots = {name.partition(".")[0] for name in self._classes} | {"java"}
        if any(name.partition(".")[0] not in roots for name in _NO_PACKAGE.findall(errors)):
            return BuildFailure(shown, "library", own)
        # An error in a supplied class means that it does not fit the team's own.
        return BuildFailure(shown, "source" if own and own == places else "other", own)

    def run_command(self, commands: Commands, path: str, mode: Mode) -> list[str]:
        file = self._files[path]
        holders = [each for each in file.types if each.span[0] <= file.mains[0][0] < each.span[1]]
        name = qualify(file.package, holders[-1].binary_name if holders else self._stem(path))
        # Resources lie beside the sources, or where Maven keeps them.
        roots = {_root(each, self._files[each].package) for each in self.sources}
        folders = sorted({".", *roots, *(re.sub(r"java$", "resources", each) for each in roots)})
        class_path = [f"../{RUNNER}", "../bin", *commands.library("log4j"), *folders]
        return commands.java("cardgrader.project.Launcher", mode, name, class_path=class_path)

    def lay_out_tests(
        self, others: Mapping[str, bytes], subject: str, subject_class: str
    ) -> SuiteLayout | None:
        if not (tests := [p for p in self._paths if USES_JUNIT.search(self._files[p].code)]):
            return None
        plan = {
            "sources": self.sources | self.supplied,
            "tests": {path: self.needed_by(path) for path in tests},
            "covered": [path for path in self._paths if path not in tests],
            "folders": folders_of(others),
            "subject": subject,
            "subject_class": subject_class,
            "subject_needs": self.needed_by(subject),
        }
        files = {f"{PROJECT}/{path}": data for path, data in others.items()}
        return SuiteLayout(files, plan, {p: self.sources[p] for p in tests}, libraries=("log4j",))

    def _stem(self, path: str) -> str:
        return max(self._files[path].top_types, key=lambda each: "public" in each.modifiers).name

    def _place(self, path: str) -> str:
        """A folder of its own and its class's name, whatever a download made of the file's."""
        return f"src/{self._paths.index(path)}/{self._stem(path)}.java"


def _mods(member: SgNode) -> list[str]:
    lists = [child for child in member.children() if child.kind() == "modifiers"]
    return [word.text() for each in lists for word in each.children()]


def _has_logic(body: SgNode | None) -> bool:
    code = " ".join(part.text() for part in parts(body))
    return bool(code) and not _TRIVIAL.fullmatch(" ".join(code.split()))


def _root(path: str, package: str) -> str:
    folder = path.rpartition("/")[0].removesuffix(package.replace(".", "/"))
    return folder.strip("/") or "."
