"""Fills in the templates in `api/` and `kit/` for one game under one set of rules."""

import inspect
import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader import assets
from grader.games.base import OVER
from grader.games.plugin import codec, java, python
from grader.games.plugin.bugs import Unsound
from grader.games.plugin.schema import Schema
from grader.games.plugin.setups import ordinary_setups
from grader.games.plugin.state import Examples
from grader.games.plugin.table import BAD_ANSWER
from grader.games.plugin.types import camel_case
from grader.games.plugin.words import summary
from grader.submission import Language
from grader.text import plain_words

_HERE = Path(__file__).parent
_OPENINGS_TRIED = 20
_MOST_DEALS = 1000
_JAVA_TYPES = {bool: "boolean", int: "int", float: "double", str: "String"}


class RuleOption(NamedTuple):
    """A rule option, as a constant of the students' `Player`."""

    name: str
    value: object
    java_type: str | None
    """None for one that Java students find only on the rules page."""
    doc: str


@lru_cache(maxsize=16)
def api(schema: Schema, rules_json: str, language: Language) -> Mapping[str, str]:
    names = {"MODULE": schema.module, "GameAdapter": "cardgrader/GameAdapter"}
    names["Player"] = f"{schema.package}/Player"
    jinja, files = _environment(schema, rules_json, _HERE / "api" / language), {}
    for file in jinja.list_templates():
        stem, suffix, _ = file.split(".")
        template = jinja.get_template(file)
        if stem == "TYPE":
            for kind in schema.types:
                files[f"{schema.package}/{kind.name}.java"] = template.render(type=kind)
        else:
            files[f"{names.get(stem, stem)}.{suffix}"] = template.render()
    return files


def kit(schema: Schema, rules_json: str) -> dict[str, str]:
    """Templates for `grader init`. The game is filled in here, between `[[ ]]` and `[% %]`."""
    jinja = _environment(schema, rules_json, _HERE / "kit").overlay(
        block_start_string="[%",
        block_end_string="%]",
        variable_start_string="[[",
        variable_end_string="]]",
        # The author's words must not be read as a template in the second pass.
        finalize=lambda text: re.sub(r"\{[{%#]", r"{{ '\g<0>' }}", str(text)),
    )
    opening = _opening(schema, rules_json)
    return {
        file.replace("PACKAGE", schema.package): jinja.get_template(file).render(opening=opening)
        for file in assets.texts_in(_HERE / "kit")
    }


@lru_cache(maxsize=16)
def _opening(schema: Schema, rules_json: str) -> dict[str, Any]:
    """For the example test: a game's first decision, with few legal answers, and its calls."""
    setups = ordinary_setups(schema, schema.rules.model_validate_json(rules_json), Random(0))
    tables = (setup.table() for setup in islice(setups, _MOST_DEALS))
    playing = list(islice((table for table in tables if table.turn != OVER), _OPENINGS_TRIED))
    if not playing:
        unasked = Unsound("every game ends in `deal`, so no player is asked anything")
        raise schema.author.bug(unasked, schema.state.deal)
    table = min(playing, key=lambda each: (each.legal == [None], len(each.legal)))
    calls = list(schema.calls(table.streams[table.turn] + table.asking))
    return {"calls": calls, "legal": None if type(table.legal) is Examples else table.legal}


def _java_type(value: object) -> str | None:
    return None if type(value) is int and abs(value) >= 2**31 else _JAVA_TYPES.get(type(value))


def _environment(schema: Schema, rules_json: str, folder: Path) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(folder),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    jinja.filters["python_reader"] = python.reader
    values: dict[str, Any] = schema.rules.model_validate_json(rules_json).model_dump(mode="json")
    jinja.globals.update(
        schema=schema,
        java=java,
        python=python,
        codec=codec,
        camel_case=camel_case,
        summary=summary,
        bad_answer=BAD_ANSWER,
        rules_text=inspect.cleandoc(schema.state.__doc__ or ""),
        deck_places=[schema.card.values.index(card) for card in schema.state.deck],
        options=[
            RuleOption(
                name.upper(),
                values[name],
                _java_type(values[name]),
                field.description or f"{plain_words(name)}.",
            )
            for name, field in schema.rules.model_fields.items()
        ],
    )
    return jinja
