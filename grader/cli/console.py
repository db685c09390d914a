"""Terminal output. Markup is off, so that students' text stays text."""

from rich.console import Console

from grader.text import printable

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def say(message: str, style: str | None = None) -> None:
    out.print(printable(message), style=style, soft_wrap=True)


def warn(message: str, style: str = "yellow") -> None:
    err.print(printable(message), style=style, soft_wrap=True)
