"""Keeps recent self-checks in the user's cache, under names short enough to type."""

import re
from contextlib import suppress
from pathlib import Path

from grader.errors import GraderError
from grader.files import user_cache, write_atomically
from grader.results import Run
from grader.seeds import digest

KEPT = 100
_NAME = re.compile(r"check-[0-9a-f]{6}")


def remember(run: Run) -> str | None:
    """The name that `recall` finds it by, or None if the cache cannot be written."""
    name = f"check-{digest(run.model_dump_json(exclude={'created'}))[:6]}"
    try:
        write_atomically(_folder() / f"{name}.json", run.model_dump_json())
    except GraderError:
        return None
    with suppress(OSError):
        for old in _newest_first()[KEPT:]:
            old.unlink()
    return name


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def recall(name: str | None) -> Path | None:
    """The file of the check with this name, or of the latest one."""
    with suppress(OSError):
        return next((path for path in _newest_first() if name in (None, path.stem)), None)
    return None


def _folder() -> Path:
    return user_cache() / "checks"


def _newest_first() -> list[Path]:
    return sorted(_folder().glob("check-*.json"), key=lambda path: -path.stat().st_mtime)
