"""A game as lines of standard logging, and the way back from those lines to the scores."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence

from grader.games.base import IllegalMove
from grader.games.hearts import events
from grader.games.hearts.cards import LONG_NAME, Card, spelled, to_cards
from grader.games.hearts.engine import GameEngine
from grader.games.hearts.rules import HeartsRules
from grader.games.hearts.tricks import SEATS
from grader.text import count

LOGGER = "grader.hearts"
LINE_FORMAT = "%(levelname)s - %(message)s"
"""The handout's, for a `logging.Formatter`."""
FORMAT = 1

_NEW_GAME = re.compile(r"New game of Hearts \(log format (\d+)\)")
_SEAT = re.compile(r"Seat [0-3] is (.+)")
_OPTION = re.compile(r"Option (\w+) is (on|off)")
_DEALER = re.compile(r"Dealer is .+ \(([0-3])\)")


class GameLog:
    """An observer that logs at INFO all that is needed to replay a game with real cards."""

    def __init__(self, players: Sequence[str], logger: logging.Logger | None = None) -> None:
        self._players = players
        self._logger = logger or logging.getLogger(LOGGER)

    def __call__(self, event: events.Event) -> None:
        if self._logger.isEnabledFor(logging.INFO):
            for line in describe(event, self._players):
                self._logger.info("%s", line)


def describe(event: events.Event, players: Sequence[str]) -> Iterator[str]:
    """The log's lines for one event."""
    match event:
        case events.GameStarted(_, rules):
            yield f"New game of Hearts (log format {FORMAT})"
            yield from (f"Seat {seat} is {name}" for seat, name in enumerate(players))
            yield from (f"Option {name} is {'on' if on else 'off'}" for name, on in rules)
        case events.HandDealt(dealer, hands):
            yield f"Dealer is {players[dealer]} ({dealer})"
            yield "Deck shuffled"
            yield from _holdings(hands, players)
        case events.CardsPassed(seat, cards, receiver):
            yield f"{players[seat]} passes {spelled(cards)} {players[receiver]}"
        case events.PassesReceived(hands):
            yield from _holdings(hands, players)
        case events.CardPlayed(seat, card):
            yield f"{players[seat]} plays {LONG_NAME[card]}"
        case events.TrickTaken(seat, _, points):
            yield f"{players[seat]} takes the trick with {count(points, 'point')}"
        case events.HandScored(_, scores, moon_shooter):
            if moon_shooter is not None:
                yield f"{players[moon_shooter]} shoots the moon"
            yield from (f"{name}'s score: {scores[seat]}" for seat, name in enumerate(players))
        case events.GameEnded(winners, _):
            yield from (f"{players[seat]} wins" for seat in winners)


def replay_log(log: str | Iterable[str]) -> list[GameEngine]:
    """Replay a log's text or lines. Returns an engine for each game, as the log leaves it.

    A line may have a prefix that ends in "INFO - ". Lines that are not a game's are skipped.
    Raises ValueError, with the line's number, at an illegal move or a score that does not add up.
    """
    games: list[_LoggedGame] = []
    for number, line in enumerate(log.splitlines() if isinstance(log, str) else log, 1):
        text = line.strip("\ufeff \t\r\n").split("INFO - ", 1)[-1]
        try:
            if found := _NEW_GAME.fullmatch(text):
                if int(found[1]) > FORMAT:
                    raise ValueError("a newer cardgrader wrote it. Upgrade to replay it")
                games.append(_LoggedGame())
            elif games:
                games[-1].read(text)
        except (ValueError, IllegalMove) as error:
            reason = error.code.replace("_", " ") if isinstance(error, IllegalMove) else error
            raise ValueError(f"Line {number} of the log cannot be replayed: {reason}") from error
    engines = [game.engine for game in games if game.engine]
    if not engines:
        raise ValueError("The log holds no game. Give it one that GameLog wrote, from its start.")
    return engines


class _LoggedGame:
    def __init__(self) -> None:
        self.engine: GameEngine | None = None
        self._players: list[str] = []
        self._options: dict[str, bool] = {}
        self._dealt: list[list[Card]] | None = None
        """The hands so far, while a deal is being read."""

    def read(self, text: str) -> None:
        if dealer := _DEALER.fullmatch(text):
            if self.engine is None:
                self.engine = GameEngine(self._players, HeartsRules.model_validate(self._options))
                self.engine.start_game(int(dealer[1]))
            self._dealt = []
        elif self.engine:
            for seat, name in enumerate(self._players):
                if text.startswith(name):
                    self._read_move(self.engine, seat, text.removeprefix(name))
        elif seated := _SEAT.fullmatch(text):
            self._players.append(seated[1])
        elif option := _OPTION.fullmatch(text):
            self._options[option[1]] = option[2] == "on"

    def _read_move(self, engine: GameEngine, seat: int, text: str) -> None:
        if (found := re.fullmatch(r":(\w\w(?: \w\w)*)", text)) and self._dealt is not None:
            self._dealt.append(to_cards(found[1]))
            if len(self._dealt) == SEATS:
                engine.deal_hands(self._dealt)
                self._dealt = None
        elif found := re.fullmatch(r" passes (\w\w \w\w \w\w) .+", text):
            engine.pass_cards(seat, found[1])
        elif found := re.fullmatch(r" plays (\w+ of \w+)", text):
            engine.play(seat, found[1])
        elif (found := re.fullmatch(r"'s score: (\d+)", text)) and (
            int(found[1]) != engine.scores[seat]
        ):
            raise ValueError(f"the plays give a score of {engine.scores[seat]}, not {found[1]}")


def _holdings(hands: Sequence[Sequence[int]], players: Sequence[str]) -> Iterator[str]:
    return (f"{name}:{spelled(hand)}" for name, hand in zip(players, hands, strict=True))
