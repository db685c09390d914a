"""The rest of the Hearts assignment, and the replay of a team's log in the handout's form.

The handout's example leaves some things open, and each is accepted: other lines between its own,
hands listed from any seat, no line for the forced two of clubs, and a score that is the hand's or
the game's.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations

from grader.games.base import IllegalMove
from grader.games.hearts.bots import LINE_UP
from grader.games.hearts.cards import LONG_NAME, TWO_OF_CLUBS, Card, spelled, to_cards
from grader.games.hearts.engine import GameEngine, Phase
from grader.games.hearts.interface import INTERFACE, robot_name
from grader.games.hearts.rules import HeartsRules
from grader.games.hearts.tricks import HAND_SIZE, SEATS
from grader.games.project import LogReplay, PlayerType, Project
from grader.text import count

_CARD = "[2-9TJQKA][CDSH]"
_FORMS = {
    "dealer": re.compile(r"Dealer is (?P<who>.+) \(\d\)"),
    "holds": re.compile(rf"(?P<who>[^:]+): ?(?P<cards>{_CARD}(?: {_CARD}){{{HAND_SIZE - 1}}})"),
    "passes": re.compile(rf"(?P<who>.+) passes (?P<cards>{_CARD}(?: {_CARD})*) (?:to )?(?P<to>.+)"),
    "plays": re.compile(rf"(?P<who>.+) plays (?P<cards>{'|'.join(LONG_NAME)})"),
    "score": re.compile(r"(?P<who>.+)'s score: (?P<to>-?\d{1,4})"),
}
_LONGEST_LINE = 200
_OBJECTIONS = {
    "out_of_turn": "it is another player's turn",
    "card_not_in_hand": "the player does not hold that card",
    "passed_card_not_in_hand": "the player does not hold those cards",
    "two_of_clubs_must_lead": "the two of clubs must lead",
    "did_not_follow_suit": "the player holds a card of the suit led",
    "led_hearts_unbroken": "hearts are not broken, and the player holds another suit",
    "points_on_first_trick": "points may not go on the first trick",
    "bad_pass": "a pass is three different cards",
    "already_passed": "the player has already passed",
}
_DUE = {Phase.DEALING: "a deal", Phase.PASSING: "a pass", Phase.PLAYING: "a play"}


def hearts_project(rules: HeartsRules) -> Project:
    line_up = tuple(
        PlayerType(robot_name(role.name), role.class_pattern, LINE_UP.count(role.name))
        for role in INTERFACE.roles
    )
    return Project("hearts.game.GameEngine", 10_000, line_up, partial(replay, rules))


@dataclass(frozen=True)
class _LogEntry:
    line: int
    kind: str
    who: str
    cards: list[Card]
    to: str
    """Who gets the pass, or the score."""


def replay(rules: HeartsRules, messages: Sequence[str]) -> LogReplay:
    entries = list(_entries(messages))
    kinds = {entry.kind for entry in entries}
    names = list(dict.fromkeys(entry.who for entry in entries if entry.kind == "holds"))[:SEATS]
    movers = [entry.who for entry in entries if entry.kind == "plays"][:SEATS]
    if kinds != set(_FORMS) or len(names) < SEATS or not set(movers) <= set(names):
        return LogReplay("other_form")
    # The log does not say who sits where, so the seating that gets furthest is the one.
    seatings = [(names[0], *others) for others in permutations(names[1:])]
    return max((_LogReferee(rules, seating).read(entries) for seating in seatings), key=_progress)


def _progress(found: LogReplay) -> tuple[bool, int]:
    return found.outcome == "replayed", found.line


def _entries(messages: Sequence[str]) -> Iterator[_LogEntry]:
    for number, message in enumerate(messages, 1):
        text = " ".join(message.split())
        for kind, form in _FORMS.items() if len(text) <= _LONGEST_LINE else ():
            if found := form.fullmatch(text):
                parts = found.groupdict()
                named = parts.get("cards", "")
                cards = to_cards([named] if kind == "plays" else named)
                yield _LogEntry(number, kind, parts["who"].strip(), cards, parts.get("to", ""))
                break


class _LogReferee:
    def __init__(self, rules: HeartsRules, seating: Sequence[str]) -> None:
        self._names = seating
        self._engine = GameEngine(rules=rules)
        self._engine.start_game(0)
        self._dealt: dict[int, list[Card]] = {}
        """The hands so far, while a deal is being read."""

    def read(self, entries: Sequence[_LogEntry]) -> LogReplay:
        engine, line = self._engine, 0
        for entry in entries:
            if engine.phase is Phase.GAME_OVER and entry.kind != "score":
                break
            line = entry.line
            try:
                self._follow(entry)
            except IllegalMove as error:
                reason = _OBJECTIONS.get(error.code) or f"{_DUE[engine.phase]} is due"
                return LogReplay("refused", line, reason)
            except ValueError as error:
                return LogReplay("refused", line, str(error))
        scores = ", ".join(f"{n} {s}" for n, s in zip(self._names, engine.scores, strict=True))
        if engine.phase is Phase.GAME_OVER:
            return LogReplay("replayed", line, f"{count(engine.hands_dealt, 'hand')}: {scores}")
        return LogReplay("unfinished", line, f"in hand {engine.hands_dealt}, at {scores}")

    def _follow(self, entry: _LogEntry) -> None:
        engine = self._engine
        if entry.kind == "dealer" or entry.who not in self._names:
            return  # A move that is lost this way shows at the next one.
        seat = self._names.index(entry.who)
        if entry.kind == "holds":
            self._hold(seat, entry.cards)
        elif entry.kind == "passes":
            self._pass(seat, entry)
        elif entry.kind == "plays":
            is_opening = engine.legal_cards() == [TWO_OF_CLUBS] and not engine.current_trick()
            if is_opening and engine.to_move() != [seat] and entry.cards != [TWO_OF_CLUBS]:
                engine.play(engine.to_move()[0], TWO_OF_CLUBS)
            engine.play(seat, entry.cards[0])
        elif engine.phase in (Phase.DEALING, Phase.GAME_OVER) and engine.hands_dealt:
            total, tricks = engine.scores[seat], engine.tricks
            if int(entry.to) not in (total, tricks.scores()[seat], tricks.points[seat]):
                added = tricks.scores()[seat]
                raise ValueError(f"the plays give {added} for the hand, and {total} in all")

    def _hold(self, seat: int, cards: list[Card]) -> None:
        engine = self._engine
        if engine.phase is Phase.DEALING:
            self._dealt[seat] = cards
            if len(self._dealt) == SEATS:
                if len({card for hand in self._dealt.values() for card in hand}) < len(LONG_NAME):
                    raise ValueError("a card was dealt twice")
                engine.deal_hands([self._dealt[each] for each in range(SEATS)])
                self._dealt = {}
        elif engine.phase is Phase.PLAYING:
            held = engine.hand(seat)
            if len(held) == HAND_SIZE and sorted(cards) != held:
                raise ValueError(f"the deal and the passes give the player {spelled(held)}")

    def _pass(self, seat: int, entry: _LogEntry) -> None:
        engine = self._engine
        engine.pass_cards(seat, entry.cards)
        receiver = self._names[engine.receiver(seat)]
        if entry.to in self._names and entry.to != receiver:
            raise ValueError(f"in hand {engine.hands_dealt} that pass goes to {receiver}")
