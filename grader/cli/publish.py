"""`grader publish`: the public results site."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import say, warn
from grader.cli.games import RecordsRubric, recorded_name
from grader.cli.options import RunArgument
from grader.errors import InputError
from grader.grading.folder import current_run, freeze_tournaments
from grader.report import site
from grader.report.public_names import KEY_FILE, assign_pseudonyms, names_that_identify, read_key
from grader.results import Team
from grader.text import count, listed


def publish(
    run_path: RunArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the site.")],
    pseudonyms: Annotated[
        bool, typer.Option("--pseudonyms", help="Replace every team's name with a made-up one.")
    ] = False,
    rubric: RecordsRubric = None,
    freeze: Annotated[
        bool, typer.Option("--freeze", help="Make the results final: late work moves no prize.")
    ] = False,
) -> None:
    """Write the public tournament site. It holds no grades, code or students' names."""
    run = current_run(run_path)
    folder = run_path if run_path.is_dir() else run_path.parent
    if ungraded := [team.name for team in run.teams if team.status == "not_graded"]:
        warn(
            f"Warning: {count(len(ungraded), 'team')} not graded (not_graded): "
            f"{listed(ungraded)}. The standings may change once every team is graded."
        )
    entrants = site.entrants(run)
    if not entrants:
        raise InputError(
            f"{run_path} holds no tournament results, so there is nothing to publish. "
            "Grade a class of two or more playable teams without --no-tournaments."
        )
    site.check_destination(out, folder)
    if freeze:
        freeze_tournaments(
            folder, lambda: warn(f"Waiting for another run that writes to {folder}.")
        )
        run = current_run(folder)
        entrants = site.entrants(run)
    for tournament in run.tournaments.values():
        for record in tournament.replays:
            record.game = recorded_name(record.game, rubric)

    # A stored tournament may name teams that have since left the class, or been renamed.
    former = sorted(entrants.difference(team.name for team in run.teams))
    members = {team.name: team.members for team in run.missing}
    run.teams += [Team(name=name, members=members.get(name, [])) for name in former]
    teams = sorted(team.name for team in run.teams)
    hidden = teams if pseudonyms else names_that_identify(run)
    hidden += [name for name in former if name not in hidden and name in read_key(folder)]
    names = assign_pseudonyms(hidden, teams, folder)
    for warning in site.write_site(run, names, out):
        warn(warning)

    if not pseudonyms:
        if replaced := [name for name in hidden if name in entrants]:
            say(f"Replaced with a pseudonym, as it may name a student: {listed(replaced)}.")
        shown = entrants.difference(hidden)
        if unknown := [team.name for team in run.teams if team.name in shown and not team.members]:
            warn(
                "With no members on record, these team names were published unchecked: "
                f"{listed(unknown)}. If one names a student, publish again with --pseudonyms."
            )
    if hidden:
        say(f"The key to the pseudonyms is {folder / KEY_FILE}. Keep it private.")
    if all(tournament.frozen for tournament in run.tournaments.values()):
        say("The results are final: a regrade will not play the tournaments again.")
    else:
        say("A regrade can still move the prizes. Add --freeze to make them final.")
    say(f"Wrote {out / site.PAGE}. Open it, or put the folder on any web server.")
