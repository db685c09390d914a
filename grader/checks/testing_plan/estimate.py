"""Estimates a plan's worth from its text: does it describe tests, and show their output?

It looks for the words and shapes of testing, never for a game's, and only in English.
"""

import re
from collections import Counter
from dataclasses import dataclass

from grader.text import count

FULL_WORDS = 50
FULL_TESTS = 4
SHARES = {"description": 0.2, "tests": 0.3, "expectations": 0.1, "outputs": 0.4}

_WORD = re.compile(r"[^\W\d_]+|-?\d+")
_ON_TOPIC = re.compile(
    r"test|case|expect|output|result|return|check|verif|assert|pass|fail|play|card|hand|legal"
    r"|game|scenario|situation|actual|print|should|correct"
)
_HEADING = re.compile(
    r"\W*(?:(?:test|case|scenario|situation|check|tc|t)[ _#-]*(?:case\W*)?(?:\d+|[a-z]\b)"
    r"|(?:test|case|scenario)(?: case| name)? *:|test_?[a-z]\w{3,}\b(?<!testing)|\d+[.):] +\S)"
)
_EXPECTATION = re.compile(r"\b(expect\w*|should|must|wanted|want|supposed to|ought|assert\w*)\b")
_OUTPUT = re.compile(
    r"\b(actual(ly)?|outputs?|results?|got|observed|returned|printed|gave|received|outcome"
    r"|pass(ed|es)?|fail(ed|s)?|ok|success(ful)?|won|wins)\b|->|=>|→|✓|✔|✅"
)
_NOT_YET = re.compile(r"\b(will|would|plan to|going to|todo|tbd|n/a|not (yet|run))\b")
_EXPECTED_LABEL = re.compile(r"\bexpected (outputs?|results?|outcome)|\b(should|must|to) \w+")
_LABEL = re.compile(
    r"\W*(?:(?:test|case) *\d+|situation|(?:expected|actual)(?: results?| outputs?)?"
    r"|outputs?|results?)\W*"
)


@dataclass(frozen=True)
class Evidence:
    words: int
    """Different words of the student's own."""
    tests: int
    expectations: int
    outputs: int

    @property
    def fraction(self) -> float:
        met = {
            "description": self.words / FULL_WORDS,
            "tests": self.tests / FULL_TESTS,
            "expectations": self.expectations / FULL_TESTS,
            "outputs": self.outputs / FULL_TESTS,
        }
        return round(sum(share * min(met[part], 1) for part, share in SHARES.items()), 2)

    @property
    def notes(self) -> list[str]:
        if not self.words:
            return ["It describes no tests yet. For each, give the situation and the output."]
        notes = [
            f"Found {count(self.tests, 'test')}, {count(self.expectations, 'expected result')} "
            f"and {count(self.outputs, 'line')} of results."
        ]
        if self.words < FULL_WORDS:
            notes.append("It is very short. Say how you tested, and why those tests are enough.")
        if self.tests < FULL_TESTS:
            notes.append(f"Describe at least {FULL_TESTS} different tests, and number them.")
        if self.expectations < FULL_TESTS:
            notes.append("Say what you expected each test to give.")
        if self.outputs < FULL_TESTS:
            notes.append("Paste each test's actual output, as text.")
        return notes


