"""Gets a schedule played: from the store where it can, and by the workers otherwise.

Results count in the schedule's order, however they arrive. So who forfeits, and therefore every
standing, is the same with any number of workers.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from grader import assets
from grader.errors import GraderError
from grader.rubric import Rubric
from grader.runtime.api import runtime_fingerprint
from grader.runtime.player import Entrant
from grader.runtime.progress import Progress
from grader.runtime.sandbox import Sandbox
from grader.runtime.store import Store
from grader.runtime.workers import Arguments, Workers
from grader.seeds import digest
from grader.tournaments.jobs import Dispatcher, Job, SharingDispatcher, teams_of
from grader.tournaments.matches import BOT, Match, MatchResult
from grader.tournaments.playing import play_matches
from grader.tournaments.time_budget import TimeBudget

_CRASHING_GAME_SECONDS = 0.5
"""Roughly, for a team that keeps crashing. It only helps to share out the work."""


@dataclass
class Referee:
    sandbox: Sandbox
    rubric: Rubric
    entrants: Mapping[str, Entrant]
    seed: int
    workers: Workers
    store: Store
    progress: Progress
    crashes: Counter[str] = field(default_factory=Counter)
    """Confirmed hangs and exits in the current tournament."""
    lost: dict[str, str] = field(default_factory=dict)
    """Teams that we could not keep running, and why."""
    restarted: set[str] = field(default_factory=set)
    """Teams whose sandboxes crashed in a way that did not recur."""
    games_played: int = 0

    def __post_init__(self) -> None:
        rubric, game = self.rubric, self.rubric.make_game()
        self.time = TimeBudget(self.entrants, rubric.tournaments.minutes_per_team)
        """Whoever makes a schedule fits it to this."""
        crashing = [team for team, each in self.entrants.items() if each.handling.most_lanes == 1]
        game_seconds = dict.fromkeys(crashing, _CRASHING_GAME_SECONDS) | self.time.game_seconds
        workers = self.workers
        self._jobs = (
            SharingDispatcher(workers.count, workers.pool.size, game_seconds, workers.room)
            if workers.share_sandboxes and self.sandbox.can_move()
            else Dispatcher(workers.count, workers.pool.size, game_seconds)
        )
        settings = digest(
            assets.code_version(),
            game.fingerprint,
            rubric.limits.model_dump(mode="json"),
            rubric.tournaments.block_games,
            self.seed,
        )
        runtimes = {
            language: runtime_fingerprint(self.sandbox, game, language)
            for language in {e.program.language for e in self.entrants.values()}
        }
        self._keys = {
            team: digest(settings, e.program.digest, e.reading, runtimes[e.program.language])
            for team, e in self.entrants.items()
        } | {BOT + bot: settings for bot in game.bots}

    def is_out(self, team: str) -> bool:
        return team in self.lost or self.crashes[team] >= self.rubric.limits.crashes

    def recall(self, match: Match) -> MatchResult | None:
        return self.store.get(self._key(match), MatchResult)

    def play(
        self, title: str, matches: Sequence[Match], stop_at_forfeit: bool
    ) -> Iterator[tuple[Match, MatchResult]]:
        """Each match that counts, in order. One with a team that is already out does not."""
        advance = self.progress.begin(title, sum(match.games for match in matches))
        everyone = {team for match in matches for team in match.teams}
        cursor, limit = 0, self.rubric.limits.crashes
        places = {match: place for place, match in enumerate(matches)}
        arrived: dict[Match, MatchResult] = {}
        """Played just now, and waiting for earlier matches."""
        crashed_at: dict[str, list[int]] = {}

        def stopped() -> bool:
            suspects = chain(self.lost, self.crashes)
            return stop_at_forfeit and any(self.is_out(t) for t in suspects if t in everyone)

        def is_wanted(match: Match) -> bool:
            """Not if it comes after a forfeit that is likely. It is planned again if need be."""
            return not self._is_void(match) and not any(
                len(at) >= limit and at[limit - 1] < places[match]
                for team, at in crashed_at.items()
                if stop_at_forfeit or team in match.teams
            )

        def choose(worker: int) -> tuple[Job, Arguments] | None:
            if stopped() or not (job := self._jobs.take(worker, is_wanted)):
                return None
            entrants = {team: self.entrants[team] for team in teams_of(job)}
            return job, (self.sandbox, self.rubric, entrants, job, self.seed, self.workers.pool)

        def keep(done: Mapping[Match, MatchResult]) -> None:
            self.store.put({self._key(match): result for match, result in done.items()})
            arrived.update(done)
            self.games_played += (games := sum(match.games for match in done))
            advance(games)
            for match, result in done.items():
                for team, crashes in result.crashes().items():
                    crashed_at[team] = sorted(crashed_at.get(team, []) + [places[match]] * crashes)

        def count_finished() -> Iterator[tuple[Match, MatchResult]]:
            nonlocal cursor
            while cursor < len(matches) and not stopped():
                match = matches[cursor]
                fresh = arrived.pop(match, None)
                if not self._is_void(match):
                    if (result := fresh or self.recall(match)) is None:
                        return
                    self.crashes.update(result.crashes())
                    self.restarted.update(result.restarted)
                    yield match, result
                if not fresh:
                    advance(match.games)
                cursor += 1

        yield from count_finished()
        stuck = False
        while cursor < len(matches) and not stopped():
            # A job drops a team's other matches once it keeps crashing. A match alone always ends.
            before, wanted = cursor, matches[cursor : cursor + 1] if stuck else matches[cursor:]
            missing = (match for match in wanted if self._key(match) not in self.store)
            self._jobs.plan([match for match in missing if not self._is_void(match)])
            crashed_at.clear()
            for batch, outcome in self.workers.as_chosen(play_matches, choose):
                self._jobs.finished(batch)
                if isinstance(outcome, GraderError):
                    if len(batch) == 1:  # Otherwise its first match is soon tried alone.
                        self.lost |= dict.fromkeys(teams_of(batch), str(outcome))
                else:
                    self.lost |= outcome.failures
                    keep({m: r for m, r in zip(batch, outcome.results, strict=True) if r})
                yield from count_finished()
            yield from count_finished()
            stuck = cursor == before
        advance(sum(match.games for match in matches[cursor:] if match not in arrived))

    def _is_void(self, match: Match) -> bool:
        return any(map(self.is_out, match.teams))

    def _key(self, match: Match) -> str:
        teams = [(team, self._keys[team] if match.games_of(team) else "") for team in match.teams]
        return digest(
            "match", match.label, teams, match.games, match.keeps_replays, match.stand_ins
        )
