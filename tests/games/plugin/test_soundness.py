"""Each kind of bug in a game is found, at its author's line."""

import re
from random import Random

import pytest

from grader.authoring.soundness import check_game
from grader.games import find_game
from grader.games.plugin import bugs
from grader.games.plugin.bugs import GameBug
from tests.games.plugin.support import PAIRS, edited
from tests.support import ROOT

ASK = "player.play_card(self.hands[self.turn], self.trick)"
TELL = "self.everyone.card_played(self.turn, action)"
END = "self.end(points=self.won)"
LEGAL = "def legal_actions(self) -> list[Card]:"
FOLLOW = "return following(hand, self.trick) or hand"
DEAL = "def deal(self) -> None:  # here"
APPLY = "def apply(self, action: Card) -> None:"
IMPORTS = "from grader.games.plugin import Card, Rules, Seat, State"
MORE_IMPORTS = f"import random\n{IMPORTS}, Examples, Face, Suit"

BUGS = {
    "leaks a hidden card": (TELL, "self.everyone.card_played(self.turn, self.stock[0])  # here"),
    "`play_card` leaks a hidden card": (
        ASK,
        "player.play_card(self.hands[self.turn], self.trick or self.hands[self.turn - 1])  # here",
    ),
    "`play_card` leaks hidden cards": (
        ASK,
        "player.play_card(self.hands[self.turn][:: (-1) ** self.stock[0].rank], self.trick) # here",
    ),
    "still in `self.stock`": (
        "self.draw(self.rules.hand_size)",
        "self.stock[seat::4]",
        ASK,
        f"{ASK}  # here",
    ),
    "leaks part of a hidden card": (
        "def trick_won(self, seat: Seat)",
        "def trick_won(self, seat: Seat, suit: Suit)",
        "self.everyone.trick_won(self.turn)",
        "self.everyone.trick_won(self.turn, self.stock[0].suit)  # here",
    ),
    "the `size` that seat": (
        "def trick_won(self, seat: Seat)",
        "def trick_won(self, seat: Seat, size: int)",
        "self.everyone.trick_won(self.turn)",
        "self.everyone.trick_won(self.turn, self.stock[0].rank.value)  # here",
    ),
    "the `suits` that seat": (
        "def trick_won(self, seat: Seat)",
        "def trick_won(self, seat: Seat, suits: list[Suit])",
        "self.everyone.trick_won(self.turn)",
        "self.everyone.trick_won(self.turn, [card.suit for card in self.stock[:9]])  # here",
    ),
    "the `suit` that seat": (
        "def deal(self) -> None:",
        "def deal(self) -> None:\n        self.stock = self.shuffled(self.deck)",
        "def trick_won(self, seat: Seat)",
        "def trick_won(self, seat: Seat, suit: Suit)",
        "self.everyone.trick_won(self.turn)",
        "self.everyone.trick_won(self.turn, self.stock[-1].suit)  # here",
    ),
    "which is no seat": (TELL, "self.everyone.card_played(self.seats, action)  # here"),
    "hold it twice": (
        "def ask(",
        "    self.hands[0][1] = self.hands[0][0]\n"
        "        self.players[1].card_played(0, self.hands[0][0])  # here\n\n    def ask(",
    ),
    "is given AC in `card`": (
        "def deal(self) -> None:",
        "def hidden_from(self, seat):\n        return [*self.stock, *self.down]\n"
        "    def deal(self):\n        self.hands[0] = [min(self.deck)]\n"
        "        self.players[0].card_played(0, self.hands[0][0])  # here\n"
        "        self.down = self.deck",
    ),
    "throws away": (END, f"{END}\n                self.shuffled(self.stock)  # here"),
    "dealt the same cards": (
        "def deal(self) -> None:",
        f"{DEAL}\n        self.stock.sort()",
    ),
    "must call one decision": (ASK, f"{ASK}\n        {ASK}  # here"),
    "depend on hidden cards": (
        LEGAL,
        f"{LEGAL}  # here\n        if self.stock[0].rank > 6: return self.hands[self.turn]",
    ),
    "has not ended after 50 decisions": (
        "bots = (Highest,)",
        "most_decisions = 50",
        APPLY,
        f"{APPLY}  # here\n        return",
    ),
    "has no legal action": (END, "pass", FOLLOW, f"{FOLLOW}  # here"),
    "color must be one of": (
        "bots = (Highest,)",
        "face = staticmethod(lambda card: Face('7', '', 'purple'))  # here",
    ),
    "SystemExit": (END, "raise SystemExit  # here"),
    "hides the method `center`": ("def deal(self) -> None:", DEAL + "\n        self.center = []"),
    "`legal_actions` changes the game": (LEGAL, f"{LEGAL}  # here\n        self.trick.reverse()"),
    "is given changes when": (
        "def deal(self) -> None:",
        "def hidden_from(self, seat):\n        return self.kitty\n"
        "    def deal(self):\n        self.first = self.turn = 0; self.kitty = self.draw(9)",
        ASK,
        "player.play_card(self.hands[self.turn][:: (-1) ** self.kitty[0].rank], self.trick) # here",
    ),
    "ZeroDivisionError": (END, "1 / 0  # here"),
    "not deterministic: with the same deal": (
        "self.won = [0] * self.seats",
        "self.won = [0] * self.seats\n        random.shuffle(self.hands[0])  # here",
    ),
    "does not replay: `situation` changes the game": (
        "def situation(self) -> str:",
        "def situation(self) -> str:  # here\n        self.won[0] += 1",
    ),
    "does not replay: its shuffles": (
        "self.won = [0] * self.seats",
        "self.won = [0] * self.seats\n        _ = self.shuffled([object(), object()])  # here",
    ),
    "the bot Highest answered": (
        "def play_card(self, hand: list[Card], trick: list[Card]) -> Card:\n        return max(",
        "def play_card(self, hand, trick):  # here\n        return max(hand or ",
    ),
    "which is not its type": (TELL, "self.everyone.card_played(self.turn, str(action))  # here"),
    "refuses one of the `Examples`": (
        FOLLOW,
        "return Examples(following(hand, self.trick) or hand)",
        "bots = (Highest,)",
        "",
        "def why_illegal(self, action: Card) -> str:",
        "def why_illegal(self, action: Card) -> str:  # here",
    ),
    "`points` must be an int for each seat": (END, "self.end(points=[1])  # here"),
    "cannot be given or return `str`": (
        "def trick_won(self, seat: Seat) -> None:",
        "def trick_won(self, seat: str) -> None:  # here",
    ),
    "cannot be a name in both": ("def trick_won(self, seat", "def notify(  # here\nself, seat"),
    "SyntaxError": (END, "self.end(]  # here"),
}


