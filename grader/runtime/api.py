"""Gets a game's API, which is the students' classes and the adapter, ready for a runner.

Java is compiled in a sandbox, because the host may have no JDK. That sandbox holds no student's
code, so its bytecode can be trusted, cached and sent to every team's sandbox.
"""

import base64
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace

from grader.errors import GraderError
from grader.games.base import Game
from grader.languages import LANGUAGES, language_of
from grader.rubric import Limits
from grader.runtime.class_cache import cached_classes
from grader.runtime.connection import Connection, Crash
from grader.runtime.sandbox import Sandbox
from grader.seeds import digest
from grader.submission import Language, Program


def runtime_fingerprint(sandbox: Sandbox, game: Game, language: Language) -> str:
    """Changes whenever the same player might behave differently: the runtime and the API."""
    return digest(sandbox.fingerprint(language), dict(game.api(language)))


def prepare_api(
    sandbox: Sandbox, language: Language, sources: Mapping[str, str]
) -> Mapping[str, str | bytes]:
    """What a runner loads: Python's sources by path, or Java's bytecode by class name."""
    sources = {path: text for path, text in sources.items() if language_of(path) == language}
    if not LANGUAGES[language].is_compiled:
        return sources
    key = digest(sandbox.fingerprint(language), sources)
    return cached_classes(key, lambda: _compile(sandbox, language, sources))


def _compile(sandbox: Sandbox, language: Language, sources: dict[str, str]) -> dict[str, bytes]:
    # The rubric's limits are for students, and may be too tight for a large API.
    roomy = replace(sandbox, limits=Limits())
    with closing(Connection(roomy, Program(language, sources, {}), {})) as connection:
        try:
            loaded = connection.load()
            errors = [f"{error.file}:{error.line}: {error.text}" for error in loaded.errors]
        except Crash as crash:
            errors = [f"The compiler stopped ({crash.report.code})."]
    if errors:
        raise GraderError(
            "The game's Java API does not compile. This is no fault of the submission. "
            "Correct the game, then run the command again.\n" + "\n".join(errors[:3])
        )
    return {name: base64.b64decode(code) for name, code in sorted(loaded.classes.items())}
