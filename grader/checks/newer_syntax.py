"""Spots code that may fail only because this machine's Java or Python is older than the image's."""

import re
from collections.abc import Sequence

from grader.checks.hints import source_line
from grader.results import Fault, Place
from grader.submission import Program

IMAGE_VERSIONS = {"java": (25,), "python": (3, 13)}

_JAVA_SYNTAX = re.compile(
    r"preview feature|not supported in -source|'_' is a keyword|use -source"
    r"|must be the unqualified name of an enumeration constant|must be first statement"
)
_JAVA_NAMES = re.compile(
    r"symbol: +\w+ (getFirst|getLast|removeFirst|removeLast|addFirst|addLast|reversed|firstEntry"
    r"|lastEntry|pollFirstEntry|pollLastEntry|putFirst|putLast|sequenced\w+|Sequenced\w+|clamp"
    r"|ceilDiv|ceilMod|newHash(Map|Set)|newLinkedHash(Map|Set)|repeat|gather|Gatherers?|IO"
    r"|threadId|ofVirtual|splitWithDelimiters|TAU)\b"
)
# Forms that an old compiler cannot parse at all, and so reports only as a missing token.
_JAVA_LINES = re.compile(
    r"\bimport\s+module\b|\bcase\b.*\bwhen\b|(instanceof|case)\s+[\w.]+\s*\(\s*\w+\s+\w+"
)
_PYTHON_LINES = re.compile(r"^\s*(type\s+\w+.*=|(def|class)\s+\w+\[|except\s*\*)")
_PYTHON_NAMES = re.compile(
    r"'(batched|override|sumprod|binomialvariate|StrEnum|Self|Never|assert_never|tomllib|TypeIs)'"
)


def needs_newer_runtime(program: Program, runtime: str, faults: Sequence[Fault]) -> str | None:
    """The message to give instead of a mark, or None if the faults are surely the student's."""
    wanted = IMAGE_VERSIONS[program.language]
    if not runtime or tuple(map(int, runtime.split("."))) >= wanted:
        return None
    for fault in faults:
        if fault.trace and _is_suspect(program, fault):
            place = fault.trace[0]
            name, version = program.language.title(), ".".join(map(str, wanted))
            return (
                f"{place.file}, line {place.line} seems to need a newer {name} than this "
                f"machine's {runtime}. Grades are made with {name} {version}. Install it, or use "
                f"`--sandbox docker`. The error was: {fault.message or place.text}"
            )
    return None


def _is_suspect(program: Program, fault: Fault) -> bool:
    if fault.code == "compile_error":
        return _is_newer(program, fault.trace[0])
    # Python finds a name missing only when the code runs.
    is_missing = re.match("(Import|Attribute|ModuleNotFound)Error", fault.message)
    return bool(is_missing and _PYTHON_NAMES.search(fault.message))


def _is_newer(program: Program, error: Place) -> bool:
    line = source_line(program, error)
    if program.language == "java":
        return bool(
            _JAVA_SYNTAX.search(error.text)
            or _JAVA_NAMES.search(error.text)
            or _JAVA_LINES.search(line)
        )
    # Before 3.12, an f-string's braces could hold neither its own quote nor a backslash.
    reused_quotes = re.search(r"""\bf(["'])[^"']*\{[^}]*\1""", line)
    return bool(_PYTHON_LINES.search(line) or reused_quotes or "include a backslash" in error.text)
