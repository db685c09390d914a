"""Writes a whole game in advance, so that it reaches one position whatever the player's strategy.

A `Draft` first fixes who does what, with the cards left open. `solve` then finds cards that make
every move legal, and leave the examined player no choice that matters. It rests on one device: a
seat with nothing to play must draw, and must play that card if it fits. So any seat can be made to
grow by a card, or to play a chosen card at no change in its size.

Sets of cards are bit masks. A set of *tops* has a bit for each colored card, and four more for a
wild with each color called.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from grader.games.uno.answers import DRAW
from grader.games.uno.cards import (
    COLOR,
    DECK,
    HAND_SIZE,
    PENALTY,
    RANK,
    REVERSE,
    SKIP,
    WILD,
    WILD_DRAW_FOUR,
)
from grader.games.uno.rules import UnoRules

NUMBER = 0
"""Stands for the rank of any card that only passes the turn on: a number, or a Wild."""
_MOST_STEPS = 600
_LOOK_BACK = 3


def mask_of(cards: Iterable[int]) -> int:
    return sum({1 << card for card in cards})


def members(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


OF_RANK = [mask_of(card for card in DECK if RANK[card] == rank) for rank in range(15)]
CALLED = [1 << len(DECK) + color for color in range(4)]
OF_COLOR = [mask_of(card for card in DECK if COLOR[card] == c) | CALLED[c] for c in range(4)]
ANY_CALL = sum(CALLED)
_WILDS = OF_RANK[WILD] | OF_RANK[WILD_DRAW_FOUR]
_TOPS = {NUMBER: sum(OF_RANK[:SKIP]) | ANY_CALL, WILD_DRAW_FOUR: ANY_CALL}
_COLOR_OF = [*COLOR, *range(4)]
_FITS = [
    OF_COLOR[_COLOR_OF[top] % 4] | (OF_RANK[RANK[top]] if top in DECK else 0) | _WILDS
    for top in range(len(_COLOR_OF))
]
"""By top: the cards that may be played on it."""


@dataclass(eq=False)
class Slot:
    """A place in the shuffled deck."""

    card: int | None = None
    idle_on: list[int] = field(default_factory=list)
    """The plays on which it must not fit."""
    barred: int = 0
    """Cards that it must not be, because they would have had to be stacked."""


@dataclass
class Play:
    slot: Slot
    rank: int
    tops: int
    """What it may be."""


class TurnRules(NamedTuple):
    """The rule options that a draft allows for."""

    reverse_skips_with_two: bool
    stacking: bool
    seven_zero: bool
    draw_until_playable: bool

    @classmethod
    def of(cls, rules: UnoRules) -> "TurnRules":
        return cls(*(getattr(rules, name) for name in cls._fields))


class ScriptedGame(NamedTuple):
    """A solved draft. Seat 0 is the player's."""

    seats: int
    first: int
    hands: list[list[int]]
    pile: list[int]
    moves: list[int]
    """The opponents' decisions: DRAW, a card, or the number of a color."""
    decisions: int
    """How many the player makes."""


