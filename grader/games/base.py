"""What a game must provide. Everything outside `grader.games` sees games only through this.

Games do no I/O. An answer is always one integer, of any width, and what a player is told is always
bytes that the game's own adapters turn into calls. `grader.games.plugin` derives all of this from
a much smaller description, and is where a new game starts.
"""

import inspect
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from grader import assets
from grader.games.columns import Columns
from grader.games.project import Project
from grader.results import Example, Fault, Part, Record
from grader.seeds import digest
from grader.submission import Language
from grader.yamlfile import Settings

OVER = -1
"""`Table.turn` once the game has ended."""
NOTIFICATIONS = "notifications"
"""The situation of a fault outside any decision: in a notification, a constructor or an import."""
CONSEQUENCE = "consequence"
"""The code of a game's own `Fault` that is never shown. Its `parts` were lost through the other
faults of its role, and are charged to those."""
UNEXPECTED = "unexpected"
"""An adapter's code for an answer other than the only legal one; see `Table.skip_forced_moves`."""


Tidy = Columns
"""Its former name."""


def _answer_to_both(cls: type, **former_names: str) -> None:
    """Let a subclass define, and a caller use, either name of a member that was renamed."""
    for pair in former_names.items():
        nearest = next(vars(base) for base in cls.__mro__ if vars(base).keys() & set(pair))
        for defined, other in (pair, pair[::-1]):
            if defined in nearest and other not in nearest:
                setattr(cls, other, nearest[defined])


class IllegalMove(Exception):
    """An answer that the rules forbid. The table stays as it was, but for recording the move."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class Table(ABC):
    """One game in progress. It runs no loop: the caller asks whose turn it is and answers."""

    __slots__ = ()
    turn: int
    """The seat that must answer, or OVER."""
    winners: Sequence[int] = ()
    points: Sequence[int] = ()
    """By seat, once over, in games that rank by points."""

    def __init_subclass__(cls) -> None:
        _answer_to_both(cls, **_TABLE_FORMER_NAMES)

    @abstractmethod
    def notifications(self, seat: int) -> bytes:
        """The notifications that `seat` has not yet been given, with no hidden card in them."""

    @abstractmethod
    def question(self) -> bytes:
        """The notifications for the seat whose turn it is, then the decision that it must make."""

    @abstractmethod
    def answer(self, value: int) -> None:
        """Make the move, or raise IllegalMove. `value` may be any integer."""

    def skip_forced_moves(self) -> bool:
        """From now on, make every move that is the only legal one without waiting for it.

        An adapter that hears of a move of its own seat that it was not asked for asks the player
        then, and reports any other answer with the code UNEXPECTED. That saves most round trips,
        and the player gets the same calls in the same order. False if the game cannot do this.
        """
        return False

    def rewound(self, seat: int, heard: int) -> "Table":
        """No longer called: after a late fault, the games are played again without skipping."""
        return self

    def undo_shuffles(self, seat: int, heard: int) -> None:  # noqa: B027  (optional)
        """No longer called, like `rewound`."""

    @abstractmethod
    def situation(self) -> str:
        """The kind of decision now due: the id of the `Part` that it counts toward."""

    @abstractmethod
    def example(self, answer: int | None = None) -> Example:
        """The decision now due, and `answer` to it, for people to read."""

    @abstractmethod
    def record(self, players: Sequence[str]) -> Record:
        """The game so far."""


_TABLE_FORMER_NAMES = {
    "notifications": "news",
    "skip_forced_moves": "hurry",
    "undo_shuffles": "take_back",
}
_answer_to_both(Table, **_TABLE_FORMER_NAMES)

Bot = Callable[[Table], int]
"""A trusted player on the host: answers for `table.turn`."""


@dataclass
class Scene:
    """A game set up to examine the player in `seat`."""

    table: Table
    seats: int
    seat: int
    opponents: Bot
    """Answers for every other seat."""
    decisions: int | None = None
    """Once the player has made this many, the game ends at the next opponent's turn, just as it
    would if that opponent made a fault."""
    note: str = ""
    """Added to the hint of a fault that is shown from this game."""


@dataclass(frozen=True)
class Trial:
    """Games that one player object plays in order."""

    role: str
    scenes: Callable[[], Iterator[Scene]]
    """Gives the same scenes each time, because a trial is rerun after a crash."""
    kind: str = ""
    """Faults in this trial also count toward the `Part` with this id, if there is one."""


@dataclass
class Outcome:
    """How one scene went."""

    trial: Trial
    scene: Scene
    decisions: Counter[str]
    """The player's decisions by situation, a faulty one included."""
    failed_in: str | None = None
    """The situation of its fault, if it made one."""


