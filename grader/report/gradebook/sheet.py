"""Reads a gradebook: which system made it, who its rows are, and what its columns hold."""

from collections.abc import Sequence
from pathlib import Path

from grader.errors import InputError
from grader.intake.identity import fold, loosen, run_together, spellings
from grader.intake.lms.downloads import SYSTEMS
from grader.intake.lms.system import MAXIMUM, Sheet, System
from grader.intake.lms.worth import number
from grader.results import Student
from grader.tables import MAX_ROWS_ABOVE_HEADER, header_key, read_table

_IDENTITY = {
    "username": ("username", "sisloginid", "loginid", "login", "netid"),
    "id": ("studentid", "sisuserid", "idnumber", "sid", "studentnumber", "orgdefinedid", "id"),
    "email": ("emailaddress", "email"),
    "github": ("githubusername", "github"),
    "name": ("student", "fullname", "name", "studentname"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
}
_IDENTIFIERS = ("username", "id", "email", "github")
_ABOUT_THE_STUDENT = {key for keys in _IDENTITY.values() for key in keys} | {
    *("section", "integrationid", "rootaccount", "lastaccess", "availability", "childcourseid"),
    *("institution", "department", "group", "team", "lastdownloadedfromthiscourse", "identifier"),
}
_ALSO_NAMES = {"maxmark", "maxmarks", "possible"}
_LONGEST_HEADING = 500
"""The systems' patterns slow down sharply on a longer one."""


def read_sheet(path: Path, encoding: str | None = None, known: Sequence[Student] = ()) -> Sheet:
    """`known` are the run's students, who show what columns in another language hold."""
    table = read_table(path, "gradebook", encoding, _is_header)
    header, system = _find_header(table.rows)
    sheet = Sheet(path, table, system, header, _headings(table.rows[header]))
    sheet.notes += table.encoding_note("gradebook", "--encoding")
    sheet.places = system.fixed_places(sheet)
    for kind, keys in _IDENTITY.items():
        keys += ("identifier",) * (kind == "id")
        places = (sheet.find(key) for key in keys)
        if free := [p for p in places if p is not None and p not in sheet.places.values()]:
            sheet.places.setdefault(kind, free[0])
    # In an instructor's own sheet, another column of usernames may well be the partners'.
    if system.name != "plain" or sheet.places.keys().isdisjoint(_IDENTIFIERS):
        _place_by_values(sheet, known)
    is_named = system.name != "plain" and not sheet.places.keys().isdisjoint(("name", "last"))
    if sheet.places.keys().isdisjoint((*_IDENTIFIERS, "lms_id")) and not is_named:
        raise InputError(
            f"The gradebook {path} has no `Username`, `ID`, `ID number` or `Email address` column, "
            "and no other column holds this run's usernames, ids or e-mail addresses. "
            "Export it again from the LMS, or grade with a --roster that gives one of those."
        )
    for row in range(header + 1, len(table.rows)):
        student = system.read_student({k: sheet.cell(row, at) for k, at in sheet.places.items()})
        if _is_points_row(sheet, row, student, known):
            sheet.points_row = row
        elif student != Student() and _headings(table.rows[row]) != sheet.headings:
            sheet.people[row] = student
    sheet.columns = [
        system.read_column(sheet, place)
        for place, heading in enumerate(sheet.headings)
        if heading
        and header_key(heading) not in _ABOUT_THE_STUDENT
        and place not in sheet.places.values()
    ]
    return sheet


def _headings(row: Sequence[str]) -> list[str]:
    return [" ".join(cell.split())[:_LONGEST_HEADING] for cell in row]


def _is_header(keys: list[str]) -> bool:
    identifying = {"identifier"} | {key for kind in _IDENTIFIERS for key in _IDENTITY[kind]}
    return sum(map(bool, keys)) > 1 and not identifying.isdisjoint(keys)


def _find_header(rows: Sequence[Sequence[str]]) -> tuple[int, System]:
    """The first row that is known for one, else the first of the fullest."""
    top = [_headings(row) for row in rows[: MAX_ROWS_ABOVE_HEADER + 1]]
    widths = [sum(map(bool, row)) for row in top]
    for index, row in enumerate(top):
        below = next((other for other in top[index + 1 :] if any(other)), [])
        systems = [s for s in SYSTEMS if widths[index] > 1 and s.is_gradebook(row, below)]
        if systems or _is_header([header_key(cell) for cell in row]):
            return index, next(iter(systems), System())
    return widths.index(max(widths)), System()


def _place_by_values(sheet: Sheet, known: Sequence[Student]) -> None:
    """Find the columns that hold what is known of the run's students, whatever their headings."""
    rows = [r for r in range(sheet.header + 1, len(sheet.table.rows)) if any(sheet.table.rows[r])]
    columns = {}
    for place in range(len(sheet.headings)):
        column = sheet.system.read_column(sheet, place)
        if column.id or column.worth.points or column.worth.unclear:
            break  # Every system puts the marks last.
        if place not in sheet.places.values():
            columns[place] = [sheet.cell(row, place).removeprefix("#") for row in rows]
    has_name = not sheet.places.keys().isdisjoint(("name", "last"))
    names = {spelling for s in known for spelling in spellings(s.name) if not has_name}
    # Names go first, so that a surname is not taken for a username that is spelled alike.
    pairs = {
        place: [run_together(a + " " + b) for a, b in zip(cells, columns[place + 1], strict=True)]
        for place, cells in columns.items()
        if place + 1 in columns and any(cells) and any(columns[place + 1])
    }
    if (first := _best(sheet, pairs, names, "Name")) is not None:
        sheet.places |= {"first": first, "last": first + 1}
    else:
        whole = {p: [run_together(c) for c in cells if " " in c] for p, cells in columns.items()}
        if (name := _best(sheet, whole, names, "Name")) is not None:
            sheet.places["name"] = name
    for kind, heading in (("email", "Email"), ("username", "Username"), ("id", "Student ID")):
        free = {p: cells for p, cells in columns.items() if p not in sheet.places.values()}
        values = {loosen(getattr(student, kind)) for student in known}
        # A short number may as well be a mark.
        values = {value for value in values if not (len(value) < 4 and value.isdigit())}
        loose = {p: [loosen(c) for c in cells if c] for p, cells in free.items()}
        unique = {p: cells for p, cells in loose.items() if len(set(cells)) == len(cells)}
        if kind == "email":
            values = {cell for cells in unique.values() for cell in cells if "@" in cell}
        if kind not in sheet.places and (best := _best(sheet, unique, values, heading)) is not None:
            sheet.places[kind] = best
            sheet.notes.append(f"Read the column `{sheet.headings[best]}` as `{heading}`.")


def _best(sheet: Sheet, columns: dict[int, list[str]], values: set[str], kind: str) -> int | None:
    """The one column that holds these values. Another with most of them leaves a doubt."""
    hits = {place: len(values.intersection(cells) - {""}) for place, cells in columns.items()}
    most = max(hits.values(), default=0)
    places = [place for place, found in hits.items() if found * 2 > most]
    if any(columns[place] != columns[places[0]] for place in places) and kind != "Name":
        headings = " and ".join(f"`{sheet.headings[place]}`" for place in places)
        raise InputError(
            f"In the gradebook {sheet.path}, {headings} could each say who a row is. "
            f"Rename the right one `{kind}`, and give it its own heading back before you upload."
        )
    return max(places, key=hits.__getitem__, default=None)


def _is_points_row(sheet: Sheet, row: int, student: Student, known: Sequence[Student]) -> bool:
    """Known by its label or, if that was translated or lost, as numbers above the first student."""
    cells = [sheet.cell(row, place) for place in sheet.places.values()]
    keys = set(map(header_key, cells)) - {"", "na"}
    if labels := set(filter(MAXIMUM.fullmatch, keys - {"max"})):
        # A student called Max Marks has an id beside that name, or a username that the run knows.
        has_id = labels <= _ALSO_NAMES and keys != labels
        usernames = {fold(each.username) for each in known if each.username}
        return not has_id and usernames.isdisjoint(map(fold, cells))
    if sheet.system.name != "Canvas" or sheet.people or student != Student(name=student.name):
        return False
    cells = sheet.table.rows[row]
    return sheet.points_row is None and any(number(cell.strip()) is not None for cell in cells)
