"""The grade function: every score comes from here, out of facts, people's marks and the rubric.

It reads no file, runs no code and changes none of its arguments.
"""

from collections.abc import Mapping, Sequence

from grader.grading import prizes
from grader.grading.categories import is_waived, mark_categories, mark_reviewed
from grader.grading.facts import Facts, Findings, TeamFacts
from grader.grading.marks import TeamMarks, fault_key
from grader.results import Adjustment, AppliedOverride, Category, Run, Team
from grader.rubric import Rubric
from grader.text import plain_words, points

SET_TOTAL = "Total set by the instructor"


def grade_run(facts: Facts, desk: Mapping[str, TeamMarks] | None = None) -> Run:
    """`desk` is by the team's name. Where both set one mark, the overrides file wins."""
    run = facts.run.model_copy(update={"teams": [], "missing": []})
    run.warnings = [*facts.run.warnings, *prizes.warnings(facts)]
    run.tournaments = {key: played.result for key, played in facts.tournaments.items()}
    sources = desk or {}, facts.overrides
    for known in facts.teams:
        marks = [source[known.team.name] for source in sources if known.team.name in source]
        entries = prizes.entries(facts, known)
        if run.graded:
            team = grade_team(known, facts.rubric, marks, entries)
        else:
            team = _ungraded(known, entries)
        if not any(given.barred for given in marks):
            team.extra_credit = round(sum(entry.extra_credit for entry in entries), 6)
        run.warnings += [
            f"{team.name}: a signed override changes a mark, but `{key}` has none yet. "
            "To give it that mark, leave out the sign."
            for key in facts.overrides.get(team.name, TeamMarks()).category_changes
            if key in team.categories and team.categories[key].earned is None
        ]
        run.teams.append(team)
    for missing in facts.run.missing:
        marks = [source[missing.name] for source in sources if missing.name in source]
        lack = "has no upload that is surely its own" if missing.doubt else "handed in nothing"
        nothing = TeamFacts(id="", team=Team(name=missing.name, members=missing.members))
        team = grade_team(nothing, facts.rubric, marks)
        if run.graded and team.status == "graded":
            absence = f"The team {lack}" if missing.doubt else "Nothing was handed in"
            team.notes = [f"{absence}. The instructor gave this grade."]
            run.teams.append(team)
            continue
        run.missing.append(missing)
        if run.graded and marks:
            run.warnings.append(
                f"{missing.name} {lack}, so its override gives it no grade. "
                "Add a `total` to give it one."
            )
    return run


def grade_team(
    known: TeamFacts,
    rubric: Rubric,
    marks: Sequence[TeamMarks] = (),
    entries: Sequence[prizes.TournamentEntry] = (),
) -> Team:
    """Of `marks`, the later beat the earlier."""
    team = known.team.model_copy(update={"notes": list(known.team.notes), "adjustments": []})
    findings = known.findings
    for given in marks:
        if given.verdict:
            findings = Findings(
                verdict=given.verdict,
                style=given.style or findings.style,
                plan=findings.plan,
                reviews=findings.reviews | given.reviews,
            )
            team.repaired_copy = given.repair
    team.sources = known.model_copy(update={"findings": findings}).readable_files
    waived = frozenset[str]().union(*(given.waived for given in marks))
    _mark_automatically(team, findings, rubric, waived)
    prizes.note_faults(team, entries, known.findings.verdict)
    waivers = _waive(team, waived)
    done = waivers + [line for given in marks for line in _apply(team, given)]
    totals = [given.total for given in marks if given.total is not None]
    was_graded = team.status == "graded"
    if not was_graded and (totals or all(c.marked for c in team.categories.values() if c.possible)):
        team.notes.append(f"The instructor gave this grade. The grader could not: {team.reason}")
        team.status, team.reason = "graded", ""
    if team.status == "graded":
        team.adjustments = _penalties(team, rubric)
        team.adjustments += [adjustment for given in marks for adjustment in given.adjustments]
    team.add_up()
    if totals:
        done.append(_describe("Total", team.score if was_graded else None, totals[-1]))
        _set_total(team, totals[-1])
    if marks:
        team.line_comments = [comment for given in marks for comment in given.line_comments]
        team.member_adjustments = [each for given in marks for each in given.member_adjustments]
        choices = [decision for given in marks for decision in given.decisions]
        outright = {key: mark for given in marks for key, mark in given.categories.items()}
        team.override = AppliedOverride(
            comment="\n\n".join(given.comment for given in marks if given.comment),
            changes=done + choices,
            marks={key: outright[key] for key in team.categories if key in outright},
            total=totals[-1] if totals else None,
            decisions=waivers + choices,
            stale=any(given.stale for given in marks),
        )
    return team


