"""The best bot one-on-one. It steers toward colors that the next player has had to draw on."""

from random import Random

from grader.games.uno import events
from grader.games.uno.answers import DRAW
from grader.games.uno.cards import (
    COLOR,
    COLORS,
    DRAW_TWO,
    HAND_SIZE,
    NO_COLOR,
    PENALTY,
    RANK,
    REVERSE,
    SKIP,
    WILD,
)
from grader.games.uno.view import UnoView

_COLORS = range(len(COLORS))
_NEARLY_OUT = 2

# What each thing adds to the worth of playing a card, fitted one-on-one against `random`.
_RIVAL_STUCK = 15
_RIVAL_STUCK_WHEN_NEARLY_OUT = 24
_LAST_OF_ITS_COLOR = 2.5
_EACH_OF_ITS_COLOR = 0.25
_BREAKS_A_PAIR = -5  # The same rank in another color is a way to change color later.
_ACTION_WITH_A_SEQUEL = 1.5
_ACTION_WITHOUT_ONE = -4.5
_ACTION_AGAINST_A_LEADER = 4.5
_ACTION_TO_FINISH = 2.5
_SPENDS_A_WILD = -8.5
_EACH_CARD_SHED_BY_TRADE = 10
# And to the worth of picking a color.
_PICK_STOPS_RIVAL = 10
_PICK_IS_HELD = 13


class SmartBot:
    def __init__(self, view: UnoView, rng: Random) -> None:
        self._view = view
        self._trades_hands = view.rules.seven_zero
        self._stacking = view.rules.stacking
        self._color = NO_COLOR
        self._penalty_owed = 0
        self._could_be = [[HAND_SIZE] * len(COLORS) for _ in range(view.seats)]
        """By seat and color: how many of its cards might have that color."""

    def choose(self) -> int:
        legal = self._view.legal()
        if len(legal) < 2:
            return legal[0] if legal else DRAW
        self._catch_up()
        hand = self._view.hand
        return max(legal, key=lambda at: self._worth(hand[at], hand[:at] + hand[at + 1 :]))

    def pick_color(self) -> int:
        self._catch_up()
        colors = [COLOR[card] for card in self._view.hand]
        rival = self._view.upcoming(1)

        def worth(color: int) -> float:
            held = _PICK_IS_HELD * (color in colors) + _EACH_OF_ITS_COLOR * colors.count(color)
            return held + _PICK_STOPS_RIVAL * self._chance_of_lacking(rival, color)

        return max(_COLORS, key=worth)

    def choose_swap(self) -> int:
        return self._view.nearest_to_going_out()

    def _worth(self, card: int, rest: bytes) -> float:
        view, rank, color = self._view, RANK[card], COLOR[card]
        if rank >= WILD:
            return _SPENDS_A_WILD
        steps = self._steps(rank)
        rival = view.upcoming(steps if view.seats > 2 else 1)
        danger = view.cards_held(view.upcoming(1)) <= _NEARLY_OUT
        held = sum(COLOR[other] == color for other in rest)
        paired = any(RANK[other] == rank and COLOR[other] != color for other in rest)
        stuck = _RIVAL_STUCK_WHEN_NEARLY_OUT if danger else _RIVAL_STUCK
        worth = stuck * self._chance_of_lacking(rival, color) + _BREAKS_A_PAIR * paired
        worth += _EACH_OF_ITS_COLOR * held if held else _LAST_OF_ITS_COLOR
        if self._trades_hands and rank in (0, 7):
            giver = view.nearest_to_going_out() if rank else view.upcoming(-1)
            worth += _EACH_CARD_SHED_BY_TRADE * (len(rest) - view.cards_held(giver))
        if steps != 1 or rank == DRAW_TWO:
            worth += _ACTION_WITH_A_SEQUEL if held or paired else _ACTION_WITHOUT_ONE
            worth += _ACTION_AGAINST_A_LEADER * danger
            worth += _ACTION_TO_FINISH * (len(rest) <= _NEARLY_OUT)
        return worth

    def _steps(self, rank: int) -> int:
        """How far the turn moves after a card of this rank."""
        rules = self._view.rules
        if rank == DRAW_TWO:
            return 2 if rules.penalty_costs_turn else 1
        if rank < SKIP or not rules.skip_and_reverse_act:
            return 1
        skips = rank != REVERSE or (self._view.seats == 2 and rules.reverse_skips_with_two)
        return 2 if skips else -1

    def _chance_of_lacking(self, seat: int, color: int) -> float:
        return 0.75 ** min(self._could_be[seat][color], self._view.cards_held(seat))

    def _catch_up(self) -> None:
        for kind, seat, value in self._view.notifications():
            if kind == events.DRAW:
                self._note_draw(self._could_be[seat])
            elif kind == events.PLAY:
                self._note_play(self._could_be[seat], value)
            elif kind == events.START:
                self._color = COLOR[value]
            elif kind in (events.PICK, events.OPENING_PICK):
                self._color = value
            elif kind == events.SWAP:
                could_be = self._could_be
                could_be[seat], could_be[value] = could_be[value], could_be[seat]
            elif kind == events.PASS_HANDS:
                cut = 1 if value else -1
                self._could_be = self._could_be[cut:] + self._could_be[:cut]

    def _note_draw(self, could_be: list[int]) -> None:
        for color in _COLORS:
            could_be[color] += 1
        if self._penalty_owed:
            self._penalty_owed -= 1
        elif self._color != NO_COLOR:
            could_be[self._color] = 0

    def _note_play(self, could_be: list[int], card: int) -> None:
        self._color = COLOR[card]
        if not (self._stacking and RANK[card] in PENALTY):
            self._penalty_owed = 0
        self._penalty_owed += PENALTY.get(RANK[card], 0)
        if self._color != NO_COLOR and could_be[self._color]:
            could_be[self._color] -= 1
