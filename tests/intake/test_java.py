import codecs
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.intake import Choice, without_main
from grader.languages.java.outline import outline
from grader.languages.sources import COURSE_COPY
from grader.submission import Program
from tests.intake.uploads import FIXED, IMPORTS, ROBOTS, java, one, write
from tests.support import QUICK_JVM, ROOT

PLAYER = "Group1Player.java"
COURSE = ROOT / "grader" / "games" / "uno" / "java" / "uno"
FRAMEWORK = {path.name: path.read_text(encoding="utf-8") for path in COURSE.glob("*.java")}
HELPER = "package uno.players;\nclass Helper {}"


def framework_in(package):
    line = f"package {package};" if package else ""
    return {name: text.replace("package uno;", line) for name, text in FRAMEWORK.items()}


# Each case: the files, the class to load, and the files to compile besides the player.
PACKAGINGS = {
    "no package line": ({PLAYER: java(head=IMPORTS)}, "Group1Player", []),
    "wrong package": ({PLAYER: java(head="package mine;" + IMPORTS)}, "mine.Group1Player", []),
    "course copies": ({PLAYER: java(), **FRAMEWORK}, "uno.players.Group1Player", []),
    "lost imports": (
        {PLAYER: java(head="package a; import java.util.*; import uno.ColoredCard.Color;")},
        "a.Group1Player",
        [],
    ),
    "framework under src": (
        {
            PLAYER: java(head="package src.uno.players;" + IMPORTS.replace(" uno", " src.uno")),
            **framework_in("src.uno"),
        },
        "src.uno.players.Group1Player",
        [],
    ),
    "framework in no package": (
        {PLAYER: java(head="import java.util.*;"), **framework_in("")},
        "Group1Player",
        [],
    ),
    "nested type with no import": (
        {PLAYER: java(extra="Action a;", head="package uno; import java.util.*;")},
        "uno.Group1Player",
        [],
    ),
    "the helper's package line is wrong": (
        {PLAYER: java(extra="Helper h;"), "Helper.java": "package mine; class Helper {}"},
        "uno.players.Group1Player",
        ["Helper.java"],
    ),
    "the player's package line is wrong, and its helper's right": (
        {PLAYER: java(extra="Helper h;", head="package mine;" + IMPORTS), "Helper.java": HELPER},
        "uno.players.Group1Player",
        ["Helper.java"],
    ),
    "only the helper has a package line": (
        {PLAYER: java(extra="Helper h;", head=IMPORTS), "Helper.java": HELPER},
        "uno.players.Group1Player",
        ["Helper.java"],
    ),
    "only the player has a package line": (
        {PLAYER: java(extra="Helper h;"), "Helper.java": "class Helper {}"},
        "uno.players.Group1Player",
        ["Helper.java"],
    ),
    "imports a package that it does not use": (
        {
            PLAYER: java(head="package b; import gui.*;" + IMPORTS),
            "gui/Window.java": "package gui; class Window { broken }",
        },
        "b.Group1Player",
        [],
    ),
    "own class named like the course's": (
        {
            PLAYER: java(extra="Game g = new Game();"),
            "Game.java": "package uno.players; class Game { util.Deep d; }",
            "x/Deep.java": "package util; public class Deep {}",
        },
        "uno.players.Group1Player",
        ["Deep.java", "Game.java"],
    ),
    "helper named in a comment and a string": (
        {
            PLAYER: java(extra='/* Helper */ String s = "Helper"; char c = \'"\';'),
            "Helper.java": HELPER,
        },
        "uno.players.Group1Player",
        [],
    ),
    "two versions of a helper": (
        {
            f"a/{PLAYER}": java(extra="Helper h;"),
            "a/Helper.java": HELPER,
            "Helper.java": HELPER + "?",
        },
        "uno.players.Group1Player",
        ["Helper.java"],
    ),
    "inherits from another file": (
        {
            PLAYER: "package uno.players; public class Group1Player extends Brain {}",
            "Brain.java": java("Brain").replace("public class", "abstract class"),
        },
        "uno.players.Group1Player",
        ["Brain.java"],
    ),
    "a stray class named like the JDK's": (
        {PLAYER: java(), "List.java": "class List {}"},
        "uno.players.Group1Player",
        [],
    ),
    "course class pasted into the player's file": (
        {PLAYER: java(head="package uno;" + IMPORTS) + "class WildCard {\n}\n"},
        "uno.Group1Player",
        [],
    ),
}


