"""Cuts a schedule into jobs, and gives them out so that few sandboxes must be started.

Starting a sandbox costs as much as a thousand games, so in a large class this decides the time.
"""

import math
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from grader.tournaments.matches import BOT, Match
from grader.tournaments.schedules import TableMatch

SMALLEST_JOB_GAMES = 1000
LARGEST_JOB_GAMES = 25_000
"""A larger job has more games to share each round trip, but more to lose if it is stopped."""
START_SECONDS = 0.5
"""What a sandbox costs to start, warm up and remove."""
_GAME_SECONDS = 0.0005
"""Of a game with no slow team, to weigh the others by."""

Job = list[Match]


class Dispatcher:
    """For workers that each keep their own sandboxes. `game_seconds` has the slow teams."""

    def __init__(self, workers: int, pool_size: int, game_seconds: Mapping[str, float]) -> None:
        self._pool_size = pool_size
        self._game_seconds = game_seconds
        self._held: list[dict[str, None]] = [{} for _ in range(workers)]
        """What each worker's pool should hold by now, oldest use first."""
        self._waiting: list[tuple[Job, set[str]]] = []

    def plan(self, matches: Sequence[Match]) -> None:
        """Neighboring matches together, in equal shares, with no more teams than a pool holds."""
        each_worker = sum(map(self._cost, matches)) / len(self._held)
        jobs_each = math.ceil(each_worker / LARGEST_JOB_GAMES) or 1
        share = max(SMALLEST_JOB_GAMES, each_worker / jobs_each)
        self._waiting, cost = [], math.inf
        teams: set[str] = set()
        for match in self._tiled(matches):
            joining = [team for team in _sandboxed(match) if team not in teams]
            if cost >= share or len(teams) + len(joining) > self._pool_size:
                teams, cost = set(), 0
                self._waiting.append(([], teams))
            self._waiting[-1][0].append(match)
            teams.update(_sandboxed(match))
            cost += self._cost(match)

    def take(self, worker: int, is_wanted: Callable[[Match], bool]) -> Job | None:
        """The earliest of the jobs that spare the most starts here, over any other worker."""
        held = self._held[worker]
        others = [each for each in self._held if each is not held] or [{}]
        while self._waiting:
            gains = [
                len(teams.intersection(held)) - max(len(teams.intersection(o)) for o in others)
                for _, teams in self._waiting
            ]
            job, _ = self._waiting.pop(gains.index(max(gains)))
            if job := list(filter(is_wanted, job)):
                for team in teams_of(job):
                    held[team] = held.pop(team, None)
                for team in list(held)[: -self._pool_size]:
                    del held[team]
                return job
        return None

    def finished(self, job: Job) -> None:
        """It came back, played or not."""

    def _cost(self, match: Match) -> float:
        """In ordinary games."""
        slow = (self._game_seconds.get(team, 0) * match.games_of(team) for team in match.teams)
        return match.games + sum(slow) / _GAME_SECONDS

    def _tiled(self, matches: Sequence[Match]) -> Sequence[Match]:
        """Pairs among more teams than a pool holds, by groups of half a pool."""
        teams = teams_of(matches)
        if len(teams) <= self._pool_size or any(len(match.teams) > 2 for match in matches):
            return matches
        group = {team: place // (self._pool_size // 2) for place, team in enumerate(teams)}
        return sorted(matches, key=lambda match: sorted(group[t] for t in _sandboxed(match)))


class SharingDispatcher(Dispatcher):
    """For workers that pass sandboxes on, with `room` for so many. Jobs seldom share a team."""

    def __init__(
        self, workers: int, pool_size: int, game_seconds: Mapping[str, float], room: int
    ) -> None:
        super().__init__(workers, pool_size, game_seconds)
        self._workers, self._room = workers, room
        self._copies: dict[str, int] = {}
        """How many sandboxes each team should have by now, oldest use first."""
        self._busy: Counter[str] = Counter()
        self._costs: list[float] = []
        self._waited = 0.0
        """Seconds, since waiting last led to a start."""
        self._refused_at: float | None = None

    def plan(self, matches: Sequence[Match]) -> None:
        """A job is a pod's tables, or the pairs between two small groups."""
        teams = teams_of(matches)
        self._copies = self._copies or dict.fromkeys(teams[: self._room], 1)
        # With this many groups, a free worker nearly always finds two that are not playing.
        size = max(1, min(len(teams) // (2 * self._workers + 1), self._pool_size // 2))
        group = {team: place // size for place, team in enumerate(teams)}
        tiles: dict[object, list[Match]] = {}
        for match in matches:
            groups = frozenset(group[team] for team in _sandboxed(match))
            key = match.neighbors if isinstance(match, TableMatch) else groups
            tiles.setdefault(key, []).append(match)
        total = sum(map(self._cost, matches))
        largest = max(SMALLEST_JOB_GAMES, min(LARGEST_JOB_GAMES, total / self._workers / 4))
        self._waiting, self._costs, self._busy = [], [], Counter()
        for tile in tiles.values():
            for match in tile:
                seated = set(_sandboxed(match))
                enough = SMALLEST_JOB_GAMES / 4 if match is tile[0] else largest
                if (
                    not self._waiting
                    or self._costs[-1] >= enough
                    or len(seated | self._waiting[-1][1]) > self._pool_size
                ):
                    self._waiting.append(([], set()))
                    self._costs.append(0)
                self._waiting[-1][0].append(match)
                self._waiting[-1][1].update(seated)
                self._costs[-1] += self._cost(match)

    def take(self, worker: int, is_wanted: Callable[[Match], bool]) -> Job | None:
        """The job that needs the fewest starts. Of those, teams with the most left go first."""
        if self._refused_at is not None:
            self._waited += time.monotonic() - self._refused_at
        self._refused_at = None
        while self._waiting:
            taken = {team for team, jobs in self._busy.items() if jobs >= self._copies.get(team, 1)}
            left: Counter[str] = Counter()
            for (_, teams), cost in zip(self._waiting, self._costs, strict=True):
                left.update(dict.fromkeys(teams, cost / len(teams)) if teams else ())
            ranks = [
                (
                    len(teams & taken),
                    len(teams.difference(self._copies)),
                    -sum(left[team] for team in teams) / (len(teams) or 1),
                )
                for _, teams in self._waiting
            ]
            best = ranks.index(min(ranks))
            if ranks[best][0] and not self._is_worth(ranks[best][0]):
                return None
            del self._costs[best]
            if job := list(filter(is_wanted, self._waiting.pop(best)[0])):
                for team in teams_of(job):
                    self._busy[team] += 1
                    self._copies[team] = max(self._copies.pop(team, 1), self._busy[team])
                for team in list(self._copies)[: -self._room]:
                    del self._copies[team]
                return job
        return None

    def finished(self, job: Job) -> None:
        self._busy.subtract(teams_of(job))

    def _is_worth(self, starts: int) -> bool:
        """Whether to start second sandboxes for teams that are playing, rather than wait for them.

        Waiting loses only half of the time, since one worker and its players fill two cores. It
        also adds up, so slow games and many short stages both get their starts in the end.
        """
        ahead = sum(self._costs) * _GAME_SECONDS / self._workers
        if (self._waited + ahead) / 2 < starts * START_SECONDS:
            self._refused_at = time.monotonic()
            return False
        self._waited = 0
        return True


def teams_of(matches: Sequence[Match]) -> list[str]:
    """Those that need a sandbox, in the order of their first match."""
    return list(dict.fromkeys(team for match in matches for team in _sandboxed(match)))


def _sandboxed(match: Match) -> list[str]:
    return [team for team in match.teams if not team.startswith(BOT) and match.games_of(team)]
