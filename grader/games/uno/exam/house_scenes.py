"""Games that reach each situation that a house rule adds, for any legal player."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from grader.games.base import Scene, Trial
from grader.games.uno.cards import DRAW_TWO, WILD, WILD_DRAW_FOUR
from grader.games.uno.exam.director import (
    NUMBERS,
    Cards,
    Director,
    Script,
    of_color,
    of_rank,
    unplayable,
)
from grader.games.uno.exam.scenes import Seating
from grader.games.uno.interface import PLAYER
from grader.games.uno.rules import UnoRules

_TOP = 5
_MOST_STACKED = {DRAW_TWO: 8, WILD_DRAW_FOUR: 4}
_BLOCK = 6
_NONE: Cards = frozenset()


class _Stacked(Director):
    """Deals the cards that it is given for the top of the pile, and steers no further."""

    def __init__(self, rng: Random, seats: int, color: int) -> None:
        super().__init__(rng, seats, rng.randrange(seats), Script())
        self.color = color
        self.stuck = unplayable(_TOP, color) & NUMBERS
        self.pile = self.take(of_rank(_TOP) & of_color(color))

    def finish(self, seating: Seating, first: int, decisions: int) -> Scene:
        for step in range(self.seats):
            self.fill((self.seat + step) % self.seats, self.stuck)
        self.open_with(self.pile)
        table = seating(self.seats, first, self)
        return Scene(table, self.seats, self.seat, self, decisions)


Recipe = Callable[[_Stacked], tuple[int, int]]
"""Hands out cards. Returns the seat that moves first, and the player's number of decisions."""


def trials(seating: Seating, rules: UnoRules, sizes: Sequence[int]) -> list[Trial]:
    """They are the same under every seed and effort."""
    recipes = [(recipe, seats) for seats in sizes for recipe in _recipes(rules, seats)]

    def scenes(start: int) -> Iterator[Scene]:
        for number, (recipe, seats) in enumerate(recipes[start : start + _BLOCK], start):
            director = _Stacked(Random(number), seats, number % 4)
            yield director.finish(seating, *recipe(director))

    return [Trial(PLAYER, partial(scenes, at)) for at in range(0, len(recipes), _BLOCK)]


def _recipes(rules: UnoRules, seats: int) -> Iterator[Recipe]:
    if rules.stacking:
        for rank, other in ((DRAW_TWO, WILD_DRAW_FOUR), (WILD_DRAW_FOUR, DRAW_TWO)):
            for height in sorted({1, min(seats - 1, _MOST_STACKED[rank] - 1)}):
                for held in ((), (rank,), (other, WILD), (other, rank, WILD)):
                    yield partial(_under_a_stack, rank=rank, height=height, held=held)
    if rules.seven_zero:
        for rank in (7, 7, 0):
            yield partial(_holding, in_color=of_rank(rank))
    if rules.draw_until_playable:
        for misfits in (0, 1, 10, 40)[: 4 if seats < 5 else 3]:
            yield partial(_drawing_on, misfits=misfits)
    if rules.wild_draw_four == "no_color_match":
        four = of_rank(WILD_DRAW_FOUR)
        yield partial(_holding, wild=four, in_color=NUMBERS)
        yield partial(_holding, wild=four, off_color=of_rank(_TOP))
        yield partial(_holding, wild=four, off_color=of_rank(WILD))


def _holding(
    director: _Stacked, wild: Cards = _NONE, in_color: Cards = _NONE, off_color: Cards = _NONE
) -> tuple[int, int]:
    """The player moves first, with one of each kind and nothing else that fits."""
    color = of_color(director.color)
    for kind in (wild, in_color & color, off_color - color):
        director.give(director.seat, director.take(kind))
    return director.seat, 4


def _under_a_stack(
    director: _Stacked, rank: int, height: int, held: Sequence[int]
) -> tuple[int, int]:
    """The seats before the player each play a penalty, the first as its only card that fits."""
    first = (director.seat - height) % director.seats
    director.give(first, director.take(of_rank(rank) & of_color(director.color, 4)))
    for step in range(1, height):
        director.give((first + step) % director.seats, director.take(of_rank(rank)))
    for each in held:
        director.give(director.seat, director.take(of_rank(each)))
    return first, 3


def _drawing_on(director: _Stacked, misfits: int) -> tuple[int, int]:
    director.fill(director.seat, director.stuck)
    director.pile += director.take(unplayable(_TOP, director.color), misfits)
    director.pile += director.take(of_color(director.color))
    return director.seat, 3
