"""The chart page: one file, with no script needed to read it."""

import math
from pathlib import Path
from typing import NamedTuple

from grader.files import write_atomically
from grader.report.layout import environment
from grader.simulation.summary import Simulation

_TEMPLATES = Path(__file__).parent / "templates"
_MOST_BARS = 40
_SHOWN = 0.995
"""Longer games share the last bar, so that a few do not squeeze the rest."""


class Bar(NamedTuple):
    shortest: int
    longest: int
    games: int


def write_page(simulation: Simulation, path: Path | str) -> None:
    """Chart the win rates and the lengths of the games."""
    highest = max(rate.high for rate in (*simulation.by_player, *simulation.by_seat))
    by_chance = max(player.seats for player in simulation.by_player) / len(simulation.by_seat)
    # The axis ends at a round 10%, past every whisker and dashed line.
    scale = math.ceil(max(highest, by_chance) * 10) / 10
    template = environment(_TEMPLATES).get_template("simulation.html")
    page = template.render(run=simulation, scale=scale, bars=histogram(simulation))
    write_atomically(Path(path), page)


def histogram(simulation: Simulation) -> list[Bar]:
    """Bars of one round width. The last also holds every longer game."""
    shortest, end = min(simulation.lengths), simulation.length_at(_SHOWN)
    widths = (step * 10**power for power in range(9) for step in (1, 2, 5))
    width = next(width for width in widths if (end - shortest) // width < _MOST_BARS)
    starts = range(shortest - shortest % width, end + 1, width)
    counts = [0] * len(starts)
    for length, games in simulation.lengths.items():
        counts[min((length - starts[0]) // width, len(starts) - 1)] += games
    bars = [Bar(at, at + width - 1, games) for at, games in zip(starts, counts, strict=True)]
    bars[-1] = bars[-1]._replace(longest=max(simulation.lengths))
    return bars
