"""Turns measurements into points. No code runs here, so changing weights replays nothing."""

from dataclasses import dataclass

from grader.checks.legality import Verdict, credit
from grader.intake import charge_lateness
from grader.results import Category, PlanReview, StyleReview, Team
from grader.rubric import Rubric


@dataclass
class Findings:
    """Everything measured about one submission."""

    verdict: Verdict | None = None
    style: StyleReview | None = None
    plan: PlanReview | None = None
    without_main: Verdict | None = None
    """Where the code fails to compile, and compiles without its `main()`."""
    failure: str | None = None
    """Why it cannot be graded."""


def score(team: Team, findings: Findings, rubric: Rubric) -> None:
    team.possible = sum(category.weight for category in rubric.categories.values())
    verdict = None if findings.failure else findings.verdict
    team.categories = _categories(verdict, findings, rubric)
    team.testing_plan = findings.plan
    if verdict is None:
        team.status, team.reason = "not_graded", findings.failure or ""
        team.add_up()
        return
    team.faults = verdict.faults
    team.notes += verdict.notes
    team.games_checked, team.decisions_checked = verdict.games, verdict.decisions
    team.style = findings.style.findings if findings.style else []
    if findings.without_main:
        mended = _categories(findings.without_main, findings, rubric).values()
        team.score_without_main = round(sum(category.earned or 0 for category in mended), 2)
        team.notes.append("Only main() fails to compile. Mend it or delete it; it is not graded.")
    _price_faults(team, verdict)
    charge_lateness(team)
    team.add_up()


def _categories(verdict: Verdict | None, findings: Findings, rubric: Rubric) -> dict[str, Category]:
    categories = rubric.blank_categories()
    if verdict is None:
        return categories
    for key, category in categories.items():
        if not verdict.compiled:
            category.earned = 0
        elif category.kind == "play":
            _mark_play(category, key, verdict, rubric.scoring.fault_cap)
        elif category.kind == "style" and findings.style:
            category.earned = round(category.possible * findings.style.fraction, 2)
            category.note = " ".join(findings.style.notes)
        elif category.kind == "testing_plan" and findings.plan:
            # A plan that we could not read is left for the instructor, not given a zero.
            if not findings.plan.unreadable:
                category.earned = round(category.possible * findings.plan.fraction, 2)
            category.provisional = True
    return categories


def _mark_play(category: Category, key: str, verdict: Verdict, fault_cap: float) -> None:
    for measured in verdict.parts:
        if measured.category == key:
            possible = category.possible * measured.share
            points = {"possible": possible, "earned": possible * credit(measured, fault_cap)}
            category.parts.append(measured.model_copy(update=points))
    # Rule options can leave a category with nothing to test, and so nothing to get wrong.
    earned = sum(part.earned for part in category.parts) if category.parts else category.possible
    category.earned = round(earned, 2)


def _price_faults(team: Team, verdict: Verdict) -> None:
    """Share each part's lost points among the mistakes that occurred in it."""
    for category in team.categories.values():
        for part in category.parts:
            blamed = {at: fault.parts.get(part.id, 0) for at, fault in enumerate(team.faults)}
            # Never reached, which is the doing of the mistakes as a whole.
            if not part.tried and not any(blamed.values()):
                blamed = {at: fault.count for at, fault in enumerate(team.faults)}
            for at, times in blamed.items():
                if times:
                    team.faults[at].cost += (
                        (part.possible - part.earned) * times / sum(blamed.values())
                    )
    for fault in team.faults:
        fault.cost = round(fault.cost if verdict.compiled else team.possible, 2)
    team.faults.sort(key=lambda fault: -fault.cost)
