"""The two tournaments: their stages, forfeits and play-offs."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import permutations

from grader.results import Fault, Record, Stage, Tournament
from grader.seeds import derive
from grader.tournaments import schedules, standings
from grader.tournaments.matches import Match, MatchResult, Tally
from grader.tournaments.referee import Referee
from grader.tournaments.standings import Measure

PLAY_OFFS = 3
REPLAYS = 6
Schedule = Callable[[str, Sequence[str]], list[Match]]
"""From a label and the teams' ids."""


class Organizer:
    def __init__(self, referee: Referee, names: Mapping[str, str]) -> None:
        self._referee = referee
        self._names = names
        self._settings = referee.rubric.tournaments
        self._seen = MatchResult(tallies={})

    def faults(self, team: str) -> list[Fault]:
        """Each mistake that the team made in any tournament so far."""
        return [
            fault.model_copy(update={"record": self._named(fault.record) if fault.record else None})
            for fault in self._seen.faults.get(team, {}).values()
        ]

    def one_on_one(self) -> Tournament:
        title, games = "One-on-one", self._settings.games
        referee = self._referee
        referee.crashes.clear()

        def schedule(label: str, teams: Sequence[str]) -> list[Match]:
            return schedules.round_robin(label, teams, games)

        teams = [team for team in referee.entrants if team not in referee.lost]
        wins: Counter[tuple[str, str]] = Counter()
        faults: Counter[str] = Counter()
        for match, result in referee.play(title, schedule(title, teams), stop_at_forfeit=False):
            self._seen.add(MatchResult(tallies={}, faults=result.faults))
            for team, other in permutations(match.teams):
                wins[team, other] += round(result.tallies[team].wins)
                faults[team] += result.tallies[team].faults
        teams = [team for team in teams if team not in referee.lost]
        forfeited = set(filter(referee.is_out, teams))
        if len(teams) < 2 or len(forfeited) == len(teams):
            return self._finish(Tournament(title=title))
        tallies = {
            team: Tally(games=games * (len(teams) - 1), faults=faults[team]) for team in teams
        }
        head_to_head: dict[str, dict[str, int]] = {self._names[team]: {} for team in teams}
        for team, other in permutations(teams, 2):
            won = 0 if team in forfeited else games if other in forfeited else wins[team, other]
            head_to_head[self._names[team]][self._names[other]] = won
            tallies[team].wins += won
        played = games * math.comb(len(teams), 2)
        stage, order = self._rank(title, tallies, "win_rate", schedule, played)
        contenders = [team for team in order if team not in forfeited]
        finals = [m for rival in contenders[1:4] for m in schedule(title, [order[0], rival])[:1]]
        replays = [r for m in finals if (got := referee.recall(m)) for r in got.replays.values()]
        tournament = Tournament(
            title=title, stages=[stage], head_to_head=head_to_head, games_per_pair=games
        )
        return self._finish(tournament, replays)

    def multiplayer(self) -> Tournament:
        """A team that forfeits is taken out, and the rest start again without it."""
        referee = self._referee
        referee.crashes.clear()
        while len(teams := [team for team in referee.entrants if not referee.is_out(team)]) >= 2:
            if finished := self._play_tables(teams):
                return finished
        tournament = self._finish(Tournament(title="Multiplayer"))
        if teams and len(referee.entrants) > 1 and not referee.lost:
            tournament.winner = self._names[teams[0]]
            tournament.note = "Every other team forfeited."
        return tournament

    def _play_tables(self, teams: Sequence[str]) -> Tournament | None:
        settings, referee = self._settings.multiplayer, self._referee
        assert settings
        allowed = referee.rubric.make_game().table_sizes
        near = [size for size in allowed if abs(size - settings.table) <= 1] or [allowed[0]]
        sizes = range(near[0], near[-1] + 1)
        if len(sizes) != len(near):
            sizes = range(near[0], near[0] + 1)
        games = math.ceil(self._settings.games * settings.games_factor)
        by_points = settings.rank_by == "points"

        def tables(label: str, who: Sequence[str]) -> list[Match]:
            block = self._settings.block_games
            return schedules.reseated_tables(label, who, sizes, games, block, referee.seed)

        def final(label: str, who: Sequence[str]) -> list[Match]:
            length = math.ceil(self._settings.games * settings.final_games_factor)
            return schedules.one_table(label, who, length)

        plan: list[tuple[str, Schedule, Measure]] = [("Tables", tables, "wins_over_chance")]
        if settings.finalists:
            plan = [("Stage one", tables, "wins_over_chance"), ("Final table", final, "win_rate")]
        stages, replays = [], []
        crashes_before = referee.crashes.copy()
        for title, schedule, measure in plan:
            total, played = self._play(f"Multiplayer: {title.lower()}", schedule(title, teams))
            if out := list(filter(referee.is_out, teams)):
                # The games just played are void, and so are the others' crashes in them.
                referee.crashes = crashes_before + Counter({t: referee.crashes[t] for t in out})
                return None
            tallies = {team: total.tallies.get(team, Tally()) for team in teams}
            cut = settings.finalists if schedule is tables else 0
            measure = "points_per_game" if by_points else measure
            stage, order = self._rank(title, tallies, measure, schedule, played, cut)
            stages.append(stage)
            replays = [total.replays[team] for team in order if team in total.replays]
            teams = order[: settings.finalists]
        return self._finish(Tournament(title="Multiplayer", stages=stages), replays)

    def _play(self, title: str, matches: Sequence[Match]) -> tuple[MatchResult, int]:
        total, games = MatchResult(tallies={}), 0
        for match, result in self._referee.play(title, matches, stop_at_forfeit=True):
            total.add(result)
            games += match.games
        self._seen.add(MatchResult(tallies={}, faults=total.faults))
        return total, games

    def _rank(
        self,
        title: str,
        tallies: Mapping[str, Tally],
        measure: Measure,
        schedule: Schedule,
        games: int,
        cut: int = 0,
    ) -> tuple[Stage, list[str]]:
        """Exact ties for first place, or across the cut for the next stage, are played off."""
        forfeited = sorted(filter(self._referee.is_out, tallies))
        ranked: list[list[str]] = []
        notes: list[str] = []
        for tier in standings.tiers(
            {t: tallies[t] for t in tallies if t not in forfeited}, measure
        ):
            above = sum(map(len, ranked))
            if len(tier) > 1 and (above == 0 or above < cut < above + len(tier)):
                order, how = self._play_off(title, tier, measure, schedule)
                ranked += [[team] for team in order]
                notes.append(f"A tie for place {above + 1} was settled {how}.")
            else:
                ranked.append(tier)
        rows = standings.table([*ranked, forfeited], tallies, measure, self._names)
        for row in rows[len(rows) - len(forfeited) :]:
            row.forfeited = True
        stage = Stage(
            title=title,
            measure=measure,
            winner=rows[0].team,
            games=games,
            standings=rows,
            within_luck=rows[0].low <= rows[1].high and not rows[1].forfeited,
            note=" ".join(notes),
        )
        return stage, [team for tier in ranked for team in tier] + forfeited

    def _play_off(
        self, title: str, tied: Sequence[str], measure: Measure, schedule: Schedule
    ) -> tuple[list[str], str]:
        referee = self._referee
        crashes = referee.crashes.copy()
        scores: dict[str, list[float]] = {team: [] for team in tied}
        for number in range(1, PLAY_OFFS + 1):
            label = f"{title} play-off {number}"
            total, _ = self._play(label, schedule(label, tied))
            for team in tied:
                value = standings.measured(total.tallies.get(team, Tally()), measure)[0]
                scores[team].append(-1 if referee.is_out(team) else value)
            referee.crashes = crashes.copy()  # Crashing here loses only the play-off.
            if settled := len({tuple(score) for score in scores.values()}) == len(tied):
                break
        order = sorted(
            tied, key=lambda t: (scores[t], derive(referee.seed, title, t)), reverse=True
        )
        return order, "by a play-off" if settled else f"by lot, after {PLAY_OFFS} play-offs"

    def _finish(self, tournament: Tournament, replays: Sequence[Record] = ()) -> Tournament:
        referee = self._referee
        if tournament.stages:
            last = tournament.stages[-1]
            tournament.winner, tournament.standings = last.winner, last.standings
            tournament.games = sum(stage.games for stage in tournament.stages)
        else:
            tournament.note = "Fewer than two teams were able to play."
        tournament.replays = [self._named(record) for record in replays[:REPLAYS]]
        for team in filter(referee.is_out, referee.entrants):
            tournament.absent[self._names[team]] = referee.lost.get(team) or (
                f"Forfeited after {referee.rubric.limits.crashes} confirmed hangs or crashes."
            )
        return tournament

    def _named(self, record: Record) -> Record:
        players = [self._names.get(player, player) for player in record.players]
        return record.model_copy(update={"players": players})
