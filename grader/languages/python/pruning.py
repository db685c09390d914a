"""Leaves out the statements of a notebook that its player does not need.

Importing a module runs all of it, but a notebook is also where its author draws charts and tries
things out. No line moves.
"""

import ast
import symtable
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.languages.python.notebooks import parse
from grader.languages.sources import Source

_MOST_STATEMENTS = 2_000
_NOTEBOOK_ONLY = {"display", "get_ipython", "input", "In", "Out", "exit", "quit"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)
_IS_UNNEEDED = "the player does not need it"


@dataclass(eq=False)
class _Statement:
    """What starts on one line at the left margin."""

    lines: range
    nodes: list[ast.stmt]
    binds: set[str]
    uses: set[str]
    globals_set: set[str]
    """What it assigns after a `global`, which exists only once the function has been called."""

    def is_a(self, *kinds: type) -> bool:
        return all(isinstance(node, kinds) for node in self.nodes)

    def imports(self) -> set[str]:
        plain = [a.name for n in self.nodes if isinstance(n, ast.Import) for a in n.names]
        named = [n.module for n in self.nodes if isinstance(n, ast.ImportFrom) and not n.level]
        return {name.split(".")[0] for name in [*plain, *named] if name}


def runnable(source: Source, players: set[str], modules: Collection[str]) -> tuple[str, list[str]]:
    """The text to import, and a note on each line passed over.

    With no `players` it is a helper, and all its definitions are needed. `modules` are those that
    can be imported besides the standard library.
    """
    lines = source.text.split("\n")
    passed = dict(source.passed_over)
    try:
        statements = list(_statements(lines))
    except (SyntaxError, RecursionError):
        statements = []
    if len(statements) <= _MOST_STATEMENTS:
        importable = {*modules, *sys.stdlib_module_names}
        finds_subclasses = "__subclasses__" in source.text or "__init_subclass__" in source.text
        for statement in _unneeded(statements, players, importable, finds_subclasses):
            passed[statement.lines[0] + 1] = (lines[statement.lines[0]], _IS_UNNEEDED)
            for index in statement.lines:
                lines[index] = ""
    # Any cell may begin with one of these, but in a module they must come first.
    late = [s for s in statements[1:] if s.imports() == {"__future__"} and len(s.lines) == 1]
    for statement in late if lines[0].startswith("#") else []:
        lines[0], lines[statement.lines[0]] = "from __future__ import annotations", ""
    notes = [
        f"{source.name}, line {number}, `{line.strip()[:60]}`, was passed over: {reason}."
        for number, (line, reason) in sorted(passed.items())
    ]
    return "\n".join(lines), notes


def _statements(lines: Sequence[str]) -> Iterator[_Statement]:
    groups: list[tuple[int, int, list[ast.stmt]]] = []
    for node in parse("\n".join(lines)).body:
        start = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])]) - 1
        nodes = [node]
        if groups and start < groups[-1][1]:  # after a semicolon
            start, _, earlier = groups.pop()
            nodes = [*earlier, node]
        groups.append((start, node.end_lineno or start + 1, nodes))
    for start, end, nodes in groups:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            scopes = [symtable.symtable("\n".join(lines[start:end]), "cell", "exec")]
        binds = {s.get_name() for s in scopes[0].get_symbols() if s.is_local()}
        for scope in scopes:  # which grows
            scopes += scope.get_children()
        names = [s for scope in scopes for s in scope.get_symbols() if s.is_global()]
        uses = {s.get_name() for s in names if s.is_referenced() or s.get_name() not in binds}
        assigned = {s.get_name() for s in names if s.is_assigned()} - binds
        if isinstance(nodes[0], ast.ClassDef):
            uses, assigned = uses | _copied_into(nodes[0]), set()
        elif not isinstance(nodes[0], _DEFINITIONS):
            uses -= _loop_variables(nodes[0]) & binds
        yield _Statement(range(start, end), nodes, binds, uses, assigned)


def _copied_into(declared: ast.ClassDef) -> set[str]:
    """`WEIGHTS = WEIGHTS` in a class reads a global, though the symbol table calls it local."""
    return {
        name
        for member in declared.body
        if isinstance(member, ast.Assign | ast.AnnAssign) and member.value
        for name in _names([next(ast.iter_child_nodes(member))]) & _names([member.value])
    }


def _loop_variables(node: ast.stmt) -> set[str]:
    """A loop does not need the other cells that happen to count with `i` too."""
    loops = (each for each in ast.walk(node) if isinstance(each, ast.For | ast.comprehension))
    return {name for loop in loops for name in _names([loop.target]) - _names([loop.iter])}


def _unneeded(
    statements: Sequence[_Statement], players: set[str], importable: set[str], by_base: bool
) -> list[_Statement]:
    """Those that neither define what a player uses nor could change it.

    `by_base` says that the code finds classes through their base class, without naming them.
    """
    imports = [s for s in statements if s.is_a(ast.Import, ast.ImportFrom)]
    foreign = [s for s in imports if not s.imports() <= importable]
    functions = [s for s in statements if s.is_a(ast.FunctionDef)]
    defined = {name for s in statements if s.is_a(*_DEFINITIONS) for name in s.binds}
    variables = {n for s in statements if s not in imports for n in s.binds | s.globals_set}
    variables -= defined
    missing = _NOTEBOOK_ONLY - defined - variables | {n for s in foreign for n in s.binds}
    within = {
        s: _subjects(n for n in ast.walk(s.nodes[0]) if isinstance(n, _SIMPLE)) for s in statements
    }

    def reached(names: set[str]) -> set[str]:
        while more := {n for f in functions if f.binds & names for n in f.uses} - names:
            names = names | more
        return names

    def may_change(statement: _Statement) -> set[str]:
        """The tables that it could fill in, and the classes that it could give a member."""
        first, run = statement.nodes[0], reached(statement.uses)
        if statement.is_a(ast.Assert) or run & missing:
            return set()
        changed = set(within[statement])
        if isinstance(first, _DEFINITIONS):  # Only its header runs, and may put it in a table.
            run, changed = reached(_names(first.decorator_list)), _subjects(first.decorator_list)
            changed |= _names(getattr(first, "bases", [])) if by_base else set()
        changed.update(*(within[f] for f in functions if f.binds & run))
        # A module counts only at the left margin: `random.seed(1)` does, a loop of trials does not.
        at_margin = _subjects(n for n in statement.nodes if isinstance(n, _SIMPLE))
        return (run & variables) | (changed & defined) | at_margin

    affects = {s: s.binds | may_change(s) for s in statements}
    needed = set(players) or defined | variables
    kept = {s for s in imports if s not in foreign}
    kept |= {s for s in statements if s.is_a(ast.Expr) and not s.uses}  # such as a docstring
    while found := [s for s in statements if s not in kept and affects[s] & needed]:
        kept.update(found)
        needed |= {name for statement in found for name in statement.uses}
    # A function that nobody calls does no harm, and is not worth a note.
    idle = {s for s in functions if not s.uses & (missing | variables | defined) - needed}
    return [s for s in statements if s not in kept and s not in idle]


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {part.id for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)}


def _subjects(nodes: Iterable[ast.AST]) -> set[str]:
    """`Player`, for `Player.choose = choose`, `Player.weights.update(...)` or a `setattr` on it."""
    found = set()
    for node in nodes:
        part: ast.AST | None = node
        while part:
            match part:
                case ast.Attribute(ast.Name(name)) | ast.Call(
                    ast.Name("setattr"), [ast.Name(name), *_]
                ):
                    found.add(name)
            part = next(ast.iter_child_nodes(part), None)  # the leftmost
    return found
