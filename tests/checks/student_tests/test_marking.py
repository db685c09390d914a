"""Suites as students write them, marked in the sandbox."""

import shutil
from pathlib import Path

import pytest

from grader.checks import student_tests
from grader.checks.legality import Verdict
from grader.checks.student_tests import players, suite
from grader.checks.task import Task
from grader.intake import collect_one, interface_for
from grader.rubric import Limits, load_rubric
from grader.rubric.model import CategorySettings
from grader.runtime.sandbox_kinds import make_sandbox
from tests.support import PLAYERS

FIXTURES = Path(__file__).parent / "fixtures"
pytestmark = pytest.mark.docker


@pytest.fixture(autouse=True)
def less_patience(monkeypatch):
    monkeypatch.setattr(suite, "TEST_SECONDS", 1)


def review(folder, game="uno", kind="docker"):
    rubric, sandbox = load_rubric(game), make_sandbox(kind, Limits(bank_seconds=0.2))
    sandbox.prepare(print)
    submission = collect_one(folder, interface_for(rubric))
    settings = CategorySettings(weight=0, kind="tests")
    return student_tests.review(Task(sandbox, rubric, settings, submission, Verdict(compiled=True)))


def titled(found, start):
    return {
        each.title.removeprefix(start): each.text
        for each in found.evidence
        if each.title.startswith(start)
    }


def with_samples(folder, game, samples, tests):
    source = load_rubric(game).make_game().samples / samples
    if source.is_dir():
        shutil.copytree(source, folder, dirs_exist_ok=True)
    else:
        shutil.copy(source, folder)
    return shutil.copytree(FIXTURES / tests, folder, dirs_exist_ok=True)


@pytest.mark.parametrize(("folder", "kind"), [("uno_java", "docker"), ("uno_python", "local")])
def test_worthless_tests_earn_nothing_and_leave_the_others_alone(folder, kind):
    found = review(FIXTURES / folder, kind=kind)
    assert list(titled(found, "Missed: ")) == ["Takes a Wild Draw Four for a plain Wild"]
    assert found.fraction == 16 / 17
    reasons = {
        name.lower().replace("_", ""): why for name, why in titled(found, "Set aside: ").items()
    }
    expected = {
        "alwaysfails": "fails on a correct player",
        "hangs": "ran or waited",
        "exits": "ends the program",
        "isflaky": "passes on some runs",
        "isdisabled": "disabled",
        "onlycrashes": "asserts nothing",
        "unfinished": "does not compile" if "java" in folder else "while loading",
    }
    assert len(reasons) == len(expected)
    for test, words in expected.items():
        assert [words in why for name, why in reasons.items() if test in name] == [True], test
    assert found.provisional  # A file was left out.
    # The player's own bugs, a wrong answer and an endless loop, cost the tests nothing.
    assert "still counts" in titled(found, "Your tests reach a bug")[" in your own player"]
    (lines,) = found.coverage.values()
    assert 0 < sum(lines.values()) < len(lines)


def test_hearts_tests_can_catch_every_misconception(tmp_path):
    found = review(with_samples(tmp_path, "hearts", "SampleCounter", "hearts_python"), "hearts")
    assert (found.fraction, found.provisional) == (1, False)


def test_a_plug_in_game_is_marked_by_its_situations():
    found = review(FIXTURES / "eights_java", "crazy-eights")
    caught = [title.partition(": ")[2] for title in titled(found, "Caught: ")]
    assert caught == ["Nothing fits", "Only the rank fits", "After an eight"]
    assert found.fraction == 3 / 7


def test_no_tests_is_a_zero_that_says_so():
    found = review(PLAYERS / "uno" / "Plain")
    assert (found.fraction, found.provisional) == (0, False)
    assert "No JUnit" in found.note


def test_tests_that_never_reach_the_player_wait_for_a_person(tmp_path):
    shutil.copy(FIXTURES / "uno_python" / "wren_player.py", tmp_path)
    (tmp_path / "test_it.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    found = review(tmp_path)
    assert (found.fraction, found.provisional) == (0, True)


def test_what_a_long_test_reaches_late_still_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(players, "MOST_CALLS", 10)
    shutil.copy(PLAYERS / "uno/PyPlain/PyPlainPlayer.py", tmp_path)
    (tmp_path / "test_it.py").write_text("""
from uno import *
from PyPlainPlayer import *
def test_every_top_card():
    for top in [Card(Color.RED, Kind.SKIP)] * 200 + [Card(None, Kind.WILD)] * 200:
        assert PyPlainPlayer().make_choice(top, [Card(Color.BLUE, Kind.REVERSE)], Color.RED) == -1
""")
    found = review(tmp_path, kind="local")
    assert "Plays any card on a wild" in titled(found, "Caught: ")
    assert found.provisional and titled(found, "Only a sample")


def test_a_player_and_its_tests_may_declare_their_encoding(tmp_path):
    head = "#!/usr/bin/env python\n# coding: mbcs\nNAME = '红'\n"  # Only Windows knows it.
    player = (PLAYERS / "uno/PyPlain/PyPlainPlayer.py").read_text()
    test = """from PyPlainPlayer import *
from uno import *
def test_it():
    hand = [Card(Color.BLUE, Kind.SKIP)]
    assert PyPlainPlayer().make_choice(Card(None, Kind.WILD), hand, Color.RED) == -1
"""
    (tmp_path / "PyPlainPlayer.py").write_text(head + player, "gbk")
    (tmp_path / "test_it.py").write_text(head + test, "gbk")
    found = review(tmp_path, kind="local")
    assert "Plays any card on a wild" in titled(found, "Caught: ")
    assert found.coverage
