"""Compiles and fuzzes one team's code. The verdict holds measurements; points come later."""

from collections.abc import Sequence
from contextlib import ExitStack

from pydantic import BaseModel

from grader.checks.advice import explain
from grader.checks.fuzzing import Fuzzer, Mistake
from grader.checks.newer_syntax import needs_newer_runtime
from grader.checks.shrinking import shrink
from grader.checks.timing import time_player
from grader.errors import GraderError
from grader.games.base import CONSEQUENCE, NOTIFICATIONS, Game, Outcome
from grader.languages import LANGUAGES
from grader.results import Fault, Part
from grader.rubric import Rubric
from grader.rubric.fuzzing import LEAST_EFFORT
from grader.runtime.connection import Crash
from grader.runtime.player import FEW_LANES, MOST_LANES, Caution, Entrant, Handling, Player
from grader.runtime.playing import Violation
from grader.runtime.pool import Pool
from grader.runtime.sandbox import Sandbox
from grader.text import count

MOST_MISTAKES_SHRUNK = 8
MOST_MISTAKES = 30
SAMPLES = 40
QUICK_LOOK_TRIALS = 13
CRASHES_AT_ONCE_GAMES = 100


class Verdict(BaseModel):
    compiled: bool = True
    parts: list[Part] = []
    faults: list[Fault] = []
    reading: str = ""
    classes: dict[str, str] = {}
    games: int = 0
    decisions: int = 0
    notes: list[str] = []
    handling: Handling = Handling()


def judge(
    sandbox: Sandbox, rubric: Rubric, entrant: Entrant, fuzz: bool = True, pool: Pool | None = None
) -> Verdict:
    """Raises GraderError if the code could not be tested.

    With a `pool`, a sandbox that gave no trouble stays running, for the tournaments.
    """
    game = rubric.make_game()
    player = Player(sandbox, game, entrant)
    with ExitStack() as stack:
        stack.callback(player.stop)
        if fault := compile_fault(player):
            explain(fault, [fault], game, entrant.program, rubric.limits)
            verdict = Verdict(compiled=False, faults=[fault])
        else:
            time_player(player, game.readings[0], rubric.fuzzing.seed)
            verdict = Verdict(reading=game.readings[0])
            if fuzz or _reading_is_in_doubt(player, game, rubric):
                verdict = _fuzz_in_time(player, game, rubric)
        verdict.handling.speed = player.handling.speed
        if player.handling.speed:
            verdict.handling.most_lanes = min(verdict.handling.most_lanes, FEW_LANES)
        if pool and not verdict.faults and player.handling == Handling():
            pool.admit(entrant, player)
            stack.pop_all()
    if message := needs_newer_runtime(entrant.program, player.runtime, verdict.faults):
        raise GraderError(message)
    verdict.classes = dict(player.classes)
    return verdict


def credit(part: Part, fault_cap: float) -> float:
    """The fraction of its share that a part earns."""
    if not part.tried:
        return 0
    legal = 1 - part.failed / part.tried
    return legal * fault_cap if part.failed and part.capped else legal


def compile_fault(player: Player) -> Fault | None:
    """Start its sandbox, and say what is wrong if its code does not compile."""
    try:
        errors = player.compile().errors
    except Crash as crash:
        broke = "time" if crash.report.code == "timeout" else "memory"
        return Fault(code="compile_error", message=f"The compiler ran out of {broke} on this code.")
    if errors:
        trace = [error.place() for error in errors]
        return Fault(code="compile_error", message=trace[0].text, trace=trace)
    for name in player.program.classes.values():
        if LANGUAGES[player.program.language].is_compiled and name not in player.classes:
            raise GraderError(
                f"The code compiles, but has no class {name}. Name the player in an override."
            )
    return None


def _reading_is_in_doubt(player: Player, game: Game, rubric: Rubric) -> bool:
    """For a tournament alone: a quick look for faults, which another reading might cure."""
    if len(game.readings) == 1:
        return False
    fuzzer = Fuzzer(player, game.readings[0], rubric.fuzzing, most_trials=QUICK_LOOK_TRIALS)
    game.examine(fuzzer, rubric.fuzzing.seed, rubric.fuzzing.effort)
    return bool(fuzzer.mistakes)


def _fuzz_in_time(player: Player, game: Game, rubric: Rubric) -> Verdict:
    """A slow player gets the least effort first, and then as much more as its time allows."""

    def with_effort(effort: float) -> Verdict:
        settings = rubric.fuzzing.model_copy(update={"effort": effort})
        return _fuzz(player, game, rubric.model_copy(update={"fuzzing": settings}))

    effort = wanted = rubric.fuzzing.effort
    if not player.handling.speed:
        return with_effort(wanted)
    began = player.usage.seconds
    verdict = with_effort(LEAST_EFFORT)
    spent = player.usage.seconds - began
    left = 60 * rubric.fuzzing.minutes - spent
    while effort > LEAST_EFFORT and spent * effort / LEAST_EFFORT > left:
        effort /= 2
    if effort > LEAST_EFFORT:
        verdict = with_effort(effort)
    if (share := max(effort, LEAST_EFFORT) / wanted) < 1:
        verdict.notes.append(
            f"The player is slow, so it was tested at {share:.0%} of the usual effort, to fit "
            "`fuzzing.minutes`. A rare fault is then easier to miss."
        )
    return verdict


