import json
import re
import tracemalloc
from collections import Counter
from dataclasses import replace
from math import factorial

import pandas
import pytest

from grader.errors import InputError
from grader.games import GAMES
from grader.games.columns import Columns
from grader.games.uno.notation import read_card
from grader.games.uno.table import UnoTable
from grader.intake import collect_one
from grader.runtime.player import Entrant
from grader.simulation import simulate, with_rules, write_page
from grader.simulation.lineup import seating
from grader.simulation.page import histogram
from grader.stats import wilson
from tests.games.plugin.support import edited
from tests.support import PLAYERS, ROOT, grader

PLAIN, SLOPPY = PLAYERS / "uno" / "PyPlain", PLAYERS / "uno" / "PyNoneNumber"


def tables(folder):
    return pandas.read_csv(folder / "games.csv"), pandas.read_csv(folder / "turns.csv")


@pytest.mark.parametrize("players", [2, 3, 4, 5, 10])
def test_everyone_sits_everywhere_equally(players):
    games = [seating(players, game) for game in range(min(factorial(players), 1000))]
    assert len(set(map(tuple, games))) == len(games)
    places = Counter(place for order in games for place in enumerate(order))
    assert set(places.values()) == {len(games) // players}
    neighbors = Counter((order[0], order[1]) for order in games)
    assert len(neighbors) == players * (players - 1)


def test_the_seed_alone_fixes_the_result(tmp_path):
    one, two = (simulate("uno", games=230, seed=5, jobs=n, csv=tmp_path / str(n)) for n in (1, 2))
    assert one == two != replace(simulate("uno", games=230, seed=6), seed=5)
    for name in ("games.csv", "turns.csv"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


@pytest.mark.parametrize("game", GAMES)
def test_the_csv_files_join_and_agree_with_the_summary(game, tmp_path):
    result = simulate(game, games=12, seed=1, csv=tmp_path)
    games, turns = tables(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["games.csv", "turns.csv"]
    assert list(games.game) == list(range(1, 13))
    assert list(turns.groupby("game").size()) == list(games.decisions)
    assert Counter(games.decisions) == result.lengths
    seats = turns.drop_duplicates(["game", "seat"])
    assert seats.groupby("player").won.sum().to_dict() == pytest.approx(result.wins)
    for number, seat in enumerate(result.by_seat, 1):
        assert games[f"won_{number}"].sum() == pytest.approx(seat.wins)
        assert (seat.low, seat.high) == wilson(seat.wins, 12)
        if game == "nifty-uno":
            assert games[f"points_{number}"].mean() == pytest.approx(seat.points)
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "simulator.md").read_text("utf-8")))
    assert {re.sub(r"_\d+$", "_N", name) for name in (*games, *turns)} <= documented


@pytest.mark.parametrize("rules", ["course", "nifty", "simple"])
def test_uno_rows_tell_the_game(rules, tmp_path):
    simulate(with_rules("uno", rules), games=20, seed=2, csv=tmp_path)
    games, turns = tables(tmp_path)
    assert turns.seat.max() == (3 if rules == "simple" else 4)
    assert list(turns.groupby("game").top.first()) == list(games.opening_card)
    plays = turns[turns.action == "play"]
    assert list(plays.groupby("game").player.last()) == list(games.winner)
    assert set(plays.groupby("game").hand_size.last()) == {1}
    for play in plays.itertuples():
        assert read_card(play.card) in map(read_card, play.hand.split("|"))
    assert set(turns[turns.action.isin(["draw", "pass"])].playable) == {0}


def test_memory_does_not_grow_with_the_games(tmp_path):
    def peak(games):
        tracemalloc.start()
        simulate("uno", ["first", "first"], games, seed=1, csv=tmp_path)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)  # The first run imports the game.
    assert peak(800) < 1.3 * peak(200)


def test_an_interrupted_run_keeps_the_older_files(tmp_path):
    def interrupt(games):
        raise KeyboardInterrupt

    (tmp_path / "games.csv").write_text("older")
    with pytest.raises(KeyboardInterrupt):
        simulate("uno", games=5, csv=tmp_path, progress=interrupt)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"games.csv": "older"}


