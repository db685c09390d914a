"""Data files, notebooks, starter code and old copies, as students hand them in."""

import gzip
import json
from dataclasses import replace

import pytest

from grader.documents.plan_template import TEMPLATE
from grader.intake import Choice, collect_one, interface_for
from grader.languages.kits import kit_texts
from grader.rubric import load_rubric
from tests.intake.uploads import gather, names, one, python, write, zipped
from tests.support import (
    grader,
    java_player,
    legality,
    python_player,
    quick_rubric,
    read_results,
)

RUBRIC = load_rubric("uno")
UNO = interface_for(RUBRIC)
NIFTY = interface_for(load_rubric("nifty-uno"))
HEARTS = interface_for(load_rubric("hearts"))
PYTHON_KIT, JAVA_KIT = (kit_texts("Group1", name, RUBRIC) for name in ("python", "java"))
WORK = python_player("Group1")


def notebook(*cells, picture=""):
    output = {"output_type": "display_data", "metadata": {}, "data": {"image/png": picture}}
    code = {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": [output]}
    cells = [code | {"source": cell} for cell in cells]
    prose = {"cell_type": "markdown", "metadata": {}, "source": "class NotesPlayer(Player):"}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [prose, *cells]}
    )


def reading(path):
    return python(head=f"from uno import Player\nWEIGHTS = open({path}).read()")


def nifty(name):
    return f"package uno; public class {name}_UnoPlayer implements UnoPlayer {{ int {name}; }}"


