"""Compares a class for similarity, with itself and with other work."""

from collections.abc import Sequence
from pathlib import Path

from grader.checks.similarity import Sources, find_similar, find_similar_plans
from grader.errors import GraderError
from grader.grading.facts import Facts
from grader.intake import collect, interface_for
from grader.rubric import Rubric
from grader.runtime.workers import guarded
from grader.submission import Submission


def references(rubric: Rubric, graded: Path, earlier: Sequence[Path]) -> dict[str, Sources]:
    """Our own sample players, which any student can read, and earlier terms."""
    stems = [path.stem for path in earlier]
    folders = {path.stem if stems.count(path.stem) == 1 else str(path): path for path in earlier}
    samples = rubric.make_game().samples
    if samples.is_dir() and samples != graded.resolve():
        folders["Sample class"] = samples
    interface = interface_for(rubric)
    return {
        f"{label}: {name}": sources
        for label, path in folders.items()
        for name, sources in _by_name(
            [e.submission for e in collect(path, interface).entries]
        ).items()
    }


def add_similarity(
    facts: Facts,
    submissions: Sequence[Submission],
    others: dict[str, Sources],
    starter: Sequence[Sources],
) -> None:
    settings = facts.rubric.similarity
    pairs = guarded(find_similar, (_by_name(submissions), others, starter, settings))
    if isinstance(pairs, GraderError):
        facts.run.warnings.append(f"Similarity was not checked. {pairs}")
        pairs = []
    plans = {each.team.name: each.findings.plan.text for each in facts.teams if each.findings.plan}
    facts.run.similarity = pairs + find_similar_plans(plans, settings)


def _by_name(submissions: Sequence[Submission]) -> dict[str, Sources]:
    return {s.name: Sources(s.program.language, s.originals) for s in submissions if s.program}
