"""The classes and imports in a Python file.

`ast` would see nothing in a file with a syntax error, or in one written for a newer Python.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from ast_grep_py import Rule, SgNode

from grader.languages.sources import MAX_CLASSES_IN_FILE
from grader.languages.syntax import blanked, extent, name_of, parse_leniently, parts

_IMPORT_CALL = re.compile(r"""\b(?:import_module|__import__)\(\s*["'](\w[\w.]*)["']""")
_ALL = re.compile(r"^__all__\b.*?=\s*[\[(]([^\[\]()]*)", re.MULTILINE)
_MEMBERS: list[Rule] = [{"kind": "function_definition"}, {"kind": "assignment"}]


@dataclass(frozen=True)
class PythonClass:
    name: str
    bases: tuple[str, ...]
    """Simple names, as they were before any `import ... as`."""
    members: frozenset[str]
    names: frozenset[str]


@dataclass(frozen=True)
class PythonImport:
    module: tuple[str, ...]
    level: int = 0
    """The dots before a relative import."""
    names: tuple[str, ...] = ()
    takes_all: bool = False


@dataclass
class PythonOutline:
    classes: list[PythonClass] = field(default_factory=list)
    imports: list[PythonImport] = field(default_factory=list)
    """Those that can run when the file is imported rather than run."""
    names: frozenset[str] = frozenset()
    exports: tuple[str, ...] = ()
    """Its `__all__`."""


@lru_cache(maxsize=64)  # Intake looks at a file several times, to divide a class among teams.
def outline(text: str) -> PythonOutline:
    tree = parse_leniently(text, "python")
    exports = tuple(re.findall(r"\w+", " ".join(_ALL.findall(tree.text))))
    result = PythonOutline(names=_words(tree.code), exports=exports)
    guarded = filter(None, (node.field("consequence") for node in tree.matches("main")))
    on_import = blanked(tree.code, map(extent, guarded))
    for call in _IMPORT_CALL.finditer(tree.text):
        if on_import[call.start()] != " ":
            result.imports.append(PythonImport(tuple(call[1].split("."))))
    aliases: dict[str, str] = {}
    for node in tree.matches("import"):
        if on_import[extent(node)].isspace():
            continue
        items = [tree.code[extent(each)].split() for each in node.field_children("name")]
        aliases |= {item[-1]: item[0] for item in items if item}
        names = tuple(item[0] for item in items if item)
        if origin := node.field("module_name"):
            dotted = "".join(origin.text().split())
            module = dotted.lstrip(".")
            path = tuple(filter(None, module.split(".")))
            result.imports.append(PythonImport(path, len(dotted) - len(module), names, not names))
        else:
            result.imports += [PythonImport(tuple(name.split("."))) for name in names]
    keywords = [node for node in tree.matches("class_keyword") if _starts_class(node, tree.code)]
    result.classes = [_declared(k, tree.code, aliases) for k in keywords[:MAX_CLASSES_IN_FILE]]
    return result


def _declared(keyword: SgNode, code: str, aliases: dict[str, str]) -> PythonClass:
    node = keyword.parent() or keyword
    if node.kind() == "class_definition" and not node.find(kind="ERROR"):
        name, body = name_of(node), code[extent(node)]
        written = (base.text().partition("[")[0] for base in parts(node.field("superclasses")))
        bases = [base.rpartition(".")[2] for base in written]
        defined = (each.field("name") or each.field("left") for each in node.find_all(any=_MEMBERS))
        members = frozenset(each.text() for each in defined if each)
    else:  # After an error the tree shows little, so all that follows may be the class's.
        body = code[extent(keyword).stop :]
        name, *bases = re.findall(r"\w+", body.partition("\n")[0]) or ["_"]
        members = _words(body)
    return PythonClass(name, tuple(aliases.get(b, b) for b in bases), members, _words(body))


def _starts_class(node: SgNode, code: str) -> bool:
    """At the left margin, where an import of the module finds it."""
    start = extent(node).start
    return node.kind() == "class" and code[start - 1 : start] in ("", "\n")


def _words(code: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", code))
