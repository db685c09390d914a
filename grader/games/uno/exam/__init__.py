"""Which games an Uno player is fuzzed with, and how they add up to its marks."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import methodcaller
from random import Random

from grader.games.base import Outcome, Scene, Trial, tally
from grader.games.uno import situations
from grader.games.uno.cards import (
    AS_WILD,
    AS_WILD_DRAW_FOUR,
    BY_COLOR,
    FITS,
    HAND_SIZE,
    RANK,
    SKIP,
    WILD,
    WILD_DRAW_FOUR,
)
from grader.games.uno.exam import extremes, house_scenes
from grader.games.uno.exam.director import (
    ANY,
    NUMBERS,
    WILDS,
    Cards,
    fitting,
    of_rank,
    playable,
    unplayable,
)
from grader.games.uno.exam.scenes import COPIES, FACES, TOPS, Seating, Top, UnoScenes
from grader.games.uno.interface import PLAYER
from grader.games.uno.rules import UnoRules
from grader.results import Part

ORDINARY = "ordinary_games"
Recipe = Callable[[UnoScenes], Scene]

# Games of each kind at an effort of 1, and how many of them one player object plays.
_GAMES = {"flavored": (300, 10), "endgame": (300, 10), "big_hand": (70, 2), "long_game": (24, 1)}
_ORDINARY_GAMES = 300
_BLOCK = 10
_SWEEP_BLOCK = 30
_CROWDED_GAMES = 120
_MARATHON_GAMES = 1030  # Past the round numbers at which a player's arrays tend to end.


def plan(
    seating: Seating, rules: UnoRules, sizes: Sequence[int], seed: int, effort: float
) -> list[Trial]:
    """The trials, ordered so that a player who is stopped early has met a fair sample."""
    rng = Random(seed)

    def trials(recipes: Sequence[Recipe], length: int, kind: str = "") -> list[Trial]:
        return [
            Trial(PLAYER, partial(scenes, recipes[at : at + length], rng.getrandbits(32)), kind)
            for at in range(0, len(recipes), length)
        ]

    def scenes(recipes: Sequence[Recipe], block_seed: int) -> Iterator[Scene]:
        maker = UnoScenes(seating, sizes, Random(block_seed))
        return (recipe(maker) for recipe in recipes)

    first_decisions = [trials(_first_decisions(rng, kind), 1) for kind in _TOP_KINDS]
    ordinary = trials([UnoScenes.ordinary] * round(_ORDINARY_GAMES * effort), _BLOCK, ORDINARY)
    sweep = _sweep(rng)
    rest = ordinary[1:] + trials(sweep[: round(len(sweep) * effort)], _SWEEP_BLOCK)
    openings = [(of_rank(WILD), ANY), (of_rank(WILD), ANY), (of_rank(WILD_DRAW_FOUR), ANY)]
    openings.append((NUMBERS, WILDS))
    at_each_size = [_opening(card, hand, 16, seats) for card, hand in openings for seats in sizes]
    rest += trials(at_each_size, 3)
    for kind, (games, length) in _GAMES.items():
        rest += trials([methodcaller(kind)] * max(1, round(games * effort)), length)
    rest += [trial for group in first_decisions[1:] for trial in group]
    rng.shuffle(rest)
    marathon = _marathon(min(1.0, effort))
    long_runs = trials(marathon, len(marathon))
    # A full table is the cheapest way to have one object hear thousands of plays.
    crowded = [methodcaller("ordinary", None, sizes[-1])] * round(_CROWDED_GAMES * effort)
    long_runs += trials(crowded, len(crowded))
    paired = extremes.trials(seating, rules, extremes.extremes(sizes), effort)
    # The long runs take the most round trips, so they start early.
    house = house_scenes.trials(seating, rules, sizes)
    return first_decisions[0] + ordinary[:1] + rest[:20] + house + long_runs + rest[20:] + paired


def card_marks(outcomes: Sequence[Outcome], rules: UnoRules, cards: str) -> list[Part]:
    """The parts of the category for choosing cards, whose id is `cards`."""
    ordinary = [outcome for outcome in outcomes if outcome.trial.kind == ORDINARY]
    games = Part(
        id=ORDINARY,
        category=cards,
        title="Ordinary games finished without a mistake in choosing cards",
        share=0.5,
        tried=len(ordinary),
        failed=sum(outcome.failed_in in situations.CARD_CHOICES for outcome in ordinary),
        capped=False,
    )
    choices = situations.reachable(situations.CARD_CHOICES, rules)
    if "swap" in choices and not rules.must_play:  # A player may keep every 7, and never be asked.
        unreached = [part.id for part in tally(outcomes, cards, choices) if not part.tried]
        faultless = not any(outcome.failed_in in choices for outcome in outcomes)
        if "swap" in unreached and (faultless or len(unreached) == 1):
            del choices["swap"]
    return [*tally(outcomes, cards, choices, 0.5), games]


_TOP_KINDS = [
    [top for top in TOPS if low <= RANK[top[0]] <= high]
    for low, high in ((1, 9), (0, 9), (SKIP, WILD - 1), (WILD, WILD), (WILD_DRAW_FOUR,) * 2)
]


def _position(top: Top, held: Sequence[Cards]) -> Recipe:
    return lambda scenes: scenes.position(top, held)


def _opening(card: Cards, hand: Cards, decisions: int = 3, seats: int | None = None) -> Recipe:
    return lambda scenes: scenes.opening(card, hand, decisions, seats)


def _first_decisions(rng: Random, tops: Sequence[Top]) -> list[Recipe]:
    """Each situation once, for a player object that has seen nothing yet."""
    mixes: list[tuple[int, ...]] = [(fit,) for fit in FITS]
    mixes += [(), (AS_WILD_DRAW_FOUR, BY_COLOR), (BY_COLOR, AS_WILD)]
    recipes = []
    for mix in mixes:
        top = rng.choice(tops)
        recipes.append(_position(top, [fitting(RANK[top[0]], top[1], fit) for fit in mix]))
    openings = [(of_rank(WILD), ANY), (NUMBERS, WILDS), (of_rank(WILD), WILDS)]
    openings.append((of_rank(WILD_DRAW_FOUR), ANY))
    return recipes + [_opening(card, hand) for card, hand in openings]


def _sweep(rng: Random) -> list[Recipe]:
    """Every card on every top: each that fits as the only one, and each that does not in a hand
    with none. Then a Wild Draw Four beside each kind of card that blocks it."""
    recipes = []
    for top in TOPS:
        position = RANK[top[0]], top[1]
        fits = [card for card in FACES if card in playable(*position)]
        recipes += [_position(top, [COPIES[card]]) for card in fits]
        misfits = [COPIES[card] for card in FACES if card in unplayable(*position)]
        rng.shuffle(misfits)
        recipes += [
            _position(top, misfits[at : at + HAND_SIZE]) for at in range(0, len(misfits), HAND_SIZE)
        ]
        blockers = [fitting(*position, fit) for fit in FITS] + [COPIES[top[0]]]
        recipes += [_position(top, [of_rank(WILD_DRAW_FOUR), cards]) for cards in blockers if cards]
    rng.shuffle(recipes)
    return recipes


def _marathon(effort: float) -> list[Recipe]:
    """Many games on one object. Each question costs a round trip that no other lane shares, so most
    end at an opponent's first turn."""
    short: Recipe = methodcaller("ordinary", 0)
    games = round(_MARATHON_GAMES * effort)
    return [UnoScenes.ordinary if game % 50 == 28 else short for game in range(games)]
