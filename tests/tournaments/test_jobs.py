"""How a schedule is fitted to slow teams' time, and cut into jobs."""

from collections import Counter

import pytest

from grader.runtime.player import Entrant, Handling, Speed
from grader.runtime.workers import Workers
from grader.tournaments import schedules
from grader.tournaments.jobs import Dispatcher, SharingDispatcher, teams_of
from grader.tournaments.time_budget import TimeBudget


def round_robin(teams, games):
    return schedules.round_robin("test", [f"T{number}" for number in range(teams)], games)


def jobs(matches, workers, pool_size=32, slow=None):
    """Each with its worker, where the workers take turns."""
    dispatcher, taken = Dispatcher(workers, pool_size, slow or {}), []
    dispatcher.plan(matches)
    while job := dispatcher.take(len(taken) % workers, lambda match: True):
        taken.append((len(taken) % workers, job))
    assert Counter(match for _, job in taken for match in job) == Counter(matches)
    return taken


def games(matches, team):
    return sum(match.games_of(team) for match in matches if team in match.teams)


@pytest.mark.parametrize(
    ("length", "workers", "sizes"),
    [(200, 2, [2800] * 2), (3000, 2, [21_000] * 4), (3000, 3, [14_000] * 6), (20, 2, [560])],
)
def test_every_worker_gets_an_equal_share(length, workers, sizes):
    taken = jobs(round_robin(8, length), workers)
    assert [sum(match.games for match in job) for _, job in taken] == sizes


def test_a_slow_teams_games_are_shared_among_the_workers():
    shares = Counter()
    for worker, job in jobs(round_robin(9, 20), 2, slow={"T0": 0.1}):
        shares[worker] += games(job, "T0")
    assert sorted(shares.values()) in ([80, 80], [60, 100])


def test_a_large_class_fits_the_pools_and_starts_few_sandboxes():
    pools, starts = [[], []], 0
    for worker, job in jobs(round_robin(200, 10), 2, pool_size=64):
        teams = teams_of(job)
        assert len(teams) <= 64
        starts += len(set(teams) - set(pools[worker]))
        pools[worker] = ([team for team in pools[worker] if team not in teams] + teams)[-64:]
    assert starts < 5 * 200


@pytest.mark.parametrize(
    ("jobs", "memory_mb", "expected"),
    [(None, 2048, (1, 25)), (2, 8192, (2, 51)), (2, 2**16, (2, 160))],
)
def test_pools_and_workers_fit_the_engines_memory(jobs, memory_mb, expected):
    with Workers(jobs, memory_mb) as workers:
        assert (workers.count, workers.pool.size) == expected


def sandboxes_needed(matches, workers):
    """Where each job ends before any that began after it. Also how many ran at once, on average."""
    dispatcher, playing, played = SharingDispatcher(workers, 160, {}, room=400), [], []
    dispatcher.plan(matches)
    most, at_once = Counter(), []
    while True:
        while len(playing) < workers and (job := dispatcher.take(0, lambda match: True)):
            playing.append(job)
        if not playing:
            assert Counter(played) == Counter(matches)
            return most.total(), sum(at_once) / len(at_once)
        most |= Counter(team for job in playing for team in teams_of(job))
        at_once.append(len(playing))
        dispatcher.finished(job := playing.pop(0))
        played += job


@pytest.mark.parametrize(("teams", "length", "workers"), [(8, 2000, 2), (30, 200, 2), (90, 40, 4)])
def test_workers_that_share_sandboxes_keep_busy_with_about_one_for_each_team(
    teams, length, workers
):
    sandboxes, at_once = sandboxes_needed(round_robin(teams, length), workers)
    assert sandboxes <= 1.25 * teams
    assert at_once > 0.85 * workers


def test_a_second_sandbox_is_started_only_for_a_long_match():
    assert sandboxes_needed(round_robin(2, 2000), 2) == (2, 1)
    assert sandboxes_needed(round_robin(2, 50_000), 2)[0] == 4


def test_a_worker_that_has_waited_long_starts_sandboxes_of_its_own(monkeypatch):
    dispatcher, now = SharingDispatcher(2, 160, {}, room=400), 0
    monkeypatch.setattr("grader.tournaments.jobs.time.monotonic", lambda: now)
    dispatcher.plan(round_robin(2, 2000))
    assert dispatcher.take(0, lambda match: True)
    assert not dispatcher.take(1, lambda match: True)
    now += 5
    assert dispatcher.take(1, lambda match: True)


def budget(minutes=1):
    slow = Entrant("T0", None, handling=Handling(speed=Speed(4, 0.5)))
    return TimeBudget({"T0": slow, "T1": Entrant("T1", None)}, minutes)


def test_a_slow_team_that_can_pay_plays_everything():
    time, matches = budget(), round_robin(4, 40)
    assert (time.fit(matches), time.ran_out) == (matches, set())


def test_a_slow_teams_pairs_are_thinned_evenly_and_then_end():
    time = budget()
    fitted = time.fit(round_robin(4, 200))
    assert [match.games for match in fitted if "T0" in match.teams] == [40, 40, 40]
    assert (games(fitted, "T1"), time.ran_out) == (440, {"T0"})
    assert games(time.fit(round_robin(4, 200)), "T0") == 0
    time.refill(0.5)
    assert games(time.fit(round_robin(4, 200)), "T0") == 60


def test_at_a_table_the_others_keep_their_games():
    fitted = budget().fit(schedules.one_table("test", ["T0", "T1", "T2", "T3"], 800))
    assert (games(fitted, "T0"), games(fitted, "T1")) == (120, 800)


def test_a_large_pool_starts_a_team_once_for_all_its_draws_into_pods():
    teams = [f"team {number}" for number in range(200)]
    matches = schedules.reseated_tables("test", teams, range(3, 6), 40, 10, 1)
    assert len({match.pod for match in matches}) == schedules.POD_DRAWS
    starts, held = 0, []
    for _, job in jobs(matches, 1, pool_size=80):
        starts += len(set(teams_of(job)) - set(held))
        held = [*(team for team in held if team not in teams_of(job)), *teams_of(job)][-80:]
    assert starts == len(teams)
