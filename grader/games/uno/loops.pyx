"""`loops.py` as C runs it best. A test holds the two to the same results."""

from grader.games.uno import answers

cdef enum:
    MOST_CARDS = 256

cdef int MISFIT = answers.MISFIT, BLOCKS_DRAW_FOUR = answers.BLOCKS_DRAW_FOUR
cdef int DRAW_FOUR = answers.DRAW_FOUR
cdef tuple ONLY_DRAW = (answers.DRAW,)
cdef list ONLY = [(place,) for place in range(MOST_CARDS)]


cpdef list sorted_by_keys(cards, bytes keys):
    cdef unsigned int[MOST_CARDS] key_of
    cdef int[MOST_CARDS] card_at, ordered
    cdef unsigned int key
    cdef int card, place, other, rank, count = 0
    if len(cards) > MOST_CARDS:
        raise ValueError("too many cards")
    for card in cards:
        key = keys[4 * card + 3]
        key = key << 24 | keys[4 * card + 2] << 16 | keys[4 * card + 1] << 8 | keys[4 * card]
        key_of[count], card_at[count] = key, card
        count += 1
    # Each card is first put among those whose keys begin alike, so few are left to move.
    cdef int[257] starts = [0] * 257
    for place in range(count):
        starts[(key_of[place] >> 24) + 1] += 1
    for rank in range(256):
        starts[rank + 1] += starts[rank]
    for place in range(count):
        ordered[starts[key_of[place] >> 24]] = place
        starts[key_of[place] >> 24] += 1
    for rank in range(count):
        place, other = ordered[rank], rank
        while other and key_of[ordered[other - 1]] > key_of[place]:
            ordered[other] = ordered[other - 1]
            other -= 1
        ordered[other] = place
    return [card_at[ordered[rank]] for rank in range(count)]


cpdef tuple legal_answers(bytes hand, bytes marks, bint must_play):
    cdef int[MOST_CARDS] places
    cdef int place, mark, barred = MISFIT, count = 0
    if len(hand) > MOST_CARDS:
        raise ValueError("too many cards")
    for place in range(len(hand)):
        if marks[hand[place]] == BLOCKS_DRAW_FOUR:
            barred = DRAW_FOUR
    for place in range(len(hand)):
        mark = marks[hand[place]]
        places[count] = place
        count += (mark != MISFIT) & (mark != barred)
    if not count:
        return ONLY_DRAW
    cdef tuple found = ONLY[places[0]]
    if count > 1:
        found = tuple([places[place] for place in range(count)])
    return found if must_play else found + ONLY_DRAW
