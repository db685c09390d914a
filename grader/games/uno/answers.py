"""Which answers to "what do you play?" are legal. It is the referee's busiest question.

The answers depend only on which places of the hand fit, so they are remembered by that pattern:

    legal_answers(rules)[hand.translate(PATTERN[color][top])]
"""

from functools import cache

from grader.games.uno.cards import AS_WILD_DRAW_FOUR, DECK, NO_COLOR, NO_FIT, RANK, fit_table
from grader.games.uno.rules import UnoRules

DRAW = -1
"""The answer that draws a card."""

_FITS = 1
_MOST_REMEMBERED = 100_000


@cache
def _pattern_table(top_rank: int, color: int) -> bytes:
    """A `fit_table` that does not say why a card fits, so that many hands look alike."""
    fits = fit_table(top_rank, color)
    return bytes(fit if fit in (NO_FIT, AS_WILD_DRAW_FOUR) else _FITS for fit in fits)


PATTERN = [[_pattern_table(RANK[top], color) for top in DECK] for color in range(NO_COLOR + 1)]


class LegalAnswers(dict[bytes, tuple[int, ...]]):
    """By pattern: the places that may be played, and then DRAW if that is allowed."""

    def __init__(self, must_play: bool, draw_four_is_last_resort: bool) -> None:
        self._must_play = must_play
        self._draw_four_is_last_resort = draw_four_is_last_resort

    def __missing__(self, pattern: bytes) -> tuple[int, ...]:
        if self._draw_four_is_last_resort and _FITS in pattern:
            answers = [place for place, fit in enumerate(pattern) if fit == _FITS]
        else:
            answers = [place for place, fit in enumerate(pattern) if fit != NO_FIT]
        if not answers or not self._must_play:
            answers.append(DRAW)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[pattern] = tuple(answers)
        return tuple(answers)


_shared = cache(LegalAnswers)


def legal_answers(rules: UnoRules) -> LegalAnswers:
    return _shared(rules.must_play, rules.wild_draw_four == "last_resort")
