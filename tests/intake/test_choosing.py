import pytest

from grader.games.uno.interface import INTERFACE as UNO
from grader.intake import Choice, collect, collect_one
from tests.intake.uploads import gather, java, names, one, python, write

JUNIT = "import org.junit.Test; class Checks { class Stub implements uno.Player {} }"
TWO = {"AlphaPlayer.java": java("AlphaPlayer"), "BetaPlayer.java": java("BetaPlayer")}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("RandomPlayer.java", java("RandomPlayer")),
        ("MyPracticeOpponent.java", java("MyPracticeOpponent")),
        ("SimplePlayer.java", java("SimplePlayer")),
        ("Checks.java", JUNIT),
        ("old/AlphaPlayer.java", java("AlphaPlayer", "int old;")),
        ("AlphaPlayer - Copy.java", java("AlphaPlayer", "int old;")),
        ("z/AlphaPlayer.java", java("AlphaPlayer")),
        ("TrackedPlayer.java", "class TrackedPlayer { int cards; }"),
    ],
)
def test_player_is_told_from_what_lies_beside_it(tmp_path, name, text):
    submission = one(tmp_path, {"AlphaPlayer.java": java("AlphaPlayer"), name: text})
    assert submission.program.sources == {"AlphaPlayer.java": java("AlphaPlayer")}
    assert list(submission.unused) == [name]


def test_an_opponent_that_main_uses_is_compiled_but_not_graded(tmp_path):
    files = TWO | {"AlphaPlayer.java": java("AlphaPlayer", "void main() { new BetaPlayer(); }")}
    (entry,) = gather(tmp_path, {f"t/{name}": text for name, text in files.items()}).entries
    assert (entry.submission.name, len(entry.submission.program.sources)) == ("Alpha", 2)
    assert "rather than BetaPlayer" in entry.notes[0]


@pytest.mark.parametrize(
    "files",
    [
        TWO,
        {"APlayer.java": java("APlayer"), "v2/APlayer.java": java("APlayer", "int x;")},
        {"Player-1.java": java("AlphaPlayer"), "Player-2.java": java("BetaPlayer")},
        {"HumanErrorPlayer.java": java("HumanErrorPlayer"), "BotPlayer.java": java("BotPlayer")},
        {"APlayer.java": java("APlayer"), "APlayer.py": python("APlayer")},
        {"UploadPlayer.java": java("UploadPlayer"), "Upload2Player.java": java("Upload2Player")},
        TWO | {"AlphaPlayer.java": java("SimplePlayer", "BetaPlayer rival;")},
    ],
)
def test_ambiguity_is_a_problem_that_a_path_settles(tmp_path, files):
    submission = one(tmp_path, files)
    assert submission.program is None
    assert all(name in submission.problem for name in ["ambiguous", *files])
    for path, text in files.items():
        assert text in one(tmp_path, files, choice=Choice((path,))).originals.values()


@pytest.mark.parametrize("word", ["Random", "Dummy", "Test", "Opponent", "Practice", "MyRandom"])
@pytest.mark.parametrize("player_class", [java, python])
def test_an_opponent_is_not_graded_even_in_a_folder_of_its_name(tmp_path, word, player_class):
    end = "java" if player_class is java else "py"
    files = {f"{n}.{end}": player_class(n) for n in ("Group1Player", f"{word}Player")}
    assert collect_one(write(tmp_path / word.lower(), files), UNO).name == "Group1"


@pytest.mark.parametrize("opponent", ["RandomPlayer", "DummyPlayer", "Sparky"])
def test_a_loose_players_opponent_is_its_helper_and_no_team(tmp_path, opponent):
    files = TWO | {
        "AlphaPlayer.java": java("AlphaPlayer", f"void main() {{ new {opponent}(); }}"),
        f"{opponent}.java": java(opponent),
    }
    intake = gather(tmp_path, files)
    assert names(intake) == ["Alpha", "Beta"]
    assert f"{opponent}.java" in intake.entries[0].submission.program.sources


@pytest.mark.parametrize(
    "files",
    [
        {"Copy of Uno/AlphaPlayer.java": java("AlphaPlayer")},
        {"AlphaPlayer.java": java("AlphaPlayer", head="import org.junit.Test; import uno.*;")},
    ],
)
def test_a_doubt_about_the_player_does_not_promote_its_opponent(tmp_path, files):
    assert one(tmp_path, files | {"RandomPlayer.java": java("RandomPlayer")}).name == "Alpha"


