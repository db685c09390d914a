"""The usual causes of an illegal answer. Each function tries the most telling patterns first."""

from grader.games.uno.advice.evidence import FaultEvidence
from grader.games.uno.advice.examples import (
    is_number,
    legal_fits,
    neither_has_a_number,
    on_a_wild,
    played,
    rank,
    situation,
)
from grader.games.uno.advice.shared_hints import awkward_pick, color_from_top, stale_state
from grader.games.uno.cards import (
    AS_WILD,
    AS_WILD_DRAW_FOUR,
    BY_ACTION,
    BY_COLOR,
    BY_NUMBER,
    WILD_DRAW_FOUR,
)

_LAST_RESORT = "Look through the whole hand for any other playable card before you choose it."
_OVERLOOKED = {
    BY_COLOR: "A card of the current color is playable, whatever its number or action.",
    BY_NUMBER: "A number card is playable on the same number, in any color.",
    BY_ACTION: "A Skip, Reverse or Draw Two is playable on its own kind, in any color.",
    AS_WILD: "A Wild is always playable.",
    AS_WILD_DRAW_FOUR: "When a Wild Draw Four is the only playable kind, it must be played.",
}


def mismatch(seen: FaultEvidence) -> str:
    if seen.usually(on_a_wild):
        return (
            f"This happens when the top card is a wild, so your code {seen.probably} takes the "
            "color from `top` or from an earlier card, or lets anything follow a wild. Only the "
            "color that was called may follow, and the `color` parameter always holds it."
        )
    if seen.usually(lambda example: is_number(played(example)) and is_number(example.top)):
        return (
            f"Your player puts one number card on another, so it {seen.probably} matches by "
            + seen.pick(
                "class. A 3 and a 7 are both a `NumberedCard`: compare `getNumber()` too.",
                "kind. A 3 and a 7 are both `Kind.NUMBER`: compare `number` too.",
            )
        )
    if seen.usually(neither_has_a_number):
        return seen.pick(
            f"Your player mixes up cards that have no number, so it {seen.probably} matches by a "
            "class that they share. A Skip and a Reverse are both an `ActionCard`, and so is a "
            "Wild Draw Four: compare `getAction()`.",
            f"Your player mixes up cards that have no number, so it {seen.probably} compares "
            "`None` with `None`: `card.number == top.number` is true for a Skip on a Reverse. "
            "Compare `kind` too.",
        )
    if seen.plenty and seen.usually(lambda example: not example.legal):
        return "This happens when nothing in the hand is playable. Return -1 then, to draw."
    if hint := wrong_index(seen):
        return hint
    if seen.only_after_earlier_games:
        return stale_state(seen)
    if seen.always(lambda example: example.legal):
        return (
            "A legal card was there every time, so your code may find the right card and return "
            f"the wrong index. {_index_into_copy(seen)}"
        )
    return (
        "Trace your matching test by hand with these two cards, and find the condition that lets "
        "this one through. Take the color from the `color` parameter."
    )


def early_draw_four(seen: FaultEvidence) -> str:
    if seen.always(lambda example: example.answer == 0):
        return f"Each time it was the first card in the hand, at index 0. {_LAST_RESORT}"
    if hint := wrong_index(seen) or _skipped_end(seen):
        return hint
    if seen.plenty and seen.usually(on_a_wild):
        if seen.usually(lambda example: rank(example.top) == WILD_DRAW_FOUR):
            return (
                "This happens on top of another Wild Draw Four, so your code probably takes the "
                "two for a match. Even there it is legal only when nothing else is playable."
            )
        return color_from_top(seen) + seen.pick(
            "", " Your wild's color is `None` too, so comparing the two looks like a match."
        )
    alike = seen.pick(
        "A `WildDrawFourCard` is also a `WildCard`, so `instanceof WildCard` is true for both: "
        "test for `WildDrawFourCard` first.",
        "Both wilds have `None` for a color and a number, so tell them apart by `kind`.",
    )
    if seen.usually(lambda example: legal_fits(example) == {AS_WILD}):
        return f"A plain Wild counts as a playable card, so it must go first. {alike}"
    blockers = _overlooked(seen)
    if seen.plenty and BY_COLOR not in blockers:
        if len(blockers) == 1:
            return f"Your code probably overlooks the other card. {_facts(blockers)}"
        return (
            "Your player holds it back for a color match, as the boxed game does. Here a number "
            "match, an action match and a plain Wild block it too."
        )
    if seen.only_after_earlier_games:
        return stale_state(seen)
    # A search from either end of the hand stops at it, before it reaches any legal card.
    comes_first = seen.usually(lambda example: example.played < example.legal[:1])
    comes_last = seen.usually(lambda example: example.played > example.legal[-1:])
    if comes_first or comes_last:
        return f"Your code {seen.probably} treats it like a plain Wild. {alike} {_LAST_RESORT}"
    return (
        f"{_LAST_RESORT} If you do, check that you return that card's place in `hand`, and not in "
        f"a sorted copy. {alike}"
    )


