"""Steers a real game toward rare positions.

The director is the dealer and every opponent at once. It only ever chooses among cards that nobody
has seen and among legal moves, so each game is one that an honest deck could have produced.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random

from grader.games.base import Table
from grader.games.uno.answers import DRAW
from grader.games.uno.cards import (
    COLOR,
    DECK,
    DRAW_TWO,
    FITS,
    HAND_SIZE,
    NAME,
    RANK,
    REVERSE,
    SKIP,
    WILD,
    WILD_DRAW_FOUR,
    fit_table,
)
from grader.games.uno.dealers import Dealer
from grader.games.uno.state import UnoState

Cards = frozenset[int]


@cache
def of_rank(*ranks: int) -> Cards:
    return frozenset(card for card in DECK if RANK[card] in ranks)


@cache
def of_color(*colors: int) -> Cards:
    return frozenset(card for card in DECK if COLOR[card] in colors)


ANY = frozenset(DECK)
NUMBERS = of_rank(*range(10))
ACTIONS = of_rank(SKIP, REVERSE, DRAW_TWO)
WILDS = of_rank(WILD, WILD_DRAW_FOUR)
PENALTIES = of_rank(DRAW_TWO, WILD_DRAW_FOUR)
STEPS = {REVERSE: -1, SKIP: 2, DRAW_TWO: 2, WILD_DRAW_FOUR: 2}
"""How far the turn moves after each rank that does not simply pass it on."""
_DRAWING_ENDS = 0.3
"""Where a seat draws until it can play, one that is held back would otherwise take the pile."""
_COLOR_OF = COLOR.ljust(256, b"\0")


@cache
def playable(top_rank: int, color: int) -> Cards:
    fits = fit_table(top_rank, color)
    return frozenset(card for card in DECK if fits[card])


@cache
def fitting(top_rank: int, color: int, fit: int) -> Cards:
    """The cards that fit in one way."""
    fits = fit_table(top_rank, color)
    return frozenset(card for card in DECK if fits[card] == fit)


@cache
def unplayable(top_rank: int, color: int) -> Cards:
    return ANY - playable(top_rank, color)


@cache
def _faces(top_rank: int, color: int) -> list[tuple[int, Cards]]:
    """One playable colored card of each name, with its copies."""
    named = {NAME[card]: card for card in playable(top_rank, color) - WILDS}
    return [(card, of_rank(RANK[card]) & of_color(COLOR[card])) for card in named.values()]


@cache
def _stuck(top_rank: int, color: int, held: int) -> tuple[Cards, ...]:
    """Cards that do not fit. Best is more of a color that is held, as it is easy to keep away."""
    harmless = unplayable(top_rank, color) - PENALTIES
    return harmless & of_color(held), harmless, unplayable(top_rank, color)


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
    standstill: bool = False
    """Until then so is everyone else. A surprise comes only in a penalty, and starts it over."""
    player_floor: int = 0
    """It is also kept from playing whenever it is down to this many."""
    opponent_floor: int = 0
    """Opponents down to this many draw cards that they cannot play."""
    opponents_race: bool = False
    """Above the floor they draw playable cards, and so hover near their last."""
    player_races: bool = False
    surprises: float = 0
    """Once the player has grown, how often it draws a card that fits in a way picked at random.
    That favors the rare ways."""
    first_color: int | None = None
    """The first color that an opponent calls."""


_FAIR = Script()


class Director(Dealer):
    def __init__(self, rng: Random, seats: int, seat: int, script: Script) -> None:
        super().__init__(rng)
        self.seats = seats
        self.seat = seat
        self._script = script
        self._stock = Dealer.shuffle(self, DECK)
        self._hands: list[list[int]] = [[] for _ in range(seats)]
        self._opening: list[int] = []
        self._dealt = False
        self.stacks = script != _FAIR
        self._holds_back = script.opponent_floor + script.player_floor + script.grow_player_to > 0

    def take(self, wanted: Cards, count: int = 1) -> list[int]:
        """Set aside up to `count` of the wanted cards."""
        taken: list[int] = []
        place, stock = 0, self._stock
        while len(taken) < count and place < len(stock):
            if stock[place] in wanted:
                taken.append(stock.pop(place))
            else:
                place += 1
        return taken

    def give(self, seat: int, cards: Sequence[int]) -> None:
        self._hands[seat] += cards

    def fill(self, seat: int, wanted: Cards) -> None:
        self.give(seat, self.take(wanted, HAND_SIZE - len(self._hands[seat])))

    def open_with(self, cards: Sequence[int]) -> None:
        self._opening = list(cards)

    def shuffle(self, cards: Sequence[int]) -> list[int]:
        if self._dealt:
            return Dealer.shuffle(self, cards)
        self._dealt = True
        order, stock = [], self._stock
        for hand in self._hands:
            order += Dealer.shuffle(self, hand)
            for _ in range(HAND_SIZE - len(hand)):
                order.append(stock.pop())
        return order + self._opening + stock

    # These two only hand on, so that the compiled code knows the table's type.
    def before_draw(self, table: UnoState, seat: int) -> None:
        self._stack(table, seat)

    def __call__(self, table: Table) -> int:
        """An opponent's move."""
        return self._choose(table)  # type: ignore[arg-type]

    def _choose(self, table: UnoState) -> int:
        if table.picking:
            return self._call_color(table)
        if table.swapping:
            return self.rng.choice(table.answers())
        legal = table.legal()
        if len(legal) < 2:
            return legal[0] if legal else DRAW
        hand, liked = table.hands[table.turn], self._script.opponents_like
        if self._holds_back:
            legal = [place for place in legal if self._blocks(table, hand[place])] or legal
        if liked is not ANY:
            legal = [place for place in legal if hand[place] in liked] or legal
        return legal[int(self.rng.random() * len(legal))]

    def _call_color(self, table: UnoState) -> int:
        color, self._script.first_color = self._script.first_color, None
        if color is not None:
            return color
        seat = self._after(table, RANK[table.top])
        hand = table.hands[seat] if self._held_back(table, seat) else b""
        missing = [color for color in range(4) if color not in hand.translate(_COLOR_OF)]
        return self.rng.choice(missing or range(4))

    def _held_back(self, table: UnoState, seat: int) -> bool:
        """Whether a seat is being kept from playing."""
        script, held = self._script, len(table.hands[seat])
        if seat != self.seat:
            return held <= script.opponent_floor or (
                script.standstill and script.grow_player_to > 0
            )
        if held >= script.grow_player_to:
            script.grow_player_to = 0
        return held < script.grow_player_to or held <= script.player_floor

    def _could_get_away(self, table: UnoState) -> bool:
        """Whether the next seat is held back, and yet has a card to play."""
        seat = self._after(table, 0)
        return self._held_back(table, seat) and any(table.hands[seat].translate(table.fits))

    def _after(self, table: UnoState, rank: int) -> int:
        """Who moves next if a card of this rank is played now."""
        steps = 2 if table.seats == 2 and rank == REVERSE else STEPS.get(rank, 1)
        return (table.turn + steps * table.direction) % table.seats

    def _blocks(self, table: UnoState, card: int) -> bool:
        """Whether playing `card` leaves the next seat stuck, if it should be."""
        seat = self._after(table, RANK[card])
        if RANK[card] >= WILD or not self._held_back(table, seat):
            return True
        return playable(RANK[card], COLOR[card]).isdisjoint(table.hands[seat])

    def _blockers(self, table: UnoState) -> Cards:
        """The playable cards that `_blocks`."""
        found = _faces(RANK[table.top], table.color)
        return WILDS.union(*[copies for card, copies in found if self._blocks(table, card)])

    def _bring_up(self, table: UnoState, wanted: Cards) -> bool:
        """Make one of these the next card, if the pile has any."""
        pile = table.pile
        for place in range(table.drawn, len(pile)):
            if pile[place] in wanted:
                pile[place], pile[table.drawn] = pile[table.drawn], pile[place]
                return True
        return False

    def _stack(self, table: UnoState, seat: int) -> None:
        """Grant the first wish for the next card that can be granted."""
        script, rank, color, random = self._script, RANK[table.top], table.color, self.rng.random
        is_player, held_back = seat == self.seat, self._held_back(table, seat)
        liked = script.player_draws if is_player else script.opponents_like
        if random() >= script.bias:
            liked = ANY
        may_surprise = is_player and not script.grow_player_to
        may_surprise &= seat != table.turn or not script.standstill
        if may_surprise and random() < script.surprises:
            if script.standstill:
                script.grow_player_to = len(table.hands[seat]) + 3
            if self._bring_up(table, fitting(rank, color, self.rng.choice(FITS))):
                return
        if self._holds_back and seat == table.turn and self._could_get_away(table):
            # Drawing a card and playing it at once never brings a seat nearer to going out.
            blockers = self._blockers(table)
            if self._bring_up(table, blockers - WILDS) or self._bring_up(table, blockers):
                return
        wishes: tuple[Cards, ...] = ()
        if held_back:
            wishes = _stuck(rank, color, COLOR[table.hands[seat][0]])
            if table.rules.draw_until_playable and random() < _DRAWING_ENDS:
                wishes = (playable(rank, color), *wishes)
        elif script.player_races if is_player else script.opponents_race:
            fits = playable(rank, color)
            if not is_player and script.player_floor:
                fits = self._blockers(table)
            wishes = (fits,) if liked is ANY else (fits & liked, fits)
        for wanted in (*wishes, liked):
            if self._bring_up(table, wanted):
                return
