"""Stacking, 7-0, drawing until playable and the official Wild Draw Four, from referee to hint."""

import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random
from unittest import mock

import pytest

from grader.checks.legality import judge
from grader.games import load_game
from grader.games.base import OVER, IllegalMove, Outcome, Trial
from grader.games.uno import events, exam, situations
from grader.games.uno.cards import from_names, names
from grader.games.uno.exam import house_scenes
from grader.games.uno.exam.staging import stage
from grader.games.uno.game import Uno
from grader.games.uno.house_rules import PARTY
from grader.games.uno.rules import UnoRules
from grader.results import Example, Fault
from grader.rubric import load_rubric
from grader.runtime.player import Entrant
from grader.runtime.sandbox_kinds import make_sandbox
from grader.submission import Program
from tests.games.uno.buggy import edited, shared
from tests.support import grader, quick_rubric

FIXTURES = Path(__file__).parent / "fixtures"
PYTHON = (FIXTURES / "PyHousePlayer.py").read_text()
COMBINATIONS = [
    dict(
        zip(("stacking", "seven_zero", "draw_until_playable", "wild_draw_four"), each, strict=True)
    )
    for each in product(*[(False, True)] * 3, ("last_resort", "no_color_match", "always"))
]


def position(rules, top, *hands):
    """Seat 0 is to move. Each hand is its cards' names, joined by commas."""
    table = stage(load_game("uno", rules).seat, len(hands), top, "Red", ["Green 1"])
    card, *cards = from_names([top, *", ".join(hands).split(", ")])
    table.set_position([[cards.pop(0) for _ in hand.split(", ")] for hand in hands], card, 0)
    return table


def refusal(table, answer):
    with pytest.raises(IllegalMove) as refused:
        table.answer(answer)
    return refused.value.code


def test_penalties_add_up_until_someone_cannot_stack():
    hands = "Red Draw Two, Red 1", "Wild Draw Four, Red 2, Blue Draw Two", "Blue 3"
    table = position({"stacking": True}, "Red 5", *hands)
    table.answer(0)
    assert [refusal(table, a) for a in (-1, 0, 1)] == ["did_not_stack", *["illegal_stack"] * 2]
    table.answer(2)
    assert (table.turn, table.penalty, table.answers()) == (2, 4, (-1,))
    table.answer(-1)
    assert (list(map(len, table.hands)), table.turn, table.penalty) == ([1, 2, 5], 0, 0)


def test_a_seven_swaps_and_a_zero_passes_on_but_not_as_a_last_card():
    table = position({"seven_zero": True}, "Red 5", "Red 7, Red 1", "Red 0, Blue 2", "Red 7")
    table.answer(0)
    assert [refusal(table, seat) for seat in (0, 3, -1)] == ["bad_seat"] * 3
    table.answer(2)
    assert list(map(names, table.hands)) == [["Red 7"], ["Red 0", "Blue 2"], ["Red 1"]]
    table.answer(0)
    assert list(map(names, table.hands)) == [["Red 1"], ["Red 7"], ["Blue 2"]]
    table = position({"seven_zero": True}, "Red 5", "Red 7", "Blue 2")
    table.answer(0)
    assert (table.turn, table.winners) == (OVER, (0,))


def test_drawing_stops_at_the_first_card_that_may_be_played_or_with_the_pile():
    for pile, answers in ((["Blue 2", "Green 3", "Blue 5", "Red 9"], (3,)), (["Blue 2"], (-1,))):
        table = position({"draw_until_playable": True}, "Red 5", "Blue 1", "Blue 3")
        table.pile, table.drawn, table.discards = from_names(pile), 0, []
        table.answer(-1)
        assert (names(table.hands[0])[1:], table.answers()) == (pile[:3], answers)


@pytest.mark.parametrize(
    ("other", "answers"),
    [("Red 1", (1,)), ("Red Skip", (1,)), ("Blue 5", (0, 1)), ("Wild", (0, 1)), ("Blue 1", (0,))],
)
def test_only_the_color_blocks_the_official_draw_four(other, answers):
    rules = {"wild_draw_four": "no_color_match"}
    assert position(rules, "Red 5", f"Wild Draw Four, {other}", "Blue 3").answers() == answers


