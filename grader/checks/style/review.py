"""Runs a language's rules over a program, and prices what they find."""

import re
from collections import Counter, defaultdict

from grader.checks.style import starter
from grader.games.base import Interface
from grader.languages import LANGUAGES
from grader.languages.java import checkstyle
from grader.languages.style import common, indentation, names
from grader.languages.style.source import (
    MAX_CHARACTERS,
    Handout,
    Issue,
    ParsedSource,
    TooBig,
    check_size,
)
from grader.results import StyleFinding, StyleReview
from grader.rubric.style import Cost, StyleSettings
from grader.submission import Language

MAX_LISTED = 50
"""Findings of one habit that are listed beyond those that cost something."""

# Checkstyle's checks that repeat a rule of ours, so that one mistake is not charged twice.
_SAME_AS = {
    "documentation": "MissingJavadoc",
    "doc_signature": "JavadocMethod",
    "naming": "Name$",
    "indentation": "Indentation|OneStatementPerLine",
    "braces": "NeedBraces|LeftCurly",
    "line_length": "LineLength",
    "unused_code": "Unused",
    "magic_number": "MagicNumber",
    "long_method": "MethodLength",
}


def review_style(
    sources: dict[str, str], language: Language, interface: Interface, settings: StyleSettings
) -> StyleReview:
    """Mark a program's files, given as the student wrote them."""
    handout = Handout.of(interface)

    def in_starter(files: dict[str, str]) -> dict[str, list[Issue]]:
        return _issues(_read(files, language, handout)[0], language, interface, settings)[0]

    parsed, unread = _read(sources, language, handout)
    issues, notes = _issues(parsed, language, interface, settings)
    issues = starter.without_inherited(issues, parsed, interface, in_starter)
    priced, unlisted = _price(issues, settings)
    findings = unread + starter.check(parsed, interface) + priced
    # The caps may add up to more than the whole category.
    left = 1.0
    for finding in findings:
        finding.cost = round(min(finding.cost, left), 6)
        left -= finding.cost
    findings.sort(key=lambda finding: (finding.file, finding.line))
    return StyleReview(fraction=max(0, round(left, 6)), findings=findings, notes=notes + unlisted)


def _normalize(text: str) -> str:
    text = text.encode(errors="replace").decode().removeprefix("\ufeff")
    return re.sub(r"\r\n?", "\n", text)


def _read(
    files: dict[str, str], language: Language, handout: Handout
) -> tuple[dict[str, ParsedSource], list[StyleFinding]]:
    """The files within the limits, and a finding for each of the others."""
    texts = {path: _normalize(files[path]) for path in sorted(files)}
    sources, unread = {}, []
    room = MAX_CHARACTERS
    # Smallest first, so that one huge file does not use up the others' room.
    for path in sorted(texts, key=lambda path: len(texts[path])):
        try:
            check_size(texts[path], room)
            room -= len(texts[path])
            sources[path] = LANGUAGES[language].read_for_style(texts[path], handout)
        except TooBig as reason:
            message = f"This file cannot earn style marks, because {reason}. Make it smaller."
            unread.append(
                StyleFinding(rule="size", file=path, line=1, message=message, cost=1 / len(texts))
            )
    return dict(sorted(sources.items())), unread


def _issues(
    sources: dict[str, ParsedSource],
    language: Language,
    interface: Interface,
    settings: StyleSettings,
) -> tuple[dict[str, list[Issue]], list[str]]:
    """By file; and a note on each file that could not be checked in full."""
    issues = LANGUAGES[language].check_style(sources, interface, settings)
    meaningless = names.check(sources, Handout.of(interface))
    notes = []
    for path, source in sources.items():
        found = [*issues[path], *meaningless[path], *indentation.check(source)]
        found += [*common.long_lines(source, settings), *common.long_methods(source, settings)]
        issues[path] = [issue for issue in found if _stands(issue, source, settings)]
        if source.unparsed - source.ungraded:
            notes.append(
                f"Part of {path} uses syntax that the style checker cannot read. "
                "Only its line lengths were checked."
            )
    if LANGUAGES[language].has_checkstyle and settings.checkstyle and sources:
        texts = {path: source.whole.text for path, source in sources.items()}
        theirs = checkstyle.check(texts, settings.checkstyle)
        for path, source in sources.items():
            if path in theirs:
                ours = [] if settings.checkstyle_only else issues[path]
                issues[path] = _combine(ours, theirs[path], source)
            else:
                notes.append(
                    f"The installed Checkstyle cannot parse {path}, "
                    "so only the built-in rules were applied to it."
                )
    return issues, notes


def _stands(issue: Issue, source: ParsedSource, settings: StyleSettings) -> bool:
    # Left in, a rule that is turned off would hide Checkstyle's finding of the same mistake.
    if not _cost(issue, settings).cap:
        return False
    needs_no_parser = issue.rule == "line_length" and issue.line not in source.ungraded
    return needs_no_parser or source.trusts(issue.line)


def _combine(ours: list[Issue], theirs: list[Issue], source: ParsedSource) -> list[Issue]:
    charged = {(issue.line, issue.rule) for issue in ours}
    # Checkstyle puts a missing comment on the annotation's line, above the name.
    charged |= {(line - 1, rule) for line, rule in charged if rule == "documentation"}

    def repeats(issue: Issue) -> bool:
        rules = (rule for rule, checks in _SAME_AS.items() if re.search(checks, issue.check))
        return any((issue.line, rule) in charged for rule in rules)

    return ours + [i for i in theirs if i.line not in source.ungraded and not repeats(i)]


def _cost(issue: Issue, settings: StyleSettings) -> Cost:
    cost: Cost = getattr(settings.rules, issue.rule)
    return cost


def _price(
    issues: dict[str, list[Issue]], settings: StyleSettings
) -> tuple[list[StyleFinding], list[str]]:
    """The findings to list, and a note on each habit that has too many."""
    findings = []
    spent: dict[str, float] = defaultdict(float)
    free: Counter[str] = Counter()
    for path, found in issues.items():
        for issue in sorted(set(found), key=lambda issue: (issue.line, issue)):
            price = _cost(issue, settings)
            if not price.cap:
                continue
            habit = issue.check or issue.rule
            cost = min(price.each, price.cap - spent[habit])
            spent[habit] += cost
            if not cost:
                free[habit] += 1
            if free[habit] <= MAX_LISTED:
                findings.append(
                    StyleFinding(
                        rule=issue.rule,
                        file=path,
                        line=issue.line,
                        message=issue.message,
                        cost=cost / 100,
                    )
                )
    notes = [
        f"{number - MAX_LISTED:,} more `{habit}` findings are not listed, and cost nothing."
        for habit, number in free.items()
        if number > MAX_LISTED
    ]
    return findings, notes
