"""Hearts: the engine, the three reference robots, and the exam for students' robots."""

from grader.games.base import IllegalMove
from grader.games.hearts.engine import GameEngine, Phase
from grader.games.hearts.log import LINE_FORMAT, GameLog, replay_log
from grader.games.hearts.robots import PredictableRobot, RandomRobot, play_game
from grader.games.hearts.rules import HeartsRules
from grader.games.hearts.smart import SmartRobot

__all__ = [
    "LINE_FORMAT",
    "GameEngine",
    "GameLog",
    "HeartsRules",
    "IllegalMove",
    "Phase",
    "PredictableRobot",
    "RandomRobot",
    "SmartRobot",
    "play_game",
    "replay_log",
]
