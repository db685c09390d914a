"""The public site. Its templates are given ratings, wins and finished games, and nothing else."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import InputError
from grader.ladder.charts import Scale, chart
from grader.ladder.folders import PAGE, PUBLIC_KIND, write_folder
from grader.ladder.standings import Rung, rungs
from grader.ladder.state import Ladder
from grader.report.layout import TEAMS_FOLDER, environment, page_name
from grader.report.public_names import PublicNames
from grader.report.site import decode_replay

TEMPLATES = Path(__file__).parent / "templates"
CHARTED = 6


class Meeting(NamedTuple):
    opponent: Rung
    wins: float
    losses: float
    games: int


def write_site(
    ladder: Ladder, title: str, teams: Collection[str], names: Mapping[str, str], folder: Path
) -> None:
    table = rungs(ladder, teams, names)
    ranked = [rung for rung in table if rung.place]
    landmarks = [rung for rung in table if not rung.place]
    meetings = _meetings(ladder, table)

    def render(template: str, **values: Any) -> str:
        page = environment(TEMPLATES).get_template(template)
        number, played = len(ladder.rounds), ladder.rounds[-1].played
        return page.render(values, title=title, number=number, played=played, teams=len(ranked))

    pages = {
        f"{TEAMS_FOLDER}/{page_name(rung.name)}": render(
            "ladder-team.html",
            rung=rung,
            chart=chart(ladder, [rung], landmarks),
            meetings=meetings[rung.id],
            replays=_replays(ladder, rung, names),
        )
        for rung in ranked
    }
    ends = [r.rating.value + side * r.rating.margin for r in table for side in (-1, 1)]
    # Last, so that it never links to a page that is not there yet.
    pages[PAGE] = render(
        "ladder.html",
        table=table,
        scale=Scale.around(ends or [0]),
        games=sum(meeting.games for each in meetings.values() for meeting in each) // 2,
        chart=chart(ladder, ranked[:CHARTED], landmarks) if ranked else None,
    )
    write_folder(folder, pages, PUBLIC_KIND)


def _meetings(ladder: Ladder, table: Sequence[Rung]) -> dict[str, list[Meeting]]:
    by_id = {rung.id: rung for rung in table}
    found: dict[str, list[Meeting]] = {id: [] for id in by_id}
    for pairing in ladder.pairings:
        wins = pairing.wins
        for own, other in (tuple(wins), tuple(wins)[::-1]):
            if own in by_id and other in by_id:
                found[own].append(Meeting(by_id[other], wins[own], wins[other], pairing.games))
    order = {id: at for at, id in enumerate(by_id)}
    return {id: sorted(each, key=lambda m: order[m.opponent.id]) for id, each in found.items()}


def _replays(ladder: Ladder, rung: Rung, names: Mapping[str, str]) -> list[dict[str, Any]]:
    replays = []
    for record in ladder.competitors[rung.id].losses.values():
        # One that no longer adds up is not worth stopping the ladder for.
        with suppress(ValueError, InputError):
            replays.append(decode_replay("Loss", record, PublicNames(dict(names))))
    return replays
