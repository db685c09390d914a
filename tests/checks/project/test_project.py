"""The sample projects, as they are and with one typical fault each."""

import functools
from dataclasses import replace

import pytest

from grader.checks.legality import Verdict
from grader.checks.project import review
from grader.checks.student_tests import suite
from grader.checks.task import Task
from grader.errors import InputError
from grader.games.hearts.game import Hearts
from grader.games.hearts.project import hearts_project
from grader.grading.single import grade_alone
from grader.intake import collect_one, interface_for
from grader.languages.java.project import JavaProject
from grader.languages.sources import read_source
from grader.rubric import load_rubric
from grader.runtime.sandbox_kinds import make_sandbox

RUBRIC = load_rubric("hearts-project")
JPEG, PNG = b"\xff\xd8\xff\xe0", b"\x89PNG\r\n"
QUEEN = ("engine.py", "12 if card", "13 if card")
docker = pytest.mark.docker


@pytest.fixture(autouse=True)
def fifty_games(monkeypatch):
    fewer = property(lambda game: replace(hearts_project(game.rules), games=50))
    monkeypatch.setattr(Hearts, "project", fewer)


@functools.cache
def sample(name):
    return collect_one(RUBRIC.make_game().samples / name, interface_for(RUBRIC))


def checked(category, name, *edits, added=None):
    files = sample(name).files | (added or {})
    for ending, old, new in edits:
        (path,) = [path for path in files if f"/{path}".endswith(f"/{ending}")]
        assert old.encode() in files[path]
        files[path] = files[path].replace(old.encode(), new.encode())
    sandbox, submission = make_sandbox("docker", RUBRIC.limits), replace(sample(name), files=files)
    if category not in ("design", "diagram"):
        sandbox.prepare(print)
    settings = RUBRIC.categories[category]
    return review(Task(sandbox, RUBRIC, settings, submission, Verdict(compiled=True)))


def mark(found):
    return found.fraction, found.provisional


def failures(found):
    return [each.title for each in found.evidence if each.outcome == "failed"]


@docker
def test_the_full_sample_earns_all_that_can_be_measured():
    assert mark(checked("log", "SampleProject")) == (1, False)
    driver = checked("driver", "SampleProject", ("Driver.java", "10_000", "50"))
    assert mark(driver) == (1, False) and "plays" not in driver.evidence[-1].output
    tests = checked("engine_tests", "SampleProject")
    assert mark(tests) == (1, False) and "8 of 8 public methods" in tests.note


@docker
def test_an_engine_that_does_not_compile_earns_nothing_for_compiling():
    found = checked("engine", "SampleHasty")
    (place,) = found.evidence[0].places
    assert (found.fraction, place.file, place.line) == (0, "GameEngine.java", 24)


@docker
@pytest.mark.parametrize(
    ("line", "fraction"), [("import random", 1), ("import random(", 0), ("import numpy", None)]
)
def test_a_library_that_we_lack_is_not_the_teams_mistake(line, fraction):
    found = checked("engine", "SampleLoose", ("engine.py", "import random", line))
    assert found.fraction == fraction


@docker
@pytest.mark.parametrize(("head", "supplied"), [("from hearts import *", True), ("", False)])
def test_a_python_engines_zero_is_provisional_if_it_needed_the_courses_module(head, supplied):
    added = {"engine.py": f"{head}\nclass GameEngine(Observable): pass\n".encode()}
    found = checked("engine", "SampleUnfinished", added=added)
    assert mark(found) == (0, supplied) and ("supplied hearts.py" in found.note) == supplied


@docker
def test_a_python_project_may_declare_its_encoding():
    text = f"# -*- coding: gbk -*-\n{PYTHON_PROJECT['engine.py']}assert len('红') == 1\n"
    added = {"engine.py": text.encode("gbk")}
    assert mark(checked("engine", "SampleUnfinished", added=added)) == (1, False)


@docker
def test_only_a_passing_test_that_asserts_notices_a_broken_method():
    found = checked("engine_tests", "SampleLoose")
    assert mark(found) == (pytest.approx(3 / 7 * 3 / 4), True)
    assert failures(found) == [
        "test_engine.py::EngineTest::test_a_hand_is_worth_26 fails",
        "No passing test reaches pass_cards, winners",
        "No test notices the breaking of legal_cards, play",
    ]


