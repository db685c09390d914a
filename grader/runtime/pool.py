"""Keeps a worker's sandboxes running from one job to the next, up to a bound."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from grader.games.base import Game
from grader.runtime.player import MOST_LANES, Entrant, Player
from grader.runtime.sandbox import Sandbox

POOL_SIZE = 16
"""The least that a worker keeps: enough for one tile or pod of a schedule."""
ALL_POOLS = 64
"""A few workers share this many, which lets each keep a whole ordinary class running."""

_Key = tuple[str, ...]
_pools: dict[int, dict[_Key, Player]] = {}
"""By thread, because a cluster's worker may run several jobs at once. Oldest use first."""
_fewer_lanes: dict[_Key, int] = {}
"""What players that have left a pool were down to."""


def pooled_players(
    sandbox: Sandbox, game: Game, entrants: Sequence[Entrant], size: int = POOL_SIZE
) -> list[Player]:
    """A running player for each entrant. Those unused for longest make room."""
    pool = _pools.setdefault(threading.get_ident(), {})
    keys: list[_Key] = [(sandbox.run_id, game.name, e.id, e.program.digest) for e in entrants]
    for key, entrant in zip(keys, entrants, strict=True):
        player = pool[key] = pool.pop(key) if key in pool else Player(sandbox, game, entrant)
        player.failure, player.losses = None, 0
        player.most_lanes = min(player.most_lanes, _fewer_lanes.get(key, MOST_LANES))
    for key in list(pool)[: -max(size, len(keys))]:
        if pool[key].most_lanes < MOST_LANES:
            _fewer_lanes[key] = pool[key].most_lanes
        pool.pop(key).stop()
    players = [pool[key] for key in keys]
    # Starting is partly waiting for the engine, so a few at once are quicker.
    threads = ThreadPoolExecutor(3)
    try:
        list(threads.map(Player.warm_up, set(players)))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return players


def stop_pools(run_id: str | None = None) -> None:
    """Stop this process's pooled sandboxes: those of one run, or all."""
    for pool in list(_pools.values()):
        for key in [key for key in list(pool) if run_id in (None, key[0])]:
            if player := pool.pop(key, None):
                player.stop()
