"""Writes the sample classes that the speed benchmark grades, half in Java and half in Python."""

import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLAYERS = ROOT / "tests" / "players" / "uno"
HEARTS = ROOT / "grader" / "games" / "hearts" / "samples"

_MISBEHAVIOR = {
    "Hangs": ("while (hand.size() > 0) { }", "while True: pass"),
    "Floods": (
        'for (int n = 0; n < 2_000_000_000; n++) System.out.println("x".repeat(999));',
        "for _ in range(2_000_000_000): print('x' * 999)",
    ),
    "Exits": ("System.exit(0);", "import os; os._exit(0)"),
    "Hoards": (
        "List<byte[]> all = new ArrayList<>(); "
        "for (int n = 0; n < 200; n++) all.add(new byte[8 << 20]);",
        "hoard = [b'x' * (8 << 20) for _ in range(200)]",
    ),
}
_THINKING = "long end = System.nanoTime() + 4_000_000; while (System.nanoTime() < end) { }"


def simple_class(folder: Path, size: int) -> Path:
    """Legal players that all play alike."""
    for number in range(size):
        _write(folder, f"Team{number}", in_python=number % 2 == 1)
    return folder


def varied_class(folder: Path, size: int) -> Path:
    """Legal players of evenly spread skill: later ones more often pick a color that they hold."""
    for number in range(size):
        skill, in_python = number / size, number % 2 == 1
        if in_python:
            choice = "self.held = next((card.color for card in hand if card.color), Color.RED)"
            pick = f"return self.held if random.random() < {skill} else Color.RED"
            edits = {"from uno": "import random\nfrom uno", "return Color.RED": pick}
            edits["(Player):"] = "(Player):\n    held = Color.RED\n"
        else:
            choice = (
                "for (Card card : hand) if (card instanceof ColoredCard c) held = c.getColor();"
            )
            edits = {"return Color.RED;": f"return Math.random() < {skill} ? held : Color.RED;"}
            edits["implements Player {"] = "implements Player {\n    Color held = Color.RED;"
        _write(folder, f"Team{number}", in_python, choice, edits)
    return folder


def misbehaving_class(folder: Path) -> Path:
    """Two legal players, and eight that hang, flood their output, exit or exhaust memory."""
    for name, (java, python) in _MISBEHAVIOR.items():
        _write(folder, name, False, java)
        _write(folder, f"Py{name}", True, python)
    return simple_class(folder, 2)


def class_with_a_thinker(folder: Path, size: int) -> Path:
    """One more team thinks for 4 ms in each decision and at each card played, which is legal."""
    heard = "int index, Card card) {"
    _write(folder, "Thinks", False, _THINKING, {heard: f"{heard} {_THINKING}"})
    return simple_class(folder, size)


def hearts_class(folder: Path, size: int) -> Path:
    """Copies of a sample's robots in each language."""
    for number in range(size):
        model = "SampleCounter" if number % 2 else "SampleProject/src/hearts/robots"
        shutil.copytree(HEARTS / model, folder / f"Team{number}", dirs_exist_ok=True)
    return folder


def _write(
    folder: Path, name: str, in_python: bool, choice: str = "", edits: dict[str, str] | None = None
) -> None:
    """The plain player, with `choice` run at the start of each choice of a card."""
    model = "PyPlain" if in_python else "Plain"
    (source,) = (PLAYERS / model).glob("*Player.*")
    text = source.read_text().replace(f"{model}Player", f"{name}Player")
    for old, new in (edits or {}).items():
        text = text.replace(old, new)
    if choice:
        start = "hand, color):" if in_python else "hand, Color color) {"
        text = text.replace(start, f"{start}\n        {choice}")
    path = folder / name / f"{name}Player{source.suffix}"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
