"""The referee's two busiest loops, as Python runs them best. `loops.pyx` has the same two for C."""

import struct
from collections.abc import Sequence

from grader.games.uno.answers import BLOCKS_DRAW_FOUR, DRAW, DRAW_FOUR, MISFIT

_MOST_REMEMBERED = 100_000


def sorted_by_keys(cards: Sequence[int], keys: bytes) -> list[int]:
    """Card n's key is the nth four bytes, lowest first. Equal keys keep their order."""
    return sorted(cards, key=list(struct.unpack(f"<{len(keys) // 4}I", keys)).__getitem__)


def legal_answers(hand: bytes, marks: bytes, must_play: bool) -> tuple[int, ...]:
    """The places that may be played, and then DRAW if that is allowed. See `answers.marks`."""
    return _REMEMBERED[must_play][hand.translate(marks)]


class _AnswersByMarks(dict[bytes, tuple[int, ...]]):
    """Many hands look alike once they are marked."""

    def __init__(self, must_play: bool) -> None:
        self._must_play = must_play

    def __missing__(self, marked: bytes) -> tuple[int, ...]:
        barred = (MISFIT, DRAW_FOUR) if BLOCKS_DRAW_FOUR in marked else (MISFIT,)
        places = tuple(place for place, mark in enumerate(marked) if mark not in barred)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[marked] = places if places and self._must_play else (*places, DRAW)
        return self[marked]


_REMEMBERED = _AnswersByMarks(must_play=False), _AnswersByMarks(must_play=True)
