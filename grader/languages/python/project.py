"""A Python project: loaded from the team's own modules, and run with the standard `logging`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from posixpath import basename, dirname, join
from types import MappingProxyType

from ast_grep_py import SgNode

from grader.languages.project import BuildFailure, Mode, ProjectCode, PublicMethod, described
from grader.languages.python.outline import outline
from grader.languages.python.testing import as_utf8, has_tests
from grader.languages.sources import Source, is_named_like_a_test, newest_first, words
from grader.languages.syntax import name_of, parts
from grader.languages.testing import API, PROJECT, RUNNER, Commands, SuiteLayout, folders_of
from grader.results import Place

_LAUNCHER = "launcher.py"
_IMPORTS = re.compile(r"^[ \t]*(?:from|import)\b[^\n(]*(?:\([^)]*\))?", re.MULTILINE)
_FIELD = r"self\.\w+(?:\[\w+\])?"
_TRIVIAL = re.compile(
    rf"return (?:{_FIELD}(?:\.copy\(\)|\[:\])?|(?:list|tuple|dict|set|len)\({_FIELD}\))|"
    rf"{_FIELD} ?= ?\w+|pass|\.\.\."
)
_FRAME = re.compile(r'^ +File "(.+)", line (\d+)', re.MULTILINE)
_MISTAKE = re.compile(r"^(Syntax|Indentation|Tab|Name)Error\b", re.MULTILINE)
_NO_MODULE = re.compile(r"^ModuleNotFoundError\b", re.MULTILINE)
_IMPORT_OF = r"^(from|import)\s+"


class PythonProject(ProjectCode):
    language = "python"
    logging_library = "`logging`"
    facility_kinds = ("import_statement", "import_from_statement", "call", "attribute")
    facilities = MappingProxyType(
        {
            "gui": rf"{_IMPORT_OF}(\w*tkinter|pygame|Py(Qt|Side)\d|wx|kivy|curses|turtle|pyglet)\b",
            "console": r"^(input\(|sys\.stdin$)",
            "thread": rf"{_IMPORT_OF}(threading|_thread|multiprocessing|concurrent|asyncio)\b",
        }
    )

    def __init__(self, code: Mapping[str, Source], course: Mapping[str, str]) -> None:
        latest = {source.original: source for source in reversed(newest_first(code))}
        places = {join(dirname(s.path), f"{s.stem}.py"): s for s in latest.values()}
        self.sources = {path: source.text for path, source in sorted(places.items())}
        self._stale = {path for path, source in places.items() if source.is_stale}
        self._imported = {p: " ".join(_IMPORTS.findall(t)) for p, t in self.sources.items()}
        # A folder is a package if it says so, or if a module is imported through its name.
        self._dotted = set(re.findall(r"(\w+)\.\w", " ".join(self._imported.values())))
        own = {_name(path) for path in self.sources} | self._dotted
        self.supplied = {
            path: text
            for path, text in course.items()
            if not path.startswith("cardgrader") and _name(path) not in own
        }

    def declaring(self, qualified: str) -> list[str]:
        name = qualified.rpartition(".")[2]
        return self._current(
            [p for p, t in self.sources.items() if name in {c.name for c in outline(t).classes}]
        )

    def methods(self, path: str, class_name: str) -> list[PublicMethod]:
        found = []
        for declared in self.tree(path).find_all(kind="class_definition"):
            members = parts(declared.field("body")) if name_of(declared) == class_name else []
            for member in (each.field("definition") or each for each in members):
                own, body = member.field("name"), member.field("body")
                if member.kind() != "function_definition" or not (own and body):
                    continue
                if own.text() == "__init__" or not own.text().startswith("_"):
                    needs_test = own.text() != "__init__" and _has_logic(body)
                    found.append(described(member, own, body, needs_test))
        return found

    def programs(self) -> list[str]:
        return self._current(
            [
                path
                for path, text in self.sources.items()
                if "__main__" in path + text or {"driver", "main"} & set(words(basename(path)))
            ]
        )

    def _current(self, paths: list[str]) -> list[str]:
        paths = [path for path in paths if not is_named_like_a_test(_name(path))]
        return [path for path in paths if path not in self._stale] or paths

    def uses(self, path: str) -> Iterator[str]:
        named = set(re.findall(r"\w+", self._imported.get(path, "")))
        return (other for other in (*self.sources, *self.supplied) if _name(other) in named)

    def prepare(self, commands: Commands) -> dict[str, bytes]:
        texts = {f"{PROJECT}/{path}": text for path, text in self.sources.items()}
        texts |= {f"{API}/{path}": text for path, text in self.supplied.items()}
        launcher = {f"{RUNNER}/{_LAUNCHER}": Path(__file__).with_name(_LAUNCHER).read_bytes()}
        return launcher | {path: as_utf8(text) for path, text in texts.items()}

    def build_command(self, commands: Commands, path: str) -> list[str]:
        # Loading a script would run it. Its other errors show when it is run.
        is_script = path in self.programs() and "__name__" not in self.sources[path]
        return self._command(commands, path, "parse" if is_script else "load")

    def explain(self, errors: str) -> BuildFailure:
        said = errors.strip().rpartition("\n")[2]
        frames = [(file.replace("\\", "/"), int(line)) for file, line in _FRAME.findall(errors)]
        places = [Place(file=f, line=n, text=said) for f, n in frames[-1:] if f in self.sources]
        if _NO_MODULE.search(errors):
            return BuildFailure(errors, "library", places)
        return BuildFailure(
            errors, "source" if places and _MISTAKE.search(errors) else "other", places
        )

    def run_command(self, commands: Commands, path: str, mode: Mode) -> list[str]:
        return self._command(commands, path, mode)

    def lay_out_tests(
        self, others: Mapping[str, bytes], subject: str, subject_class: str
    ) -> SuiteLayout | None:
        if not (tests := {p: text for p, text in self.sources.items() if has_tests(p, text)}):
            return None
        sources = self.sources | self.supplied
        plan = {
            "tests": list(tests),
            "covered": {path: path for path in sources if path not in tests},
            "folders": folders_of(sources),
            "subject": subject,
            "subject_class": subject_class,
        }
        files = {**others, **{path: as_utf8(text) for path, text in sources.items()}}
        return SuiteLayout({f"{PROJECT}/{path}": data for path, data in files.items()}, plan, tests)

    def _command(self, commands: Commands, path: str, mode: str) -> list[str]:
        root = dirname(path)
        is_relative = bool(re.search(r"from +\.", self._imported[path]))
        while root and (is_relative or self._is_package(root)):
            root, is_relative = dirname(root), False
        module = path.removeprefix(root).lstrip("/").removesuffix(".py").replace("/", ".")
        folders = [root or ".", *folders_of(self.sources), f"../{API}", commands.shipped("python")]
        return commands.python(f"../{RUNNER}/{_LAUNCHER}", mode, module, *folders)

    def _is_package(self, folder: str) -> bool:
        return f"{folder}/__init__.py" in self.sources or basename(folder) in self._dotted


def _name(path: str) -> str:
    """What a module is imported as."""
    return basename(path.removesuffix(".py").removesuffix("/__init__"))


def _has_logic(body: SgNode) -> bool:
    code = [p.text() for p in parts(body) if not p.text().lstrip("r").startswith(("'", '"'))]
    return bool(code) and not _TRIVIAL.fullmatch(" ".join("; ".join(code).split()))
