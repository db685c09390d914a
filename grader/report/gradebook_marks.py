"""Which of a team's marks are not final yet."""

from grader.results import Category, Team


def provisional_marks(team: Team) -> list[str]:
    """The ids of the categories whose mark is only the grader's estimate."""
    return [k for k, c in _open_categories(team).items() if c.provisional and c.earned is not None]


def missing_marks(team: Team) -> list[str]:
    """The ids of the categories that wait for the instructor, and count as 0 until then."""
    return [key for key, category in _open_categories(team).items() if category.earned is None]


def _open_categories(team: Team) -> dict[str, Category]:
    if team.status != "graded":
        return {}
    return {key: category for key, category in team.categories.items() if category.possible}
