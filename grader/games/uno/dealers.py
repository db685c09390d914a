"""Where a table's shuffles come from: chance, a record, or the fuzzer."""

from collections.abc import Sequence
from random import Random
from typing import Any

from grader.games.uno.cards import DECK, from_names
from grader.games.uno.loops import sorted_by_keys

_KEY_BYTES = 4 * len(DECK)


class Dealer:
    """Shuffles fairly."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.stacks = False
        """Whether to call `before_draw` and `before_answer`, each with the `UnoState`."""

    def shuffle(self, cards: Sequence[int]) -> list[int]:
        """The cards in their new order, top first."""
        return sorted_by_keys(cards, self.rng.randbytes(_KEY_BYTES))

    def before_draw(self, table: Any, seat: int) -> None:
        """A chance to reorder the cards that nobody has seen, as if shuffled that way."""

    def before_answer(self, table: Any, answer: int) -> int:
        """A chance to watch each decision. Returns the move to make."""
        return answer


class RecordedDealer(Dealer):
    """Repeats the shuffles of a recorded game."""

    def __init__(self, shuffles: Sequence[Sequence[str]]) -> None:
        super().__init__(Random(0))
        self._shuffles = iter(shuffles)

    def shuffle(self, cards: Sequence[int]) -> list[int]:
        order = from_names(next(self._shuffles, ()), cards)
        if len(order) != len(cards):
            raise ValueError("a shuffle is missing or has lost cards")
        return order
