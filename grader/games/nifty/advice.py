"""Explains a Nifty Uno fault. The cause often lies in the `GameState`, so that is looked at too."""

import re
from collections.abc import Callable, Sequence

from grader.games.base import Advice
from grader.games.nifty.interface import CALL_COLOR, PLAY
from grader.games.nifty.table import GameState
from grader.games.uno.advice import RULES
from grader.games.uno.advice.evidence import FaultEvidence
from grader.games.uno.advice.examples import neither_has_a_number, on_a_wild, only_wilds
from grader.results import Fault
from grader.text import count

_FEW_CARDS, _MANY_CARDS = 3, 12
_CONDITIONS: dict[str, Callable[[GameState], bool]] = {
    "the next player has one card": lambda state: state.cards_held[0] == 1,
    "the next player has few cards": lambda state: state.cards_held[0] <= _FEW_CARDS,
    "an opponent has one card": lambda state: 1 in state.cards_held[:-1],
    "an opponent has few cards": lambda state: min(state.cards_held[:-1]) <= _FEW_CARDS,
    "the next player has many cards": lambda state: state.cards_held[0] >= _MANY_CARDS,
    "an opponent has many cards": lambda state: max(state.cards_held[:-1]) >= _MANY_CARDS,
    "no card has been played": lambda state: not state.played,
    "many cards have been played": lambda state: len(state.played) >= 20,
    "every score is 0": lambda state: not any(state.scores),
    "the next player has called a color": lambda state: bool(state.called_colors[0]),
}
_OUT_OF_BOUNDS = re.compile(r"Index (-?\d+) out of bounds for length (\d+)")
_INDEX_HINT = (
    "An index on this line is outside its list or array. A search that finds nothing may have "
    "left -1."
)
_CAN_PLAY_ON = "`card.canPlayOn(upCard, calledColor)`"


def advise(fault: Fault, samples: Sequence[Fault]) -> Advice | None:
    if fault.code not in RULES or not fault.example or fault.example.call not in (PLAY, CALL_COLOR):
        return None
    # The same line may also have thrown in the constructor, which is given no state.
    decisions = [each for each in samples if each.example and each.example.state]
    seen = FaultEvidence(fault, decisions, "java")
    if fault.example.call == CALL_COLOR:
        hint = _color_call(seen)
    else:
        cause = _exception(seen) if fault.code == "exception" else _wrong_answer(seen)
        hint = f"{cause.strip()} {_describe(GameState.of(fault.example))}" if cause else ""
    return Advice(*RULES[fault.code], hint) if hint else None


def _color_call(seen: FaultEvidence) -> str:
    fall_back = "Fall back on any real color, such as `Color.RED`."
    if seen.usually(lambda example: not example.hand):
        return f"`callColor` is called even after your last card, with an empty hand. {fall_back}"
    if seen.usually(only_wilds):
        return f"Your hand held no colored card, and a wild's color is `Color.NONE`. {fall_back}"
    if seen.fault.code == "bad_color":
        return (
            "No path through `callColor` may return `Color.NONE` or null. Those are what you get "
            f"from a wild's color, and from a player who has called none. {fall_back}"
        )
    return ""


def _exception(seen: FaultEvidence) -> str:
    message = seen.fault.message
    if "NullPointer" in message and seen.usually(
        lambda example: None in GameState.of(example).called_colors
    ):
        cause = (
            "Something on this line is null. If it is a color from "
            "`getMostRecentColorCalledByUpcomingPlayers`, that player has not called one yet: "
            "compare colors with `==`, and test for null before a `switch`."
        )
    elif "by zero" in message:
        cause = (
            "This line divides by zero. A score can be 0, and so can the number of played cards."
        )
    elif "IndexOutOfBounds" in message:
        cause = _bad_index(seen)
    else:
        cause = ""
    return _condition(seen) + cause


def _bad_index(seen: FaultEvidence) -> str:
    """Blames a part of the state only if the failing index or length follows that part's size."""

    def follows(size: Callable[[GameState], int], allows: Callable[[int, int, int], bool]) -> bool:
        return all(
            (found := _OUT_OF_BOUNDS.search(fault.message))
            and allows(size(GameState.of(fault.example)), int(found[1]), int(found[2]))
            for fault in (seen.fault, *seen.samples)
            if fault.example and fault.example.call == PLAY
        )

    if follows(lambda state: len(state.played), lambda size, at, length: size in (at, length)):
        return (
            "An index on this line is outside its list or array. `getPlayedCards` can hold from 0 "
            "to about 100 cards."
        )
    if "Array" in seen.fault.message and follows(
        lambda state: len(state.scores), lambda size, at, length: at >= length == size
    ):
        return (
            "An index on this line is outside its array. The state's arrays have "
            f"{seen.shown.seats} entries, and the last is your own."
        )
    return _INDEX_HINT if _condition(seen) else ""


def _wrong_answer(seen: FaultEvidence) -> str:
    code = seen.fault.code
    if code == "bad_index":
        return _condition(seen) + "Return an index from 0 to `hand.size() - 1`, or -1 to draw."
    if seen.plenty and seen.usually(on_a_wild):
        return (
            "This happens when the up card is a wild. Its own color is `Color.NONE`, and "
            f"`calledColor` is the one to match. {_CAN_PLAY_ON} covers both cases."
        )
    if code == "drew_with_playable_card":
        return _condition(seen) + (
            f"Return -1 only when {_CAN_PLAY_ON} is false for every card. You may not hold a card "
            "back, not even a Wild Draw Four."
        )
    if condition := _condition(seen):
        return condition + f"Check {_CAN_PLAY_ON} in that branch of your code too."
    if seen.plenty and seen.usually(neither_has_a_number):
        return (
            "Your player mixes up cards that have no number. `getNumber()` is -1 for them all, "
            f"so they look like a match. Use {_CAN_PLAY_ON}."
        )
    return (
        f"Check {_CAN_PLAY_ON} for the card that you return. The answer is an index into `hand` "
        "as it was given, so do not sort or change that list first."
    )


def _condition(seen: FaultEvidence) -> str:
    """What the state has in common whenever the fault occurs, as a sentence."""
    states = [GameState.of(example) for example in (seen.shown, *seen.examples)]
    for condition, holds in _CONDITIONS.items():
        if seen.plenty and all(map(holds, states)):
            return f"This happens when {condition}. "
    return ""


def _describe(state: GameState) -> str:
    def listed(values: Sequence[object]) -> str:
        return ", ".join("null" if value is None else str(value) for value in values)

    return (
        f"Here the state, from the next player round to you, had hands of "
        f"{listed(state.cards_held)}; scores of {listed(state.scores)}; called colors "
        f"{listed(state.called_colors)}; and {count(len(state.played), 'played card')}."
    )
