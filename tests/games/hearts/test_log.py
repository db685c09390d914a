import logging
from random import Random

import pytest

from grader.games.hearts import events
from grader.games.hearts.engine import GameEngine
from grader.games.hearts.log import LINE_FORMAT, LOGGER, GameLog, replay_log
from grader.games.hearts.robots import RandomRobot, play_game
from grader.games.hearts.rules import HeartsRules
from tests.games.hearts.support import PLAYERS, handout_game


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, LOGGER)
    caplog.handler.setFormatter(logging.Formatter(LINE_FORMAT))
    return caplog


def logged_games(players=PLAYERS, games=1, **rules):
    engine, heard = GameEngine(players, HeartsRules(**rules), Random(5)), []
    engine.add_observer(GameLog(players))
    engine.add_observer(heard.append)
    for _ in range(games):
        play_game(engine, [RandomRobot(Random(6))] * 4)
    return [list(event.scores) for event in heard if isinstance(event, events.GameEnded)]


def test_lines_are_worded_as_in_the_handout(log):
    engine = handout_game(GameLog(PLAYERS))
    for _ in range(52):
        engine.play(engine.to_move()[0], engine.legal_cards()[0])
    assert {
        "INFO - Dealer is Jenny (2)",
        "INFO - Deck shuffled",
        "INFO - Bobby:5C 8C 6D 7D TD QD KD 5S 7S TS AS 8H AH",
        "INFO - Bobby passes 6D TD 5S Shorty",
        "INFO - Bobby:5C 7C 8C 7D 9D QD KD 3S 7S TS AS 8H AH",
        "INFO - Jenny plays TWO of CLUBS",
        f"INFO - Bobby's score: {engine.scores[0]}",
    } <= set(log.text.splitlines())


def test_logging_can_be_switched_off(log):
    logging.getLogger(LOGGER).setLevel(logging.WARNING)
    logged_games()
    assert log.text == ""


@pytest.mark.parametrize("players", [PLAYERS, ("Al", "Al B", "100% (1)", "Zoë's score: 3")])
def test_a_log_replays_to_the_same_scores(log, players):
    scores = logged_games(players, 3, points_on_first_trick=False, queen_breaks_hearts=True)
    assert [engine.scores for engine in replay_log(log.text)] == scores


def test_prefixes_line_ends_and_other_messages_do_not_matter(log):
    scores = logged_games()
    lines = [f"12:00 {line} \r\nDEBUG - thinking\r\n" for line in log.text.splitlines()]
    assert replay_log("\ufeff" + "".join(lines))[0].scores == scores[0]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("Bobby's score: ", "Bobby's score: 9", r"Line \d+ .* the plays give a score of"),
        ("plays TWO of CLUBS", "plays TWO of CUPS", "is not a card"),
        ("plays TWO of CLUBS", "thinks", "out of turn"),
        ("format 1", "format 2", "Upgrade"),
        ("New game", "Old game", "holds no game"),
    ],
)
def test_a_damaged_log_is_refused(log, old, new, complaint):
    logged_games()
    with pytest.raises(ValueError, match=complaint):
        replay_log(log.text.replace(old, new))
