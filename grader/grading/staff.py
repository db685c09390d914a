"""Reads the instructor's own players, and tries them out before any team depends on them.

Its messages name paths and code, so they are for the instructor alone.
"""

import os
from dataclasses import replace
from pathlib import Path

from grader.checks.legality import Verdict, judge
from grader.errors import GraderError, InputError
from grader.grading.keys import work_key
from grader.intake import collect_one, interface_for
from grader.results import Fault
from grader.rubric import Rubric
from grader.rubric.opponents import HIDDEN, staff_paths
from grader.runtime.player import Entrant
from grader.runtime.sandbox import Sandbox
from grader.runtime.store import Store
from grader.runtime.workers import Workers
from grader.seeds import digest
from grader.submission import Program
from grader.tournaments.matches import BOT, Match
from grader.tournaments.playing import play_matches

TRIAL_GAMES = 40
STAFF = "staff:"
_FIX = "Fix it, or take it out of the rubric's `beat`. No team was charged for this."


def require_staff(rubric: Rubric) -> list[Path]:
    """Their paths. A self-check can do without them, but a class cannot."""
    if any(HIDDEN in category.beat for category in rubric.categories.values()):
        raise InputError(
            "This is the students' copy of the rubric, which leaves out the staff players. "
            "Give --rubric the original."
        )
    for path in staff_paths(rubric):
        if not os.path.exists(path):
            raise InputError(
                f"The rubric's `beat` names the staff player {path}, which does not exist. "
                "Write its path from the folder of the rubric file."
            )
    return list(map(Path, staff_paths(rubric)))


def enter_staff(
    sandbox: Sandbox, rubric: Rubric, workers: Workers, store: Store
) -> dict[str, Entrant]:
    """Those that this machine has, by path. Raises InputError if one cannot play."""
    staff, for_play = {}, rubric.without("title", "categories")
    for path in filter(os.path.exists, staff_paths(rubric)):
        program = _read(path, rubric)
        # The id seeds its games, so nobody who lacks the code can work out the deals.
        entrant = Entrant(STAFF + digest(program.digest)[:16], program)
        key = work_key(try_out, sandbox, for_play, entrant)
        if not (verdict := store.get(key, Verdict)):
            try:
                (verdict,) = workers.map(try_out, [(sandbox, for_play, entrant)])
            except GraderError as error:
                raise GraderError(f"The staff player {path} could not be run. {error}") from error
            if verdict.faults:
                raise InputError(describe_fault(path, verdict.faults[0]))
            store.put({key: verdict})
        staff[path] = replace(entrant, reading=verdict.reading, classes=verdict.classes)
    return staff


def try_out(sandbox: Sandbox, rubric: Rubric, entrant: Entrant) -> Verdict:
    """One worker's job: compile it, and play a few games."""
    verdict = judge(sandbox, rubric, entrant, fuzz=False)
    if not verdict.compiled:
        return verdict
    entrant = replace(entrant, reading=verdict.reading, classes=verdict.classes)
    match = Match("trial", (BOT + rubric.make_game().bots[0], entrant.id), TRIAL_GAMES)
    played = play_matches(sandbox, rubric, {entrant.id: entrant}, [match], rubric.fuzzing.seed)
    if played.failures or not (result := played.results[0]):
        raise GraderError(played.failures.get(entrant.id, "Its games did not finish."))
    faults = list(result.faults.get(entrant.id, {}).values())
    return Verdict(reading=verdict.reading, classes=verdict.classes, faults=faults)


def describe_fault(path: str, fault: Fault) -> str:
    what = "does not compile" if fault.code == "compile_error" else f"made a fault ({fault.code})"
    if fault.trace:
        what += f" at {fault.trace[0].file}:{fault.trace[0].line}"
    if detail := fault.message.partition("\n")[0]:
        what += f": {detail.rstrip('.')}"
    elif (example := fault.example) and example.answered:
        what += f": holding {', '.join(example.hand)}, it answered {example.answered}"
    return f"The staff player {path} {what}. `grader check` on it may show more. {_FIX}"


def _read(path: str, rubric: Rubric) -> Program:
    # The staff may write in either language, whichever the teams must use.
    interface = interface_for(rubric.without("language"))
    submission = collect_one(Path(path), interface)
    if not submission.program or interface.competing_role not in submission.program.classes:
        why = submission.problem or f"It holds no {rubric.make_game().title} player to seat."
        raise InputError(f"The staff player {path} cannot play. {why} {_FIX}")
    return submission.program