def weigh(text: str, template: str) -> Evidence:
    lines = _own_lines(text, template)
    # Labels and numbering are the form, not what was written in it.
    words = Counter(
        word for line in lines for word in _WORD.findall(_unlabelled(line)) if word.isalpha()
    )
    if _is_filler(words):
        return Evidence(0, 0, 0, 0)
    cases = _cases(lines)
    rows = _table_rows(lines)
    distinct = list(dict.fromkeys(lines))
    tests = expectations = outputs = 0
    for case in cases:
        tests += 1
        expectations += any(map(_expects, case))
        outputs += any(map(_shows_output, case))
    sentences = dict.fromkeys(s for line in distinct for s in re.split(r"(?<=[.;!]) ", line))
    filled = [s for s in sentences if _unlabelled(s)]
    expectations = max(expectations, rows.expectations, sum(map(_expects, filled)))
    outputs = max(outputs, rows.outputs, sum(map(_shows_output, filled)), _pasted(distinct))
    tests = max(tests, rows.tests, expectations, min(outputs, len(words) // 10))
    # A test that is reported as passed had an expectation, written down or not.
    verdicts = sum(bool(re.search(r"\b(pass(ed)?|ok|correct(ly)?)\b", s)) for s in filled)
    expectations = max(expectations, min(verdicts, tests))
    # No test can be told in under five new words, however often a line is repeated.
    most = len(words) // 5
    return Evidence(len(words), min(tests, most), min(expectations, most), min(outputs, most))


def _own_lines(text: str, template: str) -> list[str]:
    """Folded lines, less the template's prose. Its labels stay, to show what follows them."""
    text = re.sub(r"[^\S\n]+", " ", text.casefold().replace("\t", " | "))
    for line in sorted(set(template.casefold().split("\n")), key=lambda s: (-len(s), s)):
        if (words := line.split()) and _unlabelled(line.strip()):
            # Any white space will do, since a word processor wraps the lines anew.
            pattern = r"\s+".join(map(re.escape, words))
            text = re.sub(pattern if len(words) > 3 else f"(?m)^ ?{pattern} ?$", "", text)
    return [line.strip(" |")[:2000] for line in text.split("\n") if _WORD.search(line)]


def _unlabelled(line: str) -> str:
    while (label := _LABEL.match(line)) and not line[label.end() - 1 : label.end() + 1].isalpha():
        line = line[label.end() :]
    return line


def _is_filler(words: Counter[str]) -> bool:
    on_topic = [word for word in words if _ON_TOPIC.match(word)]
    share = sum(words[word] for word in on_topic) / max(words.total(), 1)
    return len(words) < 6 or len(on_topic) < 2 or not 0.03 < share < 0.8


def _cases(lines: list[str]) -> list[list[str]]:
    """The different tests that stand under headings, each bare label joined to its next line."""
    cases: list[list[str]] = []
    for line in lines:
        if _HEADING.match(line) and not line.startswith("situation:"):
            cases.append([line])
        elif cases and not _unlabelled(cases[-1][-1]) and _unlabelled(line) == line:
            cases[-1][-1] += f" {line}"
        elif cases:
            cases[-1].append(line)
    different = {}
    for case in cases:
        filled = [line for line in case if _unlabelled(line)]
        said = re.sub(r"^\W*\d+", "", " ".join(map(_unlabelled, filled)))
        if len(_WORD.findall(said)) >= 3:
            different[said] = filled
    return list(different.values())


def _expects(line: str) -> bool:
    return bool(_EXPECTATION.search(line))


def _shows_output(line: str) -> bool:
    return bool(_OUTPUT.search(_EXPECTED_LABEL.sub("", line))) and not _NOT_YET.search(line)


def _pasted(lines: list[str]) -> int:
    """How many lines follow a heading such as "Output of main():"."""
    for place, line in enumerate(lines):
        is_heading = re.search(r"\b(outputs?|results|console|transcript|log)\b", line)
        if is_heading and len(line.split()) <= 6 and _shows_output(f"{line} ok"):
            if "expected" in line or "|" in line or re.search(r":\s*\S", line):
                continue
            below = lines[place + 1 :]
            ends = (n for n, text in enumerate(below) if _unlabelled(text) != text)
            if pasted := next(ends, len(below)):
                return pasted
    return 0


def _table_rows(lines: list[str]) -> Evidence:
    """Tests in a table, whose header names the columns once for all of them."""
    tests = expectations = outputs = 0
    header: list[str] = []
    for line in dict.fromkeys(lines):
        cells = [cell.strip() for cell in line.split("|")]
        if len(cells) < 2:
            continue
        if not header or (_expects(line) and any(map(_LABEL.fullmatch, cells))):
            header = cells
            continue
        filled = [title for title, cell in zip(header, cells, strict=False) if _WORD.search(cell)]
        tests += 1
        expectations += any(map(_expects, filled))
        outputs += any(_shows_output(title) or title == "status" for title in filled)
    return Evidence(0, tests, expectations, outputs)
