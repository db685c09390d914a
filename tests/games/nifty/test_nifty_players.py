import json
import shutil
import subprocess
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from grader.checks.legality import judge
from grader.games.base import OVER
from grader.games.nifty import exam
from grader.games.uno.cards import NAME, RANK, WILD, names
from grader.intake import collect_one
from grader.rubric import load_rubric
from grader.runtime.batching import Block, play_blocks
from grader.runtime.player import Entrant, Lane, Player
from grader.runtime.sandbox_kinds import make_sandbox
from grader.tournaments.matches import Match
from grader.tournaments.playing import play_matches
from tests.support import grader

pytestmark = pytest.mark.java

FIXTURES = Path(__file__).parent / "fixtures"
SAMPLES = load_rubric("nifty-uno").make_game().samples
API = SAMPLES.parent / "java"
RUBRIC = load_rubric("nifty-uno")
QUICK = RUBRIC.model_copy(update={"fuzzing": RUBRIC.fuzzing.model_copy(update={"effort": 0.1})})
QUICK_YAML = "extends: nifty-uno\nfuzzing: {effort: 0.1}\n"
GAME = RUBRIC.make_game()
SHORT = {"Skip": "S", "Reverse": "R", "Draw Two": "+2", "Wild": "W", "Wild Draw Four": "W4"}


@pytest.fixture(scope="module")
def sandbox():
    local = make_sandbox("local", RUBRIC.limits)
    local.prepare(print)
    return local


def entrant(path):
    return Entrant(path.name, collect_one(path, GAME.interface).program)


def write_player(folder, name, play="", call="return Color.RED;", head="package uno;"):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}_UnoPlayer.java"
    path.write_text(f"""{head}
import java.util.*;
public class {name}_UnoPlayer implements UnoPlayer {{
    public int play(List<Card> hand, Card upCard, Color calledColor, GameState state) {{
        {play}
        for (Card card : hand) if (card.canPlayOn(upCard, calledColor)) return hand.indexOf(card);
        return -1;
    }}
    public Color callColor(List<Card> hand) {{ {call} }}
}}""")
    return path


def expected_print(table, calls):
    def short(name):
        face = name.partition(" ")[2]
        return SHORT.get(name) or name[0] + SHORT.get(face, face)

    def listed(values):
        return f"[{', '.join(map(str, values))}]"

    state, hand = table.state(), names(table.hands[table.turn])
    words = [calls, listed(map(short, hand)), listed(map(short, state.played))]
    if not table.picking:
        called = table.example().color.upper() if RANK[table.top] >= WILD else "NONE"
        colors = [color.upper() if color else "null" for color in state.called_colors]
        words += [short(NAME[table.top]), called]
        words += map(listed, (state.cards_held, state.scores, colors))
    return " ".join(map(str, words))


def test_a_new_player_is_told_the_truth_in_every_game_whatever_it_spoils(sandbox):
    player = Player(sandbox, GAME, entrant(FIXTURES / "Witness_UnoPlayer.java"))
    checked = []

    def watch(lane, table, seat, opponents, most):
        lane.begin_game()
        calls = 0
        while table.turn != OVER and calls < most:
            if table.turn != seat:
                table.answer(opponents(table))
                continue
            answer = yield lane, table.question()
            assert player.printed[lane.number] == expected_print(table, calls)
            checked.append((table.example(), len(table.shuffles), bool(table.buried)))
            table.answer(answer)
            calls += 1

    def steps():
        lane, bot = Lane(player, "player", "", 0, keep_output=True), GAME.bot("first", Random(0))
        trials = exam.plan(GAME.rules, [2, 4, 7], 1, 0.1)
        for scene in (scene for trial in trials for scene in islice(trial.scenes(), 1)):
            yield from watch(lane, scene.table, scene.seat, scene.opponents, 150)
        for example, _, _ in checked[::50]:
            if staged := GAME.restage(example, example.hand[:2]):
                yield from watch(lane, staged, staged.turn, bot, 1)

    try:
        list(play_blocks([Block([player], steps)], 1))
    finally:
        player.stop()
    assert len(checked) > 2000
    assert any(shuffles > 1 for _, shuffles, _ in checked)
    assert any(buried for _, _, buried in checked)


CALLED = "state.getMostRecentColorCalledByUpcomingPlayers()[0]"
SCORES = "state.getTotalScoreOfUpcomingPlayers()"


@pytest.mark.parametrize(
    ("play", "call", "code", "hint"),
    [
        (
            f"for (Card c : hand) if (c.getColor() == {CALLED}) return hand.indexOf(c);",
            "return Color.RED;",
            "card_mismatch",
            "the next player has called a color",
        ),
        (
            f"if ({SCORES}[0] > {SCORES}[3] + 1000) return -1;",
            "return Color.RED;",
            "drew_with_playable_card",
            "scores of",
        ),
        (
            "int[] seen = new int[60];seen[state.getPlayedCards().size()]++;",
            "return Color.RED;",
            "exception",
            "many cards have been played",
        ),
        ("", "return hand.isEmpty() ? Color.NONE : Color.RED;", "bad_color", "last card"),
    ],
    ids=["called color", "lopsided scores", "long pile", "empty hand"],
)
def test_mistakes_that_a_blank_state_hides_are_caught(sandbox, tmp_path, play, call, code, hint):
    (fault,) = judge(sandbox, QUICK, entrant(write_player(tmp_path, "x", play, call))).faults
    assert fault.code == code
    assert hint in fault.hint
    assert GAME.replay(fault.record)[-1].seat == fault.record.offender


