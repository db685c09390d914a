"""The games that a robot is examined in, and the table that notes what it chose.

Every scene is a real game from its first hand. It may stack the deck and script the opponents, and
it may stop after a whole hand, which a robot cannot tell from someone having reached 100.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from random import Random
from typing import cast

from grader.games.base import OVER, Bot, IllegalMove, Outcome, Scene, Table
from grader.games.hearts.bots import LINE_UP, make_bot
from grader.games.hearts.cards import (
    ALL_CARDS,
    ALL_HEARTS,
    CLUBS,
    DECK,
    OF_SUIT,
    POINT_CARDS,
    QUEEN,
    RANK,
    SUITS,
    mask_named,
    mask_of,
    members,
)
from grader.games.hearts.choices import RobotChoice
from grader.games.hearts.engine import PASS_CYCLE, PASS_SIZE, GameEngine, Phase, stacked_deck
from grader.games.hearts.exam.extremes import ScriptedHand
from grader.games.hearts.interface import RANDOM, SMART
from grader.games.hearts.rules import HeartsRules
from grader.games.hearts.table import Decks, HeartsTable, pack
from grader.games.hearts.tricks import HAND_SIZE, SEATS


class ExamTable(HeartsTable):
    def __init__(
        self,
        engine: GameEngine,
        dealer: int,
        decks: Decks | None,
        role: str,
        seat: int,
        most_hands: int | None,
    ) -> None:
        self.role = role
        self.seat = seat
        self.choices: list[RobotChoice] = []
        self.line_up: Sequence[str] = ()
        """The type of robot in each seat, if this is a whole game with a fair deck."""
        self.refused = False
        """Whether it ended with an illegal answer."""
        self._most_hands = most_hands
        self._stand_in: Bot | None = None
        self._taken_over: Collection[str] = ()
        super().__init__(engine, dealer, decks)

    def situation(self) -> str:
        return f"{self.role}_{super().situation()}"

    def stand_in(self, bot: Bot, situations: Collection[str]) -> None:
        """Have `bot` move for the robot after an illegal answer, and in these situations."""
        self._stand_in, self._taken_over = bot, situations
        self._take_over()

    def answer(self, value: int) -> None:
        try:
            self._note(value) if self.turn == self.seat else super().answer(value)
        except IllegalMove:
            if not self._stand_in:
                self.refused = True
                raise
            self.moves.pop()
            super().answer(self._stand_in(self))
        if self._taken_over:
            self._take_over()

    def _take_over(self) -> None:
        while self._stand_in and self.turn == self.seat and self.situation() in self._taken_over:
            super().answer(self._stand_in(self))

    def _note(self, value: int) -> None:
        engine = self.engine
        move, number, hand = len(self.moves), engine.hands_dealt, engine.held[self.seat]
        if self.passing:
            super().answer(value)
            self.choices.append(
                RobotChoice(move, number, hand, hand, None, 0, engine.passed[self.seat])
            )
        else:
            legal, trick, best = engine.tricks.legal, tuple(engine.tricks.trick), engine.tricks.best
            super().answer(value)
            self.choices.append(RobotChoice(move, number, hand, legal, trick, best, 1 << value))

    def _advance(self) -> None:
        if self.engine.phase is Phase.DEALING and self.engine.hands_dealt == self._most_hands:
            self.turn = OVER
        else:
            super()._advance()


def table_of(outcome: Outcome) -> ExamTable:
    return cast(ExamTable, outcome.scene.table)


@dataclass(frozen=True)
class Shape:
    """The hand that the robot should hold once it has passed."""

    dealt: int
    """Its cards come from these, as far as they go."""
    gifts: int = 0
    """These are passed to it, or dealt to it when there is no passing."""


NO_CLUBS = Shape(ALL_CARDS ^ OF_SUIT[CLUBS])
ODD_SHAPES = (
    NO_CLUBS,
    Shape(POINT_CARDS),
    Shape(POINT_CARDS, QUEEN),
    *(Shape(OF_SUIT[suit]) for suit in SUITS),
    *(Shape(ALL_CARDS ^ OF_SUIT[suit]) for suit in SUITS),
    *(Shape(OF_SUIT[a] | OF_SUIT[b]) for a in SUITS for b in range(a)),
    Shape(mask_of(card for card in DECK if RANK[card] < 4)),
    Shape(mask_of(card for card in DECK if RANK[card] > 8)),
    Shape(ALL_HEARTS, mask_named("AC KC QS")),
    Shape(ALL_CARDS, mask_named("QS KS AS")),
)
# Whatever it passes from 13 hearts, it takes three tricks with the gifts and must lead a heart.
ONLY_HEARTS_LEFT = tuple(
    Shape(ALL_HEARTS, mask_named(gifts)) for gifts in ("AC KC QC", "AC AD KD", "AC AD AS")
)

Recipe = Callable[["HeartsScenes"], Scene]


class HeartsScenes:
    """Makes one trial's scenes for one role."""

    def __init__(self, rules: HeartsRules, role: str, seed: int) -> None:
        self._rules = rules
        self._role = role
        self._rng = Random(seed)
        self._seed = seed

    def line_up(self, arrangement: int) -> Scene:
        """A whole game in the driver's line-up, in one of its 12 seatings."""
        rng, seat = self._own_rng(), arrangement % SEATS
        others = list(LINE_UP)
        others.remove(self._role)
        # Our smart robot would only make the other roles' games slower.
        others = [RANDOM if name == SMART else name for name in others]
        turn = arrangement // SEATS % len(others)
        names = others[turn:] + others[:turn]
        names.insert(seat, self._role)
        bots = [make_bot(name, rng) for name in names]
        table = self._table(rng, None, seat, most_hands=None)
        table.line_up = names
        return Scene(table, SEATS, seat, lambda table: bots[table.turn](table))

    def scripted(self, script: ScriptedHand, number: int) -> Scene:
        """Three ordinary hands, and then the scripted one. It is the same under every seed."""
        return self._directed(Random(number), [Shape(ALL_CARDS)] * (len(PASS_CYCLE) - 1) + [script])

    def stacked(self, shapes: Sequence[Shape]) -> Scene:
        """A hand of each shape."""
        return self._directed(self._own_rng(), shapes)

    def repeated(self) -> Scene:
        """Four hands that are the same each time, as long as the robot's answers are."""
        return self._directed(Random(self._seed), [Shape(ALL_CARDS)] * SEATS)

    def _directed(self, rng: Random, shapes: Sequence[Shape | ScriptedHand]) -> Scene:
        seat = rng.randrange(SEATS)
        director = _HeartsDirector(rng.getrandbits(32), seat, shapes)
        return Scene(self._table(rng, director.deck, seat, len(shapes)), SEATS, seat, director)

    def _own_rng(self) -> Random:
        """A generator for one game, so that how it is played cannot change the next deal."""
        return Random(self._rng.getrandbits(32))

    def _table(
        self, rng: Random, decks: Decks | None, seat: int, most_hands: int | None
    ) -> ExamTable:
        engine = GameEngine(rules=self._rules, rng=Random(rng.getrandbits(32)))
        return ExamTable(engine, rng.randrange(SEATS), decks, self._role, seat, most_hands)


