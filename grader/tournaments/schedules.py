"""Who plays whom, in an order that lets a worker reuse its running sandboxes.

A schedule is built from hashes of the teams' ids, so a late team changes few other matches.
"""

import math
from collections.abc import Sequence
from itertools import combinations, product

from grader.runtime.pool import POOL_SIZE
from grader.seeds import derive
from grader.tournaments.matches import Match

LONGEST_MATCH = 200
TILE = POOL_SIZE // 2
POD_SIZES = range(8, 17)
POD_DRAWS = 4


def round_robin(label: str, teams: Sequence[str], games: int) -> list[Match]:
    """Every pair plays `games`, tile by tile."""
    ordered = sorted(teams)
    count = math.ceil(len(ordered) / TILE)
    groups = [ordered[start::count] for start in range(count)]
    matches = []
    for row, group in enumerate(groups):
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
    within each pod.
    """

    def games_at(size: int) -> int:
        return size * max(1, min(block, games) // size)  # Everyone moves first equally often.

    rounds = math.ceil(games / games_at(sizes[len(sizes) // 2]))
    draws = min(POD_DRAWS, rounds) if len(teams) > POD_SIZES[-1] else 1
    matches = []
    for draw in range(draws):
        for pod in _divide(teams, POD_SIZES, derive(seed, label, "pods", draw)):
            for number in range(draw, rounds, draws):
                matches += [
                    Match(
                        f"{label} {number}", tuple(sorted(table)), games_at(len(table)), not number
                    )
                    for table in _divide(pod, sizes, derive(seed, label, number))
                ]
    return matches


def one_table(label: str, teams: Sequence[str], games: int) -> list[Match]:
    cycle = 2 * len(teams)
    legs = _legs(math.ceil(games / cycle) * cycle, LONGEST_MATCH // cycle * cycle)
    return [
        Match(f"{label} {leg}", tuple(sorted(teams)), length, keeps_replays=leg < 3)
        for leg, length in enumerate(legs)
    ]


def _legs(games: int, longest: int) -> list[int]:
    return [min(longest, games - start) for start in range(0, games, longest)]


def _divide(teams: Sequence[str], sizes: range, seed: int) -> list[list[str]]:
    """Random groups of the given sizes. Where the numbers do not fit, a few sit out."""
    hashes = {team: derive(seed, team) for team in teams}

    def fits(count: int) -> bool:
        return math.ceil(count / sizes[-1]) * sizes[0] <= count

    def split(group: list[str]) -> list[list[str]]:
        if len(group) <= sizes[-1]:
            return [group]
        # The cut falls before a team chosen by its own hash, so one more team rarely moves it.
        cuts = [at for at in range(1, len(group)) if fits(at) and fits(len(group) - at)]
        cut = min(cuts, key=lambda at: hashes[group[at]] % 2**24)
        return split(group[:cut]) + split(group[cut:])

    line = sorted(teams, key=hashes.__getitem__)
    while len(line) > sizes[-1] and not fits(len(line)):
        line.pop()
    return split(line)
