"""Who plays whom, in an order that lets a worker reuse its running sandboxes.

A schedule is built from hashes of the teams' ids, so a late team changes few other matches.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations, count, product

from grader.runtime.pool import POOL_SIZE
from grader.seeds import derive
from grader.tournaments.matches import Match

LONGEST_MATCH = 200
TILE = POOL_SIZE // 2
POD_SIZES = range(8, 17)
POD_DRAWS = 4
DIVISION_SIZES = range(40, 81)


@dataclass(frozen=True)
class TableMatch(Match):
    pod: str = field(default="", compare=False)
    """Names the draw of pods that it belongs to, if the class was divided."""
    neighbors: str = field(default="", compare=False)
    """The same for all the tables of one pod."""


def round_robin(
    label: str, teams: Sequence[str], games: int, contenders: Collection[str] | None = None
) -> list[Match]:
    """Every pair with a contender in it plays `games`, tile by tile."""
    rows = _groups(teams if contenders is None else contenders)
    groups = rows + _groups(set(teams).difference(*rows))
    matches = []
    for row, group in enumerate(rows):
        tiles = [list(combinations(group, 2))]
        tiles += [list(product(group, other)) for other in groups[row + 1 :]]
        for tile, (leg, length) in product(tiles, enumerate(_legs(games, LONGEST_MATCH))):
            matches += [
                Match(f"{label} {leg}", tuple(sorted(pair)), length, keeps_replays=leg == 0)
                for pair in tile
            ]
    return matches


def reseated_tables(
    label: str, teams: Sequence[str], sizes: range, games: int, block: int, seed: int
) -> list[Match]:
    """Each team plays about `games`, at a table drawn anew for every round.

    A class too large for one worker's pool is drawn into pods a few times, and the tables are drawn
    within each pod. A very large class is first drawn into divisions, so that a worker with a large
    pool starts each team once for all the draws.
    """
    return [
        match
        for division in _divide(teams, DIVISION_SIZES, derive(seed, label, "divisions"))
        for match in _tables_in_pods(label, division, sizes, games, block, seed)
    ]


def _tables_in_pods(
    label: str, teams: Sequence[str], sizes: range, games: int, block: int, seed: int
) -> list[Match]:
    block = min(block, games)
    rounds = math.ceil(games / games_at(sizes[len(sizes) // 2], block))
    draws = min(POD_DRAWS, rounds) if len(teams) > POD_SIZES[-1] else 1
    matches: list[Match] = []
    quota = 0
    seated: Counter[str] = Counter()
    for draw in range(draws):
        quota += len(range(draw, rounds, draws))
        for pod in _divide(teams, POD_SIZES, derive(seed, label, "pods", draw)):
            for number in count(draw, draws):
                if not (
                    line := _next_to_sit(pod, seated, quota, sizes, derive(seed, label, number))
                ):
                    break
                seated.update(line)
                matches += [
                    TableMatch(
                        f"{label} {number}",
                        tuple(sorted(table)),
                        games_at(len(table), block),
                        keeps_replays=not number,
                        pod=f"{label} {draw}" if draws > 1 else "",
                        neighbors=f"{draw} {pod[0]}",
                    )
                    for table in _divide(line, sizes, derive(seed, label, number))
                ]
    return matches


def games_at(size: int, block: int) -> int:
    """The games at one table before it is reseated. Everyone moves first equally often."""
    return size * max(1, block // size)


def one_table(label: str, teams: Sequence[str], games: int) -> list[Match]:
    cycle = 2 * len(teams)
    legs = _legs(math.ceil(games / cycle) * cycle, LONGEST_MATCH // cycle * cycle)
    return [
        Match(f"{label} {leg}", tuple(sorted(teams)), length, keeps_replays=leg < 3)
        for leg, length in enumerate(legs)
    ]


def _groups(teams: Collection[str]) -> list[list[str]]:
    ordered, groups = sorted(teams), math.ceil(len(teams) / TILE)
    return [ordered[start::groups] for start in range(groups)]


def _fits(teams: int, sizes: range) -> bool:
    return math.ceil(teams / sizes[-1]) * sizes[0] <= teams


def _next_to_sit(
    pod: Sequence[str], seated: Counter[str], quota: int, sizes: range, seed: int
) -> list[str]:
    """Those short of their quota, in a number that fills tables. So byes are shared evenly."""
    if not (short := sum(seated[team] < quota for team in pod)):
        return []
    fitting = [n for n in range(1, len(pod) + 1) if _fits(n, sizes)] or [len(pod)]
    wanted = next((n for n in fitting if n >= short), fitting[-1])
    return sorted(pod, key=lambda team: (seated[team], derive(seed, "bye", team)))[:wanted]


def _legs(games: int, longest: int) -> list[int]:
    return [min(longest, games - start) for start in range(0, games, longest)]


def _divide(teams: Sequence[str], sizes: range, seed: int) -> list[list[str]]:
    """Random groups of the given sizes."""
    hashes = {team: derive(seed, team) for team in teams}

    def split(group: list[str]) -> list[list[str]]:
        if len(group) <= sizes[-1]:
            return [group]
        # The cut falls before a team chosen by its own hash, so one more team rarely moves it.
        cuts = [
            at for at in range(1, len(group)) if _fits(at, sizes) and _fits(len(group) - at, sizes)
        ]
        cut = min(cuts, key=lambda at: hashes[group[at]] % 2**24)
        return split(group[:cut]) + split(group[cut:])

    return split(sorted(teams, key=hashes.__getitem__))
