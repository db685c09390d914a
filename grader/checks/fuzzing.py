"""Runs a game's trials against one team's code, and groups what goes wrong into mistakes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from grader.errors import GraderError
from grader.games.base import Bot, Outcome, Trial
from grader.results import Part
from grader.runtime.batching import Block, Steps, play_blocks
from grader.runtime.player import Lane, Player
from grader.runtime.playing import Slip, play_game
from grader.seeds import derive

Played = list[tuple[Outcome, Slip | None]]


@dataclass
class Mistake:
    """Every occurrence of one mistake, in the order of the trials."""

    occurrences: list[tuple[Outcome, Slip]] = field(default_factory=list)

    def counts(self, parts: Sequence[Part]) -> dict[str, int]:
        """How often it counted against each part."""
        categories = {part.id: part.category for part in parts}
        counts: Counter[str] = Counter()
        for outcome, slip in self.occurrences:
            counts[slip.situation] += 1
            kind = outcome.trial.kind
            if kind in categories and categories[kind] == categories.get(slip.situation):
                counts[kind] += 1
        return dict(counts)


class Fuzzer:
    """A game's `Examiner`, for one player under one reading of the handout."""

    def __init__(self, player: Player, reading: str, seed: int) -> None:
        self.player = player
        self.reading = reading
        self.mistakes: dict[tuple[str, ...], Mistake] = {}
        self.games = self.decisions = 0
        self.stopped_early = False
        self._seed = seed
        self._trials = 0
        self._crashes: Counter[str] = Counter()

    def __call__(self, trials: Sequence[Trial]) -> list[Outcome]:
        outcomes = []
        # One role at a time, so that a role that hangs takes nothing from the others.
        for role in dict.fromkeys(trial.role for trial in trials):
            if role in self.player.program.classes:
                played = self.play([trial for trial in trials if trial.role == role])
                outcomes += [outcome for outcome, _ in played]
                self._keep(played)
        return outcomes

    def play(self, trials: Sequence[Trial]) -> Played:
        """Play trials of one role, without keeping any evidence."""
        role = trials[0].role
        crashes_left = self.player.sandbox.limits.crashes - self._crashes[role]
        blocks = [
            Block([self.player], partial(self._play_trial, trial, number, crashes_left))
            for number, trial in enumerate(trials, self._trials)
        ]
        self._trials += len(trials)
        results = dict(play_blocks(blocks, crashes_left))
        if self.player.failure:
            raise GraderError(self.player.failure)
        # Trials after the last crash may have finished in a batch. They are left out, so that the
        # number of lanes never changes a result.
        played: Played = []
        for index in range(len(trials)):
            if crashes_left <= 0:
                break
            played += results[index]
            crashes = sum(slip.crashed for _, slip in results[index] if slip)
            crashes_left -= crashes
            self._crashes[role] += crashes
        self.stopped_early |= crashes_left <= 0
        return played

    def _play_trial(self, trial: Trial, number: int, crashes_left: int) -> Steps[Played]:
        seed = derive("player", self._seed, number)
        lane = Lane(self.player, trial.role, self.reading, seed, keep_output=True)
        played: Played = []
        try:
            for scene in trial.scenes():
                seats: list[Lane | Bot] = [scene.opponents] * scene.seats
                seats[scene.seat] = lane
                outcome = Outcome(trial, scene, Counter())
                slips = yield from play_game(scene.table, seats, outcome.decisions, scene.decisions)
                played.append((outcome, slips[0] if slips else None))
                if slips:
                    outcome.failed_in = slips[0].situation
                    crashes_left -= slips[0].crashed
                    if crashes_left <= 0:
                        break
        finally:
            lane.discard()
        return played

    def _keep(self, played: Played) -> None:
        for outcome, slip in played:
            self.games += 1
            self.decisions += outcome.decisions.total()
            if slip:
                mistake = self.mistakes.setdefault(slip.mistake, Mistake())
                mistake.occurrences.append((outcome, slip))
