"""Each game's misconceptions, checked against its referee in real games."""

from random import Random

import pytest

from grader.games import load_game
from grader.games import misconceptions as base
from grader.games.base import OVER
from grader.games.hearts.cards import members, names
from grader.games.plugin.misconceptions import _encoded
from grader.games.uno.cards import NAME
from grader.games.uno.misconceptions import COLOR_NAMES
from grader.languages import LANGUAGES


def positions(game, games, seats):
    rng = Random(1)
    bot = game.bot(game.bots[0], rng)
    for _ in range(games):
        table = game.new_table(seats, 0, rng)
        while table.turn != OVER:
            yield table
            table.answer(bot(table))


def ask(found, method, *arguments, role=""):
    return found.answers(base.TestedCall(method, role, arguments, base.NO_ANSWER))


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        ({}, 17),
        ({"wild_draw_four": "always"}, 14),
        ({"wild_draw_four": "no_color_match", "stacking": True, "seven_zero": True}, 19),
        ({"must_play": False, "wild_sets_color": False, "stacking": True}, 8),
        ({"wild_draw_four": "no_color_match", "wild_sets_color": False}, 11),
    ],
)
def test_unos_wrong_answers_are_those_that_its_referee_refuses(rules, count):
    game = load_game("uno", rules)
    found, met = base.misconceptions_of(game), set()
    for table in positions(game, 12, 3):
        hand, top = [NAME[card] for card in table.hands[table.turn]], NAME[table.top]
        if table.picking:
            continue
        if table.swapping:
            answers = ask(found, "chooseSwap", table.turn, [len(each) for each in table.hands])
        elif table.penalty:
            answers = ask(found, "stackOrDraw", top, hand)
        else:
            answers = ask(found, "makeChoice", top, hand, COLOR_NAMES[table.color % 4])
        assert set(answers.right) == set(table.answers())
        assert not set(answers.wrong.values()) & set(table.answers())
        met.update(answers.wrong)
    assert met == set(found.titles) - set(found.color_titles())
    assert len(found.titles) == count
    assert game.rules.wild_sets_color or "called" not in found.titles


def test_hearts_right_answers_are_the_legal_ones():
    game = load_game("hearts", {"points_on_first_trick": False})
    found, met = base.misconceptions_of(game), set()
    for table in positions(game, 2, 4):
        tricks = getattr(table.engine, "tricks", None)
        if table.situation() == "pass":
            continue
        hand, legal = names(members(tricks.hands[tricks.turn])), names(members(tricks.legal))
        view = tricks.broken, tricks.completed, names(tricks.trick), hand
        answers = ask(found, "getCardToPlay", *view)
        assert answers.right == legal
        assert not set(answers.wrong.values()) & set(legal)
        strict = ask(found, "getCardToPlay", *view, role="predictable")
        assert set(strict.right) <= set(legal) - set(strict.wrong.values())
        met.update(strict.wrong)
    assert {"renege", "void", "early_heart", "first_trick", "lead", "duck", "take"} <= met


def test_a_plug_in_game_is_judged_from_a_calls_arguments_alone():
    game = load_game("crazy-eights")
    found, met = base.misconceptions_of(game), set()
    for table in positions(game, 8, 3):
        arguments = [_encoded(kind, value) for _, kind, value in table.call.typed()]
        answers = ask(found, table.method.java_name, *arguments)
        legal = [_encoded(table.method.returns, each) for each in table.legal]
        assert answers.right == legal
        assert list(answers.wrong) == [table.situation()]
        assert answers.wrong[table.situation()] not in legal
        met.add(table.situation())
    assert met <= set(found.titles)
    assert len(found.titles) == 7


@pytest.mark.parametrize(
    ("language", "line", "asserts"),
    [
        ("python", "assert True", False),
        ("python", "assert 1 == 1, 'ran'", False),
        ("python", "self.assertTrue(True)  # It did not crash.", False),
        ("python", "assert True == legal()", True),
        ("python", "assert top == top.next", True),
        ("python", "assert False", True),
        ("java", "Assert.assertTrue(true);", False),
        ("java", "assertFalse(false); assertEquals(0, 0);", False),
        ("java", "assert true;", False),
        ("java", "if (wrong) assertTrue(false);", True),
        ("java", "assertEquals(true, legal());", True),
        ("java", "assertTrue(true); assertEquals(1, 10);", True),
    ],
)
def test_an_assertion_that_cannot_fail_is_none(language, line, asserts):
    form = {"python": "def test():\n    %s\n", "java": "class T { void test() {\n%s\n} }"}
    assert (2 in LANGUAGES[language].tests.asserting_lines(form[language] % line)) == asserts
