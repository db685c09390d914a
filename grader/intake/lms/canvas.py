"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, and the gradebook's export."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.documents.reading import PICTURES
from grader.intake.archives.tree import Node
from grader.intake.lms.markup import read_html
from grader.intake.lms.system import Account, Column, Download, Sheet, System
from grader.intake.lms.worth import Worth, amount
from grader.intake.players.plans import plan_rank
from grader.intake.uploads import Attempt, Upload
from grader.languages import language_of
from grader.languages.sources import copy_number, without_copy_marks
from grader.results import Student
from grader.tables import header_key

_IDS = re.compile(r"(?=(_LATE|_late)?_([1-9]\d*)_([1-9]\d*)_(.+))")
_ANONYMOUS = re.compile(r"(LATE_)?anon(_LATE)?_([^_]+)_(?:(\d+)_)?(.+)")
_TYPED = re.compile(r"(.+?)(?:_LATE|_late)?_([1-9]\d*)_(?:text|link)\.html")
_DATED = re.compile(r"_(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(?!\d)")
_DATE = re.compile(r"20\d\d(0\d|1[012])[0-3]\d(\d{4}|\d{6})?")
_UPLOADED_AGAIN = re.compile(r"-\d{1,3}$")
_GROUP = re.compile(r"(team|group|section|lab|pair)$", re.IGNORECASE)
_ID_DIGITS = 5
"""A number this long is more likely an id than the end of a group's name."""
_HEADING = re.compile(r"(?P<title>.*?) *\((?P<id>\d+)\)", re.S)


class _Name(NamedTuple):
    """One way to read a file's name."""

    account: Account
    serial: str
    file: str
    is_late: bool


_File = tuple[Node, _Name]


class Canvas(System):
    name = "Canvas"

    def read_download(self, nodes: Sequence[Node]) -> Download:
        files = _read_names(nodes)
        if _only_resembles_canvas(files):
            return Download(rest=list(nodes))
        groups: dict[Account, list[_File]] = defaultdict(list)
        for node, read in files:
            groups[read.account].append((node, read))
        uploads = {}
        for (name, user), own in groups.items():
            attempts = _attempts(own, title=f"anon_{user}" if name == "anon" else name or user)
            people = [] if name == "anon" else [Student(name=name, lms_id=user)]
            uploads[name, user] = Upload(f"canvas {user} {name}", attempts, people)
        download, named = Download(list(uploads.values())), {node.name for node, _ in files}
        for node in nodes:
            typed = _TYPED.fullmatch(node.name)
            if typed and (upload := uploads.get((typed[1], typed[2]))):
                upload.attempts[-1].comment = read_html(node)
            elif node.name not in named:
                download.rest.append(node)
        return download

    def original_name(self, name: str) -> str | None:
        return next((read.file for read in _readings(name)), None)

    def account(self, label: str) -> Account | None:
        return next((read.account for read in _readings(f"{label}_file")), None)

    def is_gradebook(self, headings: Sequence[str], below: Sequence[str]) -> bool:
        keys = {header_key(heading) for heading in headings}
        if "id" in keys and {"section", "sisuserid", "sisloginid"} & keys:
            return True
        has_sis = any(re.search(r"\bSIS\b", heading) for heading in headings[2:4])
        return has_sis and any(map(_HEADING.fullmatch, headings))

    def fixed_places(self, sheet: Sheet) -> dict[str, int]:
        own_id = sheet.find("id")
        places = {"lms_id": 1 if own_id is None else own_id}
        return places | ({"name": 0} if places["lms_id"] == 1 else {})

    def read_column(self, sheet: Sheet, place: int) -> Column:
        heading = sheet.headings[place]
        cell = "" if sheet.points_row is None else sheet.cell(sheet.points_row, place)
        worth = amount(cell) if cell else Worth()
        found = _HEADING.fullmatch(heading)
        title, id_ = (found["title"], found["id"]) if found else (heading, "")
        return Column(place, heading, title, id_, worth, bool(found or worth.points))

    def feedback_place(self, sheet: Sheet, column: Column) -> int | None:
        return None  # Its import takes no comments.


