"""What an instructor sees in the terminal when a run ends."""

from pathlib import Path

from rich.table import Table

from grader.cli.console import out, say, warn
from grader.report.class_view import never_ran
from grader.report.team_view import first_steps
from grader.report.terminal import shell_path
from grader.report.wording import aligned_points
from grader.results import Run, Team
from grader.text import count, listed, printable


def show_summary(run: Run, folder: Path, changes: list[str] | None = None) -> None:
    if run.graded:
        out.print(_score_table(run))
        say("")
    for tournament in run.tournaments.values():
        if not tournament.winner:
            say(f"{tournament.title}: no winner. {tournament.note}")
            continue
        games = count(tournament.games, "game")
        if len(tournament.winners) > 1:
            why = tournament.stages[-1].note
            say(
                f"{tournament.title}: {listed(tournament.winners)} share the prize ({games}). {why}"
            )
        else:
            luck = "beyond" if tournament.settled else "within"
            say(f"{tournament.title}: {tournament.winner} wins ({games}; its lead is {luck} luck).")
    for message in _needs_attention(run):
        warn(message)
    if waiting := sum(bool(team.provisional_marks or team.missing_marks) for team in run.teams):
        say(f"For your marks on {count(waiting, 'team')}: grader mark {shell_path(folder)}")
    say(f"Reports: {folder / 'index.html'}", "bold")
    if changes is not None:
        say("Changed since the last run:" if changes else "No score or prize changed.", "bold")
        for change in changes:
            say(f"  {change}")


def _score_table(run: Run) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Team", overflow="fold")
    table.add_column("Score", justify="right", no_wrap=True)
    table.add_column("To fix first")
    for team in run.teams:
        score = "not graded" if team.score is None else aligned_points(team.score)
        table.add_row(printable(team.name), score, printable(_first_problem(team)))
    return table


def _first_problem(team: Team) -> str:
    return next((step.title for step in first_steps(team)), "")


def _needs_attention(run: Run) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for team in run.teams:
        if team.status == "not_graded":
            by_reason.setdefault(team.reason, []).append(team.name)
    messages = [f"Not graded: {', '.join(names)}. {why}" for why, names in by_reason.items()]
    lists = {
        "Handed in nothing": [team.name for team in run.missing if not team.doubt],
        "No grade until you say which upload is theirs": [
            team.name for team in run.missing if team.doubt
        ],
        "No points for play, because the code does not compile or has no player": [
            team.name for team in never_ran(run)
        ],
        "Resubmitted since their marks were given": [
            team.name for team in run.teams if team.override and team.override.stale
        ],
    }
    for team in run.teams:
        for category in (team.categories[key] for key in team.missing_marks):
            if category.kind != "manual":
                lists.setdefault(f"{category.title} needs your mark", []).append(team.name)
    messages += [f"{title}: {listed(names)}." for title, names in lists.items() if names]
    if flagged := sum(pair.flagged and not pair.decision for pair in run.similarity):
        messages.append(
            f"Similar enough to look at: {count(flagged, 'pair')} of programs or plans."
        )
    return messages + run.warnings
