"""Strange but legal habits keep their marks, and rare bugs lose some."""

import pytest

from grader.checks.legality import judge
from grader.errors import GraderError
from grader.games.uno.game import Uno
from grader.languages import LANGUAGES
from grader.rubric import Limits, load_rubric
from grader.runtime.player import Entrant
from grader.runtime.sandbox_kinds import make_sandbox
from grader.submission import Program
from tests.runtime.harness import entrant
from tests.support import java_player, python_player

RUBRIC = load_rubric()
QUICK = RUBRIC.model_copy(update={"fuzzing": RUBRIC.fuzzing.model_copy(update={"effort": 0.1})})
IMPATIENT = QUICK.model_copy(update={"limits": Limits(bank_seconds=0.3, crashes=1)})


def verdict(source, rubric=QUICK):
    made = source if isinstance(source, Entrant) else entrant("Team", source)
    return judge(make_sandbox("local", rubric.limits), rubric, made)


def test_a_strict_card_counter_is_never_confused():
    source = (
        python_player("Team")
        + """
    def start_game(self, players, index, start):
        self.sizes, self.pile, self.seen = [7] * players, 107 - 7 * players, [start]
        self.direction, self.turn, self.drew, self.owed = 1, index, False, 0

    def deck_shuffles(self):
        if getattr(self, "pile", 1) == 0:
            self.pile, self.seen = len(self.seen) - 1, self.seen[-1:]

    def player_draws(self, index):
        self.sizes[index] += 1
        self.pile -= 1
        assert self.pile >= 0

    def player_plays(self, index, card):
        self.sizes[index] -= 1
        self.seen.append(card)
        copies = 4 if card.color is None else 1 if card.number == 0 else 2
        assert self.seen.count(card) <= copies and min(self.sizes) >= 0
        assert sum(self.sizes) + self.pile + len(self.seen) == 108
"""
    )
    assert verdict(source).faults == []


def test_python_habits_that_are_legal():
    main = python_player(
        "Team",
        members="""
            import copy, dataclasses, random
            @dataclasses.dataclass
            class Memory:
                games: "int" = 0
            """,
        init="import helper; assert not helper.MADE; helper.MADE.append(Memory())",
        choice="mine = copy.deepcopy(hand); random.shuffle(mine); assert sorted(map(str, mine)) "
        "== sorted(map(str, hand[:] + [])) and all(card in hand for card in mine)",
    ).replace("def make_choice", "def makeChoice")
    sources = {"TeamPlayer.py": main, "helper.py": "MADE = []\n"}
    program = Program("python", sources, {"player": "TeamPlayer:TeamPlayer"})
    assert verdict(Entrant("Team", program)).faults == []


@pytest.mark.parametrize("when_confused", ["raise ValueError", "import time; time.sleep(60)"])
def test_a_player_that_relies_on_the_course_engine_keeps_its_marks(when_confused):
    source = (
        python_player("Team", choice="self.moving = True", init="self.moving = False")
        + f"""
    def start_game(self, players, index, start):
        self.seat, self.moving = index, False

    def player_draws(self, index):
        self.moving = False

    def player_plays(self, index, card):
        if self.moving and index != self.seat:
            {when_confused}
        self.moving = False
"""
    )
    source = source.replace("        return -1", "        self.moving = False\n        return -1")
    found = verdict(source, IMPATIENT)
    assert (found.faults, found.reading) == ([], "course_engine")


def test_rare_bugs_are_found():
    bugs = [
        "assert len(hand) <= 30",
        "assert sum(card.color is None for card in hand) < 6",
        "assert str(top) != 'Green 0' or 'Blue 0' not in map(str, hand)",
        "self.first = getattr(self, 'first', top); assert str(self.first) != 'Wild Draw Four'",
    ]
    faults = verdict(python_player("Team", choice="\n        ".join(bugs)), RUBRIC).faults
    assert len({fault.trace[0].line for fault in faults}) == len(bugs)


def test_true_is_not_an_index():
    (fault,) = verdict(python_player("Team", choice="return True")).faults
    assert (fault.code, fault.example.answer) == ("bad_index", "True")


def test_what_the_failing_call_printed_is_kept_and_capped():
    source = python_player("Team", choice="print('on', top, 'x' * 9999); return 99")
    (fault,) = verdict(source).faults
    assert fault.printed.startswith(f"on {fault.example.top} x")
    assert len(fault.printed) == 2048


def test_newer_python_is_not_a_zero_on_an_older_one(monkeypatch):
    monkeypatch.setattr(LANGUAGES["python"], "image_version", (9, 0))
    with pytest.raises(GraderError, match="seems to need a newer Python"):
        verdict(python_player("Team") + "\ntype Hand = list[\n")
    assert not verdict(python_player("Team") + "\nhand = list[\n").compiled


@pytest.mark.java
def test_newer_java_is_not_a_zero_on_an_older_one(monkeypatch):
    monkeypatch.setattr(LANGUAGES["java"], "image_version", (99,))
    with pytest.raises(GraderError, match="seems to need a newer Java"):
        verdict(java_player("Team", choice="top.getFirst();"))
    assert not verdict(java_player("Team", choice="top.getColor();")).compiled


def test_a_player_too_slow_to_test_is_not_given_a_mark():
    rubric = RUBRIC.model_copy(
        update={"fuzzing": RUBRIC.fuzzing.model_copy(update={"minutes": 1e-9})}
    )
    with pytest.raises(GraderError, match=r"raise `fuzzing\.minutes`"):
        verdict(python_player("Team"), rubric)


def test_camel_case_methods_can_call_super():
    source = (
        python_player("Team") + "\n    def startGame(self, *given): super().startGame(*given)\n"
    )
    assert verdict(source).faults == []


def test_log_handlers_do_not_pile_up_across_player_objects():
    setup = (
        "import logging; log = logging.getLogger('uno'); log.addHandler(logging.StreamHandler())"
    )
    source = python_player("Team", members=setup, choice="assert len(log.handlers) <= 1")
    assert verdict(source).faults == []


def test_a_player_that_always_oversleeps_sits_only_one_exam(monkeypatch):
    readings, examine = [], Uno.examine

    def spy(game, fuzzer, *rest):
        readings.append(fuzzer.reading)
        return examine(game, fuzzer, *rest)

    monkeypatch.setattr(Uno, "examine", spy)
    found = verdict(python_player("Team", choice="import time; time.sleep(60)"), IMPATIENT)
    assert ([fault.title for fault in found.faults], readings) == (["Slept too long"], ["handout"])
