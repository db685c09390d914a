from random import Random

import pytest

from grader.games import load_game
from grader.games.base import NOTIFICATIONS, OVER
from grader.games.crazy_eights.game import EIGHT, Thrifty, playable
from grader.games.plugin import Card, Rank
from tests.conftest import leave_out
from tests.games.plugin.support import examiner

DEALER, DRAW, PASS, FIRST_SUIT = 52, 52, 53, 54


def theirs(card):
    """OpenSpiel numbers a card rank * 4 + suit, from the two of clubs."""
    return (card.rank - 2) % 13 * 4 + card.suit - 1


def their_penalty(card):
    """OpenSpiel counts an ace as 10, and a number card as its index plus 2."""
    is_high = card.rank == Rank.ACE or card.rank > Rank.TEN
    return 50 if card.rank == EIGHT else 10 if is_high else theirs(card) + 2


@pytest.mark.parametrize(("seats", "most_draws"), [(2, 5), (3, 1), (4, 5), (5, 3)])
def test_every_move_agrees_with_openspiel(seats, most_draws):
    try:
        import pyspiel
    except ImportError:
        leave_out("open_spiel")
    oracle = pyspiel.load_game("crazy_eights", {"players": seats, "max_draw_cards": most_draws})
    game = load_game("crazy-eights", {"must_play": False, "most_draws": most_draws})
    rng, went_out = Random(seats), set()
    for number in range(60):
        table, other = game.new_table(seats, 0, rng), oracle.new_initial_state()
        state = table.state
        other.apply_action(DEALER + seats - 1)
        for card in (*(c for cards in zip(*state.hands, strict=True) for c in cards), state.top):
            other.apply_action(theirs(card))
        while table.turn != OVER:
            declining = DRAW if state.stock and state.draws < most_draws else PASS
            actions = {
                action: declining
                if action is None
                else theirs(action)
                if isinstance(action, Card)
                else FIRST_SUIT + action - 1
                for action in table.legal
            }
            assert (table.turn, sorted(actions.values())) == (
                other.current_player(),
                other.legal_actions(),
            )
            action = table.legal[0] if number % 2 else rng.choice(table.legal)
            other.apply_action(actions[action])
            if other.is_chance_node():
                other.apply_action(theirs(state.stock[0]))
            table.answer(table.pack(action))
        assert other.returns() == [-sum(map(their_penalty, hand)) for hand in state.hands]
        assert other.is_terminal()
        went_out.add(not all(state.hands))
    assert went_out == {True, False}


class FollowsTheEight(Thrifty):
    def choose_card(self, hand, top, suit):
        return super().choose_card(hand, top, top.suit)


class KeepsEights(Thrifty):
    def choose_card(self, hand, top, suit):
        return next((card for card in playable(hand, top, suit) if card.rank != EIGHT), None)


class NeedsAPlainCard(Thrifty):
    def choose_suit(self, hand):
        return [card for card in hand if card.rank != EIGHT][0].suit  # noqa: RUF015


@pytest.mark.parametrize(
    ("seed", "player", "lost"),
    [
        (1, Thrifty, set()),
        (1, FollowsTheEight, {"Another suit was named on an eight"}),
        (1, KeepsEights, {"Only an eight fits", "Another suit was named on an eight"}),
        (1, NeedsAPlainCard, {"Holding only eights"}),
    ],
)
def test_a_typical_bug_loses_just_its_situations(seed, player, lost):
    game = load_game("crazy-eights")
    parts = game.examine(examiner(game.schema, player()), seed, 0.1)
    assert len(parts) == 9
    assert all(part.tried for part in parts)
    assert {part.title for part in parts if part.failed} == lost


def test_a_mistake_behind_a_large_hand_is_found():
    class Overwhelmed(Thrifty):
        def choose_card(self, hand, top, suit):
            return None if len(hand) >= 22 else super().choose_card(hand, top, suit)

    game = load_game("crazy-eights")
    assert any(part.failed for part in game.examine(examiner(game.schema, Overwhelmed()), 1, 0.1))


def test_a_player_with_no_legal_answer_earns_nothing_for_its_empty_notifications():
    class Unwritten(Thrifty):
        def choose_card(self, hand, top, suit):
            raise IndexError

    game = load_game("crazy-eights")
    parts = game.examine(examiner(game.schema, Unwritten()), 1, 0.01)
    parts = [part for part in parts if part.category == "choose_card"]
    assert sum(part.share for part in parts) == pytest.approx(1)
    assert all(part.failed == part.tried for part in parts)


def test_a_crash_as_each_game_ends_is_not_diluted_by_games_cut_short():
    game = load_game("crazy-eights")

    def crashing(trials):
        outcomes = examiner(game.schema, Thrifty())(trials)
        for outcome in outcomes:
            outcome.failed_in = NOTIFICATIONS if outcome.scene.table.turn == OVER else None
        return outcomes

    parts = [part for part in game.examine(crashing, 1, 0.01) if part.id == NOTIFICATIONS]
    assert {part.category: part.share for part in parts} == dict.fromkeys(game.categories, 0.2)
    assert all(part.failed == part.tried > 0 for part in parts)


def test_skipping_forced_moves_changes_no_game_and_no_evidence():
    game = load_game("crazy-eights")
    for seed in range(3):
        seen = []
        for skipping in (False, True):
            table, asked = game.new_table(3, 0, Random(seed)), []
            assert not skipping or table.skip_forced_moves()
            while table.turn != OVER:
                if len(table.legal) > 1:
                    asked.append(table.example())
                else:
                    assert not skipping
                table.answer(table.pack(table.legal[-1]))
            seen.append((asked, table.record(["a", "b", "c"])))
        assert seen[0] == seen[1]
