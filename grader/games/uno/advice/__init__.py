"""Explains an Uno fault: the rule, and the likely mistake."""

from collections.abc import Callable, Sequence

from grader.games.base import Advice
from grader.games.explaining import EXCEPTION_RULE
from grader.games.uno.advice import answer_hints, exception_hints, house_hints
from grader.games.uno.advice.evidence import FaultEvidence
from grader.games.uno.rules import UnoRules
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
    "exception": ("Threw an exception", EXCEPTION_RULE),
}
_HINTS: dict[str, Callable[[FaultEvidence], str | None]] = {
    "card_mismatch": answer_hints.mismatch,
    "illegal_wild_draw_four": answer_hints.early_draw_four,
    "drew_with_playable_card": answer_hints.needless_draw,
    "bad_index": answer_hints.bad_index,
    "bad_color": answer_hints.bad_color,
    "exception": exception_hints.exception,
}


def advise(
    fault: Fault, samples: Sequence[Fault], language: Language, rules: UnoRules
) -> Advice | None:
    seen = FaultEvidence(fault, samples, language)
    if fault.example and (advice := house_hints.advise(seen, rules)):
        return advice
    if fault.code not in RULES or (fault.code == "exception" and not fault.example):
        return None
    hint = (house_hints.cause(seen, rules) or _HINTS[fault.code](seen)) if fault.example else ""
    return None if hint is None else Advice(*RULES[fault.code], hint)