def test_an_exception_in_a_tournament_is_shown_as_a_nifty_call(sandbox, tmp_path):
    throws = "if (hand.size() == 5) throw new IllegalStateException();"
    teams = [entrant(write_player(tmp_path / name, name, throws)) for name in "abcd"]
    match = Match("test", tuple(team.id for team in teams), 1)
    job = play_matches(sandbox, RUBRIC, {team.id: team for team in teams}, [match], seed=1)
    faults = [fault for of in job.results[0].faults.values() for fault in of.values()]
    assert {(f.example.call, len(f.example.hand), f.record.game) for f in faults} == {
        ("play", 5, "nifty-uno")
    }


def test_the_snippet_repeats_a_mistake_that_needs_the_state(sandbox, tmp_path):
    sample = SAMPLES / "SamplePanic_UnoPlayer.java"
    (fault,) = judge(sandbox, QUICK, entrant(sample)).faults
    assert "the next player has one card" in fault.hint
    assert len(fault.example.hand) == 1
    (tmp_path / "Try.java").write_text(
        "package uno; import java.util.*; abstract class Try implements UnoPlayer {\n"
        f"public static void main(String[] args) {{\n{fault.snippet}\n}} }}"
    )
    compiler = ["javac", "-d", tmp_path, "-sourcepath", API, tmp_path / "Try.java", sample]
    subprocess.run(compiler, check=True)
    assert subprocess.check_output(["java", "-cp", tmp_path, "uno.Try"], text=True).strip() == "0"


def test_a_class_is_graded_and_ranked_by_points(tmp_path):
    handed_in = tmp_path / "class"
    shutil.copytree(SAMPLES, handed_in)
    for team in ("habits", "altered"):
        shutil.copytree(API / "uno", handed_in / team / "uno")
    (handed_in / "habits" / "uno" / "Hand.java").write_text("package uno; class Hand { broken }")
    habits = (
        "int wilds = Deck.NUMBER_OF_WILD_CARDS + Game.INIT_HAND_SIZE;"
        "if (UnoSimulation.PRINT_VERBOSE || Card.PRINT_IN_COLOR) return -2;"
        "if (new GameState().getTotalScoreOfUpcomingPlayers()[3] != 0) return -2;"
        "int last = state.getNumCardsInHandsOfUpcomingPlayers()[3];"
    )
    head = "package uno; import java.awt.Color;"
    write_player(handed_in / "habits" / "uno", "habits", habits, head=head)
    card = handed_in / "altered" / "uno" / "Card.java"
    card.write_text(card.read_text().replace("class Card {", "class Card { void mark() {}"))
    write_player(card.parent, "altered", "upCard.mark();")
    (tmp_path / "quick.yaml").write_text(QUICK_YAML)

    options = "--sandbox local --games 4 --seed 1 --jobs 1 --out out --rubric quick.yaml"
    done = grader("grade", "class", *options.split(), cwd=tmp_path)
    assert done.returncode == 3, done.stderr
    run = json.loads((tmp_path / "out" / "results.json").read_text())
    teams = {team["name"]: team for team in run["teams"]}
    altered = teams.pop("altered")
    assert altered["status"] == "not_graded" and "altered copy" in altered["reason"]
    assert {name: [f["code"] for f in team["faults"]] for name, team in teams.items()} == {
        "habits": [],
        "SampleLastWord": ["exception"],
        "SamplePanic": ["card_mismatch"],
        "SampleThrifty": [],
        "SampleWatchful": [],
    }
    assert teams["SampleThrifty"]["score"] == teams["SampleWatchful"]["score"] == 100
    assert list(run["tournaments"]) == ["multiplayer"]
    (stage,) = run["tournaments"]["multiplayer"]["stages"]
    assert stage["measure"] == "points_per_game"
    assert all(standing["points"] > 0 for standing in stage["standings"])
    assert not teams["habits"]["tournament_faults"]


def test_the_kit_runs_and_only_lacks_its_answers(tmp_path):
    (tmp_path / "quick.yaml").write_text(QUICK_YAML)
    assert grader("init", "Ada", "--rubric", "quick.yaml", cwd=tmp_path).returncode == 0
    kit = tmp_path / "Ada"
    jar, source = kit / "lib" / "nifty-uno.jar", kit / "src" / "uno" / "Ada_UnoPlayer.java"
    printed = subprocess.check_output(["java", "-cp", jar, source], text=True)
    assert printed.strip() == "With [B2, RS] on R1, the answer is -1"
    team = json.loads(grader("check", ".", "--json", cwd=kit).stdout)
    assert [fault["code"] for fault in team["faults"]] == ["drew_with_playable_card", "bad_color"]
    assert team["name"] == "Ada"
    assert team["categories"]["style"]["earned"] == 0
    assert [finding["rule"] for finding in team["style"]] == ["starter"]
