"""Reading what users name, and writing so that a crash never leaves half a file."""

import itertools
import os
import re
import sqlite3
import sys
import unicodedata
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from grader.errors import GraderError, InputError

_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LONGEST_NAME_BYTES = 100


def read_input(path: Path, what: str, limit: int) -> bytes:
    """Read a file that the user named. `what` says which, such as "roster"."""
    try:
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read the {what} {path}: {error.strerror}. Check the path."
        ) from error
    if len(data) > limit:
        raise InputError(
            f"The {what} {path} is over the limit of {limit // 1024:,} KB. "
            "Check that it is the right file."
        )
    return data


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, creating its folder."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GraderError(
            f"Cannot write {path}: {error.strerror}. "
            "Free some disk space or choose another --out, then run the command again."
        ) from error
    except UnicodeEncodeError as error:
        raise GraderError(
            f"Cannot write {path}: this system's locale has no way to spell the name. "
            "Set PYTHONUTF8=1, then run the command again."
        ) from error


@contextmanager
def locked(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold a lock among processes. SQLite's works on every system and dies with its holder."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(path, timeout=0.2, isolation_level=None)
        for attempt in itertools.count():
            try:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise
                if attempt == 0:
                    on_wait()
    except (OSError, sqlite3.Error) as error:
        raise GraderError(
            f"Cannot write in {path.parent}: {error}. Free some disk space or check permissions."
        ) from error
    with closing(connection):
        yield


def safe_name(text: str) -> str:
    """`text` as one file name that is harmless on any system and as a command's argument."""
    name = re.sub(r"[^\w.\- ]+", "_", unicodedata.normalize("NFC", text))
    name = name.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore").strip(" .-") or "_"
    return f"_{name}" if _WINDOWS_DEVICES.fullmatch(name) else name


def name_key(name: str) -> str:
    """The same for every spelling of a team's name that would share a file on some system."""
    return safe_name(name).casefold()


def user_cache() -> Path:
    """The per-user folder for things that can be rebuilt, such as compiled Java."""
    if chosen := os.environ.get("GRADER_CACHE"):
        return Path(chosen)
    variable = "LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".cache") / "cardgrader"
