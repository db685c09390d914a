"""Helpers that several test folders share."""

import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

from tests import forked

ROOT = Path(__file__).resolve().parent.parent
PLAYERS = ROOT / "tests" / "players"
QUICK_JVM = "-XX:TieredStopAtLevel=1"


def grader(*arguments, cwd=None, env=None, stdin=""):
    """Run the command as a user would. With an `env`, even an empty one, in a new interpreter."""
    arguments = list(map(str, arguments))
    if env is None and forked.IS_POSSIBLE:
        return forked.run(arguments, cwd, stdin, timeout=500)
    return subprocess.run(
        [sys.executable, "-m", "grader", *arguments],
        cwd=cwd,
        env=os.environ | (env or {}),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=500,
    )


def java_player(name, *, imports="", members="", static="", init="", choice="", notice=""):
    """The plain legal player, with code added where it loads, is built, decides or hears a play."""
    source = (PLAYERS / "uno" / "Plain" / "PlainPlayer.java").read_text()
    source = source.replace("import uno.*;", f"import uno.*; {imports}")
    source = source.replace(
        "PlainPlayer implements Player {",
        f"{name}Player implements Player {{ {members} static {{ {static} }} {{ {init} }}",
    )
    source = source.replace("hand, Color color) {", f"hand, Color color) {{ {choice}")
    return source.replace("int index, Card card) {", f"int index, Card card) {{ {notice}")


def python_player(name, *, members="", static="", init="", choice="", notice=""):
    """The same in Python. Each addition is one line, but for `members`, which is module code."""
    source = (PLAYERS / "uno" / "PyPlain" / "PyPlainPlayer.py").read_text()
    source = source.replace(
        "class PyPlainPlayer(Player):",
        f"{textwrap.dedent(members)}\n{static}\nclass {name}Player(Player):\n"
        f"    def __init__(self):\n        {init or 'pass'}\n"
        f"    def player_plays(self, index, card):\n        {notice or 'pass'}",
    )
    return source.replace("hand, color):", f"hand, color):\n        {choice}")


def write_class(folder, **players):
    """A folder for each team, from the sources above or the name of a player in `tests/players`."""
    for name, source in players.items():
        (folder / name).mkdir(parents=True)
        if "\n" not in source:
            (original,) = (PLAYERS / "uno" / source).iterdir()
            source = original.read_text().replace(f"{source}Player", f"{name}Player")
        suffix = "java" if source.startswith("package") else "py"
        (folder / name / f"{name}Player.{suffix}").write_text(source)
    return folder


def quick_rubric(folder, text=""):
    """The Uno rubric with less fuzzing."""
    path = folder / "course.yaml"
    path.write_text(f"extends: uno\ntitle: Sample course\nfuzzing: {{effort: 0.1}}\n{text}")
    return path


def read_results(out):
    """`results.json`, with its teams by name."""
    results = json.loads((out / "results.json").read_text())
    return results | {"teams": {team["name"]: team for team in results["teams"]}}


def codes(team):
    return {fault["code"] for fault in team["faults"]}


def legality(team):
    return sum(team["categories"][key]["earned"] for key in ("make_choice", "pick_color"))


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