def test_a_rules_file_changes_a_named_set(tmp_path):
    path = tmp_path / "rules.yaml"
    path.write_text("extends: simple\nturn_limit: 10\npenalty_costs_turn: yes\n")
    game = with_rules("uno", path)
    changes = {"turn_limit": 10, "penalty_costs_turn": True}
    assert game.rules == with_rules("uno", "simple").rules.model_copy(update=changes)
    result = simulate(game, games=10, seed=1)
    assert (result.no_winner, sum(result.wins.values()), result.rule_set) == (10, 0, None)
    path.write_text("rules:\n  must_play: false\n")
    assert not with_rules("uno", path).rules.must_play


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("must_pay: no", "rules.yaml:1: .*Did you mean `must_play`"),
        ("extends: simpel", "Did you mean `simple`"),
        ("format: 2", "format 1"),
        ("\nturn_limit: 0", "rules.yaml:2: `turn_limit`"),
    ],
)
def test_a_bad_rules_file_names_its_line(tmp_path, text, complaint):
    (tmp_path / "rules.yaml").write_text(text)
    with pytest.raises(InputError, match=complaint):
        with_rules("uno", tmp_path / "rules.yaml")


def test_a_fault_loses_and_the_rest_play_again(tmp_path):
    result = simulate("uno", [SLOPPY, PLAIN, "smart"], 30, seed=1, sandbox="local", csv=tmp_path)
    games, turns = tables(tmp_path)
    assert result.faults == {"PyNoneNumber": {"card_mismatch": games.faults.sum()}}
    assert sum(result.wins.values()) == 30
    assert set(games[games.faults > 0].winner) == {"PyPlain", "smart"}
    assert set(turns[turns.restarts == 1].player) == {"PyPlain", "smart"}


def test_the_data_stop_at_a_fault_however_far_the_game_was_hurried(tmp_path, monkeypatch):
    def data(folder):
        result = simulate("uno", [SLOPPY, PLAIN, PLAIN], 30, seed=1, sandbox="local", csv=folder)
        assert result.faults
        return [path.read_text() for path in sorted(folder.iterdir())]

    hurried = data(tmp_path / "hurried")
    monkeypatch.setattr(UnoTable, "skip_forced_moves", lambda table: False)
    assert hurried == data(tmp_path / "unhurried")


@pytest.mark.java
def test_a_table_that_cannot_shrink_gets_a_house_bot(tmp_path):
    sample = ROOT / "grader" / "games" / "nifty" / "samples" / "SamplePanic_UnoPlayer.java"
    players = [sample, "first", "first", "smart"]
    result = simulate("nifty-uno", players, 100, seed=1, sandbox="local", csv=tmp_path)
    _, turns = tables(tmp_path)
    assert set(turns[turns.restarts == 1].player) == {"House bot", "first", "smart"}
    assert not turns[turns.player == "House bot"].won.any()
    assert sum(result.wins.values()) + result.no_winner == 100


def test_a_players_name_stays_text(tmp_path):
    name = '=cmd("<script>x</script>"),'
    entrant = Entrant(name, collect_one(PLAIN, with_rules("uno").interface).program)
    result = simulate("uno", [entrant, entrant], 4, sandbox="local", csv=tmp_path)
    assert result.wins == {name: 4}
    assert set(tables(tmp_path)[0].winner) == {f"'{name}"}
    write_page(result, tmp_path / "page.html")
    assert "&lt;script&gt;x" in (tmp_path / "page.html").read_text("utf-8")


def test_a_player_that_keeps_exiting_stops_the_run(tmp_path):
    path = tmp_path / "LeavesPlayer.py"
    path.write_text(
        "import os, uno\nclass LeavesPlayer(uno.Player):\n"
        "    def make_choice(self, top, hand, color): os._exit(1)\n"
        "    def pick_color(self): os._exit(1)\n"
    )
    with pytest.raises(InputError, match="Leaves keeps hanging, exiting"):
        simulate("uno", [path, "random"], 100, seed=1, sandbox="local")


