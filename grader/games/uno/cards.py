"""The deck. A card is its place among the 108, which is also its byte on the wire."""

from collections.abc import Iterable
from functools import cache

COLORS = ("Red", "Yellow", "Green", "Blue")
NO_COLOR = 4
SKIP, REVERSE, DRAW_TWO, WILD, WILD_DRAW_FOUR = range(10, 15)
RANKS = (*"0123456789", "Skip", "Reverse", "Draw Two", "Wild", "Wild Draw Four")
PENALTY = {DRAW_TWO: 2, WILD_DRAW_FOUR: 4}

HAND_SIZE = 7
DECK = range(108)
COLOR = bytes(card // 25 for card in DECK)
RANK = bytes([(place + 1) // 2 for place in range(25)] * 4 + [WILD] * 4 + [WILD_DRAW_FOUR] * 4)
NAME = tuple(
    RANKS[RANK[card]] if RANK[card] >= WILD else f"{COLORS[COLOR[card]]} {RANKS[RANK[card]]}"
    for card in DECK
)
BY_NAME = {name: card for card, name in enumerate(NAME)}
"""One card of each name."""

# Why a card fits. A card that matches in both ways counts as a color match.
NO_FIT, BY_COLOR, BY_NUMBER, BY_ACTION, AS_WILD, AS_WILD_DRAW_FOUR = range(6)
FITS = range(BY_COLOR, AS_WILD_DRAW_FOUR + 1)


@cache
def fit_table(top_rank: int, color: int) -> bytes:
    """How each card fits, as a table for `bytes.translate`. With NO_COLOR, anything goes."""

    def fit(card: int) -> int:
        if RANK[card] >= WILD:
            return AS_WILD if RANK[card] == WILD else AS_WILD_DRAW_FOUR
        if color in (COLOR[card], NO_COLOR):
            return BY_COLOR
        if RANK[card] == top_rank:
            return BY_NUMBER if top_rank < SKIP else BY_ACTION
        return NO_FIT

    return bytes(map(fit, DECK)).ljust(256, b"\0")


def names(cards: Iterable[int]) -> list[str]:
    return [NAME[card] for card in cards]


def from_names(wanted: Iterable[str], among: Iterable[int] = DECK) -> list[int]:
    """A different card of `among` for each name. Raises ValueError if it has too few."""
    copies: dict[str, list[int]] = {}
    for card in among:
        copies.setdefault(NAME[card], []).append(card)
    found = []
    for name in wanted:
        if not copies.get(name):
            raise ValueError(f"there is no {name!r} left in the deck")
        found.append(copies[name].pop())
    return found
