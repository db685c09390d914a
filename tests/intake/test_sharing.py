"""A class of Nifty players, which build on one another."""

import pytest

from grader.games.nifty.interface import INTERFACE as NIFTY
from grader.intake import collect, collect_one
from tests.intake.uploads import gather, java, names, one, write, zipped


def player(name, parent="implements UnoPlayer", body="", head="package uno;"):
    return f"""{head} import java.util.List;
public class {name}_UnoPlayer {parent} {{
    public int play(List<Card> hand, Card up, Color called, GameState state) {{ return -1; }}
    public Color callColor(List<Card> hand) {{ return Color.RED; }}
    {body}
}}"""


PLAYERS = {
    "ann": player("ann", "extends Dumb_UnoPlayer"),
    "bo": player("bo", body="ann_UnoPlayer adviser;", head=""),
    "cy": player("cy", body="Tally tally;"),
    "Dumb": player("Dumb", "extends Base"),
    "Test": player("Test", head=""),
}
COMMON = {
    "Base.java": "package uno; public abstract class Base implements UnoPlayer {}",
    "Tally.java": "package uno; class Tally {}",
    "UnoPlayer.java": "package uno; public interface UnoPlayer { int play(); Color callColor(); }",
    "Card.java": "package uno; public class Card { Art art; }",
    "Art.java": "package uno; class Art {}",
    "Hand.java": "package uno; public class Hand { cy_UnoPlayer player; }",
}
NEEDS = {
    "ann": ["Base", "Dumb_UnoPlayer", "ann_UnoPlayer"],
    "bo": ["Base", "Dumb_UnoPlayer", "ann_UnoPlayer", "bo_UnoPlayer"],
    "cy": ["Tally", "cy_UnoPlayer"],
    "Dumb": ["Base", "Dumb_UnoPlayer"],
    "Test": ["Test_UnoPlayer"],
}


def laid_out(players, common):
    files = {f"{players.format(n)}{n}_UnoPlayer.java": text for n, text in PLAYERS.items()}
    return files | {common.format(n) + f: text for n in PLAYERS for f, text in COMMON.items()}


LAYOUTS = {
    "flat": laid_out("", ""),
    "under uno": laid_out("uno/", "uno/") | {"README.md": "", "testing.txt": ""},
    "a project": laid_out("src/uno/", "src/uno/") | {".project": "", "bin/uno/Card.class": ""},
    "wrapped project": laid_out("all/src/uno/", "all/src/uno/"),
    "flat beside uno": laid_out("", "uno/"),
    "folders beside uno": laid_out("{}/", "uno/"),
    "folders beside loose files": laid_out("{}/uno/", ""),
    "folders under players": laid_out("players/{}/", "framework/"),
    "a framework each": laid_out("{}/src/uno/", "{}/src/uno/"),
}


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_each_player_file_is_a_team_with_what_it_needs(tmp_path, files):
    write(tmp_path, {"class.zip": zipped(files)})
    for intake in (gather(tmp_path, files, NIFTY), collect(tmp_path / "class.zip", NIFTY)):
        assert names(intake) == list(NEEDS)
        for submission in (entry.submission for entry in intake.entries):
            assert sorted(submission.program.sources) == [
                f"{n}.java" for n in NEEDS[submission.name]
            ]
            assert submission.program.classes == {"player": f"uno.{submission.name}_UnoPlayer"}
            assert {"Card.java", "UnoPlayer.java"} <= set(submission.course_copies)
            assert "Hand.java" not in submission.course_copies
            assert submission.repairs == []
        assert "Dumb_UnoPlayer.java" in intake.entries[0].notes[0]


def test_two_players_under_uno_are_two_teams_unless_the_folder_is_named_for_one(tmp_path):
    files = {f"uno/{n}_UnoPlayer.java": PLAYERS[n] for n in ("ann", "Dumb")}
    assert names(gather(tmp_path, files, NIFTY)) == ["ann", "Dumb"]
    assert names(collect(write(tmp_path / "ann", files), NIFTY)) == ["ann"]


def test_a_player_file_is_a_team_whatever_its_class_is_called(tmp_path):
    files = {
        "a_UnoPlayer.java": player("a").replace("a_UnoPlayer", "Dummy"),
        "b_UnoPlayer.java": player("b"),
        "Human.java": player("c").replace("c_UnoPlayer", "Human"),
    }
    assert names(gather(tmp_path, files, NIFTY)) == ["b", "Dummy"]


def test_a_helper_that_teams_wrote_differently_is_not_borrowed(tmp_path):
    files = {f"{n}/{n}_UnoPlayer.java": player(n, body="Tally t;") for n in "abc"}
    files |= {f"{n}/Tally.java": f"package uno; class Tally {{ int {n}; }}" for n in "ab"}
    entries = gather(tmp_path, files, NIFTY).entries
    assert [len(entry.submission.program.sources) for entry in entries] == [2, 2, 1]


def test_a_self_check_of_one_file_takes_the_player_that_it_extends(tmp_path):
    submission = collect_one(write(tmp_path, LAYOUTS["flat"]) / "ann_UnoPlayer.java", NIFTY)
    assert len(submission.program.sources) == 3


def test_only_a_class_that_does_not_inherit_a_nested_type_is_given_its_import(tmp_path):
    files = {"a_UnoPlayer.java": player("a", body="Tally t;", head="")}
    submission = one(tmp_path, files | {"Tally.java": "class Tally { Rank rank; }"}, NIFTY)
    assert submission.repairs == [
        "Tally.java was given imports that it lacks. Add: import uno.UnoPlayer.Rank;"
    ]


def test_a_whole_class_in_the_players_package_is_a_class_in_any_game(tmp_path):
    files = {f"src/uno/players/G{n}Player.java": java(f"G{n}Player") for n in range(5)}
    assert names(gather(tmp_path, files)) == [f"G{n}" for n in range(5)]
