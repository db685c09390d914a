"""The kinds of decision that share the legality marks. The first that fits a position counts."""

from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from grader.games.uno.table import UnoTable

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


def classify(table: "UnoTable") -> str:
    hand = table.hands[table.turn]
    if table.picking:
        if len(table.moves) <= 1 and not table.discards:
            return "pick_on_opening"
        if all(RANK[card] >= WILD for card in hand):
            return "pick_with_only_wilds"
        return "pick_after_wild" if RANK[table.top] == WILD else "pick_after_draw_four"
    if table.has_drawn:
        return "after_draw"
    if RANK[table.top] >= WILD:
        return "called_color"
    kinds = set(hand.translate(table.fits))
    kinds.discard(NO_FIT)
    if len(kinds) > 1:
        return "draw_four_and_other" if AS_WILD_DRAW_FOUR in kinds else "several_kinds"
    return _ONLY[kinds.pop()] if kinds else "nothing_playable"


def reachable(titles: dict[str, str], rules: UnoRules) -> dict[str, str]:
    """The situations that can come up under these rules. The others carry no marks."""
    impossible = set()
    if not rules.play_after_draw:
        impossible.add("after_draw")
    if rules.opening_wild == "discard":
        impossible.add("pick_on_opening")
    if not rules.wild_sets_color:
        impossible.update(COLOR_PICKS)
    return {key: title for key, title in titles.items() if key not in impossible}
