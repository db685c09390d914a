import json

import pytest

from grader.cli.publish import publish
from grader.errors import InputError
from grader.report.pages import write_pages
from grader.report.public_names import KEY_FILE
from grader.results import Student, Team, Tournament
from tests.report.page_text import read_page
from tests.report.sample_run import run_of, sample_run, team, tournaments
from tests.support import grader


@pytest.fixture
def stored(tmp_path):
    sample_run().save(tmp_path / "run")
    return tmp_path / "run"


def published(run, folder, **options):
    """Everything in the site's folder, as one text."""
    run.save(folder / "run")
    publish(folder / "run", folder / "site", **options)
    return "".join(path.read_text(encoding="utf-8") for path in (folder / "site").rglob("*"))


def test_the_command_warns_first_then_publishes(stored, tmp_path):
    before = (stored / "results.json").read_bytes()
    done = grader("publish", stored, "--out", tmp_path / "site")
    assert done.returncode == 0
    assert "SampleLocked" in done.stderr.splitlines()[0]
    assert (stored / "results.json").read_bytes() == before
    text = read_page(tmp_path / "site" / "index.html").text
    for fact in (
        "Multiplayer champion ★ SamplePlain",
        "One-on-one champion ★ SampleAce",
        "Stage one",
        "The final",
        "281 400 70.2% 65.6% to 74.5%",
        "within luck",
        "1 SampleAce 64 77",
    ):
        assert fact in text


def test_the_site_is_the_same_with_every_private_fact_erased(tmp_path):
    """So no grade, source, student, printed output or similarity result can be in it."""
    full = sample_run()
    for tournament in full.tournaments.values():
        tournament.replays.append(full.teams[1].faults[0].record.model_copy(update={"fault": "x"}))
        for stage in tournament.stages:
            stage.standings[-1].faults = 77
    bare = run_of(seed=0, created="", tournaments=sample_run().tournaments)
    for tournament in bare.tournaments.values():
        tournament.absent = {}
    assert published(full, tmp_path / "full") == published(bare, tmp_path / "bare")


def test_no_private_word_is_in_the_site(tmp_path):
    site = published(sample_run(), tmp_path)
    for private in (
        *("69.37", "94.19", "87.65", "_marker", "makeChoice", "thinking it over", "0.9731"),
        *("Quillfeather", "Marchbanks", "bmarch2", "004417", "example.edu", "Underbough"),
        *("SampleBroken", "SampleLocked", "compile", "similar", "918273645"),
    ):
        assert private not in site


def test_pseudonyms_replace_every_name_and_the_key_stays_with_the_run(tmp_path):
    run = sample_run()
    run.tournaments["one_on_one"].stages[0].note = "SampleAce beat Sample Slip in a play-off."
    site = published(run, tmp_path, pseudonyms=True)
    key = json.loads((tmp_path / "run" / KEY_FILE).read_text())["pseudonyms"]
    assert "Sample" not in site
    assert f"{key['SampleAce']} beat {key['Sample Slip']} in a play-off." in site
    assert published(run, tmp_path, pseudonyms=True) == site


def test_a_team_named_after_a_student_is_replaced_unasked(tmp_path, capsys):
    teams = [team("bmarch2", members=[Student(username="bmarch2")]), team("Group2")]
    site = published(run_of(*teams, tournaments=tournaments(["bmarch2", "Group2"])), tmp_path)
    assert "bmarch2" not in site
    assert "Group2" in site
    said = capsys.readouterr()
    assert "may name a student: bmarch2." in said.out
    assert "unchecked: Group2." in said.err


def test_a_team_that_left_after_the_results_were_frozen_is_still_checked(tmp_path, capsys):
    played = tournaments(["bmarch2", "Quill", "Group2"])
    published(
        run_of(team("Quill", members=[Student(name="Ada Quill")]), tournaments=played), tmp_path
    )
    capsys.readouterr()
    renamed = team("Group1", members=[Student(username="bmarch2")])
    site = published(run_of(renamed, tournaments=played), tmp_path)
    assert "bmarch2" not in site
    assert "Quill" not in site
    assert "unchecked: Group2." in capsys.readouterr().err


def test_a_damaged_game_is_left_out_with_a_warning(tmp_path, capsys):
    run = sample_run()
    run.tournaments["multiplayer"].replays[0].shuffles = []
    published(run, tmp_path)
    assert len(json.loads(read_page(tmp_path / "site" / "index.html").data["replays"])) == 1
    assert "Multiplayer is damaged" in capsys.readouterr().err


@pytest.mark.parametrize("out", ["run", "run/../run", ".", "run/teams", "run/results.json"])
def test_the_site_never_goes_beside_private_files(stored, tmp_path, out):
    write_pages(sample_run(), stored)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(InputError, match="--out"):
        publish(stored / "results.json", tmp_path / out)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_other_peoples_files_are_left_alone(stored, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "CNAME").write_text("cards.example")
    (site / "index.html").write_text("My home page")
    with pytest.raises(InputError, match="would be lost"):
        publish(stored, site)
    (site / "index.html").rename(site / "home.html")
    publish(stored, site)
    assert sorted(path.name for path in site.iterdir()) == ["CNAME", "home.html", "index.html"]


def test_a_champion_by_forfeit_is_published_under_its_pseudonym(tmp_path):
    walkover = Tournament(title="Multiplayer", winner="Group1", note="Every other team forfeited.")
    site = published(run_of(tournaments={"multiplayer": walkover}), tmp_path, pseudonyms=True)
    assert walkover.note in site
    assert "Group1" not in site


def test_a_run_without_tournaments_is_refused(tmp_path):
    with pytest.raises(InputError, match="no tournament results"):
        published(run_of(Team(name="A")), tmp_path)
    assert not (tmp_path / "site").exists()
