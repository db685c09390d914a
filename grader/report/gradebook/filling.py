"""Fills a run's scores into the instructor's own gradebook, and leaves every other cell alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.errors import InputError
from grader.report.gradebook.columns import extra_credit_column, score_column
from grader.report.gradebook.people import Member, describe, match_members
from grader.report.gradebook.sheet import Column, Sheet, number
from grader.results import Run, Team
from grader.tables import as_text
from grader.text import count, points

_EXCUSED = {"ex", "excused", "exempt"}
_TEAMS_NAMED = 8


@dataclass
class Filled:
    data: bytes = b""
    column: str = ""
    students: int = 0
    """How many were given a score."""
    members: list[Member] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """Under each heading, who it concerns."""

    def warn(self, heading: str, line: str) -> None:
        self.warnings.setdefault(heading, []).append(line)


def require_final_marks(run: Run, *, accept_provisional: bool, accept_missing: bool) -> None:
    if not run.graded:
        raise InputError(
            "This run holds only tournaments, and no grades. Run `grader grade` first."
        )
    provisional = _by_category({team.name: team.provisional_marks for team in run.teams})
    missing = _by_category({team.name: team.missing_marks for team in run.teams})
    problems = []
    if provisional and not accept_provisional:
        problems.append(
            f"Some marks are provisional:{provisional}\nSet them in an overrides file and grade "
            "again, or add --accept-provisional to export the grader's estimates."
        )
    if missing and not accept_missing:
        problems.append(
            f"Some manual marks are missing:{missing}\nSet them in an overrides file and grade "
            "again, or add --accept-missing to count them as 0."
        )
    if problems:
        raise InputError("\n".join([*problems, "Nothing was written."]))


def _by_category(marks: Mapping[str, list[str]]) -> str:
    """From each team's category ids, a line for each category that names its teams."""
    teams: dict[str, list[str]] = {}
    for team, categories in marks.items():
        for category in categories:
            teams.setdefault(category, []).append(team)
    return "".join(
        f"\n  {category}: {', '.join(names[:_TEAMS_NAMED])}"
        + (f" and {len(names) - _TEAMS_NAMED} more" if len(names) > _TEAMS_NAMED else "")
        for category, names in teams.items()
    )


def fill_gradebook(
    run: Run,
    sheet: Sheet,
    *,
    column: str | None = None,
    extra_column: str | None = None,
    out_of: float | None = None,
) -> Filled:
    """`out_of` is what the column is worth, where the file does not say or is to be overruled."""
    target = score_column(sheet, run, column)
    filled = Filled(column=target.heading, members=match_members(run, sheet.people))
    if not any(member.rows or member.doubt for member in filled.members):
        raise InputError(
            f"Nobody in this run is in the gradebook {sheet.path}. Check that it is this course's. "
            "If it is, grade again with a --roster that gives each student's username, id or "
            "e-mail as the gradebook has it."
        )
    rows = [list(row) for row in sheet.table.rows]
    extra = extra_credit_column(sheet, run, target, extra_column)
    if extra is None and any(team.extra_credit for team in run.teams):
        extra = _add_column(sheet, rows, as_text(f"{run.assignment} extra credit"), filled)
    elif extra is not None:
        filled.notes.append(f"Extra credit, in percent of the semester grade: {extra.heading}")
    out_of = out_of or target.possible
    mark = "," if sheet.uses_decimal_comma() else "."
    for row, team in _rows_to_fill(sheet, target, filled).items():
        assert team.score is not None
        score = points(team.score * (out_of / team.possible if out_of else 1))
        if (old := number(sheet.cell(row, target.place))) not in (None, float(score)):
            change = f"{describe(sheet.people[row])}: {points(old)} is now {score}"
            filled.warn("Replaced a mark that the gradebook already had", change)
        _put(rows[row], target.place, score.replace(".", mark))
        if extra is not None:
            _put(rows[row], extra.place, points(team.extra_credit).replace(".", mark))
        filled.students += 1
    _note_scale(run, sheet, out_of, filled)
    _report_people(run, sheet, filled)
    filled.data = sheet.table.to_bytes(rows)
    return filled


def _rows_to_fill(sheet: Sheet, target: Column, filled: Filled) -> dict[int, Team]:
    teams = {}
    for member in filled.members:
        team = member.team
        for row in member.rows:
            who, cell = f"{describe(sheet.people[row])}, {team.name}", sheet.cell(row, target.place)
            kept = "" if number(cell) is None else f" (the gradebook's {cell} is kept)"
            if not isinstance(team, Team):
                filled.warn("Left blank, with nothing handed in", who + kept)
            elif team.status != "graded" or team.score is None:
                filled.warn("Left blank, as not graded", f"{who}{kept}: {team.reason}")
            elif cell.casefold() in _EXCUSED:
                filled.warn("Left as excused", who)
            else:
                teams[row] = team
    return teams


def _put(row: list[str], place: int, value: str) -> None:
    row += [""] * (place + 1 - len(row))
    row[place] = value


def _add_column(sheet: Sheet, rows: list[list[str]], heading: str, filled: Filled) -> Column:
    place = max(len(row) for row in rows[sheet.header :])
    for row in rows[sheet.header :]:
        if row:
            _put(row, place, "")
    _put(rows[sheet.header], place, heading)
    if sheet.points_row is not None:
        _put(rows[sheet.points_row], place, "0")
    note = f"Added the column `{heading}`, in percent of the semester grade."
    if sheet.system == "Blackboard":
        note += (
            " Blackboard makes a new column a text column worth nothing. For it to count, create "
            "a column of that name there first and download the gradebook again."
        )
    filled.notes.append(note)
    return Column(place, heading, heading)


def _note_scale(run: Run, sheet: Sheet, out_of: float | None, filled: Filled) -> None:
    possible = next((team.possible for team in run.teams), 100)
    if not out_of:
        filled.notes.append(
            f"Scores are out of {points(possible)}. {sheet.path.name} does not say what the column "
            "is worth; if that differs, add --points."
        )
    elif out_of != possible:
        filled.notes.append(
            f"Scaled the scores from {points(possible)} to the column's {points(out_of)} points. "
            f"To keep them as they are, add --points {points(possible)}."
        )


def _report_people(run: Run, sheet: Sheet, filled: Filled) -> None:
    for member in filled.members:
        who, team = describe(member.student), member.team
        if member.by_name:
            found = describe(sheet.people[member.rows[0]])
            filled.warn("Matched by name alone, so check them", f"{who}, {team.name}: {found}")
        elif not member.rows:
            unknown = "" if team.members else "its members are unknown; grade with --roster"
            reason = member.doubt or unknown
            line = f"{who}, {team.name}" if team.members else team.name
            filled.warn(
                "Unmatched: in the run, not in the gradebook", line + (reason and f": {reason}")
            )
    matched = {row for member in filled.members for row in member.rows}
    for row, person in sheet.people.items():
        if row not in matched:
            filled.warn("Unmatched: in the gradebook, not in the run", describe(person))
    for graded in run.teams:
        if graded.override and graded.override.stale:
            filled.warn("Exported with an override that is older than the submission", graded.name)
        if marks := graded.missing_marks:
            filled.warn("Missing marks counted as 0", f"{graded.name}: {', '.join(marks)}")
    if estimates := sum(len(graded.provisional_marks) for graded in run.teams):
        filled.notes.append(f"Accepted {count(estimates, 'provisional mark')}.")
