"""The examples in docs/hearts.md run as written."""

import re
import subprocess
import sys

from grader.games.hearts import Phase
from tests.support import ROOT

DOCS = ROOT / "docs"


def test_the_engine_example_logs_a_game_and_replays_it(tmp_path):
    page = (DOCS / "hearts.md").read_text(encoding="utf-8")
    example = next(c for c in re.findall(r"```python\n(.*?)```", page, re.S) if "GameLog" in c)
    subprocess.run([sys.executable, "-c", example], cwd=tmp_path, check=True)
    assert "INFO - Dealer is Jenny (2)\n" in (tmp_path / "game.log").read_text()


def test_the_diagram_has_every_state():
    diagram = (DOCS / "images" / "hearts-engine.dot").read_text(encoding="utf-8")
    assert set(re.findall(r"-> ([A-Z_]+)", diagram)) == {phase.name for phase in Phase}
