"""Finds a recorded game in any file that holds one, and turns it into frames."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from grader.errors import InputError
from grader.files import name_key, read_input
from grader.games import load_game
from grader.games.base import Frame, Game
from grader.results import (
    FILE_NAME,
    MAX_BYTES,
    Fault,
    ModelT,
    Record,
    Run,
    Team,
    first_place,
    refuse_newer,
    validated,
)
from grader.text import count, decode, listed, nearest

_EMBEDDED = re.compile(r"""<script\b[^<>]{0,200}\bid=["']?records\b[^<>]{0,200}>([^<]*)""")


@dataclass(frozen=True)
class Wanted:
    """What the command line asked for. Numbers start at 1."""

    team: str | None = None
    fault: int | None = None
    game: int | None = None


@dataclass(frozen=True)
class Found:
    record: Record
    title: str
    number: int = 1
    fault: Fault | None = None
    team: Team | None = None


def find_record(path: Path, wanted: Wanted) -> Found:
    """From a run, the output of `check --json`, a team's page or a bare record."""
    path = path / FILE_NAME if os.path.isdir(path) else path
    data = _read(path)
    if isinstance(data, dict) and "teams" in data:
        return _from_run(path, _validated(path, Run, data), wanted)
    if wanted.game:
        raise InputError(f"{path} holds no tournament games. Name the run's {FILE_NAME}.")
    if isinstance(data, list):
        records = [None if entry is None else _validated(path, Record, entry) for entry in data]
        number, record = _numbered(str(path), records, wanted.fault)
        return Found(record, f"Fault {number}", number)
    if isinstance(data, dict) and "faults" in data:
        return _from_team(_validated(path, Team, data), wanted)
    if isinstance(data, dict) and data.keys() & {"moves", "shuffles"}:
        _, record = _numbered(str(path), [_validated(path, Record, data)], wanted.fault)
        return Found(record, "A recorded game")
    raise _not_ours(path)


def frames_of(record: Record) -> tuple[Game, list[Frame]]:
    try:
        game = load_game(record.game, record.rules)
        return game, game.replay(record)
    except ValidationError as error:
        why = f"its rule `{first_place(error)}` is not one that this release knows"
    except (ValueError, LookupError, TypeError) as error:
        why = str(error)
    raise InputError(f"This game's record is damaged: {why}. Check or grade again for a new one.")


def _read(path: Path) -> Any:
    text = decode(read_input(path, "file", MAX_BYTES)).text.strip()
    if not text.startswith(("{", "[")) and (embedded := _EMBEDDED.search(text)):
        text = embedded[1]
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _not_ours(path) from error


def _not_ours(path: Path) -> InputError:
    return InputError(
        f"{path} holds no recorded game, or is damaged. Name a {FILE_NAME}, a team's page, or the "
        "saved output of `grader check --json`."
    )


def _validated(path: Path, model: type[ModelT], data: Any) -> ModelT:
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int):
        refuse_newer(path, version)
    return validated(path, model, data)


def _from_run(path: Path, run: Run, wanted: Wanted) -> Found:
    games = [(each.title, record) for each in run.tournaments.values() for record in each.replays]
    if wanted.game:
        if wanted.game > len(games):
            raise InputError(
                f"{path} holds {count(len(games), 'tournament game')}, so there is no game "
                f"{wanted.game}. Give a lower --game, or --team for a team's faults."
            )
        title, record = games[wanted.game - 1]
        return Found(record, f"{title}, stored game {wanted.game} of {len(games)}")
    if wanted.team is None:
        if len(run.teams) == 1:
            return _from_team(run.teams[0], wanted)
        raise _nothing_chosen(path, run, len(games))
    for team in run.teams:
        if name_key(team.name) == name_key(wanted.team):
            return _from_team(team, wanted)
    names = [team.name for team in run.teams]
    raise InputError(f"{path} has no team called `{wanted.team}`. {nearest(wanted.team, names)}")


def _nothing_chosen(path: Path, run: Run, games: int) -> InputError:
    ways = []
    if faulty := [team.name for team in run.teams if any(f.record for f in team.all_faults)]:
        ways.append(f"--team NAME for a fault of one of these teams: {listed(faulty)}")
    if games:
        ways.append(f"--game N for one of its {count(games, 'tournament game')}")
    if not ways:
        return InputError(f"{path} holds no faults and no tournament games to replay.")
    return InputError(f"Say what to replay from {path}. Add {'; or '.join(ways)}.")


def _from_team(team: Team, wanted: Wanted) -> Found:
    faults = team.all_faults
    number, record = _numbered(team.name, [fault.record for fault in faults], wanted.fault)
    return Found(record, f"{team.name}, fault {number}", number, faults[number - 1], team)


def _numbered(owner: str, records: list[Record | None], number: int | None) -> tuple[int, Record]:
    """The fault with this number, or else the first one that has a game."""
    if not records:
        raise InputError(f"{owner} has no faults, so there is no game to replay.")
    number = number or next((at for at, record in enumerate(records, 1) if record), 1)
    if number > len(records):
        raise InputError(
            f"{owner} has {count(len(records), 'fault')}, so there is no fault {number}. "
            "Give a lower --fault."
        )
    if not (record := records[number - 1]):
        raise InputError(
            f"Fault {number} of {owner} did not happen in a game, so there is none to replay. "
            "The report shows what went wrong."
        )
    return number, record
