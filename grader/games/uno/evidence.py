"""The occurrences of one mistake, and the questions that tell its causes apart.

A cause is named only if it fits the example shown and nearly every other occurrence. With few
occurrences a pattern may be chance, so the wording is weaker and some causes are never offered.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.games.uno.cards import COLOR, COLORS, NAME, RANK, SKIP, WILD, fit_table
from grader.results import Example, Fault
from grader.submission import Language
from grader.text import snake_case

ENOUGH = 8
"""Occurrences that make a pattern more than chance."""
NEARLY_ALL = 0.9
LONG_GAME = 100
"""In moves."""
_CARDS = {name: card for card, name in enumerate(NAME)}


def rank(card: str | None) -> int:
    """A card's rank by its name, or -1 for anything else."""
    return RANK[_CARDS[card]] if card in _CARDS else -1


def is_wild(card: str | None) -> bool:
    return rank(card) >= WILD


def is_number(card: str | None) -> bool:
    return 0 <= rank(card) < SKIP


def has_color(card: str | None, color: str | None) -> bool:
    return card in _CARDS and not is_wild(card) and COLORS[COLOR[_CARDS[card]]] == color


def played(example: Example) -> str | None:
    return example.hand[example.played[0]] if example.played else None


def legal_fits(example: Example) -> set[int]:
    """The ways in which the legal cards fit; see `cards.fit_table`."""
    if example.color not in COLORS:
        return set()
    fits = fit_table(rank(example.top), COLORS.index(example.color))
    return {fits[_CARDS[example.hand[place]]] for place in example.legal}


def situation(example: Example) -> str:
    return str(example.state.get("situation", ""))


@dataclass(frozen=True)
class Evidence:
    fault: Fault
    samples: Sequence[Fault]
    language: Language

    @property
    def shown(self) -> Example:
        assert self.fault.example
        return self.fault.example

    @property
    def examples(self) -> list[Example]:
        return [sample.example for sample in self.samples if sample.example] or [self.shown]

    @property
    def plenty(self) -> bool:
        return len(self.examples) >= ENOUGH

    @property
    def probably(self) -> str:
        return "probably" if self.plenty else "perhaps"

    def usually(self, test: Callable[[Example], object]) -> bool:
        fitting = sum(bool(test(example)) for example in self.examples)
        return bool(test(self.shown)) and fitting >= NEARLY_ALL * len(self.examples)

    def always(self, test: Callable[[Example], object]) -> bool:
        """Whether it holds without exception, in enough hands where it need not have."""
        roomy = [example for example in self.examples if len(example.hand) > 2]
        return len(roomy) >= ENOUGH and all(map(test, self.examples))

    @property
    def only_after_earlier_games(self) -> bool:
        """Whether it never happened to a new player object, not even when shrinking tried one.

        What fills up over many games can also fill up in one long game, so those are passed over.
        """
        earlier = [
            sample.games_before
            for sample in self.samples
            if sample.games_before or not sample.record or len(sample.record.moves) < LONG_GAME
        ]
        if self.fault.shrunk_from or len(earlier) * 2 <= len(self.samples):
            return False
        # Most games have others before them, so a rare slip can look like this by chance.
        return min(earlier) * len(earlier) >= 3 * ENOUGH

    def pick(self, java: str, python: str) -> str:
        return java if self.language == "java" else python

    def method(self, java_name: str) -> str:
        """A method's name in the student's language, quoted as code."""
        return f"`{self.pick(java_name, snake_case(java_name))}`"


def color_from_top(seen: Evidence) -> str:
    return (
        f"This happens when the top card is a wild, so your code {seen.probably} reads the color "
        "from `top`. A wild has no color of its own"
        + seen.pick(" and is not a `ColoredCard`", ": `top.color` is `None`")
        + ". Use the `color` parameter, which always holds the color to match."
    )


def stale_state(seen: Evidence) -> str:
    return (
        "This happened only after the same player object had played for a while, so something may "
        "be left over from earlier games. One object plays many games in a row: reset every list, "
        f"counter and flag in {seen.method('startGame')}."
        + (
            " It also happened within one long game, where a card can be played more than once."
            if any(not sample.games_before for sample in seen.samples)
            else ""
        )
    )


def awkward_pick(seen: Evidence) -> str | None:
    """A hint if a color pick goes wrong only where the player has no hand to take a color from."""

    def is_opening(example: Example) -> bool:
        return situation(example) == "pick_on_opening"

    if seen.usually(is_opening):
        return _opening_wild(seen)
    if not seen.usually(lambda example: is_opening(example) or all(map(is_wild, example.hand))):
        return None
    return _no_colored_cards(seen) if all(map(is_wild, seen.shown.hand)) else _opening_wild(seen)


def _opening_wild(seen: Evidence) -> str:
    return (
        f"This happened when the game opened on a Wild. {seen.method('pickColor')} is then called "
        f"before any {seen.method('makeChoice')}, so a hand or a choice that you save there is not "
        "set yet. It must still return a color: fall back on any, such as `Color.RED`."
    )


def _no_colored_cards(seen: Evidence) -> str:
    return (
        "Your hand held only wilds, so there was no color to count or copy. "
        f"{seen.method('pickColor')} must still return one: fall back on any, such as `Color.RED`."
    )
