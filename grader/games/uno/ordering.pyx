"""`ordering.py` in C. A Python sort would take a quarter of the referee's time."""


def sorted_by_keys(cards, bytes keys):
    cdef unsigned int[256] key_at
    cdef int[256] card_at
    cdef unsigned int key
    cdef int card, place, count = 0
    if len(cards) > 256:
        raise ValueError("too many cards")
    for card in cards:
        key = keys[4 * card] | keys[4 * card + 1] << 8 | keys[4 * card + 2] << 16
        key |= <unsigned int>keys[4 * card + 3] << 24
        place = count
        while place and key_at[place - 1] > key:
            key_at[place], card_at[place] = key_at[place - 1], card_at[place - 1]
            place -= 1
        key_at[place], card_at[place] = key, card
        count += 1
    return [card_at[place] for place in range(count)]
