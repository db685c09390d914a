"""Uno as a plug-in."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import ClassVar, cast

from grader import assets
from grader.games.base import UNEXPECTED, Advice, Bot, Examiner, Face, Frame, Game, Prompt, Table
from grader.games.uno import advice, bots, exam, narration, plan_cases
from grader.games.uno.advice import snippets
from grader.games.uno.cards import COLORS
from grader.games.uno.columns import UnoColumns
from grader.games.uno.dealers import Dealer, RecordedDealer
from grader.games.uno.exam import picks
from grader.games.uno.exam.staging import stage
from grader.games.uno.house_rules import RULE_SETS
from grader.games.uno.house_table import seat_table
from grader.games.uno.interface import INTERFACE, STACK, SWAP, interface_under
from grader.games.uno.rules import UnoRules
from grader.games.uno.situations import COLOR_PICKS, reachable
from grader.games.uno.table import UnoTable
from grader.results import Example, Fault, Part, Record
from grader.submission import Language

_SYMBOLS = {"Skip": "⊘", "Reverse": "⇄", "Draw Two": "+2", "Wild": "W", "Wild Draw Four": "+4"}


class Uno(Game):
    name = "uno"
    title = "Uno"
    interface = INTERFACE
    rules_model: ClassVar[type[UnoRules]] = UnoRules
    categories: ClassVar[tuple[str, str]] = ("make_choice", "pick_color")
    seats = range(2, 11)
    bots = tuple(bots.STRATEGIES)
    answer_faults = frozenset({"bad_index", "bad_color", "bad_seat", UNEXPECTED})
    default_players = bots
    rule_sets = RULE_SETS
    columns = UnoColumns()
    side_situations = frozenset(COLOR_PICKS)
    rules: UnoRules

    def __init__(self, rules: UnoRules) -> None:
        super().__init__(rules)
        if rules.stacking or rules.seven_zero:
            self.interface = interface_under(rules)  # type: ignore[misc]

    @property
    def readings(self) -> Sequence[str]:
        return sorted(("handout", "course_engine"), key=lambda calls: calls != self.rules.calls)

    def seat(self, seats: int, first: int, dealer: Dealer) -> UnoTable:
        return seat_table(self.rules, seats, first, dealer)

    @property
    def samples(self) -> Path:
        """A game built on this one, such as Nifty Uno, has a class of its own."""
        return assets.SUBMISSIONS if type(self) is Uno else super().samples

    def api(self, language: Language) -> Mapping[str, str]:
        """With the rules written into the Java `Game` that students practice with."""
        words = " ".join(f"{name}={value}" for name, value in self.rules)
        return {
            path: text.replace("@RULES@", words) for path, text in super().api(language).items()
        }

    def cards_named(self, text: str) -> list[str]:
        return plan_cases.cards_named(text)

    def case_mistake(self, situation: str, expected: str) -> str | None:
        return plan_cases.mistake(situation, expected, self.rules)

    def new_table(self, seats: int, first: int, rng: Random, totals: Sequence[int] = ()) -> Table:
        return self.seat(seats, first, Dealer(rng))

    def bot(self, name: str, rng: Random) -> Bot:
        return bots.make_bot(name, rng)

    def examine(self, examiner: Examiner, seed: int, effort: float) -> list[Part]:
        (cards, colors), sizes = self.categories, self.table_sizes
        outcomes = examiner(exam.plan(self.seat, self.rules, sizes, seed, effort))
        titles = reachable(COLOR_PICKS, self.rules)
        return [
            *exam.card_marks(outcomes, self.rules, cards),
            *picks.marks(examiner, outcomes, self.seat, sizes[0], colors, titles),
        ]

    def restage(self, example: Example, hand: Sequence[str]) -> Table | None:
        if not (example.top and example.color and hand) or example.call == SWAP:
            return None
        table = stage(self.seat, example.seats, example.top, example.color, hand)
        table.penalty = example.state["penalty"] if example.call == STACK else 0
        return table

    def advise(self, fault: Fault, samples: Sequence[Fault], language: Language) -> Advice | None:
        return advice.advise(fault, samples, language, self.rules)

    def snippet(self, example: Example, language: Language, player_class: str) -> str:
        return snippets.snippet(example, language, player_class, self.rules)

    def replay(self, record: Record) -> list[Frame]:
        seats = len(record.players)
        if seats not in self.seats or not 0 <= record.first < seats:
            raise ValueError("its seats do not add up")
        table = self.seat(seats, record.first, RecordedDealer(record.shuffles))
        return narration.replay(table, record)

    def prompt(self, table: Table, players: Sequence[str]) -> Prompt:
        return narration.prompt(cast(UnoTable, table), players)

    def face(self, card: str) -> Face:
        color, _, rank = card.partition(" ")
        if color in COLORS:
            return Face(_SYMBOLS.get(rank, rank), color, color.lower())
        return Face(_SYMBOLS.get(card, "?"), "Wild", "black")