@pytest.mark.parametrize("games", [1, 300])
def test_the_histogram_holds_every_game(games):
    result = simulate("uno", games=games, seed=1)
    for bar in (bars := histogram(result)):
        inside = range(bar.shortest, bar.longest + 1)
        assert bar.games == sum(result.lengths.get(length, 0) for length in inside)
    assert sum(bar.games for bar in bars) == games


def test_the_command_prints_only_json(tmp_path):
    arguments = "simulate uno --players random,random,smart --games 30 --json --csv d --html p.html"
    printed = json.loads(grader(*arguments.split(), cwd=tmp_path).stdout)
    again = simulate("uno", ["random", "random", "smart"], 30, printed["seed"])
    assert (printed["games"], printed["wins"]) == (30, again.wins)
    assert set(printed["wins"]) == {"random", "smart"}
    assert (tmp_path / "p.html").is_file() and (tmp_path / "d" / "turns.csv").is_file()


def test_the_command_prints_rates_by_bot_and_seat():
    printed = grader("simulate", "uno", "--games", 40, "--seed", 3).stdout
    result = simulate("uno", games=40, seed=3)
    for rate in (*result.by_player, *result.by_seat):
        row = rf"{rate.name} +{rate.wins} +{rate.rate:.1%} +{rate.low:.1%} to {rate.high:.1%}"
        assert re.search(row, printed)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("unno", "Did you mean `uno`"),
        ("uno --players smrt,random", "Did you mean `smart`"),
        ("uno --players smart", "2 to 10 players, not 1"),
        ("uno --rules nifyt", "Did you mean `nifty`"),
        ("uno --players notes.txt,smart", "notes.txt cannot play"),
        ("uno --csv notes.txt", "Name another folder"),
        ("uno --html notes.txt", "is not a page"),
    ],
)
def test_bad_usage_is_explained(tmp_path, arguments, complaint):
    (tmp_path / "notes.txt").write_text("mine")
    done = grader("simulate", *arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.browser
def test_the_page_draws_bars_to_scale_on_a_phone(browser, tmp_path):
    result = simulate("uno", games=200, seed=1)
    write_page(result, tmp_path / "page.html")
    page = browser.new_page(viewport={"width": 375, "height": 700})
    page.goto((tmp_path / "page.html").as_uri())
    widths = [bar.bounding_box()["width"] for bar in page.locator(".bar b").all()]
    rates = [rate.rate for rate in (*result.by_player, *result.by_seat)]
    assert [width / widths[0] for width in widths] == pytest.approx(
        [rate / rates[0] for rate in rates], abs=0.02
    )
    assert page.locator(".lengths rect").count() == len(histogram(result))
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_game_without_columns_of_its_own_gets_general_ones(tmp_path, monkeypatch):
    game = with_rules("uno")
    monkeypatch.setattr(type(game), "columns", Columns())
    simulate(game, games=2, seed=1, csv=tmp_path)
    plays = tables(tmp_path)[1].dropna(subset="played")
    assert len(plays) >= 14
    assert all(play.played in play.legal.split("|") for play in plays.itertuples())


def test_partners_stay_together(tmp_path):
    edited(tmp_path, "table_sizes = (2, 3, 4)", "table_sizes, sides = (4,), 2")
    simulate(str(tmp_path), ["random", "highest"], games=12, seed=1, csv=tmp_path)
    games, _ = tables(tmp_path)
    assert set(games.player_1) == {"random", "highest"}
    assert list(games.player_1) == list(games.player_3) != list(games.player_2)


def test_a_rubric_gives_the_rules(tmp_path):
    (rubric := tmp_path / "course.yaml").write_text("extends: uno\nrules: {stacking: true}")
    printed = grader("simulate", "uno", "--rubric", rubric, "--games", 1, "--json").stdout
    assert json.loads(printed)["rules"]["stacking"]
    with pytest.raises(InputError, match="--rubric"):
        with_rules("uno", rubric)
