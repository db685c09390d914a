"""The Uno referee: one game, as a state machine with no I/O.

Invariants:
- The hands, the undrawn pile, the discards and the top card are always the 108 cards.
- `log` holds only what everyone may know. A seat's own draws are filled in as it is told.
- An illegal answer changes nothing but `moves`.
"""

from collections.abc import Sequence

from grader.games.base import OVER, IllegalMove
from grader.games.uno import events
from grader.games.uno.answers import DRAW, marks
from grader.games.uno.cards import (
    COLOR,
    COLORS,
    DECK,
    DRAW_TWO,
    HAND_SIZE,
    NO_COLOR,
    RANK,
    REVERSE,
    SKIP,
    WILD,
    WILD_DRAW_FOUR,
    fit_table,
)
from grader.games.uno.dealers import Dealer
from grader.games.uno.loops import legal_answers
from grader.games.uno.rules import UnoRules

_ANY_COLOR = tuple(range(len(COLORS)))
_AS_HAND = [bytes([card]) for card in DECK]

# Events are made ahead, because a tournament sends hundreds of millions.
_PLAYED = [[bytes((events.PLAY, seat, card)) for card in DECK] for seat in range(10)]
_DREW = [bytes((events.DRAW, seat, events.HIDDEN)) for seat in range(10)]
_DECLINED = [bytes((events.DECLINE, seat, 0)) for seat in range(10)]
_DEALT = [bytes((events.DEAL, 0, card)) for card in DECK]
# Players are promised a color, so where a wild sets none they are told the first.
_ASKED = [[bytes((events.ASK, color % 4, top)) for top in DECK] for color in range(5)]
_ASKED_COLOR = bytes((events.ASK_COLOR, 0, 0))
_SAT = [[bytes((events.SIT, seat, seats)) for seats in range(11)] for seat in range(10)]
_STAND_IN = bytes((events.STAND_IN, 0, 0))
_SHUFFLED = bytes((events.SHUFFLE, 0, 0))