class Draft:
    def __init__(self, rules: TurnRules, seats: int, first: int, opening: int) -> None:
        self.rules = rules
        self.seats = seats
        self.first = self.turn = first
        self.direction = 1
        self.hands = [[Slot() for _ in range(HAND_SIZE)] for _ in range(seats)]
        self.floors = [HAND_SIZE] * seats
        """Above this size an opponent plays from its hand. At it, it draws the card to play."""
        self._usable = ~(OF_RANK[0] | OF_RANK[7]) if rules.seven_zero else -1
        self.plays = [Play(Slot(), NUMBER, opening)]
        self.decisions = 0
        self._dealt = [list(hand) for hand in self.hands]
        self._pile = [self.plays[0].slot]
        self._moves: list[int | None] = []
        """The opponents' plays, by their place in `plays`, and None for each DRAW."""
        self._in_any_order: list[int] = []

    def after(self, steps: int) -> int:
        return (self.turn + steps * self.direction) % self.seats

    def play(self, tops: int, rank: int = NUMBER) -> None:
        """The seat to move plays one of `tops`."""
        hand = self.hands[self.turn]
        spare = [slot for slot in hand if slot.card is None and not slot.idle_on]
        spare = [slot for slot in spare if not slot.barred & OF_RANK[rank]]
        if self.turn and spare and len(hand) > self.floors[self.turn] and rank != WILD_DRAW_FOUR:
            slot = spare[-1]
        else:
            slot = self.draw()
        # Nobody knows which color the player would call.
        self._lay(slot, rank, tops if self.turn else tops & ~ANY_CALL)

    def wait(self, card: int | None = None) -> None:
        """The seat to move draws a card that does not fit."""
        self.draw(card).idle_on += self._top()
        if not self.rules.draw_until_playable:
            self._decline()
            self.turn = self.after(1)

    def draw_on(self, misfits: int, tops: int) -> None:
        """After `wait`, where drawing goes on: more cards that do not fit, and one of `tops`."""
        for _ in range(misfits):
            self._deal_to(self.turn).idle_on += self._top()
        self._lay(self._deal_to(self.turn), NUMBER, tops if self.turn else tops & ~ANY_CALL)

    def draw(self, card: int | None = None) -> Slot:
        self.only()
        self._decline()
        return self._deal_to(self.turn, card)

    def only(self, *slots: Slot) -> None:
        """Nothing else in the hand of the seat to move fits."""
        top = self._top()
        for slot in self.hands[self.turn]:
            if slot not in slots:
                slot.idle_on += top

    def shed(self, slots: Sequence[Slot], tops: int) -> None:
        """The player plays whichever it likes of these, which are all among `tops`."""
        self.only(*slots)
        self._in_any_order += [len(self.plays)] if tops.bit_count() > 2 else []
        self._lay(next(slot for slot in slots if slot in self.hands[0]), NUMBER, tops)

    def _top(self) -> list[int]:
        top = len(self.plays) - 1
        return [-1] if top in self._in_any_order else [top]

    def _decline(self) -> None:
        if self.turn:
            self._moves.append(None)
        else:
            self.decisions += 1

    def _deal_to(self, seat: int, card: int | None = None) -> Slot:
        self._pile.append(slot := Slot(card))
        self.hands[seat].append(slot)
        return slot

    def _lay(self, slot: Slot, rank: int, tops: int) -> None:
        if self.turn:
            self._moves.append(len(self.plays))
        else:
            self.decisions += 1
        self.hands[self.turn].remove(slot)
        self.plays.append(Play(slot, rank, tops & self._usable & _TOPS.get(rank, OF_RANK[rank])))
        if rank == REVERSE and not (self.seats == 2 and self.rules.reverse_skips_with_two):
            self.direction = -self.direction
            rank = NUMBER
        self.turn = self.after(1)
        if rank in PENALTY and self.rules.stacking:
            for held in self.hands[self.turn]:
                held.barred |= OF_RANK[rank]
            self._decline()
        for _ in range(PENALTY.get(rank, 0)):
            self._deal_to(self.turn)
        self.turn = self.after(rank != NUMBER)

    def solve(self, rng: Random) -> ScriptedGame | None:
        """None if this try found no cards for it."""
        slots = [slot for hand in self._dealt for slot in hand] + self._pile
        if len(slots) > len(DECK) or not (tops := self._find_tops(rng, slots)):
            return None
        cards = {slot: slot.card for slot in slots if slot.card is not None}
        left = mask_of(DECK) & ~mask_of([*cards.values(), *tops])
        for play, top in zip(self.plays, tops, strict=True):
            if top not in DECK:
                top = next(members(left & OF_RANK[play.rank or WILD]))
                left ^= 1 << top
            cards[play.slot] = top
        fits = [_FITS[top] for top in tops] + [0]
        for place in self._in_any_order:
            fits[-1] |= fits[place]
        allowed = {slot: left & ~slot.barred for slot in slots if slot not in cards}
        for slot in allowed:
            for place in slot.idle_on:
                allowed[slot] &= ~fits[place]
        if not _match(allowed, cards):
            return None
        moves: list[int] = []
        for at in self._moves:
            moves.append(DRAW if at is None else cards[self.plays[at].slot])
            if at is not None and tops[at] not in DECK:
                moves.append(_COLOR_OF[tops[at]])
        hands = [[cards[slot] for slot in hand] for hand in self._dealt]
        pile = [cards[slot] for slot in self._pile]
        pile += sorted(set(DECK) - set(cards.values()))
        return ScriptedGame(self.seats, self.first, hands, pile, moves, self.decisions)

    def _find_tops(self, rng: Random, slots: Sequence[Slot]) -> list[int]:
        """A depth-first search for a different card in each play, each fitting on the last."""
        plays, domains = self.plays, self._domains(slots)
        watchers = {
            at: seat for seat, hand in enumerate(self.hands) for s in hand for at in s.idle_on
        }
        fixed = mask_of(slot.card for slot in slots if slot.card is not None)
        fours = sum(play.rank == WILD_DRAW_FOUR for play in plays)
        if not all(domains) or fours > (OF_RANK[WILD_DRAW_FOUR] & ~fixed).bit_count():
            return []
        tops: list[int] = []
        steps = _MOST_STEPS

        def extend(fits: int, unused: int, wilds: int, seen: tuple[int, ...]) -> bool:
            nonlocal steps
            if (at := len(tops)) == len(plays):
                return True
            calls = ANY_CALL if wilds or plays[at].rank else 0
            options = domains[at] & (fits & unused | calls)
            watcher = watchers.get(at, self.seats)
            color = OF_COLOR[_COLOR_OF[tops[-1]]] if tops else -1
            # A seat that sees few ranks can hold many cards that never fit.
            for wish in (seen[watcher] & color, seen[watcher], color & ~ANY_CALL, ~ANY_CALL, -1):
                wished, options = list(members(options & wish)), options & ~wish
                while wished and steps:
                    steps -= 1
                    top = wished.pop(int(rng.random() * len(wished)))
                    tops.append(top)
                    ranks = OF_RANK[RANK[top]] if top in DECK and watcher < self.seats else 0
                    if extend(
                        _FITS[top] & ~ANY_CALL,
                        unused & ~(1 << top),
                        wilds - (top not in DECK and not plays[at].rank),
                        (*seen[:watcher], seen[watcher] | ranks, *seen[watcher + 1 :]),
                    ):
                        return True
                    tops.pop()
            return False

        extend(-1, -1, (OF_RANK[WILD] & ~fixed).bit_count(), (0,) * (self.seats + 1))
        return tops

    def _domains(self, slots: Sequence[Slot]) -> list[int]:
        """What each play may be, given the cards that are fixed."""
        fixed = mask_of(slot.card for slot in slots if slot.card is not None)
        fixed |= sum(play.tops & ~ANY_CALL for play in self.plays if play.tops.bit_count() == 1)
        domains = [
            play.tops if play.tops.bit_count() == 1 else play.tops & ~fixed for play in self.plays
        ]
        for slot in slots:
            if slot.card is not None:
                for at in slot.idle_on:
                    for place in self._in_any_order if at < 0 else [at]:
                        domains[place] &= 0 if RANK[slot.card] >= WILD else ~_FITS[slot.card]
        # The last plays are the fixed ones, and the search should not find that out only there.
        for at in range(len(domains) - 1, 0, -1)[:_LOOK_BACK]:
            if not domains[at] & ANY_CALL:
                leading = 0
                for card in members(domains[at]):
                    leading |= _FITS[card]
                domains[at - 1] &= leading
        return domains


def _match(allowed: dict[Slot, int], cards: dict[Slot, int]) -> bool:
    """Give each slot a different one of its allowed cards, by augmenting paths."""
    holders: dict[int, Slot] = {}
    taken = tried = 0

    def place(slot: Slot) -> bool:
        nonlocal taken, tried
        for card in members(allowed[slot] & ~taken or allowed[slot] & ~tried):
            if not tried >> card & 1:
                tried |= 1 << card
                if card not in holders or place(holders[card]):
                    holders[card], cards[slot] = slot, card
                    taken |= 1 << card
                    return True
        return False

    for slot in sorted(allowed, key=lambda slot: allowed[slot].bit_count()):
        tried = 0
        if not place(slot):
            return False
    return True
