"""Making forced moves ahead of the player changes no game and excuses no fault."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.games import load_game
from grader.games.base import OVER
from grader.games.uno.house_rules import RULE_SETS
from grader.games.uno.table import UnoTable
from grader.tournaments.matches import Match
from grader.tournaments.playing import play_matches
from tests.games.uno.support import ADAPTER, Seat
from tests.runtime.harness import arena, entrant
from tests.support import PLAYERS, java_player, python_player


class Diarist:
    """Plays at random, and writes down every call."""

    def __init__(self, seed):
        self.rng, self.calls = Random(seed), []

    def make_choice(self, top, hand, color):
        self.calls.append((top, list(hand), color))
        fits = [
            at
            for at, card in enumerate(hand)
            if card.color is color
            or str(card) == "Wild"
            or (card.color and (card.kind, card.number) == (top.kind, top.number))
        ]
        fours = [at for at, card in enumerate(hand) if str(card) == "Wild Draw Four"]
        return self.rng.choice(fits or fours or [-1])

    def pick_color(self):
        self.calls.append("pick")
        return self.rng.choice(ADAPTER.COLORS)

    def stack_or_draw(self, top, hand, penalty):
        self.calls.append((top, list(hand), penalty))
        return next((at for at, card in enumerate(hand) if card.kind == top.kind), -1)

    def choose_swap(self, seat, hand_sizes):
        self.calls.append((seat, list(hand_sizes)))
        return (seat + 1) % len(hand_sizes)

    def player_plays(self, *arguments):
        self.calls.append(arguments)

    start_game = player_picks = player_draws = deck_shuffles = player_plays
    hands_swap = hands_pass = player_plays


@pytest.mark.parametrize("rules", [{}, *(rule_set.options for rule_set in RULE_SETS.values())])
@given(st.integers(2, 10), st.integers(0, 2**32))
def test_players_get_the_same_calls_and_the_game_is_the_same(rules, size, seed):
    def play(skip_forced_moves, told_at_once=False):
        players = [Diarist(seed + seat) for seat in range(size)]
        seats = [Seat(player, "handout") for player in players]
        table = load_game("uno", rules).new_table(size, 0, Random(seed))
        if skip_forced_moves:
            table.skip_forced_moves()
        while table.turn != OVER:
            for seat in range(size) if told_at_once else ():
                if seat != table.turn:
                    seats[seat].play(table.notifications(seat))
            table.answer(seats[table.turn].play(table.question()))
        for seat in range(size):
            seats[seat].play(table.notifications(seat))
        return table.moves, [player.calls for player in players]

    assert play(skip_forced_moves=True) == play(skip_forced_moves=False, told_at_once=seed % 2)


def shared(name):
    (path,) = (PLAYERS / "uno" / name).iterdir()
    return entrant(name, path.read_text())


@pytest.mark.java
def test_faults_and_their_evidence_are_the_same(monkeypatch):
    names = [
        "AlwaysDraws",
        "CastsTop",
        "OffByOne",
        "ShyFour",
        "PyNone",
        "PyNoneNumber",
        "NullColor",
        "PyPlain",
    ]
    teams = [shared(name) for name in names]
    pairs = {(team.id, other.id): 30 for at, team in enumerate(teams) for other in teams[at + 1 :]}

    def results():
        return [(result.tallies, result.faults) for result in local.play(teams, pairs)]

    with arena("local") as local:
        hurried = results()
        monkeypatch.setattr(UnoTable, "skip_forced_moves", lambda table: False)
        assert hurried == results()
    assert (
        len({fault.code for _, all_ in hurried for of in all_.values() for fault in of.values()})
        > 3
    )


LISTENER = """
heard = []

class Listener(ListenerPlayer):
    def start_game(self, players, index, card):
        if heard:
            raise Exception(len(heard))  # So that a fault carries the count out of the sandbox.
        heard.append(card)

    def player_plays(self, index, card):
        heard.append(card)

ListenerPlayer = Listener
"""


@pytest.mark.parametrize(
    "fault",
    [
        {"choice": "if len(hand) < 5: raise ValueError"},
        {"notice": "self.plays = getattr(self, 'plays', 0) + 1; assert self.plays < 6"},
    ],
)
def test_nobody_hears_a_move_past_a_fault(fault):
    teams = [
        entrant("Faulty", python_player("Faulty", **fault)),
        entrant("Listener", python_player("Listener") + LISTENER),
    ]
    matches = [Match(f"test {number}", ("Faulty", "Listener"), 2) for number in range(12)]
    with arena("local") as local:
        job = play_matches(local.sandbox, local.rubric, {t.id: t for t in teams}, matches, 1)
    heard_and_played = [
        (int(told.message.split()[-1]) - 1, plays(next(iter(result.faults["Faulty"].values()))))
        for result in job.results
        if "Faulty" in result.faults
        for told in result.faults["Listener"].values()
    ]
    assert len(heard_and_played) >= 8
    for heard, played in heard_and_played:
        assert heard == (6 if "notice" in fault else played)


def plays(fault):
    """The cards that were played before it."""
    record = fault.record
    return sum(" plays " in frame.text for frame in load_game("uno", {}).replay(record))


@pytest.mark.java
@pytest.mark.parametrize(
    "members",
    [
        "static int made; { if (made++ > 0) throw new IllegalStateException(); }",
        "static final int[] MADE = {0}; { if (MADE[0]++ > 0) throw new IllegalStateException(); }",
        "enum One { IT; int made; } { if (One.IT.made++ > 0) throw new IllegalStateException(); }",
    ],
)
def test_java_never_shares_static_state_between_lanes(members):
    teams = [
        entrant("Solo", java_player("Solo", members=members)),
        entrant("Py", python_player("Py")),
    ]
    with arena("local") as local:
        (result,) = local.play(teams, {("Py", "Solo"): 30})
    assert result.faults == {}
