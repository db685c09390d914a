"""Source text to the tokens that a disguise leaves alone.

Nothing is parsed, so code that does not compile reads like any other. The scanner is our own
because Pygments classes a Java word by the layout around it, which is what a disguise changes.
"""

import keyword
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from grader.submission import Language

MAX_CHARACTERS = 1_000_000
"""Of one file."""
MAX_TOKENS = 50_000
"""Of one program: about 5,000 lines."""


class Sources(NamedTuple):
    language: Language
    files: dict[str, str]
    """Path to text."""


class Token(NamedTuple):
    text: str
    file: str
    line: int


Statement = list[Token]

_QUOTED = r""""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
_REST = r"(?P<word>(?:[^\W\d]|\$)[\w$]*)|\d[\w.]*|[-+*/%&|^<>=!:]=|&&|\|\||\+\+|--|->|\n|\S"
_SCANNERS = {
    "java": re.compile(
        rf'(?P<comment>//[^\n]*|/\*.*?\*/)|(?P<string>""".*?"""|{_QUOTED})|{_REST}', re.DOTALL
    ),
    "python": re.compile(
        r"(?P<comment>#[^\n]*|\\\n)"
        rf"""|(?P<string>[rRbBfFuU]{{0,2}}(?:"{{3}}.*?"{{3}}|'{{3}}.*?'{{3}}|{_QUOTED}))|{_REST}""",
        re.DOTALL,
    ),
}
_STRING, _OWN_NAME = '"', "$"
_JAVA_MODIFIERS = {"public", "private", "protected", "static", "final"}
_JAVA_BEFORE_A_VALUE = {"return", "new", "else", "instanceof", "case", "throw", "throws", "assert"}
_JAVA_BEFORE_A_VALUE |= {"extends", "implements", "yield", "do", "import", "package"}
_DEPTH_CHANGE = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_ASSIGNMENTS = {"=", "+=", "-=", "*=", "++", "--"}
_LONGEST_TARGETS = 30
"""Tokens to the left of a Python assignment's `=`."""
_SAME_MEANING = {"++": ("+=", "1"), "--": ("-=", "1"), "is": ("==",), "equals": ("==",)}
# Braces round one statement, and brackets round a condition, come and go with the formatter.
_PUNCTUATION = {"{", "}", "(", ")", ";", ",", ".", ":"}


def tokenize(sources: Sources) -> list[Token]:
    """A program without comments, layout, imports, printing or unused variables, and with every
    name that its author chose replaced by one symbol. The game's and the library's names stay."""
    java = sources.language == "java"
    statements = [
        statement
        for path, text in sorted(sources.files.items())
        for statement in _split(_scan(sources.language, path, text), java)
    ]
    statements = _without_padding([_trim(s, java) for s in statements], java)
    names, members = _own_names(statements, java)
    tokens = []
    for statement in statements:
        previous = ""
        for token in statement:
            if token.text in (members if previous == "." else names):
                tokens.append(token._replace(text=_OWN_NAME))
            elif token.text not in _PUNCTUATION:
                spelling = _SAME_MEANING.get(token.text, (token.text,))
                tokens += [token._replace(text=text) for text in spelling]
            previous = token.text
    return tokens[:MAX_TOKENS]


def _words(statement: Statement) -> list[str]:
    return [token.text for token in statement]


def _scan(language: Language, path: str, text: str) -> Iterator[Token]:
    text = text[:MAX_CHARACTERS]
    if language == "java":
        # A comment that is never closed would be searched to the end, once for each opening.
        closed, last_end, rest = text.rpartition("*/")
        text = closed + last_end + rest.replace("/*", "  ")
    line = 1
    for found in _SCANNERS[language].finditer(text):
        if found.lastgroup != "comment":
            yield Token(_STRING if found.lastgroup == "string" else found.group(), path, line)
        line += found.group().count("\n")


def _split(tokens: Iterator[Token], java: bool) -> Iterator[Statement]:
    statement: Statement = []
    depth = 0
    for token in tokens:
        if token.text != "\n":
            statement.append(token)
        if java:
            ends = token.text in (";", "{", "}")
        else:
            depth = max(0, depth + _DEPTH_CHANGE.get(token.text, 0))
            # These words cannot stand inside brackets, so they end one that was left open.
            if depth and token.text in ("def", "return", "elif", "while", "class"):
                yield statement[:-1]
                statement, depth = [token], 0
            ends = not depth and token.text in ("\n", ";")
        if ends:
            yield statement
            statement = []
    yield statement


