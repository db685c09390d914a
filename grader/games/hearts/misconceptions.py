"""The mistakes that Hearts robots are known to make, for marking students' tests."""

from collections.abc import Mapping, Sequence
from typing import Any

from grader.games.hearts import strategy
from grader.games.hearts.cards import (
    ALL_CARDS,
    ALL_HEARTS,
    NAME,
    OF_SUIT,
    POINT_CARDS,
    RANK,
    SUIT,
    lowest,
    mask_named,
    mask_of,
    members,
    names,
    to_cards,
)
from grader.games.hearts.choices import RobotChoice
from grader.games.hearts.engine import PASS_SIZE
from grader.games.hearts.game import Hearts
from grader.games.hearts.interface import PASS_CALL, PLAY_CALL, PREDICTABLE, RANDOM
from grader.games.hearts.robots import cannot_win
from grader.games.hearts.rules import HeartsRules
from grader.games.misconceptions import (
    Answers,
    CallPaths,
    Misconceptions,
    TestedCall,
    named,
    right_among,
)
from grader.submission import Language

_TITLES = {
    "short_pass": "A robot passes too few cards",
    "foreign_pass": "A robot passes a card that it does not hold",
    "renege": "A robot does not follow suit",
    "void": "A robot plays nothing when it cannot follow suit",
    "early_heart": "A robot leads a heart before hearts are broken",
    "only_hearts": "A robot leads nothing when it holds only hearts",
    "first_trick": "A robot plays points on the first trick",
    "same_card": "RandomRobot always plays its first legal card",
    "same_pass": "RandomRobot always passes its first three cards",
    strategy.LEAD: "PredictableRobot leads high",
    strategy.DUCK: "PredictableRobot loses a trick with its lowest card",
    "needless_win": "PredictableRobot wins a trick that it could lose",
    strategy.DISCARD: "PredictableRobot discards low",
    strategy.OVERTAKE: "PredictableRobot plays high when it must overtake, and is not last",
    strategy.TAKE: "PredictableRobot plays low when it must win, and is last",
}
_PATHS = {
    "java": (
        "toCompactString",
        "heartsPlayed",
        "tricksCompleted",
        "getCurrentTrick.getTrick.getCard",
    ),
    "python": ("__str__", "hearts_played", "tricks_completed", "trick.card"),
}
"""To a card's name, and in a game state to whether hearts are broken, the tricks and the table."""


class HeartsMisconceptions(Misconceptions):
    def __init__(self, rules: HeartsRules) -> None:
        self._barred_at_first = 0 if rules.points_on_first_trick else POINT_CARDS
        self.titles = {
            key: title
            for key, title in _TITLES.items()
            if key != "first_trick" or self._barred_at_first
        }

    def decisions(self, language: Language) -> Mapping[str, CallPaths]:
        name, broken, completed, table = _PATHS[language]
        play = f"0.{broken}", f"0.{completed}", f"0.{table}.{name}", f"3.{name}"
        return {PASS_CALL: CallPaths((f"0.{name}",), name), PLAY_CALL: CallPaths(play, name)}

    def answers(self, call: TestedCall) -> Answers | None:
        if call.method == PASS_CALL:
            return self._passes(call)
        broken, completed, played, held = call.arguments
        hand, trick = mask_named(held), to_cards(played)
        wrong: dict[str, int | None] = {}
        best = max((card for card in trick if SUIT[card] == SUIT[trick[0]]), default=0)
        if not trick:
            legal = hand if broken else (hand & ~ALL_HEARTS) or hand
            wrong["early_heart"] = hand & ~legal
            if not broken and not hand & ~ALL_HEARTS:
                wrong["only_hearts"] = None
        elif legal := hand & OF_SUIT[SUIT[best]]:
            wrong["renege"] = hand & ~legal
        else:
            legal = (not completed and hand & ~self._barred_at_first) or hand
            wrong |= {"void": None, "first_trick": hand & ~legal}
        right = legal
        if call.role == RANDOM and legal.bit_count() > 1:
            wrong["same_card"] = legal
        elif call.role == PREDICTABLE and legal:
            rule, cards = strategy.rule_for(RobotChoice(0, 0, hand, legal, tuple(trick), best, 0))
            right = mask_of(reading.pick(cards) for reading in strategy.READINGS[rule])
            pick = max if rule in strategy.WANTS_LOWEST else min
            if others := members(cards & ~right):
                wrong[rule] = 1 << pick(others, key=RANK.__getitem__)
            if rule == strategy.DUCK:
                wrong["needless_win"] = legal & ~cannot_win(legal, best)
        return Answers(
            right_among(call.answer, names(members(right))),
            {key: each and NAME[lowest(each)] for key, each in wrong.items() if each != 0},
        )

    def _passes(self, call: TestedCall) -> Answers | None:
        hand = list(call.arguments[0])
        if len(set(hand)) < PASS_SIZE:
            return None
        own = list(map(str, call.answer)) if isinstance(call.answer, list) else []
        is_legal = len(own) == len(set(own) & set(hand)) == PASS_SIZE
        passed = own if is_legal else hand[:PASS_SIZE]
        foreign = NAME[lowest(ALL_CARDS & ~mask_named(hand))]
        wrong = {"short_pass": passed[:-1], "foreign_pass": [*passed[:-1], foreign]}
        if call.role == RANDOM:
            wrong["same_pass"] = hand[:PASS_SIZE]
        return Answers([own] if is_legal else [passed, hand[-PASS_SIZE:]], wrong)

    def expression(self, method: str, answer: Any, language: Language) -> Any:
        if answer is None:
            return None
        cards: Sequence[str] = answer if method == PASS_CALL else [answer]
        spelled = " ".join(cards)
        if language == "java":
            return named(f"hearts.testing.Position.card{'s' * (method == PASS_CALL)}", spelled)
        made = named("hearts.cards", spelled)
        return made if method == PASS_CALL else named("builtins.min", made)


def for_game(game: Hearts) -> HeartsMisconceptions:
    return HeartsMisconceptions(game.rules)