@pytest.mark.parametrize(("files", "loaded", "helpers"), PACKAGINGS.values(), ids=PACKAGINGS)
def test_program_holds_what_the_player_needs(tmp_path, files, loaded, helpers):
    submission = one(tmp_path, files)
    assert submission.program.classes == {"player": loaded}
    assert sorted(submission.program.sources) == sorted([PLAYER, *helpers])
    for path, text in submission.program.sources.items():
        assert text.count("\n") == submission.originals[path].count("\n")
    assert len(submission.unused) == len(files) - len(submission.program.sources)


@pytest.mark.java
def test_every_packaging_compiles_against_the_course(tmp_path):
    (tmp_path / "CompileEach.java").write_text("""
        class CompileEach { public static void main(String[] lists) {
            for (String list : lists) {
                var compiler = javax.tools.ToolProvider.getSystemJavaCompiler();
                if (compiler.run(null, null, null, list) != 0) System.exit(1);
        }}}""")
    lists = []
    for number, (files, _, _) in enumerate(PACKAGINGS.values()):
        folder = write(tmp_path / str(number), {})
        write(folder, one(tmp_path / f"in{number}", files).program.sources)
        sources = [f'"{p.as_posix()}"' for p in [*folder.glob("*.java"), *COURSE.glob("*.java")]]
        write(folder, {"arguments": " ".join([f"-proc:none -d {number}", *sources])})
        lists.append(f"@{number}/arguments")
    done = subprocess.run(
        ["java", QUICK_JVM, "CompileEach.java", *lists],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for number, (_, loaded, _) in enumerate(PACKAGINGS.values()):
        assert (tmp_path / str(number) / f"{loaded.replace('.', '/')}.class").exists()


@pytest.mark.parametrize(
    "name",
    [
        "Group1Player-1.java",
        "Group1Player (2).java",
        "Group1Player.JAVA",
        "Group1Player.java.txt",
        "Group1Player.txt",
        "Spieler für Uno.java",
    ],
)
def test_file_name_is_mended_and_noted(tmp_path, name):
    submission = one(tmp_path, {name: java()})
    assert (submission.name, submission.program.sources) == ("Group1", {PLAYER: java()})
    assert name in submission.repairs[0]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_encoding_gives_the_same_program(tmp_path, encoding, newline):
    text = java(extra="// Zoë\u2019s idea")
    submission = one(tmp_path, {PLAYER: codecs.encode(text.replace("\n", newline), encoding)})
    assert submission.program.sources == {PLAYER: text}
    assert "plain UTF-8" in submission.repairs[0]


@pytest.mark.parametrize(
    "text",
    [
        java().replace("}\n", "", 1),
        java() + "}",
        java().replace("implements", "implments"),
        java().replace("public class", "public clas"),
        java().replace("public class", "public clas") + "class Other {}",
        java().replace("public class", "public abstract class"),
        "/* never closed\n" + java(),
        "this is not Java",
        "package uno.players; public class Group1Player {}",
    ],
)
def test_broken_player_reaches_the_compiler_ahead_of_an_opponent(tmp_path, text):
    submission = one(tmp_path, {PLAYER: text, "RandomPlayer.java": java("RandomPlayer")})
    assert list(submission.program.sources) == [PLAYER]


def test_nested_player_has_its_binary_name(tmp_path):
    text = "package a; import uno.*; class Outer { static class AcePlayer implements Player {} }"
    assert one(tmp_path, {"Outer.java": text}).program.classes == {"player": "a.Outer$AcePlayer"}


def test_class_without_the_suffix_is_graded_and_told(tmp_path):
    submission = one(tmp_path, {"Ace.java": java("Ace")})
    assert submission.name == "Ace"
    assert submission.repairs == ["The class Ace was graded. End its name with Player."]


def test_fixed_framework_moves_the_player_beside_the_course_and_keeps_the_copies(tmp_path):
    files = {
        "sample_UnoPlayer.java": "public class sample_UnoPlayer implements UnoPlayer { Card c; }",
        "UnoPlayer.java": "public interface UnoPlayer { int play(); Color callColor(); }",
        "Card.java": "public class Card {}",
        "Deck.java": "public class Deck {}",
    }
    submission = one(tmp_path, files, FIXED)
    assert (submission.name, submission.program.classes) == (
        "sample",
        {"player": "uno.sample_UnoPlayer"},
    )
    assert submission.program.sources["sample_UnoPlayer.java"].startswith("package uno; public")
    assert submission.unused["Card.java"] == COURSE_COPY != submission.unused["Deck.java"]
    assert sorted(submission.course_copies) == ["Card.java", "UnoPlayer.java"]
    assert submission.course_copies["Card.java"] == "package uno; public class Card {}"


def robots(*names):
    files = {f"src/{n}.java": f"package hearts.robots; class {n} extends Base {{}}" for n in names}
    return files | {
        "src/Base.java": "package hearts.robots; abstract class Base implements IRobot {}",
        "src/Gui.java": "package hearts.gui; class Gui { hearts.robots.RandomRobot r; }",
    }


def test_each_role_is_filled_by_its_pattern(tmp_path):
    submission = one(tmp_path, robots("RandomRobot", "SmartRobot", "HumanRobot"), ROBOTS)
    assert submission.name == "upload"
    assert submission.program.classes == {
        "random": "hearts.robots.RandomRobot",
        "smart": "hearts.robots.SmartRobot",
    }
    assert sorted(submission.program.sources) == [
        "Base.java",
        "RandomRobot.java",
        "SmartRobot.java",
    ]


def test_the_one_robot_left_fills_the_one_role_left(tmp_path):
    submission = one(tmp_path, robots("RandomRobot", "PredictableRobot", "AceRobot"), ROBOTS)
    assert submission.program.classes["smart"] == "hearts.robots.AceRobot"


@pytest.mark.parametrize("rivals", [("SmartRobot", "SmarterRobot"), ("AceRobot", "KingRobot")])
def test_a_choice_settles_a_role_with_two_candidates(tmp_path, rivals):
    files = robots("RandomRobot", "PredictableRobot", *rivals)
    assert all(name in one(tmp_path, files, ROBOTS).problem for name in rivals)
    for wanted in (rivals[1], f"smart={rivals[1]}", f"hearts.robots.{rivals[1]}"):
        program = one(tmp_path, files, ROBOTS, Choice(players=(wanted,))).program
        assert (len(program.classes), program.classes["smart"]) == (3, f"hearts.robots.{rivals[1]}")


def test_without_main_keeps_everything_else_on_its_line():
    main = """/** Doc. */ @SuppressWarnings({"a"})
        static public void main(String... a) {
            if (x) { s = "}"; } }"""
    program = Program("java", {PLAYER: java(extra=main + " int after;")}, {})
    text = without_main(program).sources[PLAYER]
    assert text.split() == java(extra="/** Doc. */ int after;").split()
    assert text.index("int after") == program.sources[PLAYER].index("int after")
    assert without_main(Program("java", {PLAYER: java(extra="// void main() {}")}, {})) is None


def test_a_long_string_on_a_line_of_its_own_does_not_hang_the_search_for_main():
    assert outline(java(extra=f'String weights =\n"{"7" * 500_000}";')).mains == []


@given(st.lists(st.sampled_from([*"{}();<>.,\"'\\\n", "class A", "void main", "/*", "package "])))
def test_outline_of_any_text_keeps_its_length(pieces):
    text = " ".join(pieces)
    assert len(outline(text).code) == len(text)