def _trim(statement: Statement, java: bool) -> Statement:
    """Without the words that can be added or removed freely."""
    kept: Statement = []
    for token in statement:
        last = kept[-1].text if kept else ""
        if (token.text == "." and last in ("this", "self")) or (java and last == "@"):
            kept.pop()
        elif not (java and token.text in _JAVA_MODIFIERS):
            kept.append(token)
    return kept if java else _without_type_hints(kept)


def _without_type_hints(statement: Statement) -> Statement:
    words = _words(statement[:2])
    is_header = words[:1] == ["def"]
    if not is_header and (words[1:] != [":"] or keyword.iskeyword(words[0])):
        return statement
    # A header's hints are inside its brackets, and a variable's is outside any.
    level = 1 if is_header else 0
    kept: Statement = []
    depth, in_hint = 0, False
    for token in statement:
        if depth == level and token.text in (",", "=", ")"):
            in_hint = False
        elif token.text == "->" or (depth == level and token.text == ":"):
            in_hint = True
        elif not depth and token.text == ":":
            in_hint = False
        depth += _DEPTH_CHANGE.get(token.text, 0)
        if not in_hint:
            kept.append(token)
    return kept


def _without_padding(statements: list[Statement], java: bool) -> list[Statement]:
    """Drop what cannot affect play: printing, imports, and variables that nothing else reads."""
    statements = [s for s in statements if s and not _is_noise(_words(s))]
    targets = [_assigned(_words(s), java) for s in statements]
    reads = Counter(
        token.text
        for statement, target in zip(statements, targets, strict=True)
        for token in statement
        if token.text != target
    )
    return [s for s, target in zip(statements, targets, strict=True) if not target or reads[target]]


def _is_noise(words: list[str]) -> bool:
    return (
        words[0] in ("import", "package", "assert", "pass")
        or (words[0] == "from" and "import" in words)
        or words[:2] == ["print", "("]
        or words[:3] in (["System", ".", "out"], ["System", ".", "err"])
        or set(words) == {_STRING}
    )


def _assigned(words: list[str], java: bool) -> str | None:
    """The variable that a statement only writes to: `x = ...`, `int x = ...` or `x++`."""
    for place in (1, 2) if java else (1,):
        before = words[:place]
        plain = all(map(_is_name, before)) and before[0] not in _JAVA_BEFORE_A_VALUE
        if plain and words[place : place + 1] and words[place] in _ASSIGNMENTS:
            return before[-1]
    return None


def _is_name(word: str) -> bool:
    return word.replace("$", "_").isidentifier()


def _own_names(statements: list[Statement], java: bool) -> tuple[set[str], set[str]]:
    """The names that the author chose, and those of them that can be reached after a dot."""
    if java:
        names = {name for statement in statements for name in _java_names(_words(statement))}
        return names, names
    bound = [found for statement in statements for found in _python_names(_words(statement))]
    return {name for name, _ in bound}, {name for name, is_member in bound if is_member}


def _java_names(words: list[str]) -> Iterator[str]:
    """What a statement declares."""
    declaring = False
    depth = 0
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        depth += (word in ("(", "{")) - (word in (")", "}"))
        if not _is_name(word) or word in _JAVA_BEFORE_A_VALUE:
            continue
        after_type = _is_name(before) and before not in _JAVA_BEFORE_A_VALUE
        after_type |= before in (">", "]") and after != "."
        in_list = declaring and not depth and before == "," and after in ("=", ",", ";")
        if after_type or in_list or (after == "->" and before != "case"):
            declaring = True
            yield word


def _python_names(words: list[str]) -> Iterator[tuple[str, bool]]:
    """What a statement binds, and whether it can be reached after a dot."""
    binding = False
    equals = _last_assignment(words)
    for place, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        if word in ("for", "lambda", "def", "class", "as"):
            binding = True
        elif word in ("in", ":") or (word == "(" and words[0] == "class"):
            binding = False
        elif _is_name(word) and not keyword.iskeyword(word) and before not in (".", "="):
            walrus = words[place + 1 : place + 2] == [":="]
            if binding or walrus or (place < equals and "[" not in words[:place]):
                yield word, before in ("def", "class")


def _last_assignment(words: list[str]) -> int:
    """The place of the last `=` outside round brackets near a statement's start, or else 0."""
    last = depth = 0
    for place, word in enumerate(words[:_LONGEST_TARGETS]):
        depth += (word == "(") - (word == ")")
        if word == "=" and not depth:
            last = place
    return last