class UnoState:
    top: int
    color: int
    hands: list[bytes]

    def __init__(self, rules: UnoRules, seats: int, first: int, dealer: Dealer) -> None:
        self.rules = rules
        self.seats = seats
        self.first = self.turn = first
        self.direction = 1
        self.turns = 0
        self.has_drawn = False
        self.picking = False
        """The seat whose turn it is owes a color, not a card."""
        self.winners: Sequence[int] = ()
        self.has_stand_in = False
        """Whether the dealer plays the examined player's cards."""
        # Only a `HouseTable` changes the next three.
        self.penalty = 0
        """The cards that the seat to move must draw, unless it stacks."""
        self.swapping = False
        """The seat whose turn it is owes a seat to swap hands with."""
        self.cards_drawn = 1
        """In this turn, if `has_drawn`."""
        self.moves: list[int] = []
        self.shuffles: list[list[int]] = []
        self.discards: list[int] = []
        """Under the top card."""
        self.log = bytearray()
        self._dealer = dealer
        self._told = [0] * seats
        """How much of the log each seat has been given."""
        self._own_draws: list[list[int]] = [[] for _ in range(seats)]
        """Those that a seat has not been told: where the event ends in the log, then the card."""
        self._skipping = False
        # Copied, because a pydantic model's fields are slow to read.
        self._must_play = rules.must_play
        self._marks = marks(rules.wild_draw_four)
        self._turn_limit = rules.turn_limit
        self._steps_after_draw = 0 if rules.play_after_draw else 1
        self._deal()

    @property
    def fits(self) -> bytes:
        """How each card fits now; see `cards.fit_table`."""
        return fit_table(RANK[self.top], self.color)

    def notifications(self, seat: int) -> bytes:
        start, own_draws = self._told[seat], self._own_draws[seat]
        self._told[seat] = len(self.log)
        unheard = self.log[start:]
        while own_draws:
            card, end = own_draws.pop(), own_draws.pop()
            unheard[end - start - 1] = card
        return bytes(unheard) if start else self.seating(seat) + bytes(unheard)

    def seating(self, seat: int) -> bytes:
        """What a seat is told before anything happens."""
        dealt = b"".join([_DEALT[card] for card in self.dealt[seat]])
        stand_in = _STAND_IN if self.has_stand_in else b""
        return _SAT[seat][self.seats] + stand_in + dealt

    def question(self) -> bytes:
        asked = _ASKED_COLOR if self.picking else _ASKED[self.color][self.top]
        return self.notifications(self.turn) + asked

    def answers(self) -> tuple[int, ...]:
        """The legal ones: colors, or else places in the hand and then any DRAW."""
        if self.picking:
            return _ANY_COLOR
        hand = self.hands[self.turn]
        return legal_answers(hand, self._marks[self.color][self.top], self._must_play)

    def legal(self) -> list[int]:
        """The places of the cards that may be played now."""
        if self.swapping:
            return []
        return [answer for answer in self.answers() if answer != DRAW]

    def answer(self, value: int) -> None:
        if self._dealer.stacks:
            value = self._dealer.before_answer(self, value)
        if value not in self.answers():
            self.moves.append(value)
            raise IllegalMove(self._fault_in(value))
        if self.picking:
            self._pick(value)
        else:
            self._move(value)

    def skip_forced_moves(self) -> bool:
        self._skipping = True
        self._move_if_forced()
        return True

    def end_after_this_turn(self) -> None:
        """To a player, that is how a game looks in which an opponent makes a fault."""
        self._turn_limit = 0

    def set_position(self, hands: Sequence[Sequence[int]], top: int, color: int) -> None:
        """Replace the deal, before the first move. The caller sees to the piles and the log."""
        self.dealt = [list(cards) for cards in hands]
        self.hands = list(map(bytes, hands))
        self.top, self.color, self.picking = top, color, False

    def _deal(self) -> None:
        self._shuffle(DECK)
        self.drawn = HAND_SIZE * self.seats
        self.dealt = [self.pile[at : at + HAND_SIZE] for at in range(0, self.drawn, HAND_SIZE)]
        self.hands = [bytes(cards) for cards in self.dealt]
        if self.rules.opening_wild == "discard":
            while RANK[self.pile[self.drawn]] >= WILD:
                self.discards.append(self.pile[self.drawn])
                self.drawn += 1
        while RANK[self.pile[self.drawn]] == WILD_DRAW_FOUR:
            self._shuffle(self.pile[self.drawn :])
        self.top = self.pile[self.drawn]
        self.drawn += 1
        self.color = COLOR[self.top]
        self.picking = self.color == NO_COLOR and self.rules.wild_sets_color
        self.log += bytes((events.START, self.first, self.top))

    def _shuffle(self, cards: Sequence[int]) -> None:
        self.pile = self._dealer.shuffle(cards)
        self.drawn = 0
        """How far into `pile` the game is."""
        self.shuffles.append(self.pile)
        self.log += _SHUFFLED

    def _fault_in(self, answer: int) -> str:
        hand = self.hands[self.turn]
        if self.picking:
            return "bad_color"
        if answer == DRAW:
            return "drew_with_playable_card"
        if not 0 <= answer < len(hand):
            return "bad_index"
        return "illegal_wild_draw_four" if self.fits[hand[answer]] else "card_mismatch"

    def _move(self, move: int) -> None:
        """Play a card or decline to, legally. When skipping, go on while the moves are forced.

        A tournament spends most of its time in this loop, so it calls as little as it can.
        """
        hands, log, moves = self.hands, self.log, self.moves
        seat = self.turn
        hand = hands[seat]
        while True:
            moves.append(move)
            if move == DRAW:
                log += _DECLINED[seat]
                if self.has_drawn:
                    steps = 1
                else:
                    self._draw(seat)
                    self.has_drawn = True
                    steps = self._steps_after_draw
            else:
                card = hand[move]
                hands[seat] = hand = hand.replace(_AS_HAND[card], b"")
                self.discards.append(self.top)
                self.top = card
                log += _PLAYED[seat][card]
                if RANK[card] < SKIP and hand:
                    self.color = COLOR[card]
                    steps = 1
                elif not (steps := self._after_special_card()):
                    return
            if steps:  # The same as `_pass_turn`.
                self.has_drawn = False
                self.turn = seat = (seat + steps * self.direction) % self.seats
                self.turns += 1
                if self.turns >= self._turn_limit:
                    self._finish()
                    return
            if not self._skipping:
                return
            hand = hands[seat]
            answers = legal_answers(hand, self._marks[self.color][self.top], self._must_play)
            if len(answers) > 1:
                return
            move = answers[0]

    def _move_if_forced(self) -> None:
        if self._skipping and self.turn != OVER and len(answers := self.answers()) == 1:
            self._move(answers[0])

    def _after_special_card(self) -> int:
        """An action, a wild or a last card was played. Returns as `_take_effect` does."""
        if RANK[self.top] >= WILD and self.rules.wild_sets_color:
            self.picking = bool(self.hands[self.turn]) or self.rules.color_after_last_card
            if self.picking:
                return 0
        self.color = COLOR[self.top]
        return self._take_effect()

    def _pick(self, color: int) -> None:
        self.moves.append(color)
        self.picking = False
        self.color = color
        if len(self.moves) == 1:
            self.log += bytes((events.OPENING_PICK, self.turn, color))
        else:
            self.log += bytes((events.PICK, self.turn, color))
            if steps := self._take_effect():
                self._pass_turn(steps)
        self._move_if_forced()

    def _take_effect(self) -> int:
        """Carry out the top card. Returns how many seats the turn moves on, or 0 for none."""
        rank = RANK[self.top]
        if not self.hands[self.turn]:
            self.winners = (self.turn,)
            self._finish()
            return 0
        if rank == WILD:
            return 1
        if rank >= DRAW_TWO:
            victim = (self.turn + self.direction) % self.seats
            for _ in range(2 if rank == DRAW_TWO else 4):
                self._draw(victim)
            return 2 if self.rules.penalty_costs_turn else 1
        if not self.rules.skip_and_reverse_act:
            return 1
        if rank == REVERSE and not (self.seats == 2 and self.rules.reverse_skips_with_two):
            self.direction = -self.direction
            return 1
        return 2

    def _draw(self, seat: int) -> None:
        if self.drawn == len(self.pile):
            if not self.discards:
                return
            self._shuffle(self.discards)
            self.discards = []
        if self._dealer.stacks:
            self._dealer.before_draw(self, seat)
        card = self.pile[self.drawn]
        self.drawn += 1
        self.hands[seat] += _AS_HAND[card]
        self.log += _DREW[seat]
        own_draws = self._own_draws[seat]
        own_draws.append(len(self.log))
        own_draws.append(card)

    def _pass_turn(self, steps: int) -> None:
        self.has_drawn = False
        self.turn = (self.turn + steps * self.direction) % self.seats
        self.turns += 1
        if self.turns >= self._turn_limit:
            self._finish()

    def _finish(self) -> None:
        self.turn = OVER
