"""The head-to-head map: a table of figures for a small class, a picture for a large one."""

import base64
import io
from dataclasses import dataclass

from grader.results import Tournament

LARGEST_TABLE = 40
# Orange to blue survives color blindness, and every shade is light enough for dark text.
SHADES = ("e8853a", "f2a869", "f8c99c", "fbe5cf", "f2f1ed", "d8e7f4", "b0d0ea", "83b5de", "589bd1")
_PALETTE = (*SHADES, "ffffff")
"""The last is for a pair with no result."""
# Most pairs of legal players are close to even, so the shades are finest there.
_LEADS = (2, 6, 15, 30)
LEGEND = (
    "under 20%",
    "20-35%",
    "35-44%",
    "44-48%",
    "48-52%",
    "52-56%",
    "56-65%",
    "65-80%",
    "over 80%",
)


@dataclass(frozen=True)
class HeatMap:
    teams: list[str]
    """In order of standing."""
    wins: list[list[int]]
    """`[row][column]` is how often the row's team beat the column's."""

    @property
    def fits_a_table(self) -> bool:
        return len(self.teams) <= LARGEST_TABLE

    @property
    def legend(self) -> list[tuple[str, str]]:
        return list(zip(SHADES, LEGEND, strict=True))

    def percent(self, row: int, column: int) -> float | None:
        """The row's share of the pair's games that had a winner."""
        decided = self.wins[row][column] + self.wins[column][row]
        return 100 * self.wins[row][column] / decided if decided else None

    def shade(self, row: int, column: int) -> int:
        """A place in the palette."""
        percent = self.percent(row, column)
        if percent is None:
            return len(SHADES)
        # Counted out from the middle shade, so that a pair's two squares mirror each other.
        steps = sum(abs(percent - 50) > lead for lead in _LEADS)
        return len(_LEADS) + (steps if percent > 50 else -steps)

    def color(self, row: int, column: int) -> str:
        return _PALETTE[self.shade(row, column)]

    def picture(self) -> str:
        """A `data:` address of a PNG with one pixel for each pair.

        300 teams would make a table of 90,000 cells.
        """
        from PIL import Image  # Students' pages have no map, and their wheel no Pillow.

        size = len(self.teams)
        shades = bytes(self.shade(row, column) for row in range(size) for column in range(size))
        image, png = Image.frombytes("P", (size, size), shades), io.BytesIO()
        image.putpalette(bytes.fromhex("".join(_PALETTE)))
        image.save(png, "PNG")
        return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def heat_map(tournament: Tournament) -> HeatMap | None:
    wins = tournament.head_to_head
    paired = {*wins, *(loser for losers in wins.values() for loser in losers)}
    teams = [standing.team for standing in tournament.standings if standing.team in paired]
    if len(teams) < 2:
        return None
    return HeatMap(teams, [[wins.get(a, {}).get(b, 0) for b in teams] for a in teams])
