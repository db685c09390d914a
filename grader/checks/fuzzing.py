"""Runs a game's trials against one team's code, and groups what goes wrong into mistakes."""

import operator
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from grader.errors import GraderError
from grader.games.base import Bot, Outcome, Trial
from grader.results import Part
from grader.rubric.fuzzing import Fuzzing
from grader.runtime.batching import Block, Steps, play_blocks
from grader.runtime.player import Lane, Player
from grader.runtime.playing import FuzzOptions, Violation, play_game
from grader.seeds import derive

OVERRUN = 5
"""Testing is given up at this many times `fuzzing.minutes`."""
_RETRIED_TRIALS = 3
Played = list[tuple[Outcome, Violation | None]]


@dataclass
class Mistake:
    """Every occurrence of one mistake, in the order of the trials."""

    occurrences: list[tuple[Outcome, Violation]] = field(default_factory=list)

    def counts(self, parts: Sequence[Part]) -> dict[str, int]:
        """How often it counted against each part."""
        categories = {part.id: part.category for part in parts}
        counts: Counter[str] = Counter()
        for outcome, violation in self.occurrences:
            counts[violation.situation] += 1
            kind = outcome.trial.kind
            if kind in categories and categories[kind] == categories.get(violation.situation):
                counts[kind] += 1
        return dict(counts)


class Fuzzer:
    """A game's `Examiner`, for one player under one reading of the handout."""

    def __init__(
        self,
        player: Player,
        reading: str,
        settings: Fuzzing,
        most_trials: int | None = None,
        crash_limit: int | None = None,
    ) -> None:
        self.player = player
        self.reading = reading
        self.games = self.decisions = 0
        self.stopped_early = False
        self._settings = settings
        self._most_trials = most_trials
        self._began, self._usage_before = time.monotonic(), player.usage
        self._trials = 0
        self._crash_limit = crash_limit or player.sandbox.limits.crashes
        self._faulty: list[tuple[Outcome, Violation]] = []
        self._crashes: dict[str, list[Violation]] = {}
        self._avoided: dict[str, frozenset[str]] = {}

    @property
    def mistakes(self) -> dict[tuple[str, ...], Mistake]:
        """A game withdraws a fault by clearing its outcome's `failed_in`."""
        found: dict[tuple[str, ...], Mistake] = {}
        for outcome, violation in self._faulty:
            if outcome.failed_in:
                found.setdefault(violation.mistake, Mistake()).occurrences.append(
                    (outcome, violation)
                )
        return found

    def might_do_better(self, reading: str) -> bool:
        """Whether another reading is worth a whole run: it cures a fault in a sample of trials.

        The sample has each mistake in each situation, so no part that would be clean is missed.
        """
        faulty = [each for mistake in self.mistakes.values() for each in mistake.occurrences]
        if all(violation.report.asleep for _, violation in faulty):
            # Each timeout must be waited out, so every line that sleeps is tried only once.
            by_line = {str(v.report.trace[:1]): outcome.trial for outcome, v in reversed(faulty)}
            return any(self._runs_to_the_end(trial, reading) for trial in by_line.values())
        if any(violation.crashed for _, violation in faulty):
            return True  # A sample would cost as many sandboxes as the whole run.
        groups: dict[tuple[str, ...], dict[Trial, None]] = {}
        for outcome, violation in faulty:
            key = *violation.mistake, violation.situation, outcome.trial.kind
            groups.setdefault(key, {})[outcome.trial] = None
        sample = dict.fromkeys(t for group in groups.values() for t in [*group][:_RETRIED_TRIALS])
        before = Counter(outcome.trial for outcome, _ in faulty if outcome.trial in sample)
        again = Fuzzer(self.player, reading, self._settings)(list(sample))
        return bool(before - Counter(outcome.trial for outcome in again if outcome.failed_in))

    def _runs_to_the_end(self, trial: Trial, reading: str) -> bool:
        again = Fuzzer(self.player, reading, self._settings, crash_limit=1)
        again.play([trial])
        return not again._crashes[trial.role]

    def __call__(self, trials: Sequence[Trial]) -> list[Outcome]:
        outcomes = []
        # One role at a time, so that a role that hangs takes nothing from the others.
        for role in dict.fromkeys(trial.role for trial in trials):
            if role in self.player.program.classes:
                played = self.play([t for t in trials if t.role == role][: self._most_trials])
                outcomes += [outcome for outcome, _ in played]
                self._keep(played)
        return outcomes

    def play(self, trials: Sequence[Trial]) -> Played:
        """Play trials of one role, without keeping any evidence."""
        role, limit = trials[0].role, self._crash_limit
        crashes = self._crashes.setdefault(role, [])
        blocks = [
            Block([self.player], partial(self._play_trial, trial, number, limit - len(crashes)))
            for number, trial in enumerate(trials, self._trials)
        ]
        self._trials += len(trials)
        results = play_blocks(blocks, limit - len(crashes))
        if self.player.failure:
            raise GraderError(self.player.failure)
        # Trials after the last crash may have finished in a batch. They are left out, so that the
        # number of lanes never changes a result.
        played: Played = []
        for index in range(len(trials)):
            if len(crashes) >= limit:
                aside = self.player.game.side_situations
                if all(violation.situation in aside for violation in crashes):
                    self._avoided[role] = aside
                    crashes.clear()
                    return played + self.play(trials[index:])
                self.stopped_early = True
                break
            played += results[index]
            crashes += [
                violation for _, violation in results[index] if violation and violation.crashed
            ]
        return played

    def _play_trial(self, trial: Trial, number: int, crashes_left: int) -> Steps[Played]:
        seed = derive("player", self._settings.seed, number)
        lane = Lane(self.player, trial.role, self.reading, seed, keep_output=True)
        played: Played = []
        try:
            for scene in trial.scenes():
                self._check_deadline()
                seats: list[Lane | Bot] = [scene.opponents] * scene.seats
                seats[scene.seat] = lane
                outcome = Outcome(trial, scene, Counter())
                options = FuzzOptions(
                    outcome.decisions, scene.decisions, self._avoided.get(trial.role, ())
                )
                violations = yield from play_game(scene.table, seats, options)
                played.append((outcome, violations[0] if violations else None))
                if violations:
                    outcome.failed_in = violations[0].situation
                    crashes_left -= violations[0].crashed
                    if crashes_left <= 0:
                        break
        finally:
            lane.discard()
        return played

    def _check_deadline(self) -> None:
        """Time that calls have earned is free, so only slow new player objects can overrun."""
        minutes, spent = OVERRUN * self._settings.minutes, time.monotonic() - self._began
        if spent <= 60 * minutes:
            return
        seconds, calls = map(operator.sub, self.player.usage, self._usage_before)
        if spent - min(seconds, calls * self.player.sandbox.limits.call_ms / 1000) > 60 * minutes:
            raise GraderError(
                f"Testing was given up after {spent:.0f} s. The player keeps within the limits, "
                f"but took {1000 * seconds / max(calls, 1):.2g} ms a call, counting its "
                "constructor and any code outside a function, which run for every new player "
                "object. Make it quicker, or raise `fuzzing.minutes` in the rubric."
            )

    def _keep(self, played: Played) -> None:
        for outcome, violation in played:
            self.games += 1
            self.decisions += outcome.decisions.total()
            if violation:
                self._faulty.append((outcome, violation))
