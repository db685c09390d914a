"""Marks as spreadsheets need them: how they are written, and which are not final yet."""

from grader.results import Category, Team

TOTAL_REASON = "Total set by the instructor"
"""The reason on the adjustment by which an override fixes the total."""


def points(value: float | None) -> str:
    """A mark to two places, without trailing zeros. No mark is a blank, never a zero."""
    return "" if value is None else f"{round(value, 2) + 0:.2f}".rstrip("0").rstrip(".")


def total_is_set(team: Team) -> bool:
    return any(adjustment.reason == TOTAL_REASON for adjustment in team.adjustments)


def provisional_marks(team: Team) -> list[str]:
    """The ids of the categories whose mark is only the grader's estimate."""
    return [k for k, c in _open_categories(team).items() if c.provisional and c.earned is not None]


def missing_marks(team: Team) -> list[str]:
    """The ids of the categories that wait for the instructor, and count as 0 until then."""
    return [key for key, category in _open_categories(team).items() if category.earned is None]


def _open_categories(team: Team) -> dict[str, Category]:
    if team.status != "graded" or total_is_set(team):
        return {}
    return {key: category for key, category in team.categories.items() if category.possible}
