"""A team's code in its sandbox, and the lanes that run its player objects."""

import pickle
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field, replace
from enum import IntEnum

from grader.errors import GraderError
from grader.games.base import Game
from grader.runtime import protocol
from grader.runtime.api import prepare_api
from grader.runtime.connection import Connection, Crash
from grader.runtime.protocol import Loaded, Report, Usage
from grader.runtime.sandbox import Sandbox, SandboxLost
from grader.submission import Program

MOST_LANES = 64
FEW_LANES = 16
ATTEMPTS = 4
"""At anything that fails through no fault of the student's."""


Received = tuple[Sequence[int], list[Report]]


class Caution(IntEnum):
    """How soon a fault of the player's must be found, so that nobody hears a move past it."""

    NONE = 0
    EVERY_MOVE = 1
    """Its forced moves are waited for."""
    EVERY_NOTIFICATION = 2
    """It also hears of each move before the next is made."""


@dataclass(frozen=True)
class Speed:
    call_ms: float
    game_seconds: float

    def __str__(self) -> str:
        return f"about {self.call_ms:g} ms a call and {self.game_seconds:g} s a game"


@dataclass
class Handling:
    """What is known about how to run a player. It saves time, and changes no game's result."""

    most_lanes: int = MOST_LANES
    caution: Caution = Caution.NONE
    speed: Speed | None = None
    """Only if it is slow."""


@dataclass(frozen=True)
class Entrant:
    """What a worker needs to run one team's code."""

    id: str
    program: Program
    reading: str = ""
    classes: Mapping[str, str] = field(default_factory=dict)
    """Bytecode from an earlier load, if any."""
    handling: Handling = field(default_factory=Handling)


