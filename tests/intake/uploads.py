"""Builds submissions for the intake tests."""

import io
import zipfile

from grader.games.base import Interface, Role
from grader.games.uno.interface import INTERFACE as UNO
from grader.intake import collect, collect_one

FIXED = Interface(
    roles=(Role("player"),),
    class_suffix="_UnoPlayer",
    java_interface="uno.UnoPlayer",
    java_package="uno",
    java_classes=frozenset({"uno.UnoPlayer", "uno.Card", "uno.GameState"}),
    decisions=("play", "callColor"),
    framework_is_fixed=True,
)
ROBOTS = Interface(
    roles=(Role("random", "Random"), Role("predictable", "Predictable"), Role("smart", "Smart")),
    class_suffix="Robot",
    java_interface="hearts.robots.IRobot",
    java_package="hearts.robots",
    java_classes=frozenset({"hearts.robots.IRobot", "hearts.util.Card"}),
    decisions=("getCardsToPass", "getCardToPlay"),
)
IMPORTS = "import java.util.*;\nimport uno.*;\nimport uno.ColoredCard.Color;\n"


def java(name="Group1Player", extra="", head="package uno.players;\n" + IMPORTS):
    return f"""{head}
public class {name} implements Player {{
    public int makeChoice(Card top, List<Card> hand, Color color) {{ return -1; }}
    public Color pickColor() {{ return Color.RED; }}
    public void startGame(int players, int index, Card start) {{}}
    public void playerPlays(int index, Card card) {{}}
    public void playerPicks(Color color) {{}}
    public void playerDraws(int index) {{}}
    public void deckShuffles() {{}}
    {extra}
}}
"""


def python(name="Group1Player", head="from uno import Player"):
    return f"""{head}

class {name}(Player):
    def make_choice(self, top, hand, color):
        return -1
"""


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def one(tmp_path, files, interface=UNO, choice=None):
    return collect_one(write(tmp_path / "upload", files), interface, choice=choice)


def gather(tmp_path, files, interface=UNO, roster=None, **options):
    if roster:
        options["roster"] = write(tmp_path, {"roster.csv": roster}) / "roster.csv"
    return collect(write(tmp_path / "class", files), interface, **options)


def names(intake):
    return [entry.submission.name for entry in intake.entries]


def blackboard(user, time, name=None):
    stem = f"Project_3_{user}_attempt_{time}"
    return f"{stem}_{name}" if name else f"{stem}.txt"
