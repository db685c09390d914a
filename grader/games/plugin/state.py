"""The class that a game's author extends."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import ConfigDict

from grader.games.base import Face
from grader.games.plugin.bugs import Unsound
from grader.games.plugin.cards import STANDARD_DECK
from grader.yamlfile import Settings

PlayerT = TypeVar("PlayerT")
T = TypeVar("T")

Seat = Annotated[int, "seat"]
"""A seat's number, from 0. Players get an int; replays show the name of whoever sits there."""


class Rules(Settings):
    """A game's rule options, which a rubric sets under `rules`. Each needs a default."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class Examples(list[T]):
    """From `legal_actions`: some legal answers, where there are too many to list.

    `why_illegal` then judges every answer.
    """


class State(ABC, Generic[PlayerT]):
    """One game in progress, among players with the interface `PlayerT`.

    A subclass's docstring is the rules that students are given, in Markdown.
    """

    title: ClassVar[str]
    table_sizes: ClassVar[Sequence[int]]
    deck: ClassVar[Sequence[Any]] = STANDARD_DECK
    """Every card, with its duplicates. A card is an enum, a NamedTuple or a frozen dataclass."""
    bots: ClassVar[Sequence[type]] = ()
    """Classes that implement the player interface, weakest first. `random` is always added."""
    sides: ClassVar[int | None] = None
    """In a game of partnerships, how many there are. Seat n plays for side `n % sides`."""
    most_decisions: ClassVar[int] = 10_000
    """A game that takes more is taken to be endless."""

    rules: Rules
    seats: int
    """How many are playing."""
    first: int
    """The seat that the tournament wants to move first."""
    turn: int
    """The seat that must answer. It starts as `first`."""
    hands: list[list[Any]]
    """Each seat's cards. They start empty."""
    stock: list[Any]
    """The face-down cards, top first. It starts as the shuffled deck."""
    everyone: PlayerT
    """Call a notification on this to send it to every seat."""
    players: Sequence[PlayerT]
    """Call a notification on one of these to send it to that seat alone."""
    shuffled: Callable[[Iterable[Any]], list[Any]]
    """A shuffled copy. It is the only source of chance, so that every game can be replayed."""
    _result: tuple[list[int], list[int]] | None
    """The winners and the points, once `end` has been called."""
    _reveals: list[tuple[list[Any], int | None]]

    @abstractmethod
    def deal(self) -> None:
        """Set the game up, as far as its first decision."""

    @abstractmethod
    def ask(self, player: PlayerT) -> object:
        """Call the decision that is due on `player`, with what seat `turn` may see."""

    @abstractmethod
    def legal_actions(self) -> Sequence[Any]:
        """Every legal answer to that decision, or `Examples` of them."""

    @abstractmethod
    def apply(self, action: Any) -> None:
        """Make a legal move, and go on to the next decision or call `end`."""

    def why_illegal(self, action: Any) -> str | None:
        """The rule that an answer breaks, in the same words each time. None if it breaks none."""
        return None

    def situation(self) -> str | None:
        """The kind of position, in a few words. A decision's situations share its marks."""
        return None

    def stacked_decks(self) -> Iterable[Sequence[Any]]:
        """Cards to put on top of the first shuffle, for situations that fair deals seldom give.

        It is called before `deal`, and may use `rules`, `seats` and `first`.
        """
        return ()

    def center(self) -> Sequence[Any]:
        """The cards that a replay shows in the middle of the table."""
        return ()

    def hidden_from(self, seat: int) -> Iterable[Any]:
        """The cards that `seat` cannot see. `grader test-game` checks that none is shown to it."""
        others = (card for other, hand in enumerate(self.hands) if other != seat for card in hand)
        return [*self.stock, *others]

    @staticmethod
    def face(card: Any) -> Face | None:
        """How to draw a card. None draws a standard card as usual, and any other as its name."""
        return None

    def draw(self, count: int) -> list[Any]:
        """Take cards from the top of the stock: `count`, or as many as are left."""
        drawn = self.stock[: max(count, 0)]
        del self.stock[: len(drawn)]
        return drawn

    def reveal(self, cards: Iterable[Any], to: int | None = None) -> None:
        """Declare that the rules show these cards, though they stay in a hand or in the stock.

        They are shown to everyone or `to` one seat, until they are shuffled. This sends nothing.
        It tells `grader test-game` that the notification which names them is no leak.
        """
        self._reveals.append((list(cards), to))

    def end(self, winners: Iterable[int] | None = None, points: Iterable[int] = ()) -> None:
        """End the game. `points` is by seat, and more is better. By default the most points win.

        With `sides`, give the points by side, and a winner's partners win too.
        The first call decides, and the rest of `apply` still runs.
        """
        seats, sides, given = range(self.seats), self.sides or self.seats, list(points)
        if len(given) not in (0, sides, self.seats) or not all(isinstance(n, int) for n in given):
            each = "side" if self.sides else "seat"
            raise Unsound(f"`points` must be an int for each {each}, not {given!r:.80}")
        by_seat = [int(given[seat % len(given)]) for seat in seats if given]
        if winners is None:
            winners = [seat for seat, own in enumerate(by_seat) if own == max(by_seat)]
        if not isinstance(winners, Iterable) or not set(winners := list(winners)) <= set(seats):
            raise Unsound(f"`winners` must be a list of seats, not {winners!r:.80}")
        won = {seat % sides for seat in winners}
        self._result = self._result or ([seat for seat in seats if seat % sides in won], by_seat)
