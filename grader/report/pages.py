"""Writes a run's private pages: the instructor's, and one for each team."""

from functools import cache, partial
from pathlib import Path

from grader.errors import GraderError
from grader.files import write_atomically
from grader.games import load_game
from grader.games.base import Face
from grader.report import class_view, similarity_view, team_view
from grader.report.layout import TEAMS_FOLDER, page_name, render, was_generated
from grader.results import Run, Student, Team


def write_pages(run: Run, folder: Path) -> None:
    """Write index.html, testing-plans.html, similarity.html and `teams/<name>.html`."""
    _remove_former_teams(run, folder / TEAMS_FOLDER)
    for team in run.teams:
        write_atomically(folder / TEAMS_FOLDER / page_name(team.name), team_page(run, team))
    page = partial(render, run=run, class_view=class_view)
    comparisons = similarity_view.comparisons(run)
    write_atomically(folder / "testing-plans.html", page("testing-plans.html"))
    write_atomically(folder / "similarity.html", page("similarity.html", comparisons=comparisons))
    write_atomically(folder / "index.html", page("index.html", team_view=team_view))


def team_page(run: Run, team: Team, member: Student | None = None) -> str:
    """One self-contained page that is safe to hand to the team, or with `member` to them alone."""
    return render(
        "team.html",
        run=run,
        team=team,
        member=member,
        team_view=team_view,
        file_name=page_name(team.name),
        face=partial(card_face, run.game),
    )


@cache
def card_face(game: str, card: str) -> Face:
    return load_game(game).face(card)


def _remove_former_teams(run: Run, folder: Path) -> None:
    current = {page_name(team.name) for team in run.teams}
    for page in folder.glob("*.html"):
        if page.name not in current and was_generated(page, "team"):
            try:
                page.unlink()
            except OSError as error:
                raise GraderError(
                    f"Cannot remove {page}, the page of a team that is no longer in the class: "
                    f"{error.strerror}. Delete it, then run the command again."
                ) from error
