"""Real players with one mistake each get the hint for that mistake, and for no other."""

import pytest

from grader.checks.advice import explain
from grader.games import load_game
from grader.results import Example, Fault, Place, Record
from grader.rubric import Limits
from tests.games.uno import buggy

# Each usual mistake, by words that only its own hint has.
CAUSES = {
    "wild subclass": "treats it like a plain Wild",
    "color from top": "the color from `top`",
    "same class": "one number card on another",
    "no number": "cards that have no number",
    "copy": "sort or filter a copy",
    "index 0": "answers was index 0",
    "changed hand": "changes the hand",
    "stale state": "left over",
    "opening wild": "opened on a Wild",
    "only wilds": "held only wilds",
    "keyboard": "reads the keyboard",
    "windows path": "a Windows path",
    "main": "main()",
    "boxed rule": "boxed game",
    "last card": "stops one short",
    "first card": "missed was always at index 0",
    "seats": "larger tables",
}
JAVA = [
    ("EagerFour", "wild subclass", "`WildDrawFourCard` is also a `WildCard`"),
    ("CastsTop", "color from top", "`color` parameter"),
    ("SameClass", "same class", "getNumber()"),
    ("java action class", "no number", "getAction()"),
    ("java sorted copy", "copy", "hand.indexOf(card)"),
    ("Sorts", "changed hand", "new ArrayList<>(hand)"),
    ("OpeningWild", "opening wild", "before any `makeChoice`"),
    ("NullColor", "only wilds", "Color.RED"),
    ("FourSeats", "seats", "`startGame`"),
    ("java scanner", "keyboard", "Scanner"),
    ("java windows path", "windows path", "`\\u`"),
    ("java broken main", "main", "delete it"),
]
PYTHON = [
    ("wild alike", "wild subclass", "`kind`"),
    ("boxed rule", "boxed rule", "a plain Wild block it"),
    ("color from top", "color from top", "`top.color` is `None`"),
    ("color name from top", "color from top", "`top.color` is `None`"),
    ("anything on a wild", "color from top", "lets anything follow"),
    ("same kind", "same class", "`Kind.NUMBER`"),
    ("PyNoneNumber", "no number", "`None` with `None`"),
    ("filtered copy", "copy", "only the playable cards"),
    ("always zero", "index 0", "-1 if none"),
    ("zero for a draw", None, "Return -1"),
    ("counts from one", None, "Indexes start at 0"),
    ("skips the first", "first card", "if index:"),
    ("skips the last", "last card", "range(len(hand))"),
    ("returns in the loop", None, "inside the loop"),
    ("no action match", None, "on its own kind"),
    ("pops", "changed hand", "list(hand)"),
    ("returns the card", None, "the card itself"),
    ("PyNone", None, "without reaching a `return`"),
    ("PyColorName", None, "member of `Color`"),
    ("never resets", "stale state", "`start_game`"),
    ("opening pick", "opening wild", "before any `make_choice`"),
    ("shuffle before start", None, "comes before `start_game`"),
    ("counts a wild", None, "A wild was involved"),
    ("PyAsks", "keyboard", "input()"),
    ("windows path", "windows path", "docstring"),
    ("main at import", "main", "__name__"),
    ("third party", None, "`numpy`"),
]


@pytest.mark.parametrize(
    ("name", "cause", "words"),
    [*(pytest.param(*case, marks=pytest.mark.java) for case in JAVA), *PYTHON],
    ids=[case[0] for case in JAVA + PYTHON],
)
def test_the_mistake_is_named_and_no_other(name, cause, words):
    faults = buggy.faults(name)
    assert words in faults[0].hint
    assert all(fault.title and fault.rule and fault.hint for fault in faults)
    named = {key for key, sign in CAUSES.items() for fault in faults if sign in fault.hint}
    assert named == {cause} - {None}


@pytest.mark.parametrize(("first_game_moves", "is_named"), [(700, True), (12, False)])
def test_state_is_blamed_only_if_new_players_fail_in_long_games_alone(first_game_moves, is_named):
    def occurrence(games_before, moves):
        record = Record(game="uno", rules={}, players=[], first=0, shuffles=[], moves=[0] * moves)
        example = Example(call="playerPlays", arguments=["0", "Red 7"], seats=2)
        return Fault(code="exception", example=example, games_before=games_before, record=record)

    samples = [occurrence(0, first_game_moves)] * 4 + [occurrence(7, 30)] * 20
    advice = load_game("uno").advise(samples[0], samples, "java")
    assert (advice is not None and CAUSES["stale state"] in advice.hint) == is_named


def explained(program, **fields):
    fault = Fault(role="player", **fields)
    explain(fault, [fault], load_game("uno"), program, Limits())
    return fault


def line_with(program, text):
    ((file, source),) = program.sources.items()
    return file, source[: source.index(text)].count("\n") + 1


def test_one_occurrence_is_not_taken_for_a_pattern():
    example = Example(
        call="makeChoice", top="Red 7", color="Red", hand=["Blue Skip", "Red 1", "Red 2"], seats=2
    ).model_copy(update={"answer": 0, "played": [0], "legal": [1, 2]})
    hint = explained(buggy.python(), code="card_mismatch", example=example, games_before=3).hint
    assert "by hand" in hint


def test_a_scanner_in_main_is_not_blamed_for_another_exception():
    program = buggy.program("java scanner in main")
    file, line = line_with(program, "iterator()")
    message, trace = "java.util.NoSuchElementException", [Place(file=file, line=line)]
    assert "is empty" in explained(program, code="exception", message=message, trace=trace).hint


def test_an_error_after_main_is_not_put_down_to_main():
    program = buggy.program("java broken after main")
    file, line = line_with(program, "int field")
    trace = [Place(file=file, line=line, text="cannot find symbol\n  symbol:   variable missing")]
    assert explained(program, code="compile_error", trace=trace).hint.startswith("`missing` is not")


@pytest.mark.parametrize(
    ("code", "in_java", "in_python"),
    [
        ("timeout", "a loop that cannot end", "a loop that cannot end"),
        ("exited", "System.exit", "sys.exit()"),
        ("out_of_memory", "never cleared", "never cleared"),
        ("protocol", "System.out.println", "`print`"),
        ("no_player", "implements `uno.Player`", "extends `uno.Player`"),
    ],
)
def test_faults_of_any_game_have_a_hint_in_each_language(code, in_java, in_python):
    assert in_java in explained(buggy.java(), code=code).hint
    assert in_python in explained(buggy.python(), code=code).hint


def test_with_no_program_both_languages_are_offered():
    hint = explained(None, code="no_player").hint
    assert "`.java`" in hint
    assert "`.py`" in hint


def test_a_notification_reported_without_its_arguments_is_left_to_general_advice():
    example = Example(call="playerPlays")
    fault = Fault(code="exception", role="player", message="IndexError", example=example)
    assert load_game("uno").advise(fault, [fault], "python") is None
