"""Plays many blocks at once, with one round trip for all of a player's lanes.

Batching never costs points. After a crash the player's unfinished blocks start over, one at a
time, and a crash is charged only when it recurs there. One that earlier blocks could have caused,
such as running out of memory, must recur in a sandbox that has run no other.

Nor does batching let a game go on past a fault. A block that finds one late starts over too, with
more caution, and the offender gets a fresh sandbox so that it cannot remember the deals.
"""

import gc
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Generic, TypeVar

from grader.errors import GraderError
from grader.runtime.connection import Crash
from grader.runtime.player import FEW_LANES, Lane, Player, Received
from grader.runtime.protocol import EVENTS, Report, entry_header

SLOW_PLAYERS_AT_ONCE = 2
"""More would leave each too little of a core to answer before the host's deadline."""
_BLOCKS_A_PLAYER = 10
T = TypeVar("T")
Steps = Generator[tuple[Lane, bytes], int, T]
"""Yields events for a lane, and is sent the answer or thrown a PlayerFault."""


class PlayerFault(Exception):
    def __init__(self, report: Report, crashed: bool = False) -> None:
        super().__init__(report.code)
        self.report = report
        self.crashed = crashed


class FoundLate(Exception):
    """Others may have heard moves past this player's fault. Its caution has been raised."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.player = player


@dataclass(frozen=True)
class Block(Generic[T]):
    """A fixed run of games. `play` must start from scratch each time, and discard its lanes."""

    players: Sequence[Player]
    play: Callable[[], Steps[T]]


@dataclass(eq=False, slots=True)
class _RunningBlock(Generic[T]):
    index: int
    players: tuple[Player, ...]
    steps: Steps[T]
    crashes: list[Player] = field(default_factory=list)
    abandoned: bool = False


_Request = tuple[_RunningBlock[T], int, bytes]
"""A run, a lane's number, and its events."""


def play_blocks(blocks: Sequence[Block[T]], crash_limit: int) -> dict[int, T]:
    """Each block's result, by its index.

    A player's remaining blocks are left out once it has had `crash_limit` confirmed crashes, or
    once we have given up on its sandbox (see `Player.failure`).
    """
    # The cycle collector would walk thousands of games in flight, again and again, for nothing.
    gc.disable()
    threads = ThreadPoolExecutor(SLOW_PLAYERS_AT_ONCE)
    try:
        return _Batch(blocks, crash_limit, threads).play()
    except Exception:
        # Such as a game's bug. Answers still on their way would be taken for the next job's.
        for player in {player for block in blocks for player in block.players}:
            player.stop()
        raise
    finally:
        threads.shutdown(wait=False)
        gc.enable()


