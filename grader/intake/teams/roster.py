"""The roster: who is in which team, with each team's grace days and extension."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import chain, count
from pathlib import Path

from grader.errors import InputError
from grader.intake.lms.moodle import participant
from grader.results import Student
from grader.rubric.deadline import MONTHS, parse_time
from grader.tables import find_header, header_key, read_table

# Each column's headings, as patterns for `header_key`. The first that fits is taken.
_COLUMNS = {
    "team": "(project)?(team|group)(s|name)?",
    "team_code": "(team|group)(code|id|number|no)",
    "username": "(student)?(user(name)?|login(id)?|netid)|sisloginid",
    "user_id": "userid",
    "email": "(student)?e?mail(address)?",
    "lms_id": "(lms|canvas)(user)?id",
    "id": "(student|sis|sisuser)(id|number|no)|sid|idnumber|orgdefinedid",
    "plain_id": "id",
    "github": "github(user(name)?|login|handle|account)?",
    "identifier": "(roster)?identifier",
    "participant": "participant(id|number|no)?",
    "first": "(first|given)name|first",
    "last": "(last|family|sur)name|last",
    "name": "(full|student|member)?name|student",
    "leader": "(is|team|group)?(leader|lead|captain)|role",
    "members": r"(team|group)?(members?|partners?)\d*|student\d+",
    "grace": "(remaining)?(grace|late|violation)(days?)?(balance|left|remaining|available)?",
    "extension": "extensions?(in)?(days?|until|date)?|extended(due|to|until)?(date)?|due(date)?",
}
_NAMING_NOBODY = {"team", "team_code", "first", "grace", "extension"}
_YES = {"yes", "y", "x", "true", "1", "*", "leader", "lead", "captain", "✓"}
_NO = {"", "no", "n", "false", "0", "member", "student", "-"}
_BLANK = {"", "-", "n/a", "none"}
# Not blank in every column, because No and Na are also names.
_NO_ALLOWANCE = {"", "na", "no"}
_YEAR_LAST = re.compile(r"(\d\d?|[A-Za-z]+)([-/. ])(\d\d?|[A-Za-z]+)[-/., ]+20(\d\d)(,? .*|)")
_DAYS = re.compile(r"\+?(\d{1,3})(?:[.,]0*)?(?: *d(?:ays?)?)?", re.IGNORECASE)


@dataclass(eq=False)
class RosterTeam:
    name: str
    members: list[Student] = field(default_factory=list)
    leader: Student | None = None
    grace: int | None = None
    extension: timedelta | datetime | None = None
    """Days added to the due time, or a new one."""
    participants: dict[str, Student] = field(default_factory=dict)
    """Members by the number that Moodle gives them in this assignment."""
    is_named: bool = True
    """False for a team of one, which is called after its student."""


@dataclass
class Roster:
    teams: list[RosterTeam] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    table = read_table(path, "roster", encoding, _is_header)
    rows = table.rows
    start = find_header(rows, _is_header)
    if start is None:
        raise InputError(
            f"The roster {path} has no header row that the grader knows. It needs a `team` column, "
            "and at least one of `username`, `email`, `id` and `name`."
        )
    header = [header_key(cell) for cell in rows[start]]
    reader = _RowReader(path, _columns(header))
    reader.roster.warnings += table.encoding_note("roster", "`encoding:` in the rubric")
    known = {index for indexes in reader.columns.values() for index in indexes}
    for index, key in enumerate(header):
        if index not in known and re.search("grace|exten", key):
            reader.roster.warnings.append(
                f"The roster's column `{rows[start][index]}` was not read. "
                "If it should count, head it `grace days` or `extension`."
            )
    for number, row in enumerate(rows[start + 1 :], start + 2):
        if [header_key(cell) for cell in row] != header:  # which may repeat for each section
            reader.read_row(number, row, width=len(header))
    if not reader.roster.teams:
        raise InputError(f"The roster {path} lists nobody. Add a row for each student.")
    _tell_apart(reader.roster.teams)
    return reader.roster


def _tell_apart(teams: Sequence[RosterTeam]) -> None:
    """Number the teams of one whose name is taken."""
    taken = {team.name.casefold() for team in teams if team.is_named}
    for team in teams:
        if not team.is_named:
            names = chain([team.name], (f"{team.name} {number}" for number in count(2)))
            team.name = next(name for name in names if name.casefold() not in taken)
            taken.add(team.name.casefold())


def _columns(keys: Sequence[str]) -> dict[str, list[int]]:
    """The indexes of each of `_COLUMNS`, with the vaguer headings standing in for absent ones."""
    columns: dict[str, list[int]] = {}
    for index, key in enumerate(keys):
        if name := next((n for n, pattern in _COLUMNS.items() if re.fullmatch(pattern, key)), None):
            columns.setdefault(name, []).append(index)
    if "team_code" in columns:
        columns.setdefault("team", columns["team_code"])
    if "user_id" in columns:
        columns.setdefault("id" if "username" in columns else "username", columns["user_id"])
    if "plain_id" in columns:
        # Canvas's `ID` is its own number, and the school's is beside it.
        columns.setdefault("lms_id" if "id" in columns else "id", columns["plain_id"])
    return columns


def _is_header(keys: list[str]) -> bool:
    columns = _columns(keys)
    # GitHub Classroom's roster has no teams unless the assignment is for groups.
    has_teams = "team" in columns or {"identifier", "github"} <= set(columns)
    return has_teams and not _NAMING_NOBODY.issuperset(columns)


class _RowReader:
    def __init__(self, path: Path, columns: dict[str, list[int]]) -> None:
        self.path = path
        self.columns = columns
        self.roster = Roster()
        self._teams: dict[str, RosterTeam] = {}
        self._seen: dict[tuple[str, str], tuple[RosterTeam, Student]] = {}
        self._spellings: dict[str, str] = {}
        self._number = 0
        self._row: list[str] = []

    def read_row(self, number: int, row: Sequence[str], width: int) -> None:
        self._number, self._row = number, [_tidy(cell) for cell in row]
        if any(self._row[width:]):
            raise self._error(
                "it has more cells than the header. Put quotes around any with a comma."
            )
        people, leader = self._people()
        name = self._cell("team")
        if not people:
            if header_key(name) in ("total", "totals"):
                return
            if name and not (self._cell("grace") or self._cell("extension")):
                self._warn(f"`{name}` has no student beside it, so the row was left out.")
            elif name:
                self._read_allowances(self._team(name))
            return
        if not name and header_key(people[0].name) == "pointspossible":  # from Canvas's gradebook
            return
        team = self._team(name) if name else self._team_of_one(people[0])
        for person in people:
            member = self._enroll(person, team)
            if person is people[0] and (participant_number := self._participant()):
                team.participants[participant_number] = member
            if person is leader:
                team.leader = member
        self._read_allowances(team)

    def _team_of_one(self, person: Student) -> RosterTeam:
        """Never another student's, whose name or mailbox is the same."""
        name = person.username or person.name or person.email.partition("@")[0] or person.id
        name = name or person.lms_id or person.github
        if "team" in self.columns:
            self._warn(f"{name} has no team, and so is a team of one. Fill in the team's name.")
        for team in self.roster.teams:
            if not team.is_named and team.members[0] == person and not self._participant():
                return team
        self.roster.teams.append(RosterTeam(name, is_named=False))
        return self.roster.teams[-1]

    def _participant(self) -> str:
        cell = self._cell("participant")
        return (
            cell.lstrip("0") if cell.isdecimal() else participant(cell or self._cell("identifier"))
        )

    def _team(self, name: str) -> RosterTeam:
        if name.casefold() not in self._teams:
            if (other := self._spellings.setdefault(header_key(name), name)) != name:
                self._warn(f"`{name}` and `{other}` count as two teams. For one, spell them alike.")
            self._teams[name.casefold()] = RosterTeam(name)
            self.roster.teams.append(self._teams[name.casefold()])
        return self._teams[name.casefold()]

    def _cells(self, column: str) -> list[str]:
        cells = [self._row[i] for i in self.columns.get(column, []) if i < len(self._row)]
        return [cell for cell in cells if cell.casefold() not in _BLANK]

    def _cell(self, column: str) -> str:
        return next(iter(self._cells(column)), "")

    def _people(self) -> tuple[list[Student], Student | None]:
        """Those in this row, which is one student's or one team's, and its leader."""
        full_name = f"{self._cell('first')} {self._cell('last')}".strip()
        person = Student(
            name=self._cell("name") or full_name,
            username=self._cell("username").removeprefix("#"),  # as Brightspace writes them
            id=self._cell("id").removeprefix("#"),
            email=self._cell("email"),
            lms_id=self._cell("lms_id"),
            github=self._cell("github").removeprefix("@"),
        )
        if (identifier := self._cell("identifier")) and not participant(identifier):
            # Classroom's `name` is the student's own choice, and its `identifier` the school's.
            person = person.model_copy(
                update=_student(identifier).model_dump(exclude_defaults=True)
            )
        if person == Student() and self._participant():
            person.name = f"Participant {self._participant()}"
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.id, re.IGNORECASE):
            raise self._error(f"a spreadsheet rounded the id to {person.id}. Format ids as text.")
        mark = self._cell("leader")
        if person != Student() and not self._cells("members"):
            own = {value.casefold() for value in person.model_dump().values() if value}
            return [person], person if mark.casefold() in _YES | own else None
        people = [person] if person != Student() else []
        leader = None if mark.casefold() in _YES | _NO else _student(mark)
        people += [leader] if leader else []
        people += [_student(who) for cell in self._cells("members") for who in _split_people(cell)]
        return people, leader

    def _enroll(self, person: Student, team: RosterTeam) -> Student:
        """Add a person to a team, unless they are in it already, and return the member."""
        keys = [(k, v.casefold()) for k, v in person.model_dump().items() if v and k != "name"]
        number = self._participant()
        keys += [("participant", number)] if number and not self._cells("members") else []
        for key in keys or [("name", person.name.casefold())]:
            earlier_team, earlier = self._seen.setdefault(key, (team, person))
            if earlier_team is not team:
                raise self._error(
                    f"`{getattr(person, key[0], key[1])}` is in both "
                    f"{earlier_team.name} and {team.name}. "
                    "Keep one row, or add a username to tell two people apart."
                )
            if earlier is not person and earlier == person and key == (keys or [key])[-1]:
                return earlier
        team.members.append(person)
        return person

    def _read_allowances(self, team: RosterTeam) -> None:
        grace, extension = self._cell("grace"), self._cell("extension")
        if grace.casefold() not in _NO_ALLOWANCE:
            days = _DAYS.fullmatch(grace)
            if not days:
                raise self._error(f"the grace days are `{grace}`. Write a whole number.")
            if team.grace not in (None, int(days[1])):
                raise self._error(f"{team.name} has two grace balances. Give the team one.")
            team.grace = int(days[1])
        if extension.casefold() not in _NO_ALLOWANCE:
            days = _DAYS.fullmatch(extension)
            try:
                value = timedelta(days=int(days[1])) if days else parse_time(_year_first(extension))
            except ValueError as error:
                raise self._error(
                    f"the extension is `{extension}`. Write a whole number of days up to 999, "
                    "or a time with the year first, such as 2026-03-09 23:59."
                ) from error
            if value and team.extension not in (None, value):
                raise self._error(f"{team.name} has two extensions. Give the team one.")
            team.extension = value or team.extension

    def _warn(self, message: str) -> None:
        self.roster.warnings.append(f"Roster row {self._number}: {message}")

    def _error(self, message: str) -> InputError:
        return InputError(f"{self.path}, row {self._number}: {message}")


