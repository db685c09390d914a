"""What the modules that explain a fault share."""

import re
from collections.abc import Mapping

from grader.results import Place
from grader.submission import Program


def first_hint(hints: Mapping[str, str], message: str) -> str | None:
    """The hint of the first pattern found in `message`, with `{0}` as what the pattern captured."""
    for pattern, hint in hints.items():
        if found := re.search(pattern, message):
            return hint.format(*found.groups())
    return None


def source_line(program: Program, place: Place) -> str:
    """The line that `place` names. Blank if there is none, since a runner can name any."""
    lines = program.sources.get(place.file, "").split("\n")
    return lines[place.line - 1] if 1 <= place.line <= len(lines) else ""
