"""The exceptions that Uno's cards and order of calls invite. Others are left to general advice."""

import re

from grader.games.uno.advice.evidence import FaultEvidence
from grader.games.uno.advice.examples import is_wild, on_a_wild
from grader.games.uno.advice.shared_hints import awkward_pick, color_from_top, stale_state

_BAD_CAST = re.compile(r"class uno\.(\w+) cannot be cast to class uno\.(\w+)")
_NOTHING_THERE = re.compile("NullPointerException|NoneType|KeyError: None|None is not")
_OUT_OF_RANGE = re.compile("IndexOutOfBounds|IndexError|KeyError")


def exception(seen: FaultEvidence) -> str | None:
    message, call = seen.fault.message, seen.shown.call
    if call == "constructor":
        return None
    if "the hand is read-only" in message or message.endswith("UnsupportedOperationException"):
        return _changed_hand(seen)
    if call == "pickColor" and not _BAD_CAST.search(message) and (hint := awkward_pick(seen)):
        return hint
    if hint := _wrong_kind_of_card(seen):
        return hint
    if _OUT_OF_RANGE.search(message) and _only_at_large_tables(seen):
        return (
            "This happens only at larger tables. A game has 2 to 10 players, so size anything "
            f"that you keep for each seat in {seen.method('startGame')}, from `players`."
        )
    if call == "deckShuffles" and all(not sample.games_before for sample in seen.samples):
        return (
            f"The first {seen.method('deckShuffles')} comes before {seen.method('startGame')}, so "
            "whatever it uses may not be set up yet. Give those fields a starting value."
        )
    return stale_state(seen) if seen.only_after_earlier_games else None


def _changed_hand(seen: FaultEvidence) -> str:
    return (
        f"Your code {seen.pick('probably ', '')}changes the hand, which is read-only: the game "
        "removes the card that you play. To sort or filter, work on a copy, "
        + seen.pick(
            "`new ArrayList<>(hand)`, and return `hand.indexOf(card)`. "
            "Lists from `List.of` and `toList()` are read-only too.",
            "`list(hand)`, and return `hand.index(card)`.",
        )
    )


def _wrong_kind_of_card(seen: FaultEvidence) -> str | None:
    message = seen.fault.message
    cast = _BAD_CAST.search(message)
    about_color = cast[2] == "ColoredCard" if cast else _NOTHING_THERE.search(message)
    if about_color and seen.shown.call == "makeChoice" and seen.usually(on_a_wild):
        return color_from_top(seen)
    if cast:
        return (
            f"A `{cast[1]}` is not a `{cast[2]}`. Any kind of card can be in the hand, on top or "
            f"played, so test with `instanceof {cast[2]}` before you cast."
        )
    if seen.language == "python" and about_color:
        if re.search("not supported between|unsupported operand", message):
            return (
                "Something here is `None`, perhaps a card's `number`: only `Kind.NUMBER` cards "
                "have one. Check `kind` before you compare or add numbers."
            )
        if seen.usually(lambda example: any(map(is_wild, [*example.hand, *example.arguments]))):
            return (
                f"A wild was involved, and that is {seen.probably} where the `None` comes from: "
                "its `color` and `number` are both `None`. Deal with wilds before you use either."
            )
    return None


def _only_at_large_tables(seen: FaultEvidence) -> bool:
    """Whether it is always a seat's number, and never one of the first two, that does not fit."""
    seats = [
        "".join(example.arguments[:1]) if example.call in ("playerPlays", "playerDraws") else ""
        for example in seen.examples
    ]
    return seen.plenty and all(seat.isdecimal() and seat not in ("0", "1") for seat in seats)
