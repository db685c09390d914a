"""Sakai: `<Last, First>(<id>)/Submission attachment(s)/<file>`, and the gradebook's export."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from grader.intake.archives.tree import Node, inside
from grader.intake.lms.markup import read_html, read_note
from grader.intake.lms.system import Column, Download, Sheet, System, handed_in
from grader.intake.uploads import Attempt, Upload
from grader.results import Student
from grader.rubric.deadline import parse_time
from grader.tables import header_key

_OWNER = re.compile(r"(?P<label>(?P<name>.+?) ?\((?P<id>[^()]+)\))(?:_(?P<file>.+))?")
_WORK = re.compile(r"Submission attachment\(s\)(?:_(.+))?", re.IGNORECASE)
_FEEDBACK = re.compile("feedback|retroaliment|r.troaction|coment|comment", re.IGNORECASE)
_TIMESTAMP = "timestamp.txt"


class Sakai(System):
    name = "Sakai"

    def read_download(self, nodes: Sequence[Node]) -> Download:
        owners: dict[str, list[Node]] = defaultdict(list)
        files: dict[str, list[Node]] = defaultdict(list)
        for node in nodes:
            if found := _owner(node.name):
                owners[found["label"]].append(node)
                files[found["label"]] += handed_in(node, found["file"])
        download = Download()
        taken: set[str] = set()
        sure = {label for label, own in files.items() if any(map(_is_sakais, own))}
        for label, own in files.items() if sure else ():
            if label in sure or all(map(_is_staffs, own)):
                taken |= {node.name for node in owners[label]}
                upload = _upload(label, own)
                if upload.attempts[0].nodes or upload.attempts[0].time:
                    download.uploads.append(upload)
                else:
                    download.unused[label] = "Sakai's folder for somebody who handed in nothing."
        download.rest = [node for node in nodes if node.name not in taken]
        return download

    def original_name(self, name: str) -> str | None:
        found = _owner(name)
        return work[1] if found and (work := _WORK.fullmatch(found["file"] or "")) else None

    def is_gradebook(self, headings: Sequence[str], below: Sequence[str]) -> bool:
        has_points = any(re.search(r"\[[\d.,]+\]$", heading) for heading in headings)
        has_comments = any(heading.startswith("* ") for heading in headings)
        return has_points and (has_comments or header_key(headings[0]) == "studentid")

    def fixed_places(self, sheet: Sheet) -> dict[str, int]:
        return {"id": 0} if sheet.find("studentid|username") is None else {}

    def read_column(self, sheet: Sheet, place: int) -> Column:
        column = super().read_column(sheet, place)
        # `*` marks comments, and `#` what an import ignores.
        is_item = column.for_marks and not column.heading.startswith(("*", "#"))
        return column._replace(for_marks=is_item)

    def feedback_place(self, sheet: Sheet, column: Column) -> int | None:
        titles = [h[1:].strip() if h.startswith("*") else None for h in sheet.headings]
        return titles.index(column.title) if column.title in titles else None


def _owner(name: str) -> re.Match[str] | None:
    return _OWNER.fullmatch(name) if "(" in name else None


def _is_sakais(node: Node) -> bool:
    return node.name == _TIMESTAMP or bool(_WORK.fullmatch(node.name))


def _is_staffs(node: Node) -> bool:
    """All that lies in the folder of somebody who handed in nothing."""
    return bool(_FEEDBACK.match(node.name))


def _upload(label: str, nodes: Sequence[Node]) -> Upload:
    found = _OWNER.fullmatch(label)
    assert found
    name = re.sub(r".*_(?=.*,)", "", found["name"])  # A flat name may start with the assignment.
    attempt = Attempt(label, name, [])
    is_english = any(_WORK.fullmatch(node.name) for node in nodes)
    for node in nodes:
        if work := _WORK.fullmatch(node.name):
            attempt.nodes += handed_in(node, work[1])
        elif node.name == _TIMESTAMP:
            digits = re.match(r"\s*(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)", read_note(node))
            with suppress(ValueError):
                parts = digits.groups() if digits else [""] * 6
                attempt.time = parse_time("{}-{}-{} {}:{}:{} UTC".format(*parts))
        elif node.name.endswith("submissionText.html"):
            attempt.comment = read_html(node)
        elif is_english or _FEEDBACK.search(node.name):
            attempt.unused[node.name] = "Sakai's own, or the staff's."
        else:
            attempt.nodes += inside(node)
    person = Student(name=name, username=found["id"], id=found["id"])
    return Upload(f"sakai {found['id']}", [attempt], [person])
