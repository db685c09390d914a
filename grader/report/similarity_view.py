"""Similar pairs laid side by side, with each shared passage numbered on both sides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.report.listing import Line, whole_file
from grader.results import Run, SimilarPair

MOST_SIDE_BY_SIDE = 100
UNFLAGGED_SIDE_BY_SIDE = 10


@dataclass(frozen=True)
class MatchedFile:
    path: str
    lines: list[Line]
    passages: dict[int, int]
    """Line number to the number of the passage that holds it."""
    starts: dict[int, list[int]]
    """Line number to the passages that start there."""


@dataclass(frozen=True)
class Comparison:
    pair: SimilarPair
    sides: tuple[list[MatchedFile], list[MatchedFile]] | None
    """None for a pair too far down the ranking to be shown in full."""


def comparisons(run: Run) -> list[Comparison]:
    """The pairs, most alike first."""
    sources = {team.name: team.sources for team in run.teams}
    ranked = sorted(run.similarity, key=lambda pair: -pair.score)
    in_full = min(sum(pair.flagged for pair in ranked) + UNFLAGGED_SIDE_BY_SIDE, MOST_SIDE_BY_SIDE)
    found = []
    for rank, pair in enumerate(ranked):
        sides = None
        if rank < in_full:
            a_passages = [(match.a_file, match.a_lines) for match in pair.matches]
            b_passages = [(match.b_file, match.b_lines) for match in pair.matches]
            sides = (
                _side(sources.get(pair.a, {}), a_passages),
                _side(pair.b_sources or sources.get(pair.b, {}), b_passages),
            )
        found.append(Comparison(pair, sides))
    return found


def _side(
    sources: Mapping[str, str], passages: Sequence[tuple[str, tuple[int, int]]]
) -> list[MatchedFile]:
    files = []
    for path, text in sources.items():
        numbers: dict[int, int] = {}
        starts: dict[int, list[int]] = {}
        for number, (file, (first, last)) in enumerate(passages, 1):
            if file == path:
                numbers.update(dict.fromkeys(range(first, last + 1), number))
                starts.setdefault(first, []).append(number)
        if numbers or not passages:
            files.append(MatchedFile(path, whole_file(path, text, numbers), numbers, starts))
    return files
