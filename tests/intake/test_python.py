import subprocess
import sys

import pytest

from grader.languages.sources import COURSE_COPY
from tests.intake.uploads import one, python, write

COURSE = "class Player:\n    def make_choice(self): ...\nclass RandomPlayer(Player): ...\n"


def importing(line):
    return python(head=f"from uno import Player\n{line}")


LAYOUTS = {
    "download marks": (
        {"Group1Player (2).PY": importing("import helper"), "helper-1.py": ""},
        ["Group1Player.py", "helper.py"],
    ),
    "named like a test": ({"test_1.py": python()}, ["test_1.py"]),
    "spaces": ({"1 my player.py": python()}, ["_1_my_player.py"]),
    "named like the course": ({"uno.py": python()}, ["uno_player.py"]),
    "named like the library": ({"random.py": importing("import random")}, ["random_player.py"]),
    "package beside it": (
        {
            "p/a.py": importing("from kit import b"),
            "p/kit/__init__.py": "",
            "p/kit/b.py": "from .c import x",
            "p/kit/c.py": "x = 1",
        },
        ["a.py", "kit/__init__.py", "kit/b.py", "kit/c.py"],
    ),
    "inside its package": (
        {"bot/a.py": importing("from bot.b import x"), "bot/b.py": "x = 1"},
        ["a.py", "bot/b.py"],
    ),
    "folders lost": (
        {"a.py": importing("from bot.b import x"), "b.py": "x = 1"},
        ["a.py", "bot/b.py"],
    ),
    "relative": (
        {"bot/a.py": importing("from . import (\n b,\n)"), "bot/b.py": ""},
        ["submission/a.py", "submission/b.py"],
    ),
    "imports for running it alone": (
        {
            "a.py": python() + 'if __name__ == "__main__":\n\n    import gui\nimport b',
            "gui.py": "",
            "b.py": "",
        },
        ["a.py", "b.py"],
    ),
    "imports for when it is not run alone": (
        {
            "p/a.py": importing('if __name__ == "__main__": import gui\nelse: from . import b'),
            "p/gui.py": "",
            "p/b.py": "",
        },
        ["submission/a.py", "submission/b.py"],
    ),
    "imported by a call": (
        {"a.py": importing("__import__('b')  # __import__('c')"), "b.py": "", "c.py": ""},
        ["a.py", "b.py"],
    ),
    "all of a package": (
        {
            "a.py": importing("from kit import *\nb"),
            "kit/__init__.py": "__all__ = [\n'b',\n]",
            "kit/b.py": "",
            "kit/c.py": "",
        },
        ["a.py", "kit/__init__.py", "kit/b.py"],
    ),
    "generic base": (
        {
            "a.py": "from base import Base\nclass Group1Player(Base[int]): pass",
            "base.py": python("Base") + "    def __class_getitem__(cls, item): return cls",
        },
        ["a.py", "base.py"],
    ),
    "base in another file": (
        {
            "a.py": "from base import BasePlayer as B\nclass Group1Player(B): pass",
            "base.py": python("BasePlayer"),
        },
        ["a.py", "base.py"],
    ),
    "duck-typed camelCase": (
        {"a.py": "class Group1Player:\n  def makeChoice(self): pass\nclass OtherPlayer: pass"},
        ["a.py"],
    ),
    "project named like the course": (
        {"uno/uno.py": COURSE, "uno/a.py": importing("import b"), "uno/b.py": ""},
        ["a.py", "b.py"],
    ),
    "starter kit": (
        {
            "group1_player.py": python(),
            "uno/__init__.py": COURSE,
            "uno/bots.py": python("GreedyPlayer"),
            "practice.py": python("Rival"),
            "test_group1_player.py": python("RiggedPlayer"),
            "rubric.yaml": "",
        },
        ["group1_player.py"],
    ),
}


@pytest.mark.parametrize(("files", "paths"), LAYOUTS.values(), ids=LAYOUTS)
def test_player_imports_from_the_sources_alone(tmp_path, files, paths):
    program = one(tmp_path, files).program
    assert sorted(program.sources) == paths
    module, name = program.classes["player"].split(":")
    assert name == "Group1Player"
    folder = write(tmp_path / "run", {**program.sources, "uno.py": COURSE})
    command = [sys.executable, "-S", "-c", f"from {module} import {name}"]
    assert subprocess.run(command, cwd=folder).returncode == 0


def test_the_course_module_gives_way(tmp_path):
    submission = one(tmp_path, {"a.py": python(), "uno.py": COURSE})
    assert (list(submission.program.sources), submission.unused) == (
        ["a.py"],
        {"uno.py": COURSE_COPY},
    )


@pytest.mark.parametrize(
    "text",
    [
        python().replace("):\n    def", ")\n    def"),
        python().replace("(Player)", "(Player"),
        python().replace("class ", "clas "),
        python().replace("class ", " class "),
        '"""never closed\n' + python(),
        "not python at all",
    ],
)
def test_broken_player_reaches_the_compiler(tmp_path, text):
    program = one(tmp_path, {"Group1Player.py": text}).program
    assert program.classes == {"player": "Group1Player:Group1Player"}
