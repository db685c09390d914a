import pytest

from grader.intake import Choice
from tests.intake.uploads import blackboard, gather, java, names, one, python, zipped

OLD, NEW = java(extra="int old;"), java(extra="int latest;")
CLASSMATE = {"Group2Player.java": java("Group2Player")}
PAIRS = [
    ("Group1Player.java", "Group1Player (2).java"),
    ("Group1Player.java", "Group1Player-1.java"),
    ("Group1Player-9.java", "Group1Player-10.java"),
    ("Group1Player - Copy.java", "Group1Player.java"),
]
ROSTER = "team,username,leader\nAces,ann,x\nAces,bo,\n"
FIRST, SECOND = "2026-03-06-10-00-00", "2026-03-07-10-00-00"


def graded(entry):
    return list(entry.submission.originals.values())


@pytest.mark.parametrize(("earlier", "later"), PAIRS)
@pytest.mark.parametrize("folder", ["", "team/"])
@pytest.mark.parametrize("old", [OLD, NEW], ids=["differing", "identical"])
def test_the_highest_copy_number_is_graded(tmp_path, earlier, later, folder, old):
    intake = gather(tmp_path, {folder + earlier: old, folder + later: NEW, **CLASSMATE})
    assert names(intake) == ["Group1", "Group2"]
    assert graded(intake.entries[0]) == [NEW]
    assert list(intake.entries[0].submission.unused) == [earlier]


def test_the_instructor_hears_of_the_earlier_copy_and_can_name_it(tmp_path):
    files = {"t/Group1Player.java": OLD, "t/Group1Player (2).java": NEW, **CLASSMATE}
    assert (
        "rather than Group1Player (Group1Player.java)"
        in gather(tmp_path, files).entries[0].notes[0]
    )
    choices = {"Group1": Choice(("Group1Player.java",))}
    assert graded(gather(tmp_path, files, choices=choices).entries[0]) == [OLD]


def test_helpers_and_plans_have_versions_too(tmp_path):
    files = {
        "Group1Player.py": python(head="from uno import Player\nimport helper"),
        "helper.py": "old = 1",
        "helper (1).py": "latest = 1",
        "testing.txt": "a longer, older plan",
        "testing (1).txt": "plan",
    }
    submission = one(tmp_path, files)
    assert submission.program.sources["helper.py"] == "latest = 1"
    assert submission.testing_plan.data == b"plan"


@pytest.mark.parametrize(
    ("earlier", "later", "teams"),
    [
        ("Group1.zip", "Group1 (1).zip", 1),
        ("t/project.zip", "t/project (1).zip", 1),
        ("project.zip", "project (1).zip", 2),
        ("Group1-1.zip", "Group1-2.zip", 2),
    ],
)
def test_numbered_zips_are_one_team_only_where_that_is_sure(tmp_path, earlier, later, teams):
    files = {earlier: zipped({"Group1Player.java": OLD}), later: zipped({"Group1Player.java": NEW})}
    entries = gather(tmp_path, files | CLASSMATE).entries[:-1]
    assert sorted(text for entry in entries for text in graded(entry)) == [NEW, OLD][:teams]


def test_copies_of_a_name_that_anyone_might_use_are_two_teams(tmp_path):
    files = {"MyPlayer.java": java("MyPlayer"), "MyPlayer (1).java": java("MyPlayer", "int x;")}
    assert len(gather(tmp_path, files | CLASSMATE).entries) == 3


def test_an_attachment_id_outranks_a_copy_number(tmp_path):
    files = {"ann_1_99_Group1Player-2.java": OLD, "ann_1_100_Group1Player.JAVA": NEW}
    assert graded(gather(tmp_path, files).entries[0]) == [NEW]


@pytest.mark.parametrize(
    "later",
    [blackboard("bo", SECOND, "peer review.txt"), blackboard("ann", SECOND)],
    ids=["a teammate's note", "a bare comment"],
)
def test_what_is_no_attempt_at_the_work_does_not_displace_it(tmp_path, later):
    files = {blackboard("ann", FIRST, "Group1Player.java"): NEW, later: "Thanks!"}
    intake = gather(tmp_path, files, roster=ROSTER)
    assert graded(intake.entries[0]) == [NEW]
    assert any("was passed over" in warning for warning in intake.warnings)


def test_moodle_folders_named_for_group_and_member_find_their_team(tmp_path):
    files = {
        f"Lab A-{name}_{number}_assignsubmission_file_/Group1Player.java": NEW
        for number, name in enumerate(["Ann Sample", "Bo Sample-Lee"], 1)
    }
    intake = gather(tmp_path, files, roster="team,name\nAces,Ann Sample\nAces,Bo Sample-Lee\n")
    assert (names(intake), graded(intake.entries[0])) == (["Aces"], [NEW])


