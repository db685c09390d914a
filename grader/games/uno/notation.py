"""Cards written as `Green;Reverse`, `Red;7` and `Wild;Wild`."""

from grader.games.uno.cards import COLOR, COLORS, DECK, NAME, RANK, RANKS

TEXT = tuple(f"{(*COLORS, 'Wild')[COLOR[card]]};{RANKS[RANK[card]]}" for card in DECK)
"""By card."""

_OTHER_SPELLINGS = {"drawtwo": ("draw2", "+2"), "wilddrawfour": ("drawfour", "draw4", "+4")}


def _key(text: str) -> str:
    return "".join(text.replace("_", "").split()).casefold()


def _spellings(text: str) -> list[str]:
    color, _, value = _key(text).partition(";")
    return [f"{color};{spelling}" for spelling in (value, *_OTHER_SPELLINGS.get(value, ()))]


_WRITTEN = dict(zip(NAME, TEXT, strict=True))
_READ = {spelling: name for name, text in _WRITTEN.items() for spelling in _spellings(text)}


def write_card(name: str) -> str:
    """A name, such as "Green Reverse", in this form. Raises ValueError if there is no such card."""
    if name not in _WRITTEN:
        raise ValueError(f"{name!r} is not an Uno card. Name one like 'Green Reverse'.")
    return _WRITTEN[name]


def read_card(text: str) -> str:
    """`Green;Reverse` as "Green Reverse", in any case. Raises ValueError if it is no card."""
    if _key(text) not in _READ:
        raise ValueError(f"{text!r} is not an Uno card. Write one like 'Green;Reverse'.")
    return _READ[_key(text)]
