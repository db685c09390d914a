"""The built-in rules: tidy code is left alone, and each slip is found on its own line."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.checks.style import review_style, style_inputs
from grader.errors import GraderError, InputError
from grader.games.uno.interface import INTERFACE
from grader.intake import interface_for
from grader.languages import LANGUAGES
from grader.languages.python import ruff
from grader.languages.style import names
from grader.languages.style.source import MAX_CHARACTERS, MAX_DEPTH, MAX_LINE, Handout
from grader.rubric import dump_rubric, load_rubric
from grader.rubric.style import StyleSettings
from grader.student.kit import starter_code
from tests.support import PLAYERS, ROOT

FIXTURES = ROOT / "tests" / "checks" / "fixtures" / "style"
JAVA = (FIXTURES / "Tidy.java").read_text()
PYTHON = (FIXTURES / "tidy.py").read_text()
TIDY = {"java": JAVA, "python": PYTHON}


def review(text, language="java", **settings):
    return review_style({"file": text}, language, INTERFACE, StyleSettings(**settings))


def edited(language, old, new):
    assert old in TIDY[language]
    return TIDY[language].replace(old, new, 1)


def with_member(member):
    return JAVA.rstrip().removesuffix("}") + f"\n{member}\n}}\n"


def reindent(text, unit):
    return re.sub(r"(?m)^( {4})+", lambda found: unit * (len(found[0]) // 4), text)


def allman(text):
    text = re.sub(r"(?m)^( *)\} (else|catch|finally)", r"\1}\n\1\2", text)
    text = text.replace("LARGE_HAND) {", "LARGE_HAND)\n            {")
    return re.sub(r"(?m)^( *)(\S.*) \{$", r"\1\2\n\1{", text)


def whitesmiths(text):
    return re.sub(r"(?m)^( *[{}])", r"    \1", allman(text))


def gnu(text):
    text = re.sub(r"(?m)^( *[{}])", r"  \1", allman(text))
    return re.sub(r"(?m)^  ( *(return 2|break))", r"\1", text)


LAYOUTS = {
    "one true brace": lambda text: text,
    "allman": allman,
    "whitesmiths": whitesmiths,
    "stroustrup": lambda text: re.sub(r"(?m)^( *)\} (else|catch)", r"\1}\n\1\2", text),
    "k&r": lambda text: re.sub(r"(?m)^( *)(p\w+ .*\)) \{$", r"\1\2\n\1{", text),
    "ratliff": lambda text: re.sub(r"(?m)^( *\};?)$", r"    \1", text),
    "level cases": lambda text: re.sub(
        r'(?m)^ {4}( *(case "|default:|return 2|break))', r"\1", text
    ),
    "no optional braces": lambda text: text.replace(
        "(turns > 2) {\n            turns = 0;\n        }", "(turns > 2)\n            turns = 0;"
    ),
}


@pytest.mark.parametrize("unit", ["\t", "  ", "   ", "    ", " " * 8])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_consistent_java_layout_gets_full_marks(layout, unit):
    result = review(reindent(LAYOUTS[layout](JAVA), unit))
    assert (result.fraction, result.findings, result.notes) == (1, [], [])


def test_gnu_layout_gets_full_marks():
    assert review(gnu(JAVA)).findings == []


@pytest.mark.parametrize("unit", ["\t", "  ", "   ", "    ", " " * 8])
def test_any_consistent_python_indent_gets_full_marks(unit):
    result = review(reindent(PYTHON, unit), "python")
    assert (result.fraction, result.findings, result.notes) == (1, [], [])


@pytest.mark.parametrize("language", TIDY)
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_change_nothing(language, ending):
    assert review("\ufeff" + TIDY[language].replace("\n", ending), language).findings == []


RATES = "/** Rates a card by its name. */"
PLAY = '"""Play the first card of the right color."""'
LONG_JAVA = "turns++;" + "\n                turns++;" * 40
LONG_PYTHON = "self.limit = 30" + "\n        self.limit += 1" * 40

# Language, rule, the edit, and text on the line that is to be reported.
SLIPS = [
    ("java", "documentation", RATES, "", "int worth"),
    ("java", "documentation", RATES, "/** */", "int worth"),
    ("java", "documentation", RATES, "/** TODO: write this later */", "int worth"),
    ("java", "documentation", RATES, "/** worth method */", "int worth"),
    ("java", "documentation", RATES, "/**\n * @param card\n * @return\n */", "int worth"),
    ("java", "documentation", RATES, "/** {@inheritDoc} */", "int worth"),
    ("java", "documentation", "/** {@inheritDoc} */", "/** Pick color. */", "pickColor"),
    ("java", "doc_signature", "@param hand", "@param cards", "makeChoice"),
    ("java", "doc_signature", "     * @param top the card to match\n", "", "makeChoice"),
    ("java", "doc_signature", "top the card to match", "top", "makeChoice"),
    ("java", "doc_signature", "@return an index, or -1 to draw", "", "makeChoice"),
    ("java", "documentation", RATES, "/** does stuff asdf */", "int worth"),
    ("java", "doc_signature", "/** {@inheritDoc} */", "// Always red.", "pickColor"),
    ("java", "meaningless_name", "int turns;", "int turns;\n    int myStuff2;", "myStuff2"),
    ("python", "meaningless_name", "self.limit = 30", "self.asdf = 30", "asdf"),
    ("python", "doc_signature", PLAY, "# Plays the first card that fits.", "make_choice"),
    ("java", "naming", "class TidyPlayer", "class tidyPlayer", "tidyPlayer"),
    ("java", "naming", "int turns;", "int turns;\n    int Last_Seat;", "Last_Seat"),
    ("java", "naming", "int turns;", "int turns;\n    static final int most = 9;", "most"),
    ("java", "naming", "RuntimeException e", "RuntimeException Oops", "Oops"),
    ("java", "indentation", "        int place", "      int place", "int place"),
    ("java", "indentation", "        int place", "\t\tint place", "int place"),
    ("java", "indentation", "        for (", "          for (", "for ("),
    ("java", "indentation", "place--;", "place--; turns++;", "place--"),
    ("java", "indentation", "        } while", "     } while", "} while"),
    ("java", "braces", "do {", "do\n        {", "        {"),
    (
        "java",
        "braces",
        "do {\n            place--;\n        }",
        "do\n            place--;\n",
        "e--",
    ),
    ("java", "line_length", "place--;", "place--; // " + "long " * 25, "place--"),
    ("java", "unused_code", "import uno.*;", "import uno.*;\nimport java.util.Map;", "Map"),
    ("java", "unused_code", "int turns;", "int turns, spare; // spare", "spare"),
    ("java", "unused_code", "int place = 0;", "int place = 0, spare = 0;", "spare"),
    ("java", "unused_code", "worth(card) > 0", "turns > 0", "int worth"),
    ("java", "unused_code", "worth(Card card)", "worth(Card card, int spare)", "spare"),
    ("java", "magic_number", "turns > 2", "turns > 17", "17"),
    ("java", "long_method", "turns++;", LONG_JAVA, "makeChoice"),
    ("python", "documentation", PLAY, "", "make_choice"),
    ("python", "documentation", PLAY, '""""""', "make_choice"),
    ("python", "documentation", PLAY, '"""make_choice"""', "make_choice"),
    ("python", "documentation", PLAY, '"""_summary_\n\n:param top:\n:return:\n"""', "make_choice"),
    ("python", "doc_signature", 'color."""', 'color.\n\n:param pile: the top\n"""', "make_choice"),
    ("python", "doc_signature", 'color."""', 'color.\nArgs:\n  top: it\n"""', "make_choice"),
    ("python", "naming", "class TidyPlayer", "class tidy_player", "tidy_player"),
    ("python", "naming", "__init__(self)", "__init__(self, mySeat=0)", "mySeat"),
    ("python", "indentation", "                continue", "              continue", "continue"),
    ("python", "indentation", "limit = 30", "limit = 30; self.seat = 0", "seat"),
    ("python", "line_length", "continue", "continue  # " + "long " * 25, "continue"),
    ("python", "unused_code", "import random", "import os, random  # noqa", "import os"),
    ("python", "unused_code", "import random", "# ruff: noqa\nimport os, random", "import os"),
    ("python", "unused_code", "import random", "# ruff: disable[F401]\nimport os, random", " os"),
    ("python", "unused_code", "self.limit = 30", "spare = 30", "spare"),
    ("python", "unused_code", "def __init__", "def _spare", "_spare"),
    ("python", "magic_number", "-= 1", "-= 17", "17"),
    ("python", "long_method", "self.limit = 30", LONG_PYTHON, "__init__"),
]


@pytest.mark.parametrize(("language", "rule", "old", "new", "marker"), SLIPS, ids=lambda v: v[:16])
def test_one_slip_is_one_finding_on_its_line(language, rule, old, new, marker):
    text = edited(language, old, new)
    result = review(text, language)
    assert [finding.rule for finding in result.findings] == [rule]
    assert marker in text.split("\n")[result.findings[0].line - 1]
    assert result.fraction == pytest.approx(1 - getattr(StyleSettings().rules, rule).each / 100)


GOOGLE = """color.

        Args:
            top (Card): The card
                note: to match.
            hand: The cards held.
            color:
                The color to match.

        Returns:
            int: An index.
        \""""
NUMPY = """color.

        Parameters
        ----------
        top, hand : Card
            The cards.
        color
            The color to match.

        Returns
        -------
        int
        \""""
SPHINX = 'color.\n\n:param Card top: it\n:param hand:\n  ours\n:param color: it\n:rtype: int\n"'
WRAPPED_HELPER = "def _pick(\n    hand,\n):\n    # Sorts twice.\n    hand.sort()\n    _pick(hand)"

HARMLESS = [
    ("java", RATES, "// Rates a card by its name."),
    ("java", RATES, "/// Rates a card.\n    /// @param card the card\n    /// @return its worth"),
    ("java", RATES, "/** {@return the worth of a card} */"),
    ("java", RATES, "/** Rates a card, with no {@code @param c} or {@literal {a} @param b}. */"),
    (
        "java",
        "int turns;",
        "int turns;\n    /** Needs no {@code @return} tag. */\n    void reset() {}",
    ),
    ("java", RATES, "/** 给牌打分 */"),
    ("java", RATES, f'{RATES}\n    // See also makeChoice.\n    @SuppressWarnings("all")'),
    ("java", "{@inheritDoc}", "@see uno.Player#pickColor()"),
    ("java", "int turns;", "int turns;\n    /** {@inheritDoc} */\n    public void reset() {}"),
    ("java", "class TidyPlayer", "class jsmith_Player"),
    ("java", "int turns;", "int turns;\n    static final List<Card> seen = null;"),
    ("java", "int turns;", "int turns;\n    int größe = 40;\n    int[] worths = {20, 50};"),
    ("java", "int turns;", "int turns;\n    enum Mood { CALM(10), WILD(20); }"),
    ("java", "int turns;", "int turns;\n    public int getTurns() { return turns; }"),
    ("java", "place--;", "if (place > 0) place--;"),
    ("java", "place--;", 'System.out.print("""\n  {  77 void main() {\n""");'),
    ("java", "import uno.*;", "import uno.*;\nimport module java.base;"),
    ("java", "import uno.*;", "import uno.*;\nimport java.util.Map; /** {@link Map} */"),
    ("java", "case 0 -> 1;", "case Skip _, Reverse _ -> 1;\n            case a.B(int c) -> c;"),
    ("java", "case 0 -> 1;", "case final Card c when c != card -> 1;"),
    ("java", "int turns;", "int turns;\n    TidyPlayer() {\n        f();\n        super();\n    }"),
    ("python", 'color."', GOOGLE),
    ("python", 'color."', NUMPY),
    ("python", 'color."', SPHINX),
    ("python", 'color."', 'color.\nparams:\ntop: it\nhand: ours\ncolor: it\nreturns: an index\n"'),
    ("python", 'color."', 'color.\nArgs:\n  top, hand, color: the position\n  Returns: a place\n"'),
    ("python", "self.limit = 30", '''"""Start afresh.\nParameters:\n  none\n"""'''),
    ("python", "LARGE_HAND = 12", "LARGE_HAND = 12\ntype Hand[T = int] = list[T]"),
    ("python", "continue", 'print(t"{card}", f"{card!r:>{"9"}}")'),
    ("python", "except ValueError:", "except ValueError, KeyError:"),
    (
        "python",
        "continue",
        "match card:\n                    case _:\n                        pass",
    ),
    ("python", "self.limit = 30", "MOST = 3 * 10\n        self.limit = MOST"),
    ("java", "int turns;", "int turns;\n    int[] worths = new int[] {20, 50};"),
    (
        "python",
        'color."',
        'color.\nArgs:\ntop, hand, color: the position\nReturns\nint: a place\n"',
    ),
    ("python", "LARGE_HAND = 12", f"LARGE_HAND = 12\n{WRAPPED_HELPER}"),
    ("python", "    def pickColor(self):", "    def pickColor(\n        self,\n    ):"),
]


@pytest.mark.parametrize(("language", "old", "new"), HARMLESS, ids=lambda value: value[:20])
def test_other_good_habits_and_new_syntax_cost_nothing(language, old, new):
    assert review(edited(language, old, new), language).findings == []


@pytest.mark.parametrize("body", ["int Bad_Name = 77;   if (x)\ny();", "foo(;", "if (x) {"])
def test_java_main_is_not_graded_even_when_broken(body):
    main = (
        f"    /** */\n    public static void main(String[] a) {{\n  {body} // {'x' * 200}\n    }}"
    )
    text = edited("java", "    /** {@inh", f"{main}\n    /** {{@inh").replace("Color.RED", "f(99)")
    assert [finding.message[:2] for finding in review(text).findings] == ["99"]


def test_what_only_main_uses_is_not_unused():
    members = "    private static int runs;\n    static void main() { new Scanner(runs); }"
    in_java = with_member(members).replace("import uno.*;", "import java.util.Scanner;")
    in_python = f"import sys\n{PYTHON}\ndef main():\n  Bad = 77 * 3\n"
    in_python += "if __name__ == '__main__':\n import os; sys.exit(99)\n"
    assert review(in_java).findings == review(in_python, "python").findings == []


@pytest.mark.parametrize("path", ["Plain/PlainPlayer.java", "PyPlain/PyPlainPlayer.py"])
def test_undocumented_code_loses_a_clear_amount(path):
    language = "java" if path.endswith("java") else "python"
    assert review((PLAYERS / "uno" / path).read_text(), language).fraction == 0.68


def renamed(text, **new):
    return re.sub(r"(?<!import )\b\w+", lambda found: new.get(found[0], found[0]), text)


@pytest.mark.parametrize("language", TIDY)
@pytest.mark.parametrize(
    "junk",
    [
        "a b c d x y z",
        "x1 x2 x3 x4 x5 x6 x7",
        "foo zzz qq tmp2 asdf thing var1",
        "fjdk poiuy mnbvc ksjdfh pqow lala hgfds",
        "dog zebra taco bob num1 num2 seven",
    ],
)
def test_junk_names_cost_more_than_missing_comments(language, junk):
    own = ["top", "hand", "color", "place", "turns", "limit", "LARGE_HAND"]
    new = dict(zip(own, junk.split(), strict=True))
    new["LARGE_HAND"] = new["LARGE_HAND"].upper()
    result = review(renamed(TIDY[language], **new), language)
    assert {finding.rule for finding in result.findings} == {"meaningless_name"}
    assert result.fraction <= 0.65


@pytest.mark.parametrize(
    "own",
    ["carta mano couleur indice vueltas limite MAXIMO", "up hnd clr idx cnt property HAND_SZ"],
)
def test_abbreviations_and_other_languages_are_not_junk(own):
    old = ["top", "hand", "color", "place", "turns", "limit", "LARGE_HAND"]
    assert review(renamed(JAVA, **dict(zip(old, own.split(), strict=True)))).findings == []


def test_of_the_sample_players_only_the_sloppy_one_has_meaningless_names():
    folders = [ROOT / "submissions", FIXTURES.parent / "similarity" / "independent", PLAYERS]
    handout, charged = Handout.of(INTERFACE), set()
    for folder in [*folders, *ROOT.glob("grader/games/*/samples")]:
        for language in LANGUAGES.values():
            for path in folder.rglob(f"*{language.suffix}"):
                source = language.read_for_style(path.read_text(errors="replace"), handout)
                if names.check({"file": source}, handout)["file"]:
                    charged.add(path.stem)
    assert charged == {"SampleMixupPlayer"}


def test_a_short_helper_with_a_telling_name_needs_no_comment():
    helper = "    boolean isLate() {\n        turns++;\n        return turns > 2;\n    }"
    assert review(with_member(helper)).findings == []
    assert review(with_member(helper.replace("isLate", "doStuff"))).fraction == 0.85


@pytest.mark.parametrize("game", ["uno", "nifty-uno", "hearts"])
def test_the_starter_earns_style_marks_only_with_code_of_the_teams_own(game):
    rubric = load_rubric(game)
    starters = starter_code(rubric)
    interface = interface_for(rubric)
    for language, files in starters:
        own = {p: reindent(t.replace("Team", "Aces"), "\t") for p, t in files.items()}
        untouched = review_style(own, language, interface, rubric.style)
        assert (untouched.fraction, [f.rule for f in untouched.findings]) == (0, ["starter"])
        written = review_style(own | {"more": TIDY[language]}, language, interface, rubric.style)
        assert "starter" not in [finding.rule for finding in written.findings]


def test_one_line_of_a_teams_own_is_enough_in_a_plug_in_game():
    rubric = load_rubric("crazy-eights")
    (files,) = [starter.files for starter in starter_code(rubric) if starter.language == "python"]
    own = {p: re.sub(r"raise NotImpl.*", "return hand[0]", t, count=1) for p, t in files.items()}
    found = [review_style(f, "python", interface_for(rubric), rubric.style) for f in (files, own)]
    assert ["starter" in [each.rule for each in f.findings] for f in found] == [True, False]


def test_the_shortest_real_player_built_on_the_starter_keeps_full_marks():
    rubric = load_rubric("nifty-uno")
    interface = interface_for(rubric)
    text = starter_code(rubric)[0].files["src/uno/Team_UnoPlayer.java"]
    loop = """for (int i = 0; i < hand.size(); i++) {
            if (hand.get(i).canPlayOn(upCard, calledColor)) return i;
        }
        return -1;"""
    player = {"file": text.replace("return -1;", loop)}
    assert review_style(player, "java", interface, rubric.style).fraction == 1
    # A strict rubric charges for the team's own long line, and not for the starter's.
    strict = rubric.style.model_copy(update={"max_line_length": 60})
    (finding,) = review_style(player, "java", interface, strict).findings
    assert (
        "canPlayOn(upCard, calledColor)) return i" in player["file"].split("\n")[finding.line - 1]
    )


def test_a_repeated_habit_is_capped_and_its_list_is_cut_short():
    result = review(JAVA + f"// {'long ' * 30}\n" * 100)
    assert result.fraction == 0.9
    assert [finding.cost for finding in result.findings] == [0.01] * 10 + [0] * 50
    assert result.notes == ["40 more `line_length` findings are not listed, and cost nothing."]


def test_code_with_no_indentation_is_not_a_consistent_style():
    assert review(reindent(JAVA, "")).fraction == 0.85


def test_the_rubric_changes_the_rules():
    text = edited("java", "place--;", "if (place > 17) place--;")
    assert review(text).fraction == 0.98
    assert review(text, allowed_numbers=[0, 1, 2, 17]).findings == []
    assert review(text, rules={"magic_number": {"cap": 0}}).findings == []
    assert review(text, require_braces="always").fraction == 0.96
    harsh = {"each": 70, "cap": 70}
    result = review(text, require_braces="always", rules={"braces": harsh, "magic_number": harsh})
    assert (result.fraction, [finding.cost for finding in result.findings]) == (0, [0.7, 0.3])


def test_minus_one_is_never_magic():
    lines = [finding.line for finding in review(JAVA, allowed_numbers=[]).findings]
    assert lines
    assert not any("-1" in JAVA.split("\n")[line - 1] for line in lines)


def test_the_rubric_file_states_the_defaults_and_survives_a_dump(tmp_path):
    assert load_rubric("uno").style == StyleSettings()
    path = tmp_path / "course.yaml"
    path.write_text("extends: uno\nstyle:\n  rules:\n    naming: {cap: 5}\n")
    rubric = load_rubric(path)
    path.write_text(dump_rubric(rubric))
    assert load_rubric(path) == rubric
    assert style_inputs(rubric.style) != style_inputs(StyleSettings())
    path.write_text("extends: uno\nstyle:\n  rules:\n    nameing: {cap: 5}\n")
    with pytest.raises(InputError, match=r"course.yaml:4: .*Did you mean `naming`"):
        load_rubric(path)


def test_ruff_ignores_the_machines_settings(tmp_path, monkeypatch):
    (tmp_path / "ruff.toml").write_text('exclude = ["*"]\n')
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("RUFF_OUTPUT_FILE", str(tmp_path / "elsewhere"))
    assert review(f"import os\n{PYTHON}", "python").fraction == 0.97


def test_a_failure_of_ruff_is_ours(monkeypatch):
    monkeypatch.setattr(ruff, "_RULES", {"NO-SUCH-RULE": ()})
    with pytest.raises(GraderError, match="Ruff"):
        review(PYTHON, "python")


@pytest.mark.parametrize("language", TIDY)
@pytest.mark.parametrize(
    "text",
    ["\n" * (MAX_CHARACTERS + 1), "x" * (MAX_LINE + 1), "x = " + "(\n" * 9999 + "1" + ")" * 9999],
    ids=["long", "wide", "deep"],
)
def test_a_file_past_the_limits_loses_only_its_own_share(language, text):
    result = review_style({"a": text, "b": TIDY[language]}, language, INTERFACE, StyleSettings())
    assert (result.fraction, [(f.file, f.rule) for f in result.findings]) == (0.5, [("a", "size")])


def test_nesting_just_within_the_limit_is_checked():
    depth = MAX_DEPTH - 10
    result = review(f"print({'-(' * (depth // 2)}77{')' * (depth // 2)})", "python")
    assert {finding.rule for finding in result.findings} == {"magic_number", "line_length"}


@given(st.sampled_from(sorted(TIDY)), st.data())
def test_damaged_code_gets_a_review_that_adds_up(language, data):
    text = TIDY[language]
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 200))
    text = text[:start] + data.draw(st.text('{}()"/*\n\t é\0', max_size=4)) + text[end:]
    result = review(text, language)
    assert result.fraction == pytest.approx(1 - sum(f.cost for f in result.findings))
    assert all(1 <= finding.line <= text.count("\n") + 1 for finding in result.findings)
