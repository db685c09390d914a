"""An author's `State` as a `Table`. Whatever goes wrong inside it comes out as a `GameBug`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypeVar

from grader.games.base import OVER, IllegalMove, Table
from grader.games.plugin.bugs import AUTHORS_ERRORS, Unsound, returning_line
from grader.games.plugin.codec import NEW_GAME, PRIVATE, WRONG_VALUE
from grader.games.plugin.messengers import messengers
from grader.games.plugin.schema import Call, Method, Schema, slug
from grader.games.plugin.state import Examples, Rules, State
from grader.games.plugin.words import answer_in_words, cards_in, in_words, is_only_cards
from grader.results import Example, Record
from grader.text import listed, plain_words

BAD_ANSWER = "bad_answer"
_WORDS_IN_A_CODE = 8
Shuffler = Callable[[list[Any]], None]
"""Reorders cards in place."""
TableT = TypeVar("TableT", bound="StateTable")


def undealt(schema: Schema, rules: Rules, seats: int, first: int) -> State[Any]:
    state = schema.state()
    state.rules, state.seats, state.first, state.turn = rules, seats, first, first
    state.hands, state._reveals, state._result = [[] for _ in range(seats)], [], None
    return state


class StateTable(Table):
    method: Method
    """The decision now due."""
    legal: Sequence[Any]
    new_stream: Callable[[], bytearray] = bytearray

    def __init__(
        self, schema: Schema, rules: Rules, seats: int, first: int, shuffler: Shuffler
    ) -> None:
        self.schema, self.first = schema, first
        self.moves: list[int] = []
        self.shuffles: list[list[Any]] = []
        self.streams = [self.new_stream() for _ in range(seats)]
        """Every notification so far, by seat."""
        for stream in self.streams:
            stream.append(NEW_GAME)
        self.asking = self.new_stream()
        """The decision now due, encoded."""
        self._sent = [0] * seats
        self._refused = self._skipping = False
        self._seats = range(seats)
        everyone, private, asker = messengers(schema)
        self._asker = asker([self.asking])
        shuffles = self.shuffles

        # No reference to the table, since games are played with the cycle collector off.
        def shuffled(cards: Iterable[Any]) -> list[Any]:
            order = list(cards)
            shuffler(order)
            shuffles.append(order)
            return order.copy()

        self.state = state = undealt(schema, rules, seats, first)
        state.everyone = everyone(self.streams)
        state.players = [private([stream]) for stream in self.streams]
        state.shuffled = shuffled
        state.stock = shuffled(state.deck)
        try:
            state.deal()
            self.advance()
        except AUTHORS_ERRORS as error:
            raise schema.author.bug(error, schema.state.deal) from error

    def advance(self) -> None:
        """Take up the decision that the state has come to."""
        state = self.state
        if state._result:
            self.turn, (self.winners, self.points) = OVER, state._result
            return
        self.turn = turn = state.turn
        if turn not in self._seats:
            raise Unsound(f"`turn` is {turn!r}, which is no seat. To finish, call `end`")
        asker = self._asker
        self.asking.clear()
        asker._called = None
        state.ask(asker)
        method: Method | None = asker._called
        if method is None:
            raise Unsound("`ask` called no decision on `player`", state.ask)
        legal = state.legal_actions()
        self.method = method
        self.legal = legal = legal if isinstance(legal, list) else list(legal or ())
        if not legal:
            held = " ".join(self.schema.names(state.hands[turn])) or "no cards"
            raise self.schema.author.bug_at(
                [returning_line(state.legal_actions)],
                f"seat {turn} has no legal action for `{method.name}`, holding {held}",
            )

    def notifications(self, seat: int) -> bytes:
        stream, sent = self.streams[seat], self._sent[seat]
        self._sent[seat] = len(stream)
        return bytes(stream[sent:])

    def question(self) -> bytes:
        return self.notifications(self.turn) + self.asking

    def skip_forced_moves(self) -> bool:
        self._skipping = True
        if self.turn != OVER and len(self.legal) == 1 and self._force():
            self.play(self.legal[0])
        return True

    def _force(self) -> bool:
        """If it can, send the decision now due as a notification, with its one legal answer."""
        legal, forced, asking = self.legal, self.method.answers.forced, self.asking
        if not forced or type(legal) is Examples or not (found := forced.get(legal[0])):
            return False
        self.moves.append(found[0])
        asking[0] += PRIVATE
        asking += found[1]
        self.streams[self.turn] += asking
        return True

    def answer(self, value: int) -> None:
        self.moves.append(value)
        known, legal = self.method.answers.known, self.legal
        if value in known and type(legal) is not Examples and known[value] in legal:
            self.play(known[value])
            return
        action, refusal = self.judge(value)
        if refusal is not None:
            self._refused = True
            code = "_".join(slug(refusal).split("-")[:_WORDS_IN_A_CODE])
            raise IllegalMove(code or f"illegal_{self.method.name}")
        self.play(action)

    def judge(self, value: int) -> tuple[Any, str | None]:
        """The action, and None if it is legal. Otherwise the rule that it breaks, if known."""
        try:
            action = self.method.answers.unpack(value)
        except ValueError:
            return None, BAD_ANSWER
        except Exception as error:  # From a record's own `__post_init__`.
            raise self.schema.author.bug(error) from error
        try:
            if type(self.legal) is Examples:
                if type(self.state).why_illegal is State.why_illegal:
                    raise Unsound("`Examples` needs a `why_illegal` to judge the other answers")
                if (rule := self.state.why_illegal(action) or None) and self._lists(action):
                    message = f"`why_illegal` refuses one of the `Examples`: {rule}"
                    raise Unsound(message, self.state.why_illegal)
                return action, rule
            if self._lists(action):
                return action, None
        except Exception as error:
            raise self.schema.author.bug(error, self.state.legal_actions) from error
        try:
            return action, self.state.why_illegal(action) or ""
        except Exception:  # The answer is known to be illegal, and only the words are missing.
            return action, ""

    def _lists(self, action: Any) -> bool:
        # The game may list a tuple where its interface says list, and the like.
        return action in self.legal or self.pack(action) in map(self.pack, self.legal)

    def play(self, action: Any) -> None:
        """Make a move that is known to be legal, and is already in `moves`."""
        state, moves, most = self.state, self.moves, self.state.most_decisions
        try:
            while len(moves) <= most:
                state.apply(action)
                self.advance()
                if not (
                    self._skipping and len(self.legal) == 1 and self.turn != OVER and self._force()
                ):
                    return
                action = self.legal[0]
            raise Unsound(
                f"the game has not ended after {state.most_decisions:,} decisions. It must "
                "call `end` even if every player always passes or always fails, so limit its "
                "hands or turns. If it is only long, raise `most_decisions`"
            )
        except AUTHORS_ERRORS as error:
            raise self.schema.author.bug(error, state.apply) from error

    def pack(self, action: Any) -> int:
        """One of `legal` as an answer."""
        try:
            return self.method.answers.pack(action)
        except WRONG_VALUE as error:
            message = (
                f"{action!r:.80} is listed as legal, but `{self.method.name}` cannot return it"
            )
            raise self.schema.author.bug(Unsound(message), self.state.legal_actions) from error

    def situation(self) -> str:
        return self.schema.situation_id(self.method.name, self.situation_title())

    def situation_title(self) -> str:
        try:
            if title := self.state.situation():
                return str(title)
        except Exception as error:
            raise self.schema.author.bug(error) from error
        if len(self.legal) > 1 or type(self.legal) is Examples:
            return "Several answers are legal"
        return "Nothing can be chosen" if self.legal[0] is None else "Only one answer is legal"

    @property
    def call(self) -> Call:
        return next(self.schema.calls(self.asking))

    def example(self, answer: int | None = None) -> Example:
        call, returns = self.call, self.method.returns
        assert returns
        example = Example(call=self.method.java_name, seats=len(self._seats))
        held, hand = list(self.state.hands[self.turn]), self._seen_hand()
        for name, kind, value in call.flattened():
            cards = cards_in(kind, value) if is_only_cards(kind) else []
            if is_only_cards(kind) and (name == "hand" or (len(cards) > 1 and cards == held)):
                hand = cards
            else:
                example.view[plain_words(name)] = self.schema.names(cards) or in_words(kind, value)
        example.hand = self.schema.names(hand)
        if type(self.legal) is Examples:
            some = " or ".join(answer_in_words(returns, action) for action in self.legal[:2])
            example.allowed = f"any that keeps the rules, such as {some}"
        else:
            usable = {card for action in self.legal for card in cards_in(returns, action)}
            example.legal = [place for place, card in enumerate(hand) if card in usable]
            answers = (answer_in_words(returns, action) for action in self.legal)
            example.allowed = listed(list(dict.fromkeys(answers)))
        shown = [name for each in example.view.values() if isinstance(each, list) for name in each]
        example.faces = {name: asdict(self.schema.face(name)) for name in shown + example.hand}
        game, heard = self.record([""] * example.seats), self.schema.calls(self.streams[self.turn])
        told = [each.encoded() for each in heard if not each.method.returns]
        del game.moves[len(game.moves) - self._refused :]
        example.state = {
            "calls": (b"".join(told) + self.asking).hex(),
            "game": game.model_dump(),
        }
        if answer is not None:
            action, example.state["rule"] = self.judge(answer)
            is_value = example.state["rule"] != BAD_ANSWER
            example.answered = (
                answer_in_words(returns, action)[:300] if is_value else "no answer at all"
            )
            example.answer = example.answered
            named = cards_in(returns, action) if is_value else []
            example.played = sorted({hand.index(card) for card in named if card in hand})
        return example

    def visible_to(self, seat: int) -> Counter[Any]:
        """The cards that are not hidden from it now. Raises whatever `hidden_from` does."""
        return Counter(self.state.deck) - Counter(self.state.hidden_from(seat))

    def _seen_hand(self) -> list[Any]:
        """Nothing in a game where a seat's own cards lie face down."""
        hand = list(self.state.hands[self.turn])
        with suppress(Exception):  # `test-game` reports it, and no grade depends on it.
            if Counter(hand) - self.visible_to(self.turn):
                return []
        return hand

    def record(self, players: Sequence[str]) -> Record:
        return Record(
            game=self.schema.recorded_name,
            rules=self.state.rules.model_dump(mode="json"),
            players=list(players),
            first=self.first,
            shuffles=[self.schema.names(order) for order in self.shuffles],
            moves=list(self.moves),
            winners=list(self.winners),
        )
