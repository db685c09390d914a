"""The sample class, graded from an installed copy far from the checkout."""

import shutil
import subprocess
import sys
import venv

import pytest

from grader import compiled
from tests.marking.journey import mark_the_sample_class
from tests.support import ROOT, codes, quick_rubric, read_results

VERDICTS = {
    "SampleEager": {"illegal_wild_draw_four"},
    "SampleLastMinute": {"compile_error"},
    "SampleMixup": {"card_mismatch"},
    "SampleRainbow": {"bad_color"},
    "SampleShy": {"drew_with_playable_card", "illegal_wild_draw_four"},
    "SampleTracker": {"exception"},
    "SampleTypo": {"compile_error"},
}


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def install(requirement, folder):
    """Into a new environment that borrows only our dependencies, and returns its `grader`."""
    venv.create(folder)
    python = folder / "bin" / "python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", requirement)
    (packages,) = folder.glob("lib/*/site-packages")
    borrowed = [path for path in sys.path if path.endswith("-packages")]
    (packages / "dependencies.pth").write_text("\n".join(borrowed))
    assert str(folder) in call(python, "-c", "import grader; print(grader.__file__)", cwd=folder)
    return folder / "bin" / "grader"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The installed command, and the folder in which it graded the sample class."""
    tmp_path = tmp_path_factory.mktemp("demo")
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    command = install(next(tmp_path.glob("*.whl")), tmp_path / "env")
    is_compiled = "import grader.compiled as c; print(c.is_in_use())"
    said = call(command.with_name("python"), "-c", is_compiled, cwd=tmp_path)
    assert said.strip() == str(compiled.is_in_use())
    call(
        command, "demo", "--games", 2, "--jobs", 1, "--rubric", quick_rubric(tmp_path), cwd=tmp_path
    )
    return command, tmp_path / "reports" / "demo"


@pytest.mark.docker
def test_a_wheel_grades_the_sample_class_in_docker(demo):
    results = read_results(demo[1])
    teams = results["teams"]
    assert (results["sandbox"], len(teams)) == ("docker", 12)
    assert {name: codes(team) for name, team in teams.items() if team["faults"]} == VERDICTS
    assert teams["SampleCounter"]["score"] == teams["SampleLastMinute"]["score_without_main"] == 100
    flagged = [{pair["a"], pair["b"]} for pair in results["similarity"] if pair["flagged"]]
    assert flagged == [{"SampleBlocker", "SampleEcho"}]
    assert all(tournament["winner"] for tournament in results["tournaments"].values())


@pytest.mark.docker
@pytest.mark.browser
def test_two_markers_take_the_sample_class_from_the_first_page_to_the_gradebook(
    demo, browser, tmp_path
):
    shutil.copytree(demo[1], tmp_path / "run")
    mark_the_sample_class(demo[0], tmp_path / "run", browser)


def test_a_git_install_runs_with_neither_docker_nor_a_jdk_and_says_so(tmp_path):
    repository = tmp_path / "repository"
    shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".*", "reports", "tests"))
    git = "git", "-c", "user.name=Test", "-c", "user.email=test@example.com"
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        call(*git, *step, cwd=repository)
    command = install(f"git+{repository.as_uri()}", tmp_path / "env")
    # A JDK in one of the usual folders would be found, so the search is emptied.
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    (packages / "no_jdk.pth").write_text("import grader.runtime.jdk as j; j._USUAL_FOLDERS.clear()")
    bare = {"DOCKER_HOST": f"unix://{tmp_path}/none", "HOME": str(tmp_path), "PATH": ""}
    said = call(
        command,
        "demo",
        "--games",
        2,
        "--rubric",
        quick_rubric(tmp_path),
        "--out",
        "run",
        cwd=tmp_path,
        env=bare,
    )
    assert "local sandbox" in said and "Java teams were left out" in said
    teams = read_results(tmp_path / "run")["teams"].values()
    assert {(team["language"], team["status"]) for team in teams} == {
        ("java", "not_graded"),
        ("python", "graded"),
    }