@pytest.mark.parametrize(
    ("other", "settled"), [("Greedy", True), ("Group2", False), ("Group1Better", False)]
)
def test_a_numbered_team_name_breaks_a_tie(tmp_path, other, settled):
    submission = one(tmp_path, {"main.py": python() + python(f"{other}Player")})
    assert submission.name == ("Group1" if settled else "upload")
    assert settled or f"{other}Player" in submission.problem


def test_a_player_inside_the_courses_module_is_not_a_zero(tmp_path):
    problem = one(tmp_path, {"uno.py": python(head="class Player: pass")}).problem
    assert "Group1Player is written inside uno.py" in problem


def test_a_lone_team_may_use_any_player_beside_it(tmp_path):
    files = TWO | {"AlphaPlayer.java": java("AlphaPlayer", "void main() { new BetaPlayer(); }")}
    assert names(gather(tmp_path, files)) == ["Alpha"]
    assert len(collect_one(tmp_path / "class" / "AlphaPlayer.java", UNO).program.sources) == 2


def test_the_upload_name_settles_it(tmp_path):
    assert collect_one(write(tmp_path / "beta_project", TWO), UNO).name == "Beta"


@pytest.mark.parametrize(("key", "name"), [("TEAM7", "team7"), ("Beta", "Beta")])
def test_a_choice_finds_its_team_under_either_name(tmp_path, key, name):
    files = {f"team7/{path}": text for path, text in TWO.items()} | {"z/Z.java": java("ZPlayer")}
    intake = gather(tmp_path, files, choices={key: Choice(("betaplayer",))})
    assert names(intake) == [name, "Z"]
    assert intake.entries[0].submission.program.classes["player"] == "uno.players.BetaPlayer"
    assert (
        intake.entries[0].submission.id == collect(tmp_path / "class", UNO).entries[0].submission.id
    )


def test_a_choice_that_matches_nothing_lists_the_candidates(tmp_path):
    problem = one(tmp_path, TWO, choice=Choice(("GammaPlayer",))).problem
    assert all(word in problem for word in ("GammaPlayer", "AlphaPlayer", "BetaPlayer"))


@pytest.mark.parametrize("beside", [{}, {"RandomPlayer.java": java("RandomPlayer")}])
def test_a_player_with_no_source_is_not_a_zero(tmp_path, beside):
    submission = one(tmp_path, {"Group1Player.class": b"\xca\xfe", **beside})
    assert submission.program is None
    assert "source is missing" in submission.problem


@pytest.mark.parametrize(
    "files", [{"testing.txt": "plan"}, {"Checks.java": JUNIT}, {"APlayer.java": ""}]
)
def test_no_player_is_no_problem(tmp_path, files):
    submission = one(tmp_path, files)
    assert (submission.program, submission.problem) == (None, None)


@pytest.mark.parametrize(
    "name",
    [
        "TESTING.TXT",
        "docs/testing.pdf",
        "TestingPlan.docx",
        "testing-1.txt",
        "testing.txt.txt",
        "test_plan.md",
        "Group1 tests.txt",
    ],
)
def test_testing_plan_is_found_under_a_near_name(tmp_path, name):
    files = {
        name: "plan",
        "README.txt": "a much longer text",
        "contest.txt": "x",
        "old/testing.txt": "",
    }
    assert one(tmp_path, files).testing_plan.data == b"plan"


def test_one_file_brings_its_helpers_and_plan_but_no_other_player(tmp_path):
    files = {
        "APlayer.py": python("APlayer", "from uno import Player\nimport helper"),
        "BPlayer.py": python("BPlayer"),
        "helper.py": "from kit import deep",
        "kit/deep.py": "",
        "other.py": "",
        "testing.txt": "plan",
        "B_testing.txt": "theirs",
    }
    submission = collect_one(write(tmp_path, files) / "APlayer.py", UNO)
    assert sorted(submission.program.sources) == ["APlayer.py", "helper.py", "kit/deep.py"]
    assert submission.testing_plan.data == b"plan"


def test_a_loose_file_cannot_borrow_another_teams_player(tmp_path):
    files = TWO | {"CopyPlayer.java": "package uno.players; class CopyPlayer extends BetaPlayer {}"}
    intake = gather(tmp_path, files)
    assert names(intake) == ["Alpha", "Beta", "CopyPlayer"]
    assert "uses BetaPlayer" in intake.entries[2].submission.problem
