"""The games that the fuzzer sets up. Each aims at a kind of position, not at any known bug."""

from collections.abc import Callable, Sequence
from random import Random

from grader.games.base import Scene
from grader.games.uno.cards import (
    BY_NAME,
    COLOR,
    DECK,
    DRAW_TWO,
    HAND_SIZE,
    NAME,
    RANK,
    REVERSE,
    SKIP,
    WILD,
    WILD_DRAW_FOUR,
)
from grader.games.uno.dealers import Dealer
from grader.games.uno.exam.director import (
    ACTIONS,
    ANY,
    NUMBERS,
    PENALTIES,
    STEPS,
    WILDS,
    Cards,
    Director,
    Script,
    of_color,
    of_rank,
    unplayable,
)
from grader.games.uno.table import UnoTable

Top = tuple[int, int]
"""A top card and the color to match."""
Seating = Callable[[int, int, Dealer], UnoTable]
"""Makes a table from its size, its first seat and its dealer."""

FACES = list(BY_NAME.values())
TOPS: list[Top] = [
    (card, color) for card in FACES for color in range(4) if COLOR[card] in (color, 4)
]
COPIES = {card: frozenset(c for c in DECK if NAME[c] == NAME[card]) for card in FACES}
_FLAVORS: list[Cards] = [
    *[WILDS, of_rank(WILD_DRAW_FOUR), ACTIONS, ANY] * 4,
    *[of_rank(WILD), NUMBERS, PENALTIES, ACTIONS | WILDS, of_rank(SKIP), of_rank(REVERSE)] * 2,
    *[of_rank(rank) for rank in (*range(10), DRAW_TWO)],
    *[of_color(color) | extra for color in range(4) for extra in (frozenset(), WILDS)],
    *[of_color(color) & kind for color in range(4) for kind in (NUMBERS, ACTIONS)],
    of_rank(0) | of_rank(WILD_DRAW_FOUR),
]


class UnoScenes:
    """Makes scenes at the allowed table sizes."""

    def __init__(self, seating: Seating, sizes: Sequence[int], rng: Random) -> None:
        self._seating = seating
        self._sizes = sizes
        self._rng = rng

    def ordinary(self, decisions: int | None = None, seats: int | None = None) -> Scene:
        """A fair deal against opponents who play at random."""
        director = self._director(seats or self._size(), Script())
        return self._scene(director, self._rng.randrange(director.seats), decisions)

    def position(self, top: Top, held: Sequence[Cards]) -> Scene:
        """The player's first decision is on `top`, with a card from each of `held` and no other
        that fits. If it draws, the card is as likely to fit as not."""
        rng, (card, color) = self._rng, top
        rank = RANK[card]
        roomy = [size for size in self._sizes if size > 2]
        led = rank >= WILD or (bool(roomy) and rng.random() < 0.3)
        seats = rng.choice(roomy) if led and roomy else self._size()
        script = Script(first_color=color, player_races=rng.random() < 0.4)
        director = self._director(seats, script)
        first, turned_up = director.seat, director.take(COPIES[card])
        for wanted in held:
            director.give(director.seat, director.take(wanted))
        director.fill(director.seat, unplayable(rank, color))
        if led:
            # An opponent plays it as the only card that it can, so that the turn falls to us.
            first = (director.seat - (STEPS.get(rank, 1) if roomy else 1)) % seats
            director.give(first, turned_up)
            turned_up = director.take(NUMBERS & of_color(color))
            director.fill(first, unplayable(RANK[turned_up[0]], color))
        director.open_with(turned_up)
        return self._scene(director, first, 1)

    def opening(self, card: Cards, hand: Cards, decisions: int, seats: int | None = None) -> Scene:
        """The player moves first on one of `card`, holding as many of `hand` as there are."""
        director = self._director(seats or self._size(), Script())
        director.open_with(director.take(card))
        director.fill(director.seat, hand)
        return self._scene(director, director.seat, decisions)

    def flavored(self) -> Scene:
        """Each side's cards lean heavily toward some kind, such as wilds or one number."""
        rng = self._rng
        script = self._flavored_script()
        director = self._director(self._size(), script)
        director.open_with(director.take(self._flavor()))
        director.give(director.seat, director.take(self._flavor(), rng.randint(1, HAND_SIZE)))
        director.fill(director.seat, script.player_draws)
        for seat in range(director.seats):
            director.fill(seat, script.opponents_like)
        return self._scene(director, rng.randrange(director.seats), 30)

    def endgame(self) -> Scene:
        """Hands of one color run down together, and then hover at a card or two."""
        rng = self._rng
        script = self._flavored_script()
        script.opponents_race, script.player_races = True, rng.random() < 0.7
        director = self._director(rng.choice(self._sizes[:3]), script)
        color = rng.randrange(4)
        director.open_with(director.take(of_color(color) & NUMBERS))
        director.give(director.seat, director.take(self._flavor(), rng.randint(1, 4)))
        for seat in rng.sample(range(director.seats), director.seats):
            if seat != director.seat:
                director.give(seat, director.take(NUMBERS - of_color(color)))
            director.fill(seat, of_color(color))
        return self._scene(director, rng.randrange(director.seats), 30)

    def big_hand(self) -> Scene:
        """The player is stuck until it holds up to half the deck, and is then kept near that size
        while an opponent's penalties bring it cards of every kind."""
        rng = self._rng
        standstill = rng.random() < 0.6
        size = rng.randint(19, 29) if standstill else rng.choice((14, 24, 32, 40, 50, 60))
        script = Script(
            opponents_like=PENALTIES,
            bias=1 if standstill else rng.random(),
            standstill=standstill,
            grow_player_to=size,
            player_floor=size + 6,
            opponent_floor=7,
            opponents_race=True,
            surprises=1 if standstill else 0.5,
        )
        director = self._director(self._sizes[0], script)
        (card,) = director.take(NUMBERS)
        director.open_with([card])
        for seat in range(director.seats):
            director.fill(seat, unplayable(RANK[card], COLOR[card]) - PENALTIES)
        return self._scene(
            director, rng.randrange(director.seats), 2 * size + (0 if standstill else 60)
        )

    def long_game(self) -> Scene:
        """Nobody is let out, so the pile is reshuffled again and again, or runs dry."""
        rng = self._rng
        seats = rng.choice((self._sizes[0], self._size()))
        floor = rng.choice((8, 8, 108 // seats))
        script = Script(player_floor=8, opponent_floor=floor, opponents_race=True)
        director = self._director(seats, script)
        return self._scene(director, rng.randrange(seats), 1000 // seats)

    def _flavored_script(self) -> Script:
        rng = self._rng
        return Script(
            player_draws=self._flavor(),
            opponents_like=self._flavor(),
            bias=rng.choice((0.5, 1)),
            opponents_race=rng.random() < 0.4,
            player_races=rng.random() < 0.3,
            surprises=rng.choice((0, 0, 0.5)),
        )

    def _flavor(self) -> Cards:
        return self._rng.choice(_FLAVORS)

    def _size(self) -> int:
        """Any allowed size, the small ones more often."""
        return self._rng.choice(self._sizes if self._rng.random() < 0.5 else self._sizes[:3])

    def _director(self, seats: int, script: Script) -> Director:
        # A generator of its own, so that how one game is played cannot change the next deal.
        return Director(
            Random(self._rng.getrandbits(32)), seats, self._rng.randrange(seats), script
        )

    def _scene(self, director: Director, first: int, decisions: int | None) -> Scene:
        table = self._seating(director.seats, first, director)
        return Scene(table, director.seats, director.seat, director, decisions)
