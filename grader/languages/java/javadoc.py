"""Which Java declarations need Javadoc, and what it must say."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from grader.languages.java.style_source import modifiers, parameter_names
from grader.languages.style import docs
from grader.languages.style.source import Handout, Issue, ParsedSource
from grader.languages.syntax import COMMENTS, kind_of, name_line, name_of, parts, span

_TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_METHODS = ("method_declaration", "constructor_declaration")
_WELL_KNOWN = ("toString", "equals", "hashCode", "clone", "compare", "compareTo")
_BLOCK_TAG = re.compile(r"(?:^|(?<=\s))@(?=[a-zA-Z]+\b)")
_QUOTED = re.compile(r"\{@(?:code|literal|snippet)\b(?:[^{}]|\{[^{}]*\})*\}")


def check(source: ParsedSource, handout: Handout) -> Iterator[Issue]:
    for node, above in _members(source.root):
        if source.trusts(name_line(node)):
            yield from _check_declaration(node, _comments(source, node, above), handout)


def _members(body: SgNode) -> Iterator[tuple[SgNode, list[SgNode]]]:
    """Types and methods, each with the comments above it. Local and anonymous ones need none."""
    above: list[SgNode] = []
    for node in body.children():
        if node.kind() in COMMENTS:
            above.append(node)
            continue
        if node.kind() in _TYPES + _METHODS:
            yield node, above
        if node.kind() in (*_TYPES, "enum_body_declarations"):
            yield from _members(node.field("body") or node)
        # Many courses put the class's comment at the top of the file, above the imports.
        if node.kind() not in ("package_declaration", "import_declaration"):
            above = []


def _check_declaration(node: SgNode, comments: list[str], handout: Handout) -> Iterator[Issue]:
    name, line, flags = name_of(node), name_line(node), modifiers(node)
    overrides = "@Override" in flags or name in handout.methods or name in _WELL_KNOWN
    is_api = "public" in flags or name in handout.methods or kind_of(node.parent()) == "program"
    needed = _needs_comment(node, handout)
    javadoc = _javadoc(comments)
    if javadoc is None:
        if needed and (is_api or docs.is_stub(docs.Doc("\n".join(comments)), name)):
            yield docs.missing(name, line, comments, "Javadoc", "/** ... */")
        return
    javadoc = _QUOTED.sub(lambda found: found[0].replace("@", ""), javadoc)  # It holds no tags.
    # Without @Override, a method may still override one of the team's own.
    may_override = node.kind() == "method_declaration" and not flags & {"private", "static"}
    if (may_override and "@inheritDoc" in javadoc) or (overrides and "@see" in javadoc):
        doc = _parse(javadoc)
        yield from docs.mismatches(doc, name, line, [], parameter_names(node), "Javadoc")
        return
    doc = _parse(javadoc.replace("{@inheritDoc}", ""))
    if docs.is_stub(doc, name):
        if needed:
            yield docs.stub(name, line, "Javadoc")
    elif node.kind() in _METHODS:
        # The javadoc tool fills in an override's tags, and a helper may make do with a sentence.
        yield from _check_tags(node, doc, bool(doc.parameters) or (is_api and not overrides))


def _check_tags(method: SgNode, doc: docs.Doc, in_full: bool) -> Iterator[Issue]:
    name, line, names = name_of(method), name_line(method), parameter_names(method)
    in_prose = not doc.parameters and set(names) <= set(re.findall(r"\w+", doc.summary))
    required = names if in_full and not in_prose else []
    yield from docs.mismatches(doc, name, line, required, names, "Javadoc")
    # "Returns the ..." needs no @return, and nor does a method that has no other tags to give.
    says_what_it_returns = re.search(r"\b(return|get)s?\b", doc.summary, re.IGNORECASE)
    needs_return = in_full and names and not says_what_it_returns
    if kind_of(method.field("type")) in ("", "void_type"):
        if doc.returns is not None:
            yield Issue("doc_signature", line, f"`{name}` returns nothing. Remove its @return.")
    elif doc.returns == "" or (doc.returns is None and needs_return):
        yield Issue("doc_signature", line, f"Say what `{name}` returns, after @return.")


def _needs_comment(node: SgNode, handout: Handout) -> bool:
    flags, body = modifiers(node), node.field("body")
    if name_of(node) in handout.methods or kind_of(node.parent()) == "program":
        return True
    if "@Override" in flags or name_of(node) in _WELL_KNOWN:
        return False
    if node.kind() == "constructor_declaration":
        return "public" in flags and bool(parameter_names(node))
    if node.kind() != "method_declaration":
        return "public" in flags or node.kind() == "class_declaration"
    if "public" not in flags and docs.explains_itself(name_of(node), len(span(node))):
        return False
    statements = parts(body)
    is_one_step = len(statements) == 1 and statements[0].text().count(";") == 1
    is_accessor = re.match("(get|set|is)[A-Z]", name_of(node))
    return not (is_one_step and (is_accessor or "public" not in flags))


def _comments(source: ParsedSource, declaration: SgNode, above: list[SgNode]) -> list[str]:
    """Nearest first, with any that stand between an annotation and the name."""
    name = (declaration.field("name") or declaration).range().start.index
    header = [c for child in declaration.children() for c in (child, *child.children())]
    inside = [c for c in header if c.kind() in COMMENTS and c.range().start.index < name]
    own = [c for c in above if source.starts_line(c) or c.text().startswith("/**")]
    return [comment.text() for comment in reversed(own + inside)]


def _javadoc(comments: list[str]) -> str | None:
    """The text of the nearest documentation comment, classic or Markdown."""
    for comment in comments:
        if comment.startswith("/**"):
            return re.sub(r"(?m)^[ \t]*\*+", "", comment[2:-2])
        if comment.startswith("///"):
            return "\n".join(c[3:] for c in reversed(comments) if c.startswith("///"))
    return None


def _parse(javadoc: str) -> docs.Doc:
    summary, *tags = _BLOCK_TAG.split(javadoc)
    doc = docs.Doc(summary)
    for tag in tags:
        if found := re.match(r"param:?\s+([\w$]+)(.*)", tag, re.DOTALL):
            doc.parameters[found[1]] = found[2].strip()
        elif found := re.match(r"returns?\b(.*)", tag, re.DOTALL):
            doc.returns = found[1].strip()
    return doc
