"""The reference robots by name, seated at the grader's table."""

from collections.abc import Callable
from random import Random
from typing import cast

from grader.games.base import Bot
from grader.games.hearts.interface import PREDICTABLE, RANDOM, SMART
from grader.games.hearts.robots import PredictableRobot, RandomRobot, Robot
from grader.games.hearts.smart import SmartRobot
from grader.games.hearts.table import HeartsTable, pack

ROBOTS: dict[str, Callable[[Random], Robot]] = {
    RANDOM: RandomRobot,
    PREDICTABLE: lambda _: PredictableRobot(),
    SMART: lambda _: SmartRobot(),
}
LINE_UP = (RANDOM, RANDOM, PREDICTABLE, SMART)
"""Who plays in the driver."""


def make_bot(name: str, rng: Random) -> Bot:
    robot = ROBOTS[name](rng)

    def answer(table: HeartsTable) -> int:
        view = table.views[table.turn]
        return pack(robot.choose_pass(view)) if table.passing else robot.choose_card(view)

    return cast(Bot, answer)
