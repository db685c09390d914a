import gzip
import subprocess
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from grader import assets
from grader.errors import InputError
from grader.games import load_game
from grader.games.base import OVER, IllegalMove
from grader.games.nifty import exam
from grader.games.nifty.table import EMPTY_HAND, GameState
from grader.games.uno.cards import COLOR, COLORS, DECK, NAME, RANK, WILD, names
from grader.results import Example, Fault
from grader.rubric import dump_rubric, load_rubric

GAME = load_game("nifty-uno")


@pytest.fixture(scope="module")
def positions(oracles):
    with gzip.open(oracles / "nifty-positions.txt.gz", "rt") as text:
        lines = text.read().splitlines()
    found = [lines[at : at + 4] for at in range(0, len(lines), 5)]
    assert len(found) == 10_000
    return found


def card(text):
    color, rank, number = text.split()
    face = number if rank == "NUMBER" else rank.replace("D4", "DRAW_FOUR").replace("_", " ")
    return NAME.index(f"{color} {face}".removeprefix("NONE ").title())


def test_the_referee_agrees_with_the_assignments_positions(positions):
    table = GAME.new_table(4, 0, Random(0))
    for hand, up, called, legal in positions:
        color = COLOR[card(up)] if called == "NONE" else COLORS.index(called.title())
        table.set_position([[*map(card, hand.split(","))]], card(up), color)
        assert ",".join(map(str, table.legal() or [-1])) == legal


@pytest.mark.java
def test_can_play_on_agrees_with_the_assignments_positions(positions, tmp_path):
    api = assets.PACKAGE / "games" / "nifty" / "java"
    source = Path(__file__).parent / "fixtures" / "Positions.java"
    subprocess.run(["javac", "-d", tmp_path, "-sourcepath", api, source], check=True)
    asked = "\n".join(line for position in positions for line in position[:3])
    answers = subprocess.check_output(
        ["java", "-cp", tmp_path, "Positions"], input=asked, text=True
    )
    assert answers.split() == [position[3] for position in positions]


def finished(seed, totals=()):
    rng = Random(seed)
    table, bot = GAME.new_table(4, seed % 4, rng, totals), GAME.bot("random", rng)
    while table.turn != OVER:
        table.answer(bot(table))
    return table


@pytest.mark.parametrize("seed", range(10))
def test_the_winner_scores_the_other_hands_and_a_replay_shows_it(seed):
    table = finished(seed, [5, 0, 70_000, 1])
    left = [name for hand in table.hands for name in names(hand)]
    cost = sum(50 if "Wild" in n else int(n[-1]) if n[-1].isdigit() else 20 for n in left)
    assert list(table.points) == [cost * (seat in table.winners) for seat in range(4)]
    frames = GAME.replay(table.record("abcd"))
    assert frames[0].scores == [5, 0, 70_000, 1]
    assert frames[-1].scores == [a + b for a, b in zip(table.totals, table.points, strict=True)]


@pytest.mark.parametrize("totals", [[1, 2], "1234", [1, 2, 3, "4"], None])
def test_a_record_with_bad_scores_is_refused(totals):
    record = finished(0).record("abcd")
    record.state["totals"] = totals
    with pytest.raises(ValueError, match="scores"):
        GAME.replay(record)


def test_opening_wilds_go_under_the_up_card():
    tables = [GAME.new_table(4, 0, Random(seed)) for seed in range(200)]
    assert all(RANK[table.top] < WILD and not table.picking for table in tables)
    assert all(table.buried == table.discards for table in tables)
    assert any(table.buried for table in tables)


def test_reverse_never_skips_and_a_playable_card_must_be_played():
    game = load_game("nifty-uno", {"table_sizes": [2]})
    table = game.new_table(2, 0, Random(0))
    table.hands[0] = bytes([NAME.index(f"{COLORS[table.color]} Reverse"), table.hands[0][1]])
    with pytest.raises(IllegalMove, match="drew_with_playable_card"):
        table.answer(-1)
    table.answer(0)
    assert table.turn == 1


