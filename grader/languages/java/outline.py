"""The declarations in a Java file. The parser recovers from errors, so broken code has them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice

from ast_grep_py import SgNode

from grader.languages.sources import MAX_CLASSES_IN_FILE
from grader.languages.syntax import SyntaxTree, blanked, extent, parse_leniently
from grader.text import blank

_NAME = r"(?:[^\W\d]|\$)[\w$]*"
DOTTED_NAME = re.compile(rf"(?<![\w$]){_NAME}(?:\s*\.\s*{_NAME})*")
MAX_NAME_PARTS = 20
# The lookahead spares quadratic time on the long blank lines that comments and strings leave.
_MAIN_BY_LAYOUT = re.compile(
    r"(?ms)^(?=[^\n]*\bvoid\s+main\s*\()([ \t]*)[\w ]*\bvoid\s+main\s*\(.*?^\1\}"
)
_KINDS = ("class", "interface", "enum", "record")
_DECLARATIONS = {f"{kind}_declaration" for kind in (*_KINDS, "annotation_type")}
_CLAUSES = ("superclass", "super_interfaces", "extends_interfaces")
_DEEPEST_TYPE = 20
_MOST_IMPORTS = 300

Span = tuple[int, int]


@dataclass(eq=False)
class JavaType:
    name: str
    binary_name: str
    """Without the package: `Outer$Inner`."""
    kind: str
    modifiers: set[str]
    supertypes: list[str]
    span: Span
    methods: set[str] = field(default_factory=set)

    @property
    def nested(self) -> bool:
        return self.name != self.binary_name


@dataclass(frozen=True)
class JavaImport:
    name: str
    on_demand: bool
    span: Span


@dataclass
class JavaOutline:
    code: str
    """The text with comments and literals blanked."""
    package: str = ""
    package_span: Span = (0, 0)
    imports: list[JavaImport] = field(default_factory=list)
    types: list[JavaType] = field(default_factory=list)
    mains: list[Span] = field(default_factory=list)
    is_sound: bool = True
    """The parser found no error, so nothing is hidden from it."""

    @property
    def top_types(self) -> list[JavaType]:
        return [declared for declared in self.types if not declared.nested]

    @cached_property
    def names(self) -> set[str]:
        """The simple and dotted names that the code uses."""
        return self.names_in((self.package_span[1], len(self.code)))

    @cached_property
    def simple_names(self) -> set[str]:
        return {part for name in self.names for part in name.split(".")}

    def names_in(self, span: Span) -> set[str]:
        return {squeeze(name) for name in DOTTED_NAME.findall(self.code, *span)}


def squeeze(dotted: str) -> str:
    return "".join(dotted.split())


def qualify(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def simple_name(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def package_of(dotted: str) -> str:
    return dotted.rpartition(".")[0]


@lru_cache(maxsize=64)  # Intake looks at a file several times, to divide a class among teams.
def outline(text: str) -> JavaOutline:
    tree = parse_leniently(text, "java")
    code, top = tree.code.ljust(len(text)), _members(tree.root)
    is_sound = tree.text == text and _is_balanced(code) and not tree.root.find(kind="ERROR")
    result = JavaOutline(code, is_sound=is_sound)
    for node in top:
        if node.kind() == "package_declaration" and not result.package:
            result.package, result.package_span = _dotted(node, code, "package"), _span(node)
        elif node.kind() == "import_declaration" and len(result.imports) < _MOST_IMPORTS:
            name = _dotted(node, code, r"import(\s+static)?")
            result.imports.append(JavaImport(name, "*" in code[extent(node)], _span(node)))
    result.types = list(islice(_types(top, code), MAX_CLASSES_IN_FILE))
    result.mains = [(place.start, place.stop) for place in mains(tree)]
    return result


def edited(text: str, edits: Mapping[Span, str]) -> str:
    """`text` with spans replaced, and every line where it was."""
    pieces = []
    done = 0
    for (start, end), new in sorted(edits.items()):
        if start >= done:
            old = text[start:end]
            pieces += [text[done:start], new + "\n" * old.count("\n") if new else blank(old)]
            done = end
    return "".join([*pieces, text[done:]])


def mains(tree: SyntaxTree) -> list[slice]:
    """Where each `main()` is."""
    found = list(map(extent, tree.matches("main")))
    if found and _is_balanced(tree.code):
        return found
    # With a brace missing or spare the parser is lost, so indentation says where it ends.
    return [slice(*each.span()) for each in _MAIN_BY_LAYOUT.finditer(tree.code)] or found


def _is_balanced(code: str) -> bool:
    return code.count("{") == code.count("}")


def _span(node: SgNode) -> Span:
    return extent(node).start, extent(node).stop


def _dotted(node: SgNode, code: str, keywords: str) -> str:
    """The name in a package or import line. `keywords` may stand before it."""
    rest = re.sub(rf"^.*?\b{keywords}\b", "", code[extent(node)], count=1, flags=re.DOTALL)
    name = DOTTED_NAME.search(rest)
    return squeeze(name.group()) if name else ""


def _members(body: SgNode | None) -> list[SgNode]:
    """Its children, with what a syntax error or an enum's list wraps brought up among them."""
    found, pending = [], body.children()[::-1] if body else []
    while pending:
        node = pending.pop()
        if node.kind() in ("ERROR", "enum_body_declarations"):
            pending += node.children()[::-1]
        else:
            found.append(node)
    return found


def _types(members: list[SgNode], code: str, outer: str = "") -> Iterator[JavaType]:
    """The types that another file could name, each before those nested in it."""
    for at, node in enumerate(members):
        if node.kind() in _DECLARATIONS:
            header, body = node.children(), _members(node.field("body"))
            span, nested = _span(node), body if outer.count("$") < _DEEPEST_TYPE else []
        elif node.kind() == "class":  # An error has left its parts lying loose.
            header, body = members[max(at - 1, 0) : at + 5], members[at:]
            span, nested = (_span(node)[0], len(code)), []
        else:
            continue
        parts = {part.kind(): part for part in reversed(header)}
        if "identifier" not in parts:
            continue
        name = parts["identifier"].text()
        named = (each.field("name") for each in body if each.kind() == "method_declaration")
        yield JavaType(
            name,
            outer + name,
            next((kind for kind in _KINDS if kind in parts), "interface"),
            set(code[extent(parts["modifiers"])].split()) if "modifiers" in parts else set(),
            [each for kind in _CLAUSES if kind in parts for each in _supertypes(parts[kind], code)],
            span,
            {each.text() for each in named if each},
        )
        yield from _types(nested, code, f"{outer}{name}$")


def _supertypes(clause: SgNode, code: str) -> list[str]:
    arguments = map(extent, clause.find_all(kind="type_arguments"))
    place = extent(clause)
    inside = [slice(each.start - place.start, each.stop - place.start) for each in arguments]
    return [squeeze(name) for name in DOTTED_NAME.findall(blanked(code[place], inside))[1:]]
