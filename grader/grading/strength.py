"""The `strength` category: an equal share of its marks for each opponent that a team surely beats.

A tier is a race (see `tournaments.racing`) between the team and one opponent at the smallest
table, where house bots take any other seats. Only the games that one of the two wins are compared,
so draws, house bots and partners favor neither.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from grader.checks.advice import explain
from grader.checks.task import Task
from grader.errors import GraderError
from grader.games.base import OVER, Game
from grader.grading.staff import describe_fault
from grader.report.wording import percent
from grader.results.reviews import Evidence, Review
from grader.runtime.player import Entrant
from grader.runtime.pool import Pool
from grader.stats import wilson
from grader.text import count, listed
from grader.tournaments import racing
from grader.tournaments.matches import BOT, Match, MatchResult, Tally
from grader.tournaments.playing import play_matches
from grader.tournaments.racing import Estimate, Estimates

TEAM = "team"
"""Every team plays under this id, and so meets the same deals."""
FIRST_LOOK_GAMES = 200
MOST_GAMES = 6400
MOST_MOVES = 400_000
"""The default budget for a tier is the smaller of these two."""
_MEASURED_GAMES = 20
_FEWEST_GAMES = 20
"""However slow the player is."""

Outcome = Literal["ahead", "behind", "level", "forfeited", "out_of_time", "staff_fault"]
_VERDICTS: dict[Outcome, str] = {
    "ahead": "That lead is beyond luck.",
    "behind": "It is ahead of you beyond luck.",
    "level": "That is too close to tell from luck, and only a sure lead earns the tier.",
    "forfeited": "Your player kept hanging or crashing, which forfeits the tier.",
    "out_of_time": "Your player is slow, and its time ran out before this was settled.",
}
_SHOWN_AS: dict[Outcome, Literal["passed", "info"]] = {"ahead": "passed", "out_of_time": "info"}


class _CutShortError(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def settle_tier(play: Callable[[int, int], tuple[float, float]], budget: int) -> Outcome:
    """`play(look, games)` plays that many more, and gives each side's wins so far."""

    def look(number: int, games: int, _: Sequence[str]) -> Estimates:
        wins, losses = play(number, games)
        low, high = wilson(wins, round(wins + losses))
        share = wins / (wins + losses) if wins + losses else 0.5
        return {TEAM: Estimate(share, low, high), "": Estimate(1 - share, 1 - high, 1 - low)}

    rounds = racing.Rounds(look, lambda _: 1, FIRST_LOOK_GAMES, budget)
    result = racing.race([TEAM, ""], rounds, margin=0)
    if result.ending != "settled":
        return "level"
    return "ahead" if result.contenders == [TEAM] else "behind"


