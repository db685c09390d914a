import io
import json
import re
from unittest import mock

import pytest
import typer
from rich.console import Console

from grader.cli import check as command
from grader.errors import InputError
from grader.games import load_game
from grader.report.terminal import Screen
from grader.report.terminal_check import show_check
from grader.results import Category, Run, Team, load_run
from grader.student import past_checks
from tests.games.uno import buggy
from tests.support import PLAYERS, grader, python_player, quick_rubric

pytestmark = pytest.mark.usefixtures("own_checks")


def status(*arguments, **options):
    with pytest.raises(typer.Exit) as ended:
        command.check(*arguments, **options)
    return ended.value.exit_code


def shown(team, **console):
    text = io.StringIO()
    show_check(Screen(Console(file=text, **console)), team, load_game("uno"), "check-0a1b2c")
    return text.getvalue()


@pytest.fixture
def team():
    faults = [fault.model_copy() for fault in buggy.faults("color from top")]
    faults[0].printed = "[bold]thinking[/bold] \x1b[2J\n"
    marks = {"make_choice": Category(earned=31.5, possible=50, title="Legal card choices")}
    return Team(name="Sample", language="python", score=31.5, faults=faults, categories=marks)


def test_the_score_is_the_one_that_grade_gives_and_sparring_follows(tmp_path):
    options = ["--rubric", quick_rubric(tmp_path), "--seed", 5, "--sandbox", "local"]
    player = PLAYERS / "uno" / "PyNoneNumber" / "PyNoneNumberPlayer.py"
    graded = grader("grade", player, "--no-tournaments", "--out", tmp_path / "run", *options)
    assert graded.returncode == 0, graded.stderr
    checked = grader("check", player, "--json", "--spar", "--games", 20, *options)
    assert checked.returncode == 1
    mine, theirs = Team(**json.loads(checked.stdout)), load_run(tmp_path / "run").teams[0]
    assert 0 < mine.score == theirs.score
    assert (mine.categories, mine.faults) == (theirs.categories, theirs.faults)
    rates = re.findall(r"(\w+) +[\d.]+% won \(95% interval [\d.]+% to", checked.stderr)
    assert rates == list(load_game("uno").bots)


def test_sparring_keeps_the_reading_that_the_check_accepted(tmp_path, capsys):
    # It needs its seat only late in a game, which a quick look never reaches.
    late = "assert not self.chose or index == self.seat or self.n < 25; self.chose = False"
    source = python_player("Team", choice="self.chose = True; self.n += 1", notice=late)
    source += """
    def start_game(self, players, index, start):
        self.seat, self.chose, self.n = index, False, 0

    def player_draws(self, index):
        self.chose = False
"""
    source = source.replace("        return -1", "        self.chose = False\n        return -1")
    (tmp_path / "TeamPlayer.py").write_text(source)
    assert status(tmp_path, rubric_name=str(quick_rubric(tmp_path)), spar=True, games=20) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "calls: course_engine" in text
    assert "% won" in text and "lost by a fault" not in text


def test_a_fault_shows_the_position_the_rule_a_hint_and_how_to_see_it_again(team):
    text = shown(team, width=100)
    assert text.startswith("\n1. Drew while able to play")
    for label in ("Top card", "Your hand", "You answered", "Legal", "Rule", "Hint"):
        assert f"  {label}:" in text
    assert "| [bold]thinking[/bold] \\x1b[2J" in text
    assert team.faults[0].snippet in text
    assert "\ngrader replay check-0a1b2c --fault 1\n" in text
    assert text.endswith("Expected score: 31.5 / 100\n  Legal card choices: 31.5 / 50\n")


@pytest.mark.parametrize("width", [36, 60, 80])
def test_a_narrow_terminal_loses_nothing(team, width):
    text = shown(team, width=width)
    assert max(map(len, text.splitlines())) <= width
    assert team.faults[0].hint in " ".join(text.split())


def test_styles_appear_only_on_a_terminal_that_wants_them(team, monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    terminal = {"force_terminal": True, "color_system": "standard"}
    assert "\x1b[" in shown(team, **terminal)
    assert "\x1b" not in shown(team)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in shown(team, **terminal)


@pytest.mark.java
def test_a_broken_main_and_turn_in_mistakes_are_explained(tmp_path, capsys):
    source = buggy.program("java broken main").sources["PlainPlayer.java"]
    (tmp_path / "Homework.java").write_text(source.replace("package uno.players;", ""))
    assert status(tmp_path, rubric_name=str(quick_rubric(tmp_path))) == 1
    text = " ".join(capsys.readouterr().out.split())
    for warning in ("Name each file after its class", "no package line", "No testing plan"):
        assert warning in text
    assert "| new Game().run();" in text
    assert "Expected score: 0 / 100" in text
    assert re.search(r"Only main\(\) is broken.* would earn [78]\d", text)


def test_what_could_not_be_tested_has_no_score(tmp_path, capsys):
    (tmp_path / "Group7.zip").write_bytes(b"PK\x03\x04 cut short")
    assert status(tmp_path / "Group7.zip", spar=True) == 3
    text = capsys.readouterr().out
    assert "has no score" in text
    assert "Expected score" not in text


def test_with_no_player_only_the_required_language_is_asked_for(tmp_path, capsys):
    rubric = quick_rubric(tmp_path, "language: python")
    assert status(tmp_path, rubric_name=str(rubric)) == 1
    text = capsys.readouterr().out
    assert ".py" in text and ".java" not in text


def test_where_the_page_and_the_results_go(tmp_path, monkeypatch):
    empty = tmp_path / "Group7"
    empty.mkdir()
    monkeypatch.chdir(tmp_path)
    assert status(empty, html=True) == 1
    assert status(tmp_path / "first.html", empty, html=True) == 1
    for _ in range(2):
        assert status(empty, html=True, folder=tmp_path / "out") == 1
    pages = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.html")}
    assert pages == {"Group7.html", "first.html", "out/teams/Group7.html"}
    assert load_run(tmp_path / "out").teams[0].faults[0].code == "no_player"


def test_the_page_may_be_named_with_an_equals_sign(tmp_path):
    (tmp_path / "Group7").mkdir()
    checked = grader("check", "--html=report", "Group7", cwd=tmp_path)
    assert checked.returncode == 1, checked.stderr
    assert "No player was found" in (tmp_path / "report").read_text(encoding="utf-8")


def test_other_files_are_never_replaced(tmp_path):
    (tmp_path / "Mine.java").write_text("class Mine {}")
    with pytest.raises(InputError, match="not a page"):
        command.check(tmp_path, tmp_path / "Mine.java", html=True)
    Run(seed=1, sandbox="local", teams=[Team(name="A"), Team(name="B")]).save(tmp_path)
    with pytest.raises(InputError, match="not from a self-check"):
        command.check(tmp_path, folder=tmp_path)


def test_only_recent_checks_are_kept(tmp_path):
    with mock.patch.object(past_checks, "KEPT", 3):
        names = [past_checks.remember(Run(seed=n, sandbox="local", teams=[])) for n in range(5)]
    assert len(set(names)) == 5
    assert len(list((tmp_path / "cache" / "checks").iterdir())) == 3
