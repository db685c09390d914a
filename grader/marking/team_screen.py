"""What one team's screen shows."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from grader.grading.markbook.entries import CLASS, PointsGiven, Saved
from grader.grading.markbook.groups import NEVER_RAN, group_key
from grader.grading.markbook.sheets import find_member
from grader.grading.marks import fault_key, finding_key, rule_key
from grader.marking import workload
from grader.marking.desk import handle
from grader.marking.edits import has_item, style_findings, worth
from grader.marking.items import SUGGESTED_KINDS
from grader.marking.viewer import Viewer
from grader.report.listing import Line, whole_file
from grader.report.team_view import coverage, nearest_line
from grader.results import Category, Fault, Student, StyleFinding, Team
from grader.results.teams import LineComment
from grader.rubric.items import RubricItem
from grader.text import points

PHRASES_OFFERED = 6
SCREENSHOTS_SHOWN = 12
_SCREENSHOT = re.compile(r"(test|plan|screen|shot|output).*\.(png|jpe?g|gif|webp)$", re.IGNORECASE)


class ItemRow(NamedTuple):
    key: str
    item: RubricItem
    worth: str
    given: bool


class CategoryCard(NamedTuple):
    key: str
    category: Category
    done: bool | None
    """None if it needs no person."""
    section: str
    """The id of the work that it is about."""
    mark: Saved
    items: list[ItemRow]
    can_suggest: bool
    overridden: str
    """What the overrides file does to it, in words."""


class Waiver(NamedTuple):
    key: str
    class_key: str
    for_team: bool
    for_class: bool


class FaultRow(NamedTuple):
    fault: Fault
    waiver: Waiver | None
    group: str
    others: int


class FindingRow(NamedTuple):
    finding: StyleFinding
    waiver: Waiver
    waived: bool
    """By itself or with its rule."""
    anchor: str


class HabitRow(NamedTuple):
    rule: str
    rows: list[FindingRow]
    cost: float
    waiver: Waiver


class CodeFile(NamedTuple):
    path: str
    handle: str
    lines: list[Line]
    findings: dict[int, list[FindingRow]]
    comments: dict[int, dict[str, LineComment]]
    faults: dict[int, Fault]
    coverage: dict[int, bool]
    is_player: bool


class AdjustmentRow(NamedTuple):
    key: str
    given: PointsGiven
    member: Student | None


@dataclass
class TeamScreen:
    viewer: Viewer
    sheet: str

    def __post_init__(self) -> None:
        self.state, self.marking = self.viewer.state, self.viewer.state.marking
        self.real = self.state.teams[self.sheet]
        self.hide = self.viewer.redactor(self.sheet)
        self.team: Team = self.hide(self.real)
        """For showing. Keys come from `real`."""
        self.files = self.marking.teams[self.sheet].readable_files

    def get(self, kind: str, key: str = "") -> Saved:
        return self.marking.get(self.sheet, kind, key)

    def entry(self, kind: str, key: str = "") -> dict[str, Any]:
        return self.viewer.entry(self.sheet, kind, key)

    @cached_property
    def cards(self) -> list[CategoryCard]:
        """Those that a person marks come first."""
        duties, items = workload.duties(self.state, self.sheet), self.marking.items()
        cards = []
        for key, category in self.team.categories.items():
            rows = [
                ItemRow(name, item, worth(item), has_item(self.state, self.sheet, name, item))
                for name, item in items.items()
                if item.category == key
            ]
            sections = {"testing_plan": "plan", "style": "code", "play": "faults"}
            cards.append(
                CategoryCard(
                    key,
                    category,
                    duties.get(key),
                    f"evidence-{key}" if category.evidence else sections.get(category.kind, "code"),
                    self.get("mark", key),
                    rows,
                    not rows and category.kind in SUGGESTED_KINDS,
                    self._overridden(key),
                )
            )
        return sorted(cards, key=lambda card: card.done is None)

    def _overridden(self, key: str) -> str:
        if not (marks := self.marking.facts.overrides.get(self.real.name)):
            return ""
        if key in marks.categories:
            mark = points(marks.categories[key])
            return f"The overrides file sets this to {mark}, and wins over the desk."
        changed = key in marks.category_changes
        return "The overrides file changes this mark, after the desk." if changed else ""

    @property
    def faults(self) -> list[FaultRow]:
        rows = []
        for real, shown in zip(self.real.all_faults, self.team.all_faults, strict=True):
            group = group_key(real)
            waiver = None if real.code in NEVER_RAN else self._waiver(fault_key(real), group)
            others = len(self.state.groups.get(group, {}).keys() - {self.sheet})
            # How to replay it is for the team.
            fault = shown.model_copy(update={"record": None, "snippet": ""})
            rows.append(FaultRow(fault, waiver, group, others))
        return rows

    @cached_property
    def _findings(self) -> list[tuple[str, FindingRow]]:
        rows = []
        for finding in style_findings(self.state, self.sheet):
            own = self._waiver(finding_key(finding), rule_key(finding.rule))
            waived = own.for_team or own.for_class or bool(self.get("waiver", own.class_key).value)
            line = nearest_line(self.files.get(finding.file, ""), finding.line)
            shown = self.hide(finding).model_copy(update={"line": line})
            anchor = f"{handle(finding.file)}-{shown.line}"
            rows.append((finding.file, FindingRow(shown, own, waived, anchor)))
        return rows

    @property
    def habits(self) -> list[HabitRow]:
        possible = sum(c.possible for c in self.real.categories.values() if c.kind == "style")
        by_rule = defaultdict(list)
        for _, row in self._findings:
            by_rule[row.finding.rule].append(row)
        return [
            HabitRow(
                rule,
                rows,
                possible * sum(row.finding.cost for row in rows if not row.waived),
                self._waiver(rule_key(rule), rule_key(rule)),
            )
            for rule, rows in by_rule.items()
        ]

    @cached_property
    def line_comments(self) -> dict[str, LineComment]:
        return self.marking.line_comments(self.sheet)

    @property
    def code(self) -> list[CodeFile]:
        files = []
        for path, text in self.files.items():
            findings: dict[int, list[FindingRow]] = {}
            for row in (row for file, row in self._findings if file == path):
                findings.setdefault(row.finding.line, []).append(row)
            comments: dict[int, dict[str, LineComment]] = {}
            for key, comment in self.line_comments.items():
                if comment.file == path:
                    comments.setdefault(comment.line, {})[key] = comment
            faults = {
                place.line: shown
                for real, shown in zip(self.real.all_faults, self.team.all_faults, strict=True)
                for place in real.trace[: None if real.code == "compile_error" else 1]
                if place.file == path
            }
            lines = whole_file(path, self.hide(text), [*findings, *comments, *faults])
            is_player = path in self.marking.teams[self.sheet].team.sources
            marks = findings, comments, faults, coverage(self.real, path)
            files.append(CodeFile(self.hide(path), handle(path), lines, *marks, is_player))
        return files

    @property
    def adjustments(self) -> list[AdjustmentRow]:
        return [
            AdjustmentRow(key, each, each.member and find_member(self.real.members, each.member))
            for key, each in self.marking.values(self.sheet, "adjustment").items()
        ]

    @property
    def other_adjustments(self) -> list[Any]:
        """Those that are not made on this screen, such as the late penalty."""
        own = Counter(
            (row.given.text, row.given.points) for row in self.adjustments if not row.given.member
        )
        rest = []
        for real, shown in zip(self.real.adjustments, self.team.adjustments, strict=True):
            own[real.reason, real.points] -= 1
            if own[real.reason, real.points] < 0:
                rest.append(shown)
        return rest

    @property
    def phrases(self) -> list[str]:
        """The line comments that the class has been given most."""
        notes = (self.marking.values(sheet, "line").values() for sheet in self.state.teams)
        used = Counter(note.text for each in notes for note in each)
        return [text for text, _ in used.most_common(PHRASES_OFFERED)]

    @property
    def plan_blocks(self) -> list[str | list[list[str]]]:
        """The plan's text, with the tables of a document as tables again."""
        plan = self.team.testing_plan
        if not plan or not plan.text or self.plan_is_plain:
            return [plan.text] if plan and plan.text else []
        blocks: list[str | list[list[str]]] = []
        for is_table, group in groupby(plan.text.split("\n"), lambda line: " | " in line):
            lines = list(group)
            blocks.append([row.split(" | ") for row in lines] if is_table else "\n".join(lines))
        return [block for block in blocks if not isinstance(block, str) or block.strip()]

    @property
    def screenshots(self) -> list[str]:
        """Pictures that belong with the plan, of which intake takes only one file."""
        found = [path for path in self.real.unused if _SCREENSHOT.search(path)]
        return sorted(found, key=lambda path: (len(path), path))[:SCREENSHOTS_SHOWN]

    @property
    def plan_is_plain(self) -> bool:
        plan = self.real.testing_plan
        return bool(plan and re.search(r"\.(txt|md|csv|log)$", plan.file or "", re.IGNORECASE))

    def _waiver(self, key: str, class_key: str) -> Waiver:
        for_class = self.marking.get(CLASS, "waiver", class_key).value is not None
        return Waiver(key, class_key, self.get("waiver", key).value is not None, for_class)