def needless_draw(seen: FaultEvidence) -> str:
    overlooked = _overlooked(seen)
    if overlooked == {BY_COLOR} and seen.usually(on_a_wild):
        return color_from_top(seen)
    if seen.plenty and seen.usually(lambda example: situation(example).startswith("after_")):
        return (
            f"After a draw, {seen.method('makeChoice')} is called again with the new card at the "
            "end of `hand`. If that card fits, it must be played."
        )
    if hint := _skipped_end(seen):
        return hint
    if seen.only_after_earlier_games:
        return stale_state(seen)
    if BY_COLOR in overlooked and len(overlooked) > 2 and seen.plenty:
        if seen.always(lambda example: 0 not in example.legal):
            return (
                "Your player plays the first card if it fits, and never a later one. `return -1` "
                "is probably inside the loop: move it after the loop."
            )
        return (
            f"Your player passes over playable cards of many kinds. {seen.method('makeChoice')} "
            "must look at every card in `hand`, return the index of one that may be played, and "
            "return -1 only if there is none."
        )
    kinds = overlooked if seen.plenty else legal_fits(seen.shown)
    return f"Your code {seen.probably} overlooks a case. {_facts(kinds)}"


def bad_index(seen: FaultEvidence) -> str:
    answer, size = seen.shown.answer, len(seen.shown.hand)
    if answer == "None":
        return (
            "A method that ends without reaching a `return` gives `None`. End every path through "
            f"{seen.method(seen.shown.call)} with one, and return -1 to draw."
        )
    if answer in ("True", "False"):
        return f"`{answer}` is not an index. Return the card's place in `hand`, or -1 to draw."
    if isinstance(answer, str) and rank(answer) >= 0:
        return "That is the card itself. Return its index in `hand`: `hand.index(card)`."
    if not isinstance(answer, int):
        return "The answer must be a plain `int`: the card's place in `hand`, or -1 to draw."
    if answer < 0:
        return "The only negative answer is -1, which draws. Indexes count from 0, at the front."
    length = seen.pick("hand.size()", "len(hand)")
    if seen.usually(lambda example: example.answer == len(example.hand)):
        return (
            f"Your answer is `{length}`, one past the end. Indexes run from 0 to `{length} - 1`, "
            "and a search that finds nothing must return -1."
        )
    if seen.only_after_earlier_games:
        return stale_state(seen)
    return (
        f"The last index in this hand is {size - 1}. Return the card's place in `hand` as it is "
        "now, and not its number or its place in another list."
    )


def bad_color(seen: FaultEvidence) -> str:
    if seen.shown.answer not in ("null", "None"):
        return "Return a member of `Color`, such as `Color.RED`, and not its name or a card."
    return awkward_pick(seen) or (
        f"Every path through {seen.method('pickColor')} must return a color, such as `Color.RED`, "
        f"and never `{seen.shown.answer}`. Remember that a wild has no color to copy."
    )


def _index_into_copy(seen: FaultEvidence) -> str:
    look_up = seen.pick("hand.indexOf(card)", "hand.index(card)")
    return (
        "The answer is an index into `hand` itself. If you sort or filter a copy, a card's place "
        f"in the copy is not its place in `hand`: look it up with `{look_up}`."
    )


def wrong_index(seen: FaultEvidence) -> str | None:
    """Causes that lie in the number returned, whichever card it then happens to name."""
    if seen.always(lambda example: example.answer == 0):
        lead = "Every one of these answers was index 0, whatever card was there."
        if all(example.legal for example in seen.examples):
            return f"{lead} Return the index where you found the card. {_index_into_copy(seen)}"
        return f"{lead} Search the hand for a playable card and return its index, or -1 if none."
    if seen.always(lambda example: example.played and example.played[0] - 1 in example.legal):
        return "Each answer was one more than the index of a legal card. Indexes start at 0."
    if seen.always(lambda example: example.played and example.played[0] < len(example.legal)):
        return (
            "Each answer would fit a list of only the playable cards, so it may be an index into "
            f"such a list. {_index_into_copy(seen)}"
        )
    return None


def _skipped_end(seen: FaultEvidence) -> str | None:
    if seen.always(lambda example: example.legal == [len(example.hand) - 1]):
        length = seen.pick("i < hand.size()", "range(len(hand))")
        return (
            "The card that your player missed was always the last in the hand, so a loop probably "
            f"stops one short. It should run over `{length}`."
        )
    if seen.always(lambda example: example.legal == [0]):
        return (
            "The card that your player missed was always at index 0. Check for a loop that starts "
            f"at 1, or a test such as `{seen.pick('index > 0', 'if index:')}` that takes 0 for "
            '"not found".'
        )
    return None


def _overlooked(seen: FaultEvidence) -> set[int]:
    """The ways of fitting that the player has passed over."""
    return set().union(*map(legal_fits, seen.examples))


def _facts(fits: set[int]) -> str:
    return " ".join(fact for fit, fact in _OVERLOOKED.items() if fit in fits)