def test_a_seat_is_shown_only_the_hand_that_it_takes():
    game, rng = load_game("uno", PARTY.options), Random(3)
    table, bot, shown = game.new_table(4, 0, rng), game.bot("random", rng), Counter()
    while shown[events.SWAP] < 40 or table.turn != OVER:
        if table.turn == OVER:
            table = game.new_table(4, 0, rng)
        for seat in range(4):
            for kind, who, card in events.split(table.notifications(seat)):
                shown[kind] += 1
                if kind == events.DEAL or (kind, who) == (events.DRAW, seat):
                    assert card in table.hands[seat]
                elif kind == events.DRAW:
                    assert card == events.HIDDEN
        table.answer(bot(table))
    assert shown[events.NEW_HAND] == shown[events.SWAP] / 2 + shown[events.PASS_HANDS]


@pytest.mark.parametrize(
    "rules", COMBINATIONS, ids=lambda rules: "-".join(map(str, rules.values()))
)
def test_each_situation_of_a_rule_is_reached_without_luck(rules):
    game, met = load_game("uno", rules), set()
    for trial in house_scenes.trials(game.seat, game.rules, [2, 4, 10]):
        for scene in trial.scenes():
            table, bot, made = scene.table, game.bot("priority", Random(0)), 0
            while table.turn != OVER and made < scene.decisions:
                if asked := table.turn == scene.seat:
                    met.add((table.seats, table.situation()))
                made += asked
                table.answer((bot if asked else scene.opponents)(table))
    course = situations.reachable(situations.CARD_CHOICES, load_game("uno").rules)
    added = situations.reachable(situations.CARD_CHOICES, game.rules).keys() - course
    assert met >= set(product([2, 4, 10], added))


@pytest.mark.parametrize(
    ("must_play", "failed_in", "counts"),
    [(False, None, False), (False, "only_color", True), (True, None, True)],
)
def test_a_player_that_may_keep_its_sevens_loses_nothing_by_it(must_play, failed_in, counts):
    rules = UnoRules(seven_zero=True, must_play=must_play)
    outcome = Outcome(Trial("player", None), None, Counter(only_color=1), failed_in)
    shares = {part.id: part.share for part in exam.card_marks([outcome], rules, "make_choice")}
    assert ("swap" in shares) == counts
    assert sum(shares.values()) == pytest.approx(1)


def test_a_mistake_elsewhere_does_not_make_it_pay_for_keeping_its_sevens():
    rules = UnoRules(seven_zero=True, must_play=False)
    others = situations.reachable(situations.CARD_CHOICES, rules).keys() - {"swap"}
    outcome = Outcome(Trial("player", None), None, Counter(others), "only_action")
    assert "swap" not in [part.id for part in exam.card_marks([outcome], rules, "make_choice")]


def hint(rules, code, example, message=""):
    fault = Fault(code=code, example=example, message=message)
    return load_game("uno", rules).advise(fault, [fault], "python").hint


def test_a_hint_knows_that_a_wild_sets_no_color():
    rules = {"wild_sets_color": False}
    example = position(rules, "Wild", "Blue 4", "Blue 3").example(-1)
    assert "any card may follow" in hint(rules, "drew_with_playable_card", example)


def test_hints_and_snippets_follow_a_stacked_draw_four():
    rules = {"stacking": True}
    table = position(rules, "Wild Draw Four", "Wild Draw Four, Wild", "Blue 3")
    table.penalty = 4
    assert "plain Wild" in hint(rules, "illegal_stack", table.example(1))
    assert "has no color" in hint(rules, "exception", table.example(), "'NoneType' object")
    table.answer(0)
    assert "follows `stack_or_draw`" in hint(rules, "bad_color", table.example())
    snippet = load_game("uno", rules).snippet(table.example(), "python", "A:A")
    assert "stack_or_draw" in snippet and "make_choice" not in snippet


def test_a_shrunk_fault_keeps_the_rule_that_anything_follows_a_wild():
    game = load_game("uno", {"wild_sets_color": False})
    table = game.restage(Example(top="Wild", color="Red", seats=2), ["Blue 5"])
    assert table.answers() == (0,)
    assert events.PICK not in table.question()[:: events.SIZE]
    assert "player_picks" not in game.snippet(table.example(), "python", "A:A")


