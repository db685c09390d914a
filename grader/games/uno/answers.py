"""Which answers to "what do you play?" are legal. It is the referee's busiest question.

The answers depend only on which places of the hand fit, so they are remembered by that pattern:

    legal_answers(must_play)[hand.translate(patterns(draw_four)[color][top])]
"""

from functools import cache

from grader.games.uno.cards import (
    AS_WILD_DRAW_FOUR,
    BY_COLOR,
    DECK,
    NO_COLOR,
    NO_FIT,
    RANK,
    fit_table,
)

DRAW = -1
"""The answer that draws a card."""

_BLOCKS_DRAW_FOUR, _FITS = 1, 2
_MOST_REMEMBERED = 100_000


@cache
def _pattern_table(top_rank: int, color: int, draw_four: str) -> bytes:
    """A `fit_table` that says no more of why a card fits than it must, so many hands look alike."""

    def mark(fit: int) -> int:
        if fit in (NO_FIT, AS_WILD_DRAW_FOUR):
            return fit
        has_color = fit == BY_COLOR and color != NO_COLOR
        blocks = draw_four == "last_resort" or (draw_four == "no_color_match" and has_color)
        return _BLOCKS_DRAW_FOUR if blocks else _FITS

    marks = bytes(map(mark, range(AS_WILD_DRAW_FOUR + 1)))
    return fit_table(top_rank, color).translate(marks.ljust(256))


@cache
def patterns(draw_four: str) -> list[list[bytes]]:
    colors = range(NO_COLOR + 1)
    return [[_pattern_table(RANK[top], color, draw_four) for top in DECK] for color in colors]


class LegalAnswers(dict[bytes, tuple[int, ...]]):
    """By pattern: the places that may be played, and then DRAW if that is allowed."""

    def __init__(self, must_play: bool) -> None:
        self._must_play = must_play

    def __missing__(self, pattern: bytes) -> tuple[int, ...]:
        barred = (NO_FIT, AS_WILD_DRAW_FOUR) if _BLOCKS_DRAW_FOUR in pattern else (NO_FIT,)
        answers = [place for place, fit in enumerate(pattern) if fit not in barred]
        if not answers or not self._must_play:
            answers.append(DRAW)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[pattern] = tuple(answers)
        return tuple(answers)


legal_answers = cache(LegalAnswers)
