"""Finds where a game does not go the same way twice: here, from its record, or in a new process."""

import os
import pickle
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest
from types import FrameType
from typing import Any, NamedTuple

from grader.authoring.recording import RecordingTable
from grader.errors import GraderError
from grader.games.base import OVER, IllegalMove
from grader.games.plugin.bugs import GameBug, Line, definition
from grader.games.plugin.game import DerivedGame
from grader.games.plugin.narration import redeal
from grader.games.plugin.setups import Setup
from grader.results import Record

_MOST_TRACED_LINES = 20_000
_DEALS_COMPARED = 20
_HASH_SEEDS = ("1", "2")
_KEEP_NOTHING = "Keep nothing in a class or a module from one game to the next: set it in `deal`"


class Step(NamedTuple):
    """Something that a game did, and the line to blame if it differs."""

    move: int
    line: Line
    what: object


def transcript(setup: Setup) -> list[Step]:
    table, players = setup.table_of(RecordingTable), setup.players()
    state, steps, sent = setup.schema.state, list[Step](), 0
    listing, applying = definition(state.legal_actions), definition(state.apply)
    while True:
        move = len(table.moves)
        steps += [Step(move, line, (seat, data)) for seat, data, line in table.sent[sent:]]
        sent = len(table.sent)
        if table.turn == OVER:
            return [*steps, Step(move, applying, (list(table.winners), list(table.points)))]
        steps.append(Step(move, listing, list(map(table.pack, table.legal))))
        bot = getattr(setup.schema.bots.get(setup.bots[table.turn]), table.method.name, None)
        answer = players(table)
        steps.append(Step(move + 1, definition(bot) if bot else listing, answer))
        table.answer(answer)


def _first_difference(steps: Sequence[Step], others: Sequence[Step]) -> Step | None:
    pairs = zip_longest(steps, others)
    return next((a or b for a, b in pairs if not (a and b) or a.what != b.what), None)


def check_same_twice(setup: Setup) -> None:
    if step := _first_difference(transcript(setup), transcript(setup)):
        raise setup.schema.author.bug_at(
            [_line_that_differs(setup, step.move) or step.line],
            "the game is not deterministic: with the same deal and the same moves, it went another "
            "way from here. Take all chance from `self.shuffled` (in a bot, from `rng`). "
            + _KEEP_NOTHING,
        )


def check_deals_differ(setup: Setup) -> None:
    states = [replace(setup, seed=seed).table().state for seed in range(_DEALS_COMPARED)]
    if len({shown(vars(state)) for state in states}) == 1:
        raise setup.schema.author.bug_at(
            [definition(setup.schema.state.deal)],
            "every game is dealt the same cards. Deal from `self.stock` as it starts, or from "
            "`self.shuffled(self.deck)`",
        )


def _line_that_differs(setup: Setup, moves: int) -> Line | None:
    """The line after which two runs first hold different values."""
    for _ in range(5):  # Two runs may agree by luck.
        first, second = _trace(setup, moves), _trace(setup, moves)
        for at, (one, other) in enumerate(zip(first, second, strict=False)):
            if one != other:
                return first[max(at - 1, 0)][0]
    return None


def _trace(setup: Setup, moves: int) -> list[tuple[Line, str]]:
    folder, lines = str(setup.schema.author.folder), list[tuple[Line, str]]()

    def on_event(frame: FrameType, event: str, value: Any) -> Callable[..., Any] | None:
        if not frame.f_code.co_filename.startswith(folder) or len(lines) > _MOST_TRACED_LINES:
            return None
        own = getattr(frame.f_locals.get("self"), "__dict__", None)
        lines.append(
            ((frame.f_code.co_filename, frame.f_lineno), shown(frame.f_locals, own, value))
        )
        return on_event

    before = sys.gettrace()
    sys.settrace(on_event)
    try:
        table, players = setup.table(), setup.players()
        while table.turn != OVER and len(table.moves) < moves:
            table.answer(players(table))
    finally:
        sys.settrace(before)
    return lines


def shown(*values: object) -> str:
    """Equal for equal values, wherever they are in memory."""
    return re.sub(" at 0x[0-9a-fA-F]+", "", repr(values))


def check_replay(game: DerivedGame, played: RecordingTable, meddler: Any) -> None:
    """`meddler` is the first method that changed the state though it is only asked a question."""
    schema, seats = game.schema, range(played.state.seats)
    record = Record.model_validate_json(played.record(list(map(str, seats))).model_dump_json())
    where, why = definition(schema.state.apply), "it ends otherwise"
    try:
        table = redeal(schema, game.rules, record, RecordingTable)
        for move in record.moves:
            if table.turn != OVER:
                table.answer(move)
        for sent, other in zip(played.sent, table.sent, strict=False):
            if sent != other:
                where, why = sent.line, "this call is not the same"
                break
        else:
            if (table.turn, table.winners, table.points) == (OVER, played.winners, played.points):
                game.replay(record)
                return
    except IllegalMove:
        why = "one of its moves is refused"
    except (GameBug, ValueError) as error:
        if not meddler:
            cause = error
            while cause.__cause__ and not isinstance(cause, GameBug):
                cause = cause.__cause__  # type: ignore[assignment]
            message = f"a record does not replay: {cause.__cause__ or cause}"
            raise schema.author.bug_at(getattr(cause, "lines", [where]), message) from error
    if meddler:
        raise meddling(played, meddler)
    raise played.bug(where, f"a record does not replay: {why}. {_KEEP_NOTHING}")


def meddling(table: RecordingTable, method: Any) -> GameBug:
    why = f"`{method.__name__}` changes the game. Only `apply` may"
    return table.bug(definition(method), f"a record does not replay: {why}")


def check_other_processes(game: DerivedGame, setups: Sequence[Setup]) -> None:
    """Python orders a set of strings or of plain enums differently in each process."""
    job = pickle.dumps((game, [(s.seed, s.first, s.bots, s.clumped) for s in setups]))
    own = [transcript(replace(setup, on_top=())) for setup in setups]
    for seed in _HASH_SEEDS:
        command, environment = [sys.executable, "-m", __name__], {"PYTHONHASHSEED": seed}
        done = subprocess.run(command, input=job, capture_output=True, env=os.environ | environment)
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise GraderError(f"The game does not run in a new process. {complaint}")
        for steps, others in zip(own, pickle.loads(done.stdout), strict=True):
            if step := _first_difference(steps, [Step(*other) for other in others]):
                raise game.schema.author.bug_at(
                    [step.line],
                    "the game is not deterministic: in another process it went another way from "
                    "here. The usual cause is the order of a set, which `sorted` or a list cures",
                )


def _serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # The game may print.
    game, setups = pickle.load(sys.stdin.buffer)
    games = [transcript(Setup(game.schema, game.rules, *setup)) for setup in setups]
    pickle.dump([list(map(tuple, steps)) for steps in games], answers)


if __name__ == "__main__":
    _serve()
