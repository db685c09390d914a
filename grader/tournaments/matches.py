"""What a worker is asked to play, and what it reports."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from grader.results import Fault, Record

BOT = "bot:"
"""Before the name of one of the game's bots, this makes an id that a match can seat."""


@dataclass(frozen=True)
class Match:
    """Games among the same teams. Its seed, and so its result, depends on nothing else."""

    label: str
    """The stage and the round."""
    teams: tuple[str, ...]
    """Their ids, sorted. One that begins with `BOT` plays on the host, and has no entrant."""
    games: int
    keeps_replays: bool = False
    stand_ins: tuple[tuple[str, int], ...] = ()
    """Teams that play only so many of the games. A house bot has their seats in the rest."""

    def games_of(self, team: str) -> int:
        return dict(self.stand_ins).get(team, self.games) if self.stand_ins else self.games


@dataclass
class Tally:
    """One team's results."""

    games: int = 0
    wins: float = 0
    chance: float = 0
    """The wins that luck alone would bring, at the tables where its games were settled."""
    points: int = 0
    points_squared: int = 0
    faults: int = 0
    crashes: int = 0
    games_below_zero: int = 0

    def score(self, points: int) -> None:
        self.points += points
        self.points_squared += points * points
        self.games_below_zero += points < 0

    def add(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            vars(self)[name] += value


class MatchResult(BaseModel):
    tallies: dict[str, Tally]
    faults: dict[str, dict[str, Fault]] = {}
    """By team, one for each of its mistakes."""
    replays: dict[str, Record] = {}
    """By team, a game that it won. Players in records are named by id."""
    restarted: list[str] = []
    """Teams whose sandboxes crashed meanwhile, in a way that did not recur."""

    def crashes(self) -> dict[str, int]:
        """Of the teams that had any confirmed."""
        return {team: tally.crashes for team, tally in self.tallies.items() if tally.crashes}

    def add(self, other: "MatchResult") -> None:
        for team, tally in other.tallies.items():
            self.tallies.setdefault(team, Tally()).add(tally)
        for team, faults in other.faults.items():
            for mistake, fault in faults.items():
                first = self.faults.setdefault(team, {}).setdefault(mistake, fault)
                first.count += fault.count if first is not fault else 0
        self.replays = other.replays | self.replays


@dataclass
class JobResult:
    results: list[MatchResult | None]
    """None for a match cut short by what happened in another."""
    failures: dict[str, str] = field(default_factory=dict)
    """The teams whose sandboxes kept failing us, and why."""
