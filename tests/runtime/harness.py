"""Plays a few matches through the runtime directly, which is much quicker than grading."""

from contextlib import contextmanager

from grader.rubric import Limits, load_rubric
from grader.runtime.player import Entrant
from grader.runtime.pool import Pool
from grader.runtime.sandbox_kinds import make_sandbox
from grader.submission import Program
from grader.tournaments.matches import Match
from grader.tournaments.playing import play_matches


def program(name, source):
    if source.startswith("package"):
        return Program(
            "java", {f"{name}Player.java": source}, {"player": f"uno.players.{name}Player"}
        )
    return Program("python", {f"{name}Player.py": source}, {"player": f"{name}Player:{name}Player"})


def entrant(name, source):
    return Entrant(name, program(name, source), "handout")


class Arena:
    def __init__(self, kind, **limits):
        self.rubric = load_rubric().model_copy(update={"limits": Limits(**limits)})
        self.sandbox = make_sandbox(kind, self.rubric.limits)
        self.sandbox.prepare(print)
        self.pool = Pool()

    def play(self, entrants, games_by_pair):
        matches = [Match("test", pair, games) for pair, games in games_by_pair.items()]
        job = play_matches(
            self.sandbox, self.rubric, {e.id: e for e in entrants}, matches, 1, self.pool
        )
        assert job.failures == {}
        return job.results


@contextmanager
def arena(kind, **limits):
    made = Arena(kind, **limits)
    try:
        yield made
    finally:
        made.pool.stop()
        made.sandbox.clean_up()
