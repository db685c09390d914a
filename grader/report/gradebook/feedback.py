"""One private feedback file for each student, and the list that a mail merge needs."""

from collections.abc import Iterable
from pathlib import Path

from grader.files import safe_name, write_atomically
from grader.report.gradebook.people import Member
from grader.report.gradebook.sheet import Sheet
from grader.report.grades_csv import write_csv
from grader.report.pages import team_page
from grader.results import Run, Student, Team

RECIPIENTS = "recipients.csv"


def write_feedback(run: Run, members: Iterable[Member], sheet: Sheet, folder: Path) -> int:
    """Write each member's copy of their team's page, and return how many."""
    pages: dict[str, str] = {}
    taken: set[str] = set()
    rows = [["name", "email", "username", "team", "file"]]
    for member in members:
        team = member.team
        if not isinstance(team, Team):
            continue
        student = _with_gradebook_details(member, sheet)
        name = _unused(_stem(student, for_moodle=sheet.system == "Moodle"), taken)
        if team.name not in pages:
            pages[team.name] = team_page(run, team)
        write_atomically(folder / name, pages[team.name])
        rows.append([student.name, student.email, student.username, team.name, name])
    write_csv(folder / RECIPIENTS, rows)
    return len(taken)


def _with_gradebook_details(member: Member, sheet: Sheet) -> Student:
    known = sheet.people[member.rows[0]].model_dump(exclude_defaults=True) if member.rows else {}
    return member.student.model_copy(update=known)


def _stem(student: Student, for_moodle: bool) -> str:
    if for_moodle and student.lms_id.isdecimal():
        # The form of name that Moodle's "Upload multiple feedback files in a zip" sorts by.
        name = safe_name(student.name).replace("_", " ")
        return f"{name}_{safe_name(student.lms_id)}_assignsubmission_file_feedback"
    handle = student.username or student.email or student.id or student.name or student.lms_id
    return "@".join(safe_name(part) for part in handle.split("@", 1))


def _unused(stem: str, taken: set[str]) -> str:
    """A name of its own, even on a disk that ignores letter case."""
    name, copy = f"{stem}.html", 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}-{copy}.html"
    taken.add(name.casefold())
    return name
