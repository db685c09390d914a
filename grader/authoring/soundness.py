"""Plays a game in many ways, and raises GameBug at the first thing that is wrong with it."""

import inspect
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from random import Random
from typing import Any, get_args

from pydantic import ValidationError

from grader.authoring import repeats
from grader.authoring.leaks import LeakFinder
from grader.authoring.source import check_source
from grader.authoring.swaps import Swaps
from grader.games.base import OVER
from grader.games.plugin.answers import reordered, spoiled
from grader.games.plugin.bugs import GameBug, Unsound
from grader.games.plugin.game import DerivedGame
from grader.games.plugin.setups import Setup, ordinary_setups, slanted_setups, stacked_setups
from grader.games.plugin.state import Examples, State
from grader.games.plugin.types import Many
from grader.games.plugin.words import answer_in_words
from grader.submission import Language

DECISIONS = 3000
"""How many are checked closely. The survey makes many more."""
_FEWEST_SWAPS, _MOVES_A_SWAP = 2, 12
_REPEATED_GAMES = 6
_SPOILED_ANSWERS = 4
_ALWAYS_CHECKED = 6
"""Of each situation's decisions. Later ones are sampled."""
_ROUTES = 3


@dataclass
class Coverage:
    """What a sound game turned out to hold."""

    games: int = 0
    situations: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Decisions made, by the method's name and the situation's title."""
    has_hidden_cards: bool = False
    has_winners: bool = False
    ordered: set[str] = field(default_factory=set)
    """The decisions in which a legal list of things is illegal in another order."""
    warnings: dict[str, str] = field(default_factory=dict)
    """One for each cause, as `file:line: what is amiss`."""
    face_up_piles: set[str] = field(default_factory=set)
    told_of_hidden_cards: set[tuple[str, str]] = field(default_factory=set)
    """Methods and parameters whose values depend on cards that the seat cannot see."""


def check_game(game: DerivedGame, seed: int = 0, decisions: int = DECISIONS) -> Coverage:
    """Under its own rules, and more briefly with each yes-or-no option the other way."""
    rng = Random(seed)
    for language in get_args(Language):
        game.api(language)
    game.kit()
    for name in game.schema.cards:
        game.face(name)
    warnings = {warning: warning for warning in check_source(game.schema)}
    setups = list(islice(_setups(game, rng), _REPEATED_GAMES))
    for setup in setups:
        repeats.check_same_twice(setup)
    repeats.check_deals_differ(setups[0])
    coverage = _play(game, rng, decisions)
    coverage.warnings |= warnings
    # The exam's own survey finds the rare situations.
    found = game.survey(decisions / DECISIONS)
    for key, situation in list(game.schema.situations.items()):
        for route in found.routes.get(situation, [])[:_ROUTES]:
            if coverage.situations[key] < _ALWAYS_CHECKED:
                _play_one(game, route.setup, rng, coverage)
            coverage.situations[key] += 0
    repeats.check_other_processes(game, setups)
    for option, other in _variants(game):
        try:
            _play(other, rng, decisions // 6)
        except GameBug as bug:
            raise GameBug(f"{bug.finding} That is with `{option}`.") from bug
    return coverage


def _variants(game: DerivedGame) -> Iterator[tuple[str, DerivedGame]]:
    options = game.rules.model_dump()
    for name, value in options.items():
        if isinstance(value, bool):
            with suppress(ValidationError):
                rules = game.schema.rules.model_validate(options | {name: not value})
                yield f"{name}: {str(not value).lower()}", type(game)(rules)


def _setups(game: DerivedGame, rng: Random) -> Iterator[Setup]:
    ordinary = ordinary_setups(game.schema, game.rules, rng, game.bots)
    slanted = slanted_setups(game.schema, game.rules, rng)
    return chain.from_iterable(zip(ordinary, slanted, strict=True))


def _play(game: DerivedGame, rng: Random, decisions: int) -> Coverage:
    coverage = Coverage()
    stacked = stacked_setups(game.schema, game.rules, rng)
    fewest = 2 * len(game.table_sizes)
    for setup in chain(rng.sample(stacked, min(len(stacked), 4)), _setups(game, rng)):
        _play_one(game, setup, rng, coverage)
        if coverage.situations.total() + coverage.games >= decisions and coverage.games > fewest:
            return coverage
    raise AssertionError("the setups never end")


def _play_one(game: DerivedGame, setup: Setup, rng: Random, coverage: Coverage) -> None:
    table, players, meddler = setup.table_of(LeakFinder), setup.players(), None
    coverage.games += 1
    coverage.has_hidden_cards |= any(table.state.hands)
    while table.turn != OVER:
        meddler = meddler or _meddler(table, rng.random() < 0.1 or len(table.moves) < 3)
        coverage.situations[key := (table.method.name, table.situation_title())] += 1
        if rng.random() < 0.3 or coverage.situations[key] <= _ALWAYS_CHECKED:
            coverage.face_up_piles |= table.face_up_piles()
            coverage.warnings |= dict(_unexplained(table, rng))
            if _order_matters(table, rng):
                coverage.ordered.add(table.method.name)
            try:
                table.check_question(rng)
            except GameBug:
                # Asking twice also gives two questions if asking changes the game.
                if not (meddler := meddler or _meddler(table, look=True)):
                    raise
                raise repeats.meddling(table, meddler) from None
        table.answer(_odd_answer(table, rng) or players(table))
    _check_names(table)
    coverage.has_winners |= bool(table.winners)
    try:
        repeats.check_replay(game, table, meddler)
    except GameBug:
        repeats.check_same_twice(setup)  # Where chance is the cause, this finds its line.
        raise
    for _ in range(max(_FEWEST_SWAPS, len(table.moves) // _MOVES_A_SWAP)):
        coverage.told_of_hidden_cards.update(Swaps(table, rng).check())


def _check_names(table: LeakFinder) -> None:
    for name in vars(table.state):
        if inspect.isfunction(getattr(State, name, None)):
            message = f"`self.{name}` is set, which hides the method `{name}`. Rename the attribute"
            raise table.schema.author.bug(Unsound(message), table.state.deal)


def _order_matters(table: LeakFinder, rng: Random) -> bool:
    kind = table.method.returns
    assert kind
    with suppress(Exception):  # A record may refuse to be made in that order.
        return table.judge(table.pack(reordered(kind, rng.choice(table.legal))))[1] is not None
    return False


def _unexplained(table: LeakFinder, rng: Random) -> Iterator[tuple[str, str]]:
    """Where `why_illegal` gives no rule for an answer that is not listed. Grading survives that."""
    kind, state, author = table.method.returns, table.state, table.schema.author
    assert kind
    if type(state).why_illegal is State.why_illegal or type(table.legal) is Examples:
        return
    hand, tried = list(state.hands[table.turn]), []
    with suppress(Exception):  # A record may refuse to be made.
        tried.append(spoiled(kind, rng.choice(table.legal), hand, rng))
    if isinstance(kind, Many) and kind.item is table.schema.card:
        longest = max(table.legal, key=len)
        tried += [[*longest, card] for card in hand if card not in longest]
    for answer in tried:
        action, rule = table.judge(table.method.answers.pack(answer))
        try:
            if rule == "" and not state.why_illegal(action):
                shown, name = answer_in_words(kind, action), table.method.name
                message = (
                    f"the answer {shown} to `{name}` is not listed as legal, yet `why_illegal` "
                    "names no rule that it breaks. It costs marks, so list it if it is legal"
                )
                yield name, author.bug(Unsound(message), state.legal_actions).finding
        except Exception as error:
            finding = author.bug(error).finding
            yield finding, f"{finding} A student who gives such an answer is not told the rule."


def _meddler(table: LeakFinder, look: bool) -> Any:
    """The first method that changes the state when it is only asked a question."""
    if not look:
        return None
    state = table.state
    questions: list[tuple[Any, ...]] = [(state.legal_actions,), (state.situation,), (state.center,)]
    questions += [(state.why_illegal, table.legal[0]), (state.ask, _Deaf())]
    before = repeats.shown(vars(state))
    for method, *arguments in questions:
        with suppress(Exception):  # Those that matter are met in play.
            method(*arguments)
        if repeats.shown(vars(state)) != before:
            return method
    return None


class _Deaf:
    def __getattr__(self, name: str) -> Any:
        return lambda *arguments, **named: None


def _odd_answer(table: LeakFinder, rng: Random) -> int | None:
    """Have wrong answers judged. One that the game accepts may be played, as a student's would."""
    kind, hand = table.method.returns, list(table.state.hands[table.turn])
    assert kind
    if type(table.legal) is not Examples:
        return None
    example = rng.choice(table.legal)
    table.judge(table.pack(example))
    for _ in range(_SPOILED_ANSWERS):
        try:
            answer = table.method.answers.pack(spoiled(kind, example, hand, rng))
        except Exception as error:
            raise table.schema.author.bug(error) from error
        if table.judge(answer)[1] is None and rng.random() < 0.3:
            return answer
    return None
