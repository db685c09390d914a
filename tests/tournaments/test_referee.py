"""How a schedule is cut into jobs."""

import pytest

from grader.rubric import load_rubric
from grader.runtime.pool import pool_size
from grader.runtime.progress import Progress
from grader.runtime.sandbox import make_sandbox
from grader.runtime.store import Store
from grader.runtime.workers import Workers
from grader.tournaments import schedules
from grader.tournaments.referee import Referee
from tests.runtime.harness import entrant


def jobs(teams, games, workers):
    rubric = load_rubric()
    entrants = {f"T{number}": entrant(f"T{number}", "") for number in range(teams)}
    matches = schedules.round_robin("test", list(entrants), games)
    sandbox = make_sandbox("local", rubric.limits)
    with Workers(workers) as idle:
        referee = Referee(sandbox, rubric, entrants, 1, idle, Store(), Progress())
        batches = [batch for batch, _ in referee._jobs(matches)]
    assert [match for batch in batches for match in batch] == matches
    return batches


@pytest.mark.parametrize(
    ("games", "workers", "sizes"),
    [(200, 2, [2800] * 2), (3000, 2, [21_000] * 4), (3000, 3, [14_000] * 6), (20, 2, [560])],
)
def test_every_worker_gets_an_equal_share(games, workers, sizes):
    assert [sum(match.games for match in batch) for batch in jobs(8, games, workers)] == sizes


@pytest.mark.parametrize("workers", [2, 8])
def test_no_job_has_more_teams_than_a_pool_holds(workers):
    teams = [{team for match in batch for team in match.teams} for batch in jobs(90, 200, workers)]
    assert max(map(len, teams)) == pool_size(workers)
