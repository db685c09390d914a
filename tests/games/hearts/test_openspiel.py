"""OpenSpiel's Hearts as an independent oracle for legal moves and scores."""

from random import Random

import pytest

from grader.games.hearts.cards import DECK, members
from grader.games.hearts.engine import PASS_CYCLE, GameEngine, Phase
from grader.games.hearts.rules import HeartsRules
from tests.conftest import leave_out

# OpenSpiel numbers a card rank * 4 + suit, with hearts before spades.
THEIRS = bytes(card % 13 * 4 + (0, 1, 3, 2)[card // 13] for card in DECK).ljust(256, b"\0")


@pytest.mark.parametrize(
    ("points_first", "queen_breaks", "hands"),
    [(True, False, 5000), (False, True, 5000), (True, True, 500), (False, False, 500)],
)
def test_legal_moves_and_scores_agree(points_first, queen_breaks, hands):
    try:
        import pyspiel
    except ImportError:
        leave_out("open_spiel")
    options = {"no_pts_on_first_trick": not points_first, "qs_breaks_hearts": queen_breaks}
    oracle, rng = pyspiel.load_game("hearts", options), Random(hands + points_first)
    rules = HeartsRules(points_on_first_trick=points_first, queen_breaks_hearts=queen_breaks)
    engine, moons = GameEngine(rules=rules), 0
    for number in range(hands):
        if engine.phase is not Phase.DEALING:
            engine.start_game(dealer=0)
        deck = rng.sample(DECK, 52)
        if number % 4 == 0:
            # Long suits bring out the exceptions for a hand that holds nothing else.
            deck.sort(key=lambda card: card + rng.random() * 12)
        state, before = oracle.new_initial_state(), engine.scores
        state.apply_action(PASS_CYCLE[engine.hands_dealt % 4])
        dealt = [deck[at : at + 13] for at in range(0, 52, 13)]
        engine.deal_hands(dealt)
        for cards in zip(*dealt, strict=True):
            for card in cards:
                state.apply_action(THEIRS[card])
        while engine.phase is Phase.PASSING:
            seat = state.current_player()
            passed = rng.sample(engine.hand(seat), 3)
            engine.pass_cards(seat, passed)
            for card in passed:
                state.apply_action(THEIRS[card])
        while engine.phase is Phase.PLAYING:
            legal = members(engine.tricks.legal)
            assert sorted(legal.translate(THEIRS)) == state.legal_actions()
            card = rng.choice(legal)
            engine.play(state.current_player(), card)
            state.apply_action(THEIRS[card])
        added = [now - then for now, then in zip(engine.scores, before, strict=True)]
        assert state.is_terminal()
        assert added == [26 - value for value in state.returns()]
        moons += sum(added) == 78
    assert moons
