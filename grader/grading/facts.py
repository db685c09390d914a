"""Everything that a class's grades are computed from, apart from the marking desk's own store.

Commands add facts, and never a score. `scoring.grade_run` turns them into a `Run`.
"""

from typing import Any

from pydantic import BaseModel

from grader.checks.legality import Verdict
from grader.grading.marks import TeamMarks
from grader.results import Fault, PlanReview, Run, StyleReview, Team, Tournament
from grader.results.reviews import Review
from grader.rubric import Rubric

FORMAT = 1
FACTS_FILE = "facts.json"


class Findings(BaseModel):
    """Everything measured about one submission."""

    verdict: Verdict | None = None
    style: StyleReview | None = None
    plan: PlanReview | None = None
    reviews: dict[str, Review] = {}
    """By category."""
    without_main: Verdict | None = None
    """Where the code fails to compile, and compiles without its `main()`."""
    failure: str | None = None
    """Why it cannot be graded."""


class TeamFacts(BaseModel):
    id: str
    """The submission's, which outlasts a change of name or attempt."""
    team: Team
    """Who handed in what, and when. It has no marks."""
    program: str = ""
    """The digest of the code that ran."""
    findings: Findings = Findings()
    absent: str = ""
    """Why it cannot enter a tournament."""

    @property
    def readable_files(self) -> dict[str, str]:
        """The files that the team's page lists, and so those that can take a line comment."""
        files = dict(self.team.sources)
        for review in self.findings.reviews.values():
            files |= {path: text for path, text in review.sources.items() if path not in files}
        return files


class Entered(BaseModel):
    """A team as it was when a tournament was played."""

    id: str
    program: str
    faults: list[Fault] = []
    lost: str = ""
    """Why we could not play its games."""
    restarted: bool = False
    """Its sandbox crashed in a way that did not recur."""


class PlayedTournament(BaseModel):
    result: Tournament
    settings: str
    """A digest of the rules and the seed; see `competing.settings_digest`."""
    entrants: dict[str, Entered]
    """By the names that `result` uses."""


class Facts(BaseModel):
    format: int = FORMAT
    options: dict[str, Any] = {}
    """A copy of `run.json`, to restore it from."""
    rubric: Rubric
    run: Run
    """What is known of the class as a whole. It has no teams or tournaments."""
    teams: list[TeamFacts]
    tournaments: dict[str, PlayedTournament] = {}
    tournament_settings: str = ""
    """What a tournament's `settings` would be if it were played now."""
    unfinished: bool = False
    """The tournaments were begun, and have not ended."""
    overrides: dict[str, TeamMarks] = {}
    """The overrides files as they were read, by the team's name."""
