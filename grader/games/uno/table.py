"""An Uno game as the rest of the grader sees it: the referee's state, and its description."""

from collections.abc import Sequence

from grader.games.base import Table
from grader.games.uno import situations
from grader.games.uno.answers import DRAW
from grader.games.uno.cards import COLORS, NAME, names
from grader.games.uno.state import UnoState
from grader.results import Example, Record


class UnoTable(UnoState, Table):
    __slots__ = ()  # With no dictionary, compiled code need not look there for each method.
    game = "uno"

    def situation(self) -> str:
        return situations.classify(self)

    def example(self, answer: int | None = None) -> Example:
        hand = names(self.hands[self.turn])
        example = Example(top=NAME[self.top], hand=hand, answer=answer, seats=self.seats)
        example.state["situation"] = self.situation()
        if self.picking:
            example.call = "pickColor"
            example.allowed = ", ".join(COLORS[:-1]) + f" or {COLORS[-1]}"
            example.answered = "" if answer is None else "no color"
            return example
        example.call = "makeChoice"
        example.color = COLORS[self.color % 4]
        example.legal = self.legal()
        if self.swapping:
            return example
        shown = (f"{at} ({'draw' if at == DRAW else hand[at]})" for at in self.answers())
        example.allowed = " or ".join(shown)
        if answer == DRAW:
            example.answered = "-1 (draw)"
        elif answer is not None and 0 <= answer < len(hand):
            example.played, example.answered = [answer], f"{answer} ({hand[answer]})"
        elif answer is not None:
            example.answered = f"{answer} (no such card)"
        return example

    def record(self, players: Sequence[str]) -> Record:
        return Record(
            game=self.game,
            rules=self.rules.model_dump(mode="json"),
            players=list(players),
            first=self.first,
            shuffles=[names(pile) for pile in self.shuffles],
            moves=list(self.moves),
            winners=list(self.winners),
        )
