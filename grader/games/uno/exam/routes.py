"""The moves that lead to one question at one extreme.

Green never reaches the table, so green cards can sit in a hand for as long as is needed. Blue waits
for the last rounds, in which the player draws the cards that it will be asked about.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from grader.games.uno.cards import (
    DRAW_TWO,
    HAND_SIZE,
    RANK,
    REVERSE,
    SKIP,
    WILD,
    WILD_DRAW_FOUR,
    from_names,
)
from grader.games.uno.exam.drafting import CALLED, NUMBER, OF_COLOR, OF_RANK, Draft, TurnRules

_RED, _YELLOW, _GREEN, _BLUE = OF_COLOR
_RED_NUMBERS = _RED & sum(OF_RANK[:SKIP])
_KEPT, _FREES_IT = "Blue 6", "Yellow 6"
"""The card that a player is left with as its hand runs down, and the top on which it goes."""
_IDLE_ROUNDS = 6
_LONG_DRAW = 21
_LONG_GAME = 68


class Question(NamedTuple):
    top: str
    fitting: tuple[str, ...] = ()
    """The cards of the hand that fit."""
    drawn: str | None = None
    """Where none does, the card that it draws, if that one fits."""


class Extreme(NamedTuple):
    seats: int
    large: int | None = None
    """The seat with a large hand, counted from the player's in the order of play."""
    small: int | None = None
    """The opponent with one card."""
    last_card: bool = False
    """The player holds nothing but what the question needs."""
    played: Literal["none", "few", "most"] = "few"
    """How much of the deck."""


def write(rules: TurnRules, extreme: Extreme, question: Question, shorter: int) -> Draft:
    """`shorter` leaves out rounds, for a table that has too few cards for them all."""
    return _Writer(rules, extreme, question).write(shorter)


