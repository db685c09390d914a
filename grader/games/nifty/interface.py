"""The names that Nifty Uno players are written against."""

from grader.games.base import Interface, Role
from grader.games.uno.interface import PLAYER

PLAY, CALL_COLOR = "play", "callColor"

# The assignment's whole framework. We supply the classes that a player has a use for.
_FRAMEWORK = (
    "Card Deck EmptyDeckException Game GameState GraphicalUnoSimulation Hand Scoreboard "
    "TestCaseProcessor UnoPlayer UnoSimulation"
)

INTERFACE = Interface(
    roles=(Role(PLAYER),),
    class_suffix="_UnoPlayer",
    java_interface="uno.UnoPlayer",
    java_package="uno",
    java_classes=frozenset(f"uno.{name}" for name in _FRAMEWORK.split()),
    decisions=(PLAY, CALL_COLOR),
    framework_is_fixed=True,
    java_nested_classes=frozenset({"uno.UnoPlayer.Color", "uno.UnoPlayer.Rank"}),
    java_package_is_optional=True,
    players_share_code=True,
)
