"""What the instructor's pages say about the class as a whole."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from grader.report.team_view import fault_title, plain_words
from grader.results import Category, Run, Team

BINS = 10


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    teams: int


@dataclass(frozen=True)
class Distribution:
    bins: list[Bin]
    mean: float
    median: float
    possible: float


@dataclass(frozen=True)
class Mistake:
    title: str
    teams: list[str]


def distribution(run: Run) -> Distribution | None:
    """Scores in tenths of the possible points. Teams without a score are left out."""
    scores = [team.score for team in run.teams if team.score is not None]
    if not scores:
        return None
    possible = max(team.possible for team in run.teams if team.score is not None) or 1
    sizes = Counter(min(int(round(score * BINS / possible, 9)), BINS - 1) for score in scores)
    width = possible / BINS
    bins = [Bin(place * width, (place + 1) * width, sizes[place]) for place in range(BINS)]
    return Distribution(bins, statistics.mean(scores), statistics.median(scores), possible)


def common_faults(run: Run) -> list[Mistake]:
    """Kinds of fault, by how many teams made them."""
    teams: dict[str, list[str]] = defaultdict(list)
    titles: dict[str, set[str]] = defaultdict(set)
    for team in run.teams:
        for fault in team.all_faults:
            titles[fault.code].add(fault_title(fault))
            teams[fault.code].append(team.name)
    # Titles can be particular to one team, as when they name its exception.
    return _commonest_first(
        [
            Mistake(
                min(titles[code]) if len(titles[code]) == 1 else plain_words(code),
                list(dict.fromkeys(names)),
            )
            for code, names in teams.items()
        ]
    )


def common_habits(run: Run) -> list[Mistake]:
    teams = defaultdict(list)
    for team in run.teams:
        for rule in {finding.rule for finding in team.style}:
            teams[rule].append(team.name)
    return _commonest_first([Mistake(plain_words(rule), names) for rule, names in teams.items()])


def category_titles(run: Run) -> dict[str, str]:
    return {
        key: category.title or plain_words(key)
        for team in run.teams
        for key, category in team.categories.items()
    }


def plan_marks(run: Run) -> list[tuple[Team, str, Category]]:
    """Each testing-plan mark with its team and category id: missing ones first, settled last."""
    marks = [
        (team, key, category)
        for team in run.teams
        for key, category in team.categories.items()
        if category.kind == "testing_plan"
    ]
    return sorted(marks, key=lambda mark: (mark[2].earned is not None, not mark[2].provisional))


def _commonest_first(mistakes: list[Mistake]) -> list[Mistake]:
    return sorted(mistakes, key=lambda mistake: (-len(mistake.teams), mistake.title))
