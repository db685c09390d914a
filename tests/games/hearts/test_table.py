from random import Random

import pytest

from grader.games import load_game
from grader.games.base import OVER, IllegalMove
from grader.games.hearts.cards import DECK, NAME, members, names, to_cards
from grader.games.hearts.table import pack
from tests.games.hearts.support import PLAYERS, played_out

HEARTS = load_game("hearts")


def after(moves):
    table, bot = HEARTS.new_table(4, 0, Random(8)), HEARTS.bot("random", Random(9))
    for _ in range(moves):
        table.answer(bot(table))
    return table


@pytest.mark.parametrize("answer", [-(2**31), -1, 52, 63, 0x3F000 + 65, 2**18, 2**31 - 1])
@pytest.mark.parametrize(("moves", "code"), [(0, "bad_pass"), (4, "bad_card")])
def test_any_integer_is_refused_cleanly_and_replays(answer, moves, code):
    table = after(moves)
    with pytest.raises(IllegalMove, match=code):
        table.answer(answer)
    assert table.example(answer).answered
    assert "Legal:" in HEARTS.replay(table.record(PLAYERS))[-1].text


def test_a_record_replays_every_card_to_the_same_end():
    table = played_out(HEARTS, HEARTS.default_players, 10)
    frames = HEARTS.replay(table.record(PLAYERS))
    assert frames[-1].scores == table.engine.scores
    assert frames[-1].text == f"{PLAYERS[table.winners[0]]} wins."
    assert sorted(card for hand in frames[0].hands for card in hand) == sorted(NAME)
    full_tricks = [frame for frame in frames if "takes the trick" in frame.text]
    assert len(full_tricks) == 13 * table.engine.hands_dealt
    assert all(len(frame.center) == 4 for frame in full_tricks)


@pytest.mark.parametrize(
    "damage",
    [
        {"players": ["A", "B"]},
        {"first": 4},
        {"offender": 9},
        {"shuffles": []},
        {"shuffles": [names(DECK[1:])]},
        {"shuffles": [["Red 7"] * 52]},
        {"moves": [-1, 0]},
    ],
)
def test_a_damaged_record_is_a_value_error(damage):
    with pytest.raises(ValueError, match=r"\w"):
        HEARTS.replay(after(10).record(PLAYERS).model_copy(update=damage))


def test_a_person_is_shown_no_hidden_card():
    table, bot = after(0), HEARTS.bot("random", Random(11))
    told = []
    while table.engine.hands_dealt < 3:
        if table.turn != 1:
            table.answer(bot(table))
            continue
        prompt, engine = HEARTS.prompt(table, PLAYERS), table.engine
        told += prompt.lines
        if not any("deals" in line for line in prompt.lines):  # Or it tells of the last hand too.
            shown = {word.rstrip(".") for line in prompt.lines for word in line.split()}
            assert shown.isdisjoint(names(members(sum(engine.held) - engine.held[1])))
        table.answer(prompt.answer(range(prompt.choose)))
    assert [line.split()[:3] for line in told if " passes " in line] == [
        ["Bobby", "passes", "you"],
        ["Jenny", "passes", "you"],
    ]
    assert sum(line.endswith("leads 2C.") for line in told) == 2


def test_a_position_is_restaged_only_while_the_question_stays_the_same():
    table = after(4)
    example = table.example()
    club, other = (next(c for c in example.hand if (c[1] == "C") == is_it) for is_it in (1, 0))
    assert HEARTS.restage(example, [other]) is None
    staged = HEARTS.restage(example, [club, other])
    assert staged.example().table == ["2C"]
    with pytest.raises(IllegalMove, match="did_not_follow_suit"):
        staged.answer(NAME.index(other))
    staged.answer(NAME.index(club))
    assert staged.turn == OVER


def test_a_pass_is_restaged_with_three_cards_or_more():
    table = after(1)
    example = table.example(pack(to_cards("2C 2C 2C")))
    assert HEARTS.restage(example, example.hand[:2]) is None
    assert HEARTS.restage(example, example.hand[:3]).example().hand == example.hand[:3]


def test_every_card_has_a_face_of_its_own():
    assert len({HEARTS.face(card) for card in NAME}) == 52
    assert (HEARTS.face("TH").label, HEARTS.face("TH").color) == ("10", "red")
