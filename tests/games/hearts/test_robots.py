from collections import Counter
from random import Random

import pytest

from grader.games import load_game
from grader.games.base import OVER
from grader.games.hearts.cards import mask_of, members, spelled, to_card, to_cards
from grader.games.hearts.robots import PredictableRobot
from tests.games.hearts.support import played_out

HEARTS = load_game("hearts")


class Position:
    def __init__(self, legal, trick="", best="2C"):
        self.hand = self.legal = mask_of(to_cards(legal))
        self.trick, self.best = to_cards(trick), to_card(best)


@pytest.mark.parametrize(
    ("position", "card"),
    [
        (Position("3S 3D 9C 2H"), "2H"),
        (Position("3S 3D 9C"), "3D"),
        (Position("4D 9D KD", "2D TD AS", "TD"), "9D"),
        (Position("QS KS", "AS", "AS"), "QS"),
        (Position("JD KD", "2D TD", "TD"), "JD"),
        (Position("JD KD", "2D TD 3D", "TD"), "KD"),
        (Position("AS 2H QS", "2D", "2D"), "QS"),
        (Position("AS 2H", "2D", "2D"), "2H"),
        (Position("AS AC", "2D", "2D"), "AC"),
    ],
)
def test_the_predictable_robots_strategy(position, card):
    assert PredictableRobot().choose_card(position) == to_card(card)


def test_the_predictable_robot_passes_its_three_highest():
    passed = PredictableRobot().choose_pass(Position("AC AD 2S QS 2H"))
    assert spelled(sorted(passed)) == "AC QS 2H"


@pytest.mark.parametrize("name", HEARTS.bots)
@pytest.mark.parametrize("options", [{}, HEARTS.rule_sets["openspiel"].options])
def test_every_bot_finishes_games_legally(name, options):
    for seed in range(3):
        assert played_out(load_game("hearts", options), [name] * 4, seed).winners


@pytest.mark.parametrize("name", HEARTS.bots)
def test_no_answer_or_question_depends_on_a_hidden_card(name):
    rng = Random(7)
    table = HEARTS.new_table(4, 0, rng)
    engine = table.engine
    while table.turn != OVER:
        table.question()
        seen = HEARTS.bot(name, Random(1))(table), table.question(), table.example()
        held, passed = list(engine.held), list(engine.passed)
        others = [seat for seat in range(4) if seat != table.turn]
        hidden = list(members(sum(held[seat] for seat in others)))
        rng.shuffle(hidden)
        for seat in others:
            engine.held[seat] = mask_of(hidden.pop() for _ in range(held[seat].bit_count()))
            engine.passed[seat] = rng.getrandbits(52)
        assert (HEARTS.bot(name, Random(1))(table), table.question(), table.example()) == seen
        engine.held[:], engine.passed[:] = held, passed
        table.answer(seen[0])


def test_the_smart_robot_wins_far_the_most():
    """It wins 84%; docs/hearts.md has the full measurement. This catches a broken strategy."""
    wins = Counter()
    for seed in range(300):
        names = Random(seed).sample(HEARTS.default_players, 4)
        winners = played_out(HEARTS, names, seed).winners
        wins.update({names[seat]: 1 / len(winners) for seat in winners})
    assert wins["smart"] / 300 > 0.79
