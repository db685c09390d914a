"""A game in a folder outside the package, from its rubric to its grades."""

import pickle
import shutil
import sys
from random import Random

import pytest

from grader.authoring.scaffold import new_game_files, title_from
from grader.errors import InputError
from grader.games import load_game
from grader.games.plugin import packing
from grader.games.plugin.bugs import GameBug
from grader.grading.keys import inputs_digest
from grader.rubric import dump_rubric, load_rubric
from grader.student.kit import write_kit
from grader.tournaments.matches import Tally
from grader.tournaments.standings import measured
from tests.games.plugin.support import PAIRS, TEMPLATE, edited
from tests.runtime.harness import arena, entrant
from tests.support import codes, grader, read_results


@pytest.mark.docker
def test_a_partnership_game_is_graded_in_both_languages(tmp_path):
    shutil.copytree(PAIRS, tmp_path / "pairs")
    (tmp_path / "course.yaml").write_text(
        "game: ./pairs\nfuzzing: {effort: 0.1}\ncategories: {play: 40, give: 30, offer: 30}\n"
        "tournaments: {multiplayer: null}\n"
    )
    options = ["pairs/samples", "--rubric", "course.yaml", "--out", "run", "--jobs", 1]
    done = grader("grade", *options, "--games", 8, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    results = read_results(tmp_path / "run")
    teams = results["teams"]
    assert teams["Bidder"]["score"] == teams["Modest"]["score"] == 100
    # Every game ends at its first offer, yet its play is tested, and its gifts lose nothing.
    careless = teams["Careless"]
    assert codes(careless) == {"bad_answer", "follow_the_sign"}
    earned = {name: category["earned"] for name, category in careless["categories"].items()}
    assert (earned["give"], earned["offer"]) == (30, 0)
    assert 10 < earned["play"] < 40
    revoke = next(fault for fault in careless["faults"] if fault["code"] == "follow_the_sign")
    assert "stand-in" in revoke["hint"]
    assert len(revoke["example"]["hand"]) <= 3 < revoke["shrunk_from"]

    one_on_one = results["tournaments"]["one_on_one"]
    assert {standing["games"] for standing in one_on_one["standings"]} == {16}
    assert one_on_one["head_to_head"]["Bidder"]["Careless"] == 8
    seated = one_on_one["replays"][0]["players"]
    assert seated[:2] == seated[2:]
    assert seated[0] != seated[1]

    elsewhere = {"GRADER_CACHE": str(tmp_path / "another computer")}
    replay = ["replay", tmp_path / "run" / "teams" / "Careless.html"]
    assert "--rubric" in grader(*replay, env=elsewhere).stderr
    replayed = grader(*replay, "--rubric", tmp_path / "course.yaml", env=elsewhere)
    assert "is trump" in replayed.stdout


def test_a_bug_in_the_game_leaves_the_team_not_graded(tmp_path):
    write_kit(new_game_files("Tiny Tricks", None), tmp_path)
    line = edited(tmp_path, "self.end(points=self.won)", "self.won[self.seats]  # here")
    done = grader("check", "samples/SampleLowPlayer.py", "--json", cwd=tmp_path)
    assert done.returncode == 3
    assert '"status": "not_graded"' in done.stdout
    assert f"game.py:{line}: IndexError" in done.stdout


def test_a_bug_in_one_match_leaves_no_stale_answer_for_the_next(tmp_path):
    edited(
        tmp_path, "self.end(points=self.won)", "self.end(points=self.won[: self.seats - 3 or 3])"
    )
    source = new_game_files("Tiny Tricks", None)["samples/SampleLowPlayer.py"].decode()
    teams = [entrant(name, source.replace("SampleLow", name)) for name in "ABC"]
    with arena("local") as table:
        table.rubric = load_rubric(tmp_path)
        with pytest.raises(GameBug):
            table.play(teams, {("A", "B"): 300})
        (result,) = table.play(teams, {("A", "B", "C"): 6})
    assert not result.faults and not result.restarted


def test_a_fault_is_no_way_out_of_a_negative_score(tmp_path):
    edited(tmp_path, "points=self.won", "points=[won - 50 for won in self.won]")
    source = new_game_files("Tiny Tricks", None)["samples/SampleLowPlayer.py"].decode()
    teams = [entrant(name, source.replace("SampleLow", name)) for name in "AB"]
    teams.append(entrant("C", "from tiny_tricks import Player\nclass CPlayer(Player): pass"))
    with arena("local") as table:
        table.rubric = load_rubric(tmp_path)
        (result,) = table.play(teams, {("A", "B", "C"): 6})
    scores = {team: measured(tally, "points_per_game") for team, tally in result.tallies.items()}
    assert scores["C"].value == -50 < min(scores["A"].value, scores["B"].value)


def test_an_interval_of_points_goes_below_zero_if_a_score_did():
    tally = Tally(games=2)
    tally.score(-90)
    tally.score(100)
    assert measured(tally, "points_per_game").low < 0


def test_editing_a_game_changes_its_keys_and_a_stray_file_does_not(tmp_path):
    def key():
        return inputs_digest(load_rubric(tmp_path))

    edited(tmp_path, text=f"{TEMPLATE}\nfrom . import scoring\nVALUES = 'values.csv'\n")
    for name in ("scoring.py", "values.csv"):
        (tmp_path / name).write_text("1")
    keys = [key()]
    (tmp_path / "solution.py").write_text("1")
    assert key() == keys[0]
    for name in ("scoring.py", "values.csv", "game.py"):
        with (tmp_path / name).open("a") as file:
            file.write("0")
        keys.append(key())
    assert len(set(keys)) == 4


def test_a_rubric_and_a_pickle_need_no_folder(tmp_path):
    shutil.copytree(PAIRS, tmp_path / "pairs")
    rubric = load_rubric(tmp_path / "pairs")
    assert [each.weight for each in rubric.categories.values()] == [27, 27, 26, 20]
    (tmp_path / "kit.yaml").write_text(text := dump_rubric(rubric))
    assert str(tmp_path) not in text
    shutil.rmtree(tmp_path / "pairs")
    game = rubric.make_game()
    record = game.new_table(4, 0, Random(0)).record(list("abcd"))
    others = [
        load_rubric(tmp_path / "kit.yaml").make_game(),
        pickle.loads(pickle.dumps(game)),
        load_game(record.game, record.rules),
    ]
    assert {other.fingerprint for other in others} == {game.fingerprint}


def test_a_submissions_rubric_runs_no_new_code(tmp_path):
    ran = tmp_path / "ran"
    edited(tmp_path, text=f"{TEMPLATE}\nopen({str(ran)!r}, 'w').close()\n")
    packed = f"game: tiny-tricks\ngame_source: {packing.pack(tmp_path / 'game.py')}"
    for text in ("game: .", "extends: ./game.py", packed):
        (tmp_path / "found.yaml").write_text(text)
        with pytest.raises(InputError, match="--rubric"):
            load_rubric(tmp_path / "found.yaml", trusted=False)
    with pytest.raises(InputError, match="no game called"):
        load_game(str(tmp_path))
    assert not ran.exists()
    load_rubric(tmp_path)
    assert load_rubric(tmp_path / "found.yaml", trusted=False).title == "Tiny Tricks"


def test_an_entry_point_names_an_installed_game(tmp_path, monkeypatch):
    edited(tmp_path / "tricks_package")
    (information := tmp_path / "tricks-1.dist-info").mkdir()
    (information / "METADATA").write_text("Name: tricks\nVersion: 1\n")
    (information / "entry_points.txt").write_text(
        "[cardgrader.games]\ntricks = tricks_package.game:TinyTricks\n"
        "broken = tricks_package.gone:X\n"
    )
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    (tmp_path / "course.yaml").write_text("game: tricks\nrules: {hand_size: 3}")
    assert load_rubric("tricks").game_source
    assert load_rubric(tmp_path / "course.yaml").make_game().rules.hand_size == 3
    with pytest.raises(InputError, match="cannot be loaded"):
        load_rubric("broken")


@pytest.mark.parametrize("start", ["crazy-eights", "gin-rummy"])
def test_a_copy_of_a_built_in_game_loads_and_has_its_new_name_throughout(tmp_path, start):
    files = new_game_files(title_from("mau-mau"), start)
    write_kit(files, tmp_path)
    assert load_rubric(tmp_path).make_game().interface.java_package == "maumau.players"
    samples = b"".join(data for path, data in files.items() if path.startswith("samples/"))
    assert b"from mau_mau import" in samples
    assert b"crazy" not in samples and b"rummy" not in samples


@pytest.mark.parametrize("name", ["random", "500", "", "class"])
def test_a_name_that_cannot_be_a_module_is_refused(name):
    with pytest.raises(InputError, match="cannot name a game"):
        title_from(name)