@pytest.fixture(autouse=True)
def brief_checks(monkeypatch):
    monkeypatch.setattr("grader.authoring.soundness._REPEATED_GAMES", 1)
    monkeypatch.setattr("grader.authoring.repeats._HASH_SEEDS", ())
    monkeypatch.setattr("grader.games.plugin.game._FEWEST_SURVEYED", 100)
    monkeypatch.setattr("grader.games.plugin.game.DerivedGame.api", lambda *_: {})
    monkeypatch.setattr("grader.games.plugin.game.DerivedGame.kit", lambda *_: {})


@pytest.mark.parametrize("words", BUGS)
def test_a_bug_is_found_at_its_line(tmp_path, words):
    line = edited(tmp_path, IMPORTS, MORE_IMPORTS, *BUGS[words])
    with pytest.raises(GameBug) as bug:
        check_game(find_game(str(tmp_path)).with_rules({}), decisions=600)
    assert bug.value.finding.startswith(f"{tmp_path / 'game.py'}:{line}: ")
    assert words in bug.value.finding


def test_a_game_that_asks_nothing_is_refused(tmp_path, monkeypatch):
    monkeypatch.undo()
    line = edited(tmp_path, "def deal(self) -> None:", f"{DEAL}\n        self.end([0])")
    with pytest.raises(GameBug, match=f"game.py:{line}: every game ends in `deal`"):
        check_game(find_game(str(tmp_path)).with_rules({}))


def test_an_endless_loop_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(bugs, "LONGEST_CALL_SECONDS", 0.05)
    monkeypatch.setattr(bugs, "_SECONDS_BETWEEN_LOOKS", 0.1)
    line = edited(tmp_path, END, "while self.won: sum(self.won)  # here")
    with pytest.raises(GameBug, match=f"game.py:{line}: this was still running"):
        check_game(find_game(str(tmp_path)).with_rules({}))


