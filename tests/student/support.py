"""Finished players for the starter kits."""

import re

JAVA_CHOICE = """\
        int drawFour = -1;
        for (int index = 0; index < hand.size(); index++) {
            Card card = hand.get(index);
            if (card instanceof WildDrawFourCard) {
                drawFour = index;
            } else if (!(card instanceof ColoredCard colored) || colored.getColor() == color) {
                return index;
            } else if (card instanceof NumberedCard mine && top instanceof NumberedCard theirs) {
                if (mine.getNumber() == theirs.getNumber()) {
                    return index;
                }
            } else if (card.getClass() == top.getClass()) {
                return index;
            }
        }
        return drawFour;
"""
PYTHON_CHOICE = """\
        draw_four = -1
        for index, card in enumerate(hand):
            same_face = (card.kind, card.number) == (top.kind, top.number)
            if card.kind is Kind.WILD_DRAW_FOUR:
                draw_four = index
            elif card.kind is Kind.WILD or card.color is color or same_face:
                return index
        return draw_four
"""


def fill_in(player):
    """Write the skeleton's two methods, as a student would."""
    is_java = player.suffix == ".java"
    bodies = iter(
        [JAVA_CHOICE, "        return Color.RED;\n"]
        if is_java
        else [PYTHON_CHOICE, "        return Color.RED\n"]
    )
    player.write_text(re.sub(r".*TODO.*\n.*\n", lambda _: next(bodies), player.read_text()))
