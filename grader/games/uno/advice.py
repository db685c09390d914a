"""Explains an Uno fault: the rule, and the likely mistake."""

from collections.abc import Sequence

from grader.games.base import Advice
from grader.results import Fault
from grader.submission import Language

RULES = {
    "card_mismatch": (
        "Played a card that does not match",
        "A card must match the current color, or the top card's number or action, or be a wild.",
    ),
    "illegal_wild_draw_four": (
        "Played a Wild Draw Four too early",
        "A Wild Draw Four is legal only when no other kind of card is playable.",
    ),
    "drew_with_playable_card": ("Drew while able to play", "A player who can play must play."),
    "bad_index": ("Gave an answer that is no card", "Return an index into the hand, or -1."),
    "bad_color": ("Picked no color", "Return one of the four colors."),
}


def advise(fault: Fault, samples: Sequence[Fault], language: Language) -> Advice | None:
    return Advice(*RULES[fault.code], "") if fault.code in RULES else None
