"""The names that Hearts robots are written against."""

from grader.games.base import Interface, Role

RANDOM, PREDICTABLE, SMART = ROLES = ("random", "predictable", "smart")
PASS_CALL, PLAY_CALL = "getCardsToPass", "getCardToPlay"

_COURSE_CLASSES = (
    "robots.IRobot model.IImmutableGameState model.ModelException model.Play model.Trick "
    "util.AllCards util.Card util.CardList util.CardListException util.Constants"
)

INTERFACE = Interface(
    roles=(Role(RANDOM, "random"), Role(PREDICTABLE, "predict"), Role(SMART, "smart")),
    class_suffix="Robot",
    java_interface="hearts.robots.IRobot",
    java_nested_classes=frozenset({"hearts.util.Card.Rank", "hearts.util.Card.Suit"}),
    java_package="hearts.robots",
    java_classes=frozenset(f"hearts.{name}" for name in _COURSE_CLASSES.split()),
    decisions=(PASS_CALL, PLAY_CALL),
    python_module="hearts",
    python_class="Robot",
    # Teams write their own engine, so a robot may lean on a method that only their copy has.
    framework_is_fixed=True,
)


def robot_name(role: str) -> str:
    return f"{role.capitalize()}Robot"
