cpdef list sorted_by_keys(cards, bytes keys)
cpdef tuple legal_answers(bytes hand, bytes marks, bint must_play)
