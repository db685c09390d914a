"""Tournament results as pages show them: figures in words, and intervals on a shared scale."""

from dataclasses import dataclass

from grader.results import Stage, Standing


@dataclass(frozen=True)
class Measure:
    heading: str
    pattern: str
    meaning: str


MEASURES = {
    "win_rate": Measure("Win rate", "{:.1%}", ""),
    "wins_over_chance": Measure(
        "Wins vs. chance",
        "{:.2f}\N{MULTIPLICATION SIGN}",
        "At 1.00, a team won just its fair share.",
    ),
    "points_per_game": Measure("Points per game", "{:,.1f}", ""),
}


@dataclass(frozen=True)
class Row:
    standing: Standing
    value: str
    interval: str
    bar: tuple[float, float, float]
    """The interval's low end, the value and the high end, in percent of the stage's scale."""


def rows(stage: Stage, team: str | None = None) -> list[Row]:
    """The stage's table, or one team's line of it."""
    played = [standing for standing in stage.standings if not standing.forfeited]
    lowest = min((standing.low for standing in played), default=0)
    span = max((standing.high for standing in played), default=0) - lowest or 1
    show = MEASURES[stage.measure].pattern.format

    def along(value: float) -> float:
        return round(100 * (value - lowest) / span, 1)

    return [
        Row(
            standing,
            show(standing.value),
            f"{show(standing.low)} to {show(standing.high)}",
            (along(standing.low), along(standing.value), along(standing.high)),
        )
        for standing in stage.standings
        if team in (None, standing.team)
    ]
