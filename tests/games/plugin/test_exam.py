"""What the exam of a derived game reaches, whatever the player and the author's examples avoid."""

import runpy

import pytest

from grader.authoring.soundness import check_game
from grader.games import find_game
from grader.games.plugin.bugs import GameBug
from tests.games.plugin.support import edited, examiner

LAYING = '''
from typing import NamedTuple
from grader.games.plugin import Card, Examples, State, Suit


class Claim(NamedTuple):
    suit: Suit
    doubled: bool = False
    partner: int | None = None


class Player:
    def lay(self, hand: list[Card]) -> list[Card]:
        """Lay some cards."""

    def accept(self, laid: list[Card]) -> bool:
        """Take them or not."""

    def claim(self, hand: list[Card]) -> Claim:
        """Having refused, name a suit."""


class Laying(State[Player]):
    """Lay cards until a hand is empty."""

    title = "Laying"
    table_sizes = (2,)
    most_decisions = 300

    def deal(self):
        self.hands, self.laid, self.refused = [self.draw(4), self.draw(4)], [], False

    def ask(self, player):
        if self.refused:
            player.claim(self.hands[self.turn])
        elif self.laid:
            player.accept(self.laid)
        else:
            player.lay(self.hands[self.turn])

    def legal_actions(self):
        if self.laid:
            return [Claim(suit) for suit in Suit] if self.refused else [False, True]
        return Examples([card] for card in self.hands[self.turn])

    def why_illegal(self, cards):
        if self.laid or len(set(cards) & set(self.hands[self.turn])) != len(cards):
            return "Lay your own cards."
        return None if cards else "Lay at least one."

    def apply(self, action):
        if not self.laid:
            self.hands[self.turn] = [c for c in self.hands[self.turn] if c not in action]
            self.laid, self.turn = action, 1 - self.turn
        elif action is False:
            self.refused = True
        else:
            self.laid, self.refused = [], False
            if not all(self.hands):
                self.end([1 - self.turn])
'''


@pytest.fixture
def game(tmp_path):
    edited(tmp_path, text=LAYING)
    return find_game(str(tmp_path)).with_rules({})


def failed(game, **methods):
    claim = game.schema.decisions[-1].returns
    first_suit = claim.fields[0][1].values[0]
    written = {
        "lay": lambda _, hand: hand[:1],
        "accept": lambda _, laid: True,
        "claim": lambda _, hand: claim.source(first_suit),
    }
    parts = game.examine(examiner(game.schema, type("P", (), written | methods)()), 1, 0.01)
    assert {part.category for part in parts if part.tried} == set(game.categories)
    return {part.category: part.detail for part in parts if part.failed}


def test_a_decision_that_a_legal_habit_avoids_is_still_tested(game):
    assert failed(game) == {}
    ((category, detail),) = failed(game, claim=lambda _, hand: [][0]).items()
    assert category == "claim"
    assert "stand-in" in detail


def test_opponents_lay_more_than_the_examples_do(game):
    assert set(failed(game, accept=lambda _, laid: [True][len(laid) - 1])) == {"accept"}


def test_an_unlisted_answer_that_never_ends_the_game_is_found(tmp_path):
    edited(tmp_path, 'None if cards else "Lay at least one."', "None", text=LAYING)
    with pytest.raises(GameBug, match="has not ended"):
        check_game(find_game(str(tmp_path)).with_rules({}), decisions=600)


def test_a_leak_in_a_rare_decision_is_found(tmp_path):
    edits = ["elif action is False:", "elif action is False and self.laid[0].rank == 1:"]
    edits += ["claim(self.hands[self.turn])", "claim(self.stock[:1])  # here"]
    line = edited(tmp_path, *edits, text=LAYING)
    with pytest.raises(GameBug, match=f"game.py:{line}: `claim` leaks"):
        check_game(find_game(str(tmp_path)).with_rules({}), decisions=1)


def test_the_rank_of_a_card_that_is_laid_face_down_is_a_leak(tmp_path):
    edits = ["    def claim(", '    def told(self, suit: Suit) -> None: ""\n\n    def claim(']
    edits += ["player.accept(self.laid)", "player.accept([])"]
    hiding = "def hidden_from(self, s): return [*super().hidden_from(s), *self.laid]"
    edits += ["def ask(", f"{hiding}\n\n    def ask("]
    turn = "action, 1 - self.turn"
    edits += [turn, f"{turn}; self.everyone.told(action[0].suit)  # here"]
    line = edited(tmp_path, *edits, text=LAYING)
    with pytest.raises(GameBug, match=f"game.py:{line}: `told` leaks part"):
        check_game(find_game(str(tmp_path)).with_rules({}), decisions=600)


def test_a_decision_that_never_comes_up_is_said_to_be_untested(tmp_path):
    edited(tmp_path, "elif action is False:", "elif False:", text=LAYING)
    game = find_game(str(tmp_path)).with_rules({})
    player = type("P", (), {"lay": lambda _, hand: hand[:1], "accept": lambda _, laid: True})()
    (note,) = game.exam_notes(game.examine(examiner(game.schema, player), 1, 0.01))
    assert note.startswith("`claim` never came up")


def test_a_default_collection_does_not_break_the_students_module(tmp_path):
    edited(tmp_path, "partner: int | None = None", "shown: set[Card] = frozenset()", text=LAYING)
    api = find_game(str(tmp_path)).with_rules({}).api("python")
    (module := tmp_path / "api.txt").write_text(api["laying.py"])
    assert runpy.run_path(str(module))["Claim"](1, False, set()).shown == set()


def test_students_may_leave_out_a_records_defaults(game, tmp_path):
    (module := tmp_path / "api.txt").write_text(game.api("python")["laying.py"])
    api = runpy.run_path(str(module))
    assert api["Claim"](api["Suit"].CLUBS) == api["Claim"](api["Suit"].CLUBS, False, None)
    java = game.api("java")["laying/Claim.java"]
    assert "public Claim(Suit suit) {\n        this(suit, false, null);" in java
    assert "public Claim(Suit suit, boolean doubled) {" in java