@pytest.mark.docker
def test_each_of_them_earns_full_marks(tmp_path):
    beside = "import json, pathlib; json.load(open(pathlib.Path(__file__).parent / 'w.json'))"
    read_only = """
        try:
            open('data/w.txt', 'a')
        except OSError:
            assert open('data/w.txt').read() == '7'
        else:
            raise SystemExit
    """
    in_java = (
        'try { java.nio.file.Files.readString(java.nio.file.Path.of("data/w.txt")); '
        'BeansPlayer.class.getResourceAsStream("w.csv").read(); '
        'BeansPlayer.class.getResource("/top.csv").openStream().read(); '
        "} catch (java.io.IOException e) { throw new RuntimeException(e); }"
    )
    magic = "get_ipython().run_line_magic('matplotlib', 'inline')"
    files = {
        "a/DataPlayer.py": python_player("Data", static=beside, members=read_only),
        "a/w.json": "{}",
        "a/data/w.txt": "7",
        "b/src/uno/players/BeansPlayer.java": java_player("Beans", static=in_java),
        "b/src/uno/players/w.csv": "7",
        "b/resources/top.csv": "7",
        "b/data/w.txt": "7",
        "c/ExportPlayer.py": f"# coding: utf-8\n{magic}\n{python_player('Export')}",
        "d/Group1Player.py": PYTHON_KIT["Group1Player.py"],
        "d/work.ipynb": notebook("!pip install numpy\nimport numpy", WORK, "numpy.zeros(input())"),
    }
    options = ["--rubric", quick_rubric(tmp_path), "--no-tournaments", "--jobs", 1]
    done = grader("grade", write(tmp_path / "class", files), *options, "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    teams = read_results(tmp_path / "run")["teams"]
    marks = {name: legality(team) for name, team in teams.items()}
    assert marks == dict.fromkeys(["Beans", "Data", "Export", "Group1"], 70)
    assert f"line 2, `{magic}`, was passed over" in teams["Export"]["repairs"][0]


DATA = {
    "a name made as it runs": ({"p.py": reading("f'w{1}.txt'"), "w1.txt": "x"}, "w1.txt"),
    "above the code": ({"src/p.py": reading("'data/w.txt'"), "data/w.txt": "x"}, "data/w.txt"),
    "folders lost": ({"p.py": reading("'data/w.txt'"), "w.txt": "x"}, "data/w.txt"),
    "letter case": ({"p.py": reading("'w.txt'"), "W.TXT": "x"}, "w.txt"),
    "second upload": ({"p.py": reading("'w.txt'"), "w-1.txt": "x"}, "w.txt"),
    "a picture that it names": ({"p.py": reading("'w.png'"), "w.png": "x"}, "w.png"),
    "named like a plan": ({"p.py": reading("'tests.csv'"), "tests.csv": "x"}, "tests.csv"),
    "an old copy too": ({"p.py": reading("'w'"), "w": "x", "old/w": "y"}, "w"),
    "a hidden file": ({"p.py": reading("'.w'"), ".w": "x"}, ".w"),
    "a Windows path": ({"p.py": reading(r"'data\\w.txt'"), "data/w.txt": "x"}, "data\\w.txt"),
    "from a notebook": ({"p.ipynb": notebook(reading("'w'") + "    a = WEIGHTS"), "w": "x"}, "w"),
}


@pytest.mark.parametrize("files, path", DATA.values(), ids=DATA)
def test_data_is_where_the_code_looks(tmp_path, files, path):
    submission = one(tmp_path, files, UNO)
    assert submission.program.data[path] == b"x"
    assert (submission.unused, submission.testing_plan) == ({}, None)


@pytest.mark.parametrize("name", ["w.json.gz", "w.zip"])
def test_an_archive_that_the_code_names_travels_packed(tmp_path, name):
    packed = zipped({"w": "x"}) if name.endswith("zip") else gzip.compress(b"x")
    submission = one(
        tmp_path, {"all.zip": zipped({"p.py": reading(repr(name)), name: packed})}, UNO
    )
    assert (submission.program.data[name], submission.unused) == (packed, {})


def test_data_above_the_working_folder_is_not_the_players_fault(tmp_path):
    files = {"t/src/p.py": reading("'../data/w.txt'"), "t/data/w.txt": "x"}
    options = ["--rubric", quick_rubric(tmp_path), "--no-tournaments", "--sandbox", "local"]
    grader("grade", write(tmp_path / "class", files), *options, "--out", tmp_path / "run")
    (team,) = read_results(tmp_path / "run")["teams"].values()
    assert team["status"] == "not_graded" and "opens ../data/w.txt, above" in team["reason"]


@pytest.mark.parametrize(
    ("others", "plan"),
    [
        ({}, "IMG_7.jpg"),
        ({"testing.txt": TEMPLATE}, "IMG_7.jpg"),
        ({"tests.txt": "We tried every color, number and wild card by hand."}, "tests.txt"),
    ],
)
def test_a_photograph_is_the_plan_if_none_was_written(tmp_path, others, plan):
    files = {"p.py": WORK, "IMG_7.jpg": b"\xff\xd8\xff", "diagram.png": b"\x89PNG"} | others
    assert one(tmp_path, files, UNO).testing_plan.name == plan


@pytest.mark.parametrize("magic", [("writefile", "Group1Player.py"), ("time", "")])
@pytest.mark.parametrize("by_colab", [False, True])
def test_an_export_keeps_a_player_that_is_in_a_magic_cell(tmp_path, magic, by_colab):
    text = f"get_ipython().run_cell_magic{(*magic, WORK)!r}\n"
    if by_colab:
        text = '"""\nAutomatically generated by Colab.\n"""\nfrom google.colab import files\n'
        text += "".join(f"# {line}\n" for line in [f"%%{' '.join(magic)}", *WORK.split("\n")])
    program = one(tmp_path, {"colab.py": text}, UNO).program
    assert load(program)().make_choice(None, [], None) == -1


def test_files_for_people_are_not_data(tmp_path):
    files = {"p.py": reading("name"), "README.md": "a", "testing.txt": "b", "rubric.yaml": "c"}
    assert one(tmp_path, files, UNO).program.data == {}


def test_a_loose_player_gets_only_the_files_that_it_names(tmp_path):
    files = {"AshPlayer.py": reading("'w.txt'").replace("Group1", "Ash"), "w.txt": "x", "z": "z"}
    files |= {"OakPlayer.py": reading("'grades.csv'").replace("Group1", "Oak"), "grades.csv": ""}
    ash, oak = (entry.submission.program for entry in gather(tmp_path, files, UNO).entries)
    assert (ash.data, oak.data) == ({"w.txt": b"x"}, {})
    assert collect_one(tmp_path / "class" / "AshPlayer.py", UNO).program.data == ash.data


def test_data_over_the_limit_is_never_a_crash_of_the_player(tmp_path):
    small = replace(UNO, data_kb=1)
    needed = one(tmp_path / "a", {"p.py": reading("'w.txt'"), "w.txt": "x" * 1025}, small)
    assert not needed.program
    assert "w.txt" in needed.problem and "1 KB" in needed.problem and "data_kb" in needed.problem
    spare = one(tmp_path / "b", {"p.py": reading("'w'"), "w": "x", "log": "x" * 1024}, small)
    assert list(spare.program.data) == ["w"]
    assert "such as log" in spare.repairs[0]


DRAFT = python().replace("-1", "0 / 0")
NOTEBOOKS = {
    "commands": ["%matplotlib inline\n!ls\nx = !pwd\nlen?\npip install uno", WORK],
    "a cell of shell": ["%%bash\nfor f in *; do echo $f; done", WORK],
    "a timed cell": [f"%%time\n{WORK}"],
    "a draft above": [DRAFT, WORK],
    "a broken draft above": [DRAFT.replace(":", "", 1), WORK],
    "a broken cell below": [WORK, "print(("],
    "charts": ["import absent.pyplot as plt", WORK, "plt.plot([1])\ndisplay(Group1Player())"],
    "a trial run": [WORK, "p = Group1Player()\nassert p.make_choice(1, 2, 3)\nwhile True: pass"],
    "it writes the file": [f"%%writefile Group1Player.py\n{WORK}", "1 / 0"],
    "a late future": ["import os", f"from __future__ import annotations\n{WORK}"],
}


def load(program):
    """The player's class, with a stand-in for the course's module."""
    (text,) = program.sources.values()
    scope = {"Player": object}
    exec("\n".join(x for x in text.split("\n") if not x.startswith("from uno")), scope)
    return scope["Group1Player"]


@pytest.mark.parametrize("cells", NOTEBOOKS.values(), ids=NOTEBOOKS)
def test_a_notebook_can_be_imported(tmp_path, cells):
    program = one(tmp_path, {"Untitled.ipynb": notebook(*cells)}, UNO).program
    assert load(program)().make_choice(None, [], None) == -1


def test_a_notebook_keeps_what_its_player_needs(tmp_path):
    player = python().replace("-1", "TABLE['a'] + bonus()")
    cells = ["TABLE = {}", "for k in 'a':\n    TABLE[k] = 1", player, "def bonus():\n    return 2"]
    files = {"n.ipynb": notebook(*cells, picture="A" * 300_000)}
    assert load(one(tmp_path, files, UNO).program)().make_choice(0, 0, 0) == 3


def answering(answer, member=""):
    return python().replace("-1", answer) + f"    {member}"


RULES = "RULES = []\ndef rule(f):\n    RULES.append(f)"
INDIRECT = {
    "a global copied into the class": ["W = 7", answering("self.W", "W = W")],
    "a global that a call sets": ["def f():\n    global W\n    W = 7", "f()", answering("W")],
    "a decorator's table": [RULES, "@rule\ndef seven(): return 7", answering("RULES[0]()")],
    "a subclass": ["class A: pass", "class B(A): w = 7", answering("A.__subclasses__()[0].w")],
    "a loop": [answering("self.w[0]", "w = []"), "for n in [7]:\n    Group1Player.w.append(n)"],
    "a call": [answering("self.w"), "def f():\n    setattr(Group1Player, 'w', 7)", "f()"],
    "a very long sum": [answering("7"), "total = 1" + " + 1" * 600],
}
TRIALS = [
    "import random\nGroup1Player.dice = random",
    "for n in [0]:\n    random.seed(n)\n    1 / n",
    "def trial():\n    Group1Player().make_choice(1 / 0)",
    "trial()",
]


@pytest.mark.parametrize("cells", INDIRECT.values(), ids=INDIRECT)
def test_a_notebook_keeps_what_reaches_its_player_indirectly(tmp_path, cells):
    program = one(tmp_path, {"n.ipynb": notebook(*cells, *TRIALS)}, UNO).program
    assert load(program)().make_choice(0, 0, 0) == 7


@pytest.mark.parametrize(
    "head",
    [
        "# In[1]:\n\nimport absent\nget_ipython().system('ls')\n\n# In[2]:\n",
        '"""Untitled.ipynb\n\nAutomatically generated by Colab.\n"""\n!pip install x\n',
        "# %%\n%load_ext autoreload\n# %%\n",
        "!ls\n",
        "%timeit 1 + 1\n",
    ],
)
def test_an_exported_notebook_can_be_imported_and_no_line_moves(tmp_path, head):
    submission = one(tmp_path, {"Group1Player.py": head + WORK}, UNO)
    assert load(submission.program)().make_choice(None, [], None) == -1
    assert submission.program.sources["Group1Player.py"].count("\n") == (head + WORK).count("\n")
    assert "was passed over" in submission.repairs[0]


def test_a_damaged_notebook_waits_for_a_person(tmp_path):
    submission = one(tmp_path, PYTHON_KIT | {"work.ipynb": notebook(WORK)[:-9]}, UNO)
    assert "work.ipynb cannot be read" in submission.problem


def test_loose_notebooks_are_teams(tmp_path):
    files = {f"{name}.ipynb": notebook(python_player(name)) for name in ("Ash", "Oak")}
    files["Oak.py"] = python_player("Oak")
    assert names(gather(tmp_path, files, UNO)) == ["Ash", "Oak"]


BESIDE_A_STARTER = {
    "a notebook": (PYTHON_KIT, "work.ipynb", notebook(WORK)),
    "a starter with one line written": (
        {"Group1Player.py": PYTHON_KIT["Group1Player.py"].replace("raise ", "return Color.RED #")},
        "work.ipynb",
        notebook(WORK),
    ),
    "another name": (PYTHON_KIT, "mine.py", python_player("Aces")),
    "a stock name": (PYTHON_KIT, "simple.py", python_player("Simple")),
    "a lower copy number": ({"Group1Player (2).py": PYTHON_KIT["Group1Player.py"]}, "a.py", WORK),
    "a folder called old": (PYTHON_KIT, "old/Group1Player.py", WORK),
    "saved as text": (PYTHON_KIT, "Group1Player.txt", WORK),
    "the other language": (JAVA_KIT, "Group1Player.py", WORK),
    "Java beside Python": (PYTHON_KIT, "Group1Player.java", java_player("Group1")),
    "Java outside src": (JAVA_KIT, "Group1Player.java", java_player("Group1")),
    "a syntax error": (JAVA_KIT, "AcesPlayer.java", java_player("Aces").replace("{", "", 1)),
    "another term's kit": (
        kit_texts("Group1", "java", RUBRIC.model_copy(update={"title": "Last year"})),
        "AcesPlayer.java",
        java_player("Aces"),
    ),
}


@pytest.mark.parametrize("kit, path, text", BESIDE_A_STARTER.values(), ids=BESIDE_A_STARTER)
def test_a_starter_never_beats_real_work(tmp_path, kit, path, text):
    submission = collect_one(write(tmp_path / "Group1", kit | {path: text}), UNO)
    assert submission.program and path not in submission.unused
    assert "TODO" not in "".join(submission.program.sources.values())


def test_a_starter_is_graded_when_there_is_nothing_else(tmp_path):
    assert one(tmp_path, JAVA_KIT, UNO).program.classes == {"player": "uno.players.Group1Player"}


def test_a_starter_is_not_graded_in_place_of_work_that_cannot_be_read(tmp_path):
    submission = one(tmp_path, JAVA_KIT | {"AcesPlayer.class": "x"}, UNO)
    assert "AcesPlayer.class is not source code" in submission.problem


@pytest.mark.parametrize(
    "old", ["CopyOfOak", "Copy_2_of_Oak", "OldOak", "Oak_old", "OakBackup", "Oak_old2", "Oakbak"]
)
def test_an_old_copy_is_set_aside(tmp_path, old):
    files = {f"upload/{name}_UnoPlayer.java": nifty(name) for name in ("Oak", old)}
    (entry,) = gather(tmp_path, files | {"b/x.txt": ""}, NIFTY).entries[1:]
    assert entry.submission.name == "Oak"
    assert f"rather than {old}_UnoPlayer" in entry.notes[0]


def test_a_copy_that_a_drive_named_is_set_aside(tmp_path):
    files = {"Copy of w.ipynb": notebook(WORK + "#"), "w.ipynb": notebook(WORK)}
    assert list(one(tmp_path, files, UNO).unused) == ["Copy of w.ipynb"]


def test_a_team_may_call_itself_old(tmp_path):
    files = {f"{name}_UnoPlayer.java": nifty(name) for name in ("OldSchool", "Oak")}
    assert "is ambiguous" in one(tmp_path, files, NIFTY).problem


def test_two_smart_robots_are_named_with_the_line_that_settles_it(tmp_path):
    robots = ("Random", "Predictable", "BoldSmart", "CalmSmart")
    files = {f"{r}Robot.java": f"class {r}Robot implements IRobot {{}}" for r in robots}
    problem = one(tmp_path, files, HEARTS).problem
    assert problem.startswith("The smart robot is ambiguous")
    assert "`player: smart=BoldSmartRobot`" in problem
    settled = one(tmp_path, files, HEARTS, Choice(("smart=BoldSmartRobot",)))
    assert settled.program.classes["smart"].endswith("BoldSmartRobot")


@pytest.mark.parametrize("folder", ["", "upload/"])
def test_no_plan_is_sought_where_the_rubric_has_none(tmp_path, folder):
    files = {f"{folder}Oak_UnoPlayer.java": nifty("Oak"), f"{folder}testCases.txt": "R1,G2"}
    intake = gather(tmp_path, files | {"Ash_UnoPlayer.java": nifty("Ash")}, NIFTY)
    oak = intake.entries[1].submission
    assert (intake.warnings, oak.repairs, oak.testing_plan) == ([], [], None)
    assert "plan" not in str([oak.unused, intake.unused])


def test_a_rubric_can_require_a_language(tmp_path):
    in_java = replace(UNO, required_language="java")
    problem = one(tmp_path / "a", JAVA_KIT | {"Group1Player.py": WORK}, in_java).problem
    assert "is written in Python, but this assignment must be written in Java" in problem
    allowed = one(tmp_path / "a", {}, in_java, Choice(("Group1Player.py",)))
    assert allowed.program.language == "python"
    both = one(tmp_path / "b", {"Group1Player.py": WORK, "P.java": java_player("P")}, in_java)
    assert both.program.language == "java"
    starter = one(tmp_path / "c", PYTHON_KIT, in_java)
    assert "must be written in Java" in starter.problem
