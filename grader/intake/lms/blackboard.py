"""Blackboard Original: `<Assignment>_<user>_attempt_<time>_<file>`, and the Grade Center."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

from grader.intake.identity import fold
from grader.intake.lms.markup import read_note
from grader.intake.lms.system import CALCULATED, Column, Named, Sheet, System
from grader.intake.lms.worth import IN_PERCENT, NUMBER, PERCENT, Worth, amount
from grader.intake.uploads import Attempt, Upload
from grader.results import Student
from grader.rubric.deadline import parse_time
from grader.tables import header_key

_FILE = re.compile(r"([^_]*_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.IGNORECASE)
_COLON = "[:\uff1a]"
_FILE_NAMES = re.compile(
    rf"^[ \t]+[^:\uff1a\n]+{_COLON} *(.+)\n(?=[^:\uff1a\n]+{_COLON} *(.+))", re.M
)
_RECEIPTS_OWN = re.compile(
    r"^(Submission Field:|Comments:|There (is|are) no student .* for this assignment\.?)$", re.M
)
_HEADING = re.compile(r"(?P<title>.*?) *(?:\[(?P<worth>[^\[\]]*)\])? *\| *(?P<id>\d+)", re.S)
_WORTH = re.compile(
    rf"(?:[^:\uff1a\d]*{_COLON})?\s*(?P<up_to>\D*?)\s*(?P<points>{NUMBER})\s*(?P<display>\D*)"
)
_SCORE = re.compile(
    r"|score|points?|pts|punktzahl|punkte|ergebnis|puntuaci.n|pontua..o|punteggio|po.ng|puan|"
    r"wynik|分数|スコア|점수",
    re.IGNORECASE,
)


class Blackboard(System):
    name = "Blackboard"
    pattern = _FILE
    comments_are_html = True
    added_column_note = (
        " Blackboard makes a new column a text column worth nothing. For it to count, create "
        "a column of that name there first and download the gradebook again."
    )

    def read_uploads(self, named: Sequence[Named]) -> list[Upload]:
        groups: dict[str, dict[str, list[Named]]] = defaultdict(dict)
        for node, found in named:
            groups[found[1]].setdefault(found[2], []).append((node, found))
        uploads = [Upload(f"blackboard {tagged}", [], [Student()], tagged) for tagged in groups]
        for upload in uploads:
            for stamp, files in groups[upload.tagged].items():
                _add_attempt(upload, stamp, files)
        _fill_in_usernames(uploads)
        return uploads

    def is_gradebook(self, headings: Sequence[str], below: Sequence[str]) -> bool:
        return any(header_key(h) == "lastaccess" or _HEADING.fullmatch(h) for h in headings)

    def read_column(self, sheet: Sheet, place: int) -> Column:
        heading = sheet.headings[place]
        found = _HEADING.fullmatch(heading)
        if not found:  # Without its id, Blackboard would make a new text column of it.
            return super().read_column(sheet, place)._replace(for_marks=False)
        words = (found["worth"] or "").strip()
        stated = _WORTH.fullmatch(words)
        worth = Worth(unclear=words)
        if stated and PERCENT.fullmatch(stated["display"]):
            worth = IN_PERCENT
        elif stated and (_SCORE.fullmatch(stated["display"]) or stated["points"] == "0"):
            worth = amount(stated["points"])
        # Only a calculated column has words, such as "up to", between its colon and its points.
        calculated = (stated and stated["up_to"] and re.search(_COLON, words)) or "up to" in words
        for_marks = not (calculated or CALCULATED.fullmatch(found["title"]))
        return Column(place, heading, found["title"], found["id"], worth, for_marks)

    def identify(self, member: Student, labels: Sequence[str], sheet: Sheet) -> list[Student]:
        """With no receipt, a username was cut from a file's name, and may start earlier."""
        files = [_FILE.fullmatch(f"{label}.txt") for label in labels] if not member.name else []
        tagged = next((f[1] for f in files if f and f[1].endswith(f"_{member.username}")), "")
        starts = [len(c.title) + 1 for c in sheet.columns if tagged.startswith(f"{c.title}_")]
        if tagged and not starts:
            known = {fold(person.username) for person in sheet.people.values()}
            starts = [n + 1 for n, c in enumerate(tagged) if c == "_"]
            starts = [start for start in starts if fold(tagged[start:]) in known][:1]
        username = tagged[max(starts) :] if starts else ""
        if len(username) > len(member.username):
            return [member.model_copy(update={"username": username})]
        return [member]

    def feedback_place(self, sheet: Sheet, column: Column) -> int | None:
        """A download of one column with its comments has one, after that column."""
        place = sheet.find("feedbackto(learner|user|student)", column.place)
        between = sheet.headings[column.place + 1 : place]
        return None if any(map(_HEADING.fullmatch, between)) else place


