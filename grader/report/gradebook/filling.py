"""Fills a run's scores into the instructor's own gradebook, and leaves every other cell alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.errors import InputError
from grader.report.gradebook.columns import extra_credit_column, score_column
from grader.report.gradebook.people import Member, describe, match_members
from grader.report.gradebook.sheet import Column, Sheet, number
from grader.results import Run, Team
from grader.tables import as_text
from grader.text import count, listed, points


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
    return "".join(f"\n  {category}: {listed(names)}" for category, names in teams.items())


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
    decimal_mark = "," if sheet.uses_decimal_comma() else "."

    def write(row: int, column: Column, value: float) -> None:
        old, new = sheet.mark(row, column), points(value)
        if old and number(old) != float(new):
            heading = "Replaced a mark" if column == target else "Replaced extra credit"
            change = f"{describe(sheet.people[row])}: {old} is now {new}"
            filled.warn(f"{heading} that the gradebook already had", change)
        _put(rows[row], column.place, new.replace(".", decimal_mark))

    for row, team in _rows_to_fill(sheet, target, filled).items():
        assert team.score is not None
        write(row, target, team.score * (out_of / team.possible if out_of else 1))
        filled.students += 1
        if extra and _is_excused(sheet.mark(row, extra)):
            filled.warn("Left as excused from extra credit", describe(sheet.people[row]))
        elif extra:
            write(row, extra, team.extra_credit)
    _note_scale(run, sheet, out_of, filled)
    _report_people(sheet, filled)
    _report_unsettled_marks(run, filled)
    filled.data = sheet.table.to_bytes(rows)
    return filled


def _rows_to_fill(sheet: Sheet, target: Column, filled: Filled) -> dict[int, Team]:
    teams = {}
    for member in filled.members:
        team = member.team
        for row in member.rows:
            who = f"{describe(sheet.people[row])}, {team.name}"
            old = sheet.mark(row, target)
            kept = f" (the gradebook's {old} is kept)" if old else ""
            if not isinstance(team, Team):
                filled.warn("Left blank, with nothing handed in", who + kept)
            elif team.status != "graded" or team.score is None:
                filled.warn("Left blank, as not graded", f"{who}{kept}: {team.reason}")
            elif _is_excused(old):
                filled.warn("Left as excused", who)
            else:
                teams[row] = team
    return teams


def _is_excused(mark: str) -> bool:
    return mark.casefold() in ("ex", "excused", "exempt")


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


def _report_people(sheet: Sheet, filled: Filled) -> None:
    for member in filled.members:
        who, team = describe(member.student), member.team
        if member.by_name:
            found = describe(sheet.people[member.rows[0]])
            filled.warn("Matched by name alone, so check them", f"{who}, {team.name}: {found}")
        elif not member.rows:
            line = f"{who}, {team.name}" if team.members else team.name
            if member.doubt:
                line += f": {member.doubt}"
            elif not team.members:
                line += ": its members are unknown; grade with --roster"
            filled.warn("Unmatched: in the run, not in the gradebook", line)
    matched = {row for member in filled.members for row in member.rows}
    for row, person in sheet.people.items():
        if row not in matched:
            filled.warn("Unmatched: in the gradebook, not in the run", describe(person))


def _report_unsettled_marks(run: Run, filled: Filled) -> None:
    for team in run.teams:
        if team.override and team.override.stale:
            filled.warn("Exported with an override that is older than the submission", team.name)
        if marks := team.missing_marks:
            filled.warn("Missing marks counted as 0", f"{team.name}: {', '.join(marks)}")
    if estimates := sum(len(team.provisional_marks) for team in run.teams):
        filled.notes.append(f"Accepted {count(estimates, 'provisional mark')}.")