class _Writer:
    def __init__(self, rules: TurnRules, extreme: Extreme, question: Question) -> None:
        self._extreme = extreme
        names = [question.top, _KEPT, _KEPT, _FREES_IT, _FREES_IT, *question.fitting]
        self._top, *cards = from_names(names + ([question.drawn] if question.drawn else []))
        self._kept, self._frees, self._asked = cards[:2], cards[2:4], cards[4:]
        self._held = self._asked[: len(question.fitting)]
        self._rank = RANK[self._top] if SKIP <= RANK[self._top] != WILD else NUMBER
        taken = [RANK[card] for card in (self._top, *self._asked)].count(WILD_DRAW_FOUR)
        self._fours = [WILD_DRAW_FOUR] * (4 - taken)
        # The player cannot be made to deal out penalties, so the next hand grows behind it, and
        # then the direction turns.
        turns = extreme.large == 1 or (not extreme.large and self._rank == REVERSE)
        self._owes_reverse = extreme.seats > 2 and turns != (self._rank == REVERSE)
        self._large, self._small = (
            -seat % extreme.seats if seat and turns else seat
            for seat in (extreme.large, extreme.small)
        )
        first, opening = (0, 1 << self._top) if extreme.played == "none" else (1, _RED_NUMBERS)
        self._draft = Draft(rules, extreme.seats, first, opening)
        self._colors = _RED | _YELLOW
        self._to_shed = self._draft.hands[0][1:] if extreme.last_card else []
        self._just_shed = False

    def write(self, shorter: int) -> Draft:
        draft, extreme = self._draft, self._extreme
        if extreme.played == "none":
            for slot, card in zip(draft.hands[0], self._held, strict=False):
                slot.card = card
            self._ask()
            return draft
        if extreme.last_card and self._held:
            draft.hands[0][0].card = self._kept[0]
        if extreme.played == "most":
            self._play_long(_LONG_GAME - 4 * shorter)
        elif self._large is not None:
            self._grow(self._large, _IDLE_ROUNDS + (len(self._fours) < 4) - shorter)
        elif self._small is not None:
            self._shrink(self._small)
        else:
            draft.floors = [2] * draft.seats
            self._colors |= _BLUE
            for _ in range(draft.seats):
                self._move()
        self._colors |= _BLUE
        self._hand_over()
        self._round_to(CALLED[3] if RANK[self._top] >= WILD else 1 << self._top, self._rank)
        self._ask()
        return draft

    def _is_shedding(self) -> bool:
        return any(slot in self._draft.hands[0] for slot in self._to_shed)

    def _move(self, rank: int = NUMBER, colors: int = 0) -> None:
        """A play that changes no hand's size, but for one that is being run down."""
        draft, shedding = self._draft, self._is_shedding()
        if draft.turn == 0 and shedding:
            # The player may take its red cards in any order, so only red may come beside them.
            draft.shed(self._to_shed, _RED_NUMBERS)
            self._just_shed = True
        else:
            draft.play(_RED if shedding or self._just_shed else colors or self._colors, rank)
            self._just_shed = False

    def _wait(self, card: int | None = None, more: int = 0) -> None:
        self._draft.wait(card)
        if self._draft.rules.draw_until_playable:
            self._draft.draw_on(more, self._colors)

    def _shrink(self, seat: int) -> None:
        draft = self._draft
        draft.floors[seat] = 1
        for _ in range((HAND_SIZE - 1) * draft.seats):
            if draft.turn in (0, seat) or draft.rules.draw_until_playable:
                self._move()
            else:
                self._wait()

    def _grow(self, seat: int, idle_rounds: int) -> None:
        draft = self._draft
        draft.floors = [2 if seat == 0 or other == seat else 7 for other in range(draft.seats)]
        if draft.rules.draw_until_playable:
            while draft.turn != seat:
                self._move()
            self._wait(more=_LONG_DRAW + idle_rounds)
            if draft.turn == 0:
                self._move()
            return
        ranks = [DRAW_TWO] * 2 + [NUMBER] * idle_rounds + [DRAW_TWO] * 2 + self._fours
        for place, rank in enumerate(ranks, 1):
            while draft.after(1) != seat:
                self._move()
            if rank == NUMBER or draft.turn == 0:
                self._move(colors=_RED if seat == 0 else 0)
                self._wait()
            else:
                self._move(rank, self._colors | _BLUE if place == len(ranks) else 0)
        if draft.turn == 0:
            self._move()

    def _play_long(self, plays: int) -> None:
        draft = self._draft
        draft.floors = [1] * draft.seats
        self._colors |= _BLUE
        specials = [SKIP, REVERSE, DRAW_TWO] * 4 + self._fours
        for place in range(plays):
            between_opponents = draft.turn and draft.after(1)
            self._move(specials.pop(0) if specials and place % 3 == 2 and between_opponents else 0)
        while draft.turn != draft.direction % draft.seats:
            self._move()

    def _turn_round(self) -> None:
        if self._owes_reverse:
            self._owes_reverse = False
            while self._draft.turn != 1:
                self._move()
            self._move()
            self._move(REVERSE)

    def _round_to(self, tops: int = -1, rank: int = NUMBER) -> None:
        """The player's turn comes with one of `tops` on the table."""
        draft = self._draft
        self._turn_round()
        steps = {NUMBER: 1, REVERSE: -1}.get(rank, 2) if draft.seats > 2 else 1
        while draft.after(steps) != 0:
            self._move()
        draft.play(tops & self._colors, rank)
        while draft.turn:
            self._wait()

    def _hand_over(self) -> None:
        """Give the player the cards that will fit, and take the one that it has kept."""
        draft, held, hand = self._draft, self._held, self._draft.hands[0]
        kept = self._kept[:1] if self._extreme.last_card and held else []
        has_wild = any(RANK[card] >= WILD for card in held)
        # A wild that is drawn must be played at once, so only a penalty can leave one in the hand.
        if has_wild or len(held) > 1 or (held and self._large == 0):
            kept = self._kept if kept and len(held) == 1 else kept
            # The wild goes last, so that a player who takes the first card that fits keeps it.
            self._penalty([*kept[1:], *held])
        elif held:
            self._round_to()
            self._wait(held[0])
        for card, frees in zip(kept, self._frees, strict=False):
            self._round_to(1 << frees)
            wilds = [slot for slot in hand if slot.card in held and RANK[slot.card] >= WILD]
            draft.shed([slot for slot in hand if slot.card in kept] + wilds, 1 << card)

    def _penalty(self, cards: Sequence[int]) -> None:
        draft = self._draft
        self._turn_round()
        while draft.after(1):
            self._move()
        draft.play(self._colors, DRAW_TWO)
        for slot, card in zip(draft.hands[0][-2:], cards, strict=False):
            slot.card = card

    def _ask(self) -> None:
        draft = self._draft
        if self._held:
            draft.only(*(slot for slot in draft.hands[0] if slot.card in self._held))
        elif self._asked:
            draft.draw(self._asked[0])
        else:
            draft.wait()
        draft.decisions += bool(self._asked)
