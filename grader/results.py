"""The stored run, `results.json`. Every page and export is made from these models alone.

Fields may be added, with a default. Removing or changing one needs a new format and a migration.
"""

import json
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from grader.errors import InputError
from grader.files import read_input, write_atomically

FORMAT = 1
FILE_NAME = "results.json"
MAX_BYTES = 1024**3
CategoryKind = Literal["play", "style", "testing_plan", "manual"]
ModelT = TypeVar("ModelT", bound=BaseModel)


class Record(BaseModel):
    """One game, self-contained: moves rather than seeds, so games of random players replay too."""

    format: Literal[1] = 1
    game: str
    rules: dict[str, Any]
    players: list[str]
    """A name for each seat."""
    first: int
    shuffles: list[list[str]]
    """The cards after each shuffle, by name, top first."""
    moves: list[int]
    """Every answer in order, an illegal last one included."""
    state: dict[str, Any] = {}
    """What the game carried over from earlier ones, such as running scores."""
    winners: list[int] = []
    offender: int | None = None
    fault: str | None = None


class Example(BaseModel):
    """A call that went wrong, as the player saw it. Cards are names; see `Game.face`."""

    call: str = ""
    """The method, by its Java name, or "constructor"."""
    arguments: list[str] = []
    """A notification's arguments."""
    top: str | None = None
    color: str | None = None
    table: list[str] = []
    """Other cards in view, such as the trick so far."""
    hand: list[str] = []
    answer: int | str | None = None
    """What the player returned; None if it never did."""
    played: list[int] = []
    """The places in `hand` that the answer named."""
    legal: list[int] = []
    """The places in `hand` that it could have named."""
    answered: str = ""
    """The answer in words, such as "0 (Blue 3)"."""
    allowed: str = ""
    """The legal answers in words."""
    seats: int = 0
    state: dict[str, Any] = {}
    """Whatever else the game needs to ask the same question again."""


class Place(BaseModel):
    """A line of the student's own code."""

    file: str
    line: int
    text: str = ""
    """The method in a trace; the message in a compile error."""


class Fault(BaseModel):
    """One mistake, with all its repeats."""

    code: str
    title: str = ""
    rule: str = ""
    hint: str = ""
    """The likely mistake and how to mend it."""
    role: str = ""
    count: int = 1
    cost: float = 0
    """The points that it lost. A team's faults are sorted by this."""
    parts: dict[str, int] = {}
    """How often it occurred in each `Part`, by id."""
    example: Example | None = None
    shrunk_from: int | None = None
    """The size of the real hand, where `example` shows a smaller one."""
    games_before: int = 0
    """How many games the player object had already played."""
    message: str = ""
    """The exception, or what broke a limit."""
    trace: list[Place] = []
    """Innermost first; for `compile_error`, one entry an error."""
    printed: str = ""
    snippet: str = ""
    """Code that makes the failing call again."""
    record: Record | None = None


class Part(BaseModel):
    """One thing that the fuzzer measured, and its share of a category."""

    id: str
    category: str
    title: str
    share: float
    """A category's shares add up to 1."""
    tried: int = 0
    failed: int = 0
    capped: bool = True
    """Whether any failure limits it to the rubric's `fault_cap`."""
    detail: str = ""
    earned: float = 0
    possible: float = 0


class Category(BaseModel):
    earned: float | None
    """None for a manual mark that is not yet given."""
    possible: float
    title: str = ""
    kind: CategoryKind = "play"
    provisional: bool = False
    computed: float | None = None
    """The grader's own mark, where an override replaced it."""
    note: str = ""
    parts: list[Part] = []


class StyleFinding(BaseModel):
    rule: str
    file: str
    line: int
    message: str
    cost: float = 0
    """The fraction of the style category that it lost; 0 once its habit has reached the cap."""


class StyleReview(BaseModel):
    fraction: float
    findings: list[StyleFinding] = []
    notes: list[str] = []


class PlanReview(BaseModel):
    """The estimate for a testing plan."""

    fraction: float
    file: str | None = None
    text: str = ""
    notes: list[str] = []
    unreadable: bool = False
    """It was handed in but could not be read, so the mark is left to the instructor."""


class Student(BaseModel):
    """Whatever is known of a person; any field may be empty."""

    name: str = ""
    username: str = ""
    id: str = ""
    email: str = ""
    lms_id: str = ""


class Lateness(BaseModel):
    submitted: str | None = None
    """An ISO time with its offset."""
    due: str | None = None
    flagged: bool = False
    """The LMS marked it late."""
    days_late: int = 0
    grace_used: int = 0
    grace_left: int | None = None
    penalty_percent: float = 0
    """Of the possible points."""
    note: str = ""


class Adjustment(BaseModel):
    reason: str
    points: float


class AppliedOverride(BaseModel):
    comment: str = ""
    changes: list[str] = []
    stale: bool = False
    """The submission has changed since the override was written."""


