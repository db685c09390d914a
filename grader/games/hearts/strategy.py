"""Compares a PredictableRobot's plays with every accepted reading of the handout.

"Highest" and "lowest" may go by points or by rank, and the suit order may come before or after
rank. Each of the strategy's five rules may be read its own way, but the same way every time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grader.games.hearts.cards import DECK, OF_SUIT, POINTS, RANK, SUIT, members
from grader.games.hearts.choices import RobotChoice
from grader.games.hearts.robots import cannot_win
from grader.games.hearts.tricks import SEATS

LEAD, DUCK, DISCARD, OVERTAKE, TAKE = "lead", "duck", "discard", "overtake", "take"
RULES = {
    LEAD: "Leading: the lowest card",
    DUCK: "Following suit: the highest card that cannot win",
    DISCARD: "Unable to follow suit: the highest card",
    OVERTAKE: "Every card would beat the best so far, and someone plays later: the lowest",
    TAKE: "Every card would win, and it plays last: the highest",
}
OCCASIONS = {
    LEAD: "leading",
    DUCK: "able to lose the trick",
    DISCARD: "discarding",
    OVERTAKE: "forced above the best card",
    TAKE: "playing last",
}
WANTS_LOWEST = (LEAD, OVERTAKE)
_MOST_WEIGHED = 500

_KEYS = {"points": POINTS, "rank": RANK, "suit": SUIT}
_ORDERS = (
    ("points", "rank", "suit"),
    ("points", "suit", "rank"),
    ("suit", "points", "rank"),
    ("rank", "suit"),
    ("suit", "rank"),
)
# "Clubs, diamonds, spades, hearts" may be a preference, or a ranking from either end. These say
# whether clubs come first for the highest card, and for the lowest. Never is not a reading.
_SUIT_DIRECTIONS = ((True, True), (False, True), (True, False))


@dataclass(frozen=True)
class Reading:
    """One way to pick a card under one rule."""

    order: tuple[str, ...]
    lowest: bool
    clubs_first: bool

    def pick(self, cards: int) -> int:
        return min(members(cards), key=self._preference.__getitem__)

    @cached_property
    def _preference(self) -> list[list[int]]:
        def sign(key: str) -> int:
            return 1 if (self.clubs_first if key == "suit" else self.lowest) else -1

        return [[sign(key) * _KEYS[key][card] for key in self.order] for card in DECK]

    def __str__(self) -> str:
        suit = f"suit ({'clubs' if self.clubs_first else 'hearts'} first)"
        keys = ", then ".join(suit if key == "suit" else key for key in self.order)
        return f"{'lowest' if self.lowest else 'highest'} by {keys}"


READINGS = {
    rule: [
        Reading(order, rule in WANTS_LOWEST, first) for order in _ORDERS for first in (True, False)
    ]
    for rule in RULES
}


class Departure(NamedTuple):
    place: int
    """Among the choices that were compared."""
    expected: int
    """The card that the reading picks."""


@dataclass
class Agreement:
    """How the robot's choices under one rule compare with the reading that fits them best."""

    reading: Reading
    tried: int
    departures: list[Departure]


def rule_for(choice: RobotChoice) -> tuple[str, int]:
    """The rule that decides a play, and the cards that it picks among."""
    if not choice.trick:
        return LEAD, choice.legal
    if not choice.legal & OF_SUIT[SUIT[choice.best]]:
        return DISCARD, choice.legal
    if losers := cannot_win(choice.legal, choice.best):
        return DUCK, losers
    return TAKE if len(choice.trick) == SEATS - 1 else OVERTAKE, choice.legal


def compare(choices: Sequence[RobotChoice]) -> dict[str, Agreement]:
    """By rule. Passes, and plays that the rules of the game force, are left out."""
    cases: dict[str, list[tuple[int, int, int]]] = {rule: [] for rule in RULES}
    for place, choice in enumerate(choices):
        if choice.trick is not None and choice.is_free:
            rule, cards = rule_for(choice)
            cases[rule].append((place, cards, choice.chosen))

    def fits(rule: str, clubs_first: bool) -> Iterator[Agreement]:
        for reading in (each for each in READINGS[rule] if each.clubs_first == clubs_first):
            departures = []
            for place, cards, chosen in cases[rule]:
                expected = reading.pick(cards)
                if chosen != 1 << expected:
                    departures.append(Departure(place, expected))
            yield Agreement(reading, len(cases[rule]), departures)

    best = {
        (rule, clubs_first): min(fits(rule, clubs_first), key=lambda fit: len(fit.departures))
        for rule in RULES
        for clubs_first in (True, False)
    }
    # Each rule has its own order of keys, but the suit order's direction is shared among them.
    wholes = [
        {rule: best[rule, for_lowest if rule in WANTS_LOWEST else for_highest] for rule in RULES}
        for for_highest, for_lowest in _SUIT_DIRECTIONS
    ]
    return min(wholes, key=lambda whole: sum(len(fit.departures) for fit in whole.values()))


def clearest(rule: str, agreement: Agreement, choices: Sequence[RobotChoice]) -> Departure:
    """The departure to show: wrong under the plainest reading, and under as many more as can be."""
    lowest = rule in WANTS_LOWEST
    plainest = Reading(("rank", "suit") if lowest else _ORDERS[0], lowest, clubs_first=True)

    def doubt(departure: Departure) -> tuple[int, ...]:
        choice = choices[departure.place]
        plain = plainest.pick(rule_for(choice)[1])
        return (
            choice.chosen == 1 << plain,
            len(_readings_of(rule, choice)),
            plain != departure.expected,
            choice.hand.bit_count(),
            choice.move,
        )

    place, expected = min(agreement.departures[:_MOST_WEIGHED], key=doubt)
    plain = plainest.pick(rule_for(choices[place])[1])
    return Departure(place, expected if choices[place].chosen == 1 << plain else plain)


def contradiction(
    rule: str, shown: RobotChoice, choices: Sequence[RobotChoice]
) -> RobotChoice | None:
    """Where some readings explain `shown`, another play that none of those explains."""
    readings = _readings_of(rule, shown)
    for choice in sorted(choices, key=lambda choice: choice.legal.bit_count()) if readings else ():
        if choice.trick is not None and choice.is_free:
            its_rule, cards = rule_for(choice)
            if its_rule == rule and all(choice.chosen != 1 << r.pick(cards) for r in readings):
                return choice
    return None


def _readings_of(rule: str, choice: RobotChoice) -> list[Reading]:
    """Those under which the play is right."""
    cards = rule_for(choice)[1]
    return [r for r in READINGS[rule] if choice.chosen == 1 << r.pick(cards)]
