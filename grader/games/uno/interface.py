"""The names that Uno players are written against."""

from grader.games.base import Interface, Role

PLAYER = "player"

_COURSE_CLASSES = (
    "ActionCard Card ColoredCard DrawTwoCard EmptyDeckException Game IllegalCardException "
    "IllegalDrawException NumberedCard Player ReverseCard SkipCard WildCard WildDrawFourCard"
)

INTERFACE = Interface(
    roles=(Role(PLAYER),),
    class_suffix="Player",
    java_interface="uno.Player",
    java_package="uno.players",
    java_classes=frozenset(f"uno.{name}" for name in _COURSE_CLASSES.split()),
    decisions=("makeChoice", "pickColor"),
    notifications=("startGame", "playerPlays", "playerPicks", "playerDraws", "deckShuffles"),
    python_module="uno",
    java_nested_classes=frozenset({"uno.ActionCard.Action", "uno.ColoredCard.Color"}),
)
