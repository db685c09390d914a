"""Plays matches between sandboxed teams. This is the part of a tournament that workers run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from random import Random

from grader.games.base import Bot, Game, Table
from grader.rubric import Rubric
from grader.runtime.batching import Block, Steps, play_blocks
from grader.runtime.player import Entrant, Lane, Player
from grader.runtime.pool import Pool
from grader.runtime.sandbox import Sandbox
from grader.runtime.settling import HOUSE, SeatedTable, settle, settle_sides
from grader.seeds import derive
from grader.tournaments.matches import BOT, JobResult, Match, MatchResult, Tally

_SEEDS_APART = 2**20  # A lane's seed goes up by one with each new player object.


def play_matches(
    sandbox: Sandbox,
    rubric: Rubric,
    entrants: Mapping[str, Entrant],
    matches: Sequence[Match],
    seed: int,
    pool: Pool | None = None,
) -> JobResult:
    """Without a `pool`, the sandboxes are started for this call alone."""
    if pool is None:
        with Pool() as own:
            return play_matches(sandbox, rubric, entrants, matches, seed, own)
    game, limit = rubric.make_game(), rubric.limits.crashes
    players = pool.players(sandbox, game, entrants.values())
    blocks: list[Block[MatchResult]] = []
    spans = []
    for match in matches:
        play = _MatchPlay(game, match, players, entrants, seed, limit)
        starts = range(0, match.games, rubric.tournaments.block_games)
        spans.append(range(len(blocks), len(blocks) + len(starts)))
        for at in starts:
            games = range(at, min(at + starts.step, match.games))
            seated = [players[team] for team in play.sandboxed(games)]
            blocks.append(Block(seated, partial(play.block, games)))
    finished = play_blocks(blocks, limit)
    results = [_combine([finished.get(index) for index in span], limit) for span in spans]
    confirmed = {t for block in finished.values() for t in block.crashes()}
    unconfirmed = {team for team, player in players.items() if player.crashes} - confirmed
    for result in filter(None, results if unconfirmed else ()):
        result.restarted = sorted(unconfirmed.intersection(result.tallies))
    return JobResult(
        results, {t: player.failure for t, player in players.items() if player.failure}
    )


def _combine(blocks: Sequence[MatchResult | None], crash_limit: int) -> MatchResult | None:
    """Blocks count in order, up to the one in which a team forfeits."""
    total = MatchResult(tallies={})
    for block in blocks:
        if block is None:
            return None
        total.add(block)
        if any(tally.crashes >= crash_limit for tally in total.tallies.values()):
            break
    return total


class _MatchPlay:
    def __init__(
        self,
        game: Game,
        match: Match,
        players: Mapping[str, Player],
        entrants: Mapping[str, Entrant],
        run_seed: int,
        crash_limit: int,
    ) -> None:
        self._game = game
        self._match = match
        self._players = players
        self._entrants = entrants
        self._crash_limit = crash_limit
        self._seed = derive(run_seed, match.label, match.teams)
        self._seatings = seatings(match.teams, match.games, Random(self._seed))

    def sandboxed(self, games: range) -> list[str]:
        """The teams that play any of these games themselves, bots aside."""
        match = self._match
        return [t for t in match.teams if not t.startswith(BOT) and match.games_of(t) > games.start]

    def block(self, games: range) -> Steps[MatchResult]:
        game = self._game
        # In a game of partnerships, two teams each take a side, with a player object for each seat.
        copies = range(game.table_sizes[0] // 2 if game.sides == len(self._match.teams) == 2 else 1)
        lanes = {
            team: [
                Lane(
                    self._players[team],
                    game.interface.competing_role,
                    self._entrants[team].reading,
                    derive("player", self._seed, games.start, team) + copy * _SEEDS_APART,
                )
                for copy in copies
            ]
            for team in self.sandboxed(games)
        }
        result = MatchResult(tallies={team: Tally() for team in self._match.teams})
        tallies, sizes = result.tallies, game.table_sizes
        rng = Random(derive("deals", self._seed, games.start))
        bots_rng = Random(derive("bots", self._seed, games.start))
        final: dict[str, Tally] = {}  # A stand-in's games count for nobody.

        def new_bot(team: str) -> Bot:
            name = team.removeprefix(BOT) if team.startswith(BOT) else game.bots[0]
            return game.bot(name, bots_rng)

        def deal(playing: int, totals: list[int]) -> Table:
            size = len(totals)
            # After a fault the first move goes by lot. House bots take their turns at it too.
            first = rng.randrange(playing) if playing < len(tallies) else number % playing
            return game.new_table(size, first if size == playing else number % size, rng, totals)

        try:
            for number in games:
                teams = self._seatings[number]
                for team, last in self._match.stand_ins:
                    if number >= last and team not in final:
                        final[team] = replace(tallies[team])
                        for lane in lanes.pop(team, ()):
                            lane.discard()
                line_up = [lanes[t][n] if t in lanes else new_bot(t) for n in copies for t in teams]
                totals = [tallies[team].points for team in teams]
                if len(copies) > 1:
                    tables = yield from settle_sides(line_up, totals, deal)
                else:
                    tables = yield from settle(game, sizes, line_up, totals, deal, rng)
                for seated in tables:
                    if seated.violations:
                        _count_fault(result, teams, seated, game.forfeit_points())
                    else:
                        self._count_finish(result, teams, seated, number)
                if tables[0].violations and any(
                    tally.crashes >= self._crash_limit for tally in tallies.values()
                ):
                    break
        finally:
            for lane in chain.from_iterable(lanes.values()):
                lane.discard()
        tallies.update(final)
        return result

    def _count_finish(
        self, result: MatchResult, teams: Sequence[str], seated: SeatedTable, number: int
    ) -> None:
        table = seated.table
        match = self._match
        is_kept = match.keeps_replays and number < 2 * seated.size and not match.stand_ins
        each = seated.seats_each
        for seat, player in enumerate(seated.players[:2] if each > 1 else seated.players):
            team = teams[player]
            tally = result.tallies[team]
            tally.games += 1
            tally.chance += each / seated.size
            if table.points:
                tally.score(table.points[seat])
            if seat in table.winners:
                tally.wins += each / len(table.winners)
                if is_kept and team not in result.replays:
                    result.replays[team] = table.record(_seated(teams, seated))


def _count_fault(
    result: MatchResult, teams: Sequence[str], seated: SeatedTable, points: int
) -> None:
    names, earliest = _seated(teams, seated), seated.violations[0]
    offender = names[earliest.seat]
    for violation in seated.violations:
        result.tallies[names[violation.seat]].crashes += violation.crashed
    result.tallies[offender].add(Tally(games=1, chance=seated.seats_each / seated.size, faults=1))
    result.tallies[offender].score(points)
    known, mistake = result.faults.setdefault(offender, {}), "|".join(earliest.mistake)
    if mistake in known:
        known[mistake].count += 1
    else:
        known[mistake] = earliest.fault(names)
    if len(seated.players) == 2 * seated.seats_each:
        result.tallies[names[1 - earliest.seat % 2]].add(Tally(games=1, wins=1, chance=1))


def _seated(teams: Sequence[str], seated: SeatedTable) -> list[str]:
    names = [teams[player] for player in seated.players]
    return names + [HOUSE] * (seated.size - len(names))


def seatings(teams: Sequence[str], games: int, rng: Random) -> list[Sequence[str]]:
    """The seating for each game, where game n is begun by seat n.

    An order lasts until everyone has moved first, and its mirror image follows, so that no team
    sits after another more often than before it.
    """
    orders: list[Sequence[str]] = []
    while len(orders) < games:
        order = rng.sample(teams, len(teams))
        orders += [order] * len(teams) + [order[::-1]] * len(teams)
    return orders
