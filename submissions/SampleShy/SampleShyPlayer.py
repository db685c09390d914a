# A sample player that stays on the current color for as long as it can.
# Its mistake: it forgets that a Skip goes on a Skip, and so on.
from uno import *


class SampleShyPlayer(Player):
    turn = 0

    def makeChoice(self, top, hand, color):
        """TODO"""
        sameColor = []
        sameNumber = []
        wilds = []
        fours = []
        i = 0
        for card in hand:
            if card.color == color:
                sameColor.append(i)
            elif card.kind == Kind.NUMBER and card.number == top.number:
                sameNumber.append(i)
            elif card.kind == Kind.WILD:
              wilds.append(i)
            elif card.kind == Kind.WILD_DRAW_FOUR:
              fours.append(i)
            i = i + 1
        total = len(hand)
        options = sameColor + sameNumber + wilds + fours
        if len(options) == 0:
            return -1
        return options[0]

    def pickColor(self):
        """Goes round the colors in turn."""
        self.turn += 1
        return [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW][self.turn % 4]
