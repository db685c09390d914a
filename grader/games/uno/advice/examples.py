"""Reads an `Example`, in which cards are names."""

from grader.games.uno.cards import BY_NAME, COLORS, RANK, SKIP, WILD, fit_table
from grader.results import Example


def rank(card: str | None) -> int:
    """A card's rank by its name, or -1 for anything else."""
    return RANK[BY_NAME[card]] if card in BY_NAME else -1


def is_wild(card: str | None) -> bool:
    return rank(card) >= WILD


def is_number(card: str | None) -> bool:
    return 0 <= rank(card) < SKIP


def played(example: Example) -> str | None:
    return example.hand[example.played[0]] if example.played else None


def neither_has_a_number(example: Example) -> bool:
    """Of the card played and the top card."""
    return not is_number(played(example)) and not is_number(example.top)


def on_a_wild(example: Example) -> bool:
    return is_wild(example.top)


def only_wilds(example: Example) -> bool:
    return all(map(is_wild, example.hand))


def legal_fits(example: Example) -> set[int]:
    """The ways in which the legal cards fit; see `cards.fit_table`."""
    if example.color not in COLORS:
        return set()
    fits = fit_table(rank(example.top), COLORS.index(example.color))
    return {fits[BY_NAME[example.hand[place]]] for place in example.legal}


def situation(example: Example) -> str:
    return str(example.state.get("situation", ""))
