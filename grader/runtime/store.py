"""Finished work, kept under a hash of everything it depends on, so that nothing is done twice.

It is only a cache: deleting it loses nothing but time.
"""

import sqlite3
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from grader.errors import GraderError

FORMAT = 1
ModelT = TypeVar("ModelT", bound=BaseModel)


class Store:
    """For one thread of one run at a time. With no folder it lives in memory."""

    def __init__(self, folder: Path | None = None) -> None:
        self._path = folder / f"work-{FORMAT}.sqlite" if folder else None
        try:
            try:
                self._open()
            except sqlite3.DatabaseError as error:
                if isinstance(error, sqlite3.OperationalError) or not self._path:
                    raise
                self.close()
                self._path.unlink()  # Damaged.
                self._open()
        except (sqlite3.Error, OSError) as error:
            raise self._failure(error) from error

    def _open(self) -> None:
        self._database = sqlite3.connect(self._path or ":memory:")
        self._database.execute("CREATE TABLE IF NOT EXISTS work (key TEXT PRIMARY KEY, value BLOB)")
        if self._database.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError

    def __contains__(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM work WHERE key = ?", [key]).fetchone())

    def get(self, key: str, model: type[ModelT]) -> ModelT | None:
        row = self._database.execute("SELECT value FROM work WHERE key = ?", [key]).fetchone()
        try:
            return model.model_validate_json(zlib.decompress(row[0])) if row else None
        except (zlib.error, ValidationError):
            self._database.execute("DELETE FROM work WHERE key = ?", [key])
            return None

    def put(self, values: Mapping[str, BaseModel]) -> None:
        rows = [(key, zlib.compress(v.model_dump_json().encode(), 1)) for key, v in values.items()]
        try:
            with self._database:
                self._database.executemany("INSERT OR REPLACE INTO work VALUES (?, ?)", rows)
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def close(self) -> None:
        self._database.close()

    def _failure(self, error: Exception) -> GraderError:
        return GraderError(
            f"Cannot write {self._path}: {error}. Free some disk space or choose another --out, "
            "then run the command again. Finished work is kept."
        )
