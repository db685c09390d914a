"""The marks for picking colors, kept apart from any mistake in choosing cards.

A player that never plays some wild would never be asked for its color. A stand-in then plays the
wild for it, so that the one mistake costs marks in one category.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from random import Random

from grader.games.base import OVER, Examiner, Outcome, Scene, Trial, tally
from grader.games.uno.answers import DRAW
from grader.games.uno.cards import COLOR, HAND_SIZE, RANK, WILD, WILD_DRAW_FOUR
from grader.games.uno.exam.director import NUMBERS, WILDS, Director, Script, of_rank, unplayable
from grader.games.uno.exam.scenes import Seating
from grader.games.uno.interface import PLAYER
from grader.games.uno.situations import CARD_CHOICES
from grader.games.uno.table import UnoTable
from grader.results import Part

_GAMES = 12
_OPENING = "pick_on_opening"
_WILD_OF = {"pick_after_wild": WILD, "pick_after_draw_four": WILD_DRAW_FOUR}
"""The picks that are made with an ordinary hand."""


def marks(
    examiner: Examiner,
    outcomes: Sequence[Outcome],
    seating: Seating,
    seats: int,
    category: str,
    titles: Mapping[str, str],
    must_play: bool = True,
) -> list[Part]:
    """With `must_play`, a player that never plays a card gets no stand-in."""
    parts = tally(outcomes, category, titles)
    if must_play and not any(map(_played_a_card, outcomes)) and any(o.failed_in for o in outcomes):
        return parts
    own = [part for part in parts if part.tried and part.id != _OPENING]
    # The second time it is not even asked for a card, in case that call throws.
    for asked in (True, False):
        missing = [part for part in parts if not part.tried and part.id != _OPENING]
        scenes = [partial(_scenes, seating, seats, part.id, asked) for part in missing]
        stood_in = examiner([Trial(PLAYER, each) for each in scenes])
        # A pick may rely on what the player noted as it chose the wild, and here it chose none.
        relies = not asked or (
            any(each.failed_in in _WILD_OF for each in stood_in)
            and bool(own)
            and not any(part.failed for part in own)
        )
        found = {part.id: part for part in tally(stood_in, category, titles)}
        kept = [part for part in missing if not (relies and found[part.id].failed)]
        for part in kept:
            part.tried, part.failed = found[part.id].tried, found[part.id].failed
            part.detail = "Your player never played this wild, so it was played on its behalf."
        for outcome in stood_in:
            if outcome.failed_in not in [part.id for part in kept]:
                outcome.failed_in = None
    # What is still out of reach is so through a mistake that has been charged elsewhere.
    reached = [part for part in parts if part.tried] or parts
    for part in reached:
        part.share = 1 / len(reached)
    return reached


def _played_a_card(outcome: Outcome) -> bool:
    """Whether it came through a decision in which a card had to be played."""
    return any(
        outcome.decisions[situation] > (outcome.failed_in == situation)
        for situation in CARD_CHOICES
        if situation.startswith(("only_", "several"))
    )


class StandIn(Director):
    """Also plays the examined player's cards, a wild whenever it can."""

    def before_answer(self, table: UnoTable, answer: int) -> int:
        if table.turn != self.seat or table.picking or table.swapping:
            return answer
        hand = table.hands[self.seat]
        return max(table.legal(), key=lambda place: RANK[hand[place]], default=DRAW)


def _scenes(seating: Seating, seats: int, situation: str, asked: bool) -> Iterator[Scene]:
    for game in range(_GAMES):
        director = StandIn(
            Random(game), seats, game % seats, Script(opponents_like=NUMBERS, bias=1)
        )
        (top,) = director.take(of_rank(1))
        director.open_with([top])
        if situation in _WILD_OF:
            director.give(director.seat, director.take(of_rank(_WILD_OF[situation])))
            director.fill(director.seat, unplayable(RANK[top], COLOR[top]))
        director.fill(director.seat, WILDS)
        for seat in range(seats):
            director.fill(seat, NUMBERS)
        table = seating(seats, director.seat, director)
        table.has_stand_in = True
        while not asked and table.turn != OVER:
            if table.turn == director.seat and table.situation() == situation:
                break
            table.answer(director(table))
        decisions = 1 if not asked else 2 if situation in _WILD_OF else 2 * HAND_SIZE
        yield Scene(table, seats, director.seat, director, decisions)
