from random import Random

import pytest

from grader.games.base import IllegalMove
from grader.games.hearts import events
from grader.games.hearts.cards import DECK, spelled
from grader.games.hearts.engine import GameEngine, Phase
from grader.games.hearts.robots import PredictableRobot, RandomRobot, play_game
from grader.games.hearts.rules import HeartsRules
from tests.games.hearts.support import DEALT, PASSES, PLAYERS, THEN_HOLDS, handout_game

ONE_SUIT_EACH = [DECK[at : at + 13] for at in range(0, 52, 13)]


def hands(engine):
    return tuple(spelled(engine.hand(seat)) for seat in range(4))


def refusal(call, *arguments):
    with pytest.raises(IllegalMove) as refused:
        call(*arguments)
    return refused.value.code


def play(engine, cards):
    for card in cards.split():
        engine.play(engine.to_move()[0], card)


def finish_hand(engine):
    while engine.phase is Phase.PASSING:
        engine.pass_cards(engine.to_move()[0], engine.hand(engine.to_move()[0])[:3])
    while engine.phase is Phase.PLAYING:
        engine.play(engine.to_move()[0], engine.legal_cards()[0])


def without_passing(dealt, **rules):
    engine = GameEngine(rules=HeartsRules(**rules))
    engine.start_game(0)
    engine.hands_dealt = 3
    engine.deal_hands(dealt)
    return engine


def test_the_handouts_deal_and_passes():
    assert hands(handout_game(passed=False)) == DEALT
    engine = handout_game()
    assert hands(engine) == THEN_HOLDS
    assert engine.to_move() == [PLAYERS.index("Jenny")]
    assert spelled(engine.legal_cards()) == "2C"


def test_nobody_receives_a_pass_until_everyone_has_passed():
    engine = handout_game(passed=False)
    for seat in (3, 0, 2):
        engine.pass_cards(seat, PASSES[seat])
    assert engine.to_move() == [1]
    assert spelled(engine.hand(1)) == DEALT[1]
    assert engine.legal_cards() == engine.current_trick() == []
    assert refusal(engine.pass_cards, 1, "4C KC 6D") == "passed_card_not_in_hand"


def test_cards_are_dealt_one_at_a_time_from_the_dealers_left():
    engine = GameEngine()
    engine.start_game(dealer=2)
    engine.deal(DECK)
    assert engine.hand(3) == list(DECK[::4])
    assert engine.hand(2) == list(DECK[3::4])


def test_passes_and_the_deal_go_round():
    engine = GameEngine(rng=Random(1))
    engine.start_game(dealer=3)
    seen = []
    for _ in range(5):
        engine.deal()
        seen.append((engine.dealer, engine.receiver(0), engine.phase is Phase.PASSING))
        finish_hand(engine)
    assert seen == [(3, 1, True), (0, 3, True), (1, 2, True), (2, 0, False), (3, 1, True)]


def test_the_highest_card_of_the_suit_led_takes_the_trick_and_leads():
    engine = handout_game()
    play(engine, "2C JC 8C")
    assert spelled(engine.current_trick()) == "2C JC 8C"
    play(engine, "AC")
    assert (engine.to_move(), engine.current_trick()) == ([1], [])


