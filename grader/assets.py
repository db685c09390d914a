"""Finds the folders that ship beside the code, in a checkout or in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent

SANDBOX = _ROOT / "sandbox"
RUBRICS = _ROOT / "rubrics"
SUBMISSIONS = _ROOT / "submissions"
"""The Uno sample class."""
SAMPLES = _PACKAGE / "samples"
"""The other games' sample classes, one folder a game, kept apart so `submissions/` is one class."""
