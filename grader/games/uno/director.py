"""Steers a real game toward rare positions.

The director is the dealer and every opponent at once. It only ever chooses among cards that nobody
has seen and among legal moves, so each game is one that an honest deck could have produced.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import cast

from grader.games.base import Table
from grader.games.uno.cards import (
    COLOR,
    DECK,
    DRAW_TWO,
    RANK,
    REVERSE,
    SKIP,
    WILD,
    WILD_DRAW_FOUR,
    fit_table,
)
from grader.games.uno.dealers import Dealer
from grader.games.uno.table import DRAW, HAND_SIZE, UnoTable

Cards = frozenset[int]


def of_rank(*ranks: int) -> Cards:
    return frozenset(card for card in DECK if RANK[card] in ranks)


def of_color(*colors: int) -> Cards:
    return frozenset(card for card in DECK if COLOR[card] in colors)


ANY = frozenset(DECK)
NUMBERS = of_rank(*range(10))
ACTIONS = of_rank(SKIP, REVERSE, DRAW_TWO)
WILDS = of_rank(WILD, WILD_DRAW_FOUR)
PENALTIES = of_rank(DRAW_TWO, WILD_DRAW_FOUR)


@cache
def playable(top_rank: int, color: int) -> Cards:
    fits = fit_table(top_rank, color)
    return frozenset(card for card in DECK if fits[card])


@cache
def unplayable(top_rank: int, color: int) -> Cards:
    return ANY - playable(top_rank, color)


@dataclass
class Script:
    """What the director is after in one game."""

    player_draws: Cards = ANY
    opponents_like: Cards = ANY
    """What they draw, and play when they have the choice."""
    bias: float = 0
    """How often a draw follows the two settings above."""
    grow_player_to: int = 0
    """Until the player first holds this many, it is kept from playing."""
    player_floor: int = 0
    """The same, whenever the player is down to this many."""
    opponent_floor: int = 0
    """Opponents down to this many draw cards that they cannot play."""
    opponents_race: bool = False
    """Above the floor they draw playable cards, and so hover near their last."""
    player_races: bool = False
    first_color: int | None = None
    """The first color that an opponent calls."""


class Director(Dealer):
    def __init__(self, rng: Random, seats: int, seat: int, script: Script) -> None:
        super().__init__(rng)
        self.seats = seats
        self.seat = seat
        self._script = script
        self._stock = super().shuffle(DECK)
        self._hands: list[list[int]] = [[] for _ in range(seats)]
        self._opening: list[int] = []
        self._dealt = False

    def take(self, wanted: Cards, count: int = 1) -> list[int]:
        """Set aside up to `count` of the wanted cards."""
        taken = [card for card in self._stock if card in wanted][:count]
        for card in taken:
            self._stock.remove(card)
        return taken

    def give(self, seat: int, cards: Sequence[int]) -> None:
        self._hands[seat] += cards

    def fill(self, seat: int, wanted: Cards) -> None:
        self.give(seat, self.take(wanted, HAND_SIZE - len(self._hands[seat])))

    def open_with(self, cards: Sequence[int]) -> None:
        self._opening = list(cards)

    def shuffle(self, cards: Iterable[int]) -> list[int]:
        if self._dealt:
            return super().shuffle(cards)
        self._dealt = True
        order, stock = [], self._stock
        for hand in self._hands:
            order += super().shuffle(hand)
            order += [stock.pop() for _ in range(HAND_SIZE - len(hand))]
        return order + self._opening + stock

    def before_draw(self, table: UnoTable, seat: int) -> None:
        pile, start = table.pile, table.drawn
        for wanted in self._wishes(table, seat):
            for place in range(start, len(pile)):
                if pile[place] in wanted:
                    pile[start], pile[place] = pile[place], pile[start]
                    return

    def __call__(self, any_table: Table) -> int:
        """An opponent's move."""
        table, script, random = cast(UnoTable, any_table), self._script, self.rng.random
        if table.picking:
            return self._call_color(table)
        legal = table.legal()
        if len(legal) < 2:
            return legal[0] if legal else DRAW
        hand = table.hands[table.turn]
        if self._holding_back(table):
            legal = [
                i for i in legal if self._blocks(table, RANK[hand[i]], COLOR[hand[i]])
            ] or legal
        legal = [place for place in legal if hand[place] in script.opponents_like] or legal
        return legal[int(random() * len(legal))]

    def _call_color(self, table: UnoTable) -> int:
        color, self._script.first_color = self._script.first_color, None
        if color is not None:
            return color
        colors = range(4)
        blocking = [c for c in colors if self._holding_back(table) and self._blocks(table, WILD, c)]
        return self.rng.choice(blocking or colors)

    def _holding_back(self, table: UnoTable) -> bool:
        script, held = self._script, len(table.hands[self.seat])
        if held >= script.grow_player_to:
            script.grow_player_to = 0
        return held < script.grow_player_to or held <= script.player_floor

    def _blocks(self, table: UnoTable, rank: int, color: int) -> bool:
        return playable(rank, color).isdisjoint(table.hands[self.seat])

    def _wishes(self, table: UnoTable, seat: int) -> list[Cards]:
        """What the next card should be, best first."""
        script, position = self._script, (RANK[table.top], table.color)
        liked = script.player_draws if seat == self.seat else script.opponents_like
        if self.rng.random() >= script.bias:
            liked = ANY
        if seat == self.seat:
            stuck, races = self._holding_back(table), script.player_races
        else:
            stuck, races = len(table.hands[seat]) <= script.opponent_floor, script.opponents_race
        if not stuck and not races:
            return [liked]
        kind = unplayable(*position) if stuck else playable(*position)
        return [kind] if liked is ANY else [kind & liked, kind]