def test_an_illegal_move_is_named_and_changes_nothing():
    engine = handout_game(passed=False)
    assert refusal(engine.play, 2, "2C") == refusal(engine.deal) == "wrong_phase"
    for cards in ("5C 8C", "5C 5C 8C", "5C 8C 6D 7D"):
        assert refusal(engine.pass_cards, 0, cards) == "bad_pass"
    assert hands(engine) == DEALT
    engine.pass_cards(0, PASSES[0])
    assert refusal(engine.pass_cards, 0, "5C 8C 7D") == "already_passed"

    engine = handout_game()
    assert refusal(engine.play, 2, "4C") == "two_of_clubs_must_lead"
    assert refusal(engine.play, 3, "3C") == "out_of_turn"
    assert hands(engine) == THEN_HOLDS
    play(engine, "2C")
    assert refusal(engine.play, 3, "QS") == "did_not_follow_suit"
    assert refusal(engine.play, 3, "AC") == "card_not_in_hand"
    play(engine, "JC 8C AC")
    assert refusal(engine.play, 1, "2H") == "led_hearts_unbroken"


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: GameEngine(["A", "B", "C"]),
        lambda: GameEngine(["A", "B", "C", "A"]),
        lambda: GameEngine(["A", "B", "C", "D\nE"]),
        lambda: GameEngine().start_game(4),
        lambda: GameEngine().hand(-1),
        lambda: handout_game().play(2, "1C"),
        lambda: handout_game().play(2, -1),
        lambda: without_passing([DEALT[0]] * 4),
        lambda: without_passing(DEALT[:3]),
    ],
)
def test_what_is_no_move_at_all_is_a_value_error(mistake):
    with pytest.raises(ValueError, match=r"\.$"):
        mistake()


def test_points_on_the_first_trick_are_an_option():
    engine = without_passing(ONE_SUIT_EACH, points_on_first_trick=False)
    play(engine, "2C 2D")
    assert refusal(engine.play, 2, "QS") == "points_on_first_trick"
    play(engine, "2S")
    assert len(engine.legal_cards()) == 13  # It holds nothing but hearts.
    play(without_passing(ONE_SUIT_EACH), "2C 2D QS")


def test_shooting_the_moon_gives_everyone_else_26():
    engine, heard = without_passing(ONE_SUIT_EACH), []
    engine.add_observer(heard.append)
    finish_hand(engine)
    assert heard[-1] == events.HandScored((0, 26, 26, 26), (0, 26, 26, 26), moon_shooter=0)


@pytest.mark.parametrize(
    ("before", "winners"), [([40, 14, 73, 50], ()), ([40, 14, 74, 50], (0, 1))]
)
def test_the_game_ends_at_100_and_tied_leaders_share_the_win(before, winners):
    engine = without_passing(ONE_SUIT_EACH)
    engine.scores = before
    finish_hand(engine)
    assert engine.winners == winners
    assert engine.phase is (Phase.GAME_OVER if winners else Phase.DEALING)
    assert engine.to_move() == []


def test_one_engine_plays_game_after_game():
    engine, heard = GameEngine(rng=Random(2)), []
    engine.add_observer(heard.append)
    robots = [RandomRobot(Random(3))] * 2 + [PredictableRobot()] * 2
    winners = [play_game(engine, robots) for _ in range(3)]
    assert engine.games_played == 3
    assert [e.winners for e in heard if isinstance(e, events.GameEnded)] == winners
    first_hands = [e for e in heard if isinstance(e, events.HandScored) and e.added == e.scores]
    assert len(first_hands) == 3


def test_an_observer_can_leave():
    heard = []
    engine = handout_game(heard.append)
    assert [type(event).__name__ for event in heard] == [
        "GameStarted",
        "HandDealt",
        *["CardsPassed"] * 4,
        "PassesReceived",
    ]
    engine.remove_observer(heard.append)
    play(engine, "2C")
    assert len(heard) == 7


def test_an_observer_may_make_every_move_and_the_others_hear_them_in_order():
    engine, heard = GameEngine(rng=Random(4)), []

    def move(_):
        if engine.phase is Phase.DEALING:
            engine.deal()
        elif engine.phase is Phase.PASSING:
            engine.pass_cards(engine.to_move()[0], engine.hand(engine.to_move()[0])[:3])
        elif engine.phase is Phase.PLAYING:
            engine.play(engine.to_move()[0], engine.legal_cards()[0])

    engine.add_observer(move)
    engine.add_observer(heard.append)
    engine.start_game()
    assert isinstance(heard[-1], events.GameEnded)
    for place, event in enumerate(heard):
        if isinstance(event, events.TrickTaken):
            assert tuple(played.card for played in heard[place - 4 : place]) == event.cards
