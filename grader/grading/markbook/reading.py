"""A markbook's entries, read against today's facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

from grader.grading.facts import Facts, TeamFacts
from grader.grading.keys import inputs_digest
from grader.grading.markbook.entries import (
    CLASS,
    NOT_MARKS,
    Address,
    LineNote,
    PairDecision,
    Repair,
    Saved,
)
from grader.grading.markbook.groups import NEVER_RAN, faults_of, group_key
from grader.grading.markbook.sheets import TeamIdentity, find_member, identities, match_sheets
from grader.grading.markbook.store import Markbook
from grader.grading.marks import TeamMarks, fault_key, rule_key
from grader.results import Adjustment, Run, SimilarPair
from grader.results.teams import LineComment, MemberAdjustment, RepairedCopy
from grader.rubric import Rubric
from grader.rubric.items import RubricItem
from grader.text import plain_words


def repair_settings(rubric: Rubric) -> str:
    """A digest of all that decides what is found in a copy, as against what that is worth."""
    sections = "title", "categories", "items", "scoring", "tournaments", "similarity", "deadline"
    measured = {
        key: each.model_dump(exclude={"weight", "title"})
        for key, each in rubric.categories.items()
        if each.kind != "manual"
    }
    return inputs_digest(rubric.without(*sections), measured)


class Marking:
    """It never changes once made: `updated` gives a new one."""

    def __init__(self, facts: Facts, book: Markbook) -> None:
        self.facts, self.book, self.version = facts, book, 0
        self.stored = {s: TeamIdentity.model_validate_json(t) for s, t in book.sheets().items()}
        self.matched = match_sheets(self.stored, identities(facts.teams))
        by_id = {known.id: known for known in facts.teams}
        self.teams = {sheet: by_id[team.id] for sheet, team in self.matched.items()}
        """By sheet."""
        self.sheet_of = {known.team.name: sheet for sheet, known in self.teams.items()}
        self._entries: dict[str, dict[tuple[str, str], Saved]] = {}
        self._add(book.changes())

    def follow_teams(self) -> None:
        """Store who the teams are now, so that a rename and a later resubmission both follow."""
        changed = {s: team for s, team in self.matched.items() if self.stored.get(s) != team}
        if changed:
            self.book.save_sheets({s: team.model_dump_json() for s, team in changed.items()})

    def updated(self) -> tuple["Marking", set[str]]:
        """With what has been saved since, and the sheets that this touched."""
        if not (changes := self.book.changes(self.version)):
            return self, set()
        new = copy(self)
        touched = {address.sheet for address, _ in changes}
        new._entries = self._entries | {s: dict(self._entries.get(s, {})) for s in touched}
        new._add(changes)
        return new, touched

    def _add(self, changes: Iterable[tuple[Address, Saved]]) -> None:
        for (sheet, kind, key), saved in changes:
            self._entries.setdefault(sheet, {})[kind, key] = saved
            self.version = saved.version

    def get(self, sheet: str, kind: str, key: str = "") -> Saved:
        return self._entries.get(sheet, {}).get((kind, key)) or Saved()

    def entries(self, sheet: str) -> dict[Address, Saved]:
        """Those that stand, in the order they were first made."""
        found = self._entries.get(sheet, {}).items()
        return {Address(sheet, *place): saved for place, saved in found if saved.value is not None}

    def values(self, sheet: str, kind: str) -> dict[str, Any]:
        found = self._entries.get(sheet, {}).items()
        return {key: s.value for (each, key), s in found if each == kind and s.value is not None}

    def items(self) -> dict[str, RubricItem]:
        """The rubric's own items, as markers have changed, removed and added to them."""
        found = self._entries.get(CLASS, {}).items()
        changed = {key: saved.value for (kind, key), saved in found if kind == "item"}
        return {key: item for key, item in (self.facts.rubric.items | changed).items() if item}

    def is_stale(self, sheet: str) -> bool:
        """Whether it has marks for an earlier submission, which nobody has looked at again."""
        now, rechecked = self.teams[sheet].team.digest, self.get(sheet, "rechecked")
        seen_up_to = rechecked.version if rechecked.value and rechecked.digest == now else 0
        return any(
            saved.digest != now and saved.version > seen_up_to and kind not in NOT_MARKS
            for (kind, _), saved in self._entries.get(sheet, {}).items()
            if saved.value is not None
        )

    def repair(self, sheet: str) -> Repair | None:
        """Only one of this very submission: a mended old copy must not stand in for new code."""
        saved = self.get(sheet, "repair")
        return saved.value if saved.digest == self.teams[sheet].team.digest else None

    def lost_sheets(self) -> dict[str, TeamIdentity]:
        return {
            sheet: team
            for sheet, team in self.stored.items()
            if sheet not in self.teams and any(at.kind != "assigned" for at in self.entries(sheet))
        }

    def pair_key(self, pair: SimilarPair) -> tuple[str, list[str]]:
        """Its entry's key, and the digests that a decision on it is about."""
        inside = [pair.a] if pair.b_sources else [pair.a, pair.b]
        sheets = sorted(self.sheet_of[name] for name in inside if name in self.sheet_of)
        key = " ".join([pair.kind, *sheets, *([pair.b] if pair.b_sources else [])])
        return key, [self.teams[sheet].team.digest for sheet in sheets]

    def decision(self, pair: SimilarPair) -> PairDecision | None:
        """None too if either team has resubmitted since."""
        key, digests = self.pair_key(pair)
        decided: PairDecision | None = self.get(CLASS, "pair", key).value
        return decided if decided and decided.digests == digests else None

    def marks(self, sheets: Iterable[str] | None = None) -> dict[str, TeamMarks]:
        """For the grade function: by name, for the teams that have any."""
        shared = self.items(), self.values(CLASS, "waiver"), self.values(CLASS, "group")
        nothing = TeamMarks(counts_from_scratch=True)
        return {
            self.teams[sheet].team.name: marks
            for sheet in (self.teams if sheets is None else sheets)
            if (marks := self._team_marks(sheet, *shared)) != nothing
        }

    def _team_marks(
        self,
        sheet: str,
        items: dict[str, RubricItem],
        class_waivers: dict[str, Any],
        groups: dict[str, Any],
    ) -> TeamMarks:
        known = self.teams[sheet]
        marks = TeamMarks(counts_from_scratch=True, stale=self.is_stale(sheet))
        changes: dict[str, list[Adjustment]] = defaultdict(list)
        for category, mark in self.values(sheet, "mark").items():
            if (item := items.get(mark.item)) and item.mark is not None:
                marks.categories[category] = item.mark
                changes[category].append(_given(item.comment, 0))
            elif mark.points is not None:
                marks.categories[category] = mark.points
        for key, item in items.items():
            if item.mark is None and self.get(sheet, "applied", key).value:
                changes[item.category].append(_given(item.comment, item.points))
        marks.category_changes = dict(changes)
        for each in self.values(sheet, "adjustment").values():
            if not each.member:
                marks.adjustments.append(_given(each.text, each.points))
            elif member := find_member(known.team.members, each.member):
                own = _given(each.text, each.points).model_dump()
                marks.member_adjustments.append(MemberAdjustment(member=member, **own))
        comment = self.get(sheet, "comment").value
        marks.comment = comment.text if comment else ""
        marks.line_comments = list(self.line_comments(sheet).values())
        self._add_repair(sheet, marks)

        faults = faults_of(self.facts, known) + (marks.verdict.faults if marks.verdict else [])
        waived = set(self.values(sheet, "waiver"))
        if class_waivers:
            waived |= {fault_key(f) for f in faults if group_key(f) in class_waivers}
            style = marks.style or known.findings.style
            rules = {rule_key(finding.rule) for finding in style.findings} if style else set()
            waived |= rules & class_waivers.keys()
        marks.waived = frozenset(waived - {fault_key(f) for f in faults if f.code in NEVER_RAN})
        for key in dict.fromkeys(map(group_key, faults)) if groups else ():
            if (group := groups.get(key)) and group.points:
                marks.adjustments.append(_given(group.text, group.points))
            elif group:
                marks.comment = f"{marks.comment}\n\n{group.text}".strip()
        return marks

    def _add_repair(self, sheet: str, marks: TeamMarks) -> None:
        if not (repair := self.repair(sheet)) or not repair.verdict.compiled:
            return
        marks.verdict, marks.style, marks.reviews = repair.verdict, repair.style, repair.reviews
        marks.repair = RepairedCopy(diff=repair.diff)
        if penalty := self.get(sheet, "penalty").value:
            marks.repair.penalty, marks.repair.reason = abs(penalty.points), penalty.text

    def line_comments(self, sheet: str) -> dict[str, LineComment]:
        notes = sorted(self.values(sheet, "line").items(), key=lambda n: (n[1].file, n[1].line))
        return {key: _placed(note, self.teams[sheet]) for key, note in notes}

    def problems(self) -> Iterator[str]:
        """Marks that do not count, or may be wrong, for the instructor to settle."""
        rubric, items = self.facts.rubric, self.items()
        for team in self.lost_sheets().values():
            yield (
                f"The marks given to {team.name} fit no team of this run, so they do not count. "
                "`grader mark` can give them to a team, under Finish."
            )
        categories: set[str] = set()
        given: set[str] = set()
        for sheet, known in self.teams.items():
            marks = self.values(sheet, "mark")
            categories.update(marks)
            given.update(self.values(sheet, "applied"), (m.item for m in marks.values() if m.item))
            for each in self.values(sheet, "adjustment").values():
                if each.member and not find_member(known.team.members, each.member):
                    yield f"{known.team.name} has an adjustment for a student who has left it."
            if (repair := self.repair(sheet)) and repair.settings != repair_settings(rubric):
                yield (
                    f"The repaired copy of {known.team.name} was graded under other "
                    "settings. Regrade it with `grader mark`."
                )
        for key in sorted(
            key for key in given - items.keys() if not self.get(CLASS, "item", key).who
        ):
            yield f"Teams were given the item `{key}`, which is gone from the rubric. Put it back."
        categories.update(item.category for item in items.values())
        for category in sorted(categories - rubric.categories.keys()):
            yield (
                f"The rubric has no category `{category}`, so its marks and rubric items do not "
                "count. If it was renamed, give it its old key and a new `title`."
            )

    def annotate(self, run: Run) -> Run:
        """Add to a graded run what markers decided that is no score."""
        run.warnings = [*run.warnings, *self.problems()]
        run.similarity = [
            pair.model_copy(update={"decision": _in_words(decided)})
            if (decided := self.decision(pair))
            else pair
            for pair in run.similarity
        ]
        return run


def _given(reason: str, points: float) -> Adjustment:
    return Adjustment(reason=reason or "Adjusted by your marker", points=points, by_marker=True)


def _in_words(decided: PairDecision) -> str:
    return ": ".join(filter(None, [plain_words(decided.outcome), decided.text]))


def _placed(note: LineNote, known: TeamFacts) -> LineComment:
    """On the nearest line that still reads the same, or on line 0 if there is none."""
    lines = enumerate(known.readable_files.get(note.file, "").split("\n"), 1)
    same = [number for number, text in lines if text.strip() == note.code]
    line = min(same, key=lambda number: abs(number - note.line), default=0)
    return LineComment(file=note.file, line=line, text=note.text, code=note.code)
