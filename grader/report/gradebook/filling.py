"""Fills a run's scores into the instructor's own gradebook, and leaves every other cell alone."""

from dataclasses import dataclass, field

from grader.errors import InputError
from grader.intake.identity import describe
from grader.intake.lms.markup import as_html
from grader.intake.lms.system import Column, Sheet
from grader.intake.lms.worth import number
from grader.report.gradebook.columns import extra_credit_column, score_column, worth_of
from grader.report.gradebook.people import Member, match_members
from grader.results import Run, Student, Team
from grader.tables import as_text
from grader.text import count, points


@dataclass
class Filled:
    rows: list[list[str]] = field(default_factory=list)
    data: bytes = b""
    """`rows`, as text in the gradebook's form."""
    column: str = ""
    students: int = 0
    """How many were given a score."""
    members: list[Member] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """Under each heading, who it concerns."""

    def warn(self, heading: str, line: str) -> None:
        self.warnings.setdefault(heading, []).append(line)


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
    filled = Filled(column=target.heading, members=match_members(run, sheet.people, sheet))
    if not any(member.rows or member.doubt for member in filled.members):
        raise InputError(
            f"Nobody in this run is in the gradebook {sheet.path}. Check that it is this course's. "
            "If it is, grade again with a --roster that gives each student's username, id or "
            "e-mail as the gradebook has it."
        )
    out_of = out_of or worth_of(target)
    rows = filled.rows = [list(row) for row in sheet.table.rows]
    extra = extra_credit_column(sheet, run, target, extra_column)
    is_added = False
    if extra is None and any(team.extra_credit for team in run.teams):
        extra = _add_column(sheet, rows, as_text(f"{run.assignment} extra credit"), filled)
        is_added = True
    elif extra is not None:
        filled.notes.append(f"Extra credit, in percent of the semester grade: {extra.heading}")
    decimal_mark = "," if sheet.uses_decimal_comma() else "."

    def write(row: int, column: Column, value: float) -> None:
        old = "" if is_added and column is extra else sheet.mark(row, column)
        new = points(value)
        if old and number(old) != float(new):
            heading = "Replaced a mark" if column == target else "Replaced extra credit"
            change = f"{describe(sheet.people[row])}: {old} is now {new}"
            filled.warn(f"{heading} that the gradebook already had", change)
        _put(rows[row], column.place, new.replace(".", decimal_mark))

    cells = _rows_to_fill(sheet, target, filled)
    _write_comments(sheet, target, cells, filled)
    for row, (team, student) in cells.items():
        score = team.score_of(student)
        assert score is not None
        write(row, target, score * (out_of / team.possible if out_of else 1))
        filled.students += 1
        if extra and _is_excused(sheet.mark(row, extra)):
            filled.warn("Left as excused from extra credit", describe(sheet.people[row]))
        elif extra:
            write(row, extra, team.extra_credit)
    _note_scale(run, sheet, target, out_of, filled)
    _report_people(sheet, filled)
    _report_unsettled_marks(run, filled)
    filled.data = sheet.table.to_bytes(rows)
    return filled


def _write_comments(
    sheet: Sheet, target: Column, cells: dict[int, tuple[Team, Student]], filled: Filled
) -> None:
    comments = {row: team.feedback_for(student) for row, (team, student) in cells.items()}
    comments = {row: text for row, text in comments.items() if text}
    place = sheet.system.feedback_place(sheet, target)
    if place is None or not comments:
        note = "The gradebook has no feedback column, so comments are only in the feedback files."
        filled.notes += [note] * bool(comments)
        return
    for row, text in comments.items():
        old = sheet.cell(row, place)
        new = as_text(as_html(text) if sheet.system.comments_are_html else text)
        who = describe(sheet.people[row])
        if old not in ("", "-", new):
            filled.warn("Replaced feedback that the gradebook already had", f"{who}: {old}")
        if new.encode(sheet.table.encoding, "replace").decode(sheet.table.encoding) != new:
            filled.warn("Wrote ? for letters that the gradebook's encoding lacks", who)
        _put(filled.rows[row], place, new)
    heading = sheet.headings[place]
    filled.notes.append(f"Wrote {count(len(comments), 'comment')} in the column: {heading}")


def _rows_to_fill(sheet: Sheet, target: Column, filled: Filled) -> dict[int, tuple[Team, Student]]:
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
                teams[row] = team, member.student
    return teams


def _is_excused(mark: str) -> bool:
    return mark.casefold() in ("ex", "excused", "exempt")


def _put(row: list[str], place: int, value: str) -> None:
    row += [""] * (place + 1 - len(row))
    row[place] = value


def _add_column(sheet: Sheet, rows: list[list[str]], title: str, filled: Filled) -> Column:
    """It goes after every column that the export writes in, so none of those moves."""
    column = sheet.system.new_column(sheet, title)
    for row in rows[sheet.header :]:
        if row:
            row += [""] * (column.place - len(row))
            row.insert(column.place, "")
    rows[sheet.header][column.place] = column.heading
    if sheet.points_row is not None:
        rows[sheet.points_row][column.place] = "0"
    note = f"Added the column `{column.heading}`, in percent of the semester grade."
    filled.notes.append(note + sheet.system.added_column_note)
    return column


def _note_scale(
    run: Run, sheet: Sheet, target: Column, out_of: float | None, filled: Filled
) -> None:
    possible = next((team.possible for team in run.teams), 100)
    if not out_of:
        filled.notes.append(
            f"Scores are out of {points(possible)}. {sheet.path.name} does not say what the column "
            "is worth; if that differs, add --points."
        )
    elif target.worth.is_percent and out_of == 100:
        filled.notes.append("The column takes percentages, so the scores are in percent.")
    elif out_of != possible:
        filled.notes.append(
            f"Scaled the scores from {points(possible)} to the column's {points(out_of)} points. "
            f"To keep them as they are, add --points {points(possible)}."
        )


def _report_people(sheet: Sheet, filled: Filled) -> None:
    for member in filled.members:
        who, team = describe(member.sought) or describe(member.student), member.team
        if member.by_name:
            found = describe(sheet.people[member.rows[0]])
            filled.warn("Matched by name alone, so check them", f"{who}, {team.name}: {found}")
        elif not member.rows:
            line = f"{who}, {team.name}" if team.members else team.name
            if member.doubt:
                filled.warn("Left blank, as it is unclear who this is", f"{line}: {member.doubt}")
                continue
            if not team.members:
                line += ": its members are unknown; grade with --roster"
            filled.warn("Unmatched: in the run, not in the gradebook", line)
    matched = {row for member in filled.members for row in member.rows}
    for row, person in sheet.people.items():
        if row not in matched:
            filled.warn("Unmatched: in the gradebook, not in the run", describe(person))


def _report_unsettled_marks(run: Run, filled: Filled) -> None:
    for team in run.teams:
        if team.override and team.override.stale:
            filled.warn("Resubmitted since their marks were given", team.name)
        if marks := team.missing_marks:
            filled.warn("Missing marks counted as 0", f"{team.name}: {', '.join(marks)}")
    if estimates := sum(len(team.provisional_marks) for team in run.teams):
        filled.notes.append(f"Accepted {count(estimates, 'provisional mark')}.")
