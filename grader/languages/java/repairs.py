"""Points Java code at the course's classes, without moving a line."""

import re
from collections.abc import Collection, Mapping, Sequence

from grader.games.base import Interface
from grader.languages.java.outline import (
    DOTTED_NAME,
    MAX_NAME_PARTS,
    JavaOutline,
    Span,
    edited,
    package_of,
    qualify,
    simple_name,
    squeeze,
)
from grader.languages.sources import Source

_JDK_NAME = re.compile(
    "ArrayList|Arrays|Collections|Comparator|Deque|HashMap|Iterator|LinkedList|List|Map|Math|"
    "Objects|Optional|Queue|Random|Scanner|Set|Stack|String|System|Timer|Vector"
)


class Course:
    """The course's classes, and the other packages in which a team kept them."""

    def __init__(self, interface: Interface, files: Sequence[JavaOutline]) -> None:
        self.interface = interface
        self.by_simple_name = {simple_name(name): name for name in interface.java_classes}
        self.packages = {package_of(name) for name in interface.java_classes}
        self._home, _, self._player = interface.java_interface.rpartition(".")
        self.other_homes = {home for file in files for home in self._homes_shown_by(file)}
        if self.is_assumed_by([file for file in files if not file.package]):
            self.other_homes.add("")
        self.other_homes -= self.packages

    def owns(self, package: str, name: str) -> bool:
        """Whether a class of this name in this package is a copy of ours."""
        ours = self.by_simple_name.get(name)
        return ours is not None and (ours == qualify(package, name) or package in self.other_homes)

    def is_assumed_by(self, files: Sequence[JavaOutline]) -> bool:
        """Whether they use the interface without importing it, and so expect it beside them."""
        imported = any(line.name.startswith(self._home) for file in files for line in file.imports)
        return not imported and any(self._player in file.names for file in files)

    def needs_no_file(self, name: str) -> bool:
        """Whether it is the JDK's or nested in a class of ours, so no stray file may capture it."""
        nested = map(simple_name, self.interface.java_nested_classes)
        return name in nested or bool(_JDK_NAME.fullmatch(name))

    def allows(self, package: str) -> bool:
        """Whether the assignment lets a player be in this package."""
        interface = self.interface
        return package == interface.java_package if package else interface.java_package_is_optional

    def at_home(self, source: Source, file: JavaOutline) -> str:
        """The text of a team's copy, in the package where the mended program looks for it."""
        name = file.top_types[0].name
        if self.owns(file.package, name):
            package = package_of(self.by_simple_name[name])
        else:
            package = self._home if file.package in self.other_homes else file.package
        edits = {} if package == file.package else {file.package_span: f"package {package}; "}
        return edited(source.text, edits)

    def _neighbors(self, home: str) -> set[str]:
        """Where the other course packages went, if their shared first part was renamed."""
        root, dot, tail = self._home.partition(".")
        if not tail or not home.endswith(dot + tail):
            return set()
        return {home.removesuffix(dot + tail) + p.removeprefix(root) for p in self.packages}

    def _homes_shown_by(self, file: JavaOutline) -> set[str]:
        """The packages in which this file shows that the team kept the course's classes."""
        homes = set()
        for declared in file.top_types:
            is_ours = declared.name == self._player and declared.kind == "interface"
            extends_ours = any(name.endswith(self._player) for name in declared.supertypes)
            if is_ours and not extends_ours and declared.methods >= set(self.interface.decisions):
                homes |= {file.package, *self._neighbors(file.package)}
        # An editor opened one folder too high writes `import src.uno.Card`.
        for line in file.imports:
            for package in self.packages:
                prefix, found, rest = f"{line.name}.".partition(f".{package}.")
                is_ours = rest.split(".")[0] in self.by_simple_name or not rest
                if found and is_ours and re.fullmatch(r"(\w+\.)?(src|main)(\.\w+)*", prefix):
                    homes.add(f"{prefix}.{package}")
        return homes


