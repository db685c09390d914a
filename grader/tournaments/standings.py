"""Turns tallies into a ranked table with intervals."""

from collections.abc import Mapping, Sequence
from typing import Literal

from grader.results import Standing
from grader.stats import mean_interval, wilson
from grader.tournaments.matches import Tally

Measure = Literal["win_rate", "wins_over_chance", "points_per_game"]


def measured(tally: Tally, measure: Measure) -> tuple[float, float, float]:
    """The value to rank by, and its 95% interval."""
    if not tally.games:
        return 0, 0, 0
    if measure == "points_per_game":
        low, high = mean_interval(tally.points, tally.points_squared, tally.games)
        return tally.points / tally.games, max(low, 0), high
    scale = tally.games / tally.chance if measure == "wins_over_chance" else 1
    low, high = wilson(tally.wins, tally.games)
    return round(scale * tally.wins / tally.games, 9), scale * low, scale * high


def tiers(tallies: Mapping[str, Tally], measure: Measure) -> list[list[str]]:
    """The teams from best to worst, with those exactly tied together."""
    by_value: dict[float, list[str]] = {}
    for team in sorted(tallies):
        by_value.setdefault(measured(tallies[team], measure)[0], []).append(team)
    return [by_value[value] for value in sorted(by_value, reverse=True)]


def table(
    ranked: Sequence[Sequence[str]],
    tallies: Mapping[str, Tally],
    measure: Measure,
    names: Mapping[str, str],
) -> list[Standing]:
    rows: list[Standing] = []
    for tier in ranked:
        place = len(rows) + 1
        for team in tier:
            tally = tallies[team]
            value, low, high = measured(tally, measure)
            rows.append(
                Standing(
                    team=names[team],
                    place=place,
                    wins=round(tally.wins, 4),
                    games=tally.games,
                    points=tally.points,
                    value=value,
                    low=low,
                    high=high,
                    faults=tally.faults,
                )
            )
    return rows
