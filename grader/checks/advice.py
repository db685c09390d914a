"""Explains the faults that any game can have. A game's own advice comes first."""

from collections.abc import Sequence

from grader.games.base import Advice, Game
from grader.results import Fault
from grader.rubric import Limits
from grader.submission import Program


def explain(
    fault: Fault, samples: Sequence[Fault], game: Game, program: Program | None, limits: Limits
) -> None:
    """Fill in the fault's title, rule, hint and snippet."""
    advice = game.advise(fault, samples, program.language) if program else None
    advice = advice or _general(fault, game, limits)
    fault.title, fault.rule, fault.hint = advice.title, advice.rule, advice.hint
    if program and fault.example and fault.role in program.classes:
        fault.snippet = game.snippet(fault.example, program.language, program.classes[fault.role])


def _general(fault: Fault, game: Game, limits: Limits) -> Advice:
    known = {
        "compile_error": ("The code does not compile", "Code that does not compile scores zero."),
        "no_player": ("No player was found", f"Implement {game.interface.java_interface}."),
        "exception": ("Threw an exception", "An exception that escapes a call loses the game."),
        "timeout": (
            "Took too long",
            f"A call may take {limits.bank_seconds:g} s at most, and {limits.call_ms:g} ms on "
            "average. Sleeping counts.",
        ),
        "out_of_memory": ("Ran out of memory", f"A player may use {limits.memory_mb} MB."),
        "exited": ("Ended the program", "A player must return from every call."),
        "protocol": ("Interfered with the grader", "A player must leave the grader's streams be."),
    }
    title, rule = known.get(fault.code, (fault.code.replace("_", " ").capitalize(), ""))
    return Advice(title, rule, "")
