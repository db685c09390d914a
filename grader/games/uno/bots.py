"""Reference bots. They are given a view of the table that hides what a player may not see."""

from collections.abc import Callable
from random import Random
from typing import cast

from grader.games.base import Bot, Table
from grader.games.uno.table import DRAW, UnoTable


class View:
    """The table from the seat whose turn it is."""

    __slots__ = ("_table",)

    def __init__(self, table: UnoTable) -> None:
        self._table = table

    @property
    def hand(self) -> bytes:
        return bytes(self._table.hands[self._table.turn])

    def legal(self) -> list[int]:
        return self._table.legal()


class RandomBot:
    """Picks cards and colors uniformly."""

    def __init__(self, rng: Random) -> None:
        self._random = rng.random

    def choose(self, view: View) -> int:
        legal = view.legal()
        return legal[int(self._random() * len(legal))] if legal else DRAW

    def pick_color(self, view: View) -> int:
        return int(self._random() * 4)


STRATEGIES: dict[str, Callable[[Random], RandomBot]] = {"random": RandomBot}


def make_bot(name: str, rng: Random) -> Bot:
    strategy = STRATEGIES[name](rng)

    def answer(any_table: Table) -> int:
        table = cast(UnoTable, any_table)
        return strategy.pick_color(View(table)) if table.picking else strategy.choose(View(table))

    return answer