def default_budget(game: Game) -> int:
    """In games. It counts moves and not seconds, so it is the same on every machine."""
    rng, moves, seats = Random(0), 0, game.table_sizes[0]
    for _ in range(_MEASURED_GAMES):
        table = game.new_table(seats, 0, rng, [0] * seats)
        # A handout may withhold any bot but the first.
        bots = [game.bot(game.bots[0], rng) for _ in range(seats)]
        while table.turn != OVER:
            table.answer(bots[table.turn](table))
            moves += 1
    games = round(MOST_MOVES * _MEASURED_GAMES // max(moves, 1), -2)
    return min(max(games, FIRST_LOOK_GAMES), MOST_GAMES)


@dataclass
class _Tier:
    task: Task
    team: Entrant
    opponent: str
    """Its id."""
    pool: Pool
    games: int = 0
    total: MatchResult = field(default_factory=lambda: MatchResult(tallies={}))

    def settle(self, budget: int) -> Outcome:
        try:
            return settle_tier(self._play, budget)
        except _CutShortError as cut:
            return cut.outcome

    def tally(self, side: str) -> Tally:
        return self.total.tallies.get(side, Tally())

    def _play(self, look: int, games: int) -> tuple[float, float]:
        task, sides = self.task, (self.opponent, TEAM)
        entrants = {each.id: each for each in [self.team, *task.staff.values()] if each.id in sides}
        match = Match(f"strength {look}", sides, games)
        job = play_matches(
            task.sandbox, task.rubric, entrants, [match], task.rubric.fuzzing.seed, self.pool
        )
        if job.failures or not (result := job.results[0]):
            # What a staff player's sandbox said as it failed is not for a student to read.
            raise GraderError(job.failures.get(TEAM, "The opponent could not be kept running."))
        self.total.add(result)
        self.games += result.tallies[TEAM].games
        if self.tally(self.opponent).faults or self.tally(self.opponent).crashes:
            raise _CutShortError("staff_fault")
        if self.tally(TEAM).crashes >= task.rubric.limits.crashes:
            raise _CutShortError("forfeited")
        return self.tally(TEAM).wins, self.tally(self.opponent).wins


def review(task: Task) -> Review:
    game, program, beat = task.rubric.make_game(), task.submission.program, task.settings.beat
    if not program or game.interface.competing_role not in program.classes:
        return Review(fraction=0, note="There is no player to seat against the opponents.")
    team = Entrant(TEAM, program, task.verdict.reading, task.verdict.classes, task.verdict.handling)
    budget = full_budget = task.settings.games or default_budget(game)
    if speed := team.handling.speed:
        affordable = int(60 * task.rubric.fuzzing.minutes / speed.game_seconds)
        budget = min(budget, max(affordable, _FEWEST_GAMES))
    outcomes: dict[int, Outcome] = {}
    evidence, faults = [], MatchResult(tallies={})
    with Pool() as pool:
        for number, named in enumerate(beat, 1):
            is_bot = named in game.bots
            title = f"Tier {number}: beat {f'the `{named}` bot' if is_bot else 'a hidden player'}"
            if not is_bot and named not in task.staff:
                evidence.append(Evidence(title=title, text="It is played when you are graded."))
                continue
            tier = _Tier(task, team, BOT + named if is_bot else task.staff[named].id, pool)
            if (outcome := tier.settle(budget)) == "staff_fault":
                return _staffs_failure(named, tier)
            is_cut = outcome == "level" and budget < full_budget
            outcomes[number] = "out_of_time" if is_cut else outcome
            evidence.append(_result(title, outcomes[number], tier))
            faults.add(tier.total)
    for fault in faults.faults.get(TEAM, {}).values():
        explain(fault, [fault], game, program, task.rubric.limits)
        title, text = f"{count(fault.count, 'game')} lost to a fault: {fault.title}", fault.hint
        evidence.append(
            Evidence(title=title, text=text, output=fault.snippet, places=fault.trace[:1])
        )
    return _summary(outcomes, len(beat), evidence)


def _result(title: str, outcome: Outcome, tier: _Tier) -> Evidence:
    wins, losses = tier.tally(TEAM).wins, tier.tally(tier.opponent).wins
    share = f", so your share is {percent(wins / (wins + losses))}" if wins + losses else ""
    return Evidence(
        title=title,
        outcome=_SHOWN_AS.get(outcome, "failed"),
        text=f"In {count(tier.games, 'game')} you won {round(wins):,} and it won "
        f"{round(losses):,}{share}. {_VERDICTS[outcome]}",
    )


def _summary(outcomes: dict[int, Outcome], tiers: int, evidence: list[Evidence]) -> Review:
    beaten = sum(outcome == "ahead" for outcome in outcomes.values())
    notes = [f"You beat {beaten} of {count(len(outcomes), 'opponent')}."] if outcomes else []
    hidden = [str(number) for number in range(1, tiers + 1) if number not in outcomes]
    if hidden:
        which = f"Tier {hidden[0]} is" if len(hidden) == 1 else f"Tiers {listed(hidden)} are"
        notes.append(
            f"{which} hidden, and can add up to {percent(len(hidden) / tiers, 0)} of this "
            "category when your work is graded."
        )
    if unsettled := "out_of_time" in outcomes.values():
        notes.append(
            "A tier was not settled within the rubric's `fuzzing.minutes`, and has earned nothing "
            "so far. The instructor can raise that limit, or give the mark."
        )
    return Review(
        fraction=beaten / tiers if outcomes else None,
        provisional=bool(outcomes and (hidden or unsettled)),
        note=" ".join(notes),
        evidence=evidence,
    )


def _staffs_failure(path: str, tier: _Tier) -> Review:
    """Games that a broken opponent gave away say nothing of the team, so nothing is marked."""
    faults = list(tier.total.faults.get(tier.opponent, {}).values())
    return Review(
        fraction=None,
        note="One of the instructor's players failed, so this mark waits. It is no fault of yours.",
        warning=describe_fault(path, faults[0]) if faults else f"The staff player {path} crashed.",
    )
