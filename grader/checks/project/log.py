"""Runs the team's program with its log on, and gives the log's first game to the referee."""

import re
from posixpath import basename

from grader.checks.project.driver import drivers, why_stopped
from grader.checks.project.hand_in import HandIn, Unbuilt, Unmeasured, left_in, run, shortened
from grader.games.project import LogReplay, Project
from grader.languages.project import CUT_SHORT, LOG_FILE
from grader.results.reviews import Evidence, Review
from grader.runtime.jobs import Finished

LOG_SECONDS = 20
MOST_PROGRAMS = 3
LINES_BEFORE_A_FAULT = 12
LINES_OF_OTHER_FORM = 300
_LEVEL = re.compile(r"^.{0,60}?\b(DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL) +- ")


def review_log(hand_in: HandIn) -> Review:
    path, done = _first_that_logs(hand_in)
    library, project = hand_in.code.logging_library, hand_in.project
    logged = _replayed(project, left_in(done, LOG_FILE))
    printed = _replayed(project, done.output)
    is_printed = printed[1].outcome != "other_form"
    lines, replay = printed if is_printed and logged[1].outcome == "other_form" else logged
    ending = [] if done.code in (0, CUT_SHORT) else [why_stopped(done, LOG_SECONDS)]
    if not lines:
        output = Evidence(title="What it printed", output=shortened(done.output, 6000))
        reason = f"{basename(path)} logged nothing through {library}, even with every logger on."
        raise Unmeasured(reason, *ending, *[output] * bool(output.output))
    shown = Evidence(
        title=f"The log of {basename(path)}, with every logger on",
        output=shortened("\n".join(lines[: replay.line or LINES_OF_OTHER_FORM])),
    )
    if is_printed:
        text = f"The game's lines are printed directly, and not only through {library}."
        switch = Evidence(title="The log cannot be turned off", outcome="failed", text=text)
    else:
        switch = Evidence(title=f"It goes through {library}, so it can be turned off")
    if replay.outcome == "other_form":
        raise Unmeasured("The log is not in the handout's form.", switch, *ending, shown)
    if replay.outcome == "unfinished":
        raise Unmeasured(
            f"The log stops before a game ends, {replay.text}.", switch, *ending, shown
        )
    if replay.outcome == "refused":
        verdict = Evidence(
            title=f"The referee refuses line {replay.line}: {replay.text}",
            outcome="failed",
            text="Either the engine breaks a rule there, or the log leaves something out.",
            output="\n".join(lines[: replay.line][-LINES_BEFORE_A_FAULT:]),
        )
        return Review(fraction=0, provisional=True, evidence=[verdict, switch, shown])
    verdict = Evidence(title="A whole game replays", outcome="passed", text=f"{replay.text}.")
    return Review(
        fraction=0.5 if is_printed else 1, provisional=is_printed, evidence=[verdict, switch, shown]
    )


def _first_that_logs(hand_in: HandIn) -> tuple[str, Finished]:
    """Or else the first that runs. A driver may well leave the logging observer out."""
    programs, ran, gaps = drivers(hand_in)[:MOST_PROGRAMS], [], []
    with hand_in.workspace() as space:
        for path in programs:
            try:
                hand_in.build(space, path)
            except Unbuilt as gap:
                gaps.append(gap)
                continue
            done = run(space, hand_in.code.run_command(space, path, "log"), LOG_SECONDS, LOG_FILE)
            ran.append((path, done))
            if _replayed(hand_in.project, left_in(done, LOG_FILE))[1].outcome != "other_form":
                return path, done
    if not ran:
        raise gaps[0]
    return max(ran, key=lambda each: len(left_in(each[1], LOG_FILE)))


def _replayed(project: Project, log: str) -> tuple[list[str], LogReplay]:
    """The lines that hold the game, and the verdict. DEBUG counts only if the game is there."""
    every = log.splitlines()
    plain = [line for line in every if not line.startswith("DEBUG - ")]
    for lines in (plain, every):
        replay = project.replay([_LEVEL.sub("", line) for line in lines])
        if replay.outcome != "other_form":
            return lines, replay
    return plain or every, replay
