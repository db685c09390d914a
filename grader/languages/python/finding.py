"""Finds the players among Python files, and the modules that they import."""

import keyword
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from posixpath import basename

from grader.games.base import Interface
from grader.languages.base import Codebase
from grader.languages.python.notebooks import NOTEBOOK
from grader.languages.python.outline import PythonClass, PythonImport, outline
from grader.languages.python.pruning import runnable
from grader.languages.sources import (
    MAX_ANCESTORS,
    MAX_VERSIONS,
    Build,
    Candidate,
    Source,
    has_suffix,
    is_named_like_a_test,
)
from grader.submission import Program
from grader.text import count, snake_case

Module = tuple[str, ...]

_DEEPEST_MODULE = 20
_MOST_MODULES = 5_000
_MOST_NOTES = 30
_PACKAGE = "submission"
"""Holds a player that uses relative imports, which need it to be in some package."""
_LOOKS_ABOVE = re.compile(r"\.parent\.parent|\.parents\[1\]|dirname\(.*dirname\(|[\"']\.\.[/\"']")


class PythonCode(Codebase):
    """An attempt's Python files."""

    def __init__(self, sources: Sequence[Source], interface: Interface) -> None:
        self.interface = interface
        self.outlines = {source: outline(source.text) for source in sources}
        self._decisions = {*interface.decisions, *map(snake_case, interface.decisions)}
        self._course_folders = self._find_course_folders(sources)
        self.course_copies = [source for source in sources if self._is_course_copy(source)]
        self._classes: dict[str, list[tuple[Source, PythonClass]]] = defaultdict(list)
        self._modules: dict[str, list[tuple[Module, Source]]] = defaultdict(list)
        self._own = [source for source in sources if source not in self.course_copies]
        for source in self._own:
            place = source.folders if source.stem == "__init__" else (*source.folders, source.stem)
            if source.suffix != NOTEBOOK:  # which no import finds
                self._modules[place[-1] if place else ""].append((place, source))
            for declared in self.outlines[source].classes:
                self._classes[declared.name].append((source, declared))

    def candidates(self) -> list[Candidate]:
        found = []
        for source in self._own:
            # Of two classes with one name, Python keeps the later.
            classes = {declared.name: declared for declared in self.outlines[source].classes}
            here = [
                c for declared in classes.values() if (c := self._as_candidate(source, declared))
            ]
            if not here and not self.is_test(source) and (name := self._broken_player(source)):
                here = [Candidate(source, name, f"{source.stem}.{name}", certain=True)]
            found += here
        return found

    def is_test(self, source: Source) -> bool:
        # `test_group1_player.py` is a test; `TestPlayer.py` is more likely an opponent.
        if source.suffix == NOTEBOOK:
            return False
        if source.stem.startswith("test_"):
            return True
        suffix = self.interface.class_suffix
        return is_named_like_a_test(source.stem) and not has_suffix(source.stem, suffix)

    def build(self, players: Mapping[str, Candidate]) -> Build:
        modules: dict[Module, Source] = {}
        classes = {}
        for role, player in players.items():
            module = self._module_name(player.source)
            classes[role] = f"{'.'.join(module)}:{player.name}"
            self._gather(module, player.source, modules)
        used = {
            "/".join(module) + ("/__init__.py" if source.stem == "__init__" else ".py"): source
            for module, source in sorted(modules.items())
        }
        repairs = [
            f"{source.name} was read as {name}, so that Python can import it. Give it that name."
            for path, source in used.items()
            if source.name != (name := basename(path)) and source.suffix != NOTEBOOK
        ]
        sources = {path: source.text for path, source in used.items()}
        importable = {self.interface.python_module or "", *(module[0] for module in modules)}
        folders = []
        for path, source in used.items():
            if source.is_notebook:
                own = {player.name for player in players.values() if player.source is source}
                sources[path], notes = runnable(source, own, importable)
                repairs += notes[:_MOST_NOTES]
                if more := len(notes[_MOST_NOTES:]):
                    repairs.append(
                        f"{count(more, 'more line')} of {source.name} went the same way."
                    )
            place = tuple(path.split("/")[:-1])
            folders += [(source.folders, place)]
            folders += [(source.folders[:-1], place[:-1])] if place else []
        return Build(Program("python", sources, classes), used, repairs, folders)

    def replaced_player(self) -> tuple[str, Source] | None:
        for source in self.course_copies:
            for declared in self.outlines[source].classes:
                if re.fullmatch(rf"\w+{re.escape(self.interface.class_suffix)}", declared.name):
                    return declared.name, source
        return None

    def _find_course_folders(self, sources: Sequence[Source]) -> set[tuple[str, ...]]:
        """The folders that are a copy of the course's module, in the form of a package."""
        module = self.interface.python_module
        named = {
            s.folders for s in sources if s.folders[-1:] == (module,) and self._defines_base(s)
        }
        packages = {s.folders for s in sources if s.stem == "__init__"}
        # A project's folder may be called `uno` too, with the course's `uno.py` inside it.
        projects = {s.folders for s in sources if s.stem == module}
        return (named & packages) - projects

    def _defines_base(self, source: Source) -> bool:
        return any(c.name == self.interface.python_class for c in self.outlines[source].classes)

    def _is_course_copy(self, source: Source) -> bool:
        in_package = source.folders in self._course_folders
        if source.stem != self.interface.python_module and not in_package:
            return False
        if source.suffix == NOTEBOOK:
            return False
        file = self.outlines[source]
        suffix = self.interface.class_suffix
        has_player = any(has_suffix(declared.name, suffix) for declared in file.classes)
        return self._defines_base(source) or not has_player

    def _as_candidate(self, source: Source, declared: PythonClass) -> Candidate | None:
        ancestors: set[str] = set()
        members = set(declared.members)
        pending = list(declared.bases)
        while pending and len(ancestors) < MAX_ANCESTORS:
            name = pending.pop()
            if name not in ancestors and (versions := self._classes.get(name, [])[:MAX_VERSIONS]):
                _, base = max(versions, key=lambda pair: pair[0].preference(source))
                members |= base.members
                pending += base.bases
            ancestors.add(name)
        inherits = self.interface.python_class in ancestors
        named = has_suffix(declared.name, self.interface.class_suffix)
        decides = not members.isdisjoint(self._decisions)
        is_abstract = "abstractmethod" in declared.names or "Protocol" in declared.bases
        if is_abstract or "TestCase" in ancestors or not (inherits or named or decides):
            return None
        alone = len(self.outlines[source].classes) == 1
        return Candidate(
            source,
            declared.name,
            f"{source.stem}.{declared.name}",
            certain=(inherits or (named and decides))
            and source.folders not in self._course_folders,
            in_test=self.is_test(source),
            mentions=self.outlines[source].names if alone else declared.names,
            ancestors=frozenset(ancestors),
        )

    def _broken_player(self, source: Source) -> str | None:
        """The class that a file was meant to hold, where a syntax error or an indent hides it."""
        suffix = self.interface.class_suffix
        if self.outlines[source].classes or not source.text.strip():
            return None
        decides = any(f"def {name}" in source.text for name in self._decisions)
        written = re.search(rf"\bclass +(\w*{re.escape(suffix)})\b", source.text)
        if written and decides:
            return written.group(1)
        is_script = re.search(r"^(import|from|def) ", source.text, re.MULTILINE)
        if has_suffix(source.stem, suffix) and (decides or not is_script):
            return _identifier(source.stem)
        return None

    def _module_name(self, source: Source) -> Module:
        """A name to load a player by: one that hides no other module, and suits its imports."""
        name = _identifier(source.stem)
        if name in (self.interface.python_module, "__main__") or name in sys.stdlib_module_names:
            name += "_player"
        depth = max((line.level for line in self.outlines[source].imports), default=0)
        # One that looks for data in the folder above its own needs such a folder too.
        if source.folders and "__file__" in source.text and _LOOKS_ABOVE.search(source.text):
            depth = max(depth, 1)
        if source.stem == "__init__":
            return (_PACKAGE,)
        if not depth:
            return (name,)
        inner = source.folders[max(len(source.folders) - depth + 1, 0) :]
        return (_PACKAGE, *map(_identifier, inner), name)

    def _gather(self, module: Module, source: Source, modules: dict[Module, Source]) -> None:
        pending = [(module, source)]
        while pending:
            module, source = pending.pop()
            if (
                module not in modules
                and len(module) < _DEEPEST_MODULE
                and len(modules) < _MOST_MODULES
            ):
                modules[module] = source
                for line in self.outlines[source].imports:
                    found = list(self._imported(line, module, source))
                    if line.takes_all and found:  # A package's `__all__` may name its modules.
                        listed = replace(line, names=self.outlines[found[-1][1]].exports)
                        found = list(self._imported(listed, module, source))
                    pending += found

    def _imported(
        self, line: PythonImport, module: Module, user: Source
    ) -> Iterator[tuple[Module, Source]]:
        """The team's own modules that one import loads, under the names it loads them by."""
        if len(line.module) >= _DEEPEST_MODULE:
            return
        targets = [line.module[:length] for length in range(1, len(line.module) + 1)]
        targets += [(*line.module, name) for name in line.names]
        if line.level:
            yield from self._relative(line, targets, module, user)
        elif line.module and line.module[0] != self.interface.python_module:
            yield from self._absolute(line, targets, user)

    def _relative(
        self, line: PythonImport, targets: Sequence[Module], module: Module, user: Source
    ) -> Iterator[tuple[Module, Source]]:
        package = _climb(module if user.stem == "__init__" else module[:-1], line.level)
        if not package:
            return
        for target in [(), *targets]:
            place = (*_climb(user.folders, line.level), *target)
            versions = self._modules.get(place[-1] if place else "", [])
            if found := _nearest([s for where, s in versions if where == place], user):
                yield (*package, *target), found

    def _absolute(
        self, line: PythonImport, targets: Sequence[Module], user: Source
    ) -> Iterator[tuple[Module, Source]]:
        is_module = bool(self._find(line.module, user))
        for target in targets:
            found = self._find(target, user)
            if not found and len(target) > 1 and not is_module:
                # An upload of loose files has lost the folders that the import names.
                is_leaf = len(target) >= len(line.module)
                if is_leaf and target[0] not in sys.stdlib_module_names:
                    found = self._find(target[-1:], user)
                    found = None if found is user else found
                    is_module = bool(found) and target == line.module
            if found:
                yield target, found

    def _find(self, module: Module, user: Source) -> Source | None:
        versions = [
            source
            for place, source in self._modules.get(module[-1], [])
            if place[-len(module) :] == module
            # Only a file on the import path hides the standard library.
            and (module[0] not in sys.stdlib_module_names or place[: -len(module)] == user.folders)
        ]
        if module[0] in sys.stdlib_module_names and user in versions:
            return None
        return _nearest(versions, user)


def _climb(package: Module, level: int) -> Module:
    """The package that a relative import with this many dots starts from."""
    return package[: max(len(package) - level + 1, 0)]


def _nearest(versions: Sequence[Source], user: Source) -> Source | None:
    return max(versions, key=lambda version: version.preference(user), default=None)


def _identifier(stem: str) -> str:
    name = re.sub(r"\W+", "_", stem)
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"_{name}"
