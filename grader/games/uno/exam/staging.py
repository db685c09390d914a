"""Sets a table to a given position directly. This illustrates a fault and never costs points."""

from collections.abc import Sequence
from random import Random

from grader.games.uno import events
from grader.games.uno.cards import COLOR, COLORS, DECK, RANK, WILD, from_names
from grader.games.uno.exam.director import NUMBERS, Director, Script
from grader.games.uno.exam.scenes import Seating
from grader.games.uno.table import UnoTable


def stage(seating: Seating, seats: int, top: str, color: str, hand: Sequence[str]) -> UnoTable:
    """Seat 0 is to move on `top`, which the last seat has just played."""
    top_card, *cards = from_names([top, *hand])
    director = Director(Random(0), seats, 0, Script())
    director.open_with(director.take(NUMBERS - {top_card, *cards}))
    table = seating(seats, 0, director)
    unseen = [card for card in DECK if card not in (table.top, top_card, *cards)]
    # A long hand can leave too few cards for everyone else.
    others = [unseen[seat :: seats - 1][:7] for seat in range(seats - 1)]
    table.pile, table.drawn = unseen[sum(map(len, others)) :], 0
    table.discards = [table.top]
    is_called = RANK[top_card] >= WILD and table.rules.wild_sets_color
    to_match = COLORS.index(color) if is_called else COLOR[top_card]
    table.set_position([cards, *others], top_card, to_match)
    table.log += bytes((events.PLAY, seats - 1, top_card))
    if is_called:
        table.log += bytes((events.PICK, seats - 1, table.color))
    return table