class Team(BaseModel):
    name: str
    status: Literal["graded", "not_graded"] = "graded"
    score: float | None = None
    possible: float = 100
    reason: str = ""
    """Why it is `not_graded`, with the fix."""
    language: str | None = None
    origin: str = ""
    digest: str = ""
    members: list[Student] = []
    categories: dict[str, Category] = {}
    adjustments: list[Adjustment] = []
    extra_credit: float = 0
    """Percent of the semester grade, apart from the score."""
    score_without_main: float | None = None
    """For the instructor, where only `main()` failed to compile."""
    faults: list[Fault] = []
    tournament_faults: list[Fault] = []
    games_checked: int = 0
    decisions_checked: int = 0
    style: list[StyleFinding] = []
    testing_plan: PlanReview | None = None
    sources: dict[str, str] = {}
    notes: list[str] = []
    repairs: list[str] = []
    unused: dict[str, str] = {}
    attempts: list[str] = []
    """Every attempt found, oldest first; `origin` is the one graded."""
    lateness: Lateness | None = None
    override: AppliedOverride | None = None

    @property
    def all_faults(self) -> list[Fault]:
        """In the order that pages and `grader replay --fault` number them."""
        return self.faults + self.tournament_faults

    @property
    def provisional_marks(self) -> list[str]:
        """The ids of the categories whose mark is only the grader's estimate."""
        counted = self._counted_categories()
        return [key for key, c in counted.items() if c.provisional and c.earned is not None]

    @property
    def missing_marks(self) -> list[str]:
        """The ids of the categories that wait for the instructor, and count as 0 until then."""
        return [key for key, c in self._counted_categories().items() if c.earned is None]

    def _counted_categories(self) -> dict[str, Category]:
        if self.status != "graded":
            return {}
        return {key: category for key, category in self.categories.items() if category.possible}

    def add_up(self) -> None:
        """Set the score from the categories and adjustments."""
        total = sum(category.earned or 0 for category in self.categories.values())
        total += sum(adjustment.points for adjustment in self.adjustments)
        self.score = round(max(total, 0), 2) if self.status == "graded" else None


class Standing(BaseModel):
    team: str
    place: int
    wins: float
    """A shared win is split."""
    games: int
    points: int = 0
    value: float
    """What the stage ranks by; see `Stage.measure`."""
    low: float
    high: float
    """The 95% interval of `value`."""
    faults: int = 0
    forfeited: bool = False


class Stage(BaseModel):
    title: str
    measure: Literal["win_rate", "wins_over_chance", "points_per_game"]
    winner: str | None
    games: int
    standings: list[Standing]
    within_luck: bool = False
    """The winner's lead over second place could be chance."""
    note: str = ""


class Tournament(BaseModel):
    title: str
    winner: str | None = None
    games: int = 0
    standings: list[Standing] = []
    """Those of the last stage."""
    stages: list[Stage] = []
    head_to_head: dict[str, dict[str, int]] = {}
    """`[a][b]` is the number of games that a won against b."""
    games_per_pair: int = 0
    absent: dict[str, str] = {}
    """Teams that did not play or forfeited, and why. The reasons are not for publishing."""
    replays: list[Record] = []
    note: str = ""


class Match(BaseModel):
    """Line ranges, both ends included, that two programs share."""

    a_file: str
    a_lines: tuple[int, int]
    b_file: str
    b_lines: tuple[int, int]


class SimilarPair(BaseModel):
    a: str
    b: str
    score: float
    flagged: bool
    matches: list[Match] = []
    b_sources: dict[str, str] = {}
    """b's files, where b is not in the class: a sample player or one of an earlier term."""


class MissingTeam(BaseModel):
    """On the roster, with nothing handed in."""

    name: str
    members: list[Student] = []


class Run(BaseModel):
    format: int = FORMAT
    version: str = ""
    title: str = ""
    game: str = "uno"
    created: str = ""
    seed: int
    fuzz_seed: int = 0
    sandbox: Literal["docker", "local"]
    teams: list[Team]
    tournaments: dict[str, Tournament] = {}
    """Under `multiplayer` and `one_on_one`, where they were played."""
    similarity: list[SimilarPair] = []
    missing: list[MissingTeam] = []
    unused: dict[str, str] = {}
    """Files that belong to no team, with the reason."""
    warnings: list[str] = []
    graded: bool = True
    """False after `grader tournament`, whose teams have no scores."""

    @property
    def assignment(self) -> str:
        """What to call it, even if the rubric left its title blank."""
        return self.title or self.game

    def save(self, folder: Path) -> None:
        write_atomically(folder / FILE_NAME, self.model_dump_json(indent=1))


def read_json(path: Path, what: str) -> dict[str, Any]:
    """A stored file's contents, refused if a newer release wrote it."""
    try:
        data = json.loads(read_input(path, what, MAX_BYTES))
        version = int(data["format"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise InputError(f"{path} is not a {what}. Name a file that the grader wrote.") from error
    refuse_newer(path, version)
    return dict(data)


def refuse_newer(path: Path, version: int, supported: int = FORMAT) -> None:
    if version > supported:
        raise InputError(f"{path} was written by a newer cardgrader. Upgrade to open it.")


def validated(path: Path, model: type[ModelT], data: Any) -> ModelT:
    """What was read from `path`, as `model`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(
            f"{path} is damaged at `{first_place(error)}`. Check or grade again for a new one."
        ) from error


def first_place(error: ValidationError) -> str:
    """Where its first problem is, as in `teams.0.score`."""
    return ".".join(map(str, error.errors()[0]["loc"])) or "the top"


def load_run(path: Path) -> Run:
    """Open a run from its folder or its `results.json`."""
    path = path / FILE_NAME if path.is_dir() else path
    return validated(path, Run, read_json(path, "stored run"))
