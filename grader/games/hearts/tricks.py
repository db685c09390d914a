"""The play of one hand: whose turn it is, which cards are legal, and who takes each trick."""

from grader.games.hearts.cards import (
    ALL_HEARTS,
    ALL_POINTS,
    OF_SUIT,
    POINT_CARDS,
    POINTS,
    SUIT,
    TWO_OF_CLUBS,
)
from grader.games.hearts.rules import HeartsRules

SEATS = 4
HAND_SIZE = 13


class Tricks:
    """Sets of cards are masks. `play` trusts its caller to have consulted `legal`."""

    def __init__(self, rules: HeartsRules, hands: list[int]) -> None:
        self.hands = hands
        self.turn = next(seat for seat, hand in enumerate(hands) if hand >> TWO_OF_CLUBS & 1)
        self.legal = 1 << TWO_OF_CLUBS
        self.trick: list[int] = []
        self.best = TWO_OF_CLUBS
        self.taker = self.turn
        """Who played `best`, the card that leads the current trick or took the last one."""
        self.completed = 0
        self.broken = False
        self.points = [0] * SEATS
        self.played = 0
        self.lacks = [0] * SEATS
        """For each seat, all the cards of the suits that it has failed to follow."""
        self.plays = bytearray()
        """Every play so far, as `seat << 6 | card`."""
        self._breakers = POINT_CARDS if rules.queen_breaks_hearts else ALL_HEARTS
        self._barred_at_first = 0 if rules.points_on_first_trick else POINT_CARDS

    def play(self, card: int) -> None:
        seat, trick, bit = self.turn, self.trick, 1 << card
        self.hands[seat] ^= bit
        self.played |= bit
        self.plays.append(seat << 6 | card)
        if bit & self._breakers:
            self.broken = True
        if not trick:
            self.best, self.taker = card, seat
        elif SUIT[card] != SUIT[self.best]:
            self.lacks[seat] |= OF_SUIT[SUIT[self.best]]
        elif card > self.best:
            self.best, self.taker = card, seat
        trick.append(card)
        if len(trick) < SEATS:
            self.turn = (seat + 1) % SEATS
            hand = self.hands[self.turn]
            if following := hand & OF_SUIT[SUIT[self.best]]:
                self.legal = following
            elif self.completed:
                self.legal = hand
            else:
                self.legal = (hand & ~self._barred_at_first) or hand
            return
        self.turn = self.taker
        self.points[self.taker] += sum([POINTS[taken] for taken in trick])
        self.trick = []
        self.completed += 1
        hand = self.hands[self.turn]
        self.legal = hand if self.broken else ((hand & ~ALL_HEARTS) or hand)

    def objection(self, card: int) -> str:
        """The fault code for a card that is not legal."""
        hand = self.hands[self.turn]
        if not hand >> card & 1:
            return "card_not_in_hand"
        if not self.played:
            return "two_of_clubs_must_lead"
        if not self.trick:
            return "led_hearts_unbroken"
        return "did_not_follow_suit" if hand & OF_SUIT[SUIT[self.best]] else "points_on_first_trick"

    def scores(self) -> list[int]:
        """What the finished hand adds to each score."""
        if ALL_POINTS in self.points:
            return [ALL_POINTS - taken for taken in self.points]
        return list(self.points)
