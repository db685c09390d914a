"""A text's fingerprints, and the passages that two texts share."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from grader.checks.similarity.tokens import Token
from grader.results import SharedLines

MAX_MATCHES = 100
SHORTEST_SHOWN = 8
"""Tokens. Shorter stretches are highlighted only where there is nothing longer."""
_PLACES_TRIED = 32
"""Of one fingerprint, so that a very repetitive program does not take quadratic time."""

Fingerprint = str


class Fingerprinted:
    """A program's tokens, or a plan's words."""

    def __init__(self, name: str, tokens: list[Token], span: int, in_class: bool = True) -> None:
        self.name, self.tokens, self.span, self.in_class = name, tokens, span, in_class
        words = [token.text for token in self.tokens]
        self.runs: list[Fingerprint] = [
            " ".join(words[start : start + self.span])
            for start in range(len(words) - self.span + 1)
        ]
        self.own = set(self.runs)
        """Its fingerprints, from which scoring takes the starter's and the common ones."""


class _Stretch(NamedTuple):
    """Tokens that two programs share without a break."""

    length: int
    a_start: int
    b_start: int


def shared_passages(a: Fingerprinted, b: Fingerprinted) -> list[SharedLines]:
    """The longest shared stretches, in the order of a's text."""
    stretches = list(_stretches(a, b))
    stretches = [stretch for stretch in stretches if stretch.length >= SHORTEST_SHOWN] or stretches
    longest = heapq.nlargest(MAX_MATCHES, stretches)
    matches = []
    for length, a_start, b_start in sorted(longest, key=lambda stretch: stretch.a_start):
        left, right = a.tokens[a_start : a_start + length], b.tokens[b_start : b_start + length]
        matches += _by_file(left, right)
    return matches


def _stretches(a: Fingerprinted, b: Fingerprinted) -> Iterator[_Stretch]:
    """Going through a, the longest stretch from each place that an earlier one did not cover."""
    shared = a.own & b.own
    places_in_b: dict[Fingerprint, list[int]] = {}
    for place, run in enumerate(b.runs):
        if run in shared:
            places_in_b.setdefault(run, []).append(place)

    def stretch_from(a_start: int, b_start: int) -> _Stretch:
        runs, most = 0, min(len(a.runs) - a_start, len(b.runs) - b_start)
        while runs < most and a.runs[a_start + runs] == b.runs[b_start + runs]:
            if a.runs[a_start + runs] not in shared:
                break
            runs += 1
        return _Stretch(runs + a.span - 1, a_start, b_start)

    start = 0
    while start < len(a.runs):
        if places := places_in_b.get(a.runs[start]):
            candidates = (stretch_from(start, place) for place in places[:_PLACES_TRIED])
            longest = max(candidates, key=lambda stretch: stretch.length)
            yield longest
            start += longest.length
        else:
            start += 1


def _by_file(left: list[Token], right: list[Token]) -> list[SharedLines]:
    """A stretch as line ranges, cut where either side moves on to its next file."""
    matches: list[SharedLines] = []
    for a, b in zip(left, right, strict=True):
        last = matches[-1] if matches else None
        if last and (last.a_file, last.b_file) == (a.file, b.file):
            last.a_lines, last.b_lines = (last.a_lines[0], a.line), (last.b_lines[0], b.line)
        else:
            matches.append(
                SharedLines(
                    a_file=a.file, a_lines=(a.line, a.line), b_file=b.file, b_lines=(b.line, b.line)
                )
            )
    return matches
