"""Which games a team's three robots play. `marks` turns the outcomes into marks."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from random import Random
from typing import cast

from grader.games.base import NOTIFICATIONS, Examiner, Outcome, Scene, Trial
from grader.games.hearts.bots import make_bot
from grader.games.hearts.engine import PASS_CYCLE
from grader.games.hearts.exam import marks
from grader.games.hearts.exam.extremes import SCRIPTED_HANDS
from grader.games.hearts.exam.scenes import (
    NO_CLUBS,
    ODD_SHAPES,
    ONLY_HEARTS_LEFT,
    ExamTable,
    HeartsScenes,
    Recipe,
    table_of,
)
from grader.games.hearts.interface import PREDICTABLE, RANDOM, SMART
from grader.games.hearts.rules import HeartsRules
from grader.results import Fault, Part
from grader.seeds import derive

# Whole games at an effort of 1. Seatings repeat every 12.
_GAMES = 48
_FEWEST_GAMES = 24
_LONG_BLOCK, _BLOCK = 12, 4
_DOUBLINGS = 4
"""How often the smart robot's games are doubled while its result is unsettled."""
_MOST_REPLAYS = 3
_BEARABLE_THROWS = 0.15
"""The share of games that exceptions in one situation may end. Those games are left out."""


def examine(rules: HeartsRules, examiner: Examiner, seed: int, effort: float) -> list[Part | Fault]:
    games = max(_FEWEST_GAMES, _LONG_BLOCK * round(_GAMES * effort / _LONG_BLOCK))
    random, predictable, smart = (
        TrialPlanner(rules, r, seed) for r in (RANDOM, PREDICTABLE, SMART)
    )
    # Whole games come first: a robot that hangs in a stacked hand is stopped there.
    stream, uniform = _twice(random, lambda plan: examiner([plan.stream(games)]))
    played, followed = _twice(predictable, lambda plan: examiner(plan.whole_games(games)))
    raced, won = _twice(smart, lambda plan: _race(examiner, plan, games))
    stacked = {plan.role: examiner(plan.stacked(effort)) for plan in (random, predictable, smart)}
    return [
        *marks.robot(RANDOM, stream + stacked[RANDOM], marks.uniformity(uniform)),
        *marks.robot(
            PREDICTABLE,
            played + stacked[PREDICTABLE],
            marks.strategy(followed, also=stacked[PREDICTABLE]),
        ),
        *marks.robot(SMART, raced + stacked[SMART], marks.superiority(won)),
    ]


def _twice(
    plan: "TrialPlanner", play: Callable[["TrialPlanner"], list[Outcome]]
) -> tuple[list[Outcome], list[Outcome]]:
    """The games that show whether a robot is legal, and those that show how it plays.

    They are the same unless it made faults. Then it plays again with a stand-in, so that a fault
    costs only legality marks.
    """
    again = deepcopy(plan)
    first = latest = play(plan)
    taken_over: set[str] = set()
    for attempt in range(_MOST_REPLAYS):
        # An exception leaves no robot to go on with, so a frequent one must be kept from coming.
        throws = Counter(o.failed_in for o in latest if o.failed_in and not table_of(o).refused)
        bearable = len(latest) * _BEARABLE_THROWS * (plan.role != RANDOM)
        frequent = {situation for situation, times in throws.items() if times > bearable}
        refused = attempt == 0 and any(table_of(outcome).refused for outcome in first)
        if not refused and frequent <= taken_over | {NOTIFICATIONS}:
            break
        taken_over |= frequent
        helped = deepcopy(again)
        helped.taken_over = frozenset(taken_over)
        played = play(helped)
        # Copies keep the failures, which are withdrawn as evidence.
        latest = [replace(outcome) for outcome in played] or latest
        for outcome in played:
            outcome.failed_in = None
    return first, latest


def _race(examiner: Examiner, plan: "TrialPlanner", games: int) -> list[Outcome]:
    outcomes = examiner(plan.whole_games(games))
    # Only some robots play on. That must not use up seeds, or they would meet other stacked hands.
    overtime = deepcopy(plan)
    for _ in range(_DOUBLINGS):
        failing = sum(bool(outcome.failed_in) for outcome in outcomes) > len(outcomes) / 2
        if len(outcomes) < games or failing or marks.race(outcomes).settled:
            break
        outcomes += examiner(overtime.whole_games(games))
        games *= 2
    return outcomes


class TrialPlanner:
    """Makes one role's trials."""

    def __init__(self, rules: HeartsRules, role: str, seed: int) -> None:
        self.role = role
        self.taken_over: frozenset[str] | None = None
        """The situations that a stand-in plays. With None there is no stand-in at all."""
        self._rules = rules
        self._rng = Random(derive("hearts", role, seed))

    def whole_games(self, games: int) -> list[Trial]:
        """One robot object plays a long block, and then a new one each short block."""
        recipes = [partial(HeartsScenes.line_up, arrangement=game) for game in range(games)]
        starts = [0, *range(_LONG_BLOCK, games, _BLOCK)]
        blocks = zip(starts, [*starts[1:], games], strict=True)
        return [self._trial(recipes[a:b], marks.games_part(self.role)) for a, b in blocks]

    def stream(self, games: int) -> Trial:
        """Whole games on one object, with short ones between them that bring out rarer biases."""
        no_clubs = partial(HeartsScenes.stacked, shapes=[NO_CLUBS] * 3)
        recipes: list[Recipe] = []
        for game in range(games):
            recipes.append(partial(HeartsScenes.line_up, arrangement=game))
            recipes.append(no_clubs if game % 2 else HeartsScenes.repeated)
        return self._trial(recipes, marks.games_part(self.role))

    def stacked(self, effort: float) -> list[Trial]:
        """Each odd shape in a game's first hand, and in its fourth, which has no passing."""
        trials = []
        for group in (ODD_SHAPES, ONLY_HEARTS_LEFT * 2):
            for shape in group * max(1, round(effort)):
                lead_in = self._rng.choices(ODD_SHAPES, k=len(PASS_CYCLE) - 1)
                games = [shape], [shape], [*lead_in, shape]
                trials.append(self._trial([partial(HeartsScenes.stacked, shapes=s) for s in games]))
        scripted = [
            partial(HeartsScenes.scripted, script=p, number=n) for n, p in enumerate(SCRIPTED_HANDS)
        ]
        return trials + [self._trial([each]) for each in scripted[:: max(1, round(1 / effort))]]

    def _trial(self, recipes: Sequence[Recipe], kind: str = "") -> Trial:
        seed, taken_over = self._rng.getrandbits(32), self.taken_over

        def scenes() -> Iterator[Scene]:
            maker, stand_in = (
                HeartsScenes(self._rules, self.role, seed),
                make_bot(RANDOM, Random(0)),
            )
            for recipe in recipes:
                scene = recipe(maker)
                if taken_over is not None:
                    cast(ExamTable, scene.table).stand_in(stand_in, taken_over)
                yield scene

        return Trial(self.role, scenes, kind)
