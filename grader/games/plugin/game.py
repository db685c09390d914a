"""A whole `Game`, derived from an author's `State`."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any, ClassVar, cast

from grader import assets
from grader.games.base import (
    UNEXPECTED,
    Advice,
    Bot,
    Examiner,
    Face,
    Frame,
    Game,
    Interface,
    Prompt,
    Role,
    Table,
)
from grader.games.plugin import exam, generating, java, narration, python
from grader.games.plugin.bots import make_bot
from grader.games.plugin.bugs import Author
from grader.games.plugin.columns import DerivedColumns
from grader.games.plugin.schema import RANDOM, Schema
from grader.games.plugin.state import Rules, State
from grader.games.plugin.survey import Survey, survey
from grader.games.plugin.table import BAD_ANSWER, StateTable
from grader.results import Example, Fault, Part, Record
from grader.submission import Language

_SURVEYED_DECISIONS = 10_000
_FEWEST_SURVEYED = 2_000
_LONGEST_SNIPPET = 300
_STYLE_WEIGHT = 20
_LONGEST_TITLE = 80


class DerivedGame(Game):
    schema: ClassVar[Schema]
    columns = DerivedColumns()
    rules: Rules
    _surveyed: Survey | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Its class is made at run time, so another process has to make it again."""
        load_game = import_module("grader.games").load_game
        rules = self.rules.model_dump(mode="json")
        return load_game, (self.name, rules, self.source, self.origin)

    @property
    def folder(self) -> Path:
        return self.schema.author.folder

    @property
    def recorded_name(self) -> str:
        return self.schema.recorded_name

    @property
    def table_sizes(self) -> Sequence[int]:
        return sorted(self.schema.state.table_sizes)

    def api(self, language: Language) -> Mapping[str, str]:
        return generating.api(self.schema, self.rules.model_dump_json(), language)

    def kit(self) -> Mapping[str, str]:
        derived = generating.kit(self.schema, self.rules.model_dump_json())
        return derived | assets.texts_in(self.folder / "kit")

    def new_table(self, seats: int, first: int, rng: Random, totals: Sequence[int] = ()) -> Table:
        # The deck has a generator of its own, so that one game's reshuffles change no other deal.
        shuffle = Random(rng.getrandbits(64)).shuffle
        return StateTable(self.schema, self.rules, seats, first, shuffle)

    def bot(self, name: str, rng: Random) -> Bot:
        return make_bot(self.schema, self.rules, name, rng)

    def survey(self, effort: float) -> Survey:
        """It takes no seed, so that the rare positions in an exam are the same under every one."""
        decisions = max(_FEWEST_SURVEYED, round(_SURVEYED_DECISIONS * effort))
        return survey(self.schema, self.rules.model_dump_json(), decisions)

    def examine(self, examiner: Examiner, seed: int, effort: float) -> list[Part]:
        self._surveyed = found = self.survey(effort)
        main = f"{self.schema.decisions[0].name}."
        self.side_situations = frozenset(s for s in found.routes if not s.startswith(main))
        return exam.examine(self.schema, self.rules, found, examiner, seed, effort)

    def exam_notes(self, parts: Sequence[Part]) -> list[str]:
        return [
            f"`{part.id}` never came up in any game, so it was not tested and has its full marks."
            for part in parts
            if part.id in self.categories and part.tried
        ]

    def forfeit_points(self) -> int:
        return self.survey(0).lowest_points

    def restage(self, example: Example, hand: Sequence[str]) -> Table | None:
        # A hand smaller than any real one could fail a player for a new reason.
        smallest = (self._surveyed or self.survey(0)).smallest_hands.get(example.call)
        if smallest is None or len(hand) < smallest:
            return None
        return narration.restage(self.schema, self.rules, example, hand)

    def advise(self, fault: Fault, samples: Sequence[Fault], language: Language) -> Advice | None:
        example = fault.example or Example()
        method = next((m for m in self.schema.decisions if m.java_name == example.call), None)
        if not method or (fault.code != BAD_ANSWER and example.state.get("rule") is None):
            return None
        name, words = (method.name, python) if language == "python" else (method.java_name, java)
        if fault.code == BAD_ANSWER:
            return Advice(
                f"`{name}` returned no usable answer",
                f"`{name}` must return `{words.type_name(method.returns)}`.",
                "Check that every path through it returns a value of that type, that no part of "
                "the value is missing, and that any card in it is one of the deck's.",
            )
        seen = [title for (_, title), key in self.schema.situations.items() if key in fault.parts]
        hint = "Compare your answer with the legal ones, and find the case that your code misses."
        if len(seen) == 1 and fault.count > 1 and self.schema.state.situation != State.situation:
            hint = f"It happens in one situation: {seen.pop()}. {hint}"
        rule, title = example.state["rule"], f"An illegal answer from `{name}`"
        if 0 < len(rule) <= _LONGEST_TITLE:
            title = rule.rstrip(".")
        return Advice(title, rule or f"`{name}` must return one of the legal answers.", hint)

    def snippet(self, example: Example, language: Language, player_class: str) -> str:
        if "calls" not in example.state:
            return ""
        calls = list(self.schema.calls(bytes.fromhex(example.state["calls"])))
        if len(calls) > _LONGEST_SNIPPET:
            calls = [calls[0], calls[-1]]
        if language == "java":
            return "\n".join(java.snippet(self.schema.package, calls, player_class))
        return "\n".join(python.snippet(self.schema.module, calls, player_class))

    def replay(self, record: Record) -> list[Frame]:
        return narration.replay(self.schema, self.rules, record)

    def prompt(self, table: Table, players: Sequence[str]) -> Prompt:
        return narration.prompt(cast(StateTable, table), players)

    def face(self, card: str) -> Face:
        return self.schema.face(card)


