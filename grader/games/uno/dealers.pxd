# C types for dealers.py; see grader/compiled.py.

cdef class Dealer:
    cdef public object rng
    cdef public bint stacks

    cpdef list shuffle(self, cards)
    cpdef before_draw(self, table, int seat)
    cpdef before_answer(self, table, answer)
