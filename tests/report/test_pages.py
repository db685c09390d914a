import json
from pathlib import PureWindowsPath
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from pydantic import BaseModel

from grader.cli.summary import show_summary
from grader.report import class_view, similarity_view, terminal, wording
from grader.report.heat_map import SHADES, HeatMap
from grader.report.pages import write_pages
from grader.report.public_names import PublicNames
from grader.report.site import write_site
from grader.results import Category, Run, SimilarPair, Team, Tournament
from grader.text import listed, points
from tests.report.page_text import read_page
from tests.report.sample_run import run_of, sample_run, team, tournaments

MARKUP = "</script></title><x-evil>\"' x-evil=1 {{7*7}} `<x-evil>`\u202e"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    written = tmp_path_factory.mktemp("run")
    write_pages(sample_run(), written)
    return written


def test_every_link_leads_somewhere_in_the_folder(folder):
    pages = {path: read_page(path) for path in folder.rglob("*.html")}
    assert len(pages) == 3 + 5
    for path, page in pages.items():
        assert len(set(page.values("id"))) == len(page.values("id"))
        for link in page.values("href") + page.values("src"):
            file, _, anchor = link.partition("#")
            if not link.startswith("data:"):
                target = pages[path.parent / unquote(file) if file else path]
                assert not anchor or anchor in target.values("id")


def test_the_index_lists_what_needs_a_decision(folder):
    text = read_page(folder / "index.html").text
    for fact in (
        "SampleLocked: The zip is encrypted.",
        "SampleAbsent (Cy Underbough) handed nothing in",
        "Two members of one team both submitted.",
        "Its digest is now 0123456789ab.",
        "the score would be 87.65",
        "given for SamplePlain",
        "More than one submission from Sample Slip",
        "syllabus.pdf: it belongs to no attempt",
        "Practice.java: a practice opponent",
        "2 days late",
        "within luck",
        "1 SampleAce 64 77",
    ):
        assert fact in text


def test_pages_await_only_the_marks_that_an_export_would(tmp_path):
    practice, unread = team("Practice"), team("Unread")
    practice.categories["demo"] = Category(earned=None, possible=0, kind="manual")
    unread.categories["testing_plan"].earned = None
    write_pages(run_of(practice, unread), tmp_path)
    index = read_page(tmp_path / "index.html").text
    assert "given for Unread." in index
    assert "1 estimated mark to confirm" in index
    assert "still to come" not in read_page(tmp_path / "teams/Practice.html").text


def test_plans_stand_beside_their_marks(folder):
    text = read_page(folder / "testing-plans.html").text
    assert text.count("7 / 10 provisional") == 3
    assert "The plan of Sample Slip." in text


def test_pairs_are_ranked_and_exactly_the_matches_are_marked():
    closest, other = similarity_view.comparisons(sample_run())
    assert [sorted(side[0].passages) for side in closest.sides] == [[5, 6, 7, 8], [6, 7, 8, 9]]
    assert [file.path for file in other.sides[1]] == ["O.py"]


def test_a_ring_of_copies_is_listed_whole_but_not_all_laid_out():
    pairs = [SimilarPair(a="A", b=f"B{n}", score=0.9, flagged=True) for n in range(150)]
    found = similarity_view.comparisons(run_of(similarity=pairs))
    assert [bool(each.sides) for each in found] == [True] * 100 + [False] * 50


def test_the_distribution_leaves_out_ungraded_teams_and_keeps_full_marks():
    scores = [0, 9.99, 10, 70, 100, 104, None]
    found = class_view.distribution(run_of(*(Team(name="T", score=score) for score in scores)))
    assert [each.teams for each in found.bins] == [2, 1, 0, 0, 0, 0, 0, 1, 0, 2]
    assert found.median == 40


def test_a_team_counts_once_toward_a_common_mistake():
    found = class_view.common_faults(sample_run())
    assert [mistake.teams for mistake in found] == [["SampleBroken"], *[["Sample Slip"]] * 2]


@pytest.mark.parametrize(
    ("wins", "shade"), [(0, 0), (47, 3), (48, 4), (52, 4), (53, 5), (80, 7), (100, 8)]
)
def test_the_two_squares_of_a_pair_mirror_each_other(wins, shade):
    pair = HeatMap(["a", "b"], [[0, wins], [100 - wins, 0]])
    assert (pair.shade(0, 1), pair.shade(1, 0), pair.shade(0, 0)) == (shade, 8 - shade, len(SHADES))


def test_the_two_figures_of_a_pair_add_up_to_100():
    pair = HeatMap(["a", "b"], [[0, 23], [17, 0]])
    assert (round(pair.percent(0, 1)), round(pair.percent(1, 0))) == (58, 42)


