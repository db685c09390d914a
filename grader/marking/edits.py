"""From what a marker sends to the markbook's entries, each with words for the history."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, Field

from grader.errors import InputError
from grader.grading.markbook.entries import (
    CLASS,
    CLASS_KINDS,
    TEAM_KINDS,
    Address,
    LineNote,
    PairDecision,
    PointsGiven,
    SetMark,
    Write,
    Written,
)
from grader.grading.markbook.groups import NEVER_RAN
from grader.grading.marks import fault_key, finding_key, rule_key
from grader.grading.overrides import MOST_POINTS
from grader.marking.desk import ClassState, handle
from grader.marking.workload import duties
from grader.report.team_view import fault_title
from grader.report.wording import signed_points
from grader.results import Category, StyleFinding
from grader.rubric.items import RubricItem
from grader.text import plain_words, points

HANDLED_KINDS = ("waiver", "group", "pair")
"""Pages know their entries by `handle` alone."""
GONE = "That is no longer in the run, which has changed. Reload the page."
_QUOTED = 60


class Edit(BaseModel):
    """`Viewer.entry`, with what was typed."""

    team: str = ""
    digest: str = ""
    kind: str
    key: str = Field("", max_length=200)
    version: int = Field(ge=0)
    fields: dict[str, str] | None = None
    """None removes the entry."""


@dataclass
class Action:
    """What is saved, and undone, as one."""

    summary: str
    writes: list[Write] = field(default_factory=list)


def read_edit(state: ClassState, edit: Edit) -> Action:
    """The first write is the entry that `edit` names."""
    editor = _Editor(state, edit, edited_sheet(state, edit))
    kinds = CLASS_KINDS if editor.sheet == CLASS else TEAM_KINDS
    if edit.kind not in kinds:
        raise InputError(GONE)
    read: Callable[[], Action] = getattr(editor, edit.kind)
    return read()


def edited_sheet(state: ClassState, edit: Edit) -> str:
    sheet = state.sheet(edit.team) if edit.team else CLASS
    if sheet != CLASS and edit.digest != handle(state.teams[sheet].digest):
        raise InputError(
            "This team has resubmitted since the page was opened, so that was not saved. "
            "Reload the page to see the new work."
        )
    return sheet


def style_findings(state: ClassState, sheet: str) -> list[StyleFinding]:
    """Those that count and those that are waived."""
    repair = state.marking.repair(sheet) if state.teams[sheet].repaired_copy else None
    style = (repair and repair.style) or state.marking.teams[sheet].findings.style
    return style.findings if style else []


def in_words(value: Any, state: ClassState) -> str:
    """An entry's value, for a marker who must choose between it and their own."""
    if isinstance(value, RubricItem):
        return f"{worth(value)}: {value.comment}"
    if isinstance(value, SetMark):
        item = state.marking.items().get(value.item)
        return in_words(item, state) if item else points(value.points)
    if isinstance(value, PairDecision):
        return f"{plain_words(value.outcome)}. {value.text}"
    if isinstance(value, PointsGiven) and value.points:
        return f"{signed_points(value.points)}: {value.text}"
    return "(removed)" if value is None else getattr(value, "diff", value.text) or "(ticked)"


def worth(item: RubricItem) -> str:
    if item.mark is not None:
        return f"= {points(item.mark)}"
    return signed_points(item.points) if item.points else "0"


def read_points(typed: str, most: float = MOST_POINTS) -> float:
    """A decimal comma is taken, but not one that could part thousands."""
    if not re.fullmatch(r"\d{1,7}(\.\d*|,\d\d?)?|\.\d+", typed, re.ASCII):
        raise InputError(f"`{typed[:20]}` is not a number of points. Type one such as 2 or 7.5.")
    if (number := float(typed.replace(",", "."))) > most:
        raise InputError(f"{points(number)} is above the {points(most)} that it is out of.")
    return number


def _quote(text: str) -> str:
    words = " ".join(text.split())
    return f"“{words[:_QUOTED]}{'…' * (len(words) > _QUOTED)}”"