def _ungraded(known: TeamFacts, entries: Sequence[prizes.TournamentEntry]) -> Team:
    """For a folder that holds tournaments alone."""
    team, findings = known.team.model_copy(), known.findings
    if findings.failure:
        team.status, team.reason = "not_graded", findings.failure
    elif findings.verdict and not findings.verdict.compiled:
        team.faults = findings.verdict.faults
    prizes.note_faults(team, entries, None)
    return team


def _mark_automatically(
    team: Team, findings: Findings, rubric: Rubric, waived: frozenset[str]
) -> None:
    team.possible = sum(category.weight for category in rubric.categories.values())
    team.testing_plan = findings.plan
    if findings.failure or not (verdict := findings.verdict):
        team.categories = mark_reviewed(findings, rubric)
        team.status, team.reason = "not_graded", findings.failure or ""
        return
    team.categories, team.faults = mark_categories(findings, verdict, rubric, waived)
    team.notes += verdict.notes
    team.games_checked, team.decisions_checked = verdict.games, verdict.decisions
    team.style = findings.style.findings if findings.style else []
    if findings.without_main:
        repaired, _ = mark_categories(findings, findings.without_main, rubric)
        team.score_without_main = round(sum(each.earned or 0 for each in repaired.values()), 2)
        team.notes.append("Only main() fails to compile. Fix it or delete it; it is not graded.")


def _waive(team: Team, waived: frozenset[str]) -> list[str]:
    """Flags the waived faults, drops the waived style findings, and says what was waived."""
    for fault in team.all_faults:
        fault.waived = bool(waived) and fault_key(fault) in waived
    lines = [f"Waived: {f.title or plain_words(f.code)}" for f in team.all_faults if f.waived]
    lines += [
        f"Waived: {plain_words(finding.rule)} in {finding.file}, line {finding.line}"
        for finding in team.style
        if is_waived(finding, waived)
    ]
    team.style = [finding for finding in team.style if not is_waived(finding, waived)]
    return list(dict.fromkeys(lines))


def _apply(team: Team, given: TeamMarks) -> list[str]:
    lines = []
    for key, category in team.categories.items():
        title = category.title or key
        if key in given.categories:
            lines.append(_describe(title, category.earned, given.categories[key]))
            if category.marked:
                lines[-1] += ". The overrides file beats the marking desk"
            _set_mark(category, given.categories[key])
            category.changes = []
        changes = given.category_changes.get(key)
        if not changes:
            continue
        before = category.earned
        if before is None and given.counts_from_scratch:
            before = _starting_mark(category, changes)
        if before is None:
            lines.append(f"{title} has no mark yet, so the change to it waits for one")
            continue
        category.changes = [*category.changes, *changes]
        if any(change.points for change in changes):
            _set_mark(category, before + sum(change.points for change in changes))
            lines.append(f"{title} adjusted from {points(before)} to {points(category.earned)}")
    return lines


def _starting_mark(category: Category, changes: Sequence[Adjustment]) -> float | None:
    """Of a category that only a person can mark: credit counts up from 0, deductions down."""
    if category.kind not in ("manual", "testing_plan", "project"):
        return None
    if any(change.points > 0 for change in changes):
        return 0
    return category.possible if any(change.points for change in changes) else None


def _set_mark(category: Category, mark: float) -> None:
    if not category.marked:
        category.computed = category.earned
    category.earned = round(min(max(mark, 0), category.possible), 9)
    category.marked, category.provisional = True, False


def _penalties(team: Team, rubric: Rubric) -> list[Adjustment]:
    penalties = []
    if team.lateness and team.lateness.penalty_percent:
        late = round(team.possible * team.lateness.penalty_percent / 100, 2)
        penalties.append(Adjustment(reason="Late", points=-late))
    if (repair := team.repaired_copy) and repair.penalty:
        reason = ": ".join(filter(None, ["Repaired by your marker", repair.reason]))
        penalties.append(Adjustment(reason=reason, points=-repair.penalty, by_marker=True))
    counted = any(not fault.waived for fault in team.tournament_faults)
    if counted and (penalty := rubric.scoring.tournament_fault_penalty):
        penalties.append(Adjustment(reason="A fault seen only in a tournament", points=-penalty))
    return penalties


def _set_total(team: Team, total: float) -> None:
    # No mark is awaited any more, and a 0 in its place would be a mark that nobody gave.
    team.categories = {k: c for k, c in team.categories.items() if c.earned is not None}
    for category in team.categories.values():
        category.provisional = False
    # As an adjustment, so that the lines of a report still add up to the score.
    so_far = sum(category.earned or 0 for category in team.categories.values())
    so_far += sum(adjustment.points for adjustment in team.adjustments)
    difference = round(total - so_far, 9)
    team.adjustments.append(Adjustment(reason=SET_TOTAL, points=difference, by_marker=True))
    team.add_up()


def _describe(what: str, before: float | None, after: float) -> str:
    if before == after:
        return f"{what} confirmed at {points(after)}"
    was = "" if before is None else f" (was {points(before)})"
    return f"{what} set to {points(after)}{was}"
