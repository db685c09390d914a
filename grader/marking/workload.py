"""What still needs a person, and whose it is."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from grader.grading.markbook.entries import Address, Write, Written
from grader.marking.desk import ClassState

BY_EYE = ("testing_plan", "style", "manual", "project")
"""The kinds of category that a person looks at even where the grader gave a mark."""


class MarkingProgress(NamedTuple):
    done: int
    total: int


def duties(state: ClassState, sheet: str) -> dict[str, bool]:
    """The team's categories that need a person, and whether each has had one."""
    team, marking = state.teams[sheet], state.marking
    has_total = bool(team.override and team.override.total is not None)
    is_stale, found = marking.is_stale(sheet), {}
    for key, category in team.categories.items():
        waits = category.provisional or category.earned is None
        was_open = category.marked and category.computed is None
        if category.possible and (category.kind in BY_EYE or waits or was_open):
            checked = marking.get(sheet, "checked", key)
            seen = checked.value is not None and (checked.digest == team.digest or not is_stale)
            seen = seen or (category.marked and not is_stale)
            found[key] = has_total or (seen and not waits)
    return found


def is_marked(state: ClassState, sheet: str, category: str = "") -> bool:
    """In every category, or in this one. Marks for an earlier submission do not count."""
    needed = duties(state, sheet)
    if category and category not in needed:
        return True
    done = needed[category] if category else all(needed.values())
    return done and not state.marking.is_stale(sheet)


def tally(state: ClassState, sheets: Collection[str], category: str = "") -> MarkingProgress:
    if category:
        sheets = [sheet for sheet in sheets if category in duties(state, sheet)]
    return MarkingProgress(sum(is_marked(state, sheet, category) for sheet in sheets), len(sheets))


def assignments(state: ClassState, markers: Collection[str]) -> dict[str, str]:
    """Each sheet's marker, or nothing if it has none who is still at the desk."""
    given = {sheet: state.marking.get(sheet, "assigned").value for sheet in state.teams}
    return {sheet: to.text if to and to.text in markers else "" for sheet, to in given.items()}


def divide(state: ClassState, among: Sequence[str]) -> list[Write]:
    """Deal out the unmarked teams evenly, in an order that has nothing to do with their names."""
    left = sorted(
        (s for s in state.teams if not is_marked(state, s)), key=state.handles.__getitem__
    )
    return [
        Write(
            Address(sheet, "assigned"),
            Written(text=among[place % len(among)]),
            state.marking.get(sheet, "assigned").version,
        )
        for place, sheet in enumerate(left)
    ]
