"""The starter kit's `Game` against games that the course's own engine refereed."""

import os
import subprocess
from pathlib import Path

import pytest

from grader.games import load_game
from grader.runtime.jdk import find_jdk
from grader.student.api_jar import api_jar
from tests.games.uno.support import course_games

pytestmark = pytest.mark.java
DRIVER = Path(__file__).parent / "fixtures" / "Replayer.java"
DECISIONS = ("makeChoice", "pickColor")


@pytest.fixture(scope="module")
def run_driver(tmp_path_factory):
    folder, jdk = tmp_path_factory.mktemp("java-game"), find_jdk()
    for calls in ("handout", "course_engine"):
        (folder / f"{calls}.jar").write_bytes(api_jar(load_game("uno", {"calls": calls})))
    command = [jdk.program("javac"), "-cp", "handout.jar", "-d", ".", DRIVER]
    subprocess.run(command, cwd=folder, check=True)

    def run(calls, *arguments, text=""):
        command = [jdk.program("java"), "-cp", f"{calls}.jar{os.pathsep}.", "uno.Replayer"]
        return subprocess.check_output([*command, *arguments], cwd=folder, input=text, text=True)

    return run


def script(game):
    answers = [str(call[-1]) for call in game["calls"] if call[0] in DECISIONS]
    shuffles = ";".join(",".join(pile) for pile in game["shuffles"])
    return f"{game['players']}|{game['first']}|{shuffles}|{','.join(answers)}\n"


def expected_calls(game, course_engine):
    seats, lines = range(game["players"]), []
    for name, *values in game["calls"]:
        if name == "makeChoice":
            seat, top, hand, color, _ = values
            lines.append(f"{seat} makeChoice {top} [{', '.join(hand)}] {color}")
        elif name == "pickColor":
            opening = " startGame " in lines[-1]
            lines.append(f"{values[0]} pickColor")
            if opening and not course_engine:
                lines += [f"{seat} playerPicks {values[1]}" for seat in seats]
        elif name == "startGame":
            for seat in seats:
                index = seat if course_engine else game["first"]
                lines.append(f"{seat} startGame {len(seats)} {index} {values[0]}")
        else:
            lines += [" ".join(map(str, [seat, name, *values])) for seat in seats]
    return [*lines, " ".join(str(game["end"].get(key)) for key in ("winner", "offender", "fault"))]


@pytest.mark.parametrize("calls", ["course_engine", "handout"])
def test_all_course_games_are_reproduced_call_for_call(oracles, run_driver, calls):
    games = course_games(oracles)
    course_engine = calls == "course_engine"
    played = run_driver(calls, str(course_engine), text="".join(map(script, games)))
    transcripts = played.strip().split("\n\n")
    assert len(transcripts) == len(games) == 300
    for game, transcript in zip(games, transcripts, strict=True):
        assert transcript.split("\n") == expected_calls(game, course_engine)


@pytest.mark.parametrize(("calls", "different"), [("course_engine", 4), ("handout", 1)])
def test_the_public_constructor_follows_the_rubric(run_driver, calls, different):
    starts = [line for line in run_driver(calls).splitlines() if " startGame " in line]
    assert len(starts) == 4
    assert len({line.split()[3] for line in starts}) == different
