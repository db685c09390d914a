"""Ranks pairs of programs by the runs of tokens that they share and the class does not.

Honest players share idioms, so a fingerprint weighs less the more programs hold it. Near copies
count as one program in that, or a ring of copiers would make its own code look ordinary.
"""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from grader.checks.similarity.passages import Fingerprint, Fingerprinted, shared_passages
from grader.checks.similarity.tokens import Sources, Token, tokenize
from grader.documents.plan_template import TEMPLATE
from grader.languages import LANGUAGES
from grader.results import SimilarPair
from grader.rubric.similarity import SimilaritySettings

SAME_FAMILY = 0.45
"""Programs that share this much count as one when rarity is judged."""
LEAST_EVIDENCE = 80
"""A program with fewer fingerprints of its own scores less, in proportion."""
FEWEST_SHARERS = 5
"""Code is never common with fewer teams than this, or a small class would hide its copies."""
PLAN_RUN_LENGTH = 4
PLAN_LEAST_EVIDENCE = 20
PLAN_FILE = "testing plan"
MAX_FLAGGED = 200
MAX_UNFLAGGED = 20

_WORD = re.compile(r"[^\W_]+")


class _Scored(NamedTuple):
    score: float
    a: Fingerprinted
    b: Fingerprinted


def find_similar(
    teams: Mapping[str, Sources],
    references: Mapping[str, Sources],
    starter: Sequence[Sources],
    settings: SimilaritySettings,
) -> list[SimilarPair]:
    """The most alike pairs, best first. References are compared with teams, not each other.

    A score is the share of the smaller program's own fingerprints that the other holds too, so
    padding one of the two does not lower it.
    """

    def read(name: str, sources: Sources, in_class: bool = False) -> Fingerprinted:
        run_length = LANGUAGES[sources.language].tokens_in_a_line
        return Fingerprinted(name, tokenize(sources), run_length, in_class)

    handed_out = {run for sources in starter for run in read("", sources).own}
    scored: list[_Scored] = []
    for language in sorted({sources.language for sources in teams.values()}):
        group = [
            read(name, among[name], in_class)
            for among, in_class in ((teams, True), (references, False))
            for name in sorted(among)
            if among[name].language == language
        ]
        scored += _score_pairs(group, handed_out | _common(group, len(teams)), LEAST_EVIDENCE)
    return [
        SimilarPair(
            a=a.name,
            b=b.name,
            score=score,
            flagged=score >= settings.flag_at,
            matches=shared_passages(a, b),
            b_sources={} if b.in_class else references[b.name].files,
        )
        for score, a, b in _shortlist(scored, settings.flag_at)
    ]


def find_similar_plans(plans: Mapping[str, str], settings: SimilaritySettings) -> list[SimilarPair]:
    """The pairs of teams whose testing plans are nearly the same."""
    group = [Fingerprinted(name, _words(plans[name]), PLAN_RUN_LENGTH) for name in sorted(plans)]
    scored = list(_score_pairs(group, _common(group, len(group)), PLAN_LEAST_EVIDENCE))
    return [
        SimilarPair(
            a=a.name,
            b=b.name,
            score=score,
            flagged=True,
            matches=shared_passages(a, b),
            kind="plan",
        )
        for score, a, b in _shortlist(scored, settings.flag_plans_at)
        if score >= settings.flag_plans_at
    ]


def _words(text: str) -> list[Token]:
    """A plan's words, less the template's, however it was laid out or saved."""
    handed_out = {word for word in _WORD.findall(TEMPLATE.casefold()) if word.isalpha()}
    return [
        Token(word, PLAN_FILE, number)
        for number, line in enumerate(text.casefold().split("\n"), 1)
        for word in _WORD.findall(re.sub(r"\btest\W*\d+", "", line))
        if word not in handed_out
    ]


def _common(group: list[Fingerprinted], class_size: int) -> set[Fingerprint]:
    """What over half of a language's teams share, unless they are a small part of the class."""
    teams = [program for program in group if program.in_class]
    most = max(len(teams) / 2, class_size / 4, FEWEST_SHARERS - 1)
    holders = Counter(run for program in teams for run in program.own)
    return {run for run, count in holders.items() if count > most}


def _score_pairs(
    group: list[Fingerprinted], ignored: set[Fingerprint], least: int
) -> Iterator[_Scored]:
    for program in group:
        program.own -= ignored
    holders = Counter(run for program in group for run in program.own)
    # Small numbers, and only for what is held twice, make 45,000 intersections quick.
    numbers = {run: n for n, (run, count) in enumerate(holders.items()) if count > 1}
    repeated = {p: {numbers[run] for run in p.own if run in numbers} for p in group}

    def overlaps() -> Iterator[tuple[Fingerprinted, Fingerprinted, set[int]]]:
        for a, b in combinations(group, 2):
            if shared := repeated[a] & repeated[b]:
                yield a, b, shared

    close = (
        (a, b)
        for a, b, shared in overlaps()
        if len(shared) >= SAME_FAMILY * max(min(len(a.own), len(b.own)), least)
    )
    families = _families(group, close)
    families_holding: Counter[int] = Counter()
    for family in families:
        families_holding.update({n for program in family for n in repeated[program]})
    weights = [1 / max(families_holding[n] - 1, 1) ** 2 for n in range(len(holders))]

    def weigh(runs: set[int]) -> float:
        return math.fsum(map(weights.__getitem__, runs))

    # A fingerprint that no other program holds weighs 1.
    totals = {p: weigh(repeated[p]) + len(p.own) - len(repeated[p]) for p in group}
    for a, b, shared in overlaps():
        if a.in_class:  # Teams come first in the group, so otherwise both are references.
            share = weigh(shared) / min(totals[a], totals[b])
            evidence = min(len(a.own), len(b.own), least) / least
            yield _Scored(round(share * evidence, 3), a, b)


def _families(
    group: list[Fingerprinted], close: Iterator[tuple[Fingerprinted, Fingerprinted]]
) -> list[list[Fingerprinted]]:
    """Programs joined by chains of near copies."""
    family = {program: [program] for program in group}
    for a, b in close:
        if family[a] is not family[b]:
            family[a] += family[b]
            family.update(dict.fromkeys(family[b], family[a]))
    return [members for program, members in family.items() if members[0] is program]


def _shortlist(scored: list[_Scored], flag_at: float) -> list[_Scored]:
    """The flagged pairs and the next few. Past the limit a flagged team keeps its closest pair,
    so that one large ring cannot push the others off the list."""
    flagged = sorted((pair for pair in scored if pair.score >= flag_at), key=_rank)
    listed: set[Fingerprinted] = set()
    kept = []
    for place, pair in enumerate(flagged):
        if place < MAX_FLAGGED or not listed >= {pair.a, pair.b}:
            kept.append(pair)
            listed |= {pair.a, pair.b}
    others = (pair for pair in scored if pair.score < flag_at)
    return kept + heapq.nsmallest(MAX_UNFLAGGED, others, key=_rank)


def _rank(pair: _Scored) -> tuple[float, str, str]:
    return -pair.score, pair.a.name, pair.b.name
