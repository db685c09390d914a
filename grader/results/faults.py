"""What the fuzzer finds: games, faults and the parts that they count against."""

from typing import Any, Literal

from pydantic import BaseModel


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
    view: dict[str, list[str] | str] = {}
    """Anything else that the player was shown, by label: cards, or words."""
    faces: dict[str, dict[str, str | bool]] = {}
    """Each card's `Face`, so that a report needs no game from outside the package."""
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

    @property
    def position(self) -> dict[str, list[str] | str]:
        """Everything in view but the hand, by label: cards, or words."""
        known: dict[str, list[str] | str] = {
            "Top card": [self.top] if self.top else [],
            "Color": self.color or "",
            "On the table": self.table,
        }
        return {label: shown for label, shown in known.items() if shown} | self.view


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
    """The likely mistake and how to fix it."""
    role: str = ""
    count: int = 1
    cost: float = 0
    """The points that it lost. A team's faults are sorted by this."""
    waived: bool = False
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