STACKS = "card.kind is top.kind), -1"
SWAPS = "assert hand_sizes == self.sizes"
CHOOSES = "        four = -1\n"
# Each mistake's fault, words of its hint, and the edits that make it.
MISTAKES = {
    "never stacks": ("did_not_stack", "in any color", STACKS, "False), -1"),
    "mixes stacks": ("illegal_stack", "do not mix", STACKS, '"Draw" in str(card)), -1'),
    "stacks index 0": ("illegal_stack", "was index 0", STACKS, "card.kind is top.kind), 0"),
    "swaps with itself": (
        "bad_seat",
        "your own",
        SWAPS,
        "return hand_sizes.index(min(hand_sizes))",
    ),
    "swaps past the end": ("bad_seat", "(seat + 1) %", SWAPS, "return seat + 1"),
    "eager four": ("illegal_wild_draw_four", "whole hand", "four = at", "return at"),
    "counts on one card a draw": (
        "card_mismatch",
        "one card a draw",
        CHOOSES,
        "        held, self.held = self.held, len(hand)\n"
        f"        if held and held < len(hand):\n            return held\n{CHOOSES}",
        "        self.sizes[index] -= 1",
        "        self.sizes[index] -= 1\n        self.held = 0",
        "[7] * players",
        "[7] * players\n        self.held = 0",
    ),
}


def verdict(program):
    """In Docker, under every house rule, on those rules' own games and a few others."""
    course = load_rubric("uno")
    rubric = course.model_copy(update={"rules": UnoRules(**PARTY.options)})

    def plan(seating, rules, sizes, seed, effort):
        ordinary = [t for t in whole_plan(seating, rules, sizes, 1, 0.1) if t.kind == exam.ORDINARY]
        return house_scenes.trials(seating, rules, [2, 5]) + ordinary[:1]

    whole_plan = exam.plan
    with mock.patch.object(exam, "plan", plan), mock.patch.object(Uno, "readings", ("handout",)):
        return judge(make_sandbox("docker", rubric.limits), rubric, Entrant("team", program))


def python_house(*changes):
    source = edited(PYTHON, *changes)
    return Program("python", {"House.py": source}, {"player": "House:PyHousePlayer"})


@pytest.mark.docker
class TestUnderEveryRule:
    def test_a_correct_player_loses_nothing(self):
        source = (FIXTURES / "HousePlayer.java").read_text()
        java = Program("java", {"HousePlayer.java": source}, {"player": "uno.players.HousePlayer"})
        for found in map(verdict, (java, python_house())):
            tried = {part.id for part in found.parts if part.tried}
            assert not found.faults and tried > {"swap", "can_stack", "after_long_draw"}

    @pytest.mark.parametrize("name", ["Plain", "PyPlain"])
    def test_last_terms_player_compiles_and_is_told_what_it_ignores(self, name):
        found = verdict(shared(name))
        titles = {fault.title for fault in found.faults}
        assert titles == {"Ignores stacking", "Ignores the 7-0 rule"}
        failed = {part.id for part in found.parts if part.failed}
        assert failed == {"swap", "can_stack", "cannot_stack", exam.ORDINARY}

    @pytest.mark.parametrize("name", MISTAKES)
    def test_a_mistake_is_named_replayed_and_made_again_by_its_snippet(self, tmp_path, name):
        code, words, *change = MISTAKES[name]
        (fault,) = verdict(program := python_house(*change)).faults
        assert fault.code == code and words in fault.hint
        game = load_game(fault.record.game, fault.record.rules)
        assert game.replay(fault.record)[-1].seat == fault.record.offender
        for path in ("uno.py", "House.py"):
            (tmp_path / path).write_text({**game.api("python"), **program.sources}[path])
        command = [sys.executable, "-S", "-c", fault.snippet]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == fault.example.answer


@pytest.mark.parametrize("rules", [{}, PARTY.options], ids=["course", "party"])
def test_the_kit_states_and_asks_for_only_the_rules_in_force(tmp_path, rules):
    rubric = quick_rubric(tmp_path, f"rules: {dict(rules)}\n")
    done = grader("init", "Ada", "--language", "python", "--rubric", rubric, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (page,), (player,) = tmp_path.rglob("RULES.md"), tmp_path.rglob("AdaPlayer.py")
    for words in ("Stacking", "7-0", "keep drawing", "no card of the current color"):
        assert (words in page.read_text()) == bool(rules)
    for method in ("def stack_or_draw", "def choose_swap"):
        assert (method in player.read_text()) == bool(rules)


def test_the_kit_states_the_older_switches_too(tmp_path):
    rules = dict.fromkeys(("must_play", "play_after_draw", "wild_sets_color"), False)
    rubric = quick_rubric(tmp_path, f"rules: {rules}\n")
    done = grader("init", "Ada", "--language", "python", "--rubric", rubric, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (page,), (player,) = tmp_path.rglob("RULES.md"), tmp_path.rglob("AdaPlayer.py")
    for words in ("even when you could play", "A draw ends your turn", "then says red"):
        assert words in page.read_text()
    assert "pick_color" not in player.read_text()
