"""Plays bots against each other to find the games worth examining a student with.

A student's own moves cannot be scripted. So a game is preferred if it reaches its goal after few
free choices by the examined seat; after none, every legal player reaches the goal.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from random import Random
from typing import Any, NamedTuple

from grader.games.base import OVER
from grader.games.plugin.schema import Schema
from grader.games.plugin.setups import Setup, slanted_setups, stacked_setups
from grader.games.plugin.state import Examples
from grader.games.plugin.table import StateTable

_ANSWERS_BEYOND_EXAMPLES = 4
_KEPT_AT_AN_EXTREME = 3


class Route(NamedTuple):
    """A way to a goal for the player in `seat`."""

    chance: float
    """That a player choosing at random takes it."""
    setup: Setup
    seat: int
    decisions: int
    """How many the seat makes on the way, the goal included."""


@dataclass
class Survey:
    routes: dict[str, list[Route]] = field(default_factory=lambda: defaultdict(list))
    """By situation, surest first."""
    extremes: list[Route] = field(default_factory=list)
    """In each situation, to the largest and smallest of everything that a player can count."""
    stacked: list[Setup] = field(default_factory=list)
    smallest_hands: dict[str, int] = field(default_factory=dict)
    """By the Java name of the decision."""
    game_length: float = 1
    """The mean number of decisions."""
    lowest_points: int = 0
    """That any seat ended with, or 0 if that is lower."""


@lru_cache(maxsize=8)
def survey(schema: Schema, rules_json: str, decisions: int) -> Survey:
    """The same for every team, so it is made once in a process."""
    rules, rng = schema.rules.model_validate_json(rules_json), Random(0)
    found = Survey(stacked=stacked_setups(schema, rules, rng))
    records: dict[tuple[object, ...], dict[int, list[Route]]] = defaultdict(dict)
    games = made = 0
    for setup in chain(found.stacked, slanted_setups(schema, rules, rng)):
        made += 1 + _scout(setup, found, records)
        games += 1
        if made >= decisions and games > len(found.stacked):
            break
    for routes in found.routes.values():
        routes.sort(key=lambda route: -route.chance)
    found.game_length = made / games
    ways = [
        sorted(by_value[value], key=lambda route: -route.chance)
        for by_value in records.values()
        for value in sorted({min(by_value), max(by_value)})
    ]
    # The surest way to every extreme, and others as far as the budget goes.
    ranked = [
        routes[at] for at in range(_KEPT_AT_AN_EXTREME) for routes in ways if at < len(routes)
    ]
    kept = ranked[: max(len(ways), round(decisions / found.game_length))]
    found.extremes = list({(id(route.setup), route.seat): route for route in kept}.values())
    return found


def _scout(
    setup: Setup, found: Survey, records: dict[tuple[object, ...], dict[int, list[Route]]]
) -> int:
    table, players = setup.table(), setup.players()
    chances, made = [1.0] * len(setup.bots), [0] * len(setup.bots)
    met: set[tuple[object, ...]] = set()
    while (seat := table.turn) != OVER:
        made[seat] += 1
        route, name = Route(chances[seat], setup, seat, made[seat]), table.method.java_name
        if (seat, situation := table.situation()) not in met:
            met.add((seat, situation))
            found.routes[situation].append(route)
        for measure, value in _measures(table):
            if (seat, situation, measure, value) not in met:
                met.add((seat, situation, measure, value))
                records[situation, measure].setdefault(value, []).append(route)
        held = len(table.state.hands[seat])
        found.smallest_hands[name] = min(held, found.smallest_hands.get(name, held))
        unlisted = _ANSWERS_BEYOND_EXAMPLES * (type(table.legal) is Examples)
        chances[seat] /= len(table.legal) + unlisted
        table.answer(players(table))
    for seat, stream in enumerate(table.streams):
        route = Route(chances[seat], setup, seat, made[seat])
        records["heard",].setdefault(len(stream), []).append(route)
    found.lowest_points = min([found.lowest_points, *table.points])
    return len(table.moves)


def _measures(table: StateTable) -> Iterator[tuple[object, int]]:
    """The numbers and lengths in the decision, and those that notifications let a player keep."""
    hands = table.state.hands
    yield "next hand", len(hands[(table.turn + 1) % len(hands)])
    yield "last hand", len(hands[table.turn - 1])
    yield "stock", len(table.state.stock)
    values: list[tuple[object, Any]] = list(enumerate(table.call.arguments))
    for place, value in values:
        if type(value) is int:
            yield place, value
        elif type(value) in (list, tuple, set, frozenset):
            yield place, len(value)
            values += [((place, "item"), item) for item in value if type(item) in (int, list)]
        elif not isinstance(value, table.schema.card.source):
            names = getattr(value, "_fields", None) or getattr(value, "__dataclass_fields__", ())
            values += [((place, name), getattr(value, name)) for name in names]
