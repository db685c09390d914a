"""Whose each sheet of marks is, after teams have been renamed, have resubmitted or have gone.

A sheet that could be either of two teams' is nobody's, until a person says.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from pydantic import BaseModel

from grader.grading.facts import TeamFacts
from grader.results import Student


class TeamIdentity(BaseModel):
    """A team as it was when its sheet was last matched."""

    id: str
    name: str
    digest: str
    unique: bool
    """No other team handed in the same files, so `digest` tells it from the rest."""
    members: list[Student]


_Rule = tuple[Callable[[TeamIdentity], object], Callable[[TeamIdentity, TeamIdentity], bool]]
"""What a sheet and a team must share, and whether such a pair then fits."""


def identities(teams: Sequence[TeamFacts]) -> list[TeamIdentity]:
    copies = Counter(known.team.digest for known in teams)
    return [
        TeamIdentity(
            id=known.id,
            name=known.team.name,
            digest=known.team.digest,
            unique=bool(known.team.digest) and copies[known.team.digest] == 1,
            members=known.team.members,
        )
        for known in teams
    ]


def match_sheets(
    sheets: Mapping[str, TeamIdentity], teams: Sequence[TeamIdentity]
) -> dict[str, TeamIdentity]:
    """Each team of today under its sheet, which is a new one if no stored sheet is surely its."""
    files_then = {then.digest: then.id for then in sheets.values() if then.unique}
    files_now = {now.digest: now.id for now in teams if now.unique}

    def by_id(then: TeamIdentity, now: TeamIdentity) -> bool:
        # Folders or roster rows that traded names keep their ids, but not their files.
        traded = now.digest != then.digest and (
            (then.unique and then.digest in files_now) or now.digest in files_then
        )
        people = _same_people(then, now)
        return people or (people is None and not traded)

    def by_files(then: TeamIdentity, now: TeamIdentity) -> bool:
        # A team that is still here under its id may have been copied from.
        people = _same_people(then, now)
        return people or (people is None and all(team.id != then.id for team in teams))

    rules: list[_Rule] = [
        (lambda t: (t.id, t.digest), lambda then, now: _same_people(then, now) is not False),
        (lambda t: t.id, by_id),
        (lambda t: t.unique and t.digest, by_files),
        (
            lambda t: len(t.members),
            lambda then, now: all(find_member(now.members, each) for each in then.members),
        ),
    ]
    matched: dict[str, TeamIdentity] = {}
    for key, fits in rules:
        taken = {now.id for now in matched.values()}
        free: dict[object, list[TeamIdentity]] = {}
        for now in teams:
            if now.id not in taken and key(now):
                free.setdefault(key(now), []).append(now)
        pairs = [
            (sheet, now)
            for sheet, then in sheets.items()
            if sheet not in matched
            for now in free.get(key(then), [])
            if fits(then, now)
        ]
        claims = Counter(sheet for sheet, _ in pairs), Counter(now.id for _, now in pairs)
        matched |= {s: now for s, now in pairs if claims[0][s] == claims[1][now.id] == 1}
    taken = {now.id for now in matched.values()}
    for now in teams:
        if now.id not in taken:
            sheet = now.id
            while sheet in sheets:
                sheet += "+"
            matched[sheet] = now
    return matched


def find_member(members: Sequence[Student], wanted: Student) -> Student | None:
    """The one of `members` who is surely `wanted`, though the roster may know more of them now."""
    found = [each for each in members if _same_person(each, wanted)]
    return found[0] if len(found) == 1 else None


def _same_person(one: Student, other: Student) -> bool:
    """The first identifier that both have decides. A name counts only where they share none."""
    for field in ("id", "username", "email", "lms_id", "name"):
        if (mine := getattr(one, field)) and (theirs := getattr(other, field)):
            return bool(mine.casefold() == theirs.casefold())
    return one == other


def _same_people(then: TeamIdentity, now: TeamIdentity) -> bool | None:
    """Whether they share a member; None if that is not known."""
    if not (then.members and now.members):
        return None
    return any(_same_person(one, other) for one in then.members for other in now.members)
