"""The public results site: one page, made from a copy of the run that holds only public facts.

Fields are copied by name, so one that is added to the results stays private until it is listed
here. The template never sees the run itself.
"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.files import write_atomically
from grader.games import load_game
from grader.report.layout import render, was_generated
from grader.report.public_names import KEY_FILE, PublicNames
from grader.results import FILE_NAME, Record, Run, Stage, Standing, Tournament
from grader.results.tournaments import Look

PAGE = "index.html"


def entrants(run: Run) -> set[str]:
    """Every name that the site would show."""
    names = {each.winner for each in run.tournaments.values() if each.winner}
    for tournament in run.tournaments.values():
        for stage in tournament.stages:
            names |= {standing.team for standing in stage.standings}
    return names


def check_destination(out: Path, run_folder: Path) -> None:
    """Refuse a folder where the site would sit beside private files or replace someone's page."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder for the site.")
    holds_this_run = out.exists() and any(
        out.samefile(folder) for folder in (run_folder.resolve(), *run_folder.resolve().parents)
    )
    if holds_this_run or (out / FILE_NAME).exists() or (out / KEY_FILE).exists():
        raise InputError(
            f"{out} holds a graded run, so putting it online would publish grades and code. "
            "Give --out a folder of its own."
        )
    if any(was_generated(page, "team") for page in out.glob("*.html")):
        raise InputError(f"{out} holds teams' private pages. Give --out a folder of its own.")
    if (out / PAGE).exists() and not was_generated(out / PAGE, "site"):
        raise InputError(
            f"{out / PAGE} was not written by `grader publish`, and would be lost. "
            "Move it, or give --out another folder."
        )


def write_site(run: Run, names: PublicNames, out: Path) -> list[str]:
    """Write the site, and return a warning for each stored game that had to be left out."""
    tournaments = {key: _public_tournament(each, names) for key, each in run.tournaments.items()}
    replays, warnings = [], []
    for tournament in run.tournaments.values():
        for record in tournament.replays:
            # A game that ended in a fault would show one team's mistake to everyone.
            if record.fault is not None:
                continue
            try:
                replays.append(decode_replay(tournament.title, record, names))
            except ValueError:
                warnings.append(
                    f"A stored game of {tournament.title} is damaged and was left out. "
                    "Run the tournaments again to replace it."
                )
    page = render(
        "site.html",
        title=run.assignment,
        teams=len(entrants(run)),
        tournaments=tournaments,
        replays=replays,
        renamed=bool(names.pseudonyms),
    )
    write_atomically(out / PAGE, page)
    return warnings


def _public_tournament(private: Tournament, names: PublicNames) -> Tournament:
    return Tournament(
        **private.model_dump(include={"title", "games", "games_per_pair", "settled", "frozen"}),
        **_public_outcome(private, names),
        stages=[_public_stage(stage, names) for stage in private.stages],
        head_to_head={
            names.of(team): names.keyed(row) for team, row in private.head_to_head.items()
        },
    )


def _public_stage(private: Stage, names: PublicNames) -> Stage:
    return Stage(
        **private.model_dump(include={"title", "games", "measure", "within_luck"}),
        **_public_outcome(private, names),
        looks=[Look(games=at.games, intervals=names.keyed(at.intervals)) for at in private.looks],
    )


def _public_outcome(private: Tournament | Stage, names: PublicNames) -> dict[str, Any]:
    figures = {"place", "wins", "games", "points", "value", "low", "high", "forfeited"}
    standings = [
        Standing(team=names.of(standing.team), **standing.model_dump(include=figures))
        for standing in private.standings
    ]
    return {
        "winner": private.winner and names.of(private.winner),
        "winners": [names.of(team) for team in private.winners],
        # Ties left in the order of the real names would hint at them.
        "standings": sorted(standings, key=lambda standing: (standing.place, standing.team)),
        "note": names.within(private.note),
    }


def decode_replay(title: str, record: Record, names: PublicNames) -> dict[str, Any]:
    """The stored moves, as the viewer reads them. No player runs.

    A frame's cards are places in `faces`, which keeps a long game small.
    """
    players = [names.of(player) for player in record.players]
    game = load_game(record.game, record.rules)
    cards: dict[str, int] = {}

    def places(pile: Sequence[str]) -> list[int]:
        return [cards.setdefault(card, len(cards)) for card in pile]

    frames = [
        {
            "text": frame.text,
            "hands": [places(hand) for hand in frame.hands],
            "center": places(frame.center),
            "status": frame.status,
            "seat": frame.seat,
            "points": frame.scores,
        }
        for frame in game.replay(record.model_copy(update={"players": players}))
    ]
    faces = [{"name": card, **asdict(game.face(card))} for card in cards]
    winners = [seat for seat in record.winners if seat in range(len(players))]
    return {
        "title": title,
        "players": players,
        "winners": winners,
        "faces": faces,
        "frames": frames,
    }
