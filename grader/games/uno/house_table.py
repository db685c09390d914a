"""The referee under the rules that change the flow of a turn: stacking, 7-0 and drawing on.

It is apart from `UnoTable` so that the course's game pays nothing for them.
"""

from grader.games.uno import events
from grader.games.uno.answers import DRAW
from grader.games.uno.cards import COLOR, PENALTY, RANK
from grader.games.uno.dealers import Dealer
from grader.games.uno.interface import STACK, SWAP
from grader.games.uno.rules import UnoRules
from grader.games.uno.table import UnoTable
from grader.results import Example

_PASSES_HANDS, _SWAPS_HANDS = _TRADES = 0, 7


def seat_table(rules: UnoRules, seats: int, first: int, dealer: Dealer) -> UnoTable:
    changes_turns = rules.stacking or rules.seven_zero or rules.draw_until_playable
    return (HouseTable if changes_turns else UnoTable)(rules, seats, first, dealer)


class HouseTable(UnoTable):
    def __init__(self, rules: UnoRules, seats: int, first: int, dealer: Dealer) -> None:
        super().__init__(rules, seats, first, dealer)
        self._unheard = [bytearray() for _ in range(seats)]
        """What each seat is owed from before its hand last changed owners, and that new hand."""

    def skip_forced_moves(self) -> bool:
        return False  # The adapters could not tell which question a move had answered.

    def notifications(self, seat: int) -> bytes:
        earlier, self._unheard[seat] = self._unheard[seat], bytearray()
        return bytes(earlier) + super().notifications(seat)

    def question(self) -> bytes:
        if self.penalty and not self.picking:
            return self.notifications(self.turn) + bytes((events.ASK_STACK, self.penalty, self.top))
        if self.swapping:
            sizes = [bytes((events.HOLDS, seat, len(hand))) for seat, hand in enumerate(self.hands)]
            return b"".join([self.notifications(self.turn), *sizes, bytes((events.ASK_SWAP, 0, 0))])
        return super().question()

    def answers(self) -> tuple[int, ...]:
        if self.swapping:
            return tuple(seat for seat in range(self.seats) if seat != self.turn)
        if not self.penalty or self.picking:
            return super().answers()
        hand = self.hands[self.turn]
        places = tuple(place for place, card in enumerate(hand) if RANK[card] == RANK[self.top])
        return places if places and self.rules.must_play else (*places, DRAW)

    def _move(self, move: int) -> None:
        hand = self.hands[self.turn]
        if self.swapping:
            self._swap(move)
        elif move == DRAW:
            self._decline()
        elif self.rules.seven_zero and len(hand) > 1 and RANK[hand[move]] in _TRADES:
            self._play_seven_or_zero(move)
        else:
            super()._move(move)

    def example(self, answer: int | None = None) -> Example:
        if self.swapping:
            example = super().example()
            example.call, example.color, example.answer = SWAP, None, answer
            example.allowed = "seat " + " or ".join(map(str, self.answers()))
            example.answered = "" if answer is None else f"seat {answer}"
            example.state |= {"seat": self.turn, "hand_sizes": list(map(len, self.hands))}
            return example
        example = super().example(answer)
        if self.picking and self.penalty:
            example.state["stacked_on"] = self.penalty
        elif self.has_drawn and self.rules.draw_until_playable and not self.picking:
            example.state["drawn"] = self.cards_drawn
        elif self.penalty:
            example.call, example.state["penalty"] = STACK, self.penalty
            takes = f"(draw {self.penalty})"
            example.allowed = example.allowed.replace("(draw)", takes)
            example.answered = example.answered.replace("(draw)", takes)
        return example

    def _fault_in(self, answer: int) -> str:
        if self.swapping:
            return "bad_seat"
        code = super()._fault_in(answer)
        if not self.penalty or code in ("bad_index", "bad_color"):
            return code
        return "did_not_stack" if answer == DRAW else "illegal_stack"

    def _take_effect(self) -> int:
        if not (self.rules.stacking and RANK[self.top] in PENALTY and self.hands[self.turn]):
            return super()._take_effect()
        self.penalty += PENALTY[RANK[self.top]]
        return 1

    def _decline(self) -> None:
        seat, rules = self.turn, self.rules
        if not self.penalty and (self.has_drawn or not rules.draw_until_playable):
            super()._move(DRAW)
            return
        self.moves.append(DRAW)
        self.log += bytes((events.DECLINE, seat, 0))
        if self.penalty:
            owed, self.penalty = self.penalty, 0
            for _ in range(owed):
                self._draw(seat)
            goes_on = not rules.penalty_costs_turn
        else:
            self.cards_drawn = 0
            while self.drawn < len(self.pile) or self.discards:
                self._draw(seat)
                self.cards_drawn += 1
                if len(self.hands[seat]) - 1 in self.answers():
                    break
            self.has_drawn = goes_on = rules.play_after_draw
        if not goes_on:
            self._pass_turn(1)

    def _play_seven_or_zero(self, place: int) -> None:
        seat, hand = self.turn, self.hands[self.turn]
        self.moves.append(place)
        self.discards.append(self.top)
        self.top, self.color = hand[place], COLOR[hand[place]]
        self.hands[seat] = hand[:place] + hand[place + 1 :]
        self.log += bytes((events.PLAY, seat, self.top))
        if RANK[self.top] == _SWAPS_HANDS:
            self.swapping = True
            return
        givers = {taker: (taker - self.direction) % self.seats for taker in range(self.seats)}
        self._exchange(givers, (events.PASS_HANDS, 0, self.direction < 0))

    def _swap(self, other: int) -> None:
        self.moves.append(other)
        self.swapping = False
        self._exchange({self.turn: other, other: self.turn}, (events.SWAP, self.turn, other))

    def _exchange(self, givers: dict[int, int], event: tuple[int, int, int]) -> None:
        """Each of these seats takes its giver's hand, and is shown it just before the event."""
        before = list(self.hands)
        for taker, giver in givers.items():
            self.hands[taker] = before[giver]
            self._unheard[taker] += super().notifications(taker) + bytes((events.NEW_HAND, 0, 0))
            for card in before[giver]:
                self._unheard[taker] += bytes((events.DEAL, 0, card))
        self.log += bytes(event)
        self._pass_turn(1)
