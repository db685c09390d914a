"""A team's project as the checks see it, and the sandbox in which it is built and run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from posixpath import basename

from grader.checks.task import Task
from grader.errors import GraderError
from grader.languages import LANGUAGES
from grader.languages.project import COMPILER_FILE, BuildFailure, ProjectCode
from grader.languages.testing import PROJECT
from grader.results.reviews import Evidence
from grader.runtime.jobs import Finished, Workspace, is_portable
from grader.text import listed

BUILD_SECONDS = 60
MOST_SOURCES = 500
LARGEST_FILE, MOST_OTHER_BYTES, MOST_OTHERS = 1 << 20, 16 << 20, 400
"""Of the files that are not code, the smallest go into the sandbox, up to these limits."""
MOST_CHARACTERS_SHOWN = 60_000
_WHY_UNBUILT = {
    "source": "does not compile",
    "library": "needs a library that the grader does not have",
    "other": "could not be built here",
}


class Unmeasured(Exception):
    """The check cannot tell. The message says why, to the team and its marker."""

    def __init__(self, reason: str, *evidence: Evidence) -> None:
        super().__init__(reason)
        self.evidence = list(evidence)


class Unbuilt(Unmeasured):
    def __init__(self, path: str, failure: BuildFailure) -> None:
        self.is_teams_mistake = failure.cause == "source"
        title = f"{basename(path)} {_WHY_UNBUILT[failure.cause]}"
        found = Evidence(
            title=title,
            outcome="failed" if self.is_teams_mistake else "info",
            output=shortened(failure.output),
            places=failure.places,
        )
        super().__init__(f"{title}, so this could not be measured.", found)


class HandIn:
    def __init__(self, task: Task) -> None:
        game = task.rubric.make_game()
        if not (project := game.project):
            raise GraderError(f"{game.title} has no project. Give this category `kind: manual`.")
        self.project, self.sandbox, self.files = project, task.sandbox, task.submission.files
        readings: list[tuple[ProjectCode, dict[str, bytes]]] = []
        for name in [task.rubric.language] if task.rubric.language else game.interface.languages:
            code, others = LANGUAGES[name].tests.divide(task.submission, task.rubric.encoding)
            readings.append((LANGUAGES[name].project(code, game.api(name)), others))
        self.code, others = max(
            readings,
            key=lambda each: (bool(each[0].declaring(project.engine)), len(each[0].sources)),
        )
        self.others = _smallest(others)

    @cached_property
    def engines(self) -> list[str]:
        return self.code.declaring(self.project.engine)

    @property
    def engine(self) -> str:
        """Its file."""
        name = self.project.engine_name
        if not self.engines:
            raise Unmeasured(f"No class called {name} was found.")
        if len(self.engines) > 1:
            raise Unmeasured(f"Several files hold a class called {name}: {listed(self.engines)}.")
        return self.engines[0]

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        if len(self.code.sources) > MOST_SOURCES:
            raise Unmeasured(f"The project is over the limit of {MOST_SOURCES} source files.")
        with Workspace(self.sandbox, {}) as space:
            files = {f"{PROJECT}/{path}": data for path, data in self.others.items()}
            space.put(files | self.code.prepare(space))
            yield space

    def build(self, space: Workspace, path: str) -> None:
        """Only what this file needs, so that an error in a window or a test is no loss."""
        done = run(space, self.code.build_command(space, path), BUILD_SECONDS, COMPILER_FILE)
        if done.code and done.timed_out:
            raise Unbuilt(
                path, BuildFailure(f"It took more than {BUILD_SECONDS} seconds.", "other")
            )
        if done.code:
            raise Unbuilt(path, self.code.explain(left_in(done, COMPILER_FILE) or done.errors))


def run(space: Workspace, command: list[str], seconds: float, *collect: str) -> Finished:
    done = space.run(command, seconds, PROJECT, collect)
    if done.stalled:  # That may be the machine's doing, so it is not stored as the team's result.
        raise GraderError("A program waited without end, or the machine is very busy. Grade again.")
    return done


def left_in(done: Finished, name: str) -> str:
    return done.files.get(name, b"").decode(errors="replace")


def shortened(text: str, most: int = MOST_CHARACTERS_SHOWN) -> str:
    """Its start and its end, in whole lines where it has any."""
    if len(text) <= most:
        return text.strip("\n")
    head, tail = text[: most // 2], text[-most // 2 :]
    return "\n".join([head.rpartition("\n")[0] or head, "...", tail.partition("\n")[2] or tail])


def _smallest(files: Mapping[str, bytes]) -> dict[str, bytes]:
    kept, room = {}, MOST_OTHER_BYTES
    for path in sorted(filter(is_portable, files), key=lambda path: len(files[path]))[:MOST_OTHERS]:
        if len(files[path]) <= min(room, LARGEST_FILE):
            kept[path], room = files[path], room - len(files[path])
    return kept