class Player:
    """Starts its sandbox when needed, and again after each crash."""

    def __init__(self, sandbox: Sandbox, game: Game, entrant: Entrant) -> None:
        self.sandbox = sandbox
        self.game = game
        self.program = entrant.program
        self.classes = entrant.classes
        self.runtime = ""
        self.handling = replace(entrant.handling)
        self.crashes = 0
        """Confirmed or not."""
        self.failure: str | None = None
        """Why we gave up on running it. That is never the student's fault."""
        self.losses = 0
        self.generation = 0
        """Counts its sandboxes. A lane lasts only as long as the one it was opened in."""
        self.users: set[object] = set()
        """Once on one lane: the first two blocks that the current sandbox served."""
        self.printed: dict[int, str] = {}
        """What each lane printed in its latest call, for lanes that keep output."""
        self._earlier_usage = Usage()
        self._api: Mapping[str, str | bytes] | None = None
        self._connection: Connection | None = None
        self._lane_changes = bytearray()
        self._opens_lane = False
        self._free_lanes: list[int] = []
        self._lanes_made = 0

    @property
    def is_running(self) -> bool:
        return self._connection is not None

    @property
    def usage(self) -> Usage:
        """In all of its sandboxes so far."""
        before, now = self._earlier_usage, self._connection.usage if self._connection else Usage()
        return Usage(before.seconds + now.seconds, before.calls + now.calls)

    def compile(self) -> Loaded:
        """Start the sandbox, trying again if it fails us. Raises Crash or GraderError."""
        while True:
            try:
                return self._connect()
            except SandboxLost as error:
                self.lose(error)
                if self.failure:
                    raise

    def send(self, entries: bytes) -> None:
        if self._connection is None:
            try:
                if self._connect().errors:
                    raise SandboxLost("Code that compiled before did not compile again.")
            except Crash as crash:
                raise SandboxLost("The compiler broke a limit that it kept before.") from crash
        assert self._connection
        if self._lane_changes:
            entries = bytes(self._lane_changes) + entries
            self._lane_changes.clear()
        self._connection.send(entries, self._opens_lane)
        self._opens_lane = False

    def receive_later(self, count: int, threads: Executor) -> Future[Received]:
        """Wait in another thread. Hand the future to `receive`."""
        assert self._connection
        return threads.submit(self._connection.receive, count, self.game.answer_faults)

    def receive(
        self, count: int, awaited: Future[Received] | None = None
    ) -> tuple[Sequence[int], dict[int, Report]]:
        """The answers in order, and the faults by lane."""
        assert self._connection
        answers, reports = (
            awaited.result()
            if awaited
            else self._connection.receive(count, self.game.answer_faults)
        )
        self.printed = {report.lane: report.printed for report in reports}
        return answers, {report.lane: report for report in reports if report.code}

    def open_lane(self, role: str, reading: str, seed: int, keep_output: bool) -> int:
        if not self._free_lanes:
            self._free_lanes.append(self._lanes_made)
            self._lanes_made += 1
        number = self._free_lanes.pop()
        player_class = self.program.classes[role]
        self._lane_changes += protocol.open_lane(number, player_class, reading, seed, keep_output)
        self._opens_lane = True
        return number

    def close_lane(self, number: int) -> None:
        self._lane_changes += protocol.close_lane(number)
        self._free_lanes.append(number)

    def lose(self, error: GraderError) -> None:
        """The sandbox failed us."""
        self.stop()
        self.losses += 1
        if self.losses >= ATTEMPTS or not isinstance(error, SandboxLost):
            self.failure = str(error)
        else:
            time.sleep(0.2 * self.losses)

    def stop(self) -> None:
        self._earlier_usage = self.usage
        if self._connection:
            self._connection.close()
        self._connection = None
        self.generation += 1
        self.users = set()
        self._lane_changes.clear()
        self._free_lanes, self._lanes_made = [], 0

    def detach(self) -> tuple[bytes, Sequence[int]] | None:
        """Between jobs: give up its running sandbox, for another process to `attach`.

        One that has crashed stays, since `users` tells whether its next crash is confirmed.
        """
        if not self._connection or self.handling.most_lanes == 1:
            return None
        if not (detached := self._connection.detach()):
            return None
        (reopen, descriptors), position = detached
        self._connection = None
        return pickle.dumps((reopen, position, self.handling, self._lane_changes)), descriptors

    def attach(self, state: bytes, descriptors: Sequence[int]) -> None:
        reopen, position, self.handling, self._lane_changes = pickle.loads(state)
        self._connection = Connection(self.sandbox, self.program, {}, reopen(descriptors))
        self._connection.resume(position)
        self.runtime = self._connection.runtime

    def warm_up(self) -> None:
        """Start ahead of need. A failure is left for the first `send` to meet."""
        if self._connection is None:
            try:
                if self._connect().errors:
                    self.stop()
            except (Crash, GraderError):
                self.stop()

    def _connect(self) -> Loaded:
        if self._api is None:
            language = self.program.language
            self._api = prepare_api(self.sandbox, language, self.game.api(language))
        self._connection = Connection(self.sandbox, self.program, self._api)
        loaded = self._connection.load(
            self.classes, many_lanes=self.handling.most_lanes > FEW_LANES
        )
        self.runtime = self._connection.runtime
        if not loaded.errors:
            self.classes = self.classes or loaded.classes
        return loaded


class Lane:
    """One player object at a time. After `discard`, the next game gets a new one."""

    __slots__ = ("_generation", "_options", "_seed", "games", "number", "player", "role")

    def __init__(
        self, player: Player, role: str, reading: str, seed: int, keep_output: bool = False
    ) -> None:
        self.player = player
        self.role = role
        self.number = self._generation = -1
        self.games = 0
        """How many the current object has begun."""
        self._seed = seed
        self._options = reading, keep_output

    @property
    def is_open(self) -> bool:
        return self._generation == self.player.generation

    def begin_game(self) -> None:
        if not self.is_open:
            reading, keep_output = self._options
            self._seed += 1
            self.number = self.player.open_lane(self.role, reading, self._seed, keep_output)
            self._generation, self.games = self.player.generation, 0
        self.games += 1

    def discard(self) -> None:
        if self.is_open:
            self.player.close_lane(self.number)
        self._generation = -1
