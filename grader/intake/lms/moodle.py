"""Moodle: `<name>_<number>_assignsubmission_file`, the grading worksheet and the gradebook.

The number is a participant's or a group's, and nothing in a download says which. So it finds a
row only where the name beside it agrees.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from grader.files import safe_name
from grader.intake.archives.unpack import unpack
from grader.intake.identity import describe, name_words, run_together, spellings
from grader.intake.lms.markup import read_html
from grader.intake.lms.system import Column, Named, Sheet, System, handed_in
from grader.intake.lms.worth import IN_PERCENT, Worth, number
from grader.intake.uploads import Attempt, Upload
from grader.results import Student
from grader.tables import header_key

_HEADING = re.compile(
    r"(?:[^:]+: )?(?P<title>.*?) *\((?P<display>Real|Percentage|Letter|Feedback)\)", re.I
)
_PARTICIPANT = (
    r"(?:participante?|partecipante|teilnehmer(?:in)?|deelnemer|delta[gk]are|delta[gk]er|"
    r"uczestnik|osallistuja|ucastnik|участник|参加者|参与者)"
)
_GROUP = "groupe?|gruppe|grupp?[oa]|groep|grupp|ryhmä|skupina"


class Moodle(System):
    name = "Moodle"
    pattern = re.compile(
        r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_"
        r"(file|onlinetext|comments)(?:_(?P<file>.*))?"
    )
    comments_are_html = True

    def read_uploads(self, named: Sequence[Named]) -> list[Upload]:
        uploads: dict[str, Upload] = {}
        for node, found in named:
            name, number, plugin, file_name = found.groups()
            label = f"{name}_{number}_assignsubmission_file"
            if label not in uploads:
                attempts, people = [Attempt(label, name, [])], [Student(name=name, lms_id=number)]
                key = f"moodle {number} {name}"
                uploads[label] = Upload(key, attempts, people, ids_are_local=True)
                uploads[label].is_anonymous = _is_anonymous(name)
            (attempt,) = uploads[label].attempts
            files = handed_in(node, file_name)
            attempt.nodes += files
            if plugin == "onlinetext":
                typed = [read_html(file) for file in files if file.name.endswith(".html")]
                attempt.comment = "\n".join(filter(None, [attempt.comment, *typed]))
        return _once_for_each_group(list(uploads.values()))

    def is_gradebook(self, headings: Sequence[str], below: Sequence[str]) -> bool:
        keys = {header_key(heading) for heading in headings}
        is_export = "idnumber" in keys or any(map(_HEADING.fullmatch, headings))
        is_worksheet = {"identifier", "maximumgrade"} <= keys or any(map(participant, below[:1]))
        return is_export or is_worksheet

    def fixed_places(self, sheet: Sheet) -> dict[str, int]:
        place = sheet.find("identifier")
        if place is not None:
            return {"lms_id": place}
        rows = sheet.table.rows[sheet.header + 1 :]
        return {"lms_id": 0} if any(row and participant(row[0]) for row in rows[:1]) else {}

    def read_student(self, cells: Mapping[str, str]) -> Student:
        number = re.sub(r"^\D*", "", cells.get("lms_id", ""))
        return super().read_student({**cells, "lms_id": number})

    def read_column(self, sheet: Sheet, place: int) -> Column:
        heading = sheet.headings[place]
        if "lms_id" in sheet.places and (worksheet := _worksheet_grade(sheet)):
            return worksheet if worksheet.place == place else Column(place, heading, heading)
        found = _HEADING.fullmatch(heading)
        if not found:
            return super().read_column(sheet, place)
        display = found["display"].lower()
        worth = {"real": Worth(), "percentage": IN_PERCENT}.get(display, Worth(unclear=display))
        for_marks = display == "real" and not found["title"].lower().endswith(" total")
        return Column(place, heading, found["title"], "", worth, for_marks)

    def identify(self, member: Student, labels: Sequence[str], sheet: Sheet) -> list[Student]:
        if sheet.system is not self:
            return super().identify(member, labels, sheet)
        senders = {a.number: a.name for label in labels if (a := self.account(label))}
        name = senders.get(member.lms_id, member.name)
        unnumbered = member.model_copy(update={"lms_id": ""})
        if not member.lms_id:
            return [member]
        if senders and (group := _group(sheet, name)):
            is_the_group = member == Student(name=name, lms_id=member.lms_id)
            return group if is_the_group else [unnumbered]
        row = next((p for p in sheet.people.values() if p.lms_id == member.lms_id), None)
        if _is_anonymous(name):
            return [member.model_copy(update={"name": ""}) if member.name == name else member]
        if row and _is_name_of(name, row):
            return [member]
        if member.lms_id not in senders or "lms_id" not in sheet.places:
            return [unnumbered]
        holder = f"is that of {describe(row)}" if row else "is no participant's"
        doubt = (
            f"Its folder is named `{name}`, but the number {member.lms_id} {holder}. Check that "
            "this is the assignment's own worksheet. If the folder is a group's, keep the "
            "worksheet's `Group` column, or grade with a --roster."
        )
        return [unnumbered.model_copy(update={"doubt": doubt})]

    def feedback_place(self, sheet: Sheet, column: Column) -> int | None:
        if "lms_id" in sheet.places:
            return sheet.find("feedback.*|.*feedback", column.place)
        return sheet.find(header_key(re.sub(r"\([^()]*\)$", "", column.heading)) + "feedback")

    def feedback_file(self, row: Student) -> str | None:
        """The form of name that "Upload multiple feedback files in a zip" sorts by."""
        name = safe_name(row.name or "Participant").replace("_", " ")
        is_numbered = row.lms_id.isdecimal()
        return f"{name}_{row.lms_id}_assignsubmission_file_feedback" if is_numbered else None


def participant(cell: str) -> str:
    """The number in a worksheet's `Participant 31`."""
    found = re.fullmatch(rf"{_PARTICIPANT}(\d+)", run_together(cell))
    return found[1] if found else ""


