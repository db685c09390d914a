"""Code that makes a failing call again, for a debugger."""

from grader.results import Example
from grader.submission import Language


def snippet(example: Example, language: Language, player_class: str) -> str:
    return ""