def _readings(name: str) -> list[_Name]:
    """Likeliest first. A group's name may end in numbers, and a file's may start with them."""
    if found := _ANONYMOUS.fullmatch(name):
        late = bool(found[1] or found[2])
        readings = [_Name(Account("anon", found[3]), found[4] or "", found[5], late)]
    else:
        readings = [
            _Name(Account(name[: ids.start()], ids[2]), ids[3], ids[4], bool(ids[1]))
            for ids in _IDS.finditer(name)
            if not name.endswith(("_LATE", "_late"), 0, ids.start())
        ]
    # A date, as in `player_2026_03_06.zip`, looks like two ids. It may run on into the file's name.
    readings = [r for r in readings if not _DATED.search(name, 0, len(name) - len(r.file) + 4)]

    def likelihood(read: _Name) -> tuple[bool, bool, int, bool]:
        digits = min(len(read.account.number), len(read.serial), _ID_DIGITS)
        is_whole_name = not _GROUP.search(read.account.name)
        return read.is_late, not _DATE.fullmatch(read.serial), digits, is_whole_name

    return sorted(readings, key=likelihood, reverse=True)


def _read_names(nodes: Sequence[Node]) -> list[_File]:
    """The names that can be read in only one way settle how the others are."""
    readings = [(node, found) for node in nodes if (found := _readings(node.name))]
    # What a student typed has no attachment id, though a group's number can pass for one.
    accounts = {read.account for _, found in readings for read in found}
    typed = {n.name: Account(*t.groups()) for n in nodes if (t := _TYPED.fullmatch(n.name))}
    readings = [(n, found) for n, found in readings if typed.get(n.name) not in accounts]
    sure = [found[0] for _, found in readings if len(found) == 1]
    known, lengths = {read.account for read in sure}, {len(read.serial) for read in sure}
    # No two files have one attachment id, and those of one assignment are of a length.
    uses = Counter((read.account, read.serial) for _, found in readings for read in found)

    def fit(read: _Name) -> tuple[bool, bool, bool]:
        is_unique = uses[read.account, read.serial] == 1
        return read.account in known, is_unique, len(read.serial) in lengths

    return [(node, max(found, key=fit)) for node, found in readings]


def _only_resembles_canvas(files: Sequence[_File]) -> bool:
    work = [(n, read) for n, read in files if _may_hold_code(n)]
    # The pattern is loose enough to fit a screenshot or a log in one team's folder.
    if not work:
        return True
    # Canvas numbers every file, so `cs_101_3_Aces.zip` and `cs_101_3_Kings.zip` are not its work.
    if len({(read.account, read.serial) for _, read in files}) == 1:
        return len({read.file.rsplit(".", 1)[0] for _, read in work}) > 1
    # Nor are `cs_101_1_uno.zip` and `cs_101_2_uno.zip`: its ids are long, and it marks copies.
    return (
        len({read.account.name for _, read in work}) == 1 < len(work)
        and all(node.is_container and 0 < len(read.serial) < 3 for node, read in work)
        and not any(copy_number(node.stem) for node, _ in files)
    )


def _may_hold_code(node: Node) -> bool:
    return node.is_container or bool(language_of(node.name)) or node.name.lower().endswith(".ipynb")


def _is_a_version(node: Node) -> bool:
    """Whether a number marks a copy, as on code, a written plan or a browser's `w (1).txt`."""
    is_picture = node.name.rpartition(".")[2].lower() in PICTURES
    return _may_hold_code(node) or (
        not is_picture and (plan_rank(node.name) > 1 or "(" in node.stem)
    )


def _first_name(node: Node) -> str:
    """What a file's versions share. The number in `shot 2.png` is the student's, not Canvas's."""
    stem = _UPLOADED_AGAIN.sub("", node.stem)
    if _is_a_version(node) or not copy_number(stem):
        stem = without_copy_marks(stem)
    return stem + node.name[len(node.stem) :]


def _attempts(files: Sequence[_File], title: str) -> list[Attempt]:
    """A file that comes again under a higher number replaces its earlier self, in a new attempt."""
    attempts: list[Attempt] = []
    current: dict[str, Node] = {}
    for node, read in sorted(files, key=lambda file: int(file[1].serial or 0)):
        renamed = replace(node, name=read.file)
        same_file = _first_name(renamed).casefold()
        if not attempts or same_file in current:
            attempts.append(Attempt(node.name.removesuffix(f"_{read.file}"), title, []))
        old = current.get(same_file, renamed)
        # `page-1.png` and `page-2.png` may be two files, so what reads them is left to choose.
        may_be_another = _UPLOADED_AGAIN.search(old.stem) and not _is_a_version(old)
        if may_be_another and old.name != read.file:
            current[old.name] = old
        current[same_file] = renamed
        attempt = attempts[-1]
        attempt.nodes, attempt.serial = list(current.values()), int(read.serial or 0)
        attempt.flagged_late |= read.is_late
    return attempts
