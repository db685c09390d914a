"""Plays one worker's share of a simulation.

Every seed comes from the run's seed and the game's number, so how the games are shared out
changes nothing.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import TypeVar

from grader.errors import GraderError
from grader.games.base import Bot, Game, Table
from grader.runtime.batching import Block, Steps, play_blocks
from grader.runtime.player import Entrant, Lane, Player
from grader.runtime.playing import play_game
from grader.runtime.pool import Pool
from grader.runtime.sandbox import Sandbox
from grader.runtime.settling import SeatedTable, settle
from grader.seeds import derive
from grader.simulation.lineup import Contestant, name_of, seating

T = TypeVar("T")
BLOCK_GAMES = 10
"""Games that one player object plays in a row, and over which scores add up."""


@dataclass(frozen=True)
class SimulationPlan:
    game: Game
    players: Sequence[Contestant]
    seed: int
    with_points: bool
    sandbox: Sandbox | None = None


@dataclass
class Deal:
    """What it takes to play one of a game's tables again."""

    seats: list[int]
    """The game's seats that it uses."""
    out: set[int]
    """Seats lost by a fault. Where the table cannot shrink, a house bot has them."""
    seed: int
    totals: list[int]
    moves: list[int]
    """The legal answers."""

    def new_table(self, game: Game) -> Table:
        return game.new_table(len(self.seats), 0, Random(self.seed), self.totals)


@dataclass
class Played:
    """One game. The lists go by seat."""

    number: int
    names: list[str]
    shares: list[float]
    """Of the win."""
    points: list[int]
    deals: list[Deal] = field(default_factory=list)
    faults: list[tuple[str, str]] = field(default_factory=list)
    """Each offender's name and its fault's code."""
    crashed: list[str] = field(default_factory=list)

    @property
    def decisions(self) -> int:
        return sum(len(deal.moves) for deal in self.deals)


def play(plan: SimulationPlan, numbers: range, pool: Pool) -> Iterator[Played]:
    """The games with these numbers, in order. The first number must begin a block.

    Some are missing if a player reaches the limit on crashes.
    """
    runs = [numbers[at : at + BLOCK_GAMES] for at in range(0, len(numbers), BLOCK_GAMES)]
    if plan.sandbox is None:
        for run in runs:
            yield from _without_lanes(_play_block(plan, {}, run))
        return
    entrants = {player.id: player for player in plan.players if isinstance(player, Entrant)}
    running = pool.players(plan.sandbox, plan.game, entrants.values())
    blocks = [Block([*running.values()], partial(_play_block, plan, running, run)) for run in runs]
    finished = play_blocks(blocks, plan.sandbox.limits.crashes)
    for name, player in running.items():
        if player.failure:
            raise GraderError(f"{name} could not be run. {player.failure}")
    for index in sorted(finished):
        yield from finished[index]


def keeps_points(game: Game) -> bool:
    """Whether the game is scored in points, which only a finished table shows."""
    rng = Random(0)
    table = game.new_table(game.table_sizes[0], 0, rng)
    bots = [game.bot(game.bots[0], rng) for _ in range(game.table_sizes[0])]
    _without_lanes(play_game(table, bots))
    return bool(table.points)


def _without_lanes(steps: Steps[T]) -> T:
    try:
        next(steps)
    except StopIteration as finished:
        result: T = finished.value
        return result
    raise AssertionError("only a lane is ever waited for")


def _play_block(
    plan: SimulationPlan, running: dict[str, Player], numbers: range
) -> Steps[list[Played]]:
    game = plan.game

    def seat(place: int, player: Contestant) -> Lane | Bot:
        seed = derive("player", plan.seed, numbers[0], place)
        if isinstance(player, str):
            return game.bot(player, Random(seed))
        role, reading = game.interface.competing_role, player.reading or game.readings[0]
        return Lane(running[player.id], role, reading, seed)

    actors = [seat(place, player) for place, player in enumerate(plan.players)]
    totals = [0] * len(actors)
    house = Random(derive("house", plan.seed, numbers[0]))
    games = []
    crashes: Counter[str] = Counter()
    try:
        for number in numbers:
            played = yield from _play_game(plan, number, actors, totals, house)
            games.append(played)
            crashes.update(played.crashed)
            if plan.sandbox and max(crashes.values(), default=0) >= plan.sandbox.limits.crashes:
                break
    finally:
        for actor in actors:
            if isinstance(actor, Lane):
                actor.discard()
    return games


def _play_game(
    plan: SimulationPlan,
    number: int,
    actors: Sequence[Lane | Bot],
    totals: list[int],
    house: Random,
) -> Steps[Played]:
    """`actors` and `totals` go by player. The game's points are added to `totals`."""
    game, size = plan.game, len(actors)
    # Partners stay together, so such a table only turns.
    order = seating(size, number % size if game.sides else number)
    names = [name_of(plan.players[player]) for player in order]
    seeds: list[int] = []

    def deal(playing: int, scores: list[int]) -> Table:
        seeds.append(derive("deal", plan.seed, number, size - playing))
        return game.new_table(len(scores), 0, Random(seeds[-1]), scores)

    line_up, scores = [actors[player] for player in order], [totals[player] for player in order]
    tables = yield from settle(game, (*game.table_sizes, size), line_up, scores, deal, house)

    played = Played(number, names, [0.0] * size, [0] * size)
    out: list[int] = []
    for seated, seed in zip(tables, seeds, strict=True):
        seats = (seated.players + out)[: seated.size]
        played.deals.append(Deal(seats, set(out), seed, seated.totals, _legal_moves(seated)))
        if seated.violations:
            out.append(seated.offender)
            played.points[seated.offender] = game.forfeit_points()
            played.faults.append((names[seated.offender], seated.violations[0].report.code))
            played.crashed += [
                names[seats[violation.seat]] for violation in seated.violations if violation.crashed
            ]
    last = tables[-1]
    if last.violations:
        played.shares = [float(seat not in out) for seat in range(size)]
        return played
    for place, seat in enumerate(last.players):
        if place in last.table.winners:
            played.shares[seat] = 1 / len(last.table.winners)
        if last.table.points:
            played.points[seat] = last.table.points[place]
            totals[order[seat]] += last.table.points[place]
    return played


def _legal_moves(seated: SeatedTable) -> list[int]:
    """Up to the earliest fault, if there was one."""
    if not seated.violations:
        return seated.table.record([]).moves
    table = seated.violations[0].table
    moves = table.record([]).moves
    refused = any(
        violation.table is table and violation.answer is not None for violation in seated.violations
    )
    return moves[:-1] if refused else moves
