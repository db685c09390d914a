"""Which games a player of a derived game is fuzzed with, and how they add up to its marks.

Each decision is a category, which its situations share equally.
A fault in a notification spoils any game, so it counts against every category.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

from grader.games.base import NOTIFICATIONS, Examiner, Outcome, Scene, Trial, tally
from grader.games.plugin.schema import Schema
from grader.games.plugin.setups import Setup, ordinary_setups, slanted_setups
from grader.games.plugin.state import Rules
from grader.games.plugin.survey import Route, Survey
from grader.results import Part

PLAYER = "player"

# At an effort of 1.
_DECISIONS = 20_000
_FEWEST_GAMES, _MOST_GAMES = 40, 600
_ROUTES = 30
_MARATHON_GAMES = 1030  # Past the round numbers at which a player's arrays tend to end.

_BLOCK = 10
_ENOUGH_TRIES = 10
_SPARE_ROUTES = 200
_NOTIFICATIONS_SHARE = 0.2
_STAND_IN = "Your own moves never lead to this decision, so a stand-in made the ones before it."

Seating = tuple[Setup, int, int | None]
"""A game, the examined seat, and `Scene.decisions`."""


def examine(
    schema: Schema, rules: Rules, found: Survey, examiner: Examiner, seed: int, effort: float
) -> list[Part]:
    rng = Random(seed)
    taken = max(2, round(_ROUTES * effort))
    planned = _plan(schema, rules, found, rng, taken, effort)
    outcomes = examiner([_trial(seatings) for seatings in planned])

    def examine_further(seatings: list[Seating]) -> Counter[str]:
        planned.extend(blocks := _blocks(seatings, _BLOCK))
        outcomes.extend(examiner([_trial(block) for block in blocks]) if blocks else ())
        tried = Counter[str]()
        for outcome in outcomes:
            tried.update(outcome.decisions)
        return tried

    # A player's own moves can steer it away from a situation, so it gets more ways there.
    tried, more = examine_further([]), max(taken, round(_SPARE_ROUTES * effort))
    seldom = [routes for s, routes in found.routes.items() if tried[s] < _ENOUGH_TRIES]
    tried = examine_further(_seated([r for routes in seldom for r in routes[taken:][:more]]))
    # A fault, or a habit such as always bidding, can keep it from a whole decision. A stand-in then
    # makes its faulty decisions, or else all that it met. Those games count for nothing else.
    faulty = frozenset(_decision(each.failed_in) for each in outcomes if each.failed_in)
    met = frozenset(map(_decision, +tried))
    for spared in filter(None, dict.fromkeys([faulty & met, met])):
        reached = set(map(_decision, +tried))
        if not (unmet := [s for s in found.routes if _decision(s) not in reached]):
            break
        routes, real = [route for s in unmet for route in found.routes[s][:taken]], len(outcomes)
        routes = [r._replace(setup=replace(r.setup, spared=(r.seat, spared))) for r in routes]
        tried = examine_further(_seated(routes))
        for outcome in outcomes[real:]:
            outcome.decisions = Counter({s: outcome.decisions[s] for s in unmet})
            outcome.failed_in = outcome.failed_in if outcome.failed_in in unmet else None
    parts = _marks(schema, found, outcomes, len(outcomes) == sum(map(len, planned)))
    for part in parts:
        if part.tried and part.id in found.routes and part.category not in met:
            part.detail = _STAND_IN
    return parts


def _decision(situation: str) -> str:
    return situation.partition(".")[0]


def _plan(
    schema: Schema, rules: Rules, found: Survey, rng: Random, taken: int, effort: float
) -> list[list[Seating]]:
    """The games of each player object, so ordered that one stopped early has met a fair sample."""
    games = min(max(_DECISIONS / found.game_length, _FEWEST_GAMES), _MOST_GAMES)
    ordinary = ordinary_setups(schema, rules, rng)
    slanted = slanted_setups(schema, rules, rng)
    each = max(1, round(games * effort / 2))
    general = [*islice(ordinary, each), *islice(slanted, each)]
    rest = _blocks([(setup, rng.randrange(len(setup.bots)), None) for setup in general], _BLOCK)
    aimed = [route for routes in found.routes.values() for route in routes[1:taken]]
    rest += _blocks(_seated(aimed + found.extremes), 3)
    rest += _blocks([(s, seat, None) for s in found.stacked for seat in range(len(s.bots))], 3)
    rng.shuffle(rest)
    # Most of these end at an opponent's first turn, since no other lane shares their round trips.
    marathon: list[Seating] = [
        (setup, rng.randrange(len(setup.bots)), None if number % 100 == 28 else 0)
        for number, setup in enumerate(islice(ordinary, round(_MARATHON_GAMES * min(1, effort))))
    ]
    surest = _blocks(_seated([routes[0] for routes in found.routes.values()]), 1)
    return [*surest, *rest[:20], marathon, *rest[20:]]


def _seated(routes: Sequence[Route]) -> list[Seating]:
    """Each game ends a little past its goal, which the player may reach by a longer way."""
    return [(route.setup, route.seat, route.decisions * 3 // 2 + 2) for route in routes]


def _blocks(seatings: list[Seating], length: int) -> list[list[Seating]]:
    return [seatings[at : at + length] for at in range(0, len(seatings), length)]


def _trial(seatings: Sequence[Seating]) -> Trial:
    return Trial(PLAYER, partial(_scenes, seatings))


def _scenes(seatings: Sequence[Seating]) -> Iterator[Scene]:
    for setup, seat, decisions in seatings:
        note = _STAND_IN if setup.spared else ""
        yield Scene(setup.table(), len(setup.bots), seat, setup.players(), decisions, note)


def _marks(
    schema: Schema, found: Survey, outcomes: Sequence[Outcome], is_complete: bool
) -> list[Part]:
    """What a player never met carries no marks, unless its faults are why it never met it."""
    met = {s for outcome in outcomes for s, times in outcome.decisions.items() if times}
    whole = [outcome for outcome in outcomes if outcome.scene.decisions is None]
    finished = sum(outcome.failed_in is None for outcome in whole)
    parts = []
    for decision in schema.decisions:
        known = {
            situation: title
            for (name, title), situation in sorted(schema.situations.items())
            if name == decision.name and (situation in met or situation in found.routes)
        }
        titles = {s: title for s, title in known.items() if s in met or not is_complete}
        if not titles and 2 * finished <= len(whole):
            titles = known
        if titles:
            parts += _with_notifications(outcomes, decision.name, titles)
        else:
            title = "Games finished without this decision ever coming up"
            parts.append(
                Part(id=decision.name, category=decision.name, title=title, share=1, tried=finished)
            )
    return parts


def _with_notifications(
    outcomes: Sequence[Outcome], category: str, titles: dict[str, str]
) -> list[Part]:
    """Notifications may be left empty, so alone they earn nothing."""
    decided = tally(outcomes, category, titles, 1 - _NOTIFICATIONS_SHARE)
    if all(part.failed == part.tried for part in decided):
        return tally(outcomes, category, titles)
    # A game that was cut short says nothing of the notifications that would have ended it.
    whole = [o for o in outcomes if o.scene.decisions is None or o.failed_in == NOTIFICATIONS]
    title = {NOTIFICATIONS: "Starting up and hearing notifications"}
    return decided + tally(whole or outcomes, category, title, _NOTIFICATIONS_SHARE)
