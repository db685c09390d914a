"""Explains the faults that only a house rule brings."""

import re

from grader.games.base import Advice
from grader.games.explaining import EXCEPTION_RULE
from grader.games.uno.advice.answer_hints import wrong_index
from grader.games.uno.advice.evidence import FaultEvidence
from grader.games.uno.advice.examples import legal_fits, on_a_wild, played, rank, situation
from grader.games.uno.advice.shared_hints import color_from_top
from grader.games.uno.cards import BY_COLOR, BY_NAME, COLORS, PENALTY, WILD, fit_table
from grader.games.uno.interface import STACK, SWAP
from grader.games.uno.rules import UnoRules
from grader.results import Example

_STACKING = "Only a Draw Two stacks on a Draw Two, and only a Wild Draw Four on a Wild Draw Four."
_COLORLESS = re.compile(r"NoneType|KeyError: None|to class uno\.ColoredCard")
_NOT_WRITTEN = "is not written"
"""What the API's default methods say as they throw."""


def advise(seen: FaultEvidence, rules: UnoRules) -> Advice | None:
    code, call = seen.fault.code, seen.shown.call
    if code == "exception" and call in (STACK, SWAP) and _NOT_WRITTEN in seen.fault.message:
        return _ignored_rule(seen)
    if code == "illegal_stack":
        hint = _illegal_stack(seen)
        return Advice("Answered a penalty with a card that does not stack", _STACKING, hint)
    if code == "did_not_stack":
        return Advice(
            "Took a penalty while able to stack",
            f"A player who can stack must. {_STACKING}",
            "Look through the whole hand for a card of the same kind as `top`, in any color. A "
            "Wild Draw Four stacks whatever else you hold.",
        )
    if code == "bad_seat":
        return Advice(
            "Chose no other seat to swap with",
            "After a 7, return the seat of another player.",
            _bad_seat(seen),
        )
    if code == "illegal_wild_draw_four" and rules.wild_draw_four == "no_color_match":
        reads_top = seen.usually(lambda e: on_a_wild(e) and BY_COLOR in legal_fits(e))
        return Advice(
            "Played a Wild Draw Four while holding the color",
            "A Wild Draw Four is legal only when you hold no card of the current color.",
            color_from_top(seen)
            if reads_top
            else "Look through the whole hand for a card whose color is `color` before you choose "
            "it. An action card of that color blocks it too.",
        )
    return None


def cause(seen: FaultEvidence, rules: UnoRules) -> str | None:
    """A hint for a fault of any Uno, if it comes only where a house rule changes the game."""
    call = seen.shown.call
    if call == "makeChoice" and not rules.wild_sets_color and seen.usually(on_a_wild):
        return (
            "This happens when the top card is a wild. Under these rules a wild has no color and "
            "sets none: any card may follow it, though the `color` parameter then says red."
        )
    if seen.usually(lambda example: situation(example) == "after_long_draw"):
        return (
            f"This happens after several cards were drawn, so your code {seen.probably} counts on "
            "one card a draw. One answer of -1 draws until a card fits, and that card is the last "
            "in `hand`."
        )
    if seen.usually(lambda example: "stacked_on" in example.state):
        return (
            f"This happens after you stack a Wild Draw Four. {seen.method('pickColor')} then "
            f"follows {seen.method(STACK)}, so a hand or a color that you save only in "
            f"{seen.method('makeChoice')} may not be set."
        )
    colorless = _COLORLESS.search(seen.fault.message)
    if call == STACK and colorless and seen.usually(on_a_wild):
        return (
            "This happens when `top` is a Wild Draw Four, which has no color. Color plays no part "
            "in stacking: look for a card of the same kind as `top`."
        )
    return None


def _illegal_stack(seen: FaultEvidence) -> str:
    if hint := wrong_index(seen):
        return hint
    compare = (
        seen.pick("Test `card.getClass() == top.getClass()`", "Test `card.kind is top.kind`")
        + ", and return -1 if no card passes."
    )
    if seen.usually(lambda example: rank(played(example)) in PENALTY):
        return f"The two penalties do not mix. {compare}"
    if seen.usually(lambda example: on_a_wild(example) and rank(played(example)) == WILD):
        return f"A plain Wild does not stack on a Wild Draw Four. {compare}"
    if seen.usually(_fits_on_an_ordinary_turn):
        return (
            "A color match or a Wild does not get you out of a penalty, so this method cannot "
            f"reuse {seen.method('makeChoice')}. Return -1 if you have nothing to stack."
        )
    return f"Return the index in `hand` of a card of the same kind as `top`. {compare}"


def _fits_on_an_ordinary_turn(example: Example) -> bool:
    fits = fit_table(rank(example.top), COLORS.index(example.color or COLORS[0]))
    return bool(fits[BY_NAME[example.hand[example.played[0]]]])


def _bad_seat(seen: FaultEvidence) -> str:
    sizes = seen.pick("handSizes", "hand_sizes")
    if not isinstance(seen.shown.answer, int):
        return (
            f"Every path through {seen.method(SWAP)} must return an `int`: an index into `{sizes}`."
        )
    if seen.usually(lambda example: example.answer == example.state["seat"]):
        return (
            f"A seat is an index into `{sizes}`, and `seat` is your own. Leave it out when you "
            "look for the smallest hand."
        )
    length = seen.pick(f"{sizes}.length", f"len({sizes})")
    return (
        f"Return an index into `{sizes}` other than `seat`, and not a hand's size. Seats run "
        f"from 0 to `{length} - 1`, so the next one up is `(seat + 1) % {length}`."
    )


def _ignored_rule(seen: FaultEvidence) -> Advice:
    call = seen.shown.call
    rule, duty = {
        STACK: (
            "stacking",
            "the index of a card of the same kind as `top`, or -1 if you hold none",
        ),
        SWAP: ("the 7-0 rule", "the seat of another player, whose hand you take"),
    }[call]
    return Advice(
        f"Ignores {rule}",
        f"This game is played with {rule}. {EXCEPTION_RULE}",
        f"Add {seen.method(call)} to your player, spelled as in the starter kit's RULES.md. It "
        f"must return {duty}.",
    )
