"""Whose score or prize a regrade changed, and why."""

from collections import defaultdict
from collections.abc import Iterator

from grader.grading.scoring import SET_TOTAL
from grader.results import AppliedOverride, Run, Team, Tournament
from grader.text import listed, points


def list_changes(before: Run, after: Run) -> list[str]:
    """A line for each team whose score changed, and for each prize that moved."""
    old = {team.name: team for team in before.teams}
    new = {team.name: team for team in after.teams}
    gone = {name: team for name, team in old.items() if name not in new}
    lines = []
    for name, team in new.items():
        same_files = [
            n for n, former in gone.items() if team.digest and former.digest == team.digest
        ]
        was = old.get(name) or (gone.pop(same_files[-1]) if same_files else None)
        if was is None:
            lines.append(f"{name}: new, {_score(team)}.")
        elif _outcome(was) != _outcome(team) or was.name != name:
            lines.append(_describe(was, team, before, after))
    lines += [f"{name}: no longer has a grade; was {_score(gone[name])}." for name in sorted(gone)]
    for key in before.tournaments | after.tournaments:
        first, second = before.tournaments.get(key), after.tournaments.get(key)
        if _winners(first) != _winners(second) and (either := second or first):
            moved = f"{either.title}: the prize goes to {_winners(second)}, not {_winners(first)}"
            if first is None:
                moved = f"{either.title}: now played; the prize goes to {_winners(second)}"
            lines.append(f"{moved}{_why_replayed(first, second, before, after)}.")
    return lines


def _outcome(team: Team) -> tuple[object, ...]:
    return team.score, team.possible, team.extra_credit, team.member_adjustments


def _score(team: Team) -> str:
    return "not graded" if team.score is None else points(team.score)


def _describe(old: Team, new: Team, before: Run, after: Run) -> str:
    what = [] if old.name == new.name else [f"was called {old.name}"]
    if (old.score, old.possible) != (new.score, new.possible):
        out_of = [f" of {points(t.possible)}" * (old.possible != new.possible) for t in (old, new)]
        what.append(f"{_score(old)}{out_of[0]} to {_score(new)}{out_of[1]}")
        details = list(_differences(old, new)) if None not in (old.score, new.score) else []
        what[-1] += f" ({'; '.join(details)})" if details else ""
    if old.extra_credit != new.extra_credit:
        what.append(f"extra credit {points(old.extra_credit)}% to {points(new.extra_credit)}%")
    if old.member_adjustments != new.member_adjustments:
        what.append("a member's own mark changed")
    causes = {
        "its submission changed": (old.digest, old.origin) != (new.digest, new.origin)
        or _files(old) != _files(new),
        "the marks that you gave changed": _given(old) != _given(new),
        "its time or deadline changed": old.lateness != new.lateness,
        "the rubric changed": before.rubric_digest not in ("", after.rubric_digest),
        "the tournaments changed": old.extra_credit != new.extra_credit
        or bool(old.tournament_faults) != bool(new.tournament_faults),
        "the sandbox changed": before.sandbox != after.sandbox,
        "the grader was upgraded": before.version != after.version or not before.rubric_digest,
    }
    why = " and ".join(cause for cause, holds in causes.items() if holds) or "it was checked again"
    return f"{new.name}: {', '.join(what)}, because {why}. {new.reason}".strip()


def _given(team: Team) -> list[object]:
    """What people decided, apart from whatever follows from the grader's own marks."""
    override = team.override or AppliedOverride()
    # Rounded, since earlier releases stored them only as they were shown.
    marks = {key: points(mark) for key, mark in override.marks.items()}
    decided = marks, points(override.total), override.decisions
    adjustments = [a for a in team.adjustments if a.by_marker and a.reason != SET_TOTAL]
    adjustments += [change for category in team.categories.values() for change in category.changes]
    return [decided, adjustments, team.member_adjustments, team.repaired_copy]


def _files(team: Team) -> tuple[object, ...]:
    return list(team.sources), list(team.unused), team.testing_plan and team.testing_plan.file


def _differences(old: Team, new: Team) -> Iterator[str]:
    for key, category in (old.categories | new.categories).items():
        marks = [t.categories[key].earned if key in t.categories else None for t in (old, new)]
        if marks[0] != marks[1]:
            first, second = (points(mark) or "no mark" for mark in marks)
            yield f"{category.title or key} {first} to {second}"
    totals = defaultdict[str, float](float), defaultdict[str, float](float)
    for total, team in zip(totals, (old, new), strict=True):
        for adjustment in team.adjustments:
            total[adjustment.reason] += adjustment.points
    for reason in {**totals[0], **totals[1]}:
        if totals[0][reason] != totals[1][reason]:
            yield f"{reason} {totals[0][reason]:g} to {totals[1][reason]:g}"


def _winners(tournament: Tournament | None) -> str:
    return " and ".join(sorted(tournament.winners if tournament else ())) or "nobody"


def _why_replayed(old: Tournament | None, new: Tournament | None, before: Run, after: Run) -> str:
    if old is None or new is None:
        return "" if new else ", because the rubric no longer has it"
    then, now = (
        {team.name: team.sources for team in run.teams if team.name not in tournament.absent}
        for run, tournament in ((before, old), (after, new))
    )
    if changed := sorted(name for name in then | now if then.get(name) != now.get(name)):
        return f", because {listed(changed)} entered, left or resubmitted"
    if before.seed != after.seed:
        return ", because the seed changed"
    return ", because it was played again with today's teams and settings"