PYTHON_PROJECT = {
    "engine.py": """class GameEngine:
    def start(self): self.ready = 1 + 1
    def unchecked(self): self.other = 1 + 1
""",
    "window.py": "def draw(:",
    "test_engine.py": """import time
from engine import GameEngine
ENGINE = GameEngine()
ENGINE.start()
def test_slow():
    time.sleep(0.5)
    ENGINE.unchecked()
    assert ENGINE.ready == 2
""",
}
JAVA_PROJECT = {
    "GameEngine.java": """public class GameEngine {
        int ready, other;
        public void start() { ready += 2; }
        public int[] unchecked() { return new int[other + 1]; }
    }""",
    "ACasesTest.java": """class ACasesTest {
        @org.junit.jupiter.api.RepeatedTest(2) void cases(org.junit.jupiter.api.RepetitionInfo it) {
            assert it.getCurrentRepetition() == 1;
        }
    }""",
    "EngineTest.java": """import org.junit.jupiter.api.*;
    @TestMethodOrder(MethodOrderer.MethodName.class)
    class EngineTest {
        static GameEngine engine = new GameEngine();
        @BeforeAll static void before() { engine.start(); }
        @Test void crashes() { engine.unchecked().clone(); }
        @Test void slow() throws Exception {
            Thread.sleep(500);
            assert engine.ready == 2;
        }
    }""",
}


@docker
@pytest.mark.parametrize(
    ("files", "failing"), [(PYTHON_PROJECT, []), (JAVA_PROJECT, ["repetition 2 of 2 fails"])]
)
def test_only_what_a_broken_method_causes_counts_as_noticing(files, failing, monkeypatch):
    """Not a slow test, a failing case or another file's error. Setting up reaches a method."""
    monkeypatch.setattr(suite, "SABOTAGED_SECONDS", 0.2)
    added = {path: text.encode() for path, text in files.items()}
    found = checked("engine_tests", "SampleUnfinished", added=added)
    assert [title.removeprefix("ACasesTest.cases ") for title in failures(found)] == [
        *failing,
        "No test notices the breaking of unchecked",
    ]


@docker
@pytest.mark.parametrize(("last_line", "fraction"), [("input()", 1), ("input(", 0)])
def test_an_engine_in_a_script_is_compiled_but_not_run(last_line, fraction):
    added = {"main.py": f"{PYTHON_PROJECT['engine.py']}{last_line}\n".encode()}
    assert checked("engine", "SampleUnfinished", added=added).fraction == fraction


def test_a_class_in_a_package_needs_none_of_the_default_package():
    texts = {
        "Engine.java": "package game; class Engine { Card card; }",
        "game/Card.java": "package game; class Card { }",
        "Card.java": "class Card {",
    }
    code = {path: read_source(path, text.encode(), "java") for path, text in texts.items()}
    assert JavaProject(code, {}).needed_by("Engine.java") == ["Engine.java", "game/Card.java"]


@docker
@pytest.mark.parametrize(
    ("edits", "expected", "said"),
    [
        ([], (0, True), "the plays give 18 for the hand"),
        ([("engine.py", " plays ", " lays ")], (None, False), "not in the handout's form"),
        ([("engine.py", "log.info(", "(")], (None, False), "logged nothing"),
    ],
)
def test_a_log_that_does_not_replay_is_never_a_final_mark(edits, expected, said):
    found = checked("log", "SampleLoose", *edits)
    assert mark(found) == expected and said in str(found)


@docker
def test_a_log_is_read_though_it_is_switched_off_and_charged_if_it_cannot_be():
    def short(text):  # The sample also ignores shooting the moon.
        return checked("log", "SampleLoose", QUEEN, ("engine.py", "TWO_OF_CLUBS =", f"{text} ="))

    assert mark(short("logging.disable(); log.disabled = True; TWO_OF_CLUBS")) == (1, False)
    printing = short("log.info = lambda form, *values: print(form % values); TWO_OF_CLUBS")
    assert (mark(printing), failures(printing)) == ((0.5, True), ["The log cannot be turned off"])


