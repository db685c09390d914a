"""Runs the team's driver, and holds what it prints against the games that were asked for."""

import re
from posixpath import basename

from grader.checks.project.hand_in import HandIn, Unmeasured, run, shortened
from grader.checks.project.wins import read_wins, states
from grader.languages.project import CUT_SHORT, IDLE
from grader.results import Place
from grader.results.reviews import Evidence, Review
from grader.runtime.jobs import Finished
from grader.text import listed

DRIVER_SECONDS = 300
TIES = 0.1
"""Shared wins may be given to both or to neither, so the total may be off by this share."""
_OUTPUT_SHOWN = 6000


def drivers(hand_in: HandIn) -> list[str]:
    """The team's programs, the likeliest first. Raises Unmeasured if there are none."""
    code = hand_in.code

    def likelihood(path: str) -> tuple[bool, ...]:
        return (
            "driver" in basename(path).lower(),
            states(code.sources[path], hand_in.project.games),
            not code.places_using("gui", [path]),
            not code.places_using("console", [path]),
            _uses_engine(hand_in, path),
            bool(re.search("simul|tourn|main|run", basename(path), re.IGNORECASE)),
        )

    if not (programs := code.programs()):
        raise Unmeasured("No driver was found: no file has a main program.")
    return sorted(programs, key=likelihood, reverse=True)


def review_driver(hand_in: HandIn) -> Review:
    (path, *others), games = drivers(hand_in), hand_in.project.games
    with hand_in.workspace() as space:
        hand_in.build(space, path)
        done = run(space, hand_in.code.run_command(space, path, "quiet"), DRIVER_SECONDS)
    printed = Evidence(
        title=f"What {basename(path)} printed",
        text="It ran with no arguments, no input and the game's log off."
        + (f" Other programs were not run: {listed(others)}." if others else ""),
        output=shortened(done.output, _OUTPUT_SHOWN) or "(nothing)",
        places=[Place(file=path, line=1)],
    )
    if done.code:
        stop = why_stopped(done, DRIVER_SECONDS)
        raise Unmeasured(f"{basename(path)} did not finish.", stop, printed)
    if not (wins := read_wins(done.output, hand_in.project.line_up)):
        raise Unmeasured("The wins of each type could not be read from the output.", printed)
    total = sum(wins.values())
    counts = ", ".join(f"{name} {count:,}" for name, count in wins.items())
    faults = {
        f"The wins add up to {total:,}, not about {games:,}": abs(total - games) > games * TIES,
        f"It does not print that {games:,} games were played": not states(done.output, games),
        f"It does not use {hand_in.project.engine_name}": not _uses_engine(hand_in, path),
    }
    failed = [Evidence(title=title, outcome="failed") for title, found in faults.items() if found]
    read = Evidence(title=f"Wins: {counts}", outcome="info" if failed else "passed")
    return Review(
        fraction=0.5 if failed else 1, provisional=bool(failed), evidence=[*failed, read, printed]
    )


def why_stopped(done: Finished, seconds: int) -> Evidence:
    if done.timed_out:
        return Evidence(title=f"It was stopped after {seconds} seconds of processor time")
    if done.code == IDLE:
        return Evidence(title="It was stopped because it did little but sleep or wait")
    if done.code == CUT_SHORT:
        return Evidence(title="It was stopped for printing too much")
    return Evidence(title="It ended with an error", outcome="failed", output=done.errors.strip())


def _uses_engine(hand_in: HandIn, path: str) -> bool:
    return not set(hand_in.engines).isdisjoint(hand_in.code.needed_by(path))
