"""The Java rules for names, unused code and braces, and the list of all Java rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from ast_grep_py import SgNode

from grader.games.base import Interface
from grader.languages.java.javadoc import check as check_javadoc
from grader.languages.java.style_source import modifiers, parameter_names
from grader.languages.style import common
from grader.languages.style.source import WORD, Handout, Issue, ParsedSource
from grader.languages.syntax import (
    extent,
    first_line,
    kind_of,
    last_line,
    name_line,
    name_of,
    parts,
    span,
)
from grader.rubric.style import StyleSettings

_CALLED_BY_JAVA = (
    "serialVersionUID",
    "readObject",
    "writeObject",
    "readResolve",
    "writeReplace",
    "serialPersistentFields",
)


def check(
    sources: dict[str, ParsedSource], interface: Interface, settings: StyleSettings
) -> dict[str, list[Issue]]:
    return {path: [*_check(source, interface, settings)] for path, source in sources.items()}


def _check(source: ParsedSource, interface: Interface, settings: StyleSettings) -> Iterator[Issue]:
    yield from check_javadoc(source, Handout.of(interface))
    yield from _names(source, interface)
    yield from _missing_braces(source, settings)
    yield from _brace_placement(source)
    yield from _unused_imports(source)
    yield from _unused_declarations(source)
    yield from common.magic_numbers(source, settings, _names_numbers)


def _names(source: ParsedSource, interface: Interface) -> Iterator[Issue]:
    wrong: list[tuple[SgNode, str]] = []
    for node in source.find("type"):
        name = name_of(node)
        # Some handouts dictate names such as jsmith_UnoPlayer.
        dictated = name.endswith("_" + interface.class_suffix.lstrip("_"))
        if not dictated and (name[:1].islower() or "_" in name):
            wrong.append((node, "a type in UpperCamelCase"))
    for node in source.find("method"):
        if node.kind() == "method_declaration" and "@Override" not in modifiers(node):
            name = name_of(node)
            if not _is_camel(name) and name not in interface.decisions + interface.notifications:
                wrong.append((node, "a method in lowerCamelCase"))
    wrong += [(node, fix) for node in source.find("variable") if (fix := _variable_fix(node))]
    seen = set(_CALLED_BY_JAVA)
    for node, fix in wrong:
        if (name := name_of(node)) not in seen:
            seen.add(name)
            yield Issue("naming", name_line(node), f"Rename `{name}`: Java names {fix}.")


def _is_camel(name: str) -> bool:
    # A leading underscore is some courses' mark for a field.
    return not name.lstrip("_")[:1].isupper() and not re.search(r"_\D", name.lstrip("_"))


def _variable_fix(variable: SgNode) -> str | None:
    name, declaration = name_of(variable), variable.parent()
    is_upper = name == name.upper()
    if variable.kind() == "enum_constant":
        return "an enum constant in UPPER_SNAKE_CASE" if name[:1].islower() else None
    flags = modifiers(declaration) if variable.kind() == "variable_declarator" else set()
    if declaration and {"static", "final"} <= flags and not is_upper:
        # A static final list or logger is not a constant, and may be named either way.
        held = declaration.field("type")
        if held and re.fullmatch(r"[a-z]+|String", held.text()):
            return "a constant in UPPER_SNAKE_CASE"
    if is_upper and ("final" in flags or kind_of(declaration) == "constant_declaration"):
        return None
    if _is_camel(name):
        return None
    return "a variable in lowerCamelCase" + (", unless it is final" if is_upper else "")


def _names_numbers(node: SgNode) -> bool:
    if node.kind() == "method_declaration":
        return name_of(node) == "hashCode"
    if node.kind() not in ("field_declaration", "local_variable_declaration"):
        return True
    variable = parts(node)[-1]
    value = variable.field("value")
    # `new int[] {3, 4}` holds its table as a value of its own.
    is_table = kind_of(value and (value.field("value") or value)) == "array_initializer"
    is_final_field = node.kind() == "field_declaration" and "final" in modifiers(node)
    return is_table or is_final_field or name_of(variable).isupper()


def _unused_imports(source: ParsedSource) -> Iterator[Issue]:
    code = re.sub(r"\bimport\s[\w$.\s*]{1,300};", "", source.whole.code)
    links = re.findall(
        r"@(?:link|linkplain|see|throws|exception|value)\s+([^}\n]*)", source.whole.text
    )
    used = set(WORD.findall(" ".join([code, *links])))
    for node in parts(source.root):
        if node.kind() == "import_declaration" and "*" not in node.text():
            name = WORD.findall(source.code[extent(node)])[-1]
            if name not in used:
                yield Issue("unused_code", first_line(node), f"Remove the unused import `{name}`.")


def _unused_declarations(source: ParsedSource) -> Iterator[Issue]:
    """Private members and local variables whose name appears nowhere else in their scope."""

    def words(node: SgNode) -> Counter[str]:
        return Counter(WORD.findall(source.code[extent(node)]))

    def unused(node: SgNode, what: str, name: str) -> Issue:
        message = f"The {what} `{name}` is never used. Remove it."
        return Issue("unused_code", name_line(node), message)

    in_file = Counter(WORD.findall(source.whole.code))
    passed = set(re.findall(r"::\s*([\w$]+)", source.whole.text))
    for method in source.find("method"):
        name, flags = name_of(method), modifiers(method)
        if "private" in flags and "native" not in flags and method.kind() == "method_declaration":
            if in_file[name] == 1 and name not in _CALLED_BY_JAVA:
                yield unused(method, "method", name)
            # A method passed as `this::name` has to take what its interface gives it.
            elif name not in passed:
                in_method = words(method)
                names = [p for p in parameter_names(method) if in_method[p] == 1]
                yield from (unused(method, "parameter", p) for p in names)
    in_block: dict[int, Counter[str]] = {}
    for variable in source.find("variable"):
        name, declaration = name_of(variable), variable.parent()
        if declaration is None or name in ("_", "ignored", "unused", *_CALLED_BY_JAVA):
            continue
        if declaration.kind() == "field_declaration":
            if "private" in modifiers(declaration) and in_file[name] == 1:
                yield unused(variable, "field", name)
        elif declaration.kind() == "local_variable_declaration":
            scope = declaration.parent() or declaration
            if scope.kind() == "switch_block_statement_group":
                scope = scope.parent() or scope
            if (start := scope.range().start.index) not in in_block:
                in_block[start] = words(scope)
            if in_block[start][name] == 1:
                yield unused(variable, "variable", name)


def _missing_braces(source: ParsedSource, settings: StyleSettings) -> Iterator[Issue]:
    controls = source.find("control")
    always = settings.require_braces == "always"
    habitual = settings.require_braces == "consistent" and any(map(_has_optional_braces, controls))
    for control in controls:
        for role in ("consequence", "alternative", "body"):
            body = control.field(role)
            if body is None or body.kind() in ("block", ";"):
                continue
            if role == "alternative" and body.kind() == "if_statement":
                continue
            if always or (habitual and source.starts_line(body)):
                keyword = "else" if role == "alternative" else WORD.findall(control.text()[:6])[0]
                why = "" if always else ", as you do elsewhere"
                message = f"Put braces around the body of this `{keyword}`{why}."
                yield Issue("braces", first_line(body), message)


def _has_optional_braces(control: SgNode) -> bool:
    """Whether it has braces that even a style which leaves them out would not need."""
    body = control.field("consequence") or control.field("body")
    in_chain = control.field("alternative") or kind_of(control.parent()) == "if_statement"
    if body is None or body.kind() != "block" or in_chain or control.kind() == "do_statement":
        return False
    inside = body.children()[1:-1]
    return len(inside) == 1 and len(span(inside[0])) == 1


def _brace_placement(source: ParsedSource) -> Iterator[Issue]:
    """Types, methods and statements may each have their own habit, as they do in K&R style."""
    habits: dict[str, list[tuple[bool, int]]] = defaultdict(list)
    for block in source.find("block"):
        owner, before = block.parent(), block.prev()
        if not owner or not before or len(parts(block)) == 0:
            continue
        kind = owner.kind()
        is_statement = kind.endswith(("_statement", "_clause")) or kind == "switch_expression"
        if not (is_statement or kind.endswith("_declaration")):
            continue
        is_else = before.kind() == "else"
        is_wrapped = not is_else and name_line(owner) != last_line(before)
        # After a wrapped header, many styles move the brace down to set the body apart.
        if not is_wrapped and first_line(block) != last_line(block):
            if is_statement:
                group = "statements"
            else:
                group = "methods" if owner.field("parameters") else "types"
            habits[group].append((source.starts_line(block), first_line(block)))
    for group, braces in habits.items():
        usual = Counter(own_line for own_line, _ in braces).most_common(1)[0][0]
        where = "on a line of its own" if usual else "at the end of the line"
        message = f"Your other {group} have their opening brace {where}. Keep to one style."
        yield from (Issue("braces", line, message) for own, line in braces if own != usual)