Examiner = Callable[[Sequence[Trial]], list[Outcome]]
"""Plays trials against the student's code, and keeps the evidence of every fault. Outcomes come in
order. They stop short if the player keeps crashing, and a role the team left unfilled has none."""


@dataclass(frozen=True)
class Role:
    """A class that each team writes."""

    name: str
    class_pattern: str = ""
    """A regular expression that picks it by class name, where a team writes several roles."""


@dataclass(frozen=True)
class Interface:
    """How students' code meets the game, for intake and style."""

    roles: tuple[Role, ...]
    """The one that competes comes last."""
    class_suffix: str
    """Dropped from the class name to name the team."""
    java_interface: str
    java_package: str
    """Where players belong."""
    java_classes: frozenset[str]
    """The course's own top-level classes, fully qualified. Students' copies give way to ours."""
    decisions: tuple[str, ...]
    notifications: tuple[str, ...] = ()
    """Method names as in Java. Python has the same in snake_case."""
    python_module: str | None = None
    """None for a game with no Python interface."""
    python_class: str = "Player"
    framework_is_fixed: bool = False
    """Code that compiles only against a student's own copy of the classes is `not_graded`."""
    java_nested_classes: frozenset[str] = frozenset()
    """The course's nested types that players import, fully qualified."""
    java_package_is_optional: bool = False
    """A player may also be in the default package."""
    players_share_code: bool = False
    """In a class's folder each player file is a team, and may build on the files around it."""

    # What the rubric adds; see `intake.interface_for`.
    required_language: Language | None = None
    encoding: str | None = None
    has_testing_plan: bool = True
    data_kb: int = 2048
    starter_files: tuple[str, ...] = ()
    """The text of each file that the kits hand out."""
    fewest_words: int = 12
    """Names, keywords and numbers that any legal player adds to the starter, such as for a loop."""

    @property
    def competing_role(self) -> str:
        """The name of the role that plays in tournaments."""
        return self.roles[-1].name

    @property
    def languages(self) -> tuple[Language, ...]:
        return ("java", "python") if self.python_module else ("java",)


@dataclass(frozen=True)
class Face:
    """How to draw a card. `label` and `mark` identify it without its color."""

    label: str
    """The large text: "7", "+2", "Q"."""
    mark: str
    """The small text: "Red", "Wild", "♠"."""
    color: str
    """One of red, yellow, green, blue and black."""
    filled: bool = True
    """White on the color, or else the color on white."""


@dataclass(frozen=True)
class Frame:
    """One step of a replay, with every card face up."""

    text: str
    hands: list[list[str]]
    center: list[str]
    """The top card, or the trick so far."""
    status: str = ""
    """Such as "Color: Red"."""
    seat: int | None = None
    """Who acted."""
    scores: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Prompt:
    """A decision put to a person, with only what their seat may see."""

    lines: list[str]
    """What happened since their last decision, and the position."""
    options: list[str]
    answer: Callable[[Sequence[int]], int]
    """Turns the places of the chosen options into the answer."""
    choose: int = 1
    read: Callable[[str], int] | None = None
    """Turns typed words into a legal answer, which `options` need not list. Its ValueError says
    what is wrong with them."""


@dataclass(frozen=True)
class Advice:
    title: str
    rule: str
    hint: str


@dataclass(frozen=True)
class RuleSet:
    """Rule options that the simulator knows by a name."""

    options: Mapping[str, object]
    players: tuple[str, ...] = ()
    """Replaces the game's `default_players`."""


