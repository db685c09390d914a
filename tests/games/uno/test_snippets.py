"""A fault's snippet runs, and gives the same answer or exception as the fault."""

import io
import subprocess
import sys

import pytest
from rich.console import Console

from grader import assets
from grader.games import load_game
from grader.report.terminal import Screen
from grader.results import Example
from grader.runtime.jdk import find_jdk
from tests.games.uno import buggy

JAVA_PLAYERS = ["EagerFour", "SameClass", "CastsTop", "Sorts", "OpeningWild", "NullColor"]
PYTHON_PLAYERS = [
    "camel case",
    "color name from top",
    "opening pick",
    "counts a wild",
    "PyColorName",
]


def as_printed(fault, language, width):
    printed = io.StringIO()
    Screen(Console(file=printed, width=width)).code(fault.snippet, language)
    assert max(map(len, printed.getvalue().splitlines())) <= width
    return printed.getvalue()


def outcome(fault):
    return fault.message.partition(":")[0] or str(fault.example.answer).strip("'")


@pytest.mark.parametrize("name", PYTHON_PLAYERS)
def test_python_snippets_make_the_same_call(name, tmp_path):
    for path, text in buggy.program(name).sources.items():
        (tmp_path / path).write_text(text)
    (tmp_path / "uno.py").write_bytes((assets.PACKAGE / "games/uno/python/uno.py").read_bytes())
    fault = buggy.faults(name)[0]
    for code in (fault.snippet, as_printed(fault, "python", 32)):
        command = [sys.executable, "-S", "-c", code]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (done.stdout + done.stderr).splitlines()[-1].partition(":")[0] == outcome(fault)


@pytest.mark.java
def test_java_snippets_make_the_same_call(tmp_path):
    calls, expected = [], []
    for name in [*JAVA_PLAYERS, "FourSeats"]:
        for path, text in buggy.program(name).sources.items():
            (tmp_path / path).write_text(text)
        fault = buggy.faults(name)[0]
        for code in (fault.snippet, as_printed(fault, "java", 48)):
            calls.append(
                f"try {{\n{code}\n}} catch (RuntimeException e) "
                "{ System.out.println(e.getClass().getName()); }"
            )
            expected.append(outcome(fault))
    main = "import uno.*; class Main { public static void main(String[] args) {\n"
    (tmp_path / "Main.java").write_text(main + "\n".join(calls) + "}}")
    jdk = find_jdk()
    sources = [*tmp_path.glob("*.java"), *(assets.PACKAGE / "games/uno/java/uno").glob("*.java")]
    subprocess.run([jdk.program("javac"), "-d", ".", *sources], cwd=tmp_path, check=True)
    printed = subprocess.check_output([jdk.program("java"), "Main"], cwd=tmp_path, text=True)
    assert printed.splitlines() == expected


def test_an_argument_forged_by_the_player_never_becomes_code():
    example = Example(call="playerDraws", arguments=["__import__('os')"], seats=2)
    assert load_game("uno").snippet(example, "python", "A:A") == ""
