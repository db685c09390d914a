"""The Uno referee: one game, as a state machine with no I/O.

Invariants:
- The hands, the undrawn pile, the discards and the top card are always the 108 cards.
- `log` holds only what everyone may know. A seat's own draws are filled in as it is told.
- An illegal answer changes nothing but `moves`.
"""

from collections.abc import Sequence
from contextlib import suppress

from grader.games.base import OVER, IllegalMove, Table
from grader.games.uno import events, situations
from grader.games.uno.cards import (
    AS_WILD_DRAW_FOUR,
    COLOR,
    COLORS,
    DECK,
    DRAW_TWO,
    NAME,
    NO_COLOR,
    NO_FIT,
    RANK,
    REVERSE,
    SKIP,
    WILD,
    WILD_DRAW_FOUR,
    fit_table,
    names,
)
from grader.games.uno.dealers import Dealer, RecordedDealer
from grader.games.uno.rules import UnoRules
from grader.results import Example, Record

HAND_SIZE = 7
DRAW = -1
"""The answer that draws a card."""

# Events are made ahead, because a tournament sends hundreds of millions.
_PLAYED = [[bytes((events.PLAY, seat, card)) for card in DECK] for seat in range(10)]
_DREW = [bytes((events.DRAW, seat, events.HIDDEN)) for seat in range(10)]
_DEALT = [bytes((events.DEAL, 0, card)) for card in DECK]
# Players are promised a color, so where a wild sets none they are told the first.
_ASKED = [[bytes((events.ASK, color % 4, top)) for top in DECK] for color in range(5)]
_FORCED = [[bytes((events.ASK_FORCED + color % 4, at)) for at in DECK] for color in range(5)]
_AFTER = [(COLOR[card], fit_table(RANK[card], COLOR[card])) for card in DECK]
_ASKED_COLOR = bytes((events.ASK_COLOR, 0, 0))
_SHUFFLED = bytes((events.SHUFFLE, 0, 0))
_DO_NOT_BLOCK_DRAW_FOUR = bytes((NO_FIT, AS_WILD_DRAW_FOUR))