@dataclass
class _Editor:
    """A method for each kind of entry."""

    state: ClassState
    edit: Edit
    sheet: str

    def mark(self) -> Action:
        category, key = self._category(), self._typed("item")
        if key:
            item = self._item(key)
            if item.mark is None or item.category != self.edit.key:
                raise InputError(GONE)
            said = f"{category.title} set to {points(item.mark)}, {_quote(item.comment)}"
            return self._set(SetMark(item=key), said)
        if not (typed := self._typed("points")):
            return self._set(None, f"Cleared the mark for {category.title}")
        if typed.startswith(("+", "-")):
            raise InputError(
                f"This is the mark itself, from 0 to {points(category.possible)}. To add or "
                "deduct, use a rubric item or an adjustment."
            )
        mark = read_points(typed, category.possible)
        return self._set(SetMark(points=mark), f"{category.title} set to {points(mark)}")

    def checked(self) -> Action:
        category = self._category()
        if self.edit.fields is None:
            return self._set(None, f"Reopened {category.title}")
        if category.earned is None:
            raise InputError(f"{category.title} has no mark to confirm. Give it one first.")
        action = self._set(Written(), f"{category.title} confirmed at {points(category.earned)}")
        if category.provisional:
            # The estimate becomes a person's mark, which no later estimate moves.
            action.writes.append(self._also("mark", self.edit.key, SetMark(points=category.earned)))
        others = duties(self.state, self.sheet) | {self.edit.key: True}
        if self.state.marking.is_stale(self.sheet) and all(others.values()):
            action.writes.append(self._also("rechecked", "", Written()))
        return action

    def applied(self) -> Action:
        item = self._item(self.edit.key)
        if item.mark is not None:
            raise InputError(GONE)
        return self._tick("Gave", "Took back", f"{_quote(item.comment)} ({worth(item)})")

    def waiver(self) -> Action:
        names = self._class_waivers() if self.sheet == CLASS else self._team_waivers()
        key = self._find(names)
        whose = " for the class" if self.sheet == CLASS else ""
        return self._tick("Waived", "Restored", f"{_quote(names[key])}{whose}", key)

    def comment(self) -> Action:
        return self._words("the comment")

    def note(self) -> Action:
        return self._words("the private note")

    def line(self) -> Action:
        note = self.state.marking.get(self.sheet, "line", self.edit.key).value
        if not (text := self._typed("text")):
            return self._set(None, "Removed a line comment")
        if note and not self._typed("line").strip("0"):
            return self._set(LineNote(**note.model_dump() | {"text": text}), "Edited a comment")
        files = self.state.marking.teams[self.sheet].readable_files
        path, line = self._find(files, self._typed("file")), int(read_points(self._typed("line")))
        if not 1 <= line <= len(lines := files[path].split("\n")):
            raise InputError(GONE)
        note = LineNote(file=path, line=line, code=lines[line - 1].strip(), text=text)
        return self._set(note, f"Commented on line {line}: {_quote(text)}")

    def adjustment(self) -> Action:
        if self.edit.fields is None:
            return self._set(None, "Removed an adjustment")
        if not (text := self._typed("text")) or not (amount := self._amount()):
            raise InputError("An adjustment needs its points and a reason, which the team reads.")
        members = {each.model_dump_json(): each for each in self.state.teams[self.sheet].members}
        chosen = self._typed("member")
        member = members[self._find(members, chosen)] if chosen else None
        said = f"Adjusted {'one member' if member else 'the score'} by {signed_points(amount)}"
        given = PointsGiven(text=text, points=amount, member=member)
        return self._set(given, f"{said}: {_quote(text)}")

    def repair(self) -> Action:
        """A repair is made by `repairing`, from what the sandbox says; here it is only removed."""
        if self.edit.fields is not None:
            raise InputError(GONE)
        return self._set(None, "Discarded the repaired copy")

    def penalty(self) -> Action:
        given = self._deduction()
        return self._set(
            given, f"Penalty for the repair: {points(abs(given.points) if given else 0)}"
        )

    def assigned(self) -> Action:
        name = self._typed("text")
        return self._set(Written(text=name) if name else None, f"Assigned to {name or 'nobody'}")

    def rechecked(self) -> Action:
        return self._tick("Kept", "Reopened", "the marks after a resubmission")

    def item(self) -> Action:
        old = self.state.marking.items().get(self.edit.key)
        if self.edit.fields is None:
            return self._set(None, f"Deleted the item {_quote(old.comment if old else '')}")
        category, sets = self._typed("category"), self._typed("how") == "set"
        if not (settings := self.state.marking.facts.rubric.categories.get(category)):
            raise InputError(GONE)
        if not (comment := self._typed("text")):
            raise InputError("An item needs a comment, which the team reads.")
        if sets:
            mark = read_points(self._typed("points"), settings.weight)
            item = RubricItem(category=category, comment=comment, mark=mark)
        else:
            item = RubricItem(category=category, comment=comment, points=self._amount())
        if old and (old.mark is not None) != sets and holders(self.state, self.edit.key):
            raise InputError(
                "Teams have this item, so it cannot change between setting a mark and changing "
                "one. Add another item."
            )
        verb = "Changed" if old else "Added"
        return self._set(item, f"{verb} the item {_quote(comment)} ({worth(item)})")

    def group(self) -> Action:
        key, given = self._find(self.state.groups), self._deduction()
        title = fault_title(next(iter(self.state.groups[key].values())))
        said = f"{_quote(given.text)} ({signed_points(given.points)})" if given else "nothing"
        return self._set(given, f"For every team with {_quote(title)}: {said}", key)

    def pair(self) -> Action:
        marking = self.state.marking
        pairs = dict(map(marking.pair_key, marking.facts.run.similarity))
        key = self._find(pairs)
        if self.edit.digest != handle(" ".join(pairs[key])):
            raise InputError("One of these teams has resubmitted. Reload the page.")
        if self.edit.fields is None:
            return self._set(None, "Reopened a similar pair", key)
        if not self._typed("outcome"):
            raise InputError("Choose a decision. The note is saved with it.")
        outcome: Literal["cleared", "referred"] = (
            "cleared" if self._typed("outcome") == "cleared" else "referred"
        )
        decided = PairDecision(outcome=outcome, text=self._typed("text"), digests=pairs[key])
        return self._set(decided, f"{plain_words(outcome)} a similar pair", key)

    def _set(self, value: BaseModel | None, summary: str, key: str | None = None) -> Action:
        address = Address(self.sheet, self.edit.kind, self.edit.key if key is None else key)
        digest = "" if self.sheet == CLASS else self.state.teams[self.sheet].digest
        return Action(summary, [Write(address, value, self.edit.version, digest)])

    def _also(self, kind: str, key: str, value: BaseModel) -> Write:
        address, digest = Address(self.sheet, kind, key), self.state.teams[self.sheet].digest
        return Write(address, value, self.state.marking.get(*address).version, digest)

    def _tick(self, on: str, off: str, what: str, key: str | None = None) -> Action:
        if self.edit.fields is None:
            return self._set(None, f"{off} {what}", key)
        return self._set(Written(), f"{on} {what}", key)

    def _words(self, what: str) -> Action:
        if not (text := self._typed("text")):
            return self._set(None, f"Removed {what}")
        return self._set(Written(text=text), f"Wrote {what}: {_quote(text)}")

    def _typed(self, name: str) -> str:
        text = (self.edit.fields or {}).get(name, "").strip()
        return text.replace("\N{MINUS SIGN}", "-") if name == "points" else text

    def _amount(self) -> float:
        """Signed. A typed sign must agree with the choice of adding or deducting."""
        sign, other = ("+", "-") if self._typed("how") == "add" else ("-", "+")
        if (typed := self._typed("points")).startswith(other):
            verb = "added" if sign == "+" else "deducted"
            raise InputError(f"`{typed[:20]}` has the wrong sign for points that are {verb}.")
        size = read_points(typed.removeprefix(sign) or "0")
        return size if sign == "+" or not size else -size

    def _deduction(self) -> PointsGiven | None:
        given = PointsGiven(text=self._typed("text"), points=self._amount())
        return given if given.text or given.points else None

    def _category(self) -> Category:
        if not (category := self.state.teams[self.sheet].categories.get(self.edit.key)):
            raise InputError(GONE)
        return category

    def _item(self, key: str) -> RubricItem:
        if not (item := self.state.marking.items().get(key)):
            raise InputError("That item has been deleted. Reload the page.")
        return item

    def _find(self, keys: Iterable[str], wanted: str | None = None) -> str:
        for key in keys:
            if handle(key) == (self.edit.key if wanted is None else wanted):
                return key
        raise InputError(GONE)

    def _team_waivers(self) -> dict[str, str]:
        faults = self.state.teams[self.sheet].all_faults
        names = {fault_key(f): fault_title(f) for f in faults if f.code not in NEVER_RAN}
        for finding in style_findings(self.state, self.sheet):
            names[rule_key(finding.rule)] = plain_words(finding.rule)
            names[finding_key(finding)] = f"{plain_words(finding.rule)}, line {finding.line}"
        return names

    def _class_waivers(self) -> dict[str, str]:
        first = {key: next(iter(group.values())) for key, group in self.state.groups.items()}
        names = {key: fault_title(f) for key, f in first.items() if f.code not in NEVER_RAN}
        rules = {f.rule for sheet in self.state.teams for f in style_findings(self.state, sheet)}
        return names | {rule_key(rule): plain_words(rule) for rule in rules}


def holders(state: ClassState, key: str) -> list[str]:
    """The sheets that have this rubric item."""
    item = state.marking.items().get(key)
    return [sheet for sheet in state.teams if item and has_item(state, sheet, key, item)]


def has_item(state: ClassState, sheet: str, key: str, item: RubricItem) -> bool:
    if item.mark is None:
        return state.marking.get(sheet, "applied", key).value is not None
    mark = state.marking.get(sheet, "mark", item.category).value
    return bool(mark and mark.item == key)


def hand_over(state: ClassState, lost: str, sheet: str) -> Action:
    """Give a team the marks that fit none. Any that it has already are a conflict."""
    action = Action("Gave this team the marks that fitted none")
    for address, saved in state.marking.entries(lost).items():
        if address.kind == "assigned":
            continue
        now = state.marking.get(sheet, address.kind, address.key)
        if now.value not in (None, saved.value):
            raise InputError(
                f"That would replace the team's own {address.kind}. Remove that first."
            )
        action.writes += [
            Write(address._replace(sheet=sheet), saved.value, now.version, saved.digest),
            Write(address, None, saved.version),
        ]
    return action
