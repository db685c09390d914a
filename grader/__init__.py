"""An autograder for courses in which students write a card-game player.

`docs/api.md` explains these names. Each is imported on first use, which keeps commands quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from grader import compiled

if TYPE_CHECKING:
    from grader.api import check, grade, load_run
    from grader.errors import GraderError, InputError
    from grader.games.plugin import Card, Examples, Rank, Rules, Seat, State, Suit
    from grader.results import Run, Team

__version__ = "0.2.0"
__all__ = [
    "Card",
    "Examples",
    "GraderError",
    "InputError",
    "Rank",
    "Rules",
    "Run",
    "Seat",
    "State",
    "Suit",
    "Team",
    "check",
    "grade",
    "load_run",
]
_MODULES = {
    "api": ("check", "grade", "load_run"),
    "errors": ("GraderError", "InputError"),
    "games.plugin": ("Card", "Examples", "Rank", "Rules", "Seat", "State", "Suit"),
    "results": ("Run", "Team"),
}
compiled.use()


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"grader.{module}"), name)
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
