import json

import pytest

from grader.errors import InputError
from grader.report.public_names import (
    KEY_FILE,
    PublicNames,
    assign_pseudonyms,
    names_that_identify,
)
from grader.results import MissingTeam, Student, Team
from tests.report.sample_run import run_of

ZOE = Student(name="Zoë Ng-Marchbanks", username="zxm42", id="0090417", email="card.shark@x.edu")


@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("Zoe", ZOE),
        ("teamMARCHBANKS", ZOE),
        ("zng", ZOE),
        ("Ng_2", ZOE),
        ("zxm42", ZOE),
        ("s90417", ZOE),
        ("card.shark_x.edu", ZOE),
        ("JohnSmith", Student(name="smithjohn")),
        ("AlexBot", Student(name="Alexandra Quill")),
        ("王伟的队伍", Student(name="王伟")),
        ("j7", Student(username="J7")),
    ],
)
def test_a_team_named_after_a_member_is_found(name, member):
    assert names_that_identify(run_of(Team(name=name, members=[member]))) == [name]


@pytest.mark.parametrize("name", ["Group1", "WildThings", "Strong", "Group 42"])
def test_an_ordinary_name_is_kept(name):
    members = [ZOE, Student(name="A. Lee", id="1"), Student()]
    assert names_that_identify(run_of(Team(name=name, members=members))) == []


def test_a_student_of_another_team_counts_only_by_a_whole_name():
    teams = [Team(name=name) for name in ("zxm42", "GreenMachine", "green_pat")]
    missing = [MissingTeam(name="M", members=[ZOE, Student(name="Pat Green")])]
    assert names_that_identify(run_of(*teams, missing=missing)) == ["zxm42", "green_pat"]


def test_pseudonyms_never_run_out_and_outlast_a_change_of_class(tmp_path):
    teams = [f"T{number}" for number in range(1_000)]
    first = assign_pseudonyms(teams, ["amber otter"], tmp_path).pseudonyms
    assert len(set(first.values()) - {"Amber Otter"}) == 1_000
    second = assign_pseudonyms(["New", "T7"], [], tmp_path).pseudonyms
    assert second["T7"] == first["T7"]
    assert second["New"] not in first.values()


def test_names_in_a_sentence_are_replaced_whole_and_once():
    names = PublicNames({"A": "B", "B": "C", "A 1": "D"})
    assert names.within("A beat B, A 1 and AB.") == "B beat C, D and AB."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_edited_key_is_read_however_it_was_saved(tmp_path, encoding):
    key = {"format": 1, "pseudonyms": {"Zoë": "Café"}}
    (tmp_path / KEY_FILE).write_text(json.dumps(key, ensure_ascii=False), encoding=encoding)
    assert assign_pseudonyms(["Zoë"], [], tmp_path).of("Zoë") == "Café"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("{", "line 1 is not JSON"),
        ("[]", "damaged"),
        ('{"format": 1, "pseudonyms": {"A": 3}}', "damaged"),
        ('{"format": 1, "pseudonyms": {"A": "X", "B": " X"}}', "from another"),
        ('{"format": 1, "pseudonyms": {"A": "Real"}}', "from another"),
        ('{"format": 1, "pseudonyms": {"A": ""}}', "from another"),
        ('{"format": 2, "pseudonyms": {}}', "newer"),
    ],
)
def test_a_bad_key_is_refused_and_kept(tmp_path, text, complaint):
    (tmp_path / KEY_FILE).write_text(text)
    with pytest.raises(InputError, match=complaint):
        assign_pseudonyms(["A", "B"], ["A", "B", "Real"], tmp_path)
    assert (tmp_path / KEY_FILE).read_text() == text
