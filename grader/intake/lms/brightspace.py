"""Brightspace: `<user id>-<folder id> - <Name> - <Mar 6, 2026 959 AM>`, and the grades export."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from grader.intake.archives.tree import Node
from grader.intake.lms.system import Column, Download, Named, Sheet, System, handed_in
from grader.intake.lms.worth import Worth, amount
from grader.intake.uploads import Attempt, Upload
from grader.results import Student
from grader.rubric.deadline import MONTHS, parse_time
from grader.tables import header_key

_NAME = re.compile(
    r"(?P<label>(?P<number>\d+)-\d+ ?- (?P<name>.+?) ?- "
    r"(?P<date>[^-]{3,24}20\d\d|20\d\d-\d\d-\d\d),?\s+(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)"
    r"\s?(?P<half>[AaPp]\.?[Mm]\.?)?(?: \(\d+\))?)(?: ?- (?P<file>.+))?"
)
_USERNAME = re.compile(r"[a-z\d][a-z\d._@-]*|[A-Za-z]{1,3}\d{4,}|\S+@\S+")
_HEADING = re.compile(
    r"(?P<title>.*?) *(?P<kind>Points Grade|Weighted Grade|Scheme Symbol|Grade Symbol|Text Grade|"
    r"(?:Subtotal |Final Grade )(?:Numerator|Denominator))? *(?:<(?P<details>[^<>]*)>)?",
    re.IGNORECASE | re.S,
)
_END = "endoflineindicator"


class Brightspace(System):
    name = "Brightspace"
    pattern = _NAME

    def read_download(self, nodes: Sequence[Node]) -> Download:
        download = super().read_download(nodes)
        if download.uploads and any(node.name == "index.html" for node in nodes):
            download.rest = [node for node in download.rest if node.name != "index.html"]
            download.unused["index.html"] = "Brightspace's list of the download."
        return download

    def read_uploads(self, named: Sequence[Named]) -> list[Upload]:
        uploads: dict[str, Upload] = {}
        for node, found in named:
            key = f"brightspace {found['number']}"
            upload = uploads.setdefault(key, Upload(key, [], may_be_group=True))
            title, person = _sender(found)
            if person not in upload.people:
                upload.people.append(person)
            attempt = next((a for a in upload.attempts if a.label == found["label"]), None)
            if attempt is None:
                attempt = Attempt(found["label"], title, [], time=_time(found))
                upload.attempts.append(attempt)
            attempt.nodes += handed_in(node, found["file"])
        return list(uploads.values())

    def is_gradebook(self, headings: Sequence[str], below: Sequence[str]) -> bool:
        keys = {header_key(heading) for heading in headings}
        return bool(keys & {_END, "orgdefinedid"}) or any("MaxPoints:" in h for h in headings)

    def read_student(self, cells: Mapping[str, str]) -> Student:
        return super().read_student({kind: c.removeprefix("#") for kind, c in cells.items()})

    def read_column(self, sheet: Sheet, place: int) -> Column:
        heading = sheet.headings[place]
        found = _HEADING.fullmatch(heading)
        assert found  # since all but the title is optional
        kind, details = (found["kind"] or "").lower(), found["details"] or ""
        most = re.match(r"Numeric\s+MaxPoints: ?(\S+)", details, re.IGNORECASE)
        if kind != "points grade" or (details and not most):
            # A heading in another language does not show whether it takes points or their weight.
            worth = Worth(unclear=heading.removeprefix(found["title"]).strip())
        else:
            worth = amount(most[1]) if most else Worth()
        for_marks = kind == "points grade" or bool(details and not kind)
        return Column(place, heading, found["title"], "", worth, for_marks)

    def feedback_place(self, sheet: Sheet, column: Column) -> int | None:
        return None  # Its import takes no comments.

    def new_column(self, sheet: Sheet, title: str) -> Column:
        """Every line must still end with its `#`."""
        added = super().new_column(sheet, f"{title} Points Grade")
        return added._replace(place=sheet.find(_END) or added.place)


def _sender(found: re.Match[str]) -> tuple[str, Student]:
    """The attempt's title and its author. A username or a group may stand beside the name."""
    fields = found["name"].split(" - ")
    # A group's name comes first, and may look like a username. A person's has a space.
    usernames = [field for field in fields if fields[1:] and _USERNAME.fullmatch(field)]
    usernames += [last for last in fields[1:][-1:] if last.isascii() and " " not in last]
    username = usernames[-1] if usernames else ""
    *group, name = [field for field in fields if field != username] or [username]
    # The number of a group's folder is the group's.
    person = Student(name=name, username=username, lms_id="" if group else found["number"])
    return " - ".join(group) or name, person


def _time(found: re.Match[str]) -> datetime | None:
    date = found["date"]
    with suppress(ValueError):
        if month := re.search(r"[^\W\d]{3}", date):
            day, year = re.findall(r"\d+", date)
            date = f"{year}-{MONTHS.index(month.group().lower()) + 1}-{day}"
        # The seconds are not given, so the student gets the earliest.
        return parse_time(f"{date} {found['hour']}:{found['minute']}:00 {found['half'] or ''}")
    return None