class Game(ABC):
    """A game under one set of rule options."""

    name: ClassVar[str]
    title: ClassVar[str]
    interface: ClassVar[Interface]
    rules_model: ClassVar[type[Settings]]
    categories: ClassVar[tuple[str, ...]]
    """The rubric categories that `examine` measures."""
    seats: ClassVar[Sequence[int]]
    bots: ClassVar[tuple[str, ...]]
    """The reference bots. The first fills empty seats."""
    answer_faults: ClassVar[frozenset[str]]
    """The codes that its adapters may give an answer of the wrong type."""
    default_players: ClassVar[tuple[str, ...]]
    """The bots that the simulator seats."""
    rule_sets: ClassVar[Mapping[str, RuleSet]] = {}
    """Besides `course`, which is the defaults."""
    columns: ClassVar[Columns] = Columns()
    rubric_defaults: ClassVar[Mapping[str, Any]] = {}
    """For a rubric that extends no other."""
    sides: ClassVar[int | None] = None
    """In a game of partnerships, how many there are. Seat n plays for side `n % sides`."""
    source: ClassVar[str] = ""
    """The code of a game from outside the package; see `plugin.packing`."""
    origin: ClassVar[Path | None] = None
    """Where the author of such a game keeps it, if that is known."""

    side_situations: frozenset[str] = frozenset()
    """Decisions that are marked apart. A player that keeps crashing only in these is tested on in
    games that end just before one."""

    tidy = columns
    """Its former name."""

    def __init_subclass__(cls) -> None:
        _answer_to_both(cls, columns="tidy")

    def __init__(self, rules: Settings) -> None:
        self.rules = rules

    @classmethod
    def with_rules(cls, options: Mapping[str, Any]) -> "Game":
        return cls(cls.rules_model.model_validate(options))

    @property
    def folder(self) -> Path:
        """Everything of the game's."""
        return Path(inspect.getfile(type(self))).parent

    @property
    def fingerprint(self) -> str:
        """Changes with the game's files and its rule options. Keys of stored work include it."""
        return digest(self.name, assets.fingerprint(self.folder), self.rules.model_dump_json())

    @property
    def recorded_name(self) -> str:
        """What its records call it, and what `load_game` finds it by."""
        return self.name

    @property
    def samples(self) -> Path:
        """A small class with typical bugs, for `grader demo`. The folder need not exist."""
        return (self.origin or self.folder) / "samples"

    @property
    def project(self) -> Project | None:
        """What teams build around their players, where the assignment asks for that."""
        return None

    def api(self, language: Language) -> Mapping[str, str]:
        """The students' API and its adapter, by path. They go to the sandbox with each player."""
        return assets.texts_in(self.folder / language)

    def kit(self) -> Mapping[str, str]:
        """The starter kits' templates, by path. Those under a language's folder make its kit."""
        return assets.texts_in(self.folder / "kit")

    @property
    def table_sizes(self) -> Sequence[int]:
        """The numbers of seats that students' players must cope with, smallest first."""
        return self.seats

    @property
    def readings(self) -> Sequence[str]:
        """Ways to read the handout that the adapters know, the rubric's own first."""
        return ("",)

    def cards_named(self, text: str) -> Sequence[str] | None:
        """The real cards that a testing plan's words name, in order. None if it cannot tell."""
        return None

    def case_mistake(self, situation: str, expected: str) -> str | None:
        """How a testing plan's case contradicts the rules. None if it does not, or is unclear."""
        return None

    @abstractmethod
    def new_table(self, seats: int, first: int, rng: Random, totals: Sequence[int] = ()) -> Table:
        """A fair deal. `totals` is each seat's points from earlier games of the block."""

    @abstractmethod
    def bot(self, name: str, rng: Random) -> Bot:
        """A reference bot for one seat. It uses only what a player in that seat may see."""

    @abstractmethod
    def examine(self, examiner: Examiner, seed: int, effort: float) -> Sequence[Part | Fault]:
        """Fuzz a player. `effort` scales the number of games; 1 takes a few seconds.

        The examiner keeps the evidence of illegal moves. A part that legal play can fail, such as
        following a strategy, needs a `Fault` of the game's own that names it in `parts`.
        """

    def exam_notes(self, parts: Sequence[Part]) -> list[str]:
        """What a team should be told of an exam that came out so."""
        return []

    def forfeit_points(self) -> int:
        """What a game lost by a fault scores. It should be no better than playing on badly."""
        return 0

    @abstractmethod
    def restage(self, example: Example, hand: Sequence[str]) -> Table | None:
        """A table whose next question is `example` with part of its hand, to shrink a fault.

        None if that question could not be asked.
        """

    @abstractmethod
    def advise(self, fault: Fault, samples: Sequence[Fault], language: Language) -> Advice | None:
        """Explain a fault, given some of its unshrunk occurrences. None leaves it to others."""

    @abstractmethod
    def snippet(self, example: Example, language: Language, player_class: str) -> str:
        """A few lines that make the failing call. `player_class` is as in `Program.classes`."""

    @abstractmethod
    def replay(self, record: Record) -> list[Frame]:
        """Step through a recorded game. Raises ValueError if the record does not add up."""

    @abstractmethod
    def prompt(self, table: Table, players: Sequence[str]) -> Prompt:
        """The decision now due, for a person."""

    @abstractmethod
    def face(self, card: str) -> Face:
        """How to draw the card with this name."""


def tally(
    outcomes: Sequence[Outcome], category: str, titles: Mapping[str, str], share: float = 1
) -> list[Part]:
    """Equal parts of `share`, one for each situation in `titles`."""
    tried: Counter[str | None] = Counter({NOTIFICATIONS: len(outcomes)})
    for outcome in outcomes:
        tried.update(outcome.decisions)
    failed = Counter(outcome.failed_in for outcome in outcomes)
    return [
        Part(
            id=situation,
            category=category,
            title=title,
            share=share / len(titles),
            tried=tried[situation],
            failed=failed[situation],
        )
        for situation, title in titles.items()
    ]
