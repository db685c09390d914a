"""What every game's replay does alike: making a record's moves, and wording a fault."""

from collections.abc import Iterator

from grader.games.base import OVER, IllegalMove, Table
from grader.results import Record


def make_moves(table: Table, record: Record) -> Iterator[tuple[int, str]]:
    """Make the recorded moves on a newly dealt table. Raises ValueError if there are too many.

    After each, yields who made it and its refusal: a sentence if it was illegal, or else "".
    """
    refusal = ""
    for move in record.moves:
        if table.turn == OVER or refusal:
            raise ValueError("it has moves after the end of the game")
        seat = table.turn
        try:
            table.answer(move)
        except IllegalMove:
            example, player = table.example(move), record.players[seat]
            refusal = f"{player} answers {example.answered}. Legal: {example.allowed}."
        yield seat, refusal


def offense(record: Record) -> str:
    """A sentence on the fault that ended the game, or "" if none did."""
    if record.offender is None:
        return ""
    if record.offender not in range(len(record.players)):
        raise ValueError("the player at fault has no seat")
    fault = (record.fault or "a fault").replace("_", " ")
    return f"{record.players[record.offender]} loses at once: {fault}."
