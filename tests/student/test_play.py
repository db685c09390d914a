import io
import re
from unittest import mock

import pytest
from rich.console import Console

from grader.cli.play import play
from grader.errors import InputError
from grader.games.base import Prompt
from grader.report.terminal import Screen
from grader.student.practice import Person
from tests.support import PLAYERS

ALWAYS_FIRST = "1\n" * 2000


@pytest.fixture
def played(capsys, monkeypatch, tmp_path):
    def run(keys, *opponents, **options):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("sys.stdin", io.StringIO(keys) if isinstance(keys, str) else keys)
        play("uno", [str(opponent) for opponent in opponents], seed=3, **options)
        return capsys.readouterr().out

    return run


def test_a_person_plays_a_whole_game_and_sees_no_hidden_card(played):
    text = played("nonsense\n0\n1 1\n" + ALWAYS_FIRST)
    assert text.count("That is not one of the choices.") == 3
    assert text.endswith(" wins.\n")
    during = text[: text.rindex("> ")]
    assert re.search(r"Human draws (Red|Yellow|Green|Blue|Wild)", during)
    assert not re.search(r"(?<!Human) draws (Red|Yellow|Green|Blue|Wild)", during)


def test_a_person_plays_their_own_player(played):
    text = played(ALWAYS_FIRST, PLAYERS / "uno" / "PyPlain")
    assert "At the table: Human, PyPlain." in text
    assert "PyPlain plays" in text
    assert text.endswith(" wins.\n")


def test_a_list_of_players_may_name_the_home_folder(played, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(PLAYERS / "uno"))
    assert "At the table: Human, smart, PyPlain." in played("", "smart,~/PyPlain")


def test_a_fault_ends_the_game_and_is_explained(played):
    text = played("", PLAYERS / "uno" / "PyAsks", "smart", watch=True)
    assert "PyAsks loses at once" in text
    assert "reads the keyboard" in text


@pytest.mark.parametrize(
    "keys", ["", "Q\n", mock.Mock(**{"readline.side_effect": KeyboardInterrupt})]
)
def test_leaving_is_clean(played, keys):
    assert played(keys).endswith("You left the game.\n")


@pytest.mark.parametrize(
    ("opponents", "message"),
    [(["smrt"], "neither a bot nor a file"), (["random"] * 10, "seats 2 to 10")],
)
def test_a_bad_line_up_is_refused(played, opponents, message):
    with pytest.raises(InputError, match=message):
        played("", *opponents)


@pytest.mark.parametrize("keys", ["1 3 4\n", "2c, qs ah\n", "1\n2\n2\n", "1 2 3 4\n1,3\nAH\n"])
def test_several_cards_may_be_chosen_at_once_or_one_by_one(keys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(keys))
    game = mock.Mock()
    game.prompt.return_value = Prompt([], ["2C", "9D", "QS", "AH"], list, choose=3)
    assert Person(Screen(Console(file=io.StringIO())), game, [])(mock.Mock()) == [0, 2, 3]


def test_a_person_plays_hearts_with_three_robots(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(ALWAYS_FIRST))
    play("hearts", seed=1)
    text = capsys.readouterr().out
    assert "Type 3 numbers" in text
    final_scores = re.findall(r": +(\d+)\n", text[text.rindex("> ") :])
    assert len(final_scores) == 4
    assert max(map(int, final_scores)) >= 100
