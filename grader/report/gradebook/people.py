"""Finds each graded student's row in a gradebook. A doubtful match is no match."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from grader.results import MissingTeam, Run, Student, Team
from grader.text import unaccented

_IDENTIFIERS = ("username", "id", "email", "lms_id")

Key = tuple[str, str]
"""A kind of evidence and its value, such as `("username", "adiaz")`."""


@dataclass
class Member:
    student: Student
    team: Team | MissingTeam
    rows: list[int] = field(default_factory=list)
    """Usually one. A gradebook may repeat a student, once for each section."""
    by_name: bool = False
    doubt: str = ""
    """Why it has no row, where the reason is not plain absence."""


def describe(student: Student) -> str:
    handle = student.username or student.email or student.id or student.lms_id
    return f"{student.name} ({handle})" if student.name and handle else student.name or handle


def match_members(run: Run, people: Mapping[int, Student]) -> list[Member]:
    """Everyone in the run, with their rows. The surest kind of evidence is tried first."""
    teams: list[Team | MissingTeam] = [*run.teams, *run.missing]
    members = [
        # With no roster, a team's name may be all that is known: a folder named for its student.
        Member(student, team)
        for team in teams
        for student in team.members or [Student(name=team.name)]
    ]
    free = dict(people)
    for keys in (_exact_keys, _loose_keys, _name_keys):
        waiting = [member for member in members if not member.rows and not member.doubt]
        for row in _match(waiting, free, keys):
            del free[row]
    return members


def _match(
    members: list[Member], people: Mapping[int, Student], keys: Callable[[Student], set[Key]]
) -> set[int]:
    """Give out rows by one kind of key, and return those that anyone claimed."""
    index: dict[Key, set[int]] = defaultdict(set)
    for row, person in people.items():
        for key in keys(person):
            index[key].add(row)
    claims: dict[int, list[Member]] = defaultdict(list)
    for member in members:
        rows = sorted({row for key in keys(member.student) for row in index.get(key, ())})
        if keys is not _exact_keys:
            rows = [row for row in rows if not _contradicts(member.student, people[row])]
        # Rows that give only a name may be namesakes, however alike they are.
        repeats = all(people[row] == people[rows[0]] and _exact_keys(people[row]) for row in rows)
        if len(rows) > 1 and not repeats:
            member.doubt = "fits several rows: " + ", ".join(describe(people[r]) for r in rows)
            continue
        if rows and _is_someone_else(member.student, people[rows[0]]):
            member.doubt = f"shares an id with {describe(people[rows[0]])}; check the roster"
            continue
        member.rows = rows
        member.by_name = bool(rows) and keys is _name_keys
        for row in rows:
            claims[row].append(member)
    for claimants in claims.values():
        if len(names := sorted({member.team.name for member in claimants})) > 1:
            for member in claimants:
                member.rows, member.by_name = [], False
                member.doubt = f"one row is claimed by the teams {' and '.join(names)}"
    return set(claims)


def _fold(value: str) -> str:
    """Without case, or the apostrophe that keeps a spreadsheet's cell as text."""
    return unicodedata.normalize("NFKC", value).strip().lstrip("'").casefold()


def _loosen(value: str) -> str:
    """Spreadsheets drop an id's leading zeros, and may add `.0`."""
    value = _fold(value)
    found = re.fullmatch(r"(\d+)(\.0+)?", value)
    return found[1].lstrip("0") if found else value


def _exact_keys(student: Student) -> set[Key]:
    return {(kind, value) for kind in _IDENTIFIERS if (value := _fold(getattr(student, kind)))}


def _loose_keys(student: Student) -> set[Key]:
    """One system's username is another's id or e-mail. An LMS's own numbers mean nothing else."""
    values = {student.username, student.id, student.email}
    values |= {value.partition("@")[0] for value in values}
    return {("any", loose) for value in values if (loose := _loosen(value))}


def _name_keys(student: Student) -> set[Key]:
    names = {" ".join(_name_words(student)), _fold(student.username)}
    return {("name", name) for name in names if name}


def _name_words(student: Student) -> list[str]:
    """Sorted and without accents, so that "Díaz, Ana" is "Ana Diaz"."""
    return sorted(re.findall(r"\w+", unaccented(_fold(student.name))))


def _is_someone_else(student: Student, row: Student) -> bool:
    """A mistyped id: another identifier and the name both disagree."""
    ours, theirs = set(_name_words(student)), set(_name_words(row))
    return bool(ours and theirs) and not ours & theirs and _contradicts(student, row)


def _contradicts(student: Student, row: Student) -> bool:
    """Whether both give an identifier of one kind, and it is another person's."""
    for kind in ("username", "id", "email"):
        ours, theirs = (_loosen(getattr(person, kind)) for person in (student, row))
        if "@" not in ours or "@" not in theirs:
            ours, theirs = ours.partition("@")[0], theirs.partition("@")[0]
        # A roster's `id` column may hold usernames, and its `username` column ids.
        if ours and theirs and ours != theirs and ours.isdigit() == theirs.isdigit():
            return True
    return False
