"""The games, by name. Each is imported only when asked for."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from grader.errors import InputError
from grader.games.base import Game
from grader.text import nearest

GAMES = {
    "uno": "grader.games.uno.game:Uno",
    "nifty-uno": "grader.games.nifty.game:NiftyUno",
    "hearts": "grader.games.hearts.game:Hearts",
}


def game_class(name: str) -> type[Game]:
    if name not in GAMES:
        raise InputError(f"There is no game called `{name}`. {nearest(name, list(GAMES))}")
    module, _, attribute = GAMES[name].partition(":")
    found: type[Game] = getattr(import_module(module), attribute)
    return found


def load_game(name: str, rules: Mapping[str, Any] | None = None) -> Game:
    """A game under the given rule options, which default to the course's."""
    kind = game_class(name)
    return kind(kind.rules_model.model_validate(rules or {}))
