"""One team's grade."""

import re
from typing import Literal

from pydantic import BaseModel, model_validator

from grader.results.faults import Fault, Part
from grader.results.people import Lateness, Student
from grader.results.reviews import Evidence, PlanReview, StyleFinding
from grader.text import plain_words, points

CategoryKind = Literal["play", "style", "testing_plan", "manual", "tests", "strength", "project"]
_IDENTIFYING = {"name", "username", "id", "email", "lms_id"}
# As stored runs have them, whatever the wording becomes.
_ONCE_SET = re.compile(r"(.*) (?:set to|confirmed at) (\d+(?:\.\d+)?)")
_ONCE_CHANGED = re.compile(r" adjusted from \S+ to \S+$| has no mark yet, ")


class Adjustment(BaseModel):
    reason: str
    points: float
    by_marker: bool = False
    """A person gave it, and not a rule such as the late penalty."""


class MemberAdjustment(Adjustment):
    """For one member alone. It is kept off the team's page."""

    member: Student


class LineComment(BaseModel):
    file: str
    line: int
    """0 if the line is gone from a resubmission."""
    text: str
    code: str = ""
    """The line that it was written on."""

    @property
    def place(self) -> str:
        return f"{self.file}, " + (f"line {self.line}" if self.line else "an earlier version")


class RepairedCopy(BaseModel):
    """A marker repaired a copy of the code, and that copy was graded."""

    diff: str
    reason: str = ""
    penalty: float = 0


class Category(BaseModel):
    earned: float | None
    """None for a manual mark that is not yet given."""
    possible: float
    title: str = ""
    kind: CategoryKind = "play"
    provisional: bool = False
    computed: float | None = None
    """The grader's own mark, where an override replaced it."""
    marked: bool = False
    """A person gave, changed or confirmed the mark."""
    changes: list[Adjustment] = []
    """What people added and took away. `earned` includes it."""
    note: str = ""
    parts: list[Part] = []
    evidence: list[Evidence] = []
    coverage: dict[str, dict[int, bool]] = {}


class AppliedOverride(BaseModel):
    comment: str = ""
    changes: list[str] = []
    """In words for the team."""
    marks: dict[str, float] = {}
    """Those that were set outright, by category."""
    total: float | None = None
    decisions: list[str] = []
    """Those of `changes` that are no mark: waivers, and choices such as the attempt."""
    stale: bool = False
    """The submission has changed since the override was written."""


class Team(BaseModel):
    name: str
    status: Literal["graded", "not_graded"] = "graded"
    score: float | None = None
    possible: float = 100
    reason: str = ""
    """Why it is `not_graded`, with the fix."""
    language: str | None = None
    origin: str = ""
    digest: str = ""
    members: list[Student] = []
    categories: dict[str, Category] = {}
    adjustments: list[Adjustment] = []
    extra_credit: float = 0
    """Percent of the semester grade, apart from the score."""
    score_without_main: float | None = None
    """For the instructor, where only `main()` failed to compile."""
    faults: list[Fault] = []
    tournament_faults: list[Fault] = []
    games_checked: int = 0
    decisions_checked: int = 0
    style: list[StyleFinding] = []
    testing_plan: PlanReview | None = None
    sources: dict[str, str] = {}
    notes: list[str] = []
    repairs: list[str] = []
    unused: dict[str, str] = {}
    attempts: list[str] = []
    """Every attempt found, oldest first; `origin` is the one graded."""
    lateness: Lateness | None = None
    override: AppliedOverride | None = None
    """Everything that people decided, from the marking desk and the overrides file."""
    line_comments: list[LineComment] = []
    member_adjustments: list[MemberAdjustment] = []
    repaired_copy: RepairedCopy | None = None
    """`sources`, `digest` and `lateness` are still the original's."""
    lms_comment: str = ""
    """What the student wrote when handing in."""

    @model_validator(mode="after")
    def _from_words(self) -> "Team":
        """Earlier releases stored what people decided only as the override's `changes`."""
        if not (override := self.override) or "marks" in override.model_fields_set:
            return self
        keys = {category.title or key: key for key, category in self.categories.items()}
        override.marks = {}
        for line in override.changes:
            found = _ONCE_SET.match(line)
            if found and found[1] in keys:
                override.marks[keys[found[1]]] = float(found[2])
            elif found and found[1] == "Total":
                override.total = float(found[2])
            elif not _ONCE_CHANGED.search(line):
                override.decisions.append(line)
        for fault in self.all_faults:
            said = f"Waived: {fault.title or plain_words(fault.code)}"
            fault.waived = not fault.cost and said in override.changes
        return self

    @property
    def feedback(self) -> str:
        """What its markers wrote for the whole team, as plain text."""
        given = [change for category in self.categories.values() for change in category.changes]
        given += [adjustment for adjustment in self.adjustments if adjustment.by_marker]
        lines = [self.override.comment if self.override else "", *map(_line, given)]
        lines += [f"{each.place}: {each.text}" for each in self.line_comments]
        return "\n".join(filter(None, lines))

    def feedback_for(self, member: Student) -> str:
        """`feedback`, with what is for this one of `members` alone."""
        return "\n".join(filter(None, [self.feedback, *map(_line, self.adjustments_of(member))]))

    def score_of(self, member: Student) -> float | None:
        """The score of one of `members`."""
        if self.score is None:
            return None
        own = sum(each.points for each in self.adjustments_of(member))
        return round(max(self.score + own, 0), 2)

    def adjustments_of(self, member: Student) -> list[MemberAdjustment]:
        """Those for this one of `members` alone."""
        who = member.model_dump(include=_IDENTIFYING)
        given = self.member_adjustments
        return [each for each in given if each.member.model_dump(include=_IDENTIFYING) == who]

    @property
    def all_faults(self) -> list[Fault]:
        """In the order that pages and `grader replay --fault` number them."""
        return self.faults + self.tournament_faults

    @property
    def provisional_marks(self) -> list[str]:
        """The ids of the categories whose mark is only the grader's estimate."""
        counted = self._counted_categories()
        return [key for key, c in counted.items() if c.provisional and c.earned is not None]

    @property
    def missing_marks(self) -> list[str]:
        """The ids of the categories that wait for the instructor, and count as 0 until then."""
        return [key for key, c in self._counted_categories().items() if c.earned is None]

    def _counted_categories(self) -> dict[str, Category]:
        if self.status != "graded":
            return {}
        return {key: category for key, category in self.categories.items() if category.possible}

    def add_up(self) -> None:
        """Set the score from the categories and adjustments."""
        total = sum(category.earned or 0 for category in self.categories.values())
        total += sum(adjustment.points for adjustment in self.adjustments)
        self.score = round(max(total, 0), 2) if self.status == "graded" else None


def _line(adjustment: Adjustment) -> str:
    amount = f" ({'+' if adjustment.points > 0 else '-'}{points(abs(adjustment.points))})"
    return adjustment.reason + (amount if adjustment.points else "")
