"""Keeps a worker's sandboxes running from one job to the next, up to a bound."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from grader.games.base import Game
from grader.runtime.player import Entrant, Player
from grader.runtime.sandbox import Sandbox

POOL_SIZE = 16

_Key = tuple[str, ...]
_pools: dict[int, dict[_Key, Player]] = {}
"""By thread, because a cluster's worker may run several jobs at once. Oldest use first."""
_on_one_lane: set[_Key] = set()


def pooled_players(sandbox: Sandbox, game: Game, entrants: Sequence[Entrant]) -> list[Player]:
    """A running player for each entrant. Those unused for longest make room."""
    pool = _pools.setdefault(threading.get_ident(), {})
    keys: list[_Key] = [(sandbox.run_id, game.name, e.id, e.program.digest) for e in entrants]
    for key, entrant in zip(keys, entrants, strict=True):
        player = pool[key] = pool.pop(key) if key in pool else Player(sandbox, game, entrant)
        player.failure, player.losses = None, 0
        if key in _on_one_lane:
            player.most_lanes = 1
    for key in list(pool)[: -max(POOL_SIZE, len(keys))]:
        if pool[key].most_lanes == 1:
            _on_one_lane.add(key)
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
