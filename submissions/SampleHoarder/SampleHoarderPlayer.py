"""A sample Uno player that saves its strongest cards for the end of the game."""

from collections import Counter

from uno import Card, Color, Kind, Player

SPENDING_ORDER = [Kind.NUMBER, Kind.REVERSE, Kind.SKIP, Kind.DRAW_TWO, Kind.WILD]


def can_follow(card, top, color):
    """Tell whether a card other than a Wild Draw Four may be played.

    Args:
        card: The card from the hand.
        top: The card on the discard pile.
        color: The color to match.
    """
    if card.kind not in SPENDING_ORDER:
        return False
    same_face = card.kind is top.kind and card.number == top.number
    return card.kind is Kind.WILD or card.color is color or same_face


class SampleHoarderPlayer(Player):
    """Spends number cards first, then action cards, and wilds last of all."""

    def __init__(self):
        self.cards = []

    def make_choice(self, top, hand, color):
        """Play the weakest legal card, taking ties from my longest color.

        Args:
            top: The card on the discard pile.
            hand: The cards that I hold.
            color: The color to match.

        Returns:
            The index of the card to play, or -1 to draw.
        """
        self.cards = hand
        lengths = self.color_lengths()
        ranked = [
            (SPENDING_ORDER.index(card.kind), -lengths[card.color], place)
            for place, card in enumerate(hand)
            if can_follow(card, top, color)
        ]
        if ranked:
            return min(ranked)[-1]
        kinds = [card.kind for card in hand]
        return kinds.index(Kind.WILD_DRAW_FOUR) if Kind.WILD_DRAW_FOUR in kinds else -1

    def pick_color(self):
        """Call my longest color, which is red if I hold only wilds."""
        lengths = self.color_lengths()
        return max(Color, key=lambda option: lengths[option])

    def start_game(self, players, index, start):
        """Forget the last game's hand."""
        self.cards = []

    def color_lengths(self):
        """Count my cards by color."""
        return Counter(card.color for card in self.cards)
