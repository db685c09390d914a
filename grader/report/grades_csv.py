"""`grades.csv`: the class's marks, one row a student, for any spreadsheet."""

import csv
import io
from pathlib import Path

from grader.files import write_atomically
from grader.results import Run, Student, Team
from grader.tables import as_text
from grader.text import points

FILE_NAME = "grades.csv"
_PERSON = ("name", "username", "id", "email")


def write_grades(run: Run, folder: Path) -> None:
    """A team whose members are unknown gets one row. A mark not given is blank."""
    categories = list(dict.fromkeys(key for team in run.teams for key in team.categories))
    totals = ["score", "possible", "extra_credit", *categories, "adjustments"]
    rows = [["team", *_PERSON, "status", *totals, "to_review", "comment"]]
    for team in run.teams:
        for member in team.members or [Student()]:
            rows.append([*_who(team.name, member), *_marks(team, member, categories)])
    for missing in run.missing:
        for member in missing.members or [Student()]:
            blanks = [""] * len(totals)
            status = "not_graded" if missing.doubt else "missing"
            rows.append([*_who(missing.name, member), status, *blanks, missing.doubt, ""])
    write_csv(folder / FILE_NAME, rows)


def write_csv(path: Path, rows: list[list[str]]) -> None:
    """Save a table of our own, in which no cell can run as a formula."""
    stream = io.StringIO()
    csv.writer(stream).writerows(map(as_text, row) for row in rows)
    text = stream.getvalue()
    # Excel needs the mark to read accents; scripts are happier without it.
    write_atomically(path, text if text.isascii() else "\ufeff" + text)


def _who(team: str, student: Student) -> list[str]:
    return [team, *(getattr(student, field) for field in _PERSON)]


def _marks(team: Team, member: Student, categories: list[str]) -> list[str]:
    graded = team.status == "graded"
    earned = {key: category.earned for key, category in team.categories.items()}
    review = [f"{key} is provisional" for key in team.provisional_marks]
    review += [f"{key} is not marked" for key in team.missing_marks]
    if team.override and team.override.stale:
        review.append("the submission changed after its override")
    if not graded:
        review.append(team.reason)
    if member.doubt:
        review.append(member.doubt)
    adjusted = sum(each.points for each in [*team.adjustments, *team.adjustments_of(member)])
    return [
        team.status,
        points(team.score_of(member)),
        points(team.possible),
        points(team.extra_credit if graded else None),
        *(points(earned.get(key)) for key in categories),
        points(adjusted if graded else None),
        "; ".join(review),
        team.feedback_for(member),
    ]