class Repairer:
    """Mends the files of one program, which must move between packages together."""

    def __init__(
        self,
        course: Course,
        files: Mapping[Source, JavaOutline],
        submitted_packages: Collection[str],
        joins: Mapping[str, str],
    ) -> None:
        self.course = course
        self.files = files
        self.submitted_packages = {*submitted_packages, *course.other_homes}
        own = {
            (file.package, declared.name)
            for file in files.values()
            for declared in file.top_types
            if not course.owns(file.package, declared.name)
        }
        self._moves = self._plan_moves(own, joins)
        self._own = {qualify(self.new_package(package), name) for package, name in own}
        self._packages = course.packages | {self.new_package(f.package) for f in files.values()}
        self._renames = {
            qualify(package, name): qualify(self._moves[package], name)
            for package, name in own
            if package and package in self._moves
        } | {
            qualify(home, name): ours
            for home in course.other_homes - {""}
            for name, ours in course.by_simple_name.items()
        }

    def new_package(self, package: str) -> str:
        return self._moves.get(package, package)

    def mend(self, source: Source, repairs: list[str]) -> str:
        """The text to compile. What was done is added to `repairs`."""
        file = self.files[source]
        edits: dict[Span, str] = {}
        for declared in file.top_types:
            if self.course.owns(file.package, declared.name):
                edits[declared.span] = ""
                repairs.append(
                    f"{source.name} holds a copy of the course's {declared.name}, which gave way "
                    "to the original. Hand in only your own classes."
                )
        if renamed := self._renamed(file):
            edits |= renamed
            repairs.append(
                f"{source.name} looks for the course's classes in another package, and was "
                "pointed at the originals. Leave them in their own package."
            )
        for line in file.imports:
            # Importing a package is an error once none of its files is compiled.
            if line.on_demand and line.name in self.submitted_packages - self._packages:
                moved = self._moves.get(line.name)
                edits[line.span] = f"import {moved}.*;" if moved else ""
        missing = self._missing_imports(file)
        if missing or renamed or file.package != self.course.interface.java_package:
            missing += self._missing_nested_imports(file)
        head = "".join(f" import {name};" for name in missing)
        if head:
            repairs.append(f"{source.name} was given imports that it lacks. Add:{head}")
        if file.package in self._moves:
            edits[file.package_span] = f"package {self._moves[file.package]};{head} "
            if not self.course.allows(file.package):
                repairs.append(f"{source.name} was moved into package {self._moves[file.package]}.")
        elif head:
            edits[file.package_span[1], file.package_span[1]] = f"{head} "
        return edited(source.text, edits)

    def _plan_moves(self, own: set[tuple[str, str]], joins: Mapping[str, str]) -> dict[str, str]:
        """Old package to new. Nothing moves if two classes would then have one name."""
        target = self.course.interface.java_package
        moves = {}
        if target in self.course.packages:
            # Code that lived beside the course's classes may use their package-private members.
            homes = self.course.other_homes | {
                file.package for file in self.files.values() if self.course.is_assumed_by([file])
            }
            moves = dict.fromkeys(homes - self.course.packages, target)
        for package, joined in joins.items():
            moves[package] = moves.get(joined, joined)
        names = [qualify(moves.get(package, package), name) for package, name in own]
        clash = len(set(names)) < len(names) or self.course.interface.java_classes & set(names)
        return {} if clash else moves

    def _renamed(self, file: JavaOutline) -> dict[Span, str]:
        """Edits to the qualified names of classes that are no longer where the file says."""
        if not self._renames:
            return {}
        edits = {}
        for found in DOTTED_NAME.finditer(file.code, file.package_span[1]):
            parts = squeeze(found.group()).split(".")
            for length in range(2, min(len(parts), MAX_NAME_PARTS) + 1):
                if new := self._renames.get(".".join(parts[:length])):
                    edits[found.span()] = ".".join([new, *parts[length:]])
        return edits

    def _missing_nested_imports(self, file: JavaOutline) -> list[str]:
        declared = {t.name for other in self.files.values() for t in other.types}
        settled = declared | {simple_name(line.name) for line in file.imports}
        used = {name.split(".")[0] for name in file.names} - settled
        # A class also sees the types nested in its supertypes.
        in_scope = {simple_name(line.name) for line in file.imports if line.on_demand}
        in_scope |= self._supertypes(file)
        return sorted(
            nested
            for nested in self.course.interface.java_nested_classes
            if simple_name(nested) in used and simple_name(package_of(nested)) not in in_scope
        )

    def _supertypes(self, file: JavaOutline) -> set[str]:
        parents = {t.name: t.supertypes for other in self.files.values() for t in other.types}
        found: set[str] = set()
        pending = [name for declared in file.types for name in declared.supertypes]
        while pending:
            if (name := simple_name(pending.pop())) not in found:
                found.add(name)
                pending += parents.get(name, [])
        return found

    def _missing_imports(self, file: JavaOutline) -> list[str]:
        reachable = {self.new_package(file.package)}
        reachable |= {self.new_package(line.name) for line in file.imports if line.on_demand}
        settled = {simple_name(line.name) for line in file.imports if not line.on_demand}
        settled |= {
            t.name for t in file.types if t.nested or not self.course.owns(file.package, t.name)
        }
        used = {name.split(".")[0] for name in file.names} - settled
        return sorted(
            ours
            for name, ours in self.course.by_simple_name.items()
            if name in used
            and not any(qualify(package, name) in {ours, *self._own} for package in reachable)
        )
