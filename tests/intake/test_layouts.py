import pytest

from grader.errors import InputError
from grader.games.uno.interface import INTERFACE as UNO
from grader.intake import Choice, collect, collect_one
from grader.results import Student
from tests.intake.uploads import blackboard, gather, java, names, python, write, zipped
from tests.support import PLAYERS

A, B = java("APlayer"), python("BPlayer")
B_ZIP = zipped({"BPlayer.py": B})
FIRST, SECOND = "2026-03-06-10-00-00", "2026-03-07-10-00-00"
RECEIPT = "Name: Ann Sample (a_sample)\nAssignment: Project_3\nDate Submitted: Friday\n"
METADATA = """---
submission_1:
  :submitters:
  - {":name": No, ":sid": 0123, ":email": ann@example.edu}
  :created_at: 2026-03-06 10:00:00.123456000 -08:00
  :results: !ruby/hash:Thing {}
submission_2:
  :submitters: []
"""

CLASSES = {
    "folders": {"x/APlayer.java": A, "y/BPlayer.py": B, "README.md": ""},
    "named by language": {"java/APlayer.java": A, "python/BPlayer.py": B},
    "loose": {"APlayer.java": A, "BPlayer.py": B, "notes.pdf": "", "testing.txt": "whose?"},
    "mixed": {"APlayer.java": A, "y.zip": B_ZIP},
    "named a little like canvas": {"cs_101_3_APlayer.java": A, "cs_101_3_y.zip": B_ZIP},
    "numbered a little like canvas": {
        "cs_101_1_uno.zip": zipped({"APlayer.java": A}),
        "cs_101_2_uno.zip": B_ZIP,
    },
    "wrapped": {"all/x/APlayer.java": A, "all/y.zip": B_ZIP, "notes.txt": ""},
    "blackboard": {
        blackboard("a_sample", FIRST): RECEIPT,
        blackboard("a_sample", FIRST, "APlayer.java"): A,
        blackboard("b.sample", FIRST, "p.zip"): B_ZIP,
    },
    "canvas": {"sampleann_LATE_11_501_APlayer-1.java": A, "samplebo_12_502_p.zip": B_ZIP},
    "anonymous canvas": {"anon_x7Kq2_501_APlayer.java": A, "anon_9bTTe_502_p.zip": B_ZIP},
    "moodle": {
        "Ann Sample_11_assignsubmission_file_/APlayer.java": A,
        "Ann Sample_11_assignsubmission_onlinetext_/onlinetext.html": "",
        "Bo Sample_12_assignsubmission_file/p.zip": B_ZIP,
    },
    "flat moodle": {
        "Ann Sample_11_assignsubmission_file_APlayer.java": A,
        "Bo Sample_12_assignsubmission_file_BPlayer.py": B,
    },
    "gradescope": {
        "export/submission_metadata.yml": METADATA,
        "export/submission_1/APlayer.java": A,
        "export/submission_2/BPlayer.py": B,
    },
}


@pytest.mark.parametrize("files", CLASSES.values(), ids=CLASSES)
def test_every_layout_gives_the_same_teams_zipped_or_not(tmp_path, files):
    write(tmp_path, {"flat.zip": zipped(files)})
    write(tmp_path, {"wrapped.zip": zipped({f"d/{n}": text for n, text in files.items()})})
    intakes = [collect(tmp_path / name, UNO) for name in ("flat.zip", "wrapped.zip")]
    intakes.append(gather(tmp_path, files))
    for intake in intakes:
        submissions = [entry.submission for entry in intake.entries]
        assert names(intake) == ["A", "B"]
        assert [s.program.sources for s in submissions] == [{"APlayer.java": A}, {"BPlayer.py": B}]
        assert [s.testing_plan for s in submissions] == [None, None]
    assert (
        len({tuple((e.submission.id, e.submission.digest) for e in i.entries) for i in intakes})
        == 1
    )


@pytest.mark.parametrize(
    ("layout", "first"),
    [
        ("blackboard", Student(name="Ann Sample", username="a_sample")),
        ("canvas", Student(name="sampleann", lms_id="11")),
        ("moodle", Student(name="Ann Sample", lms_id="11")),
        ("gradescope", Student(name="No", id="0123", email="ann@example.edu")),
    ],
)
def test_members_come_from_the_download(tmp_path, layout, first):
    assert gather(tmp_path, CLASSES[layout]).entries[0].members == [first]


@pytest.mark.parametrize(
    "files",
    [
        {"APlayer.java": A, "Helper.java": "class Helper {}", "shot_20260306_1200_a.png": ""},
        {"APlayer.java": A, "RandomPlayer.java": java("RandomPlayer"), "lib/uno.jar": ""},
        {"src/uno/players/APlayer.java": A, "test/X.java": "", "notes/a.txt": "", "pom.xml": ""},
        {"uno/players/APlayer.java": A},
        {"project/APlayer.java": A},
        {"project.zip": zipped({"APlayer.java": A})},
    ],
)
def test_one_teams_own_folder_is_one_team_as_for_a_self_check(tmp_path, files):
    (entry,) = gather(tmp_path, files | {"testing.txt": "plan"}).entries
    checked = collect_one(tmp_path / "class", UNO)
    assert entry.submission.program.sources == checked.program.sources == {"APlayer.java": A}
    assert entry.submission.testing_plan.data == checked.testing_plan.data == b"plan"


def test_the_shared_players_are_named_after_their_folders_and_need_no_repair():
    intake = collect(PLAYERS / "uno", UNO)
    assert sorted(names(intake)) == sorted(path.name for path in (PLAYERS / "uno").iterdir())
    assert all(
        entry.submission.program and not entry.submission.repairs for entry in intake.entries
    )


