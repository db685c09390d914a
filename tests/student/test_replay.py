import io
import json

import pytest

from grader.cli.replay import replay
from grader.errors import InputError
from grader.report.pages import team_page
from grader.results import Fault, Run, Team, Tournament
from grader.student import past_checks
from grader.student.records import Wanted, find_record, frames_of
from tests.games.uno import buggy

pytestmark = pytest.mark.usefixtures("own_checks")


@pytest.fixture
def run():
    first, second = buggy.faults("color from top")
    faults = [Fault(code="no_player"), first]
    teams = [Team(name="Sample A", faults=faults, tournament_faults=[second]), Team(name="Clean")]
    played = {"one_on_one": Tournament(title="One on one", replays=[second.record])}
    return Run(seed=1, sandbox="local", teams=teams, tournaments=played)


def test_every_kind_of_file_gives_the_same_game(run, tmp_path):
    team = run.teams[0]
    record = team.tournament_faults[0].record
    run.save(tmp_path)
    (tmp_path / "page.html").write_text(team_page(run, team), encoding="utf-8")
    # This is how PowerShell saves what it redirects.
    (tmp_path / "check.json").write_text(team.model_dump_json(indent=1), encoding="utf-16")
    (tmp_path / "record.json").write_text(record.model_dump_json())
    for name, wanted in [
        ("", Wanted("sample a", 3)),
        ("results.json", Wanted("Sample A", 3)),
        ("results.json", Wanted(game=1)),
        ("page.html", Wanted(fault=3)),
        ("check.json", Wanted(fault=3)),
        ("record.json", Wanted()),
    ]:
        assert find_record(tmp_path / name, wanted).record == record
    assert find_record(tmp_path / "page.html", Wanted()).number == 2


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        (Wanted(), "--team NAME .*Sample A; or --game N"),
        (Wanted("Sampel A"), "Did you mean"),
        (Wanted("Clean"), "has no faults"),
        (Wanted("Sample A", 1), "did not happen in a game"),
        (Wanted("Sample A", 4), "has 3 faults"),
        (Wanted(game=2), "holds 1 tournament game"),
    ],
)
def test_asking_for_what_is_not_there(run, tmp_path, wanted, message):
    run.save(tmp_path)
    with pytest.raises(InputError, match=message):
        find_record(tmp_path, wanted)


@pytest.mark.parametrize(
    "damage",
    [
        {"shuffles": []},
        {"shuffles": [["Purple 7"] * 108]},
        {"players": ["alone"]},
        {"first": 99},
        {"offender": 99},
        {"moves": "many"},
        {"rules": {"calls": "psychic"}},
        {"game": "chess"},
        {"format": 2},
    ],
    ids=str,
)
def test_a_damaged_record_gets_a_clear_error(run, tmp_path, damage):
    record = run.teams[0].faults[1].record.model_dump() | damage
    (tmp_path / "record.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match=r"damaged|no game called|newer cardgrader"):
        frames_of(find_record(tmp_path / "record.json", Wanted()).record)


@pytest.mark.parametrize(
    "text", ["", "7", "{}", '{"teams": [', "<html></html>", "[" * 100_000], ids=len
)
def test_a_file_of_another_kind_is_refused(tmp_path, text):
    (tmp_path / "file").write_text(text)
    with pytest.raises(InputError, match="holds no recorded game"):
        find_record(tmp_path / "file", Wanted())


def test_a_pipe_gets_the_whole_of_the_last_check(run, capsys):
    with pytest.raises(InputError, match="no earlier check"):
        replay()
    past_checks.remember(run.model_copy(update={"teams": run.teams[:1]}))
    replay()
    text = capsys.readouterr().out
    steps = len(frames_of(run.teams[0].faults[1].record)[1])
    assert all(f"\n{step}/{steps}  " in text for step in range(1, steps + 1))
    assert "Hint:" in text


def test_at_a_terminal_it_steps_and_stops_at_the_end_of_input(run, tmp_path, capsys, monkeypatch):
    run.save(tmp_path)
    keys = io.StringIO("\nb\ne\n1\n")
    keys.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keys)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    replay(str(tmp_path), game_number=1)
    last = len(frames_of(run.tournaments["one_on_one"].replays[0])[1])
    lines = capsys.readouterr().out.splitlines()
    steps = [int(line.partition("/")[0]) for line in lines if f"/{last}  " in line]
    assert steps == [1, 2, 1, last, 1]
