"""Bytecode of our own Java, compiled once for all teams and kept in the user's cache."""

import zipfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from grader.errors import GraderError
from grader.files import locked, user_cache, write_atomically, zipped


def cached_classes(key: str, build: Callable[[], dict[str, bytes]]) -> dict[str, bytes]:
    """One process builds while the others wait. Without a cache this is only slower."""
    path = user_cache() / "classes" / f"{key}.zip"
    if classes := _read(path):
        return classes
    with ExitStack() as held:
        with suppress(GraderError):
            held.enter_context(locked(path.with_suffix(".lock")))
        if not (classes := _read(path)):
            classes = build()
            with suppress(GraderError):
                write_atomically(path, zipped(classes))
    return classes


def _read(path: Path) -> dict[str, bytes]:
    """Nothing if it is missing, or if its checksums show damage."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
    return {}
