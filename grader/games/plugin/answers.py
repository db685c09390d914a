"""Answers of the right type that a careless player might give."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from grader.games.plugin.types import CARD, Many, Maybe, Named, Scalar, Type
from grader.games.plugin.words import in_order

_NUMBERS = (-1, 0, 1, 2, 3, 5, 13, 100, 2**31 - 1)


def spoiled(kind: Type, value: Any, hand: Sequence[Any], rng: Random) -> Any:
    """`value` with one part of it changed, dropped or repeated."""
    match kind:
        case Maybe() if value is not None and rng.random() < 0.8:
            return spoiled(kind.item, value, hand, rng)
        case Many() if value and rng.random() < 0.9:
            items = in_order(kind, value)
            at = rng.randrange(len(items))
            changed = spoiled(kind.item, items[at], hand, rng)
            items[at : at + 1] = rng.choice([[], [changed], [items[at]] * 2, [items[at], changed]])
            return kind.container(items)
        case Named() if kind.fields and not kind.values:
            fields = {name: getattr(value, name) for name, _ in kind.fields}
            name, field = rng.choice(kind.fields)
            return kind.source(**fields | {name: spoiled(field, fields[name], hand, rng)})
    return _arbitrary(kind, hand, rng)


def emptied(kind: Type) -> Any:
    """The answer that does nothing, if the type has one."""
    return kind.container() if isinstance(kind, Many) else None


def reordered(kind: Type, value: Any) -> Any:
    """`value` with each list in it reversed."""
    return rebuilt(kind, value, {}, reverse=True)


def rebuilt(kind: Type, value: Any, cards: Mapping[Any, Any], reverse: bool = False) -> Any:
    """`value` with the given `cards` in place of others."""
    match kind:
        case Maybe() if value is not None:
            return rebuilt(kind.item, value, cards, reverse)
        case Many():
            items = [rebuilt(kind.item, item, cards, reverse) for item in value]
            return kind.container(items[::-1] if reverse else items)
        case Named() if kind.name == CARD:
            return cards.get(value, value)
        case Named() if kind.fields:
            fields = {n: rebuilt(f, getattr(value, n), cards, reverse) for n, f in kind.fields}
            return kind.source(**fields)
    return value


def _arbitrary(kind: Type, hand: Sequence[Any], rng: Random) -> Any:
    match kind:
        case Maybe():
            return _arbitrary(kind.item, hand, rng) if rng.random() < 0.7 else None
        case Many():
            return kind.container(_arbitrary(kind.item, hand, rng) for _ in range(rng.randrange(5)))
        case Named() if kind.name == CARD and hand and rng.random() < 0.6:
            return rng.choice(hand)
        case Named() if kind.values:
            return rng.choice(kind.values)
        case Named():
            return kind.source(**{name: _arbitrary(f, hand, rng) for name, f in kind.fields})
        case Scalar("bool"):
            return rng.random() < 0.5
    return rng.choice(_NUMBERS)
