"""A game's values, for people to read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from grader.games.plugin.codec import encoder, finite_values
from grader.games.plugin.types import CARD, Many, Maybe, Named, Scalar, Type
from grader.text import plain_words


def in_words(kind: Type, value: Any, players: Sequence[str] = ()) -> str:
    """With `players`, a seat is called by its player's name."""
    match kind:
        case Maybe():
            return "none" if value is None else in_words(kind.item, value, players)
        case Many():
            items = [in_words(kind.item, item, players) for item in in_order(kind, value)]
            if isinstance(kind.item, Many):
                items = [f"[{item}]" for item in items]
            are_short = _is_card(kind.item) and " " not in "".join(items)
            return (" " if are_short else ", ").join(items) or "none"
        case Named():
            return _name(kind, value, players)
        case Scalar("bool"):
            return "yes" if value else "no"
        case Scalar("seat") if value in range(len(players)):
            return str(players[value])
    return str(value)


def answer_in_words(kind: Type, value: Any) -> str:
    """A student must be able to tell no value from an empty one."""
    words = in_words(kind, value)
    if words != "none":
        return words
    return "none (null or None)" if value is None else "an empty collection"


def _name(kind: Named, value: Any, players: Sequence[str]) -> str:
    # Enums and dataclasses are given a `__str__` of Python's own, which is no good to read.
    if getattr(kind.source.__str__, "__module__", "enum") not in ("enum", "builtins"):
        return str(value)
    if kind.is_enum:
        return plain_words(value.name.lower())
    fields = {name: in_words(field, getattr(value, name), players) for name, field in kind.fields}
    if kind.name == CARD:
        return " ".join(words for words in fields.values() if words != "none")
    return f"({'; '.join(f'{plain_words(name).lower()}: {to}' for name, to in fields.items())})"


def from_words(kind: Type, text: str, players: Sequence[str] = ()) -> Any:
    """The reverse of `in_words`, whose labels and punctuation are optional. Raises ValueError."""
    words = _words(re.sub(r"(^|[(;])[^(;:]*:", r"\1", text))
    value = _take(kind, words, players)
    if words:
        raise ValueError(words[0])
    return value


def _words(text: str) -> list[str]:
    return re.findall(r"[][;]|[^][\s,;()]+", text.lower())


def _take(kind: Type, words: list[str], players: Sequence[str]) -> Any:
    def skip(word: str) -> bool:
        return words[:1] == [word] and bool(words.pop(0))

    match kind:
        case Maybe():
            return None if skip("none") else _take(kind.item, words, players)
        case Many():
            # Without brackets, a list goes on for as long as the words fit it.
            items: list[Any] = []
            is_closed = not isinstance(kind.item, Many) and skip("[")
            with suppress(ValueError):
                while words and words[0] not in "];" and (items or not skip("none")):
                    item = _take(kind.item, rest := list(words), players)
                    if rest == words:
                        break
                    items.append(item)
                    words[:] = rest
            if is_closed and not skip("]"):
                raise ValueError("]")
            return kind.container(items)
        case Named() if not kind.values:
            fields: dict[str, Any] = {}
            for name, each in kind.fields:
                if fields:
                    skip(";")
                fields[name] = _take(each, words, players)
            return kind.source(**fields)
    values = range(len(players)) if kind == Scalar("seat") else finite_values(kind)
    names = [(_words(in_words(kind, value, players)), value) for value in values]
    for phrase, value in sorted(names, key=lambda pair: -len(pair[0])):
        if words[: len(phrase)] == phrase:
            del words[: len(phrase)]
            return value
    if values:
        raise ValueError(words)
    number = int("".join(words[:1]))
    del words[0]
    return number


def in_order(kind: Many, items: Any) -> list[Any]:
    """A set's items in an order that is the same in every process."""
    return sorted(items, key=encoder(kind.item)) if kind.is_set else list(items)


def cards_in(kind: Type, value: Any) -> list[Any]:
    """Every card anywhere in a value."""
    return [each for inner, each in leaves(kind, value) if _is_card(inner)]


def leaves(kind: Type, value: Any) -> Iterator[tuple[Type, Any]]:
    """Every card, enum and number anywhere in a value, with its type."""
    match kind:
        case Maybe():
            yield from () if value is None else leaves(kind.item, value)
        case Many():
            for item in in_order(kind, value):
                yield from leaves(kind.item, item)
        case Named() if not kind.values:
            for name, field in kind.fields:
                yield from leaves(field, getattr(value, name))
        case _:
            yield kind, value


def is_only_cards(kind: Type) -> bool:
    return _is_card(kind.item if isinstance(kind, Maybe | Many) else kind)


def _is_card(kind: Type) -> bool:
    return isinstance(kind, Named) and kind.name == CARD


def summary(doc: str) -> str:
    """A docstring's first paragraph, on one line."""
    return " ".join(doc.partition("\n\n")[0].split())