def derive(
    state: type[State[Any]], author: Author, source: str = "", edition: str = ""
) -> type[DerivedGame]:
    """Raises GameBug if the class does not describe a game."""
    try:
        schema = Schema(state, author, edition)
    except Exception as error:
        raise author.bug(error, state) from error
    sizes, bots = sorted(state.table_sizes), (RANDOM, *schema.bots)
    seats = next((size for size in sizes if size >= len(bots)), sizes[-1])
    members = {
        "schema": schema,
        "source": source,
        "origin": author.shown_as if source else None,
        "sides": state.sides,
        "rubric_defaults": _rubric_defaults(schema),
        "name": schema.name,
        "title": state.title,
        "interface": _interface(schema),
        "rules_model": schema.rules,
        "categories": tuple(method.name for method in schema.decisions),
        "seats": tuple(sizes),
        "bots": bots,
        "answer_faults": frozenset({BAD_ANSWER, UNEXPECTED}),
        "default_players": (bots * seats)[-seats:],
    }
    return type(state.__name__, (DerivedGame,), members)


def _rubric_defaults(schema: Schema) -> dict[str, Any]:
    state, sizes = schema.state, schema.state.table_sizes
    share, left = divmod(100 - _STYLE_WEIGHT, len(schema.decisions))
    categories: dict[str, Any] = {
        method.name: {"weight": share + (place < left)}
        for place, method in enumerate(schema.decisions)
    }
    categories["style"] = {"weight": _STYLE_WEIGHT, "title": "Style and comments", "kind": "style"}
    table, finalists = (min(sizes, key=lambda size: abs(size - usual)) for usual in (4, 8))
    multiplayer = {"table": table, "finalists": finalists} if max(sizes) > 2 else None
    tournaments = {"one_on_one": 2 in sizes or state.sides == 2, "multiplayer": multiplayer}
    return {"title": state.title, "categories": categories, "tournaments": tournaments}


def _interface(schema: Schema) -> Interface:
    classes = ["Player", *(kind.name for kind in schema.types)]
    return Interface(
        roles=(Role(exam.PLAYER),),
        class_suffix="Player",
        java_interface=f"{schema.package}.Player",
        java_package=f"{schema.package}.players",
        java_classes=frozenset(f"{schema.package}.{name}" for name in classes),
        java_package_is_optional=True,
        decisions=tuple(method.java_name for method in schema.decisions),
        notifications=tuple(method.java_name for method in schema.methods if not method.returns),
        python_module=schema.module,
        fewest_words=3,  # `return hand[0]` may be legal.
    )