class UnoTable(Table):
    game = "uno"
    top: int
    color: int
    fits: bytes
    """How each card fits now; see `cards.fit_table`."""

    def __init__(self, rules: UnoRules, seats: int, first: int, dealer: Dealer) -> None:
        self.rules = rules
        self.seats = seats
        self.first = self.turn = first
        self.direction = 1
        self.turns = 0
        self.has_drawn = False
        self.picking = False
        """The seat whose turn it is owes a color, not a card."""
        self.moves: list[int] = []
        self.shuffles: list[list[int]] = []
        self.discards: list[int] = []
        """Under the top card."""
        self.log = bytearray()
        self._dealer = dealer
        # A seat's news is its outbox, where its private events go, then the log past `_told`.
        self._told = [0] * seats
        self._outboxes = [bytearray() for _ in range(seats)]
        self._seated = [False] * seats
        self._deal()

    def news(self, seat: int) -> bytes:
        outbox, log = self._outboxes[seat], self.log
        news = b"".join((outbox, log[self._told[seat] :]))
        self._told[seat] = len(log)
        del outbox[:]
        if self._seated[seat]:
            return news
        self._seated[seat] = True
        return self.seating(seat) + news

    def seating(self, seat: int) -> bytes:
        """What a seat is told before anything happens."""
        dealt = b"".join([_DEALT[card] for card in self.dealt[seat]])
        return bytes((events.SIT, seat, self.seats)) + dealt

    def question(self) -> bytes:
        asked = _ASKED_COLOR if self.picking else _ASKED[self.color][self.top]
        return self.news(self.turn) + asked

    def legal(self) -> list[int]:
        """The places of the cards that may be played now."""
        fits = self.hands[self.turn].translate(self.fits)
        if AS_WILD_DRAW_FOUR in fits and self._blocks_draw_four(fits):
            return [place for place, fit in enumerate(fits) if NO_FIT < fit < AS_WILD_DRAW_FOUR]
        return [place for place, fit in enumerate(fits) if fit]

    def answer(self, value: int) -> None:
        self.moves.append(value)
        if self.picking:
            self._pick(value)
            return
        seat = self.turn
        hand = self.hands[seat]
        if value == DRAW:
            if self.rules.must_play and hand.translate(self.fits).strip(b"\0"):
                raise IllegalMove("drew_with_playable_card")
            self._decline()
            return
        if not 0 <= value < len(hand):
            raise IllegalMove("bad_index")
        card = hand[value]
        rank = RANK[card]
        if not self.fits[card]:
            raise IllegalMove("card_mismatch")
        if rank == WILD_DRAW_FOUR and self._blocks_draw_four(hand.translate(self.fits)):
            raise IllegalMove("illegal_wild_draw_four")
        del hand[value]
        self.discards.append(self.top)
        self.top = card
        self.log += _PLAYED[seat][card]
        if rank < SKIP and hand:  # Most moves, so `_take_effect` and `_pass_turn` are written out.
            self.color, self.fits = _AFTER[card]
            self.has_drawn = False
            self.turns += 1
            self.turn = (seat + self.direction) % self.seats
            if self.turns >= self.rules.turn_limit:
                self._finish()
            return
        if rank >= WILD and self.rules.wild_sets_color:
            self.picking = bool(hand) or self.rules.color_after_last_card
        if not self.picking:
            self.color = COLOR[card]
            self._take_effect(rank)

    def hurry(self) -> None:
        if not self.rules.must_play:
            return
        hands, log, told, outboxes = self.hands, self.log, self._told, self._outboxes
        while (seat := self.turn) != OVER and not self.picking:
            fits = hands[seat].translate(self.fits).rstrip(b"\0")
            only = len(fits) - 1  # The last card that fits, or DRAW if none does.
            if only > 0 and fits.count(0) < only:
                return
            outbox = outboxes[seat]
            if told[seat] < len(log):
                outbox += log[told[seat] :]
                told[seat] = len(log)
            outbox += _FORCED[self.color][only + 1]
            outbox.append(self.top)
            if fits:
                self.answer(only)
            else:
                self.moves.append(DRAW)
                self._decline()

    def rewound(self, seat: int, heard: int) -> "UnoTable":
        dealer = RecordedDealer([names(pile) for pile in self.shuffles])
        table = UnoTable(self.rules, self.seats, self.first, dealer)
        for move in self.moves:
            if table.turn == seat and len(table.log) == heard * events.SIZE:
                break
            with suppress(IllegalMove):  # Only ever the last.
                table.answer(move)
        return table

    def situation(self) -> str:
        return situations.classify(self)

    def example(self, answer: int | None = None) -> Example:
        hand = names(self.hands[self.turn])
        example = Example(top=NAME[self.top], hand=hand, answer=answer, seats=self.seats)
        example.state["situation"] = self.situation()
        if self.picking:
            example.call = "pickColor"
            example.allowed = ", ".join(COLORS[:-1]) + f" or {COLORS[-1]}"
            example.answered = "" if answer is None else "no color"
            return example
        example.call = "makeChoice"
        example.color = COLORS[self.color % 4]
        example.legal = self.legal()
        allowed = [f"{place} ({hand[place]})" for place in example.legal]
        if not allowed or not self.rules.must_play:
            allowed.append("-1 (draw)")
        example.allowed = " or ".join(allowed)
        if answer == DRAW:
            example.answered = "-1 (draw)"
        elif answer is not None and 0 <= answer < len(hand):
            example.played, example.answered = [answer], f"{answer} ({hand[answer]})"
        elif answer is not None:
            example.answered = f"{answer} (no such card)"
        return example

    def record(self, players: Sequence[str]) -> Record:
        return Record(
            game=self.game,
            rules=self.rules.model_dump(mode="json"),
            players=list(players),
            first=self.first,
            shuffles=[names(pile) for pile in self.shuffles],
            moves=list(self.moves),
            winners=list(self.winners),
        )

    def _deal(self) -> None:
        self._shuffle(DECK)
        self.drawn = HAND_SIZE * self.seats
        self.dealt = [self.pile[at : at + HAND_SIZE] for at in range(0, self.drawn, HAND_SIZE)]
        self.hands = [bytearray(cards) for cards in self.dealt]
        if self.rules.opening_wild == "discard":
            while RANK[self.pile[self.drawn]] >= WILD:
                self.discards.append(self.pile[self.drawn])
                self.drawn += 1
        while RANK[self.pile[self.drawn]] == WILD_DRAW_FOUR:
            self._shuffle(self.pile[self.drawn :])
        self.top = self.pile[self.drawn]
        self.drawn += 1
        self.color = COLOR[self.top]
        self.fits = fit_table(RANK[self.top], self.color)
        self.picking = self.color == NO_COLOR and self.rules.wild_sets_color
        self.log += bytes((events.START, self.first, self.top))

    def _shuffle(self, cards: Sequence[int]) -> None:
        self.pile = self._dealer.shuffle(cards)
        self.drawn = 0
        """How far into `pile` the game is."""
        self.shuffles.append(self.pile)
        self.log += _SHUFFLED

    def _blocks_draw_four(self, fits: bytearray) -> bool:
        last_resort = self.rules.wild_draw_four == "last_resort"
        return last_resort and bool(fits.strip(_DO_NOT_BLOCK_DRAW_FOUR))

    def _decline(self) -> None:
        if not self.has_drawn:
            self._draw(self.turn)
            if self.rules.play_after_draw:
                self.has_drawn = True
                return
        self._pass_turn(1)

    def _pick(self, color: int) -> None:
        if not 0 <= color < len(COLORS):
            raise IllegalMove("bad_color")
        self.picking = False
        self.color = color
        if len(self.moves) == 1:
            self.log += bytes((events.OPENING_PICK, self.turn, color))
            self.fits = fit_table(WILD, color)
        else:
            self.log += bytes((events.PICK, self.turn, color))
            self._take_effect(RANK[self.top])

    def _take_effect(self, rank: int) -> None:
        if not self.hands[self.turn]:
            self.winners = (self.turn,)
            self._finish()
            return
        self.fits = fit_table(rank, self.color)
        if rank < SKIP or rank == WILD:
            self._pass_turn(1)
        elif rank >= DRAW_TWO:
            victim = (self.turn + self.direction) % self.seats
            for _ in range(2 if rank == DRAW_TWO else 4):
                self._draw(victim)
            self._pass_turn(2 if self.rules.penalty_costs_turn else 1)
        elif not self.rules.skip_and_reverse_act:
            self._pass_turn(1)
        elif rank == REVERSE and not (self.seats == 2 and self.rules.reverse_skips_with_two):
            self.direction = -self.direction
            self._pass_turn(1)
        else:
            self._pass_turn(2)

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
        self.hands[seat].append(card)
        log, outbox = self.log, self._outboxes[seat]
        log += _DREW[seat]
        outbox += log[self._told[seat] :]
        outbox[-1] = card
        self._told[seat] = len(log)

    def _pass_turn(self, steps: int) -> None:
        self.has_drawn = False
        self.turn = (self.turn + steps * self.direction) % self.seats
        self.turns += 1
        if self.turns >= self.rules.turn_limit:
            self._finish()

    def _finish(self) -> None:
        self.turn = OVER