def test_the_order_of_a_set_is_found_in_another_process(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.authoring.repeats._HASH_SEEDS", ("1",))
    unordered = "return [card for _, card in {(str(card), card) for card in hand}]"
    edited(tmp_path, FOLLOW, unordered)
    with pytest.raises(GameBug, match="in another process"):
        check_game(find_game(str(tmp_path)).with_rules({}), decisions=1)


def test_a_card_that_is_only_named_is_no_leak_and_the_end_is_final(tmp_path):
    guessing = "self.everyone.card_played(self.turn, action); self.end([0]); self.turn = 1; return"
    edited(tmp_path, FOLLOW, "return self.deck", APPLY, f"{APPLY}\n        {guessing}")
    coverage = check_game(find_game(str(tmp_path)).with_rules({}), decisions=40)
    assert coverage.games == coverage.situations.total()


def test_a_list_whose_order_counts_is_pointed_out(tmp_path):
    edited(
        tmp_path,
        "bots = (Highest,)",
        "",
        'list[Card]) -> Card:\n        """Choose',
        'list[Card]) -> list[Card]:\n        """Choose',
        FOLLOW,
        "return [hand[:2]]",
        APPLY,
        f"{APPLY}\n        action = action[0]",
    )
    coverage = check_game(find_game(str(tmp_path)).with_rules({}), decisions=1)
    assert coverage.ordered == {"play_card"}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def situation(self) -> str:", "def situations(self):  # here", "mean `situation`?"),
        ("bots = (Highest,)", "teams = 2  # here", "`teams` is never used."),
        (
            "def why_illegal(self, action: Card) -> str:",
            "def why_illegal(self, action: Card) -> str:\n        return None",
            "names no rule",
        ),
        (TELL, f"{TELL}; self.trun = 0  # here", "mean `turn`?"),
        (
            "def why_illegal(self, action: Card) -> str:",
            "def why_illegal(self, action: Card) -> str:\n        1 / 0  # here",
            "ZeroDivisionError",
        ),
    ],
)
def test_a_mistake_that_grading_survives_is_warned_of(tmp_path, old, new, words):
    line = edited(tmp_path, old, new, LEGAL, LEGAL + "  # here" * ("# here" not in new))
    (warning,) = check_game(find_game(str(tmp_path)).with_rules({}), decisions=1).warnings.values()
    assert warning.startswith(f"{tmp_path / 'game.py'}:{line}: ")
    assert words in warning


def test_a_pile_may_be_made_after_a_shuffle_and_a_draw_may_be_negative(tmp_path):
    edited(
        tmp_path,
        "def deal(self) -> None:",
        "def hidden_from(self, seat):\n        return [*super().hidden_from(seat), *self.kitty]\n"
        "    def deal(self):\n        self.stock = self.shuffled(self.deck)\n"
        "        self.kitty = self.draw(2) + self.draw(-1)",
    )
    game = find_game(str(tmp_path)).with_rules({})
    assert not check_game(game, decisions=1).warnings
    assert len(game.new_table(4, 0, Random(0)).state.kitty) == 2


def test_a_seat_may_be_told_of_a_hand_that_the_same_move_passes_on(tmp_path):
    passing = (
        "for seat in range(self.seats):\n"
        "            self.players[seat].card_played(seat, self.hands[seat][0])\n"
        "        self.hands.append(self.hands.pop(0))\n\n    def ask("
    )
    edited(tmp_path, "def ask(", f"    {passing}")
    assert check_game(find_game(str(tmp_path)).with_rules({}), decisions=1).games


def test_what_was_taken_to_be_public_is_listed(tmp_path):
    edited(
        tmp_path,
        "def deal(self) -> None:",
        "def hidden_from(self, seat):\n        return [*super().hidden_from(seat), *self.widow]\n"
        "    def deal(self):\n        self.widow, self.kitty = self.draw(2), {0: self.draw(2)}",
        "def trick_won(self, seat: Seat)",
        "def trick_won(self, seat: Seat, total: int)",
        "self.everyone.trick_won(self.turn)",
        "self.everyone.trick_won(self.turn, sum(card.rank for card in self.stock[:9]))",
    )
    coverage = check_game(find_game(str(tmp_path)).with_rules({}), decisions=600)
    assert coverage.face_up_piles == {"kitty", "trick"}
    assert coverage.told_of_hidden_cards == {("trick_won", "total")}


@pytest.mark.parametrize("name", ["tutorial", PAIRS], ids=["tutorial", "pairs"])
def test_a_sound_game_passes(tmp_path, name):
    if name == "tutorial":
        tutorial = (ROOT / "docs" / "adding-a-game.md").read_text("utf-8")
        edited(name := tmp_path, text=re.search("```python\n(.*?)```", tutorial, re.DOTALL)[1])
    game = find_game(str(name)).with_rules({})
    coverage = check_game(game, decisions=1)
    assert {decision for decision, _ in coverage.situations} == set(game.categories)
    assert not coverage.warnings
