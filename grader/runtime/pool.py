"""Keeps a worker's sandboxes running from one job to the next, up to a bound."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

from grader.games.base import Game
from grader.runtime.idle import IdleClient, IdleSandbox, Key
from grader.runtime.player import Entrant, Handling, Player
from grader.runtime.sandbox import Sandbox

POOL_SIZE = 16
"""The least that a worker keeps: enough for one tile or pod of a schedule."""
LARGEST_POOL = 160
"""A local sandbox takes three file descriptors, and many systems allow a process about 1,000."""
SANDBOX_MB = 40
"""What an ordinary player's sandbox takes, with the engine's share."""
_UNKNOWN_MEMORY_MB = 8192


def room(memory_mb: int | None) -> int:
    """How many sandboxes may be kept in all. They get half of the memory."""
    return (memory_mb or _UNKNOWN_MEMORY_MB) // 2 // SANDBOX_MB


def pool_size(workers: int, memory_mb: int | None = None) -> int:
    return max(POOL_SIZE, min(LARGEST_POOL, room(memory_mb) // workers))


class Pool:
    """For one thread. Among a job's arguments, it stands for that worker's own pool."""

    def __init__(self, size: int = POOL_SIZE, shared: IdleClient | None = None) -> None:
        self.size = size
        self._shared = shared
        self._players: dict[Key, Player] = {}
        """Oldest use first."""
        self._learned: dict[Key, Handling] = {}
        """Of players that have left."""

    def __reduce__(self) -> tuple[type["Pool"], tuple[int]]:
        return Pool, (self.size,)

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def players(
        self, sandbox: Sandbox, game: Game, entrants: Collection[Entrant]
    ) -> dict[str, Player]:
        """A running player for each entrant, by its id. Those unused for longest make room."""
        players, fingerprint = {}, game.fingerprint
        for entrant in entrants:
            key = _key(sandbox, fingerprint, entrant)
            player = self._players.pop(key, None)
            if not player:
                player = Player(sandbox, game, entrant)
                player.handling = self._learned.pop(key, player.handling)
            player.failure, player.losses, player.crashes = None, 0, 0
            players[entrant.id] = self._players[key] = player
        self._trim(max(self.size, len(players)))
        if self._shared:
            keys = {_key(sandbox, fingerprint, e) for e in entrants if not players[e.id].is_running}
            for idle in self._shared.take(keys):
                self._players[idle.key].attach(idle.state, idle.descriptors)
        # Starting is partly waiting for the engine, so a few at once are quicker.
        threads = ThreadPoolExecutor(3)
        try:
            list(threads.map(Player.warm_up, [p for p in players.values() if not p.is_running]))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
        return players

    def admit(self, entrant: Entrant, player: Player) -> None:
        """Take over a player that is running already, which spares a later job a start."""
        key = _key(player.sandbox, player.game.fingerprint, entrant)
        if earlier := self._players.pop(key, None):
            earlier.stop()
        self._players[key] = player
        self._trim(self.size)

    def share(self) -> None:
        """After a job, give the other workers whichever sandboxes can move."""
        if not self._shared:
            return
        given = []
        for key, player in list(self._players.items()):
            if detached := player.detach():
                self._learned[key] = self._players.pop(key).handling
                given.append(IdleSandbox(key, *detached))
        self._shared.give(given)

    def stop(self) -> None:
        while self._players:
            self._players.popitem()[1].stop()

    def _trim(self, size: int) -> None:
        for key in list(self._players)[:-size]:
            player = self._players.pop(key)
            self._learned[key] = player.handling
            player.stop()


def _key(sandbox: Sandbox, game: str, entrant: Entrant) -> Key:
    return sandbox.run_id, game, entrant.id, entrant.program.digest
