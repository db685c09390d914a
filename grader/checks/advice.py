"""Explains the faults that any game can have. A game's own advice comes first."""

from collections.abc import Sequence

from grader.checks.exception_hints import exception_hint, outside_world_hint
from grader.games.base import Advice, Game, Interface
from grader.games.explaining import EXCEPTION_RULE
from grader.languages import LANGUAGES, allowed_languages
from grader.languages.hints import first_hint
from grader.results import Fault
from grader.rubric import Limits
from grader.runtime.protocol import ASLEEP
from grader.submission import Program
from grader.text import plain_words

_SLEPT = "The player was asleep or waiting for most of that time. Remove the sleep or the wait."
_LOOPED = (
    "Look for a loop that cannot end in this position, such as one that retries until it finds a "
    "card. Shorten any long search."
)
_THREW = "Threw an exception", EXCEPTION_RULE


def explain(
    fault: Fault,
    samples: Sequence[Fault],
    game: Game,
    program: Program | None,
    limits: Limits,
    interface: Interface | None = None,
) -> None:
    """Fill in the fault's title, rule, hint and snippet. `interface` has the rubric's say in it."""
    advice = None
    # What the failing line itself shows is surer than any pattern in the positions.
    if program and fault.code == "exception" and (hint := outside_world_hint(fault, program)):
        advice = Advice(*_THREW, hint)
    elif program:
        advice = game.advise(fault, samples, program.language)
    advice = advice or _general(fault, interface or game.interface, program, limits)
    fault.title, fault.rule, fault.hint = advice.title, advice.rule, advice.hint
    if program and fault.example and fault.role in program.classes:
        snippet = game.snippet(fault.example, program.language, program.classes[fault.role])
        fault.snippet = LANGUAGES[program.language].hints.as_spelled(
            snippet, program, game.interface
        )


def _general(fault: Fault, interface: Interface, program: Program | None, limits: Limits) -> Advice:
    hints = LANGUAGES[program.language if program else interface.languages[0]].hints
    match fault.code:
        case "compile_error":
            hint = _compile_hint(fault, program) if program else ""
            return Advice(
                "The code does not compile", "Code that does not compile scores zero.", hint
            )
        case "no_player":
            return _no_player(fault, interface, program)
        case "exception":
            return Advice(*_THREW, exception_hint(fault))
        case "timeout":
            return Advice(
                "Slept too long" if fault.message == ASLEEP else "Took too long",
                f"A call may take {limits.bank_seconds:g} s at most, and {limits.call_ms:g} ms on "
                "average. Sleeping counts.",
                ("The line shown is where it was when time ran out. " if fault.trace else "")
                + (_SLEPT if fault.message == ASLEEP else _LOOPED),
            )
        case "out_of_memory":
            return Advice(
                "Ran out of memory",
                f"A player may use {limits.memory_mb} MB.",
                "Look for a loop that keeps adding to a list or a string, a very large array, or "
                "a history that is never cleared between games.",
            )
        case "exited":
            return Advice(
                "Ended the program",
                "A player must return from every call.",
                f"Look for {hints.ways_to_exit}, and return an answer instead. "
                "The game decides when it ends.",
            )
        case "protocol":
            return Advice(
                "Interfered with the grader",
                "A player must leave the grader's streams be.",
                "Remove code that reaches the process's own streams, such as "
                f"{hints.ways_to_reach_streams}. Ordinary {hints.way_to_print} is always safe.",
            )
    return Advice(plain_words(fault.code), "", "")


def _no_player(fault: Fault, interface: Interface, program: Program | None) -> Advice:
    languages = [program.language] if program else allowed_languages(interface)
    wanted = ", or ".join(LANGUAGES[name].hints.player_file(interface) for name in languages)
    if program and fault.role:
        name = f"{fault.role.title()}{interface.class_suffix}"
        return Advice(
            f"No {fault.role} {interface.class_suffix.lower()} was found",
            "Each class that the assignment asks for is marked by itself.",
            f"Hand in {wanted}, and call the class `{name}`.",
        )
    return Advice(
        "No player was found",
        "A submission must hold a player's source code.",
        f"Hand in {wanted}. End the class's name with `{interface.class_suffix}`, and check that "
        "the file is really in the folder or zip.",
    )


def _compile_hint(fault: Fault, program: Program) -> str:
    if not fault.trace:  # The compiler itself gave out.
        return "Make the code smaller or less deeply nested."
    hints = LANGUAGES[program.language].hints
    about = hints.about_the_place(fault.trace, program)
    sentences = [*filter(None, [about, first_hint(hints.compile_errors, fault.trace[0].text)])]
    if len(fault.trace) > 1 or not sentences:
        sentences.append("Fix the first error and check again: later ones often follow from it.")
    return " ".join(sentences)
