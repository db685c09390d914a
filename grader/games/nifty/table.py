"""The Uno referee, with points and with what a `GameState` needs to be told."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.games.nifty.interface import CALL_COLOR, PLAY
from grader.games.uno import events
from grader.games.uno.cards import COLORS, HAND_SIZE, RANK, SKIP, WILD, names
from grader.games.uno.dealers import Dealer
from grader.games.uno.rules import UnoRules
from grader.games.uno.table import UnoTable
from grader.results import Example, Record

# Events beyond Uno's. The adapter in `java/` numbers them the same way.
SCORE = 64  # seat, the next byte of its total, highest first
BURIED = 65  # 0, a card under the up card that nobody played

EMPTY_HAND = "pick_with_empty_hand"
_FORFEIT = bytes(rank if rank < SKIP else 20 if rank < WILD else 50 for rank in RANK)
_LARGEST_INT = 2**31 - 1


def forfeit(hands: Iterable[Iterable[int]]) -> int:
    """What the winner scores for the cards that the others hold."""
    return sum(_FORFEIT[card] for hand in hands for card in hand)


class GameState(NamedTuple):
    """What Java's `GameState` returns. Seats run from the next player to the one asked."""

    cards_held: list[int]
    scores: list[int]
    called_colors: list[str | None]
    played: list[str]

    @classmethod
    def of(cls, example: Example) -> "GameState":
        return cls(*(example.state[field] for field in cls._fields))


class NiftyTable(UnoTable):
    game = "nifty-uno"

    def __init__(
        self, rules: UnoRules, seats: int, first: int, dealer: Dealer, totals: Sequence[int] = ()
    ) -> None:
        super().__init__(rules, seats, first, dealer)
        self.totals = [min(total, _LARGEST_INT) for total in totals] or [0] * seats
        self.buried = self.shuffles[0][HAND_SIZE * seats : self.drawn - 1]
        """The wilds that were turned up and passed over."""

    def seating(self, seat: int) -> bytes:
        told = bytearray(super().seating(seat))
        for other, total in enumerate(self.totals):
            for byte in total.to_bytes(4, "big").lstrip(b"\0"):
                told.extend((SCORE, other, byte))
        for card in self.buried:
            told.extend((BURIED, 0, card))
        return bytes(told)

    def skip_forced_moves(self) -> bool:
        return False  # The Nifty adapter is asked one question at a time.

    def state(self) -> GameState:
        """As the seat whose turn it is sees it."""
        heard = events.split(self.log)
        called = {seat: COLORS[color] for kind, seat, color in heard if kind == events.PICK}
        steps = range(1, self.seats + 1)
        upcoming = [(self.turn + step * self.direction) % self.seats for step in steps]
        return GameState(
            [len(self.hands[seat]) for seat in upcoming],
            [self.totals[seat] for seat in upcoming],
            [called.get(seat) for seat in upcoming],
            names(self.discards),
        )

    def situation(self) -> str:
        return EMPTY_HAND if self.picking and not self.hands[self.turn] else super().situation()

    def example(self, answer: int | None = None) -> Example:
        example = super().example(answer)
        example.call = CALL_COLOR if self.picking else PLAY
        example.state.update(self.state()._asdict())
        return example

    def record(self, players: Sequence[str]) -> Record:
        record = super().record(players)
        record.state["totals"] = list(self.totals)
        return record

    def _finish(self) -> None:
        super()._finish()
        won = forfeit(self.hands)
        self.points = [won if seat in self.winners else 0 for seat in range(self.seats)]
