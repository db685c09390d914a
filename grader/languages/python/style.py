"""The Python rules. Names, imports and variables are Ruff's part; see `ruff.py`."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator

from ast_grep_py import SgNode

from grader.games.base import Interface
from grader.languages.python.ruff import check as check_ruff
from grader.languages.style import common, docs
from grader.languages.style.source import WORD, Handout, Issue, ParsedSource
from grader.languages.syntax import first_line, kind_of, name_of, parts, span
from grader.rubric.style import StyleSettings

_FORM = "a string on its first line"
_SECTION = re.compile(r"(args|arguments|params|parameters|keyword args|other parameters):?", re.I)
_RESULT = re.compile(r"(returns?|raises|yields)(:|$)", re.I)
_ENTRY = re.compile(r"(?:[-*] +)?`?\**(\w+(?:, *\**\w+)*)`? *(?:\(.*?\))? *(?::|--?|$)(.*)")
_FIELD = re.compile(r"^[ \t]*[:@]param +(?:[^:\n]* )?[\\*]*(\w+) *:(.*(?:\n(?!\s*[:@]).*)?)", re.M)


def read(text: str, handout: Handout) -> ParsedSource:
    source = ParsedSource(text, "python")
    for main in source.find("main"):
        source.ungraded.update(span(_with_decorators(main)))
    for method in source.find("method"):
        if name_of(method) in handout.notifications and all(map(_does_nothing, _body(method))):
            source.ungraded.update(span(_with_decorators(method)))
    for error in source.errors:
        around = (node for node in error.ancestors() if node.kind() == "function_definition")
        source.unparsed.update(span(next(around, error)))
    return source


def check(
    sources: dict[str, ParsedSource], interface: Interface, settings: StyleSettings
) -> dict[str, list[Issue]]:
    words = Counter(word for source in sources.values() for word in WORD.findall(source.text))
    handout, by_ruff = Handout.of(interface), check_ruff(sources, interface)
    return {
        path: [*_check(source, words, handout, settings), *by_ruff[path]]
        for path, source in sources.items()
    }


def _check(
    source: ParsedSource, words: Counter[str], handout: Handout, settings: StyleSettings
) -> Iterator[Issue]:
    """`words` counts every word of the whole program."""
    types = source.find("type")
    # The module's docstring may speak for its only class.
    about = _string(parts(source.root)[0]) if len(types) == 1 else None
    spoken_for = about is not None and not docs.is_stub(docs.Doc(about), name_of(types[0]))
    for node in types + source.find("method"):
        if not (spoken_for and node.kind() == "class_definition"):
            yield from _docstring(source, node, handout)
        name = name_of(node)
        if name.startswith("_") and words[name] == 1 and not _is_called_by_python(node):
            yield Issue("unused_code", first_line(node), f"`{name}` is never used. Remove it.")
    yield from common.magic_numbers(source, settings, _names_numbers)


def _with_decorators(node: SgNode) -> SgNode:
    parent = node.parent()
    return parent if parent and parent.kind() == "decorated_definition" else node


def _decorators(node: SgNode) -> str:
    return " ".join(p.text() for p in parts(_with_decorators(node)) if p.kind() == "decorator")


def _body(node: SgNode) -> list[SgNode]:
    return parts(node.field("body"))


def _is_called_by_python(node: SgNode) -> bool:
    return name_of(node).endswith("_") or bool(_decorators(node))


def _does_nothing(statement: SgNode) -> bool:
    idle = r"pass|\.\.\.|return( None)?|del [\w, ]+"
    return _string(statement) is not None or bool(re.fullmatch(idle, statement.text()))


def _string(statement: SgNode) -> str | None:
    """The contents of a statement that is only a string."""
    string = statement.child(0) if statement.kind() == "expression_statement" else statement
    if string is None or string.kind() not in ("string", "concatenated_string"):
        return None
    return string.text().lstrip("rRuU").strip("\"'")


def _names_numbers(node: SgNode) -> bool:
    target = node.field("left")
    if target is None or target.text().rpartition(".")[2].isupper():
        return True
    is_table = kind_of(node.field("right")) in ("dictionary", "list", "tuple", "set")
    return is_table or all(above.kind() != "function_definition" for above in node.ancestors())


def _docstring(source: ParsedSource, node: SgNode, handout: Handout) -> Iterator[Issue]:
    if any(above.kind() == "function_definition" for above in node.ancestors()):
        return
    name, line, body = name_of(node), first_line(node), _body(node)
    text = _string(body[0]) if body else None
    needed = _needs_docstring(source, node, handout)
    if text is None:
        if needed:
            yield docs.missing(name, line, _comments(source, node), "docstring", _FORM)
        return
    doc = _parse(text)
    if docs.is_stub(doc, name):
        if needed:
            yield docs.stub(name, line, "docstring")
    elif doc.parameters and node.kind() == "function_definition":
        # A sentence is enough (PEP 257), but a list of parameters has to be the right one.
        required, optional = _parameters(node, doc)
        yield from docs.mismatches(doc, name, line, required, optional, "docstring")


def _parameters(function: SgNode, doc: docs.Doc) -> tuple[list[str], list[str]]:
    """The names that its docstring must list, and those that it may."""
    required, optional = [], []
    for parameter in parts(function.field("parameters")):
        if found := re.match(r"(\**)(\w+)", parameter.text()):
            stars, name = found.groups()
            if stars or name in ("self", "cls") or name.startswith("_"):
                optional.append(name)
            else:
                required.append(name)
            if stars == "**":
                optional += doc.parameters  # It takes any keyword.
    return required, optional


def _needs_docstring(source: ParsedSource, node: SgNode, handout: Handout) -> bool:
    name = name_of(node)
    if name in handout.methods:
        return True
    if name.endswith("__") or re.search(r"override|overload|\.setter|\.deleter", _decorators(node)):
        return False
    body = _body(node)
    if node.kind() == "class_definition":
        return not name.startswith("_")
    is_one_step = len(body) == 1 and not body[0].has(kind="block")
    if docs.explains_itself(name, len(span(node))):
        return False
    if not name.startswith("_"):
        return not (is_one_step and "property" in _decorators(node))
    return not is_one_step and not _comments(source, node)


def _comments(source: ParsedSource, node: SgNode) -> list[str]:
    """Those on the lines just above and below its header."""
    colon = next((child for child in node.children() if child.kind() == ":"), node)
    neighbors = {
        first_line(_with_decorators(node)) - 1,
        first_line(node) + 1,
        first_line(colon) + 1,
    }
    beside = [source.lines[line].lstrip() for line in sorted(neighbors) if line < len(source.lines)]
    return [line for line in beside if line.startswith("#")]


def _parse(text: str) -> docs.Doc:
    """Reads the Google, NumPy, Sphinx and Epydoc ways of listing parameters."""
    first, _, rest = text.partition("\n")
    lines = [first.strip(), *textwrap.dedent(rest.expandtabs(4)).split("\n")]
    doc = docs.Doc("", {found[1]: found[2] for found in _FIELD.finditer(text)})
    prose: list[str] = []
    heading: int | None = None  # The indent of "Args:", while inside that section.
    entries: int | None = None  # The indent of the section's first entry.
    names: list[str] = []  # The latest entry's, whose description may go on.
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        content, indent = line.strip(), len(line) - len(line.lstrip())
        if not content.strip("-="):
            continue
        if _SECTION.fullmatch(content):
            heading, entries, names = indent, None, []
            continue
        if heading is not None:
            entries = indent if entries is None else entries
            is_heading = (
                following.strip().startswith("---")
                or _RESULT.match(content)
                or (indent <= heading and re.match(r"[A-Z][\w ]*:", content))
            )
            if indent < entries or is_heading:
                heading = None
            elif indent == entries and (entry := _ENTRY.fullmatch(content)):
                names = [name for name in re.findall(r"\w+", entry[1]) if name.lower() != "none"]
                doc.parameters |= dict.fromkeys(names, entry[2])
            else:
                doc.parameters |= {name: doc.parameters[name] + content for name in names}
        if heading is None and not re.fullmatch(r"(Returns|Raises):?|[:@]\w+[ \w]*:", content):
            prose.append(content)
    doc.summary = "\n".join(prose)
    return doc
