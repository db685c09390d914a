"""The types that can pass between a game and a player, read from Python annotations."""

import dataclasses
import inspect
import keyword
import re
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal

from grader.games.plugin.bugs import Unsound
from grader.games.plugin.state import Seat

MOST_VALUES = 255
"""Of an enum, or different cards in a deck: each travels as one byte."""
CARD = "Card"
"""What students call the deck's type, whatever its author does."""

_JAVA_WORDS = (
    "abstract boolean byte case catch char const default do double enum extends false final float "
    "goto implements instanceof int interface long native new null package private protected "
    "public short static strictfp super switch synchronized this throw throws transient true void "
    "volatile record var clone equals finalize getClass hashCode notify notifyAll toString wait"
)
_API_WORDS = (
    "List Set Object String Integer Boolean Enum IntEnum Record Override Player Sequence DECK self "
    "ArrayList LinkedHashSet Comparable GameAdapter Test java cardgrader"
)
_TYPES = "Use int, bool, Seat, an enum, a NamedTuple or dataclass, `list[X]`, a set, or `X | None`"
_INSTEAD = (
    (str, "Declare an Enum of the words"),
    (tuple, "Declare a NamedTuple with these fields"),
    (dict, "Use a list by seat, or a list of NamedTuples"),
    (UnionType, "Declare a NamedTuple or dataclass whose fields may be None"),
)
_RESERVED = frozenset([*_JAVA_WORDS.split(), *_API_WORDS.split(), *keyword.kwlist])


@dataclass(frozen=True)
class Scalar:
    name: Literal["int", "bool", "seat"]


@dataclass(frozen=True)
class Named:
    """An enum, or a record if it has fields."""

    name: str
    source: type
    fields: tuple[tuple[str, "Type"], ...] = ()
    values: tuple[Any, ...] = ()
    """All of them, for an enum or the card type."""

    @property
    def is_enum(self) -> bool:
        return issubclass(self.source, Enum)

    @property
    def is_numbered(self) -> bool:
        """An enum whose values students see too."""
        return self.is_enum and all(type(each.value) is int for each in self.values)

    @property
    def is_sortable(self) -> bool:
        """A record that can be ordered by its fields, in both languages."""
        return bool(self.fields) and all(
            isinstance(kind, Scalar) or (isinstance(kind, Named) and kind.is_enum)
            for _, kind in self.fields
        )

    @property
    def defaults(self) -> dict[str, Any]:
        """Of the last fields, as far back as each has a plain one."""
        parameters = inspect.signature(self.source).parameters if self.fields else {}
        found: dict[str, Any] = {}
        for name, kind in reversed(self.fields):
            value = getattr(parameters.get(name), "default", ...)
            if not _is_plain(kind, value):
                break
            found = {name: value} | found
        return found

    @property
    def doc(self) -> str:
        written = vars(self.source).get("__doc__") or ""
        is_generated = written.startswith((f"{self.source.__name__}(", "An enumeration."))
        return inspect.cleandoc(written) if written and not is_generated else f"A {self.name}."


@dataclass(frozen=True)
class Many:
    item: "Type"
    container: type
    """list, tuple, set or frozenset."""

    @property
    def is_set(self) -> bool:
        return self.container in (set, frozenset)


@dataclass(frozen=True)
class Maybe:
    item: "Type"


Type = Scalar | Named | Many | Maybe


def camel_case(name: str) -> str:
    return re.sub("_([a-z])", lambda found: found[1].upper(), name)


def checked_name(name: str, culprit: Any) -> str:
    if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name) or {name, camel_case(name)} & _RESERVED:
        raise Unsound(f"`{name}` cannot be a name in both Java and Python. Rename it", culprit)
    return name


def hints(owner: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(owner, include_extras=True)
    except NameError as error:
        raise Unsound(f"an annotation cannot be read: {error}", owner) from error


class TypeReader:
    """Reads annotations, and collects the named types in them, each after those that it uses."""

    def __init__(self, deck: Sequence[Any], game: type) -> None:
        self.named: dict[str, Named] = {}
        self._reading: list[type] = []
        if len({type(card) for card in deck}) != 1 or not _is_named(type(deck[0])):
            raise Unsound("`deck` must hold cards of one enum, NamedTuple or dataclass", game)
        self._card_class = type(deck[0])
        try:
            self._cards = tuple(dict.fromkeys(deck))
        except TypeError as error:
            message = "cards must be hashable. Write @dataclass(frozen=True)"
            raise Unsound(message, self._card_class) from error
        self.card = self._named(self._card_class)

    def read(self, annotation: Any, culprit: Any) -> Type:
        origin, inner = typing.get_origin(annotation), typing.get_args(annotation)
        if annotation == Seat:
            return Scalar("seat")
        if annotation is int or annotation is bool:
            return Scalar("int" if annotation is int else "bool")
        if origin in (typing.Union, UnionType) and len(inner) == 2 and NoneType in inner:
            return Maybe(self.read(inner[inner[0] is NoneType], culprit))
        if inner and (origin in (list, set, frozenset, Sequence) or inner[1:] == (...,)):
            many = Many(self.read(inner[0], culprit), list if origin is Sequence else origin)
            if many.is_set and not _is_hashable(many.item):
                raise Unsound("a set may hold only frozen values, such as a frozenset", culprit)
            return many
        if origin is None and _is_named(annotation):
            return self._named(annotation)
        written = inspect.formatannotation(annotation).replace(repr(Seat), "Seat")
        written = re.sub(r"\w+\.", "", written).replace("PlayingCard", CARD)
        instead = next((fix for kind, fix in _INSTEAD if kind is (origin or annotation)), _TYPES)
        raise Unsound(f"players cannot be given or return `{written}`. {instead}", culprit)

    def _named(self, source: Any) -> Named:
        is_card = source is self._card_class
        name = CARD if is_card else checked_name(source.__name__, source)
        if name in self.named:
            if self.named[name].source is not source:
                raise Unsound(f"two types would be called `{name}`. Rename one", source)
            return self.named[name]
        if source in self._reading:
            raise Unsound(f"`{name}` may not contain itself", source)
        self._reading.append(source)
        if issubclass(source, Enum):
            named = Named(name, source, values=tuple(source))
            for member in named.values:
                checked_name(member.name, source)
        else:
            annotations = hints(source)
            own = getattr(source, "_fields", None) or [f.name for f in dataclasses.fields(source)]
            fields = ((checked_name(f, source), self.read(annotations[f], source)) for f in own)
            named = Named(name, source, tuple(fields), self._cards if is_card else ())
        if len(named.values) > MOST_VALUES:
            raise Unsound(f"`{name}` may have at most {MOST_VALUES} different values", source)
        self.named[name] = named
        return named


def _is_named(source: Any) -> bool:
    return isinstance(source, type) and (
        issubclass(source, Enum) or dataclasses.is_dataclass(source) or hasattr(source, "_fields")
    )


def _is_plain(kind: Type, value: Any) -> bool:
    """Whether `value` is of this type, and is None, a number, a boolean or an enum."""
    match kind:
        case Maybe():
            return value is None or _is_plain(kind.item, value)
        case Named():
            return kind.is_enum and isinstance(value, kind.source)
        case Many():
            return False
    return type(value) is (bool if kind.name == "bool" else int)


def _is_hashable(kind: Type) -> bool:
    match kind:
        case Many():
            return kind.container in (tuple, frozenset) and _is_hashable(kind.item)
        case Maybe():
            return _is_hashable(kind.item)
        case Named():
            fields_are = all(_is_hashable(field) for _, field in kind.fields)
            return kind.source.__hash__ is not None and fields_are
    return True