class _HeartsDirector:
    """The dealer and every opponent. It only stacks the deck and chooses among legal moves."""

    def __init__(self, seed: int, seat: int, shapes: Sequence[Shape | ScriptedHand]) -> None:
        self._seed = seed
        self._seat = seat
        self._shapes = shapes
        self._rng = Random(seed)
        self._at_random: Bot = make_bot(RANDOM, self._rng)
        self._gifts = 0
        self._spares_hearts = False

    def deck(self, engine: GameEngine) -> list[int]:
        shape, seat = self._shapes[engine.hands_dealt], self._seat
        if isinstance(shape, ScriptedHand):
            return stacked_deck(shape.hands(seat), engine.dealer)
        self._rng.seed(self._seed + engine.hands_dealt)
        self._spares_hearts = bool(shape.gifts)
        stock = list(members(ALL_CARDS ^ shape.gifts))
        self._rng.shuffle(stock)
        stock.sort(key=lambda card: shape.dealt >> card & 1)  # The shape's cards are popped first.

        giver = (seat - PASS_CYCLE[engine.hands_dealt % len(PASS_CYCLE)]) % SEATS
        hands: list[list[int]] = [[] for _ in range(SEATS)]
        hands[giver] += members(shape.gifts)
        hands[seat] += [stock.pop() for _ in range(HAND_SIZE - len(hands[seat]))]
        if giver != seat:
            # Further gifts keep to the shape, where it has cards to spare.
            hands[giver] += [stock.pop() for _ in range(PASS_SIZE - len(hands[giver]))]
        self._gifts = mask_of(hands[giver])
        self._rng.shuffle(stock)
        for hand in hands:
            hand += [stock.pop() for _ in range(HAND_SIZE - len(hand))]
        return stacked_deck(hands, engine.dealer)

    def __call__(self, any_table: Table) -> int:
        table = cast(HeartsTable, any_table)
        engine = table.engine
        if isinstance(script := self._shapes[engine.hands_dealt - 1], ScriptedHand):
            return script.play(engine.tricks, self._seat)
        if table.passing and engine.receiver(table.turn) == self._seat:
            return pack(members(self._gifts))
        if not table.passing and self._spares_hearts:
            legal = engine.tricks.legal
            return self._rng.choice(members((legal & ~POINT_CARDS) or legal))
        return self._at_random(table)
