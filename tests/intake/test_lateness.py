import pytest

from grader.errors import InputError
from grader.rubric import dump_rubric, load_rubric
from grader.rubric.deadline import Deadline
from tests.intake.uploads import blackboard, gather, java, write

ZONE = "America/New_York"


def lateness(tmp_path, time, due="2026-03-06 23:59", roster=None, receipt="", **settings):
    files = {blackboard("ann", time, "Group1Player.java"): java(), blackboard("ann", time): receipt}
    deadline = Deadline(due=due, zone=ZONE, late_penalty=10, **settings)
    return gather(tmp_path, files, roster=roster, deadline=deadline).entries[0].lateness


@pytest.mark.parametrize(
    ("due", "time", "days"),
    [
        ("2026-03-06 23:59", "2026-03-01-00-00-00", 0),
        ("2026-03-06 23:59", "2026-03-06-23-59-59", 0),
        ("2026-03-06", "2026-03-07-00-00-00", 1),
        ("2026-03-06T23:59:00", "2026-03-06-23-59-01", 1),
        ("2026-03-06 5:00 PM", "2026-03-06-17-01-00", 1),
        ("2026-03-06 22:00Z", "2026-03-06-17-01-00", 1),
        # The clocks go forward on March 8 and back on November 1.
        ("2026-03-07 23:59", "2026-03-08-23-59-00", 1),
        ("2026-03-07 23:59", "2026-03-09-00-10-00", 2),
        ("2026-10-31 23:59", "2026-11-01-23-50-00", 1),
        ("2026-10-31 23:59", "2026-11-02-00-00-00", 2),
        ("2026-03-06 23:59", "2026-04-06-12-00-00", 31),
    ],
)
def test_days_follow_the_course_clock(tmp_path, due, time, days):
    result = lateness(tmp_path, time, due)
    assert (result.days_late, result.penalty_percent) == (days, min(10 * days, 100))


@pytest.mark.parametrize(("zone", "days"), [("EDT", 0), ("", 0), ("EST", 1)])
def test_the_receipt_tells_which_pass_of_a_repeated_hour(tmp_path, zone, days):
    receipt = f"Name: Ann (ann)\nAssignment: Project_3\nDate Submitted: 1:10:00 AM {zone}\n"
    assert (
        lateness(tmp_path, "2026-11-01-01-10-00", "2026-11-01 01:30", receipt=receipt).days_late
        == days
    )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (",", (3, 1, 0, 20)),
        ("0,", (3, 0, 0, 30)),
        ("5,", (3, 3, 2, 0)),
        ("0,2 days", (1, 0, 0, 10)),
        (",2026-03-09", (0, 0, 1, 0)),
        (",3/13/2026 9:00 AM", (0, 0, 1, 0)),
        (",13/03/2026", (0, 0, 1, 0)),
        (",08.03.2026 23:59", (1, 1, 0, 0)),
        (",8 Mar 2026", (1, 1, 0, 0)),
        (',"March 7, 2026"', (2, 1, 0, 10)),
    ],
)
def test_grace_and_extensions(tmp_path, cells, expected):
    roster = f"team,username,Grace Days,Extension\nA,ann,{cells}\nA,bo,,"
    result = lateness(tmp_path, "2026-03-09-12-00-00", roster=roster, grace_days=1)
    assert (
        result.days_late,
        result.grace_used,
        result.grace_left,
        result.penalty_percent,
    ) == expected


def test_gradescope_times_keep_their_offset(tmp_path):
    metadata = "s1:\n  :created_at: 2026-03-06 21:30:00.000000000 -08:00\n"
    files = {"submission_metadata.yml": metadata, "s1/Group1Player.java": java()}
    result = (
        gather(tmp_path, files, deadline=Deadline(due="2026-03-06", zone=ZONE)).entries[0].lateness
    )
    assert (result.submitted, result.days_late) == ("2026-03-07T00:30:00-05:00", 1)


@pytest.mark.parametrize("deadline", [None, Deadline(due="2020-01-01", zone=ZONE, late_penalty=10)])
def test_a_late_flag_is_shown_and_costs_nothing(tmp_path, deadline):
    intake = gather(tmp_path, {"ann_LATE_1_2_Group1Player.java": java()}, deadline=deadline)
    result = intake.entries[0].lateness
    assert (result.flagged, result.penalty_percent) == (True, 0)


def rubric(tmp_path, section):
    return load_rubric(
        write(tmp_path, {"r.yaml": f"extends: uno\ndeadline: {{{section}}}"}) / "r.yaml"
    )


def test_the_section_survives_a_dump(tmp_path):
    loaded = rubric(tmp_path, "due: 2026-03-06 23:59:00, zone: america/new york, late_penalty: 10%")
    assert (loaded.deadline.zone, loaded.deadline.late_penalty) == (ZONE, 10)
    assert load_rubric(write(tmp_path, {"d.yaml": dump_rubric(loaded)}) / "d.yaml") == loaded


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("due: 03/06/2026, zone: UTC", "year first"),
        ("due: 2026-02-30, zone: UTC", "day"),
        ("due: 2026-03-06, zone: EST", "IANA zone"),
        ("due: 2026-03-06, zone: America/NewYork", "Did you mean `America/New_York`"),
        ("due: 2026-03-06", "deadline.zone` is missing"),
    ],
)
def test_mistakes_in_the_section(tmp_path, section, message):
    with pytest.raises(InputError, match=f"r.yaml:2.*{message}"):
        rubric(tmp_path, section)
