"""Measures the similarity check on disguised copies and independent players.

Run `python -m benchmarks.similarity` from the project's root. With copydetect installed, its
fingerprints are measured on the same classes.
"""

import functools
import io
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

from benchmarks.similarity_disguises import DISGUISES, EVERYTHING, disguised
from grader import assets
from grader.checks.similarity import Sources, find_similar
from grader.games.uno.interface import INTERFACE
from grader.intake import collect
from grader.rubric.similarity import SimilaritySettings

FIXTURES = Path(__file__).resolve().parent.parent / "tests/checks/fixtures/similarity"
FLAG_AT = SimilaritySettings().flag_at

Class = dict[str, Sources]
Scores = dict[frozenset[str], float]
Detector = Callable[[Class], Scores]


def load(folder: Path) -> Class:
    return {
        path.name: Sources(
            "java" if path.suffix == ".java" else "python",
            {path.name: path.read_text(encoding="utf-8")},
        )
        for path in sorted(folder.iterdir())
        if path.suffix in (".java", ".py")
    }


def starter() -> list[Sources]:
    return list(load(FIXTURES / "starter").values())


def copy_of(sources: Sources, disguise: str, seed: int = 0) -> Sources:
    files = {
        p: disguised(text, sources.language, disguise, seed) for p, text in sources.files.items()
    }
    return Sources(sources.language, files)


def sample_class() -> Class:
    submissions = [entry.submission for entry in collect(assets.SUBMISSIONS, INTERFACE).entries]
    return {s.name: Sources(s.program.language, s.originals) for s in submissions if s.program}


def ours(teams: Class, references: Class | None = None) -> Scores:
    pairs = find_similar(teams, references or {}, starter(), SimilaritySettings())
    return {frozenset((pair.a, pair.b)): pair.score for pair in pairs}


@functools.cache
def _file_hashes(path: str, text: str) -> set[int]:
    from copydetect import CodeFingerprint

    return set(CodeFingerprint(path, k=25, win_size=1, fp=io.StringIO(text)).hashes)


def _hashes(sources: Sources) -> set[int]:
    return {value for path, text in sources.files.items() for value in _file_hashes(path, text)}


def copydetect(teams: Class) -> Scores:
    """Its fingerprints (k=25), less the starter's and those of over half the language's teams."""
    scores = {}
    for language in ("java", "python"):
        group = {name: _hashes(s) for name, s in teams.items() if s.language == language}
        holders = Counter(value for values in group.values() for value in values)
        ignored = {value for value, count in holders.items() if count > max(len(group) / 2, 4)}
        ignored = ignored.union(*(_hashes(s) for s in starter()))
        for a, b in combinations(group, 2):
            left, right = group[a] - ignored, group[b] - ignored
            scores[frozenset((a, b))] = len(left & right) / max(min(len(left), len(right)), 1)
    return scores


def copy_scores(detector: Detector, honest: Class, copies: Class) -> list[float]:
    """Each copy's score against its original, as the one copy in the honest class."""
    return [
        detector(honest | {"copy": copy}).get(frozenset((name, "copy")), 0)
        for name, copy in copies.items()
    ]


def ring_scores(detector: Detector, honest: Class, name: str, disguise: str) -> list[float]:
    """The scores against one player of four copies of it, all in the honest class at once."""
    ring = {f"copy{seed}": copy_of(honest[name], disguise, seed) for seed in range(4)}
    scores = detector(honest | ring)
    return [scores.get(frozenset((name, copy)), 0) for copy in ring]


def _row(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |")


def _flagged(scores: list[float], out_of: int | None = None) -> str:
    return f"{sum(score >= FLAG_AT for score in scores)} of {out_of or len(scores)}"


def measure_copies(honest: Class, detectors: list[Detector]) -> None:
    cases = {d: {name: copy_of(s, d) for name, s in honest.items()} for d in DISGUISES}
    cases["reworked line by line"] = load(FIXTURES / "rewritten")
    _row(["Disguise", *(f"{d.__name__}: flagged | lowest | median" for d in detectors)])
    for title, copies in cases.items():
        cells = [title]
        for detector in detectors:
            scores = copy_scores(detector, honest, copies)
            cells.append(_flagged(scores))
            cells += [f"{min(scores):.2f}", f"{statistics.median(scores):.2f}"]
        _row(cells)
    for disguise in ("renamed", EVERYTHING):
        for detector in detectors:
            scores = [s for name in honest for s in ring_scores(detector, honest, name, disguise)]
            print(f"{detector.__name__}, rings of five, {disguise}: {_flagged(scores)}")


def measure_false_flags(honest: Class, detectors: list[Detector]) -> None:
    same = [(a, b) for a, b in combinations(honest, 2) if honest[a].language == honest[b].language]
    for detector in detectors:
        together = list(detector(honest).values())
        alone = [max(detector({a: honest[a], b: honest[b]}).values(), default=0) for a, b in same]
        for title, scores in (("in one class", together), ("in classes of two", alone)):
            print(
                f"{detector.__name__}, independent pairs {title}: highest {max(scores):.2f}, "
                f"{_flagged(scores, len(same))} flagged"
            )
    samples = sample_class()
    alone = [ours({a: honest[a], b: honest[b]}, samples).get(frozenset((a, b)), 0) for a, b in same]
    print(
        f"ours, independent pairs in classes of two, beside the samples: highest {max(alone):.2f}, "
        f"{_flagged(alone)} flagged"
    )
    for pair, score in list(ours(samples).items())[:2]:
        print(f"ours, sample class: {' and '.join(sorted(pair))} {score:.2f}")


def measure_speed(honest: Class) -> None:
    originals = list(honest.values())
    crowd = {
        f"T{n}": copy_of(originals[n % len(originals)], "added methods", n) for n in range(300)
    }
    start = time.process_time()
    ours(crowd)
    print(f"300 teams: {time.process_time() - start:.1f} s of processor time")


def main() -> None:
    honest = load(FIXTURES / "independent")
    detectors: list[Detector] = [ours, copydetect] if find_spec("copydetect") else [ours]
    measure_copies(honest, detectors)
    measure_false_flags(honest, detectors)
    measure_speed(honest)


if __name__ == "__main__":
    main()
