"""What each card counts as, in the question "what do you play?"."""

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

MISFIT, FIT, BLOCKS_DRAW_FOUR, DRAW_FOUR = range(4)


@cache
def _marks_on(top_rank: int, color: int, draw_four: str) -> bytes:
    def mark(fit: int) -> int:
        if fit in (NO_FIT, AS_WILD_DRAW_FOUR):
            return MISFIT if fit == NO_FIT else DRAW_FOUR
        has_color = fit == BY_COLOR and color != NO_COLOR
        blocks = draw_four == "last_resort" or (draw_four == "no_color_match" and has_color)
        return BLOCKS_DRAW_FOUR if blocks else FIT

    by_fit = bytes(map(mark, range(AS_WILD_DRAW_FOUR + 1)))
    return fit_table(top_rank, color).translate(by_fit.ljust(256))


@cache
def marks(draw_four: str) -> list[list[bytes]]:
    """By color and top card, a table for `bytes.translate`."""
    colors = range(NO_COLOR + 1)
    return [[_marks_on(RANK[top], color, draw_four) for top in DECK] for color in colors]
