"""What every page shares: the Jinja environment, its filters and `base.html`.

A page is one file. Its styles and scripts are inlined, so it can be mailed or opened offline.
"""

from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grader import __version__
from grader.files import safe_name
from grader.results import Student
from grader.text import count, points, printable

TEMPLATES = Path(__file__).parent / "templates"
TEAMS_FOLDER = "teams"
DIGEST_SHOWN = 12


@cache
def environment(*folders: Path) -> Environment:
    """The environment, with `folders` searched before the built-in templates."""
    jinja = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_visible,
    )
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.globals["version"] = __version__
    jinja.filters.update(
        aligned_points=aligned_points,
        counted=count,
        digest=lambda digest: digest[:DIGEST_SHOWN],
        ordinal=ordinal,
        percent=percent,
        person=person,
        plain_words=plain_words,
        points=points,
        prose=prose,
        signed_points=signed_points,
        team_link=lambda name: f"{TEAMS_FOLDER}/{quote(page_name(name))}",
        thousands="{:,}".format,
        when=when,
    )
    return jinja


def render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(values)


def was_generated(path: Path, kind: str) -> bool:
    """Whether `path` is a page of this `kind` that we wrote, and so ours to replace."""
    try:
        with path.open("rb") as page:
            return f'<meta name="cardgrader-page" content="{kind}">'.encode() in page.read(512)
    except OSError:
        return False


def page_name(team: str) -> str:
    return f"{safe_name(team)}.html"


def aligned_points(value: float) -> str:
    """A mark rounded as everywhere else, with both decimals, to line up in a column."""
    return f"{float(points(value)):.2f}"


def signed_points(value: float) -> str:
    sign = "+" if value >= 0 else "\N{MINUS SIGN}"
    return sign + points(abs(value))


def plain_words(identifier: str) -> str:
    """`magic_number` is "Magic number"."""
    words = identifier.replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]


def percent(fraction: float, decimals: int = 1) -> str:
    return f"{fraction:.{decimals}%}"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def when(stamp: str) -> str:
    """An ISO time in words, at its own offset rather than this machine's."""
    try:
        moment = datetime.fromisoformat(stamp.replace("Z", "+00:00"))
    except ValueError:
        return stamp
    return f"{moment.day} {moment:%b %Y, %H:%M} {moment.tzname() or ''}".strip()


def person(student: Student) -> str:
    """What to call a student. Never their id, since teammates read the same page."""
    return student.name or student.username or student.email or "A student"


def prose(text: str) -> Markup:
    """A message with its `quoted code` set as code."""
    text = printable(text)
    # With a stray backtick, as in a student's own message, there is no telling which part is code.
    pieces = [text] if text.count("`") % 2 else text.split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if place % 2 else piece
        for place, piece in enumerate(pieces)
    )


def _visible(value: object) -> object:
    """Spell out control characters, which could hide or reorder the text around them."""
    # Not isinstance: Markup is a str too, and would come back as plain text and be escaped.
    return printable(value) if type(value) is str else value
