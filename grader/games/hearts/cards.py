"""The deck. A card is the number `13 * suit + rank`, and a set of cards is a mask of those bits."""

from collections.abc import Iterable

CLUBS, DIAMONDS, SPADES, HEARTS = SUITS = range(4)
SUIT_NAMES = ("clubs", "diamonds", "spades", "hearts")
SUIT_MARKS = "♣♦♠♥"
_RANK_WORDS = "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE"

NAME = tuple(rank + suit for suit in "CDSH" for rank in "23456789TJQKA")
LONG_NAME = tuple(f"{r} of {suit.upper()}" for suit in SUIT_NAMES for r in _RANK_WORDS.split())


class Card(int):
    """A card's number, which prints as its name."""

    __slots__ = ()

    def __repr__(self) -> str:
        return NAME[self]


DECK = tuple(map(Card, range(52)))
TWO_OF_CLUBS, QUEEN_OF_SPADES = NAME.index("2C"), NAME.index("QS")
SUIT = tuple(card // 13 for card in DECK)
RANK = tuple(card % 13 for card in DECK)
POINTS = tuple(13 if card == QUEEN_OF_SPADES else int(SUIT[card] == HEARTS) for card in DECK)
ALL_POINTS = sum(POINTS)

WHOLE_SUIT = (1 << 13) - 1
OF_SUIT = tuple(WHOLE_SUIT << 13 * suit for suit in SUITS)
ALL_CARDS = sum(OF_SUIT)
ALL_HEARTS = OF_SUIT[HEARTS]
QUEEN = 1 << QUEEN_OF_SPADES
POINT_CARDS = ALL_HEARTS | QUEEN

_BY_NAME = dict(zip(NAME + LONG_NAME, DECK + DECK, strict=True))


def _every_subset(cards: bytes) -> list[bytes]:
    subsets = [b""]
    for card in cards:
        subsets += [subset + bytes((card,)) for subset in subsets]
    return subsets


# Unpacking a mask is the innermost step of every robot, so it is a look-up for each suit.
_CLUBS, _DIAMONDS, _SPADES, _HEARTS = (_every_subset(bytes(DECK[13 * s :][:13])) for s in SUITS)


def members(mask: int) -> bytes:
    """The cards of a set in the log's order: clubs, diamonds, spades, hearts, each low to high."""
    return (
        _CLUBS[mask & WHOLE_SUIT]
        + _DIAMONDS[mask >> 13 & WHOLE_SUIT]
        + _SPADES[mask >> 26 & WHOLE_SUIT]
        + _HEARTS[mask >> 39]
    )


def as_held(mask: int) -> bytes:
    """The cards in the order that students' robots get them: hearts, clubs, spades, diamonds."""
    return (
        _HEARTS[mask >> 39]
        + _CLUBS[mask & WHOLE_SUIT]
        + _SPADES[mask >> 26 & WHOLE_SUIT]
        + _DIAMONDS[mask >> 13 & WHOLE_SUIT]
    )


def mask_of(cards: Iterable[int]) -> int:
    mask = 0
    for card in cards:
        mask |= 1 << card
    return mask


def lowest(mask: int) -> int:
    """The first card of a set in the log's order, which within one suit is the lowest."""
    return (mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    """The last card of a set in the log's order."""
    return mask.bit_length() - 1


def names(cards: Iterable[int]) -> list[str]:
    return [NAME[card] for card in cards]


def spelled(cards: Iterable[int]) -> str:
    return " ".join(names(cards))


def to_card(card: int | str) -> Card:
    """A card from its number, or from a name such as "TD" or "TEN of DIAMONDS"."""
    if isinstance(card, str) and card in _BY_NAME:
        return _BY_NAME[card]
    if isinstance(card, int) and 0 <= card < len(DECK):
        return DECK[card]
    raise ValueError(f"{card!r} is not a card. Cards are written like 2C, TD, QS and AH.")


def to_cards(cards: Iterable[int | str] | str) -> list[Card]:
    """Several cards, which may be one string such as "6D TD 5S"."""
    return [to_card(card) for card in (cards.split() if isinstance(cards, str) else cards)]


def mask_named(cards: Iterable[str] | str) -> int:
    return mask_of(to_cards(cards))
