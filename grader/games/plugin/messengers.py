"""What a game calls its players through: each call is encoded, and added to the seats' streams."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, NoReturn

from grader.games.plugin.bugs import Unsound
from grader.games.plugin.codec import PRIVATE, WRONG_VALUE
from grader.games.plugin.schema import Method, Schema

# Compiled for each method, as dataclasses do: a loop over the arguments takes twice as long.
_SENDER = """
def {name}(_self, {parameters}):
    try:
        _data = {encoded}
    except _WRONG_VALUE:
        _refuse_arguments(_method, [{parameters}])
    for _stream in _self._streams:
        _stream += _data
"""
_ONLY_ONCE = """
    if _self._called:
        _refuse_second(_self._called, _method)
    _self._called = _method
"""


class Messenger:
    __slots__ = ("_called", "_streams")  # No method of a player starts with `_`.

    def __init__(self, streams: Sequence[bytearray]) -> None:
        self._streams = streams
        self._called: Method | None = None


class Messengers(NamedTuple):
    everyone: type[Messenger]
    one_seat: type[Messenger]
    asker: type[Messenger]


@cache
def messengers(schema: Schema) -> Messengers:
    def kind(private: bool, asking: bool) -> type[Messenger]:
        methods = {
            method.name: _sender(method, private)
            if asking == bool(method.returns)
            else _misplaced(method)
            for method in schema.methods
        }
        return type(schema.player.__name__, (Messenger,), {"__slots__": (), **methods})

    return Messengers(kind(False, False), kind(True, False), kind(False, True))


def _sender(method: Method, private: bool) -> Callable[..., None]:
    names: dict[str, Any] = {
        "_WRONG_VALUE": WRONG_VALUE,
        "_refuse_arguments": _refuse_arguments,
        "_refuse_second": _refuse_second,
        "_method": method,
        **{f"_encode{at}": encode for at, encode in enumerate(method.encoders)},
    }
    pieces = [repr(bytes([method.number + PRIVATE * private]))]
    pieces += [f"_encode{at}({name})" for at, name in enumerate(method.parameters)]
    parameters = ", ".join(method.parameters)
    source = _SENDER + _ONLY_ONCE * bool(method.returns)
    exec(source.format(name=method.name, parameters=parameters, encoded=" + ".join(pieces)), names)
    send: Callable[..., None] = names[method.name]
    send.__defaults__ = method.function.__defaults__
    return send


def _refuse_arguments(method: Method, values: Sequence[Any]) -> NoReturn:
    for name, encode, value in zip(method.parameters, method.encoders, values, strict=True):
        try:
            encode(value)
        except WRONG_VALUE:
            message = f"`{method.name}` was given {value!r:.80} as `{name}`, which is not its type"
            raise Unsound(message) from None
    raise Unsound(f"`{method.name}` was given an iterator. Give it a list")


def _refuse_second(first: Method, second: Method) -> NoReturn:
    raise Unsound(f"`ask` must call one decision, but calls `{first.name}` and `{second.name}`")


def _misplaced(method: Method) -> Callable[..., NoReturn]:
    def refuse(*_: Any, **__: Any) -> NoReturn:
        if method.returns:
            raise Unsound(f"`{method.name}` is a decision, so call it in `ask`, on `player`")
        raise Unsound(f"`ask` may call only a decision, and `{method.name}` returns nothing")

    return refuse
