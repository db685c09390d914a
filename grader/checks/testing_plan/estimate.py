"""Estimates a plan's worth from its text: does it describe tests, and show their output?

It looks for the words and shapes of testing, in English. The game judges what the tests say.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from grader.checks.testing_plan.cases import CheckedCases, check_cases
from grader.checks.testing_plan.lines import (
    HEADING,
    NOT_YET,
    WORD,
    expects,
    is_table_header,
    own_lines,
    shows_output,
    unlabelled,
)
from grader.games.base import Game
from grader.text import count

FULL_WORDS = 25
FULL_TESTS = 3
FORM_ALONE = 0.3
"""What a plan keeps of its mark if no test names real cards and agrees with the rules."""

_ON_TOPIC = re.compile(
    r"test|case|expect|output|result|return|check|verif|assert|pass|fail|play|card|hand|legal"
    r"|game|scenario|situation|actual|print|should|correct"
)


@dataclass(frozen=True)
class PlanFeatures:
    words: int
    """Different words of the student's own."""
    tests: int
    outputs: int
    cases: CheckedCases | None = None
    """None if there was no game to check them against."""

    @property
    def soundness(self) -> float:
        if self.cases is None:
            return 1
        sound, wrong = self.cases.sound, len(self.cases.mistakes)
        return sound / max(min(self.tests, FULL_TESTS), sound + wrong, 1)

    @property
    def fraction(self) -> float:
        description = min(self.words / FULL_WORDS, 1)
        tests, outputs = min(self.tests / FULL_TESTS, 1), min(self.outputs / FULL_TESTS, 1)
        form = 0.2 * description + 0.3 * tests + 0.5 * outputs
        return round(form * (FORM_ALONE + (1 - FORM_ALONE) * self.soundness), 2)

    @property
    def notes(self) -> list[str]:
        if not self.tests:
            return [
                "No tests were recognized in it. Number each test, and give its situation, "
                "the expected result and the actual output."
            ]
        shown = f"output for {self.outputs}" if self.outputs else "no output"
        notes = [f"Found about {count(self.tests, 'test')}, with {shown}."]
        if self.words < FULL_WORDS:
            notes.append("It is very short. Say how you tested, and why those tests are enough.")
        if self.tests < FULL_TESTS:
            notes.append(f"Describe at least {FULL_TESTS} different tests, and number them.")
        if self.outputs < min(self.tests, FULL_TESTS):
            notes.append("Paste each test's actual output, as text.")
        if self.cases and self.cases.mistakes:
            notes += self.cases.mistakes[:FULL_TESTS]
        elif self.soundness < 1:
            notes.append(
                "Give each test its cards, in the hand and on the table, and the move expected."
            )
        return notes


def weigh(text: str, game: Game | None = None) -> PlanFeatures:
    lines = own_lines(text)
    # Labels and numbering are the form, not what was written in it.
    words = Counter(
        word for line in lines for word in WORD.findall(unlabelled(line)) if word.isalpha()
    )
    checked = check_cases(lines, game) if game else None
    real = int(checked.sound) if checked else 0
    # A table of real positions needs few words, and hardly any about testing.
    if _is_filler(words) and real < FULL_TESTS:
        return PlanFeatures(0, 0, 0)
    # Plans come as headed cases, tables, prose or pasted logs. The best reading counts.
    cases = _cases(lines)
    distinct = list(dict.fromkeys(lines))
    rows, filled_rows = max(_table_rows(distinct), _unruled_rows(distinct))
    prose = [line for line in distinct if not is_table_header(line)]
    sentences = {s for line in prose for s in re.split(r"(?<=[^.][.;!]) ", line) if unlabelled(s)}
    outputs = max(
        sum(any(map(shows_output, case)) for case in cases),
        filled_rows,
        sum(map(shows_output, sentences)),
        _pasted(distinct),
    )
    tests = max(len(cases), rows, sum(map(expects, sentences)), outputs, real)
    # No test can be told in under four new words, however often a line is repeated.
    most = max(len(words) // 4, real)
    return PlanFeatures(len(words), min(tests, most), min(outputs, most), checked)


def _is_filler(words: Counter[str]) -> bool:
    """Whether it is hardly about testing, or is little but testing's keywords."""
    on_topic = [word for word in words if _ON_TOPIC.match(word)]
    share = sum(words[word] for word in on_topic) / max(words.total(), 1)
    return len(words) < 6 or len(on_topic) < 2 or not 0.03 < share < 0.8


def _cases(lines: list[str]) -> list[list[str]]:
    """The different tests that stand under headings, each bare label joined to its next line."""
    cases: list[list[str]] = []
    for line in lines:
        if HEADING.match(line) and not line.startswith("situation:"):
            cases.append([line])
        elif cases and not unlabelled(cases[-1][-1]) and unlabelled(line) == line:
            cases[-1][-1] += f" {line}"
        elif cases:
            cases[-1].append(line)
    different = {}
    for case in cases:
        filled = [line for line in case if unlabelled(line)]
        said = re.sub(r"^\W*\d+", "", " ".join(map(unlabelled, filled)))
        if len(WORD.findall(said)) >= 3:
            different[said] = filled
    return list(different.values())


def _pasted(lines: list[str]) -> int:
    """How many lines follow a heading such as "Output of main():"."""
    for place, line in enumerate(lines):
        if _heads_output(line):
            pasted = list(takewhile(lambda text: unlabelled(text) == text, lines[place + 1 :]))
            if pasted:
                return sum(not NOT_YET.search(text) for text in pasted)
    return 0


def _heads_output(line: str) -> bool:
    names_output = re.search(r"\b(outputs?|results|console|transcript|log)\b", line)
    stands_alone = len(line.split()) <= 6 and "|" not in line and not re.search(r":\s*\S", line)
    is_promise = "expected" in line or NOT_YET.search(line)
    return bool(names_output) and stands_alone and not is_promise


def _table_rows(lines: list[str]) -> tuple[int, int]:
    """How many tests a table has, and how many of them show output."""
    tests = outputs = 0
    header: list[str] = []
    for line in lines:
        cells = [cell.strip() for cell in line.split("|")]
        if len(cells) > 1 and is_table_header(line):
            header = cells
        elif len(cells) > 1 and header:
            tests += 1
            outputs += any(
                shows_output(title) and WORD.search(cell) and not NOT_YET.search(cell)
                for title, cell in zip(header, cells, strict=False)
            )
    return tests, outputs


def _unruled_rows(lines: list[str]) -> tuple[int, int]:
    """A table whose columns are only spaces, as every table is once a pdf has been read."""
    for place, line in enumerate(lines):
        if "|" not in line and is_table_header(line):
            rows = sum(len(row.split()) >= 4 for row in lines[place + 1 :])
            return rows, rows if shows_output(line) else 0
    return 0, 0
