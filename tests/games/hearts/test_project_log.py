"""A team's log in the handout's form goes through the referee."""

import random
import re

import pytest

from grader.games.hearts import GameEngine, Phase
from grader.games.hearts.log import describe
from grader.games.hearts.project import replay
from grader.games.hearts.rules import HeartsRules

NAMES = ["Bobby", "Shorty", "Jenny", "Ziggy"]


def logged(seed, rules=None):
    """The handout's lines for one random game, and its scores."""
    rng, lines = random.Random(seed), []
    engine = GameEngine(NAMES, rules, rng)
    engine.start_game()
    engine.add_observer(lambda event: lines.extend(describe(event, NAMES)))
    while engine.phase is not Phase.GAME_OVER:
        if engine.phase is Phase.DEALING:
            engine.deal()
        seat = engine.to_move()[0]
        if engine.phase is Phase.PASSING:
            engine.pass_cards(seat, rng.sample(engine.hand(seat), 3))
        else:
            engine.play(seat, rng.choice(engine.legal_cards()))
    return lines, engine.scores


LOG, SCORES = logged(1)


def first(pattern):
    return next(n for n, line in enumerate(LOG) if re.search(pattern, line))


def with_hand_scores(lines):
    totals = dict.fromkeys(NAMES, 0)
    for line in lines:
        name, found, total = line.partition("'s score: ")
        if found:
            line, totals[name] = f"{name}{found}{int(total) - totals[name]}", int(total)
        yield line


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: lines,
        lambda lines: ["Welcome", *lines, *logged(2)[0][:70]],
        lambda lines: [line for line in lines if "TWO of CLUBS" not in line],
        lambda lines: [f" {line.replace(':', ': ')} " for line in lines],
        lambda lines: [*lines[:2], lines[4], lines[2], lines[5], lines[3], *lines[6:]],
        with_hand_scores,
    ],
)
def test_what_the_handout_leaves_open_is_accepted(change):
    found = replay(HeartsRules(), list(change(LOG)))
    assert found.outcome == "replayed"
    assert all(f"{name} {score}" in found.text for name, score in zip(NAMES, SCORES, strict=True))


@pytest.mark.parametrize(
    ("pattern", "change", "reason"),
    [
        ("score", lambda line: line.split(":")[0] + ": 99", "the plays give"),
        ("Bobby passes", lambda line: line.replace("Shorty", "Jenny"), "goes to"),
        ("Ziggy:", lambda line: "Ziggy:" + LOG[2].split(":")[1], "dealt twice"),
        ("plays (?!TWO of CLUBS)", lambda line: line.split()[0] + " plays TWO of CLUBS", "hold"),
    ],
)
def test_a_fault_is_found_at_its_line(pattern, change, reason):
    at = first(pattern)
    found = replay(HeartsRules(), [*LOG[:at], change(LOG[at]), *LOG[at + 1 :]])
    assert found.outcome == "refused" and found.line >= at + 1
    assert found.line == at + 1 or pattern == "Bobby passes"
    assert reason in found.text


def test_an_opening_lead_of_another_card_is_named():
    at = first("TWO of CLUBS")
    leader = LOG[at].split()[0]
    other = next(line for line in LOG[at + 1 :] if line.startswith(f"{leader} plays"))
    found = replay(HeartsRules(), [*LOG[:at], other, *LOG[at + 1 :]])
    assert (found.line, found.text) == (at + 1, "the two of clubs must lead")


def test_the_rubrics_rules_are_the_ones_enforced():
    loose = HeartsRules(queen_breaks_hearts=True)
    logs = [logged(seed, loose)[0] for seed in range(4)]
    assert {replay(loose, lines).outcome for lines in logs} == {"replayed"}
    assert any("not broken" in replay(HeartsRules(), lines).text for lines in logs)


def test_a_log_that_is_short_or_worded_otherwise_is_not_judged():
    assert replay(HeartsRules(), LOG[:300]).outcome == "unfinished"
    for old, new in [(" plays ", " played "), (" passes ", " gives "), ("Shorty", "Bobby")]:
        assert replay(HeartsRules(), [t.replace(old, new) for t in LOG]).outcome == "other_form"
    assert replay(HeartsRules(), []).outcome == "other_form"
