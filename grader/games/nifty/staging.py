"""Asks a failed question again with fewer cards and the same `GameState`, to illustrate it."""

from collections.abc import Sequence
from random import Random

from grader.games.nifty.table import HOLDS, GameState, NiftyTable
from grader.games.uno import events
from grader.games.uno.cards import COLORS, DECK, RANK, fit_table, from_names
from grader.games.uno.dealers import Dealer
from grader.games.uno.rules import UnoRules


def stage(
    rules: UnoRules, state: GameState, top: str, color: str, hand: Sequence[str]
) -> NiftyTable:
    """The last seat is to move, so that the seats are in the order of the state's arrays."""
    seats = len(state.cards_held)
    table = NiftyTable(rules, seats, seats - 1, Dealer(Random(0)), state.scores)
    table.top, *known = from_names([top, *hand, *state.played])
    table.color = COLORS.index(color)
    table.fits = fit_table(RANK[table.top], table.color)
    table.buried, table.discards = known[len(hand) :], known[len(hand) :]
    unseen = [card for card in DECK if card != table.top and card not in known]
    table.dealt = [[unseen.pop() for _ in range(held)] for held in state.cards_held[:-1]]
    table.dealt.append(known[: len(hand)])
    table.hands = [bytearray(cards) for cards in table.dealt]
    table.pile, table.drawn = unseen, 0
    table.log = bytearray((events.START, table.first, table.top))
    for seat, called in enumerate(state.called_colors):
        table.log.extend((HOLDS, seat, len(table.hands[seat])))
        if called:
            table.log.extend((events.PICK, seat, COLORS.index(called)))
    return table