def _fuzz(player: Player, game: Game, rubric: Rubric) -> Verdict:
    def attempt(reading: str) -> tuple[Fuzzer, list[Part], list[Fault]]:
        fuzzer = Fuzzer(player, reading, rubric.fuzzing)
        found = game.examine(fuzzer, rubric.fuzzing.seed, rubric.fuzzing.effort)
        parts = [each for each in found if isinstance(each, Part)]
        return fuzzer, parts, [each for each in found if isinstance(each, Fault)]

    def merit(parts: Sequence[Part]) -> float:
        # Free of the rubric's weights, so that changing them never replays anything.
        return sum(part.share * credit(part, 0.7) for part in parts)

    fuzzer, parts, shortfalls = attempt(game.readings[0])
    notes = []
    for reading in game.readings[1:]:
        if fuzzer.mistakes and fuzzer.might_do_better(reading):
            other, other_parts, other_shortfalls = attempt(reading)
            if merit(other_parts) > merit(parts):
                fuzzer, parts, shortfalls = other, other_parts, other_shortfalls
                option = next(
                    (name for name, to in game.rules if to == game.readings[0]), "reading"
                )
                notes = [f"The player does better under `{option}: {reading}`, so that was used."]
    notes += game.exam_notes(parts)
    if fuzzer.stopped_early:
        notes.append(
            f"Testing stopped after {count(fuzzer.games, 'game')}, because the player kept hanging "
            "or crashing. Situations that it never reached earn nothing."
        )
    if player.handling.most_lanes == 1 and not fuzzer.mistakes:
        notes.append(
            "Its sandbox stopped while running many copies of the player at once. That did not "
            "recur with one at a time, so it cost nothing."
        )
    mistakes = sorted(fuzzer.mistakes.values(), key=lambda mistake: -len(mistake.occurrences))
    faults = [
        _describe(fuzzer, mistake, parts, shrunk=place < MOST_MISTAKES_SHRUNK)
        for place, mistake in enumerate(mistakes[:MOST_MISTAKES])
    ]
    for shortfall in shortfalls:
        if shortfall.code == CONSEQUENCE:
            for cause in (fault for fault in faults if fault.role == shortfall.role):
                cause.parts = dict.fromkeys(shortfall.parts, cause.count) | cause.parts
    shortfalls = [fault for fault in shortfalls if fault.code != CONSEQUENCE]
    for fault in shortfalls:
        explain(fault, [fault], game, player.program, player.sandbox.limits)
    return Verdict(
        parts=parts,
        faults=faults + shortfalls + _missing_roles(player, shortfalls),
        reading=fuzzer.reading,
        games=fuzzer.games,
        decisions=fuzzer.decisions,
        notes=notes,
        handling=_handling(fuzzer),
    )


def _handling(fuzzer: Fuzzer) -> Handling:
    """What each worker in a tournament would otherwise find out again, at the cost of a restart."""
    role = fuzzer.player.game.interface.competing_role
    situations = {
        violation.situation
        for mistake in fuzzer.mistakes.values()
        for _, violation in mistake.occurrences
        if violation.role == role
    }
    if not situations:
        return Handling()
    crashes_at_once = fuzzer.stopped_early and fuzzer.games < CRASHES_AT_ONCE_GAMES
    caution = Caution.EVERY_NOTIFICATION if NOTIFICATIONS in situations else Caution.EVERY_MOVE
    return Handling(1 if crashes_at_once else MOST_LANES, caution)


def _describe(fuzzer: Fuzzer, mistake: Mistake, parts: Sequence[Part], shrunk: bool) -> Fault:
    def evidence(outcome: Outcome, violation: Violation) -> Fault:
        seats = range(outcome.scene.seats)
        return violation.fault(
            ["Your player" if s == violation.seat else f"Opponent {s}" for s in seats]
        )

    spread = mistake.occurrences[:: max(1, len(mistake.occurrences) // SAMPLES)]
    samples = [evidence(*occurrence) for occurrence in spread]
    # The shortest game is the easiest to step through.
    place = min(range(len(samples)), key=lambda at: _length(samples[at]))
    fault, violation = samples[place].model_copy(), spread[place][1]
    fault.count, fault.parts = len(mistake.occurrences), mistake.counts(parts)
    assert fault.example and fault.record
    if shrunk and (smaller := shrink(fuzzer, violation, fault.example)):
        shown = smaller.fault(fault.record.players)
        fault.shrunk_from = len(fault.example.hand)
        fault.example, fault.message = shown.example, shown.message
        fault.trace, fault.printed = shown.trace, shown.printed
    player = fuzzer.player
    explain(fault, samples, player.game, player.program, player.sandbox.limits)
    fault.hint = f"{fault.hint} {spread[place][0].scene.note}".strip()
    return fault


def _length(fault: Fault) -> tuple[bool, int]:
    assert fault.record
    return fault.games_before > 0, len(fault.record.moves)


def _missing_roles(player: Player, shortfalls: Sequence[Fault]) -> list[Fault]:
    """Those that the game has not already reported."""
    covered = {*player.program.classes, *(fault.role for fault in shortfalls)}
    faults = [
        Fault(code="no_player", role=role.name, message=f"No class fills the role {role.name}.")
        for role in player.game.interface.roles
        if role.name not in covered
    ]
    for fault in faults:
        explain(fault, [fault], player.game, player.program, player.sandbox.limits)
    return faults
