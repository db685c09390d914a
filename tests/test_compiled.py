"""The compiled referee is optional, and changes nothing but the speed."""

import os
import runpy
import shutil
import subprocess
import sys
import zipfile
from random import Random

import pytest

from grader import compiled
from grader.games.uno import answers, loops
from grader.games.uno.cards import DECK
from tests.conftest import leave_out
from tests.support import ROOT

IN_USE = (
    "import grader.compiled as c, grader.games.uno.state as s; print(c.is_in_use(), s.__file__)"
)
EVERY_EXAM_GAME = """
from collections import Counter
from random import Random
from grader.games import load_game
from grader.games.base import Outcome
from grader.seeds import digest

def examiner(trials):
    outcomes = []
    for trial in trials:
        for scene in trial.scenes():
            table, bot, seen = scene.table, game.bot("random", Random(1)), []
            while table.turn >= 0 and len(seen) < 60:
                seen.append([table.situation(), table.question().hex()])
                table.answer(bot(table) if table.turn == scene.seat else scene.opponents(table))
            print(digest(seen, table.record([""] * scene.seats).model_dump()))
            outcomes.append(Outcome(trial, scene, Counter(each for each, _ in seen)))
    return outcomes

house = dict(stacking=True, seven_zero=True, draw_until_playable=True, must_play=False)
for name, rules in ("uno", {}), ("uno", house), ("nifty-uno", {}):
    game = load_game(name, rules)
    game.examine(examiner, 1, 0.1)
"""


def python(*arguments, folder=ROOT, **variables):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def needs_compiled():
    if not compiled.is_in_use():
        leave_out("the compiled referee, which needs a C compiler")


@pytest.fixture
def checkout(tmp_path):
    left_out = shutil.ignore_patterns(".*", "__pycache__", "reports", "tests", "docs")
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=left_out)


def test_the_loops_in_c_give_what_those_in_python_do(needs_compiled):
    plain, rng = runpy.run_path(str(ROOT / "grader/games/uno/loops.py")), Random(1)
    for _ in range(3000):
        cards = rng.sample(DECK, rng.choice((0, 1, 2, 7, 7, 20, len(DECK))))
        keys = bytes(rng.choices(rng.choice([range(256), (0, 255), (7,)]), k=4 * len(DECK)))
        assert loops.sorted_by_keys(cards, keys) == plain["sorted_by_keys"](cards, keys)
        by_color = answers.marks(rng.choice(("last_resort", "always", "no_color_match")))
        question = bytes(cards), rng.choice(rng.choice(by_color)), rng.random() < 0.5
        assert loops.legal_answers(*question) == plain["legal_answers"](*question)


def test_the_exams_games_are_the_same_compiled_or_not(needs_compiled):
    assert python("-c", IN_USE, GRADER_COMPILE="0").split()[0] == "False"
    games = python("-c", EVERY_EXAM_GAME)
    assert len(set(games.split())) > 1000
    assert python("-c", EVERY_EXAM_GAME, GRADER_COMPILE="0") == games


def test_an_edited_source_is_run_in_place_of_its_old_binary(needs_compiled, checkout):
    assert python("-c", IN_USE, folder=checkout).startswith("True")
    source = checkout / "grader/games/uno/state.py"
    source.write_text(source.read_text() + "\n")
    assert python("-c", IN_USE, folder=checkout).split() == ["False", str(source)]


def test_with_no_compiler_the_wheel_is_pure_python(checkout):
    shutil.rmtree(checkout / "grader/_compiled", ignore_errors=True)
    python("-m", "hatchling", "build", "-t", "wheel", folder=checkout, CC="no-such-compiler")
    (wheel,) = checkout.glob("dist/*-py3-none-any.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert "grader/games/uno/state.py" in names
    assert not any("_compiled/" in name for name in names)