@dataclass
class _Receipt:
    name: str = ""
    username: str = ""
    date: str = ""
    comment: str = ""
    originals: dict[str, str] = field(default_factory=dict)
    """The student's name for each file, by the name that it has in the download."""


def _add_attempt(upload: Upload, stamp: str, files: Sequence[Named]) -> None:
    attempt = Attempt(f"{upload.tagged}_attempt_{stamp}", "", [])
    with suppress(ValueError):
        attempt.time = parse_time("{}-{}-{} {}:{}:{}".format(*stamp.split("-")))
    receipt = _Receipt()
    for node, found in files:
        if not found["file"]:
            receipt = _read_receipt(read_note(node), upload.tagged)
            attempt.unused[node.name] = "Blackboard's receipt."
    attempt.time_text, attempt.comment = receipt.date, receipt.comment
    attempt.nodes = [
        replace(node, name=receipt.originals.get(node.name) or found["file"])
        for node, found in files
        if found["file"]
    ]
    if receipt.username:
        upload.people = [Student(name=receipt.name, username=receipt.username)]
    upload.attempts.append(attempt)


def _read_receipt(text: str, tagged: str) -> _Receipt:
    # The labels are in the site's language, and the student writes all that lies between
    # the head and the last heading, which is that of the files.
    head = [re.split(_COLON, line, maxsplit=1)[-1].strip() for line in text.split("\n")[:3]]
    receipt = _Receipt(date=head[-1])
    name, _, username = head[0].removesuffix(")").rpartition("(")
    if username and tagged.casefold().endswith(f"_{username.casefold()}"):
        receipt.name, receipt.username = name.strip(), username
    headings = list(re.finditer(rf"^\S.*{_COLON} *$", text, re.MULTILINE))
    end = len(text)
    if headings and headings[-1].group() != "Comments:":
        end = headings[-1].start()
    for original, stored in _FILE_NAMES.findall(text, end):
        receipt.originals[stored.strip()] = re.split(r"[/\\]", original.strip())[-1]
    written = text[headings[0].start() : end] if headings else ""
    receipt.comment = re.sub(r"\n{3,}", "\n\n", _RECEIPTS_OWN.sub("", written)).strip()
    return receipt


def _fill_in_usernames(uploads: Sequence[Upload]) -> None:
    """Both halves of `<Assignment>_<user>` may hold `_`, but classmates share the first."""
    assignments = [u.tagged[: -len(name)] for u in uploads if (name := u.people[0].username)]
    columns = zip(*(upload.tagged.split("_")[:-1] for upload in uploads), strict=False)
    shared = takewhile(lambda column: len(set(column)) == 1, columns)
    assignments.append("".join(f"{column[0]}_" for column in shared))
    for upload in uploads:
        person = upload.people[0]
        if person.username:
            upload.tagged = ""
        else:
            start = next((a for a in assignments if a and upload.tagged.startswith(a)), None)
            person.username = upload.tagged[len(start) :] if start else upload.tagged.split("_")[-1]
        for attempt in upload.attempts:
            attempt.title = person.username