def test_only_our_own_pages_of_former_teams_are_removed(tmp_path):
    write_pages(run_of(team("Stays"), team("Left")), tmp_path)
    (tmp_path / "teams" / "notes.html").write_text("<p>The instructor's own.</p>")
    write_pages(run_of(team("Stays")), tmp_path)
    assert {path.name for path in (tmp_path / "teams").iterdir()} == {"Stays.html", "notes.html"}


def test_tournaments_alone_show_no_scores(tmp_path):
    names = ["A", "B", "C"]
    run = run_of(*(Team(name=n) for n in names), graded=False, tournaments=tournaments(names))
    forfeit = run.tournaments["one_on_one"].stages[0].standings[-1]
    forfeit.forfeited, forfeit.games = True, 0
    write_pages(run, tmp_path)
    for page in ("index.html", "teams/C.html"):
        text = read_page(tmp_path / page).text
        assert "forfeited" in text
        assert "score" not in text.lower()
        assert "graded" not in text.lower()


@pytest.mark.parametrize(
    "run",
    [
        run_of(),
        run_of(Team(name="A", status="not_graded")),
        run_of(Team(name="A", score=0, possible=0), tournaments={"x": Tournament(title="X")}),
    ],
)
def test_a_run_with_little_in_it_still_reads_well(run, tmp_path):
    write_pages(run, tmp_path)
    texts = [read_page(path).text for path in tmp_path.rglob("*.html")]
    assert len(texts) == 3 + len(run.teams)
    assert not any("None" in text.replace("None found", "") for text in texts)


def test_three_hundred_teams_make_an_index_of_modest_size(tmp_path):
    names = [f"Sample{number}" for number in range(300)]
    teams = [team(name, sources={}) for name in names]
    write_pages(run_of(*teams, tournaments=tournaments(names, replays=False)), tmp_path)
    assert len(list((tmp_path / "teams").iterdir())) == 300
    assert (tmp_path / "index.html").stat().st_size < 1_500_000


def with_markup(value, field=""):
    """A copy with markup in every text but the names of cards and the fixed vocabularies."""
    fixed = ("game", "rules", "sandbox", "status", "kind", "measure", "top", "hand", "shuffles")
    if field in fixed or field == "state":
        return value
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: with_markup(each, name) for name, each in value})
    if isinstance(value, dict):
        return {with_markup(key): with_markup(each) for key, each in value.items()}
    if isinstance(value, list):
        return [with_markup(each) for each in value]
    return value + MARKUP if isinstance(value, str) else value


def test_text_stays_text_on_every_page(tmp_path):
    run = Run.model_validate(with_markup(sample_run()).model_dump())
    write_pages(run, tmp_path)
    assert write_site(run, PublicNames({}), tmp_path / "site") == []
    paths = list(tmp_path.rglob("*.html"))
    assert len(paths) == 3 + 5 + 1
    for path in paths:
        page = read_page(path)
        assert "<x-evil>" in page.text
        assert "\u202e" not in page.text
        assert not any(tag == "x-evil" or "x-evil" in found for tag, found in page.tags)
        for data in page.data.keys() & {"records", "replays"}:
            assert isinstance(json.loads(page.data[data]), list)


@pytest.mark.parametrize(
    ("value", "shown"), [(0, "0"), (100, "100"), (46.2, "46.2"), (99.99, "99.99"), (-0.001, "0")]
)
def test_points_lose_only_their_trailing_zeros(value, shown):
    assert points(value) == shown


def test_a_column_of_scores_rounds_as_the_teams_page_does(tmp_path, capsys):
    assert wording.aligned_points(7.125) == points(7.125) == "7.13"
    show_summary(run_of(Team(name="Nearly", score=99.96)), tmp_path)
    assert "99.96" in capsys.readouterr().out


def test_the_command_to_mark_is_quoted_for_the_system(monkeypatch, capsys):
    waiting = Team(name="A", score=0, categories={"demo": Category(earned=None, possible=5)})
    monkeypatch.setattr(terminal, "sys", SimpleNamespace(platform="win32"))
    show_summary(run_of(waiting), PureWindowsPath("reports/uno"))
    assert "grader mark reports\\uno\n" in capsys.readouterr().out


def test_a_long_list_of_names_is_cut_and_counted():
    assert listed(list("abcdefghijkl")).endswith("k, l")
    assert listed(list("abcdefghijklmn")).endswith("k, l and 2 more")


def test_ordinals():
    shown = " ".join(map(wording.ordinal, (1, 2, 3, 4, 11, 12, 13, 21, 112)))
    assert shown == "1st 2nd 3rd 4th 11th 12th 13th 21st 112th"