@docker
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("range(GAMES)", "range(3)", (0.5, True)),
        ("random.seed(1)", "input()", (None, False)),
        ("random.seed(1)", "while True: print('x' * 99_999)", (None, False)),
    ],
)
def test_a_driver_that_falls_short_waits_for_a_marker(old, new, expected):
    assert mark(checked("driver", "SampleLoose", ("driver.py", old, new))) == expected


def test_a_marker_is_shown_the_api_and_what_an_engine_should_not_do():
    clean, hasty = checked("design", "SampleProject"), checked("design", "SampleHasty")
    assert (clean.fraction, hasty.fraction, failures(clean)) == (None, None, [])
    assert "public void addObserver(GameObserver observer)" in clean.evidence[0].output
    assert "private" not in clean.evidence[0].output
    assert [[p.line for p in each.places] for each in hasty.evidence[2:]] == [[6], [14], [17]]
    edit = ("engine.py", "import random", "import tkinter\nfrom threading import Timer  # input()")
    found = checked("design", "SampleLoose", edit)
    assert [len(each.places) for each in found.evidence[2:]] == [1, 0, 1]


def test_an_engine_may_inherit_its_observers():
    edit = ("GameEngine.java", "class GameEngine", "class GameEngine extends Observable")
    api, observers, *_ = checked("design", "SampleHasty", edit).evidence
    assert api.output.startswith("public class GameEngine extends Observable")
    assert observers.places[0] == api.places[0]


@pytest.mark.parametrize(
    ("body", "needs_test"),
    [
        ("return scores[seat];", False),
        ("return List.copyOf(hands.get(seat));", False),
        ("return Arrays.copyOf(scores, scores.length);", False),
        ("return scores[seat] + 1;", True),
        ("return hands.remove(seat);", True),
    ],
)
def test_a_getter_of_one_entry_is_trivial(body, needs_test):
    text = f"class A {{ public Object of(int seat) {{ {body} }} }}"
    code = JavaProject({"A.java": read_source("A.java", text.encode(), "java", None)}, {})
    assert [each.needs_test for each in code.methods("A.java", "A")] == [needs_test]


@pytest.mark.parametrize(
    ("files", "shown", "failed"),
    [
        ({"States.JPG": JPEG}, ["States.JPG"], []),
        ({"docs/scan": JPEG}, ["docs/scan"], []),
        ({"fsm.jpg": PNG}, ["fsm.jpg"], ["The diagram is not a JPEG"]),
        ({"state diagram.pdf": b"%PDF"}, [], ["The diagram is not a JPEG"]),
        ({}, [], []),
    ],
)
def test_the_diagram_is_found_among_the_cards_pictures(files, shown, failed):
    cards = {f"images/{number}.jpg": JPEG for number in range(52)}
    found = checked("diagram", "SampleLoose", added=cards | files)
    assert [each.title for each in found.evidence if each.picture] == shown
    assert (found.fraction, failures(found)) == (None, failed)


def test_whatever_is_missing_waits_for_a_marker(monkeypatch):
    monkeypatch.setattr("grader.runtime.sandbox.Sandbox.prepare", lambda *_: None)
    for key, category in RUBRIC.categories.items():
        if category.kind == "project":
            found = checked(key, "SampleUnfinished")
            assert found.fraction is None and "was found" in found.note


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("extends: hearts-project\ncategories: {log: {check: logs}}", "Did you mean `log`"),
        ("extends: hearts\ncategories: {a: {weight: 1, check: log}}", "needs `kind: project`"),
        ("extends: uno\ncategories: {a: {weight: 1, kind: project}}", "Uno has no project"),
    ],
)
def test_a_rubrics_mistake_is_named(tmp_path, text, said):
    (tmp_path / "course.yaml").write_text(text)
    with pytest.raises(InputError, match=said):
        load_rubric(tmp_path / "course.yaml")


def test_a_project_is_measured_though_its_robots_cannot_be_graded():
    kept = {key: RUBRIC.categories[key] for key in ("legality", "engine", "design")}
    rubric = RUBRIC.model_copy(update={"categories": kept})
    submission = replace(sample("SampleLoose"), problem="The robots need the team's own Card.")
    (team,) = grade_alone(submission, rubric, make_sandbox("local", rubric.limits)).teams
    marks = [category.earned for category in team.categories.values()]
    assert (team.status, team.score, marks) == ("not_graded", None, [None, 5, None])
    assert team.categories["design"].evidence
