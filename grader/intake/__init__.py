"""Folders, zips and LMS downloads to submissions, all in memory.

`tree` opens things, `layout` and `lms` divide them among people, `teams` applies the roster and
picks an attempt, and `assembly` finds its player.
"""

from grader.intake.choosing import Choice
from grader.intake.collecting import Entry, Intake, collect, collect_one
from grader.intake.java_outline import without_main
from grader.intake.lateness import charge_lateness

__all__ = ["Choice", "Entry", "Intake", "charge_lateness", "collect", "collect_one", "without_main"]