class _Batch(Generic[T]):
    def __init__(
        self, blocks: Sequence[Block[T]], crash_limit: int, threads: ThreadPoolExecutor
    ) -> None:
        self._threads = threads
        self._blocks = blocks
        self._crash_limit = crash_limit
        self._unstarted: dict[tuple[Player, ...], list[int]] = {}
        """The blocks' indices, in a heap for each set of players."""
        for index, block in enumerate(blocks):
            self._unstarted.setdefault(tuple(block.players), []).append(index)
        self._running: set[_RunningBlock[T]] = set()
        self._finished: dict[int, T] = {}
        self._in_use: Counter[Player] = Counter()
        self._crashes: Counter[Player] = Counter()
        self._queued: dict[Player, list[_Request[T]]] = {
            player: [] for block in blocks for player in block.players
        }
        self._has_room = True
        self._quick = [player for player in self._queued if not player.handling.speed]
        self._slow = [player for player in self._queued if player.handling.speed]
        self._thinking: dict[Player, tuple[list[_Request[T]], Future[Received]]] = {}

    def play(self) -> dict[int, T]:
        # While the host handles one player's answers, the next player is already working.
        in_flight: tuple[Player, list[_Request[T]]] | None = None
        while self._unstarted or self._running or in_flight or self._thinking:
            if self._has_room:
                self._start_blocks()
            if self._slow:
                self._serve_slow(is_idle=not in_flight)
            for player in self._quick:
                if in_flight and (in_flight[0] is player or not self._queued[player]):
                    self._collect(*in_flight)
                    in_flight = None
                sent = self._send(player) if self._queued[player] else None
                if in_flight:
                    self._collect(*in_flight)
                in_flight = (player, sent) if sent else None
        return self._finished

    def _serve_slow(self, is_idle: bool) -> None:
        """Slow players think while the other games go on."""
        for player in list(self._slow):
            has_room = len(self._thinking) < SLOW_PLAYERS_AT_ONCE
            if has_room and self._queued[player] and player not in self._thinking:
                self._slow.append(self._slow.pop(self._slow.index(player)))  # They take turns.
                if sent := self._send(player):
                    self._thinking[player] = sent, player.receive_later(len(sent), self._threads)
        if is_idle and not self._has_room and not any(map(self._queued.get, self._quick)):
            wait([awaited for _, awaited in self._thinking.values()], 0.5, FIRST_COMPLETED)
        for player in [p for p, (_, awaited) in self._thinking.items() if awaited.done()]:
            self._collect(player, *self._thinking.pop(player))

    def _start_blocks(self) -> None:
        """More players are brought in only while the round trips are too short to pay.

        A few players with few games in flight stay in the processor's cache, which saves a third.
        """
        self._has_room = False
        in_use = self._in_use
        for players, indices in list(self._unstarted.items()):
            is_enough = len(self._running) >= _BLOCKS_A_PLAYER * len(in_use) > 0
            if any(p.failure or self._crashes[p] >= self._crash_limit for p in players):
                indices.clear()
            elif is_enough and not all(map(in_use.get, players)):
                continue
            while indices and all(in_use[p] < p.handling.most_lanes for p in players):
                index = heappop(indices)
                run = _RunningBlock(index, players, self._blocks[index].play())
                self._running.add(run)
                in_use.update(players)
                self._resume(run, None)
            if not indices:
                del self._unstarted[players]

    def _send(self, player: Player) -> list[_Request[T]] | None:
        requests, self._queued[player] = self._queued[player], []
        if player.handling.most_lanes == 1 and len(player.users) < 2:
            player.users.add(requests[0][0])
        entries = [entry_header(EVENTS, lane, len(events)) + events for _, lane, events in requests]
        try:
            player.send(b"".join(entries))
        except GraderError as error:
            player.lose(error)
            self._start_over(player)
            return None
        return requests

    def _collect(
        self, player: Player, requests: list[_Request[T]], awaited: Future[Received] | None = None
    ) -> None:
        if not player.is_running:
            return  # Stopped since, along with its only block.
        try:
            answers, faults = player.receive(len(requests), awaited)
        except Crash as crash:
            self._handle_crash(player, requests[0][0], crash.report)
            return
        except GraderError as error:
            player.lose(error)
            self._start_over(player)
            return
        queued = self._queued
        for (run, number, _), answer in zip(requests, answers, strict=True):
            if run.abandoned:
                continue
            if faults and number in faults:
                self._resume(run, PlayerFault(faults[number]))
                continue
            try:  # The same as `_resume`, written out because it runs for every decision.
                lane, events = run.steps.send(answer)
                queued[lane.player].append((run, lane.number, events))
            except StopIteration as finished:
                self._finish(run, finished.value)
            except FoundLate as late:
                self._retry(late.player)

    def _handle_crash(self, player: Player, run: _RunningBlock[T], report: Report) -> None:
        confirmed = player.handling.most_lanes == 1 and (
            report.attributable or player.users == {run}
        )
        player.stop()
        player.crashes += 1
        # A player that is only large may do well on a few lanes.
        crowded = player.handling.most_lanes > FEW_LANES and report.code == "out_of_memory"
        player.handling.most_lanes = FEW_LANES if crowded else 1
        if confirmed and not run.abandoned:
            run.crashes.append(player)
            self._resume(run, PlayerFault(report, crashed=True))
        else:
            self._start_over(player)

    def _resume(self, run: _RunningBlock[T], fault: PlayerFault | None) -> None:
        try:
            lane, events = run.steps.throw(fault) if fault else next(run.steps)
            self._queued[lane.player].append((run, lane.number, events))
        except StopIteration as finished:
            self._finish(run, finished.value)
        except FoundLate as late:
            self._retry(late.player)

    def _retry(self, player: Player) -> None:
        player.stop()
        self._start_over(player)

    def _finish(self, run: _RunningBlock[T], result: T) -> None:
        self._release(run)
        self._crashes.update(run.crashes)
        self._finished[run.index] = result

    def _start_over(self, player: Player) -> None:
        for run in [run for run in self._running if player in run.players]:
            run.abandoned = True
            run.steps.close()
            self._release(run)
            heappush(self._unstarted.setdefault(run.players, []), run.index)
            # Fresh sandboxes for both, or two crashing teams would excuse each other for ever.
            for other in run.players:
                if other.handling.most_lanes == 1:
                    other.stop()
        self._unstarted = dict(sorted(self._unstarted.items(), key=lambda item: item[1][0]))
        for requests in self._queued.values():
            requests[:] = [request for request in requests if not request[0].abandoned]

    def _release(self, run: _RunningBlock[T]) -> None:
        self._running.remove(run)
        for player in run.players:
            self._in_use[player] -= 1
            if not self._in_use[player]:
                del self._in_use[player]
        self._has_room = True
