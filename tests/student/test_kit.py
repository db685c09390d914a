import io
import json
import shutil
import zipfile
from xml.etree import ElementTree

import pytest

from grader.checks.similarity import Sources, find_similar
from grader.errors import GraderError, InputError
from grader.games import load_game
from grader.rubric import load_rubric
from grader.runtime import jdk
from grader.student import api_jar, kit
from grader.student.kit import kit_files, starter_code, team_name, write_kit
from grader.student.rubric_file import found_rubric
from tests.support import quick_rubric

UNO = load_game("uno").interface


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Group7", "Group7"),
        ("group 7", "Group7"),
        ("Group7Player.java", "Group7"),
        ("../wild_cards", "WildCards"),
        ("Équipe Zoë", "EquipeZoe"),
        ("7up", "Team7up"),
        ("con", "TeamCon"),
        ("class", "Class"),
    ],
)
def test_a_name_becomes_the_start_of_a_class_name(typed, name):
    assert team_name(typed, UNO) == name


@pytest.mark.parametrize("typed", ["", "!!!", "Player", "x" * 41, "七"])
def test_a_name_with_nothing_usable_is_refused(typed):
    with pytest.raises(InputError, match="such as Group7"):
        team_name(typed, UNO)


def test_nothing_is_overwritten_and_nothing_is_added_beside_it(tmp_path):
    (tmp_path / "Group7Player.py").write_text("a week's work")
    with pytest.raises(InputError, match=r"Group7Player\.py already exists"):
        write_kit(kit_files("Group7", "python", load_rubric("uno")), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a week's work"]
    with pytest.raises(InputError, match="already exists"):
        write_kit({"a.txt": b""}, tmp_path / "Group7Player.py")


def test_a_failed_write_leaves_no_half_kit(tmp_path, monkeypatch):
    def write(path, data):
        if path.name == "b":
            raise GraderError("disk full")
        path.write_bytes(data)

    monkeypatch.setattr(kit, "write_atomically", write)
    with pytest.raises(GraderError):
        write_kit({"a": b"", "b": b""}, tmp_path)
    assert not list(tmp_path.iterdir())


def test_without_a_jdk_it_says_how_to_get_one(monkeypatch):
    def missing():
        raise jdk.NoJdk

    monkeypatch.setattr(api_jar, "find_jdk", missing)
    with pytest.raises(GraderError, match="JAVA_HOME"):
        kit_files("Group7", "java", load_rubric("uno"))


@pytest.mark.java
def test_the_editors_files_are_well_formed_and_name_the_jar():
    files = kit_files("Group7", "java", load_rubric("uno"))
    for name in (".project", ".classpath", ".idea/modules.xml", "Group7.iml"):
        assert len(ElementTree.fromstring(files[name]))
    assert b"lib/uno.jar" in files[".classpath"]
    assert b"lib/uno.jar" in files["Group7.iml"]
    settings = json.loads(files[".vscode/settings.json"])
    assert settings["java.project.referencedLibraries"] == ["lib/uno.jar", "lib/junit.jar"]


def test_the_kit_follows_the_rubric(tmp_path):
    changes = "rules: {calls: course_engine}\ncategories: {testing_plan: null}\n"
    files = kit_files("Group7", "python", load_rubric(quick_rubric(tmp_path, changes)))
    assert "testing.txt" not in files
    assert b"testing.txt" not in files["README.md"]
    assert b"`index` is our own" in files["Group7Player.py"]


@pytest.mark.parametrize("game", ["uno", "nifty-uno", "hearts"])
def test_teams_that_hand_in_the_kit_untouched_are_not_alike(game, monkeypatch):
    monkeypatch.setattr(kit, "_libraries", lambda *_: {})
    rubric = load_rubric(game)
    for language in rubric.make_game().interface.languages:
        teams = {}
        for name in ("Alder", "Birch"):
            files = kit_files(name, language, rubric)
            to_write = {path: data.decode() for path, data in files.items()}
            to_write = {path: text for path, text in to_write.items() if "TODO" in text}
            to_write.pop("README.md", None)
            teams[name] = Sources(language, to_write)
        assert find_similar(teams, {}, [], rubric.similarity)
        assert find_similar(teams, {}, starter_code(rubric), rubric.similarity) == []


@pytest.mark.parametrize("named", ["${config_loc}/quiet.xml", "quiet.xml", "./quiet.xml"])
def test_the_rubric_travels_whole_and_without_the_instructors_paths(tmp_path, named):
    course = tmp_path / "instructor"
    course.mkdir()
    (course / "course.xml").write_text(f'<property value="{named}"/>')
    (course / "quiet.xml").write_text("<suppressions/>")
    more = "style: {checkstyle: course.xml}\ndeadline: {due: 2026-03-06 23:59, zone: UTC}\n"
    rubric = load_rubric(quick_rubric(course, more))
    files = kit_files("Group7", "python", rubric)
    assert not any(tmp_path.name.encode() in data for data in files.values())
    write_kit(files, tmp_path / "kit")
    upload = shutil.make_archive(tmp_path / "upload", "zip", tmp_path, "kit")
    shutil.rmtree(course)
    for path in (tmp_path / "kit" / "Group7Player.py", tmp_path / upload):
        with found_rubric(None, path) as (found, _):
            assert (found.style.checkstyle.parent / "quiet.xml").read_text() == "<suppressions/>"
            elsewhere = {"style": {"checkstyle"}}
            assert found.model_dump(exclude=elsewhere) == rubric.model_dump(exclude=elsewhere)


@pytest.mark.parametrize("folder", ["${samedir}/..", "..", "ABSOLUTE"])
def test_a_checkstyle_file_that_cannot_travel_is_refused(tmp_path, folder):
    course = tmp_path / "instructor"
    course.mkdir()
    folder = folder.replace("ABSOLUTE", str(tmp_path))
    (course / "course.xml").write_text(f'<property value="{folder}/quiet.xml"/>')
    (tmp_path / "quiet.xml").write_text("<suppressions/>")
    rubric = load_rubric(quick_rubric(course, "style: {checkstyle: course.xml}"))
    with pytest.raises(InputError, match=r"quiet\.xml, which is outside its folder"):
        kit_files("Group7", "python", rubric)


def test_where_the_rubric_is_looked_for(tmp_path, monkeypatch):
    def title(chosen, path):
        with found_rubric(chosen, tmp_path / path) as (rubric, _):
            return rubric.title

    for folder in ("downloads/kit/src/uno", "here", "bare"):
        (tmp_path / folder).mkdir(parents=True)
    for folder in ("downloads/kit", "here"):
        (tmp_path / folder / "rubric.yaml").write_text(f"extends: uno\ntitle: {folder}")
    monkeypatch.chdir(tmp_path / "here")
    for path in ("downloads", "downloads/kit", "downloads/kit/src/uno/A.java"):
        assert title(None, path) == "downloads/kit"
    assert title(None, "bare") == "here"
    assert title("uno", "downloads/kit") == "Uno"
    monkeypatch.chdir(tmp_path / "bare")
    assert title(None, "bare") == "Uno"


@pytest.mark.java
def test_a_projects_kit_says_what_is_measured_and_has_the_real_log4j():
    for name, is_project in (("hearts", False), ("hearts-project", True)):
        files = kit_files("Group7", "java", load_rubric(name))
        classes = zipfile.ZipFile(io.BytesIO(files["lib/hearts.jar"])).namelist()
        assert "hearts/util/Card.class" in classes
        assert ("org/apache/log4j/Hierarchy.class" in classes) == is_project
        assert (b"INFO - Dealer is Jenny (2)" in files["README.md"]) == is_project
