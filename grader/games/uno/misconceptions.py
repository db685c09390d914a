"""The mistakes that Uno players are known to make, for marking students' tests."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from grader.games.misconceptions import (
    Answers,
    CallPaths,
    Misconceptions,
    TestedCall,
    named,
    right_among,
)
from grader.games.uno.answers import DRAW, marks
from grader.games.uno.cards import (
    AS_WILD,
    AS_WILD_DRAW_FOUR,
    BY_ACTION,
    BY_COLOR,
    BY_NAME,
    BY_NUMBER,
    COLORS,
    NAME,
    NO_COLOR,
    PENALTY,
    RANK,
    SKIP,
    WILD,
    fit_table,
)
from grader.games.uno.game import Uno
from grader.games.uno.interface import STACK, SWAP
from grader.games.uno.loops import legal_answers
from grader.games.uno.rules import UnoRules
from grader.submission import Language

COLOR_NAMES = tuple(color.upper() for color in COLORS)
_OVERLOOKED = {
    "color": BY_COLOR,
    "number": BY_NUMBER,
    "action": BY_ACTION,
    "wild": AS_WILD,
    "four": AS_WILD_DRAW_FOUR,
}
_CARD_TITLES = {
    "color": "Overlooks a card of the current color",
    "number": "Overlooks a card with the same number",
    "action": "Overlooks a Skip, Reverse or Draw Two on its own kind",
    "wild": "Does not know that a Wild is always playable",
    "four": "Draws rather than play a Wild Draw Four",
    "called": "Ignores the color called on a wild",
    "first": "Never looks at the first card of the hand",
    "last": "Never looks at the last card of the hand",
    "any_number": "Plays any number card on any other",
    "any_action": "Plays any action card on any other",
    "any_on_wild": "Plays any card on a wild",
    "never_draws": "Plays a card when nothing fits",
    "four_by_color": "Plays a Wild Draw Four beside a card of the current color",
    "four_by_face": "Plays a Wild Draw Four beside a matching number or action",
    "four_by_wild": "Takes a Wild Draw Four for a plain Wild",
}
_STACKING_TITLES = {
    "stack_mixed": "Stacks a Draw Two and a Wild Draw Four on each other",
    "stack_plain": "Answers a penalty with an ordinary card",
}
_SWAPPING_TITLES = {"swap_self": "Swaps with itself when its own hand is the smallest"}
_SAMPLE_CARDS = ("Red 1", "Blue 1", "Blue 2", "Red Skip", "Blue Skip", "Blue Reverse", *NAME[-5:-3])


class UnoMisconceptions(Misconceptions):
    def __init__(self, rules: UnoRules) -> None:
        self._rules = rules
        # Some are no mistake under a house rule.
        cards = [BY_NAME[name] for name in _SAMPLE_CARDS]
        possible = {
            key for top, *hand in product(cards, repeat=3) for key in self._moves(top, hand, 0)[1]
        }
        self.titles: dict[str, str] = {
            key: title for key, title in _CARD_TITLES.items() if key in possible
        }
        self.titles |= self.color_titles()
        self.titles |= _STACKING_TITLES if rules.stacking else {}
        if rules.stacking and rules.must_play:
            self.titles["stack_never"] = "Draws a penalty that it must pass on"
        self.titles |= _SWAPPING_TITLES if rules.seven_zero else {}

    def color_titles(self) -> dict[str, str]:
        titles = {"only_wilds": "Picks no color when it holds no colored card"}
        if self._rules.opening_wild == "pick":
            titles["opening"] = "Picks no color when the game opens on a Wild"
        return titles if self._rules.wild_sets_color else {}

    def decisions(self, language: Language) -> Mapping[str, CallPaths]:
        name = "getName" if language == "java" else "__str__"
        return {
            "makeChoice": CallPaths((f"0.{name}", f"1.{name}", "2")),
            "pickColor": CallPaths(),
            STACK: CallPaths((f"0.{name}", f"1.{name}")),
            SWAP: CallPaths(("0", "1")),
        }

    def answers(self, call: TestedCall) -> Answers | None:
        if call.method == "makeChoice":
            top, hand, color = call.arguments
            # A test may leave the color out where the top card has one.
            color = color or str(top).split()[0].upper()
            return self.choices(top, hand, color, call.answer)
        if call.method == STACK:
            return _stackings(call, self._rules.must_play)
        if call.method == SWAP:
            seat, sizes = call.arguments
            others = sorted(set(range(len(sizes))) - {seat}, key=sizes.__getitem__)
            tempting = {"swap_self": seat} if sizes[seat] == min(sizes) else {}
            return Answers(right_among(call.answer, others), tempting)
        wrong: dict[str, None] = {}
        if not call.previous:
            wrong["opening"] = None
        elif call.previous.method in ("makeChoice", STACK) and all(
            "Wild" in c for c in call.previous.arguments[1]
        ):
            wrong["only_wilds"] = None
        return Answers(right_among(call.answer, COLOR_NAMES), wrong)

    def expression(self, method: str, answer: Any, language: Language) -> Any:
        color_type = "uno.ColoredCard$Color" if language == "java" else "uno.Color"
        return named(f"{color_type}.{answer}") if answer in COLOR_NAMES else answer

    def choices(self, top: str, hand: Sequence[str], color: str, own: Any) -> Answers | None:
        cards = [BY_NAME[name] for name in hand]
        legal, wrong = self._moves(BY_NAME[top], cards, COLOR_NAMES.index(color))
        return Answers(right_among(own, legal), wrong)

    def _moves(self, top: int, hand: Sequence[int], color: int) -> tuple[list[int], dict[str, int]]:
        """The legal answers, and the illegal one that each misconception leads to."""
        rules, on_wild = self._rules, RANK[top] >= WILD
        color = NO_COLOR if on_wild and not rules.wild_sets_color else color
        fits = bytes(hand).translate(fit_table(RANK[top], color))
        marked = marks(rules.wild_draw_four)[color][top]
        places = range(len(hand))

        def playable(seen: Sequence[int]) -> list[int]:
            """What the referee would allow if the hand had only these places."""
            found = legal_answers(bytes(hand[place] for place in seen), marked, rules.must_play)
            return [DRAW if at == DRAW else seen[at] for at in found]

        legal = playable(places)
        believed = {
            key: playable([place for place in places if fits[place] != fit])
            for key, fit in _OVERLOOKED.items()
        }
        believed |= {"first": playable(places[1:]), "last": playable(places[:-1])}
        colored = [place for place in places if RANK[hand[place]] < WILD]
        if on_wild and rules.wild_sets_color:
            believed |= {"called": believed["color"], "any_on_wild": colored}
        elif not on_wild:
            alike = [place for place in colored if (RANK[hand[place]] < SKIP) == (RANK[top] < SKIP)]
            believed["any_number" if RANK[top] < SKIP else "any_action"] = alike
        if not rules.must_play:  # To overlook a card is then no fault.
            believed = {key: found for key, found in believed.items() if key.startswith("any")}
        if not any(fits):
            believed["never_draws"] = list(places)
        beside = BY_COLOR in fits, BY_NUMBER in fits or BY_ACTION in fits, True
        key = ("four_by_color", "four_by_face", "four_by_wild")[beside.index(True)]
        believed[key] = [place for place in places if fits[place] == AS_WILD_DRAW_FOUR]
        wrong = {key: set(found) - set(legal) for key, found in believed.items()}
        return legal, {key: min(found) for key, found in wrong.items() if found}


def _stackings(call: TestedCall, must_play: bool) -> Answers | None:
    top, ranks = RANK[BY_NAME[call.arguments[0]]], [RANK[BY_NAME[c]] for c in call.arguments[1]]
    if top not in PENALTY:
        return None
    legal = [place for place, rank in enumerate(ranks) if rank == top]
    wrong = {
        "stack_mixed" if rank in PENALTY else "stack_plain": place
        for place, rank in enumerate(ranks)
        if rank != top
    }
    if legal and must_play:
        return Answers(right_among(call.answer, legal), wrong | {"stack_never": DRAW})
    return Answers(right_among(call.answer, [*legal, DRAW]), wrong)


def for_game(game: Uno) -> UnoMisconceptions:
    return UnoMisconceptions(game.rules)
