"""Trusted players on the host: the author's bots, and ones that only pick among legal actions."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, cast

from grader.games.base import Bot, Table
from grader.games.plugin.answers import emptied, spoiled
from grader.games.plugin.bugs import Unsound
from grader.games.plugin.codec import WRONG_VALUE
from grader.games.plugin.schema import RANDOM, Schema
from grader.games.plugin.state import Examples, Rules
from grader.games.plugin.table import StateTable

Habit = Callable[[Sequence[Any], Random], Any]

HABITS: Mapping[str, Habit] = {
    RANDOM: lambda legal, rng: rng.choice(legal),
    "first": lambda legal, rng: legal[0],
    "last": lambda legal, rng: legal[-1],
    "declining": lambda legal, rng: rng.choice([a for a in legal if not a] or legal),
    "accepting": lambda legal, rng: rng.choice([a for a in legal if a] or legal),
}
"""One-sided ways to play, which drive a game to its extremes."""
_EXPLORING = ("last", "declining")
_VARIATIONS = 16


def make_bot(schema: Schema, rules: Rules, name: str, rng: Random) -> Bot:
    """One of the author's bots, or a habit."""
    if name in schema.bots:
        return _AuthorsBot(schema, rules, schema.bots[name], rng)
    habit = HABITS[name]

    def answer(table: Table) -> int:
        table = cast(StateTable, table)
        explores = name in _EXPLORING and type(table.legal) is Examples
        return table.pack(habit(_beyond_examples(table, rng) if explores else table.legal, rng))

    return answer


def _beyond_examples(table: StateTable, rng: Random) -> list[Any]:
    """The examples, then legal variations of them, so that players meet answers of other shapes."""
    kind, hand, legal = table.method.returns, list(table.state.hands[table.turn]), [*table.legal]
    assert kind
    for number in range(_VARIATIONS):
        with suppress(Exception):  # `test-game` finds a game that cannot judge odd answers.
            start = legal[-1] if rng.random() < 0.5 else rng.choice(legal)
            tried = spoiled(kind, start, hand, rng) if number else emptied(kind)
            action, rule = table.judge(table.pack(tried))
            legal += [action] * (rule is None and action not in legal)
    return legal


class _AuthorsBot:
    """Gets the calls that a student's player does. Decisions that it leaves out are random."""

    def __init__(self, schema: Schema, rules: Rules, kind: type, rng: Random) -> None:
        self._schema, self._kind, self._rng = schema, kind, rng
        wanted = inspect.signature(kind).parameters
        offered = {"rules": rules, "rng": rng}
        self._options = {name: value for name, value in offered.items() if name in wanted}
        self._written = {
            method
            for method in schema.methods
            if getattr(kind, method.name, method.function) is not method.function
        }
        self._listens = any(not method.returns for method in self._written)
        self._by_seat: dict[int, Any] = {}

    def __call__(self, table: Table) -> int:
        table = cast(StateTable, table)
        culprit = getattr(self._kind, table.method.name, self._kind)
        try:
            return self._answer(table)
        except Exception as error:
            raise self._schema.author.bug(error, culprit) from error

    def _answer(self, table: StateTable) -> int:
        if table.turn not in self._by_seat:
            self._by_seat[table.turn] = self._kind(**self._options)
        player, action = self._by_seat[table.turn], None
        for call in self._schema.calls(table.question() if self._listens else table.asking):
            if call.method in self._written:
                action = getattr(player, call.method.name)(*call.arguments)
        if table.method not in self._written:
            return table.pack(self._rng.choice(table.legal))
        try:
            answer = table.method.answers.pack(action)
        except WRONG_VALUE as error:
            message = f"the bot {self._kind.__name__} answered {action!r:.80}, of the wrong type"
            raise Unsound(message) from error
        if (rule := table.judge(answer)[1]) is not None:
            shown = table.example(answer).answered
            raise Unsound(
                f"the bot {self._kind.__name__} answered {shown}, which is illegal. {rule}".strip()
            )
        return answer
