"""Finds where a game tells a seat of a card that it may not see.

A seat knows a card if, between two moves since the card was last shuffled, it was not among
`State.hidden_from` that seat, or if the game has called `reveal`. A card that a player only names,
as in a guess or a call for a partner, is no secret either.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from random import Random
from typing import Any

from grader.authoring.recording import RecordingTable
from grader.games.base import OVER
from grader.games.plugin.bugs import Unsound
from grader.games.plugin.schema import Schema
from grader.games.plugin.state import Examples, Rules, State
from grader.games.plugin.table import Shuffler
from grader.games.plugin.types import Scalar
from grader.games.plugin.words import cards_in, in_words, leaves

REVEAL = "If the rules do show it, call `self.reveal([card])` there, with `to=seat` if only to one"
_DEEPEST_PILE = 4


class LeakFinder(RecordingTable):
    """Raises GameBug from the move in which a hidden card is sent."""

    def __init__(
        self, schema: Schema, rules: Rules, seats: int, first: int, shuffler: Shuffler
    ) -> None:
        self._deck = Counter(schema.state.deck)
        self.known: list[Counter[Any]] = [Counter() for _ in range(seats)]
        self.first_seen: list[dict[Any, int]] = [{} for _ in range(seats)]
        """By seat and card, how many moves had been made when it came to be known."""
        self.moves_in_first_deal: int | None = None
        self.dealt_from = 0
        """Which shuffle the first hands came from. `deal` may shuffle the deck again."""
        self._checked = 0

        def shuffle(cards: list[Any]) -> None:
            shuffler(cards)
            if self.shuffles:
                self._before_reshuffle(cards)

        super().__init__(schema, rules, seats, first, shuffle)

    def advance(self) -> None:
        super().advance()
        if self.turn != OVER:  # At the end a game may show anything.
            self._look()
            self._check_calls(Counter())

    def play(self, action: Any) -> None:
        kind, hand = self.method.returns, self.state.hands[self.turn]
        assert kind
        if any(card not in hand for legal in self.legal for card in cards_in(kind, legal)):
            self.state.reveal(cards_in(kind, action))
        super().play(action)

    def _before_reshuffle(self, cards: Sequence[Any]) -> None:
        """Cards on their way to a shuffle may be shown, as at the end of a hand."""
        gathered = Counter(card for card in cards if isinstance(card, self.schema.card.source))
        self._look()
        self._check_calls(gathered)
        for known in self.known:
            known -= gathered
        if not self.moves:
            self.first_seen = [dict.fromkeys(known, 0) for known in self.known]
            if 2 * gathered.total() > self._deck.total():
                self.dealt_from = len(self.shuffles)
        elif self.moves_in_first_deal is None:
            self.moves_in_first_deal = len(self.moves) - 1

    def _hidden(self, seat: int) -> Counter[Any]:
        try:
            return Counter(self.state.hidden_from(seat))
        except Exception as error:
            if isinstance(error, AttributeError) and not hasattr(self, "turn"):
                # At a shuffle within `deal`, the game's own piles may not exist yet.
                return Counter(State.hidden_from(self.state, seat))
            raise self.schema.author.bug(error, self.state.hidden_from) from error

    def _look(self) -> None:
        for seat, known in enumerate(self.known):
            known |= self._deck - self._hidden(seat)
            for cards, to in self.state._reveals:
                known.update(cards if to in (None, seat) else ())
            for card in known.keys() - self.first_seen[seat].keys():
                self.first_seen[seat][card] = len(self.moves)
        self.state._reveals.clear()

    def _note(self, stream: Any, data: bytes) -> None:
        """A seat may be told its own hand, though the same move then takes cards from it."""
        super()._note(stream, data)
        seat = self.sent[-1].seat
        with suppress(Exception):  # The state may be half way through a move.
            if unknown := Counter(self.state.hands[seat]) - self.known[seat]:
                self.known[seat] |= unknown & self.visible_to(seat)

    def _check_calls(self, excused: Counter[Any]) -> None:
        for seat, data, line in self.sent[self._checked :]:
            (call,) = self.schema.calls(data)
            method = call.method.name
            for name, kind, value in call.typed():
                for inner, each in leaves(kind, value):
                    if inner == Scalar("seat") and each not in range(len(self.known)):
                        message = f"`{method}` is given {each} in `{name}`, which is no seat"
                        raise self.bug(line, f"{message}. For nobody, use `Seat | None`")
                    if inner is self.schema.card and not (self.known[seat][each] or excused[each]):
                        raise self.bug(
                            line,
                            f"`{method}` leaks a hidden card: seat {seat} is given "
                            f"{in_words(inner, each)} in `{name}`. {self._cure(each)}",
                        )
        self._checked = len(self.sent)

    def _cure(self, card: Any) -> str:
        piles = [self.state.stock, *self.state.hands]
        if sum(list(pile).count(card) for pile in piles) <= self._deck[card]:
            return REVEAL
        if card in self.state.stock:
            return "It was dealt, but is still in `self.stock`. Take cards with `self.draw`"
        return "The hands hold it twice. Remove a card from the hand that gives it"

    def check_question(self, rng: Random) -> None:
        """The decision now due must be the same however the unknown cards lie."""
        state, seat, asked = self.state, self.turn, self.sent[-1]
        hidden, card_type = self._hidden(seat), self.schema.card.source
        piles = [hand for at, hand in enumerate(state.hands) if at != seat]
        piles += [
            pile
            for pile in vars(state).values()
            if isinstance(pile, list) and all(type(c) is card_type and hidden[c] for c in pile)
            if not any(pile is hand for hand in state.hands)
        ]
        places = [
            (pile, at)
            for pile in {id(pile): pile for pile in piles}.values()
            if isinstance(pile, list)
            for at, card in enumerate(pile)
            if not self.known[seat][card]
        ]
        cards, legal = [pile[at] for pile, at in places], set(map(self.pack, self.legal))

        def ask_with(order: Sequence[Any]) -> None:
            for (pile, at), card in zip(places, order, strict=True):
                pile[at] = card
            RecordingTable.advance(self)
            del self.sent[self._checked :]

        question, others_legal = asked.data, legal
        with suppress(Exception):  # No real game need have this position.
            ask_with(rng.sample(cards, len(cards)))
            question, others_legal = bytes(self.asking), set(map(self.pack, self.legal))
        ask_with(cards)
        name = self.method.name
        if question != asked.data:
            raise self.bug(
                asked.line,
                f"`{name}` leaks hidden cards: what seat {seat} is given changes when the cards "
                "that it cannot see are moved about",
            )
        if others_legal != legal and type(self.legal) is not Examples:
            message = f"the legal answers to `{name}` depend on hidden cards, which no player knows"
            raise self.schema.author.bug(Unsound(message), state.legal_actions)

    def face_up_piles(self) -> set[str]:
        """The state's attributes that hold a card which is hidden from nobody."""
        hidden = {card for seat in range(len(self.known)) for card in self._hidden(seat)}
        face_up = self._deck.keys() - hidden
        piles = vars(self.state).items()
        return {name for name, pile in piles if name != "_reveals" and self._holds(pile, face_up)}

    def _holds(self, pile: Any, cards: set[Any], depth: int = _DEEPEST_PILE) -> bool:
        if type(pile) is self.schema.card.source:
            return pile in cards
        if is_dataclass(pile):
            pile = [getattr(pile, each.name) for each in fields(pile)]
        inner = pile.values() if isinstance(pile, dict) else pile
        if not depth or isinstance(inner, str) or not isinstance(inner, Collection):
            return False
        return any(self._holds(each, cards, depth - 1) for each in inner)
