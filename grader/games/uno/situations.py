"""The kinds of decision that share the legality marks. The first that fits a position counts."""

from grader.games.base import NOTIFICATIONS
from grader.games.uno.cards import (
    AS_WILD,
    AS_WILD_DRAW_FOUR,
    BY_ACTION,
    BY_COLOR,
    BY_NUMBER,
    NO_FIT,
    RANK,
    WILD,
)
from grader.games.uno.rules import UnoRules
from grader.games.uno.state import UnoState

CARD_CHOICES = {
    "after_draw": "Asked again after a draw",
    "called_color": "A called color on a wild",
    "nothing_playable": "Nothing playable",
    "only_draw_four": "Only a Wild Draw Four playable",
    "draw_four_and_other": "A Wild Draw Four held with another playable card",
    "only_wild": "Only a Wild playable",
    "only_color": "Only a color match",
    "only_number": "Only a number match",
    "only_action": "Only an action match",
    "several_kinds": "Several kinds playable",
    "draw_four_and_color": "A Wild Draw Four held with a card of the current color",
    "after_long_draw": "Asked again after drawing several cards",
    "can_stack": "Facing a penalty, with a card to stack",
    "cannot_stack": "Facing a penalty, with nothing to stack",
    "swap": "Choosing whom to swap hands with",
    NOTIFICATIONS: "Starting up and hearing notifications",
}
COLOR_PICKS = {
    "pick_on_opening": "On an opening Wild",
    "pick_with_only_wilds": "Holding only wilds",
    "pick_after_wild": "After a Wild",
    "pick_after_draw_four": "After a Wild Draw Four",
}
_ONLY = {
    BY_COLOR: "only_color",
    BY_NUMBER: "only_number",
    BY_ACTION: "only_action",
    AS_WILD: "only_wild",
    AS_WILD_DRAW_FOUR: "only_draw_four",
}
_FIRST_WILD = RANK.index(WILD)
_FOUR_AND_COLOR = {AS_WILD_DRAW_FOUR, BY_COLOR}


def classify(table: UnoState) -> str:
    hand = table.hands[table.turn]
    if table.picking:
        if len(table.moves) <= 1 and not table.discards:
            return "pick_on_opening"
        if min(hand, default=_FIRST_WILD) >= _FIRST_WILD:
            return "pick_with_only_wilds"
        return "pick_after_wild" if RANK[table.top] == WILD else "pick_after_draw_four"
    if table.swapping:
        return "swap"
    if table.penalty:
        return "can_stack" if RANK[table.top] in [RANK[card] for card in hand] else "cannot_stack"
    if table.has_drawn:
        return "after_long_draw" if table.cards_drawn > 1 else "after_draw"
    if RANK[table.top] >= WILD:
        return "called_color"
    kinds = set(hand.translate(table.fits))
    kinds.discard(NO_FIT)
    if len(kinds) > 1:
        if kinds >= _FOUR_AND_COLOR and table.rules.wild_draw_four == "no_color_match":
            return "draw_four_and_color"
        return "draw_four_and_other" if AS_WILD_DRAW_FOUR in kinds else "several_kinds"
    return _ONLY[kinds.pop()] if kinds else "nothing_playable"


def reachable(titles: dict[str, str], rules: UnoRules) -> dict[str, str]:
    """The situations that can come up under these rules. The others carry no marks."""
    needs = {
        "after_draw": rules.play_after_draw,
        "after_long_draw": rules.play_after_draw and rules.draw_until_playable,
        "draw_four_and_color": rules.wild_draw_four == "no_color_match",
        "can_stack": rules.stacking,
        "cannot_stack": rules.stacking,
        "swap": rules.seven_zero,
        **dict.fromkeys(COLOR_PICKS, rules.wild_sets_color),
        "pick_on_opening": rules.wild_sets_color and rules.opening_wild == "pick",
    }
    return {key: title for key, title in titles.items() if needs.get(key, True)}
