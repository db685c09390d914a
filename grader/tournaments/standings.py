"""Turns tallies into estimates, and those into a ranked table."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal

from grader.results import Standing
from grader.stats import Z_95, mean_interval, wilson
from grader.tournaments.matches import Tally
from grader.tournaments.racing import Estimate, Estimates

Measure = Literal["win_rate", "wins_over_chance", "points_per_game"]


def total(tallies: Iterable[Tally]) -> Tally:
    together = Tally()
    for tally in tallies:
        together.add(tally)
    return together


def measured(tally: Tally, measure: Measure) -> Estimate:
    if not tally.games:
        return Estimate(0, 0, 0)
    if measure == "points_per_game":
        low, high = mean_interval(tally.points, tally.points_squared, tally.games)
        low = low if tally.games_below_zero else max(low, 0)
        return Estimate(tally.points / tally.games, low, high)
    scale = tally.games / tally.chance if measure == "wins_over_chance" else 1
    low, high = wilson(tally.wins, tally.games)
    return Estimate(round(scale * tally.wins / tally.games, 9), scale * low, scale * high)


def against_field(opponents: Collection[Tally]) -> Estimate:
    """The win rate with every opponent weighted evenly, however often each was played."""
    met = [tally for tally in opponents if tally.games]
    if not met:
        return Estimate(0, 0, 1)
    rate = sum(tally.wins / tally.games for tally in met) / len(met)
    worth = round(len(met) ** 2 / sum(1 / tally.games for tally in met))
    return Estimate(round(rate, 9), *wilson(rate * worth, worth))


def over_pods(pods: Sequence[Tally], measure: Measure) -> Estimate:
    """With the interval widened for the luck of the draw, where results differ between pods."""
    pods = [pod for pod in pods if pod.games]
    whole = measured(together := total(pods), measure)
    if len(pods) < 2:
        return whole
    squares = sum((pod.games * (measured(pod, measure).value - whole.value)) ** 2 for pod in pods)
    half = Z_95 * math.sqrt(squares * len(pods) / (len(pods) - 1)) / together.games
    return whole._replace(
        low=min(whole.low, whole.value - half), high=max(whole.high, whole.value + half)
    )


def tiers(teams: Iterable[str], estimates: Estimates) -> list[list[str]]:
    """From best to worst, with those exactly tied together."""
    by_value: dict[float, list[str]] = {}
    for team in sorted(teams):
        by_value.setdefault(estimates[team].value, []).append(team)
    return [by_value[value] for value in sorted(by_value, reverse=True)]


def table(
    ranked: Sequence[Sequence[str]],
    tallies: Mapping[str, Tally],
    estimates: Estimates,
    names: Mapping[str, str],
) -> list[Standing]:
    rows: list[Standing] = []
    for tier in ranked:
        place = len(rows) + 1
        rows += [
            Standing(
                team=names[team],
                place=place,
                wins=round(tallies[team].wins, 4),
                games=tallies[team].games,
                points=tallies[team].points,
                faults=tallies[team].faults,
                **estimates[team]._asdict(),
            )
            for team in tier
        ]
    return rows
