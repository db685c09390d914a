"""Finds the mistakes that a game's source shows, and that playing it does not."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from grader.games.plugin.schema import Schema
from grader.games.plugin.state import State

_STATES_NAMES = [name for name in [*vars(State), *State.__annotations__] if name[0] != "_"]


def check_source(schema: Schema) -> list[str]:
    """Raises GameBug, or returns a warning for each name that nothing will ever use."""
    files = sorted(schema.author.folder.glob("*.py"))
    nodes = [(str(file), n) for file in files for n in ast.walk(ast.parse(file.read_bytes()))]
    used = set()
    for file, node in nodes:
        match node:
            case ast.Expr(ast.Call(ast.Attribute(attr="shuffled"))):
                message = "`shuffled` returns a copy, which this line throws away. Assign it"
                raise schema.author.bug_at([(file, node.lineno)], message)
            case ast.Attribute(attr=name, ctx=ast.Load()) | ast.Name(id=name, ctx=ast.Load()):
                used.add(name)
    called_by_us = {schema.state.__name__: _STATES_NAMES}
    called_by_us |= {bot.__name__: [m.name for m in schema.methods] for bot in schema.bots.values()}
    warnings = []
    for file, node in nodes:
        if isinstance(node, ast.ClassDef) and (known := called_by_us.get(node.name)):
            members = dict(_members(node))
            free = [name for name in known if name not in members]
            for name, line in (dict(_attributes(node)) | members).items():
                if name in used or name in known or name[0] == "_":
                    continue
                meant = get_close_matches(re.sub("(?=[A-Z])", "_", name).lower(), free, n=1)
                if meant or (name in members and "getattr" not in used):
                    guess = f" Did you mean `{meant[0]}`?" if meant else ""
                    unused = schema.author.bug_at([(file, line)], f"`{name}` is never used")
                    warnings.append(unused.finding + guess)
    return warnings


def _members(kind: ast.ClassDef) -> Iterator[tuple[str, int]]:
    for node in kind.body:
        match node:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
                yield name, node.lineno


def _attributes(kind: ast.ClassDef) -> Iterator[tuple[str, int]]:
    for node in ast.walk(kind):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                yield name, node.lineno
