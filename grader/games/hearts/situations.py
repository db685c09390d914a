"""The kinds of decision that share a robot's legality marks."""

from grader.games.hearts.cards import ALL_HEARTS, OF_SUIT, SUIT
from grader.games.hearts.tricks import Tricks

PASSING = "pass"
LEAD_UNBROKEN = "lead_unbroken"
LEAD_ONLY_HEARTS = "lead_only_hearts"
LEAD_BROKEN = "lead_broken"
FOLLOW = "follow"
DISCARD_FIRST = "discard_first"
DISCARD = "discard"

TITLES = {
    PASSING: "passing",
    LEAD_UNBROKEN: "leading before hearts are broken",
    LEAD_ONLY_HEARTS: "leading with only hearts, before they are broken",
    LEAD_BROKEN: "leading after hearts are broken",
    FOLLOW: "following suit",
    DISCARD_FIRST: "holding no club on the first trick",
    DISCARD: "unable to follow suit on a later trick",
}


def classify(tricks: Tricks) -> str:
    """The situation of the seat that must play."""
    hand = tricks.hands[tricks.turn]
    if not tricks.trick:
        if tricks.broken:
            return LEAD_BROKEN
        return LEAD_UNBROKEN if hand & ~ALL_HEARTS else LEAD_ONLY_HEARTS
    if hand & OF_SUIT[SUIT[tricks.best]]:
        return FOLLOW
    return DISCARD if tricks.completed else DISCARD_FIRST