def _is_anonymous(name: str) -> bool:
    return bool(re.fullmatch(_PARTICIPANT, run_together(name.rpartition("-")[2])))


def _once_for_each_group(uploads: Sequence[Upload]) -> list[Upload]:
    """Before 4.1, Moodle repeats a group's files in a folder `<group>-<name>` for each member."""
    is_by_group = all("-" in upload.attempts[0].title for upload in uploads)
    starting: dict[str, list[Upload]] = defaultdict(list)
    for upload in uploads:
        title = upload.attempts[0].title
        for dash in re.finditer("-", title if is_by_group else ""):
            starting[title[: dash.start()]].append(upload)
        if re.search(r"\d", title):  # A person's name has no digit, so this one is a group's.
            starting[title].append(upload)
    digests: dict[str, str] = {}
    repeats: set[str] = set()
    merged: set[str] = set()
    for group in sorted(starting, key=len, reverse=True):
        first, *others = members = starting[group]
        if not others or any(upload.key in merged for upload in members):
            continue
        for upload in members:
            if upload.key not in digests:
                digests[upload.key] = unpack(upload.attempts[0].nodes).digest
        if all(digests[upload.key] == digests[first.key] for upload in others):
            first.attempts[0].title = group
            first.people = [upload.people[0] for upload in members]
            for person in first.people:
                person.name = person.name[len(group) + 1 :].strip() or group
            merged |= {upload.key for upload in members}
            repeats |= {upload.key for upload in others}
    return [upload for upload in uploads if upload.key not in repeats]


def _worksheet_grade(sheet: Sheet) -> Column | None:
    """The worksheet's one column for marks, which the maximum or a scale follows."""
    most, grade = sheet.find("maximumgrade"), sheet.find("grade")
    if grade is None and (row := next(iter(sheet.people), None)) is not None:
        filled = [p for p in range(2, len(sheet.headings)) if number(sheet.cell(row, p))]
        filled = [p for p in filled if p not in sheet.places.values()]
        most = next((p for p in reversed(filled) if sheet.worth_in(p).points), None)
        grade = most and most - 1
    if grade is None:
        return None
    scale = Worth() if sheet.find("scale") is None else Worth(unclear="a scale")
    worth = scale if most is None else sheet.worth_in(most)
    return Column(grade, sheet.headings[grade], sheet.headings[grade], "", worth, True)


def _group(sheet: Sheet, name: str) -> list[Student]:
    """The members of the group that a folder is named after. Moodle drops some punctuation."""
    place = sheet.find(_GROUP)
    if place is None:
        return []
    groups = {row: sheet.cell(row, place) for row in sheet.people}
    fitting = {group for group in set(groups.values()) if name_words(group) == name_words(name)}
    fitting = fitting or {g for g in set(groups.values()) if header_key(g) == header_key(name)}
    # Several are told apart only by an exact name, and `_` is written as a space.
    if len(fitting) > 1:
        fitting = {group for group in fitting if group.replace("_", " ") == name}
    is_sure = len(fitting) == 1 and "" not in fitting
    return [sheet.people[row] for row, group in groups.items() if is_sure and group in fitting]


def _is_name_of(name: str, row: Student) -> bool:
    """A folder's name may put a group or a username before the participant's."""
    words = name_words(name)
    tails = {"".join(words[start:]) for start in range(len(words))}
    return not spellings(row.name).isdisjoint(tails | spellings(name))