def test_a_moodle_group_repeated_for_each_member_is_one_team(tmp_path):
    files = {f"Group 1_{n}_assignsubmission_file/Group1Player.java": NEW for n in (7, 8)}
    (entry,) = gather(tmp_path, files).entries
    assert [member.lms_id for member in entry.members] == ["7", "8"]


def test_a_late_download_counts_beside_an_unzipped_one(tmp_path):
    late = zipped({blackboard("ann", SECOND, "Group1Player.java"): NEW})
    files = {blackboard("ann", FIRST, "Group1Player.java"): OLD, "late.zip": late}
    (entry,) = gather(tmp_path, files, roster=ROSTER).entries
    assert graded(entry) == [NEW]


@pytest.mark.parametrize(("download", "beside"), [("", ""), ("all/", "all/"), ("all/", "")])
def test_one_students_late_download_counts_beside_other_folders(tmp_path, download, beside):
    files = {
        download + blackboard("ann", FIRST, "Group1Player.java"): OLD,
        download + blackboard("cy", FIRST, "Group2Player.java"): java("Group2Player"),
        f"{beside}late.zip": zipped({blackboard("ann", SECOND, "Group1Player.java"): NEW}),
        f"{beside}e-mailed/try_2_10_Group3Player.java": java("Group3Player"),
        f"{beside}e-mailed/testing.txt": "plan",
        f"{beside}notes/todo.txt": "",
    }
    intake = gather(tmp_path, files)
    assert names(intake) == ["Group1", "Group2", "Group3", "notes"]
    assert graded(intake.entries[0]) == [NEW] and intake.entries[2].submission.testing_plan


def test_a_later_note_does_not_settle_two_players_of_one_time(tmp_path):
    files = {
        blackboard("ann", FIRST, "Group1Player.java"): NEW,
        blackboard("bo", FIRST, "Group1Player.java"): OLD,
        blackboard("bo", SECOND): "Name: Bo (bo)",
    }
    (entry,) = gather(tmp_path, files, roster=ROSTER).entries
    assert graded(entry) == [NEW]  # the leader's


@pytest.mark.parametrize(
    ("named", "read"), [("w-1.txt", b"one"), ("w-2.txt", b"two"), ("w.txt", b"two")]
)
def test_canvas_keeps_data_files_that_differ_only_by_a_number(tmp_path, named, read):
    files = {
        "ann_48211_9900101_Group1Player.py": python() + f"W = open('{named}').read()\n",
        "ann_48211_9900102_w-1.txt": "one",
        "ann_48211_9900103_w-2.txt": "two",
    }
    (entry,) = gather(tmp_path, files).entries
    assert entry.submission.program.data[named] == read


def test_canvas_replaces_a_picture_only_by_its_own_mark_of_a_second_upload(tmp_path):
    uploaded = ["Group1Player.py", "shot.png", "shot 2.png", "shot (3).png", "shot 2-1.png"]
    files = {f"ann_48211_990010{n}_{name}": python() for n, name in enumerate(uploaded)}
    (entry,) = gather(tmp_path, files).entries
    assert set(entry.submission.files) == set(uploaded) - {"shot 2.png"}
    assert len(entry.attempts) == 2


@pytest.mark.parametrize("earlier", ["testing (1).txt", "testing-1.txt"])
def test_canvas_grades_the_latest_plan_whatever_its_number(tmp_path, earlier):
    uploaded = {"Group1Player.java": NEW, earlier: "the old plan", "testing.txt": "new plan"}
    files = {f"ann_48211_990010{n}_{name}": uploaded[name] for n, name in enumerate(uploaded)}
    (entry,) = gather(tmp_path, files).entries
    assert entry.submission.testing_plan.data == b"new plan"


def test_a_teams_folder_in_an_unzipped_download_keeps_all_its_files(tmp_path):
    files = {
        "ann_48211_9900101_Group1Player.java": NEW,
        "Group2/bo_48212_9900102_Group2Player.java": java("Group2Player"),
        "Group2/testing.txt": "plan",
    }
    assert gather(tmp_path, files).entries[1].submission.testing_plan


def test_canvas_replaces_a_data_file_by_a_browsers_copy(tmp_path):
    files = {
        "ann_48211_9900101_Group1Player.py": python() + "W = open('w.txt').read()\n",
        "ann_48211_9900102_w.txt": "old",
        "ann_48211_9900103_w (1).txt": "new",
    }
    (entry,) = gather(tmp_path, files).entries
    assert entry.submission.program.data["w.txt"] == b"new"
