"""What a `GameEngine` tells its observers. Seats are numbers, and index `GameStarted.players`."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.games.hearts.cards import Card
from grader.games.hearts.rules import HeartsRules


@dataclass(frozen=True)
class GameStarted:
    players: tuple[str, ...]
    rules: HeartsRules


@dataclass(frozen=True)
class HandDealt:
    dealer: int
    hands: tuple[tuple[Card, ...], ...]


@dataclass(frozen=True)
class CardsPassed:
    seat: int
    cards: tuple[Card, ...]
    receiver: int


@dataclass(frozen=True)
class PassesReceived:
    hands: tuple[tuple[Card, ...], ...]


@dataclass(frozen=True)
class CardPlayed:
    seat: int
    card: Card


@dataclass(frozen=True)
class TrickTaken:
    seat: int
    cards: tuple[Card, ...]
    points: int


@dataclass(frozen=True)
class HandScored:
    added: tuple[int, ...]
    scores: tuple[int, ...]
    moon_shooter: int | None


@dataclass(frozen=True)
class GameEnded:
    winners: tuple[int, ...]
    scores: tuple[int, ...]


Event = (
    GameStarted
    | HandDealt
    | CardsPassed
    | PassesReceived
    | CardPlayed
    | TrickTaken
    | HandScored
    | GameEnded
)
Observer = Callable[[Event], None]