def test_the_rubric_survives_being_handed_out(tmp_path):
    rubric = load_rubric("nifty-uno")
    assert [category.weight for category in rubric.categories.values()] == [60, 20, 20]
    (tmp_path / "r.yaml").write_text(dump_rubric(rubric))
    assert load_rubric(tmp_path / "r.yaml") == rubric


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("wild_draw_four: last_resort", "fixes this rule"),
        ("must_play: no", "fixes this rule"),
        ("table_sizes: []", "one or more"),
        ("table_sizes: 11", "from 2 to 10"),
    ],
)
def test_rules_that_the_interface_cannot_keep_are_refused(tmp_path, line, complaint):
    (tmp_path / "r.yaml").write_text(f"extends: nifty-uno\nrules:\n  {line}\n")
    with pytest.raises(InputError, match=f"r.yaml:3.*{complaint}"):
        load_rubric(tmp_path / "r.yaml")


def questions(sizes, bot_name, effort):
    """Each table at which the exam waits for the player."""
    for trial in exam.plan(GAME.rules, sizes, 2026, effort):
        for scene in trial.scenes():
            table, bot, made = scene.table, GAME.bot(bot_name, Random(0)), 0
            while table.turn != OVER and (
                table.turn == scene.seat or made < (scene.decisions or 10**6)
            ):
                if table.turn == scene.seat:
                    made += 1
                    yield table
                table.answer((bot if table.turn == scene.seat else scene.opponents)(table))


@pytest.mark.parametrize(("sizes", "bot"), [([4], "first"), ([2], "smart"), ([10], "priority")])
def test_a_legal_player_meets_every_situation_at_the_least_effort(sizes, bot):
    met = Counter((table.seats, table.situation()) for table in questions(sizes, bot, 0.1))
    wanted = {part.id for part in GAME.examine(lambda trials: [], 2026, 0.1)}
    wanted -= {"notifications", "ordinary_games"}
    assert EMPTY_HAND in wanted and len(wanted) == 14
    assert set(met) == {(sizes[0], situation) for situation in wanted}


STATES = {
    "next player on one card": lambda s: s.cards_held[0] == 1,
    "second player on one card": lambda s: s.cards_held[1] == 1,
    "previous player on one card": lambda s: s.cards_held[2] == 1,
    "far behind": lambda s: max(s.scores) > 10 * s.scores[-1] + 500,
    "far ahead": lambda s: s.scores[-1] > 2 * max(s.scores[:-1]) + 500,
    "next player far ahead": lambda s: s.scores[0] > 2 * max(s.scores[1:]) + 500,
    "no scores": lambda s: not any(s.scores),
    "a tie for the lead": lambda s: sorted(s.scores)[-2] == max(s.scores) > 0,
    "everyone has called": lambda s: all(s.called_colors),
    "nobody has called": lambda s: not any(s.called_colors),
    "empty pile": lambda s: not s.played,
    "empty pile after a reshuffle": lambda s: not s.played and any(s.called_colors),
    "long pile": lambda s: len(s.played) >= 70,
}


def test_the_exam_reaches_the_states_that_a_blank_one_hides():
    met = Counter()
    for table in questions([4], "smart", 1):
        held = [*b"".join(table.hands), *table.discards, table.top, *table.pile[table.drawn :]]
        assert sorted(held) == list(DECK)
        if not table.picking:
            state = table.state()
            met.update(name for name, holds in STATES.items() if holds(state))
    assert {name: met[name] for name in STATES if met[name] < 30} == {}


def test_a_shrunk_question_keeps_its_state():
    for number, table in enumerate(questions([3, 4], "first", 0.1)):
        if number % 20 == 0 and not table.picking:
            example = table.example()
            staged = GAME.restage(example, example.hand[:1]).example()
            state = GameState.of(example)
            assert GameState.of(staged) == state._replace(cards_held=[*state.cards_held[:-1], 1])
            assert (staged.top, staged.color) == (example.top, example.color)


@pytest.mark.parametrize("message", ["NullPointerException", "ArithmeticException: / by zero"])
def test_a_line_that_also_throws_in_the_constructor_is_explained(message):
    examples = GAME.new_table(4, 0, Random(0)).example(), Example(call="constructor")
    faults = [Fault(code="exception", role="player", message=message, example=e) for e in examples]
    assert GAME.advise(faults[0], faults, "java") == GAME.advise(faults[0], faults[:1], "java")