def test_strays_are_listed_and_a_folder_without_a_player_is_a_team(tmp_path):
    files = {"x/APlayer.java": A, "empty/notes.txt": "", "README.md": "", "out/a.txt": ""}
    intake = gather(tmp_path, files, ignore=[tmp_path / "class" / "out"])
    assert (names(intake), list(intake.unused)) == (["A", "empty"], ["README.md"])
    assert intake.entries[1].submission.problem is None


def test_a_folder_beside_a_loose_player_is_its_own_only_if_it_uses_it(tmp_path):
    files = {"APlayer.py": python("APlayer"), "kit/helper.py": ""}
    assert names(gather(tmp_path, files)) == ["A", "kit"]
    files["APlayer.py"] += "import kit.helper"
    assert names(gather(tmp_path, files)) == ["A"]


def test_loose_files_get_their_own_helpers_and_plans(tmp_path):
    files = {
        "Group1Player.py": python(head="from uno import Player\nimport helper"),
        "Group12Player.py": python("Group12Player"),
        "HugePlayer.py": " " * 2**21,
        "helper.py": "",
        "Group12_testing.txt": "plan",
    }
    one, twelve, huge = (entry.submission for entry in gather(tmp_path, files).entries)
    assert (len(one.program.sources), one.testing_plan) == (2, None)
    assert (len(twelve.program.sources), twelve.testing_plan.data) == (1, b"plan")
    assert "size limit" in huge.problem


def test_equal_names_are_told_apart_whoever_else_is_in_the_class(tmp_path):
    intake = gather(tmp_path, {"ann/APlayer.java": A, "bo/a.java": java("aPlayer")})
    assert len({name.casefold() for name in names(intake)}) == 2
    assert "told apart" in intake.warnings[0]
    assert set(names(intake)) < set(names(gather(tmp_path, {"al/APlayer.java": A})))


def test_latest_attempt_is_used_whole_unless_a_choice_names_another(tmp_path):
    files = {
        blackboard("ann", FIRST, "APlayer.java"): A,
        blackboard("ann", FIRST, "testing.txt"): "plan",
        blackboard("ann", SECOND, "BPlayer.py"): B,
    }
    (entry,) = gather(tmp_path, files).entries
    assert (entry.submission.name, entry.submission.testing_plan) == ("B", None)
    assert (
        entry.attempts[0] in entry.submission.unused
        and entry.attempts[1] == entry.submission.origin
    )
    for key, attempt in (("B", "1"), ("A", "03-06")):
        (chosen,) = gather(tmp_path, files, choices={key: Choice(attempt=attempt)}).entries
        assert (chosen.submission.name, chosen.submission.id) == (key, entry.submission.id)
        assert chosen.submission.testing_plan.data == b"plan"
    for attempt in ("3", "0", "2026"):
        (lost,) = gather(tmp_path, files, choices={"B": Choice(attempt=attempt)}).entries
        assert lost.submission.program is None and SECOND in lost.submission.problem


def test_a_last_attempt_without_a_player_points_to_the_earlier_one(tmp_path):
    files = {
        blackboard("ann", FIRST, "APlayer.java"): A,
        blackboard("ann", SECOND, "testing.txt"): "x",
    }
    intake = gather(tmp_path, files)
    assert intake.entries[0].submission.program is None
    assert intake.warnings == ["ann: Attempt 1 holds a player. An override can name that attempt."]


def test_a_second_download_adds_its_attempts(tmp_path):
    late = CLASSES["blackboard"] | {blackboard("a_sample", SECOND, "APlayer.java"): A + "//"}
    intake = gather(tmp_path, {"1.zip": zipped(CLASSES["blackboard"]), "2.zip": zipped(late)})
    assert [len(entry.attempts) for entry in intake.entries] == [2, 1]
    assert intake.entries[0].submission.originals == {"APlayer.java": A + "//"}


def test_receipt_recovers_a_mangled_name(tmp_path):
    stored = blackboard("a_sample", FIRST, "a1b2c3")
    receipt = f"{RECEIPT}Files:\n\tOriginal filename: testing.txt\n\tFilename: {stored}\n"
    files = CLASSES["blackboard"] | {stored: "plan", blackboard("a_sample", FIRST): receipt}
    assert gather(tmp_path, files).entries[0].submission.testing_plan.data == b"plan"
    player = tmp_path / "class" / blackboard("a_sample", FIRST, "APlayer.java")
    assert collect_one(player, UNO).testing_plan.data == b"plan"


def test_canvas_reupload_replaces_the_earlier_file(tmp_path):
    files = {
        "ann_1_99_APlayer.java": A,
        "ann_1_100_testing.txt": "x",
        "ann_1_101_APlayer-1.java": A + "//",
    }
    submission = gather(tmp_path, files).entries[0].submission
    assert (submission.originals, submission.testing_plan.data) == (
        {"APlayer.java": A + "//"},
        b"x",
    )


@pytest.mark.parametrize(
    ("files", "target", "message"),
    [
        ({}, "nowhere", "Check the path"),
        ({"c/README.md": ""}, "c", "holds no submission"),
        ({"c.zip": b"PK\x03\x04"}, "c.zip", "corrupt"),
        ({"c/submission_metadata.yml": "[" * 999}, "c", "Export the submissions again"),
    ],
)
def test_bad_input_names_the_cause(tmp_path, files, target, message):
    with pytest.raises(InputError, match=message):
        collect(write(tmp_path, files) / target, UNO)
