"""The shape of a rubric. `rubrics/uno.yaml` explains each setting."""

from typing import Any, Literal

from pydantic import Field

from grader.games import load_game
from grader.games.base import Game
from grader.results import Category, CategoryKind
from grader.rubric.deadline import Deadline
from grader.rubric.similarity import SimilaritySettings
from grader.rubric.style import StyleSettings
from grader.text import plain_words
from grader.yamlfile import Settings

FORMAT = 1


class CategorySettings(Settings):
    weight: float = Field(ge=0)
    title: str = ""
    kind: CategoryKind = "play"


class Scoring(Settings):
    fault_cap: float = Field(0.7, ge=0, le=1)
    tournament_fault_penalty: float = Field(0, ge=0)


class Fuzzing(Settings):
    seed: int = 2026
    effort: float = Field(1, ge=0.1, le=100)
    minutes: float = Field(10, gt=0)


class Limits(Settings):
    call_ms: float = Field(5, gt=0, le=60_000)
    bank_seconds: float = Field(1.5, ge=0.1, le=600)
    start_seconds: float = Field(1.5, ge=0, le=600)
    compile_seconds: float = Field(10, ge=1, le=600)
    wall_seconds: float = Field(12, ge=1, le=3600)
    memory_mb: int = Field(256, ge=64, le=65_536)
    processes: int = Field(64, ge=32, le=4096)
    disk_mb: int = Field(16, ge=1, le=4096)
    output_kb: int = Field(2, ge=1, le=64)
    crashes: int = Field(3, ge=1, le=100)


class Multiplayer(Settings):
    table: int = Field(4, ge=2, le=10)
    games_factor: float = Field(10, gt=0)
    finalists: int = Field(8, ge=0, le=10)
    final_games_factor: float = Field(20, gt=0)
    rank_by: Literal["wins", "points"] = "wins"


class Tournaments(Settings):
    games: int = Field(200, ge=1)
    block_games: int = Field(10, ge=1, le=10_000)
    extra_credit: float = Field(1, ge=0)
    one_on_one: bool = True
    multiplayer: Multiplayer | None = Multiplayer()


class Rubric(Settings):
    format: int = FORMAT
    title: str
    game: str
    rules: dict[str, Any] = Field(default_factory=dict)
    categories: dict[str, CategorySettings]
    scoring: Scoring = Scoring()
    fuzzing: Fuzzing = Fuzzing()
    limits: Limits = Limits()
    tournaments: Tournaments = Tournaments()
    style: StyleSettings = StyleSettings()
    similarity: SimilaritySettings = SimilaritySettings()
    deadline: Deadline | None = None

    def make_game(self) -> Game:
        return load_game(self.game, self.rules)

    def with_options(self, seed: int | None = None, games: int | None = None) -> "Rubric":
        """This rubric as `--seed` and `--games` change it."""
        changes: dict[str, Settings] = {}
        if seed is not None:
            changes["fuzzing"] = self.fuzzing.model_copy(update={"seed": seed})
        if games is not None:
            changes["tournaments"] = self.tournaments.model_copy(update={"games": games})
        return self.model_copy(update=changes)

    def blank_categories(self) -> dict[str, Category]:
        """A team's categories before any mark is given."""
        return {
            key: Category(
                earned=None,
                possible=settings.weight,
                title=settings.title or plain_words(key),
                kind=settings.kind,
            )
            for key, settings in self.categories.items()
        }

    def weighs(self, kind: str) -> bool:
        """Whether any category is of this kind."""
        return any(category.kind == kind for category in self.categories.values())