def _year_first(text: str) -> str:
    """Undo a spreadsheet's rewriting of a date, where day and month cannot be confused."""
    found = _YEAR_LAST.fullmatch(text)
    if not found:
        return text
    first, mark, second, year, time = found.groups()
    month, day = (first, second) if first.isalpha() else (second, first)
    if month.isalpha():
        month = str(MONTHS.index(month[:3].lower()) + 1)
    # With dots the day is always first.
    elif mark != "." and int(month) > 12:
        month, day = day, month
    elif mark != "." and int(day) <= 12 and int(day) != int(month):
        raise ValueError("the day and the month could be either way round")
    return f"20{year}-{month}-{day}{time}"


def _tidy(cell: str) -> str:
    """Without stray spaces, or the `="007"` and `'007` that guard leading zeros."""
    cell = unicodedata.normalize("NFC", cell)  # macOS stores an accent apart from its letter
    cell = " ".join(re.sub("[\u200b\ufeff]", "", cell).split())
    return re.sub(r"""^="(.*)"$|^'(\d+)$""", lambda found: found[1] or found[2] or "", cell)


def _split_people(cell: str) -> list[str]:
    parts = [part.strip() for part in re.split(r"[;|]", cell)]
    if len(parts) == 1:
        pieces = [piece.strip() for piece in cell.split(",")]
        is_last_first = len(pieces) == 2 and cell[:1].isupper() and " " not in pieces[0]
        parts = parts if is_last_first and "@" not in cell else pieces
    return [part for part in parts if part]


def _student(text: str) -> Student:
    if "@" in text:
        return Student(email=text)
    if text.isdigit():
        return Student(id=text)
    return Student(name=text) if " " in text else Student(username=text)
