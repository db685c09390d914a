from collections import Counter
from itertools import combinations
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from grader.runtime.pool import POOL_SIZE
from grader.stats import wilson
from grader.tournaments import schedules
from grader.tournaments.playing import seatings

TABLES = range(3, 6)


def teams(count):
    return [f"team{number}" for number in range(count)]


@given(st.integers(2, 40), st.integers(1, 700))
def test_every_pair_plays_the_same_number_of_games(count, games):
    played = Counter()
    for match in schedules.round_robin("test", teams(count), games):
        played[match.teams] += match.games
    assert played == dict.fromkeys(combinations(sorted(teams(count)), 2), games)


@given(st.integers(3, 60), st.integers(0, 1000))
def test_each_round_seats_everyone_once_at_tables_of_three_to_five(count, seed):
    rounds = {}
    for match in schedules.reseated_tables("test", teams(count), TABLES, 40, 10, seed):
        assert len(match.teams) in TABLES and match.games % len(match.teams) == 0
        rounds.setdefault(match.label, []).extend(match.teams)
    assert [sorted(seated) for seated in rounds.values()] == [sorted(teams(count))] * 5


def test_with_tables_of_one_size_the_remainder_takes_turns_to_sit_out():
    matches = schedules.reseated_tables("test", teams(6), range(4, 5), 800, 10, 1)
    seated = Counter(team for match in matches for team in match.teams)
    assert {len(match.teams) for match in matches} == {4}
    assert min(seated.values()) > 50 and len(seated) == 6


def test_everyone_meets_everyone_in_a_class_that_fits_one_pool():
    matches = schedules.reseated_tables("test", teams(POOL_SIZE), TABLES, 2000, 10, 1)
    met = {pair for match in matches for pair in combinations(match.teams, 2)}
    assert met == set(combinations(sorted(teams(POOL_SIZE)), 2))


def test_a_late_team_leaves_most_tables_as_they_were():
    before, after = (
        set(schedules.reseated_tables("test", teams(count), TABLES, 2000, 10, 1))
        for count in (60, 61)
    )
    assert len(after - before) < 0.2 * len(after)


@given(st.integers(2, 10), st.integers(0, 1000))
def test_first_moves_and_neighbors_even_out(size, seed):
    orders = seatings(teams(size), 4 * size, Random(seed))
    assert set(Counter(order[game % size] for game, order in enumerate(orders)).values()) == {4}
    follows = Counter((order[at - 1], order[at]) for order in orders for at in range(size))
    assert all(times == follows[after, before] for (before, after), times in follows.items())


def test_the_interval_is_wilsons():
    low, high = wilson(81, 263)
    assert (round(low, 4), round(high, 4)) == (0.2553, 0.3662)


@given(st.integers(5, 40), st.integers(0, 1000))
def test_byes_are_shared_evenly(count, seed):
    played = Counter()
    for match in schedules.reseated_tables("test", teams(count), range(4, 5), 200, 10, seed):
        played.update(dict.fromkeys(match.teams, match.games))
    assert max(played.values()) - min(played.values()) <= schedules.games_at(4, 10)
