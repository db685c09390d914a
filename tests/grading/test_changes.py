"""What people decided is stored as facts, and not only in words."""

import json

import pytest

from grader.checks.legality import Verdict
from grader.grading.changes import list_changes
from grader.grading.facts import Entered, Facts, Findings, PlayedTournament, TeamFacts
from grader.grading.marks import TeamMarks, fault_key
from grader.grading.scoring import grade_run
from grader.report.pages import team_page
from grader.results import Fault, Part, Place, PlanReview, Run, Team, Tournament
from grader.rubric import load_rubric

RUBRIC = load_rubric()
FUZZED, PLAYED = (
    Fault(code="exception", title="Threw", parts={"a": 1}, trace=[Place(file="A.py", line=line)])
    for line in (1, 2)
)
WAIVER = frozenset([fault_key(FUZZED)])
WAIVED_TAG = '<span class="tag good">waived</span>'


def facts_of(plan=0.6, rubric=RUBRIC, **entered):
    parts = [Part(id="a", category="make_choice", title="", share=1, tried=2, failed=1)]
    found = Findings(verdict=Verdict(parts=parts, faults=[FUZZED]), plan=PlanReview(fraction=plan))
    played = PlayedTournament(
        result=Tournament(title="T"),
        settings="",
        entrants={"Ann": Entered(id="1", program="", **entered)},
    )
    return Facts(
        rubric=rubric,
        run=Run(seed=1, sandbox="local", teams=[], rubric_digest=rubric.model_dump_json()),
        teams=[TeamFacts(id="1", team=Team(name="Ann", digest=str(plan)), findings=found)],
        tournaments={"one_on_one": played},
    )


def graded(facts=None, **marks):
    return grade_run(facts or facts_of(), {"Ann": TeamMarks(**marks)})


def in_words_alone(run):
    """As earlier releases stored it."""
    stored = json.loads(run.model_dump_json())
    (team,) = stored["teams"]
    team["override"] = {key: team["override"][key] for key in ("comment", "changes", "stale")}
    for fault in team["faults"] + team["tournament_faults"]:
        del fault["waived"]
    return Run.model_validate(stored)


def test_a_fault_is_not_shown_as_waived_for_sharing_a_title():
    run = graded(facts_of(faults=[PLAYED]), waived=WAIVER)
    assert team_page(run, run.teams[0]).count(WAIVED_TAG) == 1


@pytest.mark.parametrize("total", [None, 77.5])
def test_an_earlier_releases_words_give_the_same_facts(total):
    marks = {"testing_plan": 6, "style": 2.5, "pick_color": 0}
    run = graded(
        categories=marks,
        category_changes={"make_choice": [{"reason": "Slow", "points": -1}]},
        total=total,
        waived=WAIVER,
        decisions=["Attempt chosen: 1"],
    )
    assert (run.teams[0].override.marks, run.teams[0].override.total) == (marks, total)
    assert in_words_alone(run) == run


@pytest.mark.parametrize("stored", [in_words_alone, lambda run: run])
def test_a_change_is_put_down_to_its_true_cause(stored):
    given = {"categories": {"testing_plan": 6.333}}
    before = stored(graded(**given))
    for marks in ({"categories": {"testing_plan": 7}}, {"total": 1}, {"waived": WAIVER}):
        (line,) = list_changes(before, graded(**given | marks))
        assert line.endswith("because the marks that you gave changed.")
    rubric = RUBRIC.model_copy(deep=True)
    for key, change in (("testing_plan", {"title": "Tests"}), ("make_choice", {"weight": 40})):
        rubric.categories[key] = rubric.categories[key].model_copy(update=change)
    (line,) = list_changes(before, graded(facts_of(0.2, rubric), **given))
    assert line.endswith("because its submission changed and the rubric changed.")


def test_each_team_that_is_gone_is_listed_though_two_handed_in_the_same():
    before, after = (
        Run(seed=1, sandbox="local", teams=[Team(name=n, digest="same", score=5) for n in names])
        for names in (["Ann", "Bob"], [])
    )
    assert list_changes(before, after) == [
        f"{name}: no longer has a grade; was 5." for name in ("Ann", "Bob")
    ]


def test_tournaments_alone_note_a_restart_once_however_often_they_are_read():
    facts = facts_of(restarted=True)
    facts.run.graded = False
    assert [len(grade_run(facts).teams[0].notes) for _ in range(2)] == [1, 1]
