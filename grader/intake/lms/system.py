"""What the grader asks of a course system, about its download and about its gradebook."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from grader.intake.archives.tree import Node, inside
from grader.intake.lms.worth import Worth, amount, from_heading
from grader.intake.uploads import Upload
from grader.results import Student
from grader.tables import Spreadsheet, header_key

CALCULATED = re.compile(r"(weighted |course |category |running )?total|overall grade", re.I)
MAXIMUM = re.compile(r"max(imum)?(points|pts|grade|score|marks?)?|(points)?possible|outof")
"""The `header_key` of a row or column that says what marks are out of."""

_PLACEHOLDERS = {"-", "n/a", "needs grading", "needs marking", "in progress"}
_REMARKS = re.compile(r"(.*?)(feedback|comments?|notes)")


@dataclass
class Download:
    uploads: list[Upload] = field(default_factory=list)
    rest: list[Node] = field(default_factory=list)
    """What the LMS did not name."""
    unused: dict[str, str] = field(default_factory=dict)
    """What it added that is nobody's work, with the reason."""


class Account(NamedTuple):
    """Who an attempt came from, as its label says."""

    name: str
    number: str


Named = tuple[Node, re.Match[str]]
"""A file or folder whose name fits a `System.pattern`."""


class Column(NamedTuple):
    place: int
    heading: str
    title: str
    id: str = ""
    worth: Worth = Worth()
    for_marks: bool = False
    """The system made it for an assignment's points."""


@dataclass
class Sheet:
    """A gradebook."""

    path: Path
    table: Spreadsheet
    system: "System"
    header: int
    """The index of the row of headings."""
    headings: list[str]
    places: dict[str, int] = field(default_factory=dict)
    """The columns that say who a student is, by `Student`'s fields, `first` and `last`."""
    points_row: int | None = None
    """The index of a row such as Canvas's `Points Possible`."""
    people: dict[int, Student] = field(default_factory=dict)
    """By the index of their row."""
    columns: list[Column] = field(default_factory=list)
    """All but those that say who a student is."""
    notes: list[str] = field(default_factory=list)

    def cell(self, row: int, place: int) -> str:
        cells = self.table.rows[row]
        return cells[place].strip() if place < len(cells) else ""

    def find(self, key: str, start: int = 0) -> int | None:
        """The first column from `start` whose `header_key` fits a pattern."""
        places = range(start, len(self.headings))
        return next((p for p in places if re.fullmatch(key, header_key(self.headings[p]))), None)

    def mark(self, row: int, column: Column) -> str:
        """What a student already has there, such as `85`, `85 %`, `B+` or `EX`, or nothing."""
        cell = self.cell(row, column.place)
        return "" if cell.casefold() in _PLACEHOLDERS else cell

    def has_marks(self, column: Column) -> bool:
        return any(self.mark(row, column) for row in self.people)

    def worth_in(self, place: int) -> Worth:
        """From a column that repeats the maximum for every student."""
        cells = sorted({self.cell(row, place) for row in self.people} - {""})
        worths = {amount(cell) for cell in cells} or {Worth()}
        return worths.pop() if len(worths) == 1 else Worth(unclear=" or ".join(cells[:3]))

    def uses_decimal_comma(self) -> bool:
        rows = [*self.people, *([] if self.points_row is None else [self.points_row])]
        cells = [self.cell(row, column.place) for row in rows for column in self.columns]
        for column in self.columns:
            cells += re.findall(r"\d+,\d+", column.heading) if column.worth.points else []
        # Exactly three digits after the comma are more likely thousands.
        return any(re.fullmatch(r"[\d.]+,(\d{1,2}|\d{4,})", cell) for cell in cells)


def handed_in(node: Node, file_name: str | None) -> list[Node]:
    """A download either puts work in a folder, or is flat and joins each file's name to that."""
    return [replace(node, name=file_name)] if file_name else inside(node)


class System:
    """A course system. This one is none: no download, and an instructor's own spreadsheet."""

    name = "plain"
    pattern = re.compile("(?!)")
    """How it names a download's files and folders. The group `file` is the student's own name for
    a file. The groups `name` and `number`, if there are such, are an `Account`."""
    comments_are_html = False
    added_column_note = ""
    """What to know about a column that the export adds."""

    def read_download(self, nodes: Sequence[Node]) -> Download:
        """The uploads among one folder's contents."""
        matches = [(node, self.pattern.fullmatch(node.name)) for node in nodes]
        named = [(node, found) for node, found in matches if found]
        rest = [node for node, found in matches if not found]
        return Download(self.read_uploads(named), rest)

    def read_uploads(self, named: Sequence[Named]) -> list[Upload]:
        return []

    def original_name(self, name: str) -> str | None:
        """A file's name without what this system put before it, if it put anything."""
        return (found["file"] or name) if (found := self.pattern.fullmatch(name)) else None

    def account(self, label: str) -> Account | None:
        """From an attempt's label, if it is this system's and holds one of its own numbers."""
        found = "number" in self.pattern.groupindex and self.pattern.match(label)
        return Account(found["name"], found["number"]) if found else None

    def is_gradebook(self, headings: Sequence[str], below: Sequence[str]) -> bool:
        """Whether this row heads one of this system's gradebooks. `below` is the next row."""
        return False

    def fixed_places(self, sheet: Sheet) -> dict[str, int]:
        """Those of `Sheet.places` that this system fixes, whatever its language."""
        return {}

    def read_student(self, cells: Mapping[str, str]) -> Student:
        """From a row's cells, keyed as `Sheet.places` is."""
        full_name = f"{cells.get('first', '')} {cells.get('last', '')}".strip()
        return Student.model_validate({**cells, "name": cells.get("name") or full_name})

    def read_column(self, sheet: Sheet, place: int) -> Column:
        heading = sheet.headings[place]
        key = header_key(heading)
        if MAXIMUM.fullmatch(key) or _REMARKS.fullmatch(key) or CALCULATED.fullmatch(heading):
            return Column(place, heading, heading)
        title, worth = from_heading(heading)
        if sheet.points_row is not None and (cell := sheet.cell(sheet.points_row, place)):
            worth = amount(cell)
        elif sheet.find(f"({key})?({MAXIMUM.pattern})", place + 1) == place + 1:
            worth = sheet.worth_in(place + 1)
        return Column(place, heading, title, worth=worth, for_marks=True)

    def identify(self, member: Student, labels: Sequence[str], sheet: Sheet) -> list[Student]:
        """Whom to look for in any system's gradebook, for a member of a team with these attempts.

        Every system is asked in turn. A number means nothing outside the system that gave it.
        """
        if sheet.system is not self and any(map(self.account, labels)):
            return [member.model_copy(update={"lms_id": ""})]
        return [member]

    def feedback_place(self, sheet: Sheet, column: Column) -> int | None:
        """The column for what markers wrote. `Comments` may be the instructor's private notes."""
        is_only = [other for other in sheet.columns if other.for_marks] == [column]
        return sheet.find(f"({header_key(column.title)}){'?' * is_only}feedback(comments)?")

    def feedback_file(self, row: Student) -> str | None:
        """The stem under which the system gives a file back to the student of a row."""
        return None

    def new_column(self, sheet: Sheet, title: str) -> Column:
        """Where a column that is added must go, and how it must be headed."""
        return Column(max(len(row) for row in sheet.table.rows[sheet.header :]), title, title)
