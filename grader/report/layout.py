"""What every page shares: the Jinja environment, its filters and `base.html`.

A page is one file. Its styles and scripts are inlined, so it can be mailed or opened offline.
"""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from grader import __version__, assets
from grader.files import safe_name, user_cache
from grader.report import standings, wording
from grader.report.heat_map import heat_map
from grader.report.interval_chart import interval_chart
from grader.text import count, plain_words, points, printable

TEMPLATES = Path(__file__).parent / "templates"
TEAMS_FOLDER = "teams"
DIGEST_SHOWN = 12


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling takes longer than rendering a class. A cache that cannot be used is only slower."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def environment(*folders: Path) -> Environment:
    """The environment, with `folders` searched before the built-in templates."""
    jinja = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        bytecode_cache=_CompiledTemplates(str(user_cache() / "templates" / assets.code_version())),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_visible,
    )
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.globals.update(
        version=__version__, standings=standings, heat_map=heat_map, interval_chart=interval_chart
    )
    jinja.filters.update(
        aligned_points=wording.aligned_points,
        counted=count,
        digest=lambda digest: digest[:DIGEST_SHOWN],
        ordinal=wording.ordinal,
        percent=wording.percent,
        person=wording.person,
        plain_words=plain_words,
        points=points,
        prose=prose,
        signed_points=wording.signed_points,
        team_link=lambda name: f"{TEAMS_FOLDER}/{quote(page_name(name))}",
        thousands="{:,}".format,
        when=wording.when,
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
