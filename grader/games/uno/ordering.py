"""Puts cards in the order of random keys. `ordering.pyx` gives the same order, in C."""

import struct
from collections.abc import Sequence


def sorted_by_keys(cards: Sequence[int], keys: bytes) -> list[int]:
    """Card n's key is the nth four bytes, lowest first. Equal keys keep their order."""
    return sorted(cards, key=list(struct.unpack(f"<{len(keys) // 4}I", keys)).__getitem__)
