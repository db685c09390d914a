"""Replays a game with unseen cards swapped, to find what a seat is told that depends on them.

A rank or a suit that changes is a leak. Another value may not be, since rules often make a count
or a score public. It is a leak only if it is always the number of a hidden card's rank or suit.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from random import Random
from typing import Any

from grader.authoring.leaks import REVEAL, LeakFinder
from grader.authoring.recording import RecordingTable, Sent
from grader.games.base import OVER, IllegalMove
from grader.games.plugin.answers import rebuilt
from grader.games.plugin.bugs import GameBug
from grader.games.plugin.narration import redeal
from grader.games.plugin.table import TableT
from grader.games.plugin.types import Many, Maybe, Type

_SIZES = (2, 8, 1000)
_OTHER_CARDS_TRIED = 12
_VALUES_THAT_PROVE = 3


class Swaps:
    """One seat's view of the start of a finished game."""

    def __init__(self, table: LeakFinder, rng: Random) -> None:
        self._table, self._schema, self._rng = table, table.schema, rng
        last = table.moves_in_first_deal
        last = len(table.moves) - 1 if last is None else last
        # Mostly early, since late in a long game a seat has seen nearly every card.
        self._moves = round(max(last, 0) * rng.random() ** rng.choice((1, 3)))
        self._seat = rng.randrange(len(table.known))
        self._deck, seen = table.shuffles[table.dealt_from], table.first_seen[self._seat]
        self._unseen = [
            at for at, card in enumerate(self._deck) if seen.get(card, last + 1) > self._moves
        ]

    def check(self) -> list[tuple[str, str]]:
        """Raises GameBug at a leak. Returns each other method and parameter that changed."""
        if len(self._unseen) < 2:
            return []
        # Few cards keep the game on its course for longer, and many find the one that leaks.
        size = min(self._rng.choice(_SIZES), len(self._unseen))
        places = self._rng.sample(self._unseen, size)
        heard, otherwise = self._heard([]), self._heard(places)
        # What follows the first difference may only be its consequence.
        pairs = enumerate(zip(heard, otherwise, strict=False))
        at = next((at for at, (sent, other) in pairs if sent != other), None)
        if at is None or heard[at].line != otherwise[at].line or self._shows(places):
            return []
        call, other_call = self._schema.calls(heard[at].data + otherwise[at].data)
        if call.method is not other_call.method:
            return []
        typed = zip(call.flattened(), other_call.flattened(), strict=True)
        changed = {name: kind for (name, kind, value), (_, _, new) in typed if value != new}
        only_aspects = all(map(self._is_aspect, changed.values()))
        for name in changed:
            if only_aspects or any(self._repeats(p, heard, at, name) for p in places):
                raise self._table.bug(
                    heard[at].line,
                    f"`{call.method.name}` leaks part of a hidden card: the `{name}` that seat "
                    f"{self._seat} is given comes from a card that it cannot see. {REVEAL}",
                )
        return [(call.method.name, name) for name in changed]

    def _swapped(self, places: list[int], kind: type[TableT]) -> TableT | None:
        """With each of these places given the next one's card, for as long as the moves fit."""
        record = self._table.record([""] * len(self._table.known))
        order = record.shuffles[self._table.dealt_from]
        for one, other in pairwise(places):
            order[one], order[other] = order[other], order[one]
        # A card that was played face down is swapped in that move too.
        cards = {self._deck[at]: self._schema.cards[order[at]] for at in places}
        try:
            table = redeal(self._schema, self._table.state.rules, record, kind)
            with suppress(IllegalMove, ValueError):  # It may now be another decision that is due.
                for move in record.moves[: self._moves]:
                    if table.turn != OVER:
                        answers, returns = table.method.answers, table.method.returns
                        assert returns
                        table.answer(answers.pack(rebuilt(returns, answers.unpack(move), cards)))
        except GameBug:  # Such as a later shuffle that no longer fits.
            return None
        return table

    def _heard(self, places: list[int]) -> list[Sent]:
        table = self._swapped(places, RecordingTable)
        return [sent for sent in table.sent if sent.seat == self._seat] if table else []

    def _shows(self, places: list[int]) -> bool:
        """Whether the rules show one of the cards once they are swapped, as after a duel."""
        table = self._swapped(places, LeakFinder)
        if table is None or table.turn == OVER or table.moves_in_first_deal is not None:
            return True
        return any(self._deck[at] in table.first_seen[self._seat] for at in places)

    def _is_aspect(self, kind: Type) -> bool:
        if isinstance(kind, Maybe | Many):
            return self._is_aspect(kind.item)
        return bool(getattr(kind, "values", ())) and kind in dict(self._schema.card.fields).values()

    def _repeats(self, place: int, heard: list[Sent], at: int, name: str) -> bool:
        """Whether that argument is one number of the card at `place`, whichever card it is."""
        others = self._rng.sample(self._unseen, min(len(self._unseen), _OTHER_CARDS_TRIED))
        aspects, values = set(dict(self._numbers(self._deck[place]))), set()
        for other in [place, *others]:
            otherwise = heard if other == place else self._heard([place, other])
            if len(otherwise) > at and otherwise[at].line == heard[at].line:
                (call,) = self._schema.calls(otherwise[at].data)
                value = next((given for each, _, given in call.flattened() if each == name), None)
                aspects &= {each for each, own in self._numbers(self._deck[other]) if own == value}
                if not aspects:
                    return False
                values.add(value)
        return len(values) >= _VALUES_THAT_PROVE

    def _numbers(self, card: Any) -> Iterator[tuple[str, Any]]:
        parts = {name: getattr(card, name) for name, _ in self._schema.card.fields} or {"": card}
        return ((name, getattr(part, "value", part)) for name, part in parts.items())
